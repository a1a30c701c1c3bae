// The functions that the language itself provides. Those with no model here move no value that the analysis follows.
import { Mark } from '../core/sites.ts';
import type { Call } from '../core/sites.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { LibraryValue } from '../core/values.ts';
import type { Holder } from '../core/values.ts';
import { collect } from '../rules/arguments.ts';
import { entries, every, iterate, keys, unnamed, watchHolders } from '../rules/heap.ts';
import { invokeAll, passedCall } from '../rules/invoke.ts';
import { loadKey, storeKey } from '../rules/keys.ts';
import { libraryMember } from '../rules/members.ts';
import { packageValue } from '../rules/modules.ts';
import { fromPairs, resultElements } from './collections.ts';
import {
  assign,
  create,
  defineProperties,
  defineProperty,
  getDescriptor,
  getPrototype,
  identity,
  inherits,
  setPrototype,
} from './objects.ts';
import { constructPromise } from './promises.ts';

type Model = (s: Solver, call: Call) => void;

const LANGUAGE_GLOBALS =
  `Object Function Array Map Set WeakMap WeakSet WeakRef Promise Proxy Reflect Symbol JSON Math Date
  RegExp String Number Boolean BigInt Intl Error TypeError RangeError SyntaxError ReferenceError EvalError URIError
  AggregateError ArrayBuffer SharedArrayBuffer DataView Atomics Uint8Array Uint8ClampedArray Uint16Array Uint32Array
  Int8Array Int16Array Int32Array Float32Array Float64Array BigInt64Array BigUint64Array parseInt parseFloat isNaN
  isFinite encodeURI encodeURIComponent decodeURI decodeURIComponent structuredClone console ReturnType
  Parameters PropertyKey Iterator IterableIterator Generator AsyncGenerator ArrayLike TemplateStringsArray`.split(
    /\s+/,
  );

const MODELS: Record<string, Model> = {
  'Object.assign': assign,
  'Object.create': create,
  'Object.setPrototypeOf': setPrototype,
  'Reflect.setPrototypeOf': setPrototype,
  'Object.getPrototypeOf': getPrototype,
  'Reflect.getPrototypeOf': getPrototype,
  'Object.defineProperty': defineProperty,
  'Reflect.defineProperty': defineProperty,
  'Object.defineProperties': defineProperties,
  'Object.getOwnPropertyDescriptor': getDescriptor,
  'Object.getOwnPropertyDescriptors': getDescriptor,
  'Reflect.getOwnPropertyDescriptor': getDescriptor,
  'Reflect.ownKeys': (s, call) => listEach(s, call, keys),
  'Object.freeze': identity,
  'Object.seal': identity,
  'Object.preventExtensions': identity,
  'Object.values': (s, call) => listEach(s, call, every),
  'Object.entries': (s, call) => listEach(s, call, entries),
  'Object.keys': (s, call) => listEach(s, call, keys),
  'Object.getOwnPropertyNames': (s, call) => listEach(s, call, keys),
  'Object.fromEntries': (s, call) => fromPairs(s, call, 'object'),
  'Reflect.get': (s, { args, result }) => loadKey(s, args.cells[0], args.cells[1], result),
  'Reflect.set': (s, { args }) => storeKey(s, args.cells[0], args.cells[1], args.cells[2]),
  'Reflect.apply': reflectApply,
  'Reflect.construct': reflectConstruct,
  'Array.from': arrayFrom,
  'Array.of': arrayOf,
  'Array.prototype.slice': (s, { receiver, result }) =>
    void (receiver && !('kind' in receiver) && s.net.connect(receiver, result)),
  'Array.isArray': () => undefined,
  Array: arrayOf,
  Set: arrayFrom,
  WeakSet: arrayFrom,
  Map: (s, call) => fromPairs(s, call, 'map'),
  WeakMap: (s, call) => fromPairs(s, call, 'map'),
  Promise: constructPromise,
  'Promise.resolve': identity,
  'Promise.all': identity,
  'Promise.race': (s, { args, result }) => iterate(s, args.cells[0], result),
  'Promise.any': (s, { args, result }) => iterate(s, args.cells[0], result),
  Proxy: proxy,
  structuredClone: identity,
  String: identity,
  // A symbol is a string that no other place makes.
  Symbol: (s, { site, result }) => s.net.add(result, s.string(`Symbol(${site.frame.fn.id}:${site.fact.result})`)),
  'Symbol.for': symbolFor,
};

export function installBuiltIns(s: Solver): void {
  const language = { source: 'language', package: 'global' } as const;
  s.globals.members = new Map(
    LANGUAGE_GLOBALS.map((name) => [
      name,
      new LibraryValue(s.commons, { kind: 'member', of: s.globals, name }, language, 1),
    ]),
  );
  for (const [path, model] of Object.entries(MODELS)) {
    const value = path
      .split('.')
      .reduce<LibraryValue | undefined>((of, name) => of && libraryMember(of, name), s.globals);
    install(s, value, model);
  }
  const util = packageValue(s, 'node:util', { kind: 'package', name: 'node:util', declared: true });
  install(s, libraryMember(util, 'inherits'), inherits);
}

function install(s: Solver, value: LibraryValue | undefined, model: Model): void {
  if (!value) return;
  value.model = (call) => {
    call.site.mark(Mark.Modelled);
    model(s, call);
  };
}

function listEach(s: Solver, call: Call, part: (s: Solver, holder: Holder) => Cell): void {
  const to = resultElements(s, call);
  watchHolders(s, call.args.cells[0], (holder) => s.net.connect(part(s, holder), to));
}

function reflectApply(s: Solver, call: Call): void {
  const [fn, receiver, list] = call.args.cells;
  invokeAll(s, fn, { ...call, via: 'flow', receiver, args: { cells: [], spread: [list] } });
}

function reflectConstruct(s: Solver, call: Call): void {
  const [fn, list] = call.args.cells;
  invokeAll(s, fn, { ...call, via: 'flow', receiver: undefined, construct: true, args: { cells: [], spread: [list] } });
}

function arrayFrom(s: Solver, call: Call): void {
  const [source, mapper] = call.args.cells;
  const to = resultElements(s, call);
  const items = mapper ? s.net.cell() : to;
  iterate(s, source, items);
  invokeAll(s, mapper, passedCall(call.site, [items], to));
}

function arrayOf(s: Solver, { site, args, result }: Call): void {
  const array = s.object('array', site.frame, site);
  unnamed(s, array);
  collect(s, args, 0, array);
  s.net.add(result, array);
}

function proxy(s: Solver, call: Call): void {
  const [target, handler] = call.args.cells;
  identity(s, call);
  watchHolders(s, handler, (traps) => invokeAll(s, every(s, traps), passedCall(call.site, [target], undefined)));
}

function symbolFor(s: Solver, { args, result }: Call): void {
  s.net.watch(args.cells[0], (key) => key.kind === 'string' && s.net.add(result, s.string(`Symbol.for(${key.text})`)));
}
