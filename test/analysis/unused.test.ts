import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { makeProject } from '../support/project.ts';

const manifest = { 'package.json': '{ "private": true, "main": "main.ts" }' };

async function unusedIn(files, options?) {
  const map = await openProject({ ...manifest, ...files });
  const { unused, uncertain } = await map.analysis.unused(options);
  return { unused: unused.map(({ id }) => id), uncertain: uncertain.map(({ id, reason }) => `${id}: ${reason}`) };
}

test('follows tables, dynamic imports, CommonJS and tests, and sees through dead cycles', async () => {
  expect(
    await unusedIn({
      'main.ts': `import * as all from './spread'; import { a, api, retry, type Kept } from './barrel';
        const table = { a, ...all };
        export async function run(key: Kept) {
          retry(table[key]); api.save();
          import('./lazy').then(({ first }) => first());
          (await import('./lazy')).second();
          require('./old.cjs').used();
        }`,
      'barrel.ts': `export * from './lib'; export { ping } from './lib';`,
      'spread.ts': `export function spread() {}`,
      'lazy.ts': `export function first() {}\nexport function second() {}\nexport function third() {}`,
      'old.cjs': `function used() {}\nfunction idle() {}\nmodule.exports = { used, idle };
        setTimeout(function named() {});`,
      'lib.ts': `export type Kept = string; export interface Lost {}
        export function a() {}
        export const api = { save() {}, drop() {} };
        export function retry(work) { work(); }
        export function ping() { pong(); retry(job); retry(() => job()); }
        function pong() { ping(); }
        function job() {}
        export function tested() {}`,
      'lib.test.ts': `import { tested } from './lib'; tested(); function helper() {}`,
      'orphan.ts': `export function alone() {}`,
      'types.d.ts': `interface Window { x: 1 }`,
    }),
  ).toEqual({
    unused: [
      'lazy.ts::third',
      'lib.ts::Lost',
      'lib.ts::api.drop',
      'lib.ts::ping',
      'lib.ts::pong',
      'lib.ts::job',
      'old.cjs::idle',
      'orphan.ts::<module>',
      'orphan.ts::alone',
    ],
    uncertain: [],
  });
});

test('judges members one by one, and spares those that outside code may call', async () => {
  expect(
    await unusedIn({
      'main.ts': `import { Stream, Mark, use } from 'library';
        class Base { run() {} }
        class Child extends Base { run() {} idle() {} toString() { return ''; } @Mark() marked() {} }
        class Never extends Base { run() {} }
        class Sink extends Stream { write() {} }
        class Plugin { apply() {} private secret() {} }
        class View { select() {} }
        class Loose { guessed() {} a() {} }
        export function go(base: Base) {
          new Child(); base.run(); new Sink(); new Loose();
          use({ plugins: [new Plugin()], view: () => new View() });
          return 'guessed';
        }`,
    }),
  ).toEqual({
    unused: [
      'main.ts::Child.idle',
      'main.ts::Never',
      'main.ts::Never.run',
      'main.ts::Plugin.secret',
      'main.ts::Loose.a',
    ],
    uncertain: [
      'main.ts::Sink.write: its class extends or implements a type from outside the project',
      'main.ts::Loose.guessed: a string in main.ts has its name',
    ],
  });
});

test('says why it is in doubt where a use may be out of sight', async () => {
  expect(
    await unusedIn({
      'main.ts': `import { Page } from './page'; import '@alias/aliased'; import { listen } from 'library';
        export const load = (name) => [import(\`./locales/\${name}\`), new Worker('./worker.js'), Page];
        const server = listen(port());
        function port() {}`,
      'page.ts': `export class Page { clicked() { helper(); } ignored() {} }\nfunction helper() {}`,
      'page.html': '<button (click)="clicked()">',
      'App.riot': `<script>import store from './store';</script>`,
      'store.ts': 'export default function store() {}',
      'locales/de.ts': 'export default {};',
      'worker.ts': 'export function work() {}',
      'lib/aliased.ts': 'export function viaAlias() {}',
      'script.ts': 'console.log(1); export {};',
    }),
  ).toEqual({
    unused: ['page.ts::Page.ignored'],
    uncertain: [
      'lib/aliased.ts::<module>: main.ts:1: the path "@alias/aliased" may mean it',
      'locales/de.ts::<module>: main.ts:2: this import may load it',
      'main.ts::server: nothing uses the name, but its initialiser runs',
      'page.ts::Page.clicked: page.html:1: this file is not indexed, and mentions "clicked"',
      'script.ts::<module>: nothing imports it, but it may be run as a script',
      'store.ts::<module>: App.riot:1: this file is not indexed, and mentions the path ./store',
      'worker.ts::<module>: main.ts:2: the path "./worker.js" may mean it',
    ],
  });
});

test('spares what a loader or a cast may reach, and no more', async () => {
  expect(
    await unusedIn({
      'main.ts': `import { autoload } from 'library'; import { Bold, Emoji, Node } from './src/marks';
        autoload(__dirname, './src/routes'); autoload(__dirname, './src');
        export const parse = (mark: Node) => [mark.parse(), Bold, Emoji];`,
      'src/routes/home.ts': 'export const options = {};',
      'src/marks.ts': `class Extension {}
        export class Node extends Extension { parse() {} }
        export class Emoji extends Extension { parse() {} }
        export class Bold extends Extension { idle() {} }
        export function stray() {}`,
      'polyfills.ts': `import 'library/register';`,
    }),
  ).toEqual({
    unused: ['src/marks.ts::Bold.idle', 'src/marks.ts::stray'],
    uncertain: [
      'polyfills.ts::<module>: nothing imports it, but it may be run as a script',
      'src/marks.ts::Emoji.parse: the call of mark.parse at main.ts:3 may mean it',
      'src/routes/home.ts::<module>: main.ts:2: the folder "./src/routes" may mean it',
    ],
  });
});

test('the command folds what is inside unused code, and takes extra entries', () => {
  const root = makeProject({
    ...manifest,
    'main.ts': 'export function run() {}\nclass Old { a() {} }',
    'job.ts': 'export function job() { step(); }\nfunction step() {}',
  });
  expect(runCli(root, ['unused']).stdout).toBe(
    ['2 unused items', '  job.ts:1        whole file', '  main.ts:2  Old  class', ''].join('\n'),
  );
  expect(runCli(root, ['unused', '--entry', 'job', 'Old']).stdout).toBe('No unused code found.\n');
  expect(runCli(root, ['unused', '--entry', 'jbo'])).toMatchObject({ status: 1, stdout: '' });
});

test("a glob in Tailwind's config loads nothing, while one in other code may", async () => {
  const { unused } = await unusedIn({
    'main.ts': `export const scanned = './jobs/**/*.ts';`,
    'tailwind.config.js': `module.exports = { content: ['./parts/**/*.ts'] };`,
    'parts/idle.ts': `export function idle() {}`,
    'jobs/nightly.ts': `export function nightly() {}`,
  });
  expect(unused).toEqual(['parts/idle.ts::<module>', 'parts/idle.ts::idle']);
});
