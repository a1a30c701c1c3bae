import { expect, test } from 'vitest';
import { expectEdit, remove, verdicts } from './operations-support.ts';

test('takes comments, overloads, exports and orphaned imports, and nothing else', async () => {
  const { deleted } = await expectEdit(
    {
      'tools.ts': 'export const a = 1, b = 2, c = 3;\nexport default 4;',
      'main.ts': `/** @license MIT */
«import * as tools from './tools';
|»import «four, |»{ «a, |»b, c } from './tools';

«/** Goes. */
function gone(): void;
// So does this.
function gone(n = a + b + four + tools.a) {
  [n].map(() => gone());
} // And this.

|»export const kept = b;
export { «gone, |»kept as held«, gone as lost|» };
«export default gone;
|»`,
      'barrel.ts': `«export { gone } from './main';\n|»export { held«, lost|» } from './main';\n`,
      'idle.ts': `import { held«, lost as unused|» } from './barrel';\nheld;\n`,
    },
    remove('gone'),
  );
  expect(deleted).toEqual(['main.ts::gone', 'main.ts::gone.<map callback>']);
});

test('cuts members, keys, declarators and CommonJS exports out of their lists', () =>
  expectEdit(
    {
      'list.ts': `export const «one = 1, |»two = 2«, three = 3|»;
export class Box {\r
«  /** Goes. */\r
  first() {}\r
\r
|»  second() {}\r
}
export const bag = {
  stays() {}«,
  last() {}|»
};
«export type Pair = 1;
|»export const Pair = 2;
export const pairs = [Pair];
`,
      'common.js': `«const { join } = require('node:path');
|»const fs = require('node:fs');

«const spare = () => join(fs);

|»module.exports = {
  fs,
«  spare,
|»};
«module.exports.extra = spare;
|»`,
      'bare.js': `export const x = 1«|;»\n«function between() {}\n|»[x].map(String)\n«const guarded = 1\n|»;[x].map(String)\n`,
      'only.ts': '«export function lonely() {}|export {};»\n',
      'star.ts': `export * from './only';`,
    },
    ['one', 'three', 'first', 'last', 'list.ts::Pair~type', 'spare', 'between', 'guarded', 'lonely'].map((it) =>
      remove(it),
    ),
  ));

test('refuses while anything uses it', async () => {
  const files = {
    'a.js': `export default function main() {}
      export function ping() { pong(); }
      export function pong() { ping(); }
      export function far() {}
      export class Base { constructor() { this.a = 1; } run() {} hidden() {} }
      export class Heir extends Base { run() {} }
      [1].map(function inline() {});`,
    'b.js': `export { far as near } from './a.js';`,
    'c.js': `import start, { Base } from './a.js';
      import * as b from './b.js';
      start(); b.near();
      new Base().run();
      export const poke = (it) => it.hidden();`,
    'whole.js': 'module.exports = function whole() {};',
    'loads.js': `require('./whole')();`,
  };
  const symbols = ['main', 'ping', 'far', 'Heir.run', 'Base.constructor', 'inline', 'whole', 'hidden'];
  expect(
    await verdicts(files, ...symbols.map((it) => remove(it)), remove('hidden', true), remove('far', true), [
      remove('ping'),
      remove('pong'),
    ]),
  ).toMatchInlineSnapshot(`
    [
      "c.js:3 uses main",
      "a.js:3 uses ping",
      "c.js:3 uses far",
      "c.js:4 uses Heir.run",
      "a.js:6 uses Base.constructor
    c.js:4 uses Base.constructor",
      "a.js:7 is part of other code, and cannot be taken out by itself",
      "loads.js:1 uses whole",
      "c.js:5 "hidden" is used on a value whose type does not declare it",
      "accepted",
      "c.js:3 uses far",
      "accepted",
    ]
  `);
});

test('refuses what a framework runs', async () => {
  const files = {
    'package.json': '{ "private": true, "dependencies": { "next": "*" } }',
    'app/page.tsx': 'export default function Page() { return null; }',
    'app/api/route.ts': 'export function POST() {}',
  };
  expect(await verdicts(files, remove('Page'), remove('POST'))).toMatchInlineSnapshot(`
    [
      "app/page.tsx:1 it handles GET /",
      "app/api/route.ts:1 a framework or a tool may look for an export named "POST"
    app/api/route.ts:1 next reads the export "POST" of app/api/route.ts
    app/api/route.ts:1 it handles POST /api",
    ]
  `);
});
