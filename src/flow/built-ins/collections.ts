// Arrays, sets, iterators and maps. The first three are all arrays here.
import { Mark } from '../core/sites.ts';
import type { Call } from '../core/sites.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { isArray } from '../core/values.ts';
import type { Holder } from '../core/values.ts';
import { defined, entries, every, iterate, load, mapKeys, unnamed, watchHolders } from '../rules/heap.ts';
import { invokeAll, passedCall } from '../rules/invoke.ts';
import { loadKey, storeKey } from '../rules/keys.ts';

/** One site's call of a method, on all the collections that reach it. */
interface Use {
  s: Solver;
  call: Call;
  collections: Cell;
}

type Model = (use: Use) => void;

const ARRAY_METHODS = modelTable([
  ['push unshift add fill', (use) => insert(use, 0)],
  ['splice toSpliced with', all((use) => insert(use, 1), returnSelf)],
  ['pop shift at', (use) => use.s.net.connect(elements(use), use.call.result)],
  ['slice reverse toReversed values keys toArray', returnSelf],
  ['forEach some every findIndex findLastIndex', (use) => void runCallback(use)],
  ['find findLast', (use) => use.s.net.connect(runCallback(use), use.call.result)],
  ['filter', all((use) => void runCallback(use), returnSelf)],
  ['sort toSorted', all(compare, returnSelf)],
  ['map', (use) => void runCallback(use, resultElements(use.s, use.call))],
  ['flatMap', flatMap],
  ['flat', (use) => flatten(use.s, elements(use), resultElements(use.s, use.call))],
  ['concat', concat],
  ['reduce reduceRight', reduce],
  ['entries', pairs],
  ['next', next],
  ['includes indexOf lastIndexOf has delete clear join', () => undefined],
]);

const MAP_METHODS = modelTable([
  ['set', all(setEntry, returnSelf)],
  ['get', ({ s, call, collections }) => loadKey(s, collections, call.args.cells[0], call.result)],
  ['values', (use) => use.s.net.connect(elements(use), resultElements(use.s, use.call))],
  ['keys', (use) => use.s.net.connect(keysOf(use), resultElements(use.s, use.call))],
  ['entries', ({ s, call, collections }) => iterate(s, collections, resultElements(s, call))],
  [
    'forEach',
    (use) =>
      invokeAll(use.s, use.call.args.cells[0], passedCall(use.call.site, [elements(use), keysOf(use)], undefined)),
  ],
  ['has delete clear', () => undefined],
]);

function modelTable(rows: [names: string, model: Model][]): Map<string, Model> {
  return new Map(rows.flatMap(([names, model]) => names.split(' ').map((name) => [name, model] as const)));
}

function all(...models: Model[]): Model {
  return (use) => models.forEach((model) => model(use));
}

/** Returns whether `receiver` is a collection and `name` one of its standard methods. */
export function callCollectionMethod(s: Solver, call: Call, receiver: Holder, name: string): boolean {
  if (receiver.kind !== 'object' || (receiver.shape !== 'array' && receiver.shape !== 'map')) return false;
  const model = (receiver.shape === 'map' ? MAP_METHODS : ARRAY_METHODS).get(name);
  if (!model) return false;
  const { site } = call;
  site.mark(Mark.BuiltIn | Mark.Modelled);
  const collections = site.memo(model, () => {
    const use = { s, call, collections: s.net.cell() };
    model(use);
    return use.collections;
  });
  s.net.add(collections, receiver);
  return true;
}

export function isArrayMethod(name: string): boolean {
  return ARRAY_METHODS.has(name);
}

function elements({ s, call, collections }: Use): Cell {
  const cell = s.net.cell(undefined, call.site);
  watchHolders(s, collections, (collection) => s.net.connect(every(s, collection), cell));
  return cell;
}

function keysOf({ s, collections }: Use): Cell {
  const cell = s.net.cell();
  watchHolders(s, collections, (map) => map.kind === 'object' && s.net.connect(mapKeys(s, map), cell));
  return cell;
}

/** Makes the call return a new array, and gives the cell of its elements. */
export function resultElements(s: Solver, { site, result }: Call): Cell | undefined {
  if (!result) return undefined;
  const array = s.object('array', site.frame, site);
  s.net.add(result, array);
  return unnamed(s, array);
}

function returnSelf({ s, call, collections }: Use): void {
  s.net.connect(collections, call.result);
}

function insert({ s, call, collections }: Use, start: number): void {
  watchHolders(s, collections, (array) => {
    for (const argument of call.args.cells.slice(start)) s.net.connect(argument, unnamed(s, array));
    for (const source of call.args.spread ?? []) iterate(s, source, unnamed(s, array));
  });
}

/** Runs the callback on each element, and returns the elements. */
function runCallback(use: Use, results?: Cell): Cell {
  const items = elements(use);
  invokeAll(use.s, use.call.args.cells[0], passedCall(use.call.site, [items], results));
  return items;
}

function compare(use: Use): void {
  const items = elements(use);
  invokeAll(use.s, use.call.args.cells[0], passedCall(use.call.site, [items, items], undefined));
}

function flatten(s: Solver, values: Cell | undefined, to: Cell | undefined): void {
  s.net.watch(values, (value) => (isArray(value) ? s.net.connect(every(s, value), to) : s.net.add(to, value)));
}

function flatMap(use: Use): void {
  const results = use.s.net.cell();
  runCallback(use, results);
  flatten(use.s, results, resultElements(use.s, use.call));
}

function concat({ s, call, collections }: Use): void {
  const to = resultElements(s, call);
  for (const cell of [collections, ...call.args.cells, ...(call.args.spread ?? [])]) flatten(s, cell, to);
}

function reduce(use: Use): void {
  const { s, call } = use;
  const items = elements(use);
  const total = s.net.cell();
  s.net.connect(call.args.cells.length > 1 ? call.args.cells[1] : items, total);
  invokeAll(s, call.args.cells[0], passedCall(call.site, [total, items], total));
  s.net.connect(total, call.result);
}

function pairs({ s, call, collections }: Use): void {
  const to = resultElements(s, call);
  watchHolders(s, collections, (array) => s.net.connect(entries(s, array), to));
}

function next(use: Use): void {
  const step = use.s.object('object', use.call.site.frame, use.call.site);
  use.s.net.connect(elements(use), defined(use.s, step, 'value'));
  use.s.net.add(use.call.result, step);
}

function setEntry({ s, call, collections }: Use): void {
  const [key, value] = call.args.cells;
  storeEntry(s, collections, key, value);
}

function storeEntry(s: Solver, collections: Cell, key: Cell | undefined, value: Cell | undefined): void {
  storeKey(s, collections, key, value);
  watchHolders(
    s,
    collections,
    (map) => map.kind === 'object' && map.shape === 'map' && s.net.connect(key, mapKeys(s, map)),
  );
}

/** `new Map(pairs)` and `Object.fromEntries(pairs)`. */
export function fromPairs(s: Solver, { site, args, result }: Call, shape: 'map' | 'object'): void {
  const made = s.net.cell(s.object(shape, site.frame, site));
  s.net.connect(made, result);
  if (!args.cells[0]) return;
  const given = s.net.cell();
  iterate(s, args.cells[0], given);
  watchHolders(s, given, (pair) => {
    const [key, value] = [s.net.cell(), s.net.cell()];
    load(s, pair, '0', key);
    load(s, pair, '1', value);
    storeEntry(s, made, key, value);
  });
}
