// Evaluates the sources and texts of rules at a matched call. The language is described in model/rules.ts.
import type { Binding, FlowReader, LibraryCall, Value } from '../../flow/api.ts';
import { cached, gather } from '../../model/collections.ts';
import type { Decorated, Var } from '../../model/flow-facts.ts';
import { nameOfId } from '../../model/symbols.ts';
import type { Application } from './decorators.ts';
import type { Hit, Matcher, Subject } from './matcher.ts';
import { listOf } from './paths.ts';
import { parseSource } from './source-syntax.ts';
import type { Alternatives, ParsedSource, SourceStep, Start } from './source-syntax.ts';

/** What sources are evaluated against. */
export interface Reading extends Hit {
  binding?: Binding | undefined;
  applied?: Application | undefined;
  /** For an entry's label: the name of its handler. */
  handler?: string;
}

/** The alternatives for one position. */
export type Slot = readonly Value[];

export const TEXT_WORD = /^(?:member|name|memberName|handler|=.*)$/s;
const MAX_TEXTS = 64;
const PARSED = new Map<string, Alternatives>();

export class Reader {
  private readonly flow: FlowReader;
  private readonly matcher: Matcher;
  private readonly naming = new Set<Subject>();
  /** By position. A rule asks for several parts of one argument, which takes long to work out under a binding. */
  private readonly bound = new Map<Binding, Map<LibraryCall, Slot[]>>();

  constructor(flow: FlowReader, matcher: Matcher) {
    this.flow = flow;
    this.matcher = matcher;
  }

  /** One slot for each argument or element, in order. */
  slots(at: Reading, sources: string | string[]): Slot[] {
    return gather(listOf(sources), (source) => firstOf(parse(source), (one) => this.evaluate(at, one)));
  }

  values(at: Reading, sources: string | string[]): Value[] {
    return [...new Set(gather(this.slots(at, sources), (slot) => slot))];
  }

  texts(at: Reading, template: string): string[] {
    let texts = [''];
    template.split(/\{([^{}]*)\}/).forEach((part, index) => {
      const endings = index % 2 === 0 ? [part] : firstOf(part.split('|'), (one) => this.fill(at, one));
      texts = gather(texts, (start) => endings.map((ending) => start + ending)).slice(0, MAX_TEXTS);
    });
    return [...new Set(texts)];
  }

  /** The name that its own rule gives it. */
  ownNames(subject: Subject): string[] {
    if (subject.rule.name === undefined || this.naming.has(subject)) return [];
    this.naming.add(subject);
    const names = this.texts(subject.hit, subject.rule.name);
    this.naming.delete(subject);
    return names;
  }

  names(subject: Subject | undefined): string[] {
    if (!subject) return [];
    const own = this.ownNames(subject);
    return own.length > 0 ? own : this.names(subject.hit.subject);
  }

  textsOf(value: Value): string[] {
    if (value.kind === 'string') return [value.text];
    if (value.kind === 'class') return [value.name];
    if (value.kind === 'type') return value.id ? [nameOfId(value.id).replace(/~.*/, '')] : [];
    if (value.kind === 'library') return this.matcher.allSubjects(value).flatMap((subject) => this.names(subject));
    const owner = value.kind === 'object' ? (value.owner ?? value.standsFor) : undefined;
    return owner?.kind === 'class' ? [owner.name] : [];
  }

  private fill(at: Reading, word: string): string[] {
    if (word.startsWith('=')) return [word.slice(1)];
    if (word === 'member') return listOf(at.member);
    if (word === 'name') return this.names(at.subject);
    if (word === 'handler') return listOf(at.handler);
    if (word === 'memberName') return listOf(at.applied?.target.member);
    return this.slots(at, word).flatMap((slot) => slot.flatMap((value) => this.textsOf(value)));
  }

  private evaluate(at: Reading, { start, steps }: ParsedSource): Slot[] {
    let slots = start.kind === 'arguments' ? this.argumentSlots(at, start.first, start.last) : [this.named(at, start)];
    for (const step of steps) slots = gather(slots, (slot) => this.step(slot, step));
    return gather(slots, (slot) => this.flow.flatten(slot));
  }

  private step(slot: Slot, step: SourceStep): Slot[] {
    const { flow } = this;
    if (step.kind === 'parts') return slot.flatMap((value) => flow.parts(value));
    const values = step.kind === 'field' && /^\d/.test(step.name) ? slot : gather(flow.flatten(slot), (each) => each);
    switch (step.kind) {
      case 'keys':
        return [values.flatMap((value) => flow.fieldNames(value)).map((key) => flow.string(key))];
      case 'field':
        // A field of something that came out of a library is no option that the project wrote.
        return [gather(values, (value) => (value.kind === 'library' ? [] : flow.field(value, step.name)))];
      case 'returned': {
        const frames = values.flatMap((value) => flow.closures(value)).flatMap((closure) => flow.framesOf(closure));
        return [frames.flatMap((frame) => flow.returned(frame))];
      }
      case 'instance':
        return [values.flatMap((value) => (value.kind === 'class' ? flow.instances(value) : []))];
      default:
        return flow.flatten(slot);
    }
  }

  private argumentSlots({ call, binding }: Reading, first: number, last: number): Slot[] {
    if (!call) return [];
    const { flow } = this;
    const { cells, spread } = call.args;
    const rest = spread?.flatMap((cell) => flow.values(cell).flatMap((list) => flow.parts(list))) ?? [];
    const positions = [...cells, ...rest].map((_, position) => position).slice(first, last + 1 || undefined);
    return positions.map((position) =>
      position < cells.length ? this.argumentAt(call, position, binding) : (rest[position - cells.length] as Slot),
    );
  }

  private argumentAt(call: LibraryCall, position: number, binding: Binding | undefined): Slot {
    const v = call.site.fact.args[position];
    if (!binding || v === undefined) return this.flow.values(call.args.cells[position]);
    const byCall = cached(this.bound, binding, () => new Map());
    return (cached(byCall, call, () => [])[position] ??= this.flow.variableUnder(call.site.frame, v, binding));
  }

  private named({ call, applied, typeArguments, subject }: Reading, start: Start): Slot {
    const { flow } = this;
    switch (start.kind) {
      case 'receiver':
        return call && flow.receivers(call).length > 0 ? flow.receivers(call) : flow.values(call?.site.subject);
      case 'result':
        return listOf(call?.result);
      case 'type':
        return flow.values((typeArguments ?? subject?.hit.typeArguments)?.[0]);
      case 'carried':
        return subject ? this.values(subject.hit, subject.rule.carries ?? 'carried') : [];
      default:
        return applied ? flow.variable(applied.frame, decoratedVariable(start, applied.target)) : [];
    }
  }
}

function parse(text: string): Alternatives {
  return cached(PARSED, text, () => parseSource(text) ?? []);
}

export function decoratedVariable({ kind }: Start, target: Decorated): Var | undefined {
  if (kind === 'decoratedType') return target.type;
  return kind === 'decorated' && target.member !== undefined ? target.method : target.class;
}

function firstOf<A, T>(alternatives: A[], evaluate: (one: A) => T[]): T[] {
  for (const one of alternatives) {
    const found = evaluate(one);
    if (found.length > 0) return found;
  }
  return [];
}
