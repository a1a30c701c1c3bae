import { describe, expect, it } from 'vitest';
import { move } from './move-support.ts';
import { verdicts } from './operations-support.ts';

describe('moving a symbol', () => {
  it('refuses what would change behaviour, and says why', async () => {
    const cases: [symbol: string, to: string, answer: string][] = [
      ['bump', 'new.js', 'this assigns to "count", which stays in state.js'],
      ['count', 'new.js', 'this assigns to "count", and an import is read-only'],
      ['Child', 'new.js', '"Base" would be read while new.js loads, before kinds.js has run'],
      ['Base', 'new.js', 'accepted'],
      ['Base.run', 'new.js', 'Move Base instead'],
      ['second', 'new.js', 'would no longer run the declaration of second'],
      ['said', 'new.js', 'both use "console", and would run in another order'],
      ['peek', 'new.cjs', 'require() would take a copy of it'],
      ['parse', 'new.cjs', 'a variable could not have its name'],
      ['get', 'own.js', 'this is the global "fetch", and own.js has its own'],
      ['get', 'noisy.js', 'this would now load noisy.js'],
      ['here', 'new.js', 'import.meta.url would mean something else'],
      ['state.js::name', 'own.js', 'this file has another "name"'],
      ['get', 'new.ts', 'Choose a file in the same language'],
      ['get', 'client.js', "only this file has 'use client'"],
      ['spied', 'new.js', 'this spy on "spied" would see other calls'],
      ['patched', 'new.ts', 'this replaces "patched" in patched.ts'],
      ['unpatched', 'new.ts', 'accepted'],
      ['get', 'jobs.js', 'this goes through the exports of jobs.js, and would meet "get"'],
      ['twice', 'new.cjs', 'this would mean something else'],
      ['get', 'filters.js', 'this goes through the exports of every.js, and would meet "get"'],
      ['cased.js::lower', 'filters.js', 'this would export two things as "lower"'],
      ['save', 'new.js', '"check" would have to be exported, as a server action'],
      ['once', 'frozen.cjs', 'to which "once" cannot safely be added'],
      ['PLUS', 'engine.js', '"PLUS" would be read while signs.js loads, before engine.js has run'],
      ['GET', 'new.js', 'a framework looks for the export "GET"'],
    ];
    const answers = await verdicts(
      {
        'package.json': '{ "private": true, "type": "module" }',
        'state.js': `let count = 0;
export function bump() { count++; }
export function read() { return count; }
let next = 0;
const id = () => ++next;
export const first = id();
export const second = id();
export const get = () => fetch('/');
export const here = () => import.meta.url;
export const name = 'state';
`,
        'kinds.js':
          'export class Base { run() {} }\nexport class Child extends Base {}\nexport const make = () => new Child();\n',
        'own.js': "export const name = 'own';\nexport function fetch() {}\n",
        'noisy.js': "console.log('noisy');\nexport const quiet = 1;\n",
        'client.js': "'use client';\nexport const view = 1;\n",
        'talk.js': "console.log('first');\nexport const said = console.log('second');\n",
        'old.cjs':
          'let at = 0;\nexports.step = () => ++at;\nexports.peek = () => at;\nexports.parse = () => parse();\n',
        'jobs.js': 'export function sweep() {}\n',
        'cron.js': "import * as jobs from './jobs.js';\nexport const all = () => Object.values(jobs);\n",
        'self.cjs': 'function once() {}\nfunction twice() {\n  this.once();\n}\nmodule.exports = { once, twice };\n',
        'filters.js': 'export function trim() {}\n',
        'more.js': 'export function lower() {}\n',
        'cased.js': 'export function lower() {}\n',
        'every.js': "export * from './filters.js';\nexport * from './more.js';\n",
        'table.js': "import * as every from './every.js';\nexport const table = { ...every };\n",
        'actions.js':
          "'use server';\nconst check = () => 1;\nexport const save = async () => check();\nexport const load = async () => check();\n",
        'frozen.cjs': 'module.exports = Object.freeze({ cold: 1 });\n',
        'sums.js': "export const PLUS = '+';\n",
        'signs.js': "import * as sums from './sums.js';\nexport const signs = { ...sums };\n",
        'engine.js': "import { signs } from './signs.js';\nexport const known = () => signs;\n",
        'spied.js': 'export function spied() {}\n',
        'spied.test.js': "import * as all from './spied.js';\njest.spyOn(all, 'spied');\n",
        'patched.ts': 'export function patched() {}\nexport function unpatched() {}\n',
        'double.ts': "import * as all from './patched';\n(all as any).patched = () => {};\n",
        'app/ping/route.js': 'export function GET() {}\n',
        'main.js': "import { get } from './state.js';\nimport { make } from './kinds.js';\nget(make());\n",
      },
      ...cases.map(([symbol, to]) => move(symbol, to)),
    );
    expect(answers).toEqual(cases.map(([, , answer]) => expect.stringContaining(answer)));
  });
});

it('refuses a cycle in which a barrel has not yet passed a name on, though its module has run', async () => {
  const files = (barrel: string) => ({
    'main.ts': `import { fail } from './util';\nimport { one } from './table';\nconsole.log(fail(), one);`,
    'util/index.ts': barrel,
    'util/wrap.ts': 'export const wrap = (it: number) => [it];',
    'util/errors.ts': `import { wrap } from './wrap';\nexport const say = () => 'no';\nexport const fail = () => say() + wrap(0);`,
    'table.ts': `import { wrap } from './util';\nexport const one = wrap(1);`,
  });
  const [errors, wrap] = [`export * from './errors';\n`, `export * from './wrap';\n`];
  expect(await verdicts(files(errors + wrap), move('say', 'table.ts'))).toEqual([
    'table.ts:2 "wrap" would be read while table.ts loads, before util/index.ts has passed it on',
  ]);
  expect(await verdicts(files(wrap + errors), move('say', 'table.ts'))).toEqual(['accepted']);
});
