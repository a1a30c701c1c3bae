// Works out terms on demand, from the facts where they tell and from the solver where they do not.
import { libraryMember } from '../../../flow/api.ts';
import type { FlowReader, Frame, Site, Value } from '../../../flow/api.ts';
import { gather } from '../../../model/collections.ts';
import { ArrayLiteral, Concat, Copy, Import, Load, LoadKey, MakeClosure } from '../../../model/fact-fields.ts';
import { ObjectLiteral, OP, Spread, Store } from '../../../model/fact-fields.ts';
import { constantIndex, isConstant, levelOf, NONE, Op } from '../../../model/flow-facts.ts';
import { RESULT_SLOT, slotOf, THIS_SLOT, variable } from '../../../model/flow-facts.ts';
import type { CallFact, Fact, Var } from '../../../model/flow-facts.ts';
import { siteAt } from '../../engine/ids.ts';
import { builtInResult } from './built-ins.ts';
import { callersOf } from './callers.ts';
import type { Caller } from './callers.ts';
import { isOutside, libraryValueOf, text, UNKNOWN } from './terms.ts';
import type { Run, Term } from './terms.ts';
import { joined, textsOf } from './texts.ts';

const MAX_STEPS = 3000;
const MAX_DEPTH = 60;
const MAX_TERMS = 24;
const MAX_CALLEES = 3;
/** A field in which the solver has found more texts than this is data, such as an id. */
const MAX_SOLVED_TEXTS = 3;

export class Evaluator {
  readonly flow: FlowReader;
  /** Something that was asked for depends on who calls the outermost frame. */
  isOpen = false;
  /** An object of which nothing is known was taken not to have a field. */
  hasAssumed = false;
  private readonly top: Frame;
  private readonly runs = new Map<Frame, Run>();
  private steps = 0;
  private depth = 0;

  constructor(flow: FlowReader, top: Frame) {
    this.flow = flow;
    this.top = top;
  }

  anyRun(frame: Frame): Run {
    let run = this.runs.get(frame);
    if (!run) this.runs.set(frame, (run = { frame, known: new Map() }));
    return run;
  }

  /** The run that a call in `from` starts. */
  enter(from: Run, { site, target }: Caller): Run {
    const { frame, args } = target;
    const argument = (position: number): Term[] => {
      if (args === site.args) return this.argument(from, site, position);
      const cell = args.cells[position];
      const written = cell ? site.args.cells.indexOf(cell) : -1;
      return written >= 0 ? this.argument(from, site, written) : this.solved(this.flow.values(cell));
    };
    let enclosing: Run | undefined;
    const outer = (): Run | undefined => (enclosing ??= this.enclosingRun(from, site, frame));
    const self = (): Term[] => this.value(from, site.fact.receiver);
    return { frame, given: { argument, self, outer }, known: new Map() };
  }

  private enclosingRun(from: Run, site: Site, { fn }: Frame): Run | undefined {
    const found = gather(this.callees(from, site), (it) => (it.kind === 'function' && it.fn === fn ? [it.outer] : []));
    return found.every((run) => run === found[0]) ? found[0] : undefined;
  }

  argument(run: Run, { fact: { args, spreadAt = Infinity } }: Site, position: number): Term[] {
    if (position < spreadAt) return this.value(run, args[position] ?? NONE);
    return this.field(this.value(run, args[spreadAt] ?? NONE), String(position - spreadAt));
  }

  callees(run: Run, { fact: { callee, receiver, name, key } }: Site): Term[] {
    if (callee !== NONE) return this.value(run, callee);
    const owners = this.value(run, receiver);
    return name === undefined ? this.entry(owners, this.value(run, key ?? NONE)) : this.field(owners, name);
  }

  value(run: Run, v: Var): Term[] {
    const { fn, closure } = run.frame;
    if (v === NONE) return [];
    if (isConstant(v)) return [text(fn.unit.facts.flow.strings[constantIndex(v)] ?? '')];
    if (levelOf(v) > fn.facts.level) return [UNKNOWN];
    if (levelOf(v) < fn.facts.level && closure) {
      const outer = levelOf(v) > 0 ? run.given?.outer() : undefined;
      return this.value(outer ?? this.anyRun(closure.environment), v);
    }
    return run.known.get(v) ?? (this.descend() ? this.ascend(this.compute(run, v)) : [UNKNOWN]);
  }

  /** With `isLenient`, what a library spreads into an object is taken not to have the field. */
  field(terms: Term[], name: string, isLenient = false): Term[] {
    if (!this.descend()) return [UNKNOWN];
    const found: Term[] = [];
    for (const term of terms) for (const each of this.fieldOf(term, name, isLenient)) found.push(each);
    return this.ascend(found);
  }

  /** What the functions among `terms` return when a library calls them. */
  returned(terms: Term[]): Term[] {
    return terms.flatMap((term) => {
      if (term.kind !== 'function') return [];
      const frames = this.flow.framesOfFn(term.fn);
      const frame = frames.find(({ closure }) => closure?.environment === term.outer.frame) ?? frames[0];
      const given = { argument: () => [UNKNOWN], self: () => [UNKNOWN], outer: () => term.outer };
      return frame ? this.result({ frame, given, known: new Map() }) : [];
    });
  }

  /** The term, and whatever is spread into it. */
  withSpreads(term: Term): Term[] {
    const facts = term.kind === 'literal' ? term.run.frame.fn.definitions.additionsTo(term.v) : [];
    const spread = (fact: Fact): Term[] =>
      term.kind === 'literal' && fact[OP] === Op.Spread ? this.value(term.run, fact[Spread.source]) : [];
    return [term, ...facts.flatMap(spread)];
  }

  /** Of an array that is written out. */
  elements(term: Term): Term[] {
    if (term.kind !== 'literal') return [];
    const { run, v } = term;
    return run.frame.fn.definitions
      .factsAbout(v)
      .flatMap((fact) => (fact[OP] === Op.Array ? fact[ArrayLiteral.values] : []))
      .flatMap((element) => this.value(run, element));
  }

  solved(values: readonly Value[]): Term[] {
    const isData = values.filter(({ kind }) => kind === 'string').length > MAX_SOLVED_TEXTS;
    return values.length === 0 || isData ? [UNKNOWN] : values.map((value) => this.termOf(value));
  }

  /** Whether there is room for one more step, which then has to end in `ascend`. */
  private descend(): boolean {
    if (this.steps++ > MAX_STEPS || this.depth > MAX_DEPTH) return false;
    this.depth++;
    return true;
  }

  private ascend(found: Term[]): Term[] {
    this.depth--;
    const terms = found.length > 1 ? [...new Set(found)] : found;
    return terms.length > MAX_TERMS ? [UNKNOWN] : terms;
  }

  private termOf(value: Value): Term {
    if (value.kind === 'string') return text(value.text);
    if (value.kind === 'closure') return { kind: 'function', fn: value.fn, outer: this.anyRun(value.environment) };
    if (value.kind !== 'library') return { kind: 'solved', value };
    const { path } = value;
    if (path.kind === 'member') return { kind: 'member', of: this.termOf(path.of), name: path.name, value };
    if (path.kind !== 'result') return { kind: 'solved', value };
    return { kind: 'made', run: this.anyRun(path.call.site.frame), site: path.call.site, value };
  }

  private compute(run: Run, v: Var): Term[] {
    const { definitions } = run.frame.fn;
    const given = this.parameter(run, v);
    const terms = [...given];
    // In `url = base + url`, the inner `url` is what it was before.
    run.known.set(v, terms);
    if (definitions.additionsTo(v).length > 0) terms.push({ kind: 'literal', run, v });
    // In `method = 'GET'` and `options.method ?? 'GET'`, the default does not count once a text is given.
    let isGiven = isText(given);
    for (const source of definitions.sourcesOf(v)) {
      const copied = Array.isArray(source) && source[OP] === Op.Copy ? source[Copy.from] : NONE;
      if (isGiven && isDefault(run, copied) && slotOf(v) !== RESULT_SLOT) continue;
      const found = this.fromSource(run, v, source);
      isGiven ||= isText(found) && isParameterPart(run, copied);
      for (const term of found) if (!terms.includes(term)) terms.push(term);
    }
    return terms;
  }

  private fromSource(run: Run, v: Var, source: Fact | CallFact | undefined): Term[] {
    const solved = (): Term[] => this.solved(this.flow.variable(run.frame, v));
    if (!source) return solved();
    if (!Array.isArray(source)) return this.called(run, source);
    const { unit } = run.frame.fn;
    switch (source[OP]) {
      case Op.Copy:
        return this.value(run, source[Copy.from]);
      case Op.Concat:
        return joined(source[Concat.parts].map((part) => textsOf(this, this.value(run, part)))).map(text);
      case Op.Object:
      case Op.Array:
        return run.frame.fn.definitions.additionsTo(v).length > 0 ? [] : [{ kind: 'literal', run, v }];
      case Op.Load:
        return this.field(this.value(run, source[Load.object]), source[Load.name]);
      case Op.LoadKey:
        return this.entry(this.value(run, source[LoadKey.object]), this.value(run, source[LoadKey.key]));
      case Op.Closure: {
        const fn = unit.functions[source[MakeClosure.fn]];
        return fn ? [{ kind: 'function', fn, outer: run }] : [];
      }
      case Op.Import: {
        const target = unit.imports.get(source[Import.specifier]);
        const module = target?.kind === 'file' ? this.flow.module(target.file) : undefined;
        if (module?.unit.facts.flow.format !== 'esm') return solved();
        return [{ kind: 'literal', run: this.anyRun(module.frame), v: variable(0, THIS_SLOT) }];
      }
      default:
        return solved();
    }
  }

  private parameter(run: Run, v: Var): Term[] {
    const { frame, given } = run;
    const { parameters, rest } = frame.fn.facts;
    const position = frame.fn.parameterAt(slotOf(v));
    if (slotOf(v) === THIS_SLOT) return frame.closure ? this.self(run, v) : [];
    if (position < 0) return [];
    const argument = (at: number): Term[] => given?.argument(at) ?? this.fromAnyCaller(frame, v, at);
    return rest && position === parameters - 1
      ? [{ kind: 'list', at: (at) => argument(position + at) }]
      : argument(position);
  }

  private self({ frame, given }: Run, v: Var): Term[] {
    const values = this.flow.variable(frame, v);
    if (values.length <= 1) return this.solved(values);
    const own = given?.self() ?? [];
    if (own.length > 0 && !own.some(isOutside)) return own;
    this.isOpen ||= !given && this.encloses(frame);
    return this.solved(values);
  }

  private fromAnyCaller(frame: Frame, v: Var, position: number): Term[] {
    const callers = callersOf(this.flow, frame);
    const values = this.flow.variable(frame, v);
    if (callers.length === 0) return this.solved(values);
    const encloses = this.encloses(frame);
    this.isOpen ||= encloses;
    // A component's handler is one entry point, whichever element gives it its props.
    const isComponent = encloses && callers.every(({ target }) => target.kind === 'render');
    if (isComponent || (callers.length === 1 && frame !== this.top)) {
      return gather(callers, (it) => this.enter(this.anyRun(it.site.frame), it).given?.argument(position) ?? []);
    }
    // One caller's text or options would be claimed for all of them.
    const isData = values.some(
      (value) => value.kind === 'string' || (value.kind === 'object' && value.shape !== 'instance'),
    );
    return isData ? [UNKNOWN] : this.solved(values);
  }

  private encloses(frame: Frame): boolean {
    for (let inner: Frame | undefined = this.top; inner; inner = inner.closure?.environment)
      if (inner === frame) return true;
    return false;
  }

  private called(run: Run, fact: CallFact): Term[] {
    const { flow } = this;
    const site = siteAt(flow, run.frame.id, run.frame.fn.facts.calls.indexOf(fact));
    if (!site) return [UNKNOWN];
    const builtIn = flow.callsProject(site) ? undefined : builtInResult(this, run, site);
    if (builtIn) return builtIn;
    const targets = flow.targets(site).filter(({ kind, via }) => kind === 'call' && via !== 'guess');
    const values = flow.values(site.result);
    if (fact.kind === 'new' && targets.length > 0) return this.solved(values);
    if (targets.length > 0) {
      const distinct = [...new Map(targets.map((target) => [target.frame.fn, target])).values()];
      if (distinct.length > MAX_CALLEES) return [UNKNOWN];
      return distinct.flatMap((target) => this.result(this.enter(run, { site, target })));
    }
    const value = flow.libraryCall(site)?.result;
    // A rule may say what the library hands back, as for a context or an injected service.
    const handedBack = values.filter((each) => each !== value);
    return handedBack.length > 0 ? this.solved(handedBack) : [{ kind: 'made', run, site, value }];
  }

  private result(run: Run): Term[] {
    return this.value(run, variable(run.frame.fn.facts.level, RESULT_SLOT));
  }

  private entry(tables: Term[], keys: Term[]): Term[] {
    return keys.length === 0
      ? [UNKNOWN]
      : keys.flatMap((key) => (key.kind === 'text' ? this.field(tables, key.text) : UNKNOWN));
  }

  private fieldOf(term: Term, name: string, isLenient: boolean): Term[] {
    if (term.kind === 'literal') return this.written(term.run, term.v, name, isLenient);
    if (term.kind === 'list') return /^\d+$/.test(name) ? term.at(Number(name)) : [];
    if (isOutside(term)) {
      const of = libraryValueOf(term);
      const stored = of ? this.flow.values(this.flow.ownField(of, name)?.cell) : [];
      const own = stored.filter((value) => value.kind !== 'library');
      const member: Term = { kind: 'member', of: term, name, value: of && libraryMember(of, name) };
      this.hasAssumed ||= isLenient;
      return own.length > 0 ? this.solved(own) : isLenient ? [] : [member];
    }
    if (term.kind !== 'solved') return [];
    const { value } = term;
    const values = this.flow.field(value, name);
    if (values.length > 0) return this.solved(values);
    const isPlain = value.kind === 'object' && value.shape === 'object' && !value.standsFor;
    return isPlain && !this.flow.fieldNames(value).includes(name)
      ? []
      : [{ kind: 'member', of: UNKNOWN, name, value: undefined }];
  }

  private written(run: Run, v: Var, name: string, isLenient: boolean): Term[] {
    const own: Term[] = [];
    const spreads: Var[] = [];
    for (const fact of run.frame.fn.definitions.factsAbout(v)) {
      if (fact[OP] === Op.Spread) spreads.push(fact[Spread.source]);
      else own.push(...this.value(run, writtenBy(fact, name)));
    }
    if (own.length > 0 && !run.frame.closure) return own;
    // Facts have no order. Options that are spread beside a default usually replace it, unless nothing is known of them.
    const spread = gather(spreads, (source) => this.field(this.value(run, source), name, isLenient || own.length > 0));
    return isText(spread) && own.length > 0 ? spread : [...own, ...spread];
  }
}

function writtenBy(fact: Fact, name: string): Var {
  if (fact[OP] === Op.Object) return fact[ObjectLiteral.values][fact[ObjectLiteral.names].indexOf(name)] ?? NONE;
  if (fact[OP] === Op.Array) return (/^\d+$/.test(name) ? fact[ArrayLiteral.values][Number(name)] : undefined) ?? NONE;
  return (fact[OP] === Op.Store || fact[OP] === Op.Define) && fact[Store.name] === name ? fact[Store.value] : NONE;
}

function isText(terms: Term[]): boolean {
  return terms.length > 0 && terms.every(({ kind }) => kind === 'text');
}

/** A constant, a module's variable or a field, none of which is built from what was given. */
function isDefault(run: Run, v: Var): boolean {
  const origin = run.frame.fn.originOf(v);
  return isConstant(v) || (origin !== undefined && (origin.loaded || !origin.fn.parent) && !isParameterPart(run, v));
}

function isParameterPart({ frame }: Run, v: Var): boolean {
  const origin = frame.fn.originOf(v);
  return origin !== undefined && origin.fn.parameterAt(origin.slot) >= 0;
}
