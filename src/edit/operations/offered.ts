// What the packages that are not private offer their users.
import { SymbolFinder } from '../../flow/api.ts';
import { describesLibrary, entryFiles, type Manifest } from '../../frameworks/libraries/package/published.ts';
import { Sources } from '../../frameworks/libraries/package/sources.ts';
import { isPublicApi } from '../../model/behaviour.ts';
import { addTo } from '../../model/collections.ts';
import type { FileFacts } from '../../model/facts.ts';
import type { SymbolId, SymbolRecord } from '../../model/symbols.ts';
import { readAllFacts } from '../../store/file-writer.ts';
import { perRevision } from '../../store/revision.ts';
import type { Draft } from './draft.ts';

export interface Offered {
  /** What users can import, with each name that they can import it by. */
  names: Map<SymbolId, string[]>;
  /** Those, and the types that their signatures lead to. Users can reach the members of all of these. */
  owners: Set<SymbolId>;
}

const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const PRIVATE_FIELD = /^\s*(?:private\s|(?:readonly\s+|static\s+)*#)/;

const indexedFacts = perRevision((store) => [...readAllFacts(store.index).values()]);

/** The files that users import. It needs no facts, so it is quick. */
export function offeredFiles(draft: Draft, manifests: Map<string, Manifest>): string[] {
  const sources = new Sources(draft.scan.files.filter(({ isTest }) => !isTest).map(({ path }) => path));
  return [...publishedAmong(draft, manifests)].flatMap(([folder, manifest]) => entryFiles(sources, folder, manifest));
}

function packageFinder(manifests: Map<string, Manifest>): (file: string) => string {
  const folders = [...manifests.keys()].sort((a, b) => b.length - a.length);
  return (file) => folders.find((folder) => file.startsWith(`${folder}/`)) ?? '';
}

function publishedAmong(draft: Draft, manifests: Map<string, Manifest>): Map<string, Manifest> {
  const packageOf = packageFinder(manifests);
  const entries = draft.store.behaviour.entries();
  const serving = new Set(entries.filter((it) => it.category === 'http_route').map((it) => packageOf(it.file)));
  // A registry takes no package without a name.
  return new Map(
    [...manifests].filter(
      ([folder, it]) => it.private !== true && it.name !== undefined && (describesLibrary(it) || !serving.has(folder)),
    ),
  );
}

export function offeredBy(draft: Draft, manifests: Map<string, Manifest>): Offered {
  const packageOf = packageFinder(manifests);
  const published = publishedAmong(draft, manifests);
  const entries = draft.store.behaviour.entries();
  const paths = offeredFiles(draft, manifests);
  const files = paths.length > 0 ? indexedFacts(draft.store) : [];
  const names = namesExportedBy(files, paths);
  // Value flow also finds the functions that are attached to an export at run time.
  const attached = entries.filter((entry) => isPublicApi(entry) && published.has(packageOf(entry.file)));
  return { names, owners: reachedFrom(draft, files, [...names.keys(), ...attached.map(({ symbol }) => symbol)]) };
}

function namesExportedBy(files: FileFacts[], entries: string[]): Offered['names'] {
  const finder = new SymbolFinder(files);
  const names: Offered['names'] = new Map();
  const modules = new Set(entries);
  for (const path of modules) {
    for (const [name, found] of finder.exportsOf(path)) {
      for (const { symbol } of found) {
        if (symbol.kind === 'module') modules.add(symbol.file);
        else addTo(names, symbol.id, name);
      }
    }
  }
  for (const { symbols } of files) {
    const namespaces = new Set(symbols.filter(({ kind }) => kind === 'namespace').map(({ id }) => id));
    for (const { id, name, parent = '', exported } of symbols) {
      if (exported && namespaces.has(parent) && names.has(parent)) addTo(names, id, name.replace(/.*\./, ''));
    }
  }
  return names;
}

function reachedFrom(draft: Draft, files: FileFacts[], start: SymbolId[]): Set<SymbolId> {
  const symbols = new Map(files.flatMap((file) => file.symbols).map((it) => [it.id, it]));
  const types = new Map<string, SymbolId[]>();
  const members = new Map<SymbolId | undefined, SymbolId[]>();
  for (const symbol of symbols.values()) {
    const around = symbols.get(symbol.parent ?? '')?.kind;
    if (isType(symbol)) addTo(types, symbol.name, symbol.id);
    const isMember = (around === 'class' || around === 'variable') && !symbol.anonymous;
    if (isMember && !symbol.hidden) addTo(members, symbol.parent, symbol.id);
  }
  const reached = new Set(start);
  for (const id of reached) {
    const symbol = symbols.get(id);
    if (!symbol) continue;
    const named = symbol.contract
      ? wordsOfSignature(symbol).flatMap((word) => types.get(word) ?? [])
      : namedInside(draft, symbol).filter((it) => isType(symbols.get(it)));
    for (const next of [...named, ...(members.get(id) ?? [])]) reached.add(next);
  }
  return reached;
}

function isType(symbol: SymbolRecord | undefined): boolean {
  return symbol?.kind === 'class' || symbol?.kind === 'interface' || symbol?.kind === 'type';
}

/** A return type may be inferred, and then only its text says what it holds. */
function wordsOfSignature({ contract }: SymbolRecord): string[] {
  return [contract?.returnType, ...(contract?.parameters ?? []).map(({ type }) => type)].join(' ').match(WORD) ?? [];
}

/** By its heritage, its fields or its initialiser. */
function namedInside({ store, original }: Draft, { id, file }: SymbolRecord): SymbolId[] {
  const edges = store.graph.edgesFrom(id, ['reference', 'extends', 'implements']);
  const lines = edges.length > 0 ? (original.originals.get(file)?.split('\n') ?? []) : [];
  return edges.filter(({ line }) => !PRIVATE_FIELD.test(lines[line - 1] ?? '')).map(({ to }) => to);
}
