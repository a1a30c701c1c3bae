import { expect, test } from 'vitest';
import { NameIndex } from '../../src/flow/names/name-index.ts';
import { linkNames } from '../../src/flow/references.ts';
import { extractProject } from './support.ts';

async function link(files: Record<string, string>, from: string) {
  const facts = [...(await extractProject(files)).values()];
  const names = new NameIndex();
  names.update(facts);
  const edges = facts
    .flatMap((file) => linkNames(file, names))
    .filter((edge) => edge.from.startsWith(from) && edge.via !== 'import');
  return { facts, names, edges: edges.map((edge) => `${edge.from.split('::')[1]} ${edge.via} ${edge.to}`) };
}

test('names lead through barrels and namespaces to their declarations, unless they are shadowed', async () => {
  const { names, edges } = await link(
    {
      'state.ts': `export const cache = new Map(); export function set() {}
export type Id = string; export const Id = 1; export namespace Deep { export type Key = 1 }`,
      'index.ts': `export * from './state'; export * from './index'; export * as all from './state';`,
      'types.ts': `export interface Row {}`,
      'main.ts': `import { all, cache as store, Id, Deep } from './index';
import { Row } from './types';
function write() { store.set(1, 2); all.set(); }
function read(id: Id, key: Deep.Key): Row { return store.get(Id); }
function shadowed<Id>(store: Id) { { var all = 1; } return [store, all, { write: 1 }.write]; }
async function later() { const { set } = await import('./state'); set(); }`,
    },
    'main.ts',
  );
  expect(edges).toEqual([
    '<module> direct index.ts::<module>',
    '<module> type types.ts::<module>',
    '<module> lazy state.ts::<module>',
    'write write state.ts::cache',
    'write call state.ts::set',
    'read type state.ts::Id~type',
    'read type state.ts::Deep.Key',
    'read type types.ts::Row',
    'read read state.ts::cache',
    'read read state.ts::Id',
    'later call state.ts::set',
  ]);
  expect(Object.fromEntries(names.exportedSymbols('index.ts'))).toEqual({
    Deep: 'state.ts::Deep',
    Id: 'state.ts::Id',
    all: 'state.ts::<module>',
    cache: 'state.ts::cache',
    set: 'state.ts::set',
  });
});

test('CommonJS exports and the globals of scripts are found', async () => {
  const { edges } = await link(
    {
      'whole.js': `module.exports = function compile() {};`,
      'bag.js': `function tidy() {} module.exports = { clean: tidy, own() {}, ...require('./parts') };`,
      'parts.js': `exports.scan = () => {};`,
      'script.js': `var total = 0;`,
      'main.js': `const build = require('./whole'); const { clean, scan } = require('./bag');
exports.run = () => { build(); clean(); scan(); require('./bag').own(); total++; exports.run(); };`,
    },
    'main.js::run',
  );
  expect(edges).toEqual([
    'run call whole.js::compile',
    'run call bag.js::tidy',
    'run call parts.js::scan',
    'run call bag.js::own',
    'run write script.js::total',
    'run call main.js::run',
  ]);
});
