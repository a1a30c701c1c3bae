// What a package can reach by name in the classes, objects and modules that it is given.
import type { LibraryCall } from '../../../flow/core/frames.ts';
import type { Unit } from '../../../flow/core/program.ts';
import type { Closure, ObjectValue, Thing, Value } from '../../../flow/core/values.ts';
import { libraryBases } from '../../../flow/fallbacks/outside.ts';
import { addTo } from '../../../model/collections.ts';
import { RESULT_SLOT, TYPE_PREFIX } from '../../../model/flow-facts.ts';
import { fieldValues, partsOf } from '../objects.ts';
import type { Recognition } from '../recognition.ts';
import { exportsIn, type Member, methodsOf } from './members.ts';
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

export function pinGiven(cx: Recognition): void {
  const walk = new GivenValues(cx);
  for (const call of cx.solver.libraryCalls) {
    const { frame, fact } = call.site;
    const name = frame.forTests || fact.kind === 'decorate' ? undefined : unknownPackageOf(cx, call);
    if (name !== undefined) walk.visitArguments(call, name);
  }
  for (const match of cx.calls('names', ROUTERS)) pinRouteModules(cx, cx.read.values(match, 'arg0'));
}

function pinRouteModules(cx: Recognition, outermost: Value[]): void {
  const routes = new Set(outermost);
  for (const route of routes) {
    if (route.kind !== 'object') continue;
    if (route.shape === 'array') for (const element of partsOf(route).flat()) routes.add(element);
    for (const child of fieldValues(route, 'children')) routes.add(child);
    for (const lazy of fieldValues(route, 'lazy'))
      for (const loaded of lazy.kind === 'closure' ? resultsOf(lazy) : []) routes.add(loaded);
    pinExports(cx, route, 'the router');
  }
}

function pinExports(cx: Recognition, thing: Thing, to: string): void {
  for (const [name, symbol] of exportsIn(cx, thing))
    if (name !== 'default') cx.pins.use(symbol, `${to} is given its module, and may read "${name}" from it`);
}

/** Spreading an instance copies its data, and none of its class's methods. */
function literalNames(object: ObjectValue): Set<string> {
  const names = new Set<string>();
  const holders = new Set([object]);
  for (const { fields, parents = [] } of holders) {
    for (const [name, { written }] of fields ?? []) if (written && !name.startsWith(TYPE_PREFIX)) names.add(name);
    for (const parent of parents) if (parent.kind === 'object' && parent.shape === 'object') holders.add(parent);
  }
  return names;
}

function resultsOf({ frames = [] }: Closure): Value[] {
  return frames.flatMap(({ cells }) => cells[RESULT_SLOT]?.values ?? []);
}

class GivenValues {
  readonly #cx: Recognition;
  readonly #depths = new Map<Value, number>();
  /** The files that construct each instance by its class's name. `new this.model()` makes data. */
  readonly #makers = new Map<Value, Unit[]>();
  readonly #singletons = new Set<Value>();
  readonly #components: Set<Value>;
  #package = '';
  #caller: Unit | undefined;

  constructor(cx: Recognition) {
    this.#cx = cx;
    this.#components = new Set(
      cx.calls('names', COMPONENTS).flatMap((match) => cx.read.values(match, 'decoratedClass')),
    );
    for (const { fn, closure, sites, forTests } of cx.solver.frames) {
      for (const { fact, result } of forTests ? [] : sites) {
        for (const instance of fact.kind === 'new' && fact.fixed ? (result?.values ?? []) : []) {
          if (closure) addTo(this.#makers, instance, fn.unit);
          else this.#singletons.add(instance);
        }
      }
    }
  }

  visitArguments({ site, args }: LibraryCall, name: string): void {
    this.#package = name;
    this.#caller = site.frame.fn.unit;
    const key = site.fact.name ?? site.fact.text;
    for (const cell of [...args.cells, ...(args.spread ?? [])])
      for (const value of cell?.values ?? []) this.#visit(value, { key, unit: site.frame.fn.unit, depth: 0 });
  }

  #visit(value: Value, at: Position): void {
    if (value.kind !== 'object' && value.kind !== 'class' && value.kind !== 'closure') return;
    if (at.depth > MAX_DEPTH || (this.#depths.get(value) ?? Infinity) <= at.depth) return;
    if (value.kind === 'object' && value.shape === 'instance' && !this.#isMadeFor(value, at.unit)) return;
    this.#depths.set(value, at.depth);
    if (value.kind === 'class') this.#pinMethods([value, value.prototype, ...value.instances]);
    else if (value.kind === 'closure') this.#visitFunction(value, at);
    else if (value.shape === 'instance') this.#pinMethods([value]);
    else if (!value.standsFor) this.#visitParts(value, at);
  }

  #visitParts(object: ObjectValue, { key, unit, depth }: Position): void {
    pinExports(this.#cx, object, this.#package);
    // A list that is filled at run time, as a store's is, holds data wherever it was made.
    const isWrittenOut = object.shape !== 'array' || object.fields?.get('0')?.written;
    const inner = { key, unit: (isWrittenOut && object.frame?.fn.unit) || unit, depth: depth + 1 };
    if (object.shape === 'array') for (const part of partsOf(object).flat()) this.#visit(part, inner);
    if (object.shape !== 'object') return;
    const names = literalNames(object);
    this.#pin(methodsOf(object, names));
    for (const name of names) for (const part of fieldValues(object, name)) this.#visit(part, { ...inner, key: name });
  }

  #visitFunction(closure: Closure, { key, depth }: Position): void {
    this.#pinMethods(fieldValues(closure, 'prototype').filter((it) => it.kind === 'object'));
    // What a function makes for the package is given to it. What it only looks up is mostly data.
    for (const result of resultsOf(closure)) {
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
    const isOwn = instance.owner?.kind === 'class' && instance.owner.construct.fn.unit === this.#caller;
    return isOwn || this.#singletons.has(instance) || (this.#makers.get(instance)?.includes(unit) ?? false);
  }

  #pinMethods(holders: Thing[]): void {
    if (holders.some((holder) => this.#isRecord(holder))) return;
    this.#pin(holders.flatMap((holder) => methodsOf(holder)));
  }

  #pin(members: Member[]): void {
    for (const { symbol } of members) {
      if (!symbol.hidden) this.#cx.pins.use(symbol.id, `${this.#package} is given its object, and may call it by name`);
    }
  }

  /** A model or a component is passed as data, or for the sake of what its own library knows of it. */
  #isRecord(thing: Thing): boolean {
    return this.#components.has(thing) || libraryBases(thing).some((base) => RECORD_BASE.test(base.package));
  }
}
