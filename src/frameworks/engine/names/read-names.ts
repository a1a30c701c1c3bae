// Classes and functions whose `name` the code reads, and then stores or sends.
import type { Frame, LibraryCall } from '../../../flow/core/frames.ts';
import type { Fn } from '../../../flow/core/program.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import type { ClassValue, Value } from '../../../flow/core/values.ts';
import { family } from '../../../flow/rules/hierarchy.ts';
import type { Effect } from '../../../model/behaviour.ts';
import { addTo } from '../../../model/collections.ts';
import { NONE, Op, THIS_SLOT } from '../../../model/flow-facts.ts';
import type { Fact, Var } from '../../../model/flow-facts.ts';
import type { SymbolId } from '../../../model/symbols.ts';
import { partsOf } from '../objects.ts';
import type { Recognition } from '../recognition.ts';
import { unknownPackageOf } from './unknown-packages.ts';

/** Enough for `queue.addBulk([{ data: { task: Task.name } }])`. */
const MAX_DEPTH = 3;
/** These are gone, or only read by people, by the time the next version runs. */
const PASSING_EFFECTS = new Set<Effect['category']>([
  'business_log',
  'ui_state_change',
  'process_control',
  'external_event',
]);
const PASSING_CHANNELS = new Set(['event', 'hook']);
/** They name a model, a collection or a queue, and have no effect of their own. */
const DECLARATIONS = [
  '<mongoose>.model',
  '<mongoose>.{connection,Connection}.model',
  '<mongoose>.{createConnection,model}().{model,discriminator}',
  '<sequelize>#.define',
  '<sequelize>.Sequelize#.define',
  '<{bull,bullmq}>',
  '<bullmq>.{Queue,Worker}',
  '<@nestjs/{bull,bullmq}>.{InjectQueue,Processor,Process}',
  '<@nestjs/{bull,bullmq}>.BullModule.registerQueue*',
];

export function pinReadNames(cx: Recognition): void {
  const names = new ReadNames(cx.solver);
  const pin = (ids: SymbolId[], to: string): void => {
    for (const id of ids) cx.pins.name(id, `its name is read, and stored or sent by ${to}`);
  };
  const outgoing = outgoingCalls(cx);
  for (const call of cx.solver.libraryCalls) {
    const { frame, fact } = call.site;
    const isKnown = outgoing.has(call);
    if (!isKnown && (frame.forTests || unknownPackageOf(cx, call) === undefined)) continue;
    pin(
      fact.args.flatMap((v) => names.writtenInto(frame, v)),
      fact.text,
    );
    // What a package without rules is given is mostly data, in which a class's name would be a coincidence.
    const given = call.args.cells.flatMap((cell) => cell?.values ?? []);
    pin(isKnown ? names.heldBy(given) : names.derivedIn(given), fact.text);
  }
  for (const { category, target, callee } of cx.effects) {
    if (!PASSING_EFFECTS.has(category) && !category.startsWith('data_')) pin(names.inText(target), callee);
  }
}

function outgoingCalls(cx: Recognition): Set<LibraryCall> {
  const places = new Set<string>();
  for (const { category, clone, line, callee } of cx.effects)
    if (!PASSING_EFFECTS.has(category)) places.add(`${clone} ${line} ${callee}`);
  for (const { kind, frame, line } of [...cx.publishers, ...cx.subscribers])
    if (!PASSING_CHANNELS.has(kind)) places.add(`${frame.id} ${line}`);
  const outgoing = cx.solver.libraryCalls.filter((call) => {
    const { frame, fact } = call.site;
    if (frame.forTests || fact.args.length === 0) return false;
    const place = `${frame.id} ${fact.line}`;
    return places.has(place) || places.has(`${place} ${fact.text}`);
  });
  return new Set([...outgoing, ...cx.calls('names', DECLARATIONS).map(({ call }) => call)]);
}

/** The solver holds a class's name as a plain string, so where one came from has to be worked out again. */
class ReadNames {
  readonly #solver: Solver;
  /** The classes whose name some code reads, by that name in lower case. */
  readonly #classes = new Map<string, ClassValue[]>();
  /** The spellings of those names that are also words of some string in the code. */
  readonly #written = new Set<string>();
  readonly #definitions = new Map<Fn, Map<Var, Fact[]>>();
  readonly #depths = new Map<Value, number>();

  constructor(solver: Solver) {
    this.#solver = solver;
    for (const declared of solver.classes)
      if (declared.fields?.get('name')?.read) addTo(this.#classes, declared.name.toLowerCase(), declared);
    for (const { facts } of this.#classes.size > 0 ? solver.program.units.values() : [])
      for (const word of facts.flow.strings.flatMap(wordsOf))
        if (this.#classes.has(word.toLowerCase())) this.#written.add(word);
  }

  /** Values that an earlier call was asked about give nothing again. */
  heldBy(values: readonly Value[], depth = 0): SymbolId[] {
    if (this.#classes.size === 0) return [];
    return values.flatMap((value) => {
      if ((this.#depths.get(value) ?? Infinity) <= depth) return [];
      this.#depths.set(value, depth);
      if (value.kind === 'string') return this.inText(value.text);
      if (value.kind !== 'object' || value.owner || value.shape === 'module' || depth === MAX_DEPTH) return [];
      return this.heldBy(partsOf(value).flat(), depth + 1);
    });
  }

  inText(text: string): SymbolId[] {
    const exact = this.#classes.get(text.toLowerCase())?.filter(({ name }) => name === text) ?? [];
    return [...exact.map(({ id }) => id), ...this.#derived(text)];
  }

  derivedIn(values: readonly Value[]): SymbolId[] {
    return values.flatMap((value) => (value.kind === 'string' ? this.#derived(value.text) : []));
  }

  /** A word that no string in the code has can only have come from the class. */
  #derived(text: string): SymbolId[] {
    const words = this.#classes.size > 0 ? wordsOf(text).filter((word) => !this.#written.has(word)) : [];
    return words.flatMap((word) => this.#classes.get(word.toLowerCase()) ?? []).map(({ id }) => id);
  }

  /** Reads of `name` in the same function. It finds functions too, and more subclasses than a cell keeps strings. */
  writtenInto(frame: Frame, v: Var, seen = new Set<Var>()): SymbolId[] {
    if (v <= NONE || seen.has(v)) return [];
    seen.add(v);
    return this.#factsDefining(frame.fn, v).flatMap((fact) => {
      if (fact[0] === Op.Load) return fact[3] === 'name' ? this.#ownersOfName(frame, fact[2]) : [];
      return partsOfFact(fact).flatMap((part) => this.writtenInto(frame, part, seen));
    });
  }

  #ownersOfName(frame: Frame, object: Var): SymbolId[] {
    const values = this.#solver.cell(frame, object)?.values ?? [];
    const isOwnClass = this.#factsDefining(frame.fn, object).some(
      (fact) => fact[0] === Op.Load && fact[3] === 'constructor' && frame.fn.originOf(fact[2])?.slot === THIS_SLOT,
    );
    const homes = isOwnClass ? (frame.closure?.home?.values ?? []) : [];
    const subclasses = homes.flatMap((home) =>
      home.kind === 'object' && home.owner?.kind === 'class' ? [...family(home.owner)] : [],
    );
    return [...values, ...subclasses].flatMap((value) => {
      if (value.kind === 'class') return value.fact.abstract ? [] : [value.id];
      return value.kind === 'closure' ? [value.fn.id] : [];
    });
  }

  #factsDefining(fn: Fn, v: Var): Fact[] {
    let byVariable = this.#definitions.get(fn);
    if (!byVariable) {
      this.#definitions.set(fn, (byVariable = new Map<Var, Fact[]>()));
      for (const fact of fn.facts.facts) addTo(byVariable, fact[1], fact);
    }
    return byVariable.get(v) ?? [];
  }
}

function partsOfFact(fact: Fact): Var[] {
  if (fact[0] === Op.Copy || fact[0] === Op.Spread) return [fact[2]];
  if (fact[0] === Op.Concat || fact[0] === Op.Array) return fact[2];
  if (fact[0] === Op.Store || fact[0] === Op.Define) return [fact[3]];
  return fact[0] === Op.Object ? fact[3] : [];
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}$]+/gu) ?? [];
}
