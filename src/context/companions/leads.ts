// The symbols that have something to do with a pick. `weigh.ts` says which are worth their line.
import { runnableParts } from '../../graph/lookup.ts';
import { distinct } from '../../model/collections.ts';
import type { LinkedEdge } from '../../model/edges.ts';
import type { Relation } from '../../model/picks.ts';
import { isFunctionKind, isMemberKind, type SymbolId, usedName } from '../../model/symbols.ts';
import { unresolvedCallsMentioning } from '../../store/graph-scans.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import { type CodeReader, isRunEdge } from '../code-reader.ts';
import { clientsOf, handlersAsked } from './requests.ts';

export interface Lead {
  relation: Relation;
  symbol: StoredSymbol;
  /** Where it uses the pick. */
  lines?: number[];
  isUncertain?: boolean;
}

/** A name or a helper that more share says nothing about any two of them. */
const MOST_NAMESAKES = 12;
const MOST_FELLOW_USERS = 12;
const MOST_FELLOWS = 30;
const MOST_LINKS = 6;
const RELATIONS: Record<string, Relation> = {
  link: 'counterpart',
  extends: 'implementation',
  implements: 'implementation',
};
const SIGNATURE = /^(?:.*\{)?\s*(?:(?:public|protected|abstract|readonly|get|set)\s+)*([\w$]+)\??\s*[(<:]/;

/** A symbol with several relations comes once for each, the most telling first. */
export function leadsOf(code: CodeReader, pick: StoredSymbol): Lead[] {
  const as = (relation: Relation, symbols: StoredSymbol[]): Lead[] => symbols.map((symbol) => ({ relation, symbol }));
  const outgoing = edgesOutOf(code, pick);
  const targets = (edges: LinkedEdge[]): StoredSymbol[] =>
    ownersOf(
      code,
      edges.map(({ to }) => to),
    );
  const isSure = (edge: LinkedEdge): boolean =>
    isRunEdge(edge) && edge.kind !== 'wide' && edge.kind !== 'link' && edge.via !== 'guess';
  const leads = [
    ...usersOf(code, pick),
    ...clientsOf(code, pick).map((client): Lead => ({ relation: 'counterpart', ...client })),
    ...as('counterpart', [...handlersAsked(code, pick), ...targets(tellingLinks(outgoing))]),
    ...implementationsOf(code, pick),
    ...as('callee', targets(outgoing.filter(isSure)).filter(isFunction)),
    ...as('namesake', namesakesOf(code, pick)),
    ...as('neighbour', isFunction(pick) ? neighboursOf(code, pick, outgoing) : []),
  ];
  return leads.filter(({ symbol }) => !symbol.isTest && !contains(pick, symbol));
}

export function contains(outer: StoredSymbol, inner: StoredSymbol): boolean {
  return outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;
}

export function edgesOutOf(code: CodeReader, pick: StoredSymbol): LinkedEdge[] {
  return code.partsOf(pick).flatMap(({ id }) => code.edgesFrom(id));
}

/** Without the lines that only import or export it, and the calls that reach it through a parameter. */
export function edgesInto(code: CodeReader, pick: StoredSymbol): LinkedEdge[] {
  const edges = runnableParts(code.graph, pick).flatMap((id) => code.edgesTo(id));
  return edges.filter(({ kind, via }) =>
    kind === 'reference' ? via !== 'import' && via !== 'export' : kind !== 'wide' && kind !== 'overrides',
  );
}

/** A hook runs for whatever touches its model, and a busy channel ties no two of its users together. */
function tellingLinks(edges: LinkedEdge[]): LinkedEdge[] {
  const links = edges.filter(({ kind, via }) => kind === 'link' && via !== 'hook');
  return links.length <= MOST_LINKS ? links : [];
}

function usersOf(code: CodeReader, pick: StoredSymbol): Lead[] {
  const name = usedName(pick);
  const isNamedAt = (file: string, line: number): boolean =>
    code
      .linesOf(file, line, line + 3)
      .join()
      .includes(name);
  const unresolved = pick.anonymous || !isFunction(pick) ? [] : unresolvedCallsMentioning(code.store, name);
  const incoming = edgesInto(code, pick);
  const sites = [
    ...incoming.filter(({ kind }) => kind !== 'link'),
    ...tellingLinks(incoming),
    ...unresolved
      .filter(({ callee }) => callee.endsWith(`.${name}`))
      .map((call) => ({ ...call, kind: 'call', via: 'guess' })),
  ];
  const users = new Map<SymbolId, Lead>();
  for (const { from, line, kind, via } of sites) {
    const [symbol] = ownersOf(code, [from]);
    // A wrapper that runs whatever it is given does not change with any one function.
    if (!symbol || symbol.isTest || (via === 'flow' && kind === 'call' && !isNamedAt(symbol.file, line))) continue;
    const known = users.get(symbol.id);
    users.set(symbol.id, {
      relation: RELATIONS[kind] ?? known?.relation ?? 'caller',
      symbol,
      lines: [...new Set([...(known?.lines ?? []), line])].sort((a, b) => a - b),
      isUncertain: via === 'guess' && (known?.isUncertain ?? true),
    });
  }
  return [...users.values()];
}

/** The members of the same name in the types above the pick's class, and in all below those that declare it. */
function implementationsOf(code: CodeReader, pick: StoredSymbol): Lead[] {
  if (!isMemberKind(pick.kind) || pick.parent === undefined) return [];
  const name = usedName(pick);
  const isHeritage = ({ kind }: LinkedEdge): boolean => kind === 'extends' || kind === 'implements';
  const memberOf = (type: StoredSymbol): StoredSymbol[] =>
    code.symbolsInFile(type.file).filter((member) => member.parent === type.id && usedName(member) === name);
  // A member without a body is no symbol.
  const signatureIn = ({ file, startLine, endLine }: StoredSymbol): number[] => {
    const at = code.linesOf(file, startLine, endLine).findIndex((line) => SIGNATURE.exec(line)?.[1] === name);
    return at < 0 ? [] : [startLine + at];
  };
  const declares = (type: StoredSymbol): boolean => memberOf(type).length > 0 || signatureIn(type).length > 0;
  const closure = (starts: SymbolId[], next: (id: SymbolId) => SymbolId[]): StoredSymbol[] => {
    const ids = new Set(starts);
    for (const id of ids) for (const other of next(id)) ids.add(other);
    return [...ids].flatMap((id) => code.symbol(id) ?? []);
  };
  const above = closure([pick.parent], (id) =>
    code
      .edgesFrom(id)
      .filter(isHeritage)
      .map(({ to }) => to),
  ).filter(declares);
  const family = closure(
    above.map(({ id }) => id),
    (id) =>
      code
        .edgesTo(id)
        .filter(isHeritage)
        .map(({ from }) => from),
  );
  const bodiless = above.filter((type) => memberOf(type).length === 0);
  return [
    ...bodiless.map((symbol): Lead => ({ relation: 'declaration', symbol, lines: signatureIn(symbol) })),
    ...family.flatMap(memberOf).map((symbol): Lead => ({ relation: 'implementation', symbol })),
  ];
}

function namesakesOf(code: CodeReader, pick: StoredSymbol): StoredSymbol[] {
  if (pick.anonymous || pick.kind === 'module' || pick.kind === 'constructor') return [];
  const namesakes = code.graph
    .symbolsEndingWith(usedName(pick))
    .filter((other) => !other.isTest && isFunction(other) === isFunction(pick) && code.ownerOf(other).id === other.id);
  return namesakes.length <= MOST_NAMESAKES
    ? namesakes
    : namesakes.filter(({ file }) => stemOf(file) === stemOf(pick.file));
}

/** `src/share` for `src/share.ts` and `src/share.ios.tsx`. */
export function stemOf(file: string): string {
  return file.replace(/\.[^/]*$/, '');
}

/** The other functions of its file, and those that use the same rare things, as a copy of it would. */
function neighboursOf(code: CodeReader, pick: StoredSymbol, outgoing: LinkedEdge[]): StoredSymbol[] {
  const shared = new Map<SymbolId, number>();
  for (const to of new Set(outgoing.flatMap((edge) => (edge.kind === 'wide' ? [] : edge.to)))) {
    const users = new Set(code.edgesTo(to).flatMap(({ from, via }) => (via === 'import' ? [] : from)));
    if (users.size > MOST_FELLOW_USERS) continue;
    for (const { id } of ownersOf(code, [...users])) shared.set(id, (shared.get(id) ?? 0) + 1 / users.size);
  }
  const fellows = [...shared].sort((a, b) => b[1] - a[1]).slice(0, MOST_FELLOWS);
  const inFile = code.symbolsInFile(pick.file).filter(isFunction);
  return ownersOf(code, [...fellows.map(([id]) => id), ...inFile.map(({ id }) => id)]).filter(isFunction);
}

function ownersOf(code: CodeReader, ids: SymbolId[]): StoredSymbol[] {
  const owners = ids.flatMap((id) => code.symbol(id) ?? []).map((symbol) => code.ownerOf(symbol));
  return distinct(owners, ({ id }) => id);
}

function isFunction({ kind }: StoredSymbol): boolean {
  return isFunctionKind(kind);
}
