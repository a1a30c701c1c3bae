import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';
import { openProject } from '../support/open.ts';
import { writeFiles } from '../support/project.ts';

async function entriesOf(map) {
  const graph = await map.outcomes.graph();
  return graph.entry_points.map((it) => `${it.category} ${it.label} ${it.index_symbol_id}`).sort();
}

test("a library's exports and binaries are entry points, though nothing is built", async () => {
  const map = await openProject({
    'package.json': JSON.stringify({
      name: '@acme/kit',
      exports: { '.': { types: './dist/types/index.d.ts', import: './dist/esm/index.mjs' }, './x/*': './dist/x/*.js' },
      bin: './dist/cli.js',
    }),
    'src/index.ts': `export { Client as Api } from './client'; export * as text from './text';
      export const tools = { trim() {} }; export const VERSION = '1';
      class Box { constructor(public held) {} open() {} } export const box = new Box(() => {});`,
    'src/client.ts': `class Base { close() {} }
      export class Client extends Base { send() {} static make() {} private sign() {} }
      export function internal() {}`,
    'src/text.ts': 'export function pad() {}',
    'src/x/old.js': 'module.exports = function old() {};',
    'src/cli.ts': 'export {};',
  });
  expect(await entriesOf(map)).toEqual([
    'cli_command kit src/cli.ts::<module>',
    'public_export Api src/client.ts::Client',
    'public_export Api.close src/client.ts::Base.close',
    'public_export Api.make src/client.ts::Client.make',
    'public_export Api.send src/client.ts::Client.send',
    'public_export box.open src/index.ts::Box.open',
    'public_export old src/x/old.js::old',
    'public_export text.pad src/text.ts::pad',
    'public_export tools.trim src/index.ts::tools.trim',
  ]);
});

test('an application exports nothing, but what its scripts and tools load is in use', async () => {
  const map = await openProject({
    'package.json': '{ "private": true, "main": "dist/app.js", "scripts": { "seed": "tsx ./tools/seed.ts --all" } }',
    'src/app.ts': `import express from 'express';
      export function build() { express().get('/', function home() {}); }`,
    'tools/seed.ts': 'export function seed() {}',
    'vite.config.ts': 'export default () => ({});',
    'src/app.config.ts': 'export {};',
  });
  expect(await entriesOf(map)).toEqual(['http_route GET / src/app.ts::build.home']);
  expect(await map.analysis.unused()).toMatchObject({ unused: [{ id: 'src/app.config.ts::<module>' }], uncertain: [] });
});

test("the settings' entries and rules take effect as soon as they change", async () => {
  const map = await openProject({
    'jobs/a.ts': 'export default function nightly() {}',
    'jobs/b.ts': 'console.log(1); export {};',
    'lambda.ts': `import { send } from 'acme'; export function handler() { send('ops'); }`,
  });
  expect(await entriesOf(map)).toEqual([]);
  const effects = [{ call: '<acme>.send', category: 'notification', target: '{arg0}' }];
  const settings = { product: 'Shop', entries: ['jobs/*.ts', 'handler', 'gone'], rules: [{ name: 'acme', effects }] };
  writeFiles(map.root, { 'chain-map.config.json': JSON.stringify(settings) });
  expect(await entriesOf(map)).toEqual([
    'cli_command jobs/b.ts jobs/b.ts::<module>',
    'public_export handler lambda.ts::handler',
    'public_export nightly jobs/a.ts::nightly',
  ]);
  expect(await map.outcomes.graph()).toMatchObject({ product: 'Shop', final_outcomes: [{ table_or_target: 'ops' }] });
  expect((await map.runtime.index()).warnings).toEqual([
    'chain-map.config.json: the entry "gone" matches no symbol or file.',
  ]);
});

test('the settings may list a file or a symbol among the tests, and are told of a name that fits several', async () => {
  const map = await openProject({
    'chain-map.config.json': JSON.stringify({ entries: ['test/smoke.test.ts', 'warmUp', 'run'] }),
    'test/smoke.test.ts': 'console.log(1); export {};',
    'test/load.test.ts': 'export function warmUp() {} export class Load { run() {} }',
    'src/job.ts': 'export class Job { run() {} }',
  });
  expect(await entriesOf(map)).toEqual(['cli_command test/smoke.test.ts test/smoke.test.ts::<module>']);
  expect((await map.runtime.index()).warnings).toEqual([
    'chain-map.config.json: the entry "run" is ambiguous: src/job.ts::Job.run, test/load.test.ts::Load.run.',
  ]);
});

test('exports that share a wrapper, and that nothing calls, each lead only to their own outcomes', async () => {
  const { leads } = await behaviourOf({
    'package.json': '{ "name": "kit", "main": "index.ts" }',
    'index.ts': `import fs from 'node:fs';
      const dual = (body) => function (...args) { return body(...args); };
      const twice = (body) => dual(dual(body));
      export const first = twice(() => fs.writeFileSync('first.txt', ''));
      export const second = twice(() => fs.writeFileSync('second.txt', ''));
      export const third = twice(() => fs.writeFileSync('third.txt', ''));
      third();`,
  });
  expect(leads).toEqual({
    first: ['file_write first.txt writeFileSync'],
    second: ['file_write second.txt writeFileSync'],
    third: ['file_write third.txt writeFileSync'],
  });
});
