import { toCodeSymbol } from '../../graph/answers.ts';
import { type EntryCategory, isPublicApi } from '../../model/behaviour.ts';
import { compareText } from '../../model/collections.ts';
import { STORY_OR_SUPPORT } from '../../model/conventions.ts';
import { isComponent, isDeclaration } from '../../model/extensions.ts';
import type { UserKnowledge } from '../../model/outcome-graph.ts';
import { type OutOfSight, placedReason } from '../../model/sight.ts';
import { type CodeSymbol, fileOfId, moduleId, type SymbolId, type SymbolRecord } from '../../model/symbols.ts';
import type { Store } from '../../store/store.ts';
import type { Usage } from '../../usage/index.ts';
import { angularClasses } from './angular.ts';
import { Code } from './code.ts';
import { type Doubt, doubtsFromClasses, doubtsFromLoading, doubtsFromNames, symbolsByUsedName } from './doubts.ts';
import { type UnreadField, unreadFields } from './fields.ts';
import { type Liveness, wholeOf } from './liveness.ts';
import { doubtsFromUnwrittenUses } from './unwritten.ts';
import { collectUses } from './uses.ts';

export interface UncertainSymbol extends CodeSymbol {
  /** Why it may be used after all. */
  reason: string;
}

export interface UnusedCode {
  /** A `module` here is a whole file. What is declared inside a function is not listed apart from it. */
  unused: CodeSymbol[];
  /** No use of these was found, but one may be out of sight. What only they use is in neither list. */
  uncertain: UncertainSymbol[];
  /** What puts whole parts of the project in doubt. */
  outOfSight: OutOfSight[];
  /** With `production`: the ids of those in `unused` that tests or stories use. */
  onlyInTests?: SymbolId[];
}

interface Scope {
  fields?: boolean;
  production?: boolean;
}

interface Question {
  store: Store;
  usage: Usage;
  code: Code;
  extraEntries: SymbolId[];
  knowledge: UserKnowledge;
  fields: boolean;
}

/** These are set up by other code, and never fire if that code does not run. */
const DEPENDENT_ENTRIES: ReadonlySet<EntryCategory> = new Set(['ui_event', 'timer', 'observable_source']);

export function findUnused(
  store: Store,
  usage: Usage,
  extraEntries: SymbolId[],
  knowledge: UserKnowledge,
  { fields = false, production = false }: Scope = {},
): UnusedCode {
  const question = { store, usage, code: new Code(store), extraEntries, knowledge, fields };
  const everywhere = unusedWithout(new Set(), question);
  if (!production) return everywhere;
  const support = question.code.files.filter(({ path, isTest }) => isTest || STORY_OR_SUPPORT.test(path));
  const shipped = unusedWithout(new Set(support.map(({ path }) => path)), question);
  const anyway = new Set([...everywhere.unused, ...everywhere.uncertain].map(({ id }) => id));
  return { ...shipped, onlyInTests: shipped.unused.map(({ id }) => id).filter((id) => !anyway.has(id)) };
}

/** The files in `ignored` are no roots, and are not listed. One that other code imports still keeps what it uses. */
function unusedWithout(ignored: Set<string>, question: Question): UnusedCode {
  const { store, usage, code, extraEntries, knowledge } = question;
  const { manifests } = usage.layout;
  const counts = (id: SymbolId): boolean => !ignored.has(fileOfId(id));
  const liveness = collectUses(code, ignored);
  for (const { from, to } of knowledge.links) for (const { id } of code.lineage(to)) liveness.use(from, id);

  const angular = new Set(code.files.flatMap((file) => [...angularClasses(file).keys()]));
  const isOfComponent = (symbol: SymbolId, file: string): boolean =>
    isComponent(file) || code.lineage(symbol).some(({ id }) => angular.has(id));
  const entries = store.behaviour
    .entries()
    .filter(
      ({ category, symbol, file }) =>
        (category === 'http_route' ? !usage.layout.files.get(file) || counts(symbol) : !ignored.has(file)) &&
        !DEPENDENT_ENTRIES.has(category) &&
        !(category === 'lifecycle_hook' && isOfComponent(symbol, file)),
    );
  const clones = entries.flatMap(({ handlers, middleware }) => [...handlers, ...middleware.flatMap((it) => it.clones)]);
  const roots = [
    ...entries.flatMap(({ symbol, file }) => [symbol, moduleId(file)]),
    ...[...new Set(clones)].map((clone) => store.graph.clone(clone).symbol),
  ];
  for (const id of roots) reviveWithOwners(code, liveness, id);
  // A rule that pins a file knows what is taken from it, and keeps that itself.
  const pinned = new Set(store.behaviour.pinned().map(({ symbol }) => symbol));
  const conventional = store.behaviour.conventional().filter(counts);
  for (const id of conventional) liveness.revive(id === moduleId(fileOfId(id)) && pinned.has(id) ? id : wholeOf(id));
  for (const id of [...extraEntries, ...knowledge.triggers.map(({ symbol }) => symbol)]) {
    reviveWithOwners(code, liveness, id);
    liveness.revive(wholeOf(id));
    if (code.symbols.get(id)?.kind === 'class') for (const member of code.childrenOf(id)) liveness.revive(member.id);
  }
  for (const id of testsAndAmbient(code).filter(counts)) liveness.revive(wholeOf(id));

  const hasPublicApi = entries.some(isPublicApi);
  const isPublished = ({ file }: SymbolRecord): boolean => hasPublicApi && isInPublishedPackage(manifests, file);
  const candidates = symbolsByUsedName(code);
  for (const [name, symbols] of candidates) if (symbols.every(({ id }) => liveness.isLive(id))) candidates.delete(name);
  const reasons = applyDoubts(
    liveness,
    [
      ...doubtsFromOutside(code, usage, liveness),
      ...doubtsFromNames(code, candidates),
      ...doubtsFromUnresolvedCalls(store, candidates),
      ...doubtsFromClasses(code, isPublished),
      ...doubtsFromLoading(code),
      ...doubtsFromUnwrittenUses(code, usage.scan, candidates, ignored.size === 0),
    ].filter(({ symbol }) => counts(symbol)),
  );

  const listed = [...code.symbols.values()].filter(
    (it) => counts(it.id) && !it.anonymous && !code.isLocal(it) && !/<.*>\.|\.<.*>$/.test(it.name),
  );
  const files = code.files.filter(({ path }) => !ignored.has(path) || liveness.isLive(moduleId(path)));
  const outside = [...entries.map(({ symbol }) => symbol), ...roots.filter((id) => id !== moduleId(fileOfId(id)))];
  const project = { code, usage, files, roots: [...outside, ...conventional, ...extraEntries, ...reasons.keys()] };
  const isInUse = (owner: SymbolId): boolean => counts(owner) && liveness.isLive(owner) && !reasons.has(owner);
  const fields: UnreadField[] = question.fields ? unreadFields(project, isInUse) : [];
  return {
    unused: inOrder([
      ...listed.filter(({ id }) => !liveness.isLive(id)).map(toCodeSymbol),
      ...fields.filter(({ reason }) => reason === undefined),
    ]),
    uncertain: inOrder(
      [...listed.map((it) => ({ ...toCodeSymbol(it), reason: reasons.get(it.id) })), ...fields].flatMap(
        ({ reason, ...symbol }) => (reason === undefined ? [] : [{ ...symbol, reason }]),
      ),
    ),
    outOfSight: usage.blindSpots(),
  };
}

function inOrder<Item extends CodeSymbol>(symbols: Item[]): Item[] {
  return symbols.sort((a, b) => compareText(a.file, b.file) || a.startLine - b.startLine);
}

function reviveWithOwners(code: Code, liveness: Liveness, id: SymbolId): void {
  for (const symbol of code.lineage(id)) liveness.revive(symbol.id);
}

/** Declaration files, `declare global` and a script's interfaces add to types that are used elsewhere. */
function testsAndAmbient(code: Code): SymbolId[] {
  return code.files.flatMap(({ path, isTest, symbols, names }) => {
    const isAmbient = (symbol: SymbolRecord, index: number): boolean =>
      symbol.kind === 'namespace'
        ? symbol.name === 'global' || !/^[A-Z][\w.]*$/.test(symbol.name) || names.globals.includes(index)
        : symbol.kind === 'interface' && names.globals.includes(index);
    return (isTest || isDeclaration(path) ? symbols : symbols.filter(isAmbient)).map(({ id }) => id);
  });
}

function isInPublishedPackage(manifests: Map<string, Record<string, unknown>>, file: string): boolean {
  const folder = [...manifests.keys()]
    .filter((it) => it === '' || file.startsWith(`${it}/`))
    .reduce((longest, it) => (it.length > longest.length ? it : longest), '');
  return manifests.get(folder)?.private !== true;
}

/** A file stands for all that is in it, so those that nothing imports come first, and those in use come last. */
function doubtsFromOutside(code: Code, usage: Usage, liveness: Liveness): Doubt[] {
  const rankOf = ({ id, kind, file }: SymbolRecord): number =>
    kind !== 'module' ? 2 : liveness.isLive(id) ? 3 : Number(usage.layout.isImported(file));
  return [...code.symbols.values()]
    .filter(
      (symbol) => !liveness.isLive(symbol.kind === 'module' ? wholeOf(symbol.id) : symbol.id) && !code.isLocal(symbol),
    )
    .map((symbol) => ({ symbol, rank: rankOf(symbol) }))
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ symbol }) =>
      usage
        .of(symbol)
        .filter(({ needs }) => needs !== 'name only')
        .map((use) => ({ symbol: symbol.id, because: use.because, weak: use.weak, reason: placedReason(use) })),
    );
}

function* doubtsFromUnresolvedCalls(store: Store, candidates: Map<string, SymbolRecord[]>): Generator<Doubt> {
  for (const { from, line, callee, reason: why } of store.graph.allUnresolvedCalls()) {
    const name = /[\p{ID_Continue}$]+$/u.exec(callee)?.[0] ?? '';
    // A parameter that is called has its own name, not that of what is passed to it.
    if (why === 'parameter' && name === callee) continue;
    const reason = `the unresolved call of ${callee} at ${fileOfId(from)}:${line} may mean it`;
    for (const symbol of candidates.get(name) ?? []) {
      if (symbol.exported) yield { symbol: symbol.id, because: from, reason, weak: true };
    }
  }
}

/** Revives what is in doubt, until that raises no more doubts. Gives the reason for each. */
function applyDoubts(liveness: Liveness, doubts: Doubt[]): Map<SymbolId, string> {
  const reasons = new Map<SymbolId, string>();
  const applied = new Set<SymbolId>();
  function apply(some: Doubt[]): boolean {
    const before = applied.size;
    for (const { symbol, because, reason } of some) {
      if (applied.has(symbol) || !liveness.canLive(symbol)) continue;
      if (because !== undefined && !liveness.isLive(because)) continue;
      if (!liveness.isLive(symbol)) reasons.set(symbol, reason);
      applied.add(symbol);
      liveness.revive(wholeOf(symbol));
    }
    return applied.size > before;
  }
  const [strong, weak] = [doubts.filter((it) => !it.weak), doubts.filter((it) => it.weak)];
  for (let progressed = true; progressed;) progressed = apply(strong) || apply(weak);
  return reasons;
}
