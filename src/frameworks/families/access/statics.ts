// The values that were there before the request came: imports, constants, injected services, and what a factory was given.
// The solver knows the functions and instances among them. It knows no booleans or numbers, so all else is worked out
// from the code that declares it.
import { HOLE } from '../../../flow/api.ts';
import type { Fn, Frame, LibraryCall, LibraryValue, ObjectValue, Site, Value } from '../../../flow/api.ts';
import { distinct } from '../../../model/collections.ts';
import { GETTER_PREFIX, THIS_SLOT, variable as variableAt } from '../../../model/flow-facts.ts';
import type { Call, Expression } from '../../../model/ordered-code.ts';
import { fileOfId, nameOfId } from '../../../model/symbols.ts';
import { callNumber } from '../../engine/ids.ts';
import { indexOf, numberOf } from './code-index.ts';
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import { constructedField, standsForSeveral } from './instances.ts';
import type { Machine } from './machine.ts';
import { itemsOf } from './members.ts';
import { data, list, object, plain, unknown } from './values.ts';
import type { Origin, Scope, Single, Val } from './values.ts';
import { bind, variable } from './variables.ts';
import type { World } from './world.ts';
import { candidatesAmong, isOnlyCode } from './candidates.ts';

/** With more candidates than this, a value is out of sight. */
const MAX_CANDIDATES = 4;

export class Statics {
  /** The arguments of the library calls that this request has made, or that have been worked out. */
  readonly given = new Map<LibraryCall, Val[]>();
  private readonly scopes = new Map<Frame, Scope | undefined>();
  private readonly known = new Map<Value, Val>();
  private readonly m: Machine;

  constructor(m: Machine) {
    this.m = m;
  }

  /** One value for what the solver found. */
  valueOf(values: readonly Value[], text = '', origin: Origin = 'setting'): Val {
    const real = candidatesAmong(this.m, values);
    const libraries = real.filter((it) => it.kind === 'library');
    const own = real.filter((it) => it.kind !== 'library' && it.kind !== 'string');
    const [first] = real;
    if (
      real.length === 1 &&
      first?.kind === 'string' &&
      !first.text.includes(HOLE) &&
      !/^(?:true|false|)$/.test(first.text)
    )
      return plain(first.text);
    if (own.length > MAX_CANDIDATES) return unknown('unseen', text, { isTruthy: true });
    const among = own.map((it) => this.remembered(it, () => this.convert(it, text)));
    const [library] = libraries;
    // Beside an instance, a library's value is mostly its declared type.
    if (library && !own.some(({ kind }) => kind === 'object')) {
      const make = (): Val => this.library(libraries, text, origin);
      among.push(libraries.length === 1 && origin === 'setting' ? this.remembered(library, make) : make());
    }
    return among.length === 0 ? unknown(origin, text) : this.oneOf(among, text);
  }

  oneOf(among: Val[], text: string): Val {
    const { m } = this;
    if (among.length === 1) return among[0] as Val;
    const pick = (index: number): When =>
      index === among.length - 1 ? ALWAYS : m.doubt(`${text || 'a value'} may be one of several`);
    return m.merge(among.map((value, index) => [pick(index), value]));
  }

  /** Undefined if the solver knows of none. */
  fieldOf(holder: Value, name: string, self: Single): Val | undefined {
    const { m } = this;
    const [getter] = m.flow.field(holder, GETTER_PREFIX + name);
    if (getter) return m.invoke(this.valueOf([getter]), { args: [], receiver: self, text: name });
    const values = m.flow.field(holder, name);
    if (values.length === 0) return undefined;
    return this.valueOf(values, name);
  }

  scopeOf(frame: Frame | undefined): Scope | undefined {
    if (!frame) return undefined;
    if (!this.scopes.has(frame)) {
      const scope = this.newScope(frame.fn, frame);
      this.scopes.set(frame, scope && { ...scope, isLasting: true });
    }
    return this.scopes.get(frame);
  }

  newScope(fn: Fn, frame: Frame | undefined): Scope | undefined {
    const code = this.m.world.codeOf(fn);
    const index = numberOf(fn);
    return (
      code && {
        fn,
        code,
        index,
        frame,
        parent: undefined,
        variables: new Map(),
        self: undefined,
        args: [],
        isLasting: false,
      }
    );
  }

  scopeAround({ frame }: Scope): Scope | undefined {
    return this.scopeOf(frame?.closure?.environment);
  }

  self(scope: Scope): Val {
    const outer = scope.code.functions[scope.index]?.isArrow ? (scope.parent ?? this.scopeAround(scope)) : undefined;
    if (outer) return this.self(outer);
    return (scope.self ??= this.valueOf(this.solved(scope, variableAt(scope.fn.facts.level, THIS_SLOT)), 'this'));
  }

  solved({ frame }: Scope, v: number): readonly Value[] {
    return frame ? this.m.flow.variable(frame, v) : [];
  }

  /** A variable of `scope` that has no value yet. */
  variable(scope: Scope, binding: number): Val {
    const { name = '', v = -1, changes, from } = scope.code.bindings[binding] ?? {};
    const solved = this.solved(scope, v);
    const isSettled = isOnlyCode(solved) && (changes === true || !standsForSeveral(this.m, solved[0]));
    // State that other requests change is as good as data.
    const isState = changes === true && scope.index === 0 && solved.every(({ kind }) => kind !== 'closure');
    const value = isState && !isSettled ? data(name) : this.valueOf(isSettled || !scope.isLasting ? solved : [], name);
    scope.variables.set(binding, value);
    if (isSettled || isState || !scope.isLasting) return value;
    const isFound = !changes && (from ? this.importInto(scope, binding, from) : this.declare(scope, binding));
    const found = isFound ? (scope.variables.get(binding) ?? value) : value;
    const isLost = found.kind === 'unknown' && !found.libraries && solved.some(({ kind }) => kind !== 'string');
    const best = isLost || !isFound ? this.valueOf(solved, name) : found;
    scope.variables.set(binding, best.kind === 'unknown' && best.text === '' ? { ...best, text: name } : best);
    return scope.variables.get(binding) ?? best;
  }

  /** The arguments of a call that was made before the request came. */
  argumentsOf(site: Site): Val[] {
    const scope = this.scopeOf(site.frame);
    const call = writtenAt(this.m.world, site);
    if (!scope || !call) return site.args.cells.map((cell) => this.valueOf(this.m.flow.values(cell)));
    return this.quietly('argument', () => evaluateAll(this.m, scope, call.args).values);
  }

  givenTo(call: LibraryCall): Val[] {
    if (!this.given.has(call)) this.given.set(call, this.argumentsOf(call.site));
    return this.given.get(call) ?? [];
  }

  quietly<T>(mode: 'variable' | 'argument', work: () => T): T {
    const { m } = this;
    const { paths, at, cause, quiet } = m;
    [m.paths, m.cause, m.quiet] = [ALWAYS, undefined, mode];
    const [result] = m.catching(work);
    [m.paths, m.at, m.cause, m.quiet] = [paths, at, cause, quiet];
    return result;
  }

  private remembered(value: Value, make: () => Val): Val {
    if (!this.known.has(value)) this.known.set(value, unknown('setting')).set(value, make());
    return this.known.get(value) as Val;
  }

  private convert(value: Value, text: string): Val {
    if (value.kind === 'closure') return { kind: 'function', fn: value.fn, closure: value, fields: new Map() };
    const literal = value.kind === 'object' ? this.literalOf(value) : undefined;
    if (literal) return literal;
    const holder = object({ solved: value });
    holder.missing = (name) => {
      const exported = value.kind === 'object' && value.shape === 'module' ? this.moduleField(value, name) : undefined;
      const found =
        exported ??
        this.fieldOf(value, name, holder) ??
        constructedField(this.m, value, name) ??
        unknown('setting', `${text}.${name}`);
      if (this.m.flow.field(value, GETTER_PREFIX + name).length === 0) holder.fields.set(name, found);
      return found;
    };
    return holder;
  }

  private library(libraries: LibraryValue[], text: string, origin: Origin): Val {
    const { m } = this;
    const row = libraries.flatMap((it) => m.world.rowsAt(it)).findLast((it) => it.row.read !== undefined);
    if (row) return m.shape(row.row.gives ?? 'data', { m, args: [], text, library: row.library, made: row.call });
    const isTruthy = libraries.every(
      ({ path }) =>
        path.kind === 'import' || path.kind === 'instance' || (path.kind === 'result' && path.call.construct),
    );
    return unknown(origin, text, { libraries, isTruthy });
  }

  private literalOf(value: ObjectValue): Val | undefined {
    const scope = value.shape === 'object' || value.shape === 'array' ? this.scopeOf(value.frame) : undefined;
    const code = scope?.code.functions[scope.index];
    const literal = scope && code && indexOf(code).literals.find(({ v }) => this.solved(scope, v)[0] === value);
    return literal && this.quietly('variable', () => this.m.evaluate(scope, literal));
  }

  private moduleField(module: ObjectValue, name: string): Val | undefined {
    const values = this.m.flow.field(module, name);
    return module.frame && !isOnlyCode(values) ? this.exported(module.frame.fn.unit.path, name) : undefined;
  }

  private exported(file: string, name: string): Val | undefined {
    const id = this.m.world.exported(file, name);
    const scope = id === undefined ? undefined : this.scopeOf(this.m.flow.module(fileOfId(id))?.frame);
    const binding =
      scope?.code.bindings.findIndex((it) => it.fn === 0 && !it.from && it.name === nameOfId(id ?? '')) ?? -1;
    return scope && binding >= 0 ? variable(this.m, scope, binding) : undefined;
  }

  private importInto(scope: Scope, binding: number, [specifier, name]: [string, string]): boolean {
    const target = scope.fn.unit.imports.get(specifier);
    const value = target?.kind === 'file' ? this.exported(target.file, name) : this.flagOf(specifier, name);
    if (value) scope.variables.set(binding, value);
    return value !== undefined;
  }

  /** The solver leaves out an import that is only tested. */
  private flagOf(specifier: string, name: string): Val | undefined {
    const value = this.m.world.flagAt(specifier, name);
    return value && this.valueOf([value], name);
  }

  private declare(scope: Scope, binding: number): boolean {
    const { m } = this;
    const code = scope.code.functions[scope.index];
    const declaration = code && indexOf(code).declarations.get(binding);
    const args = code && indexOf(code).parameters.has(binding) ? this.argumentsFor(scope.frame) : undefined;
    // The other names of the pattern keep what they have, and are worked out when they are read.
    const aside = { ...scope, variables: new Map<number, Val>(), isLasting: true };
    if (declaration)
      this.quietly('variable', () => bind(m, aside, declaration.to, m.evaluate(scope, declaration.value), true));
    else if (code && args) this.quietly('argument', () => bind(m, aside, code.params, args, true));
    const value = aside.variables.get(binding);
    if (value) scope.variables.set(binding, value);
    return value !== undefined;
  }

  private argumentsFor(frame: Frame | undefined): Val | undefined {
    const callers = frame && this.m.world.callersOf(frame);
    if (!callers) return undefined;
    return this.oneOf(
      callers.map((site) => list(site ? this.argumentsOf(site) : [])),
      `what ${frame.fn.name} is given`,
    );
  }
}

/**
 * The calls that give a frame its arguments, unless they are many or do so indirectly. One that has no arguments is left
 * blank, so that an edit to its file outdates nothing.
 */
export function directCallers(world: World, frame: Frame): (Site | undefined)[] | undefined {
  const { flow } = world;
  // Calls without arguments share one frame, and are all alike.
  const callers = distinct([...flow.callers(frame)], (site) =>
    site.fact.args.length === 0 ? '' : `${site.frame.id} ${callNumber(site)}`,
  );
  const isDirect = (site: Site): boolean =>
    flow.targets(site).some((it) => it.frame === frame && it.args === site.args);
  if (callers.length === 0 || callers.length > MAX_CANDIDATES || !callers.every(isDirect)) return undefined;
  return callers.map((site) => (writtenAt(world, site)?.args.length === 0 ? undefined : site));
}

function writtenAt(world: World, site: Site): Call | undefined {
  const code = world.bodyOf(site.frame.fn);
  return code && indexOf(code).sites.get(callNumber(site));
}

/** Arguments or elements. They are not `isWhole` if something is spread whose elements are not known. */
export function evaluateAll(m: Machine, scope: Scope, expressions: Expression[]): { values: Val[]; isWhole: boolean } {
  let isWhole = true;
  const values: Val[] = [];
  for (const expression of expressions) {
    if (expression.is !== 'spread') {
      values.push(m.evaluate(scope, expression));
      continue;
    }
    const items = itemsOf(m.evaluate(scope, expression.of));
    isWhole &&= items !== undefined;
    values.push(...(items ?? (m.paths === NEVER ? [] : [unknown(m.quiet ? 'setting' : 'data')])));
  }
  return { values, isWhole };
}
