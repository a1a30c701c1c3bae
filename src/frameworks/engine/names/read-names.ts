// Classes and functions whose `name` the code reads, and then stores or sends.
import { Memos } from '../../../flow/api.ts';
import type { FlowReader, Fn, Frame, LibraryCall } from '../../../flow/api.ts';
import type { Effect, Pin } from '../../../model/behaviour.ts';
import { addTo, cached, distinct, gather, groupBy, perObject } from '../../../model/collections.ts';
import { Load, OP, partsOfFact } from '../../../model/fact-fields.ts';
import { NONE, Op, THIS_SLOT } from '../../../model/flow-facts.ts';
import type { Var } from '../../../model/flow-facts.ts';
import type { SymbolId } from '../../../model/symbols.ts';
import { PUBLISHERS, SUBSCRIBERS } from '../../families/channels/ends.ts';
import type { FileScan } from '../file-scan.ts';
import { EFFECTS, rowKind } from '../findings.ts';
import type { Join } from '../findings.ts';
import { ClassTexts, newKnownTexts, wordsOf } from './class-texts.ts';
import { isNameRead } from './members.ts';
import { isInert, unknownPackageOf } from './unknown-packages.ts';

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

/** A library call that may be given a name. Only the join knows whether it stores or sends what it is given. */
interface NamingCall {
  clone: number;
  line: number;
  callee: string;
  isDeclaration: boolean;
  isUnknown: boolean;
  /** Whose `name` is read into an argument, in the same function. */
  owners: SymbolId[];
  /** The texts with a class's name in them that are arguments, and those that arguments are or hold. */
  direct: string[];
  held: string[];
}

const NAMING_CALLS = rowKind<NamingCall>('names/calls');
/** The classes whose name some code reads. */
const READ_CLASSES = rowKind<{ id: SymbolId; name: string }>('names/read classes');
/** The spellings of those names that are also words of some string in the code. */
const WRITTEN_WORDS = rowKind<string>('names/written words');

export function scanReadNames(file: FileScan): void {
  const { flow } = file;
  for (const declared of file.classes)
    if (isNameRead(flow, declared)) file.emit(READ_CLASSES, { id: declared.id, name: declared.name });
  const texts = new ClassTexts(flow, file.kept(newKnownTexts));
  for (const word of texts.namesIn(file.unit.facts.flow.strings)) file.emit(WRITTEN_WORDS, word);
  const declarations = new Set(file.calls('names', DECLARATIONS).map(({ call }) => call));
  const readers = new Map<Fn, boolean>();
  for (const call of new Set([...file.libraryCalls, ...declarations])) {
    const { frame, fact } = call.site;
    if (fact.args.length === 0) continue;
    const isDeclaration = declarations.has(call);
    const isUnknown = unknownPackageOf(file, call) !== undefined;
    const mayStore = isDeclaration || mayHaveEffect(file, call);
    if (!mayStore && !isUnknown) continue;
    const mayRead = cached(readers, frame.fn, () => readsName(frame.fn));
    const owners = mayRead ? fact.args.flatMap((v) => writtenInto(flow, frame, v)) : [];
    const given = gather(call.args.cells, (cell) => flow.values(cell));
    const [direct, held] = [texts.among(given, 0), mayStore ? texts.among(given, MAX_DEPTH) : []];
    if (owners.length + direct.length + held.length === 0) continue;
    const place = { clone: frame.id, line: fact.line, callee: fact.text };
    file.emit(NAMING_CALLS, { ...place, isDeclaration, isUnknown, owners, direct, held });
  }
}

function readsName({ facts }: Fn): boolean {
  return facts.facts.some((fact) => fact[OP] === Op.Load && fact[Load.name] === 'name');
}

/** Most library calls only compute or render, and looking into all their arguments would be slow. */
function mayHaveEffect(file: FileScan, call: LibraryCall): boolean {
  if (call.site.fact.kind === 'render') return false;
  const hasRules = (name: string): boolean => file.project.modelledPackages.has(name) && !isInert(name);
  return file.hasMatched(call) || file.flow.callees(call).some((callee) => hasRules(callee.package));
}

export function readNamePins(found: Join): Pin[] {
  if (found.rows(READ_CLASSES).length === 0 && found.rows(NAMING_CALLS).length === 0) return [];
  const names = found.kept(newClassNames).get(ClassNames, () => new ClassNames(found));
  const pins = new Map<SymbolId, Pin>();
  const pin = (ids: readonly SymbolId[], to: string): void => {
    for (const symbol of ids)
      if (!pins.has(symbol))
        pins.set(symbol, { symbol, reason: `its name is read, and stored or sent by ${to}`, isUsed: false });
  };
  const lasting = found.rows(EFFECTS).filter(({ category }) => !PASSING_EFFECTS.has(category));
  const effectsIn = groupBy(lasting, ({ clone }) => clone);
  const endsIn = found.kept(newLastingEnds).get(lastingEnds, () => lastingEnds(found));
  const isLasting = ({ clone, line, callee }: NamingCall): boolean =>
    endsIn.get(clone)?.some((end) => end.line === line) === true ||
    effectsIn.get(clone)?.some((effect) => effect.line === line && effect.callee === callee) === true;
  for (const call of found.rows(NAMING_CALLS)) {
    if (call.isDeclaration || isLasting(call)) pin(names.inCall(call), call.callee);
    // What a package without rules is given is mostly data, in which a class's name would be a coincidence.
    else if (call.isUnknown) pin(names.derivedInCall(call), call.callee);
  }
  for (const { category, target, callee } of lasting)
    if (!category.startsWith('data_')) pin(names.inText(target), callee);
  return [...pins.values()];
}

function newLastingEnds(): Memos<unknown, Map<number, { line: number }[]>> {
  return new Memos();
}

/** By clone. */
function lastingEnds(found: Join): Map<number, { line: number }[]> {
  const ends = [...found.rows(PUBLISHERS), ...found.rows(SUBSCRIBERS)];
  return groupBy(
    ends.filter(({ kind }) => !PASSING_CHANNELS.has(kind)),
    ({ clone }) => clone,
  );
}

function newClassNames(): Memos<unknown, ClassNames> {
  return new Memos();
}

/** The solver holds a class's name as a plain string, so where one came from has to be worked out again. */
class ClassNames {
  /** By name in lower case. */
  readonly #classes = new Map<string, { id: SymbolId; name: string }[]>();
  readonly #written: Set<string>;
  readonly #inTexts = new Map<string, SymbolId[]>();
  readonly inCall = perObject(({ owners, direct, held }: NamingCall) =>
    distinct([...owners, ...gather([...direct, ...held], (text) => this.inText(text))]),
  );
  readonly derivedInCall = perObject(({ owners, direct }: NamingCall) =>
    distinct([...owners, ...gather(direct, (text) => this.derivedIn(text))]),
  );

  constructor(found: Join) {
    for (const row of found.rows(READ_CLASSES)) addTo(this.#classes, row.name.toLowerCase(), row);
    this.#written = new Set(found.rows(WRITTEN_WORDS));
  }

  inText(text: string): SymbolId[] {
    return cached(this.#inTexts, text, () => {
      const exact = this.#classes.get(text.toLowerCase())?.filter(({ name }) => name === text) ?? [];
      return [...exact.map(({ id }) => id), ...this.derivedIn(text)];
    });
  }

  /** A word that no string in the code has can only have come from the class. */
  derivedIn(text: string): SymbolId[] {
    const words = wordsOf(text).filter((word) => !this.#written.has(word));
    return words.flatMap((word) => this.#classes.get(word.toLowerCase()) ?? []).map(({ id }) => id);
  }
}

/** Reads of `name` in the same function. It finds functions too, and more subclasses than a cell keeps strings. */
function writtenInto(flow: FlowReader, frame: Frame, v: Var, seen = new Set<Var>()): SymbolId[] {
  if (v <= NONE || seen.has(v)) return [];
  seen.add(v);
  return frame.fn.definitions.factsAbout(v).flatMap((fact) => {
    if (fact[OP] === Op.Load) return fact[Load.name] === 'name' ? ownersOfName(flow, frame, fact[Load.object]) : [];
    return partsOfFact(fact).flatMap((part) => writtenInto(flow, frame, part, seen));
  });
}

function ownersOfName(flow: FlowReader, frame: Frame, object: Var): SymbolId[] {
  const { fn, closure } = frame;
  const isOwnClass = fn.definitions
    .factsAbout(object)
    .some(
      (fact) =>
        fact[OP] === Op.Load && fact[Load.name] === 'constructor' && fn.originOf(fact[Load.object])?.slot === THIS_SLOT,
    );
  const subclasses = (isOwnClass && closure ? flow.homes(closure) : []).flatMap((home) =>
    home.kind === 'object' && home.owner?.kind === 'class' ? flow.family(home.owner) : [],
  );
  return [...flow.variable(frame, object), ...subclasses].flatMap((value) => {
    if (value.kind === 'class') return value.fact.abstract ? [] : [value.id];
    return value.kind === 'closure' ? [value.fn.id] : [];
  });
}
