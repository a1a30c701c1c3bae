// What a package can reach by name in the classes, objects and modules that it is given.
import type { Closure, FlowReader, Holder, LibraryCall, ObjectValue, Unit, Value } from '../../../flow/api.ts';
import type { Pin } from '../../../model/behaviour.ts';
import { TYPE_PREFIX } from '../../../model/flow-facts.ts';
import type { SymbolId } from '../../../model/symbols.ts';
import type { FileScan } from '../file-scan.ts';
import { rowKind } from '../findings.ts';
import type { Join } from '../findings.ts';
import { exportsIn, type Member, methodsOf, sidesOf } from './members.ts';
import { unknownPackageOf } from './unknown-packages.ts';

/** Enough for `grid({ columns: [{ children: [{ editor: { component: Cell } }] }] })`. */
const MAX_DEPTH = 6;
/** Calls and options that take a lazy module's default export, and no other. */
const TAKES_DEFAULT = /^(?:lazy|dynamic|loadable|defineAsyncComponent|components?|load(?:Component|Children))$/;
/** Packages with rules that still read a route module's exports by name. */
const ROUTERS = [
  '<{react-router,react-router-dom,react-router/*}>.{create*Router,createStaticHandler,createRoutesStub,useRoutes,Route}',
];

const COMPONENTS = '<@angular/core>.{Component,Directive}';
const RECORD_BASE = /sequelize|typeorm|mongoose|^p?react$/;

interface Position {
  /** The option that holds the value, or else the callee. */
  key: string;
  /** The file that puts it there. */
  unit: Unit;
  depth: number;
}

/** `owner` is the class that was given, where one was. */
const GIVEN = rowKind<{ symbols: SymbolId[]; reason: string; owner?: SymbolId | undefined }>('names/given');
const COMPONENT_CLASSES = rowKind<SymbolId>('names/components');

export function scanGiven(file: FileScan): void {
  const walk = new GivenValues(file);
  for (const call of file.libraryCalls) {
    const name = call.site.fact.kind === 'decorate' ? undefined : unknownPackageOf(file, call);
    if (name !== undefined) walk.visitArguments(call, name);
  }
  for (const match of file.calls('names', ROUTERS)) pinRouteModules(file, file.read.values(match, 'arg0'));
  for (const value of file.calls('names', COMPONENTS).flatMap((match) => file.read.values(match, 'decoratedClass')))
    if (value.kind === 'class') file.emit(COMPONENT_CLASSES, value.id);
}

/** For a library that has rules, and still calls what it is given by name. */
export function pinGiven(file: FileScan, call: LibraryCall, name: string): void {
  new GivenValues(file).visitArguments(call, name);
}

/** A component is passed for the sake of what its own library knows of it. */
export function givenPins(found: Join): Pin[] {
  const components = new Set<SymbolId | undefined>(found.rows(COMPONENT_CLASSES));
  return found
    .rows(GIVEN)
    .filter(({ owner }) => !components.has(owner))
    .flatMap(({ symbols, reason }) => symbols.map((symbol) => ({ symbol, reason, isUsed: true })));
}

function pinRouteModules(file: FileScan, outermost: Value[]): void {
  const { flow } = file;
  const routes = new Set(outermost);
  for (const route of routes) {
    if (route.kind !== 'object') continue;
    if (route.shape === 'array') for (const element of flow.parts(route).flat()) routes.add(element);
    for (const child of flow.field(route, 'children')) routes.add(child);
    for (const lazy of flow.field(route, 'lazy'))
      for (const loaded of lazy.kind === 'closure' ? flow.results(lazy) : []) routes.add(loaded);
    pinExports(file, route, 'the router');
  }
}

function pinExports(file: FileScan, holder: Holder, to: string): void {
  for (const [name, symbol] of exportsIn(file.flow, holder)) {
    const reason = `${to} is given its module, and may read "${name}" from it`;
    if (name !== 'default') file.emit(GIVEN, { symbols: [symbol], reason });
  }
}

/** Spreading an instance copies its data, and none of its class's methods. */
function literalNames(flow: FlowReader, object: ObjectValue): Set<string> {
  const names = new Set<string>();
  const holders = new Set([object]);
  for (const holder of holders) {
    for (const name of flow.ownFieldNames(holder))
      if (flow.ownField(holder, name)?.written && !name.startsWith(TYPE_PREFIX)) names.add(name);
    for (const parent of flow.parents(holder))
      if (parent.kind === 'object' && parent.shape === 'object') holders.add(parent);
  }
  return names;
}

class GivenValues {
  readonly #file: FileScan;
  readonly #flow: FlowReader;
  readonly #depths = new Map<Value, number>();
  #package = '';

  constructor(file: FileScan) {
    this.#file = file;
    this.#flow = file.flow;
  }

  visitArguments({ site, args }: LibraryCall, name: string): void {
    this.#package = name;
    const at = { key: site.fact.name ?? site.fact.text, unit: this.#file.unit, depth: 0 };
    for (const cell of [...args.cells, ...(args.spread ?? [])])
      for (const value of this.#flow.values(cell)) this.#visit(value, at);
  }

  #visit(value: Value, at: Position): void {
    if (value.kind !== 'object' && value.kind !== 'class' && value.kind !== 'closure') return;
    if (at.depth > MAX_DEPTH || (this.#depths.get(value) ?? Infinity) <= at.depth) return;
    if (value.kind === 'object' && value.shape === 'instance' && !this.#isMadeFor(value, at.unit)) return;
    this.#depths.set(value, at.depth);
    if (value.kind === 'class') this.#pinMethods(sidesOf(this.#flow, value), value.id);
    else if (value.kind === 'closure') this.#visitFunction(value, at);
    else if (value.shape === 'instance') this.#pinMethods([value]);
    else if (!value.standsFor) this.#visitParts(value, at);
  }

  #visitParts(object: ObjectValue, { key, unit, depth }: Position): void {
    const flow = this.#flow;
    pinExports(this.#file, object, this.#package);
    // A list that is filled at run time, as a store's is, holds data wherever it was made.
    const isWrittenOut = object.shape !== 'array' || flow.ownField(object, '0')?.written;
    const inner = { key, unit: (isWrittenOut && object.frame?.fn.unit) || unit, depth: depth + 1 };
    if (object.shape === 'array')
      for (const parts of flow.parts(object)) for (const part of parts) this.#visit(part, inner);
    if (object.shape !== 'object') return;
    const names = literalNames(flow, object);
    this.#pin(methodsOf(flow, object, names));
    for (const name of names) {
      const at = { key: name, unit: inner.unit, depth: inner.depth };
      for (const part of flow.field(object, name)) this.#visit(part, at);
    }
  }

  #visitFunction(closure: Closure, { key, depth }: Position): void {
    this.#pinMethods(this.#flow.field(closure, 'prototype').filter((it) => it.kind === 'object'));
    // What a function makes for the package is given to it. What it only looks up is mostly data.
    for (const result of this.#flow.results(closure)) {
      if (result.kind !== 'object') continue;
      const isGiven =
        result.shape === 'module'
          ? !TAKES_DEFAULT.test(key)
          : result.shape === 'instance' || result.frame?.fn === closure.fn;
      if (isGiven) this.#visit(result, { key, unit: closure.fn.unit, depth: depth + 1 });
    }
  }

  /** An instance that only passes through, such as the record being dragged, is data and no plug-in. */
  #isMadeFor(instance: ObjectValue, unit: Unit): boolean {
    if (instance.owner?.kind === 'class' && instance.owner.construct.fn.unit === this.#file.unit) return true;
    // It counts where it is constructed by its class's name. `new this.model()` makes data.
    const sites = this.#flow.constructions(instance);
    return sites.some(({ fact, frame }) => fact.fixed && (!frame.closure || frame.fn.unit === unit));
  }

  /** A model or a class component is passed as data. */
  #pinMethods(holders: Holder[], owner?: SymbolId): void {
    const bases = holders.flatMap((holder) => this.#flow.libraryBases(holder));
    if (bases.some((base) => RECORD_BASE.test(base.package))) return;
    this.#pin(
      holders.flatMap((holder) => methodsOf(this.#flow, holder)),
      owner,
    );
  }

  #pin(members: Member[], owner?: SymbolId): void {
    const symbols = [...new Set(members.flatMap(({ symbol }) => (symbol.hidden ? [] : symbol.id)))];
    const reason = `${this.#package} is given its object, and may call it by name`;
    if (symbols.length > 0) this.#file.emit(GIVEN, { symbols, reason, owner });
  }
}
