// The comparison of two snapshots.
import { comparePlaces } from '../graph/answers.ts';
import {
  type BehaviourChange,
  CHANGE_KINDS,
  type CodeChanges,
  type ContractDifference,
  type DiffEntry,
  type DiffPlace,
} from '../model/behaviour-diff.ts';
import { isFunctionKind, type SymbolId } from '../model/symbols.ts';
import { entriesRunning } from './affected.ts';
import { contractDifferences, typeDifferences } from './contracts.ts';
import { entryChanges } from './entry-changes.ts';
import { Pairing } from './pair-up.ts';
import { unroutedRequests } from './requests.ts';
import { type Snapshot, type SymbolSnapshot, toDiffSymbol } from './snapshot.ts';
import { SymbolMatches } from './symbol-matches.ts';
import { Types } from './types.ts';
import { unjudgedChanges } from './unjudged.ts';

export interface Comparison {
  changes: BehaviourChange[];
  code: CodeChanges;
  /** The edited and added functions and values, and the code that reads those values. */
  changed: Set<SymbolId>;
  /** Those that can run it. */
  entries: DiffEntry[];
  warnings: string[];
}

export function compareSnapshots(
  before: Snapshot,
  after: Snapshot,
  withReaders: (ids: SymbolId[]) => Set<SymbolId>,
): Comparison {
  const symbols = new SymbolMatches(before.symbols, after.symbols);
  const { code, touched } = codeChanges(symbols);
  const changed = withReaders(touched);
  const entries = entriesRunning(after, changed);
  const changes = [
    ...entryChanges(before, after, symbols, new Set(entries)),
    ...unjudgedChanges(before, after),
    ...unroutedRequests(before, after),
    ...contractChanges(symbols),
    ...newlyUnused(symbols),
  ];
  sortChanges(changes);
  const only = (side: Snapshot, other: Snapshot, where: string): string[] =>
    side.warnings.filter((it) => !other.warnings.includes(it)).map((it) => `Only in the ${where}: ${it}`);
  const warnings = [...only(after, before, 'working tree'), ...only(before, after, 'base')];
  return { changes, code, changed, entries, warnings };
}

export function sortChanges(changes: BehaviourChange[]): BehaviourChange[] {
  const placeOf = (change: BehaviourChange): DiffPlace => ('entry' in change ? change.entry : change.symbol);
  return changes.sort(
    (a, b) => CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind) || comparePlaces(placeOf(a), placeOf(b)),
  );
}

/** Only of what was edited: one new `throw` would otherwise change every function above it. */
function contractChanges(symbols: SymbolMatches): BehaviourChange[] {
  const types = new Types(symbols);
  const differencesOf = (old: SymbolSnapshot, now: SymbolSnapshot): ContractDifference[] => {
    // Such as a factory among a decorator's options, which only the framework calls.
    if (/<.*>\./.test(now.name)) return [];
    if (old.contract && now.contract) return contractDifferences(old.contract, now.contract, types);
    return old.isExported && old.definition && now.definition
      ? typeDifferences(old.definition, now.definition, types)
      : [];
  };
  return [...symbols.pairing.pairs].flatMap(([old, now]): BehaviourChange[] => {
    const differences = old.hash === now.hash ? [] : differencesOf(old, now);
    return differences.length === 0 ? [] : [{ kind: 'contract_changed', symbol: toDiffSymbol(now), differences }];
  });
}

function newlyUnused(symbols: SymbolMatches): BehaviourChange[] {
  const { pairs, added, removed } = symbols.pairing;
  const wasUsed = [...pairs].flatMap(([old, now]) => (old.isUnused ? [] : now));
  const wasUnused = new Set([...pairs].flatMap(([old, now]) => (old.isUnused ? now.parent : [])));
  // Unused code that was renamed along with what it calls has no match, and is known only by taking the other's place.
  const dead = new Pairing(
    [...removed].filter((it) => it.isUnused),
    [...added].filter((it) => it.isUnused),
  );
  dead.matchUnique(({ kind, parent }, isBefore) => parent && `${kind} ${isBefore ? symbols.id(parent) : parent}`);
  // A new file that holds code which was already unused only moves it.
  const fresh = [...dead.added].filter(({ id }) => !wasUnused.has(id));
  const unused = [...wasUsed, ...fresh].filter(({ isUnused }) => isUnused);
  const ids = new Set<SymbolId | undefined>(unused.map(({ id }) => id));
  return unused
    .filter(({ parent }) => !ids.has(parent))
    .map((it) => ({ kind: 'newly_unused', symbol: toDiffSymbol(it), isNew: added.has(it) }));
}

export function codeChanges({ pairing }: SymbolMatches): { code: CodeChanges; touched: SymbolId[] } {
  const isCode = ({ kind }: SymbolSnapshot): boolean => isFunctionKind(kind) || kind === 'variable' || kind === 'enum';
  const isSame = (old: SymbolSnapshot, now: SymbolSnapshot): boolean =>
    old.hash === now.hash || (old.name !== now.name && old.shape === now.shape);
  const pairs = [...pairing.pairs].filter(([, now]) => isCode(now));
  const edited = pairs.flatMap(([old, now]) => (isSame(old, now) ? [] : now));
  const added = [...pairing.added].filter(isCode);
  const listed = (list: SymbolSnapshot[]): CodeChanges['added'] =>
    list
      .filter(({ isLocal }) => !isLocal)
      .map(toDiffSymbol)
      .sort(comparePlaces);
  const moved = pairs
    .filter(([old, now]) => old.id !== now.id && isSame(old, now) && !now.isLocal && !now.anonymous)
    .map(([old, now]) => ({ ...toDiffSymbol(now), from: old.id }))
    .sort(comparePlaces);
  const removed = listed([...pairing.removed].filter(isCode));
  const touched = [...edited, ...added];
  // An object whose method was edited has changed too, but its other methods have not.
  const owners = new Set(touched.map(({ parent }) => parent));
  return {
    code: { edited: listed(edited), added: listed(added), removed, moved },
    touched: touched.filter(({ id, kind }) => kind !== 'variable' || !owners.has(id)).map(({ id }) => id),
  };
}
