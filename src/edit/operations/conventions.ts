// Names that the language, a framework or a tool gives a meaning to.
import type { Family } from '../../compiler/editing/family.ts';
import { decoratorsOf } from '../../compiler/editing/member-doubts.ts';
import { roleOf } from '../../compiler/editing/roles.ts';
import { problemOf } from '../../compiler/editing/sites.ts';
import { symbolsNamedBy, type Target } from '../../compiler/editing/targets.ts';
import {
  ADAPTER_METHOD,
  CALLED_BY_NAME,
  FILE_ROUTE,
  LOADED_EXPORT,
  LOADED_FILE,
  NAMING_DECORATOR,
  ROUTE_EXPORT,
  ROUTING_DECORATOR,
} from '../../model/conventions.ts';
import type { Problem } from '../../model/edits.ts';
import { moduleId } from '../../model/symbols.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { Draft } from './draft.ts';

/** The indexed symbols that the family's sites declare. */
export function declaredSymbols(draft: Draft, family: Family): StoredSymbol[] {
  return symbolsNamedBy(family).flatMap((id) => draft.store.graph.symbol(draft.indexedId(id)) ?? []);
}

export function conventionsOfName(draft: Draft, family: Family): Problem[] {
  const { name, isMember } = family;
  const { behaviour } = draft.store;
  const conventional = new Set(behaviour.conventional());
  const decorators = decoratorsOf(family);
  const isRouted = decorators.some((it) => ROUTING_DECORATOR.test(it.name));
  const entries = behaviour.entries();
  const isCalled = family.sites.some((site) => roleOf(site) === 'access');
  const reasonOf = ({ id, kind, hidden }: StoredSymbol): string | false => {
    if (kind === 'interface' || kind === 'type') return false;
    if (!isMember)
      return (
        isLoadedExport(draft, family, name, conventional) &&
        `a framework or a tool may look for an export named "${name}"`
      );
    if (CALLED_BY_NAME.test(name)) return false;
    const isOffered =
      conventional.has(id) &&
      !isRouted &&
      !hidden &&
      !entries.some((it) => it.symbol === id && it.category === 'public_export');
    return (
      isOffered &&
      (!isCalled || ADAPTER_METHOD.test(name)) &&
      'code outside the project is given its object, and may call it by name'
    );
  };
  return [
    ...declaredSymbols(draft, family).flatMap((symbol) => at(symbol, reasonOf(symbol))),
    ...decorators
      .filter((it) => NAMING_DECORATOR.test(it.name) && !it.hasText)
      .map((it) => problemOf(it.site, `@${it.name} takes a name from it`)),
  ];
}

export function conventionsOfNewName(draft: Draft, family: Family, to: string): Problem[] {
  const isLoaded = family.exporters.some(
    (path) => (LOADED_FILE.test(path) && LOADED_EXPORT.test(to)) || (FILE_ROUTE.test(path) && ROUTE_EXPORT.test(to)),
  );
  const isCalled = family.isMember ? CALLED_BY_NAME.test(to) : to === 'then' && family.exporters.length > 0;
  const reason = (isLoaded || isCalled) && `the language or a framework gives "${to}" a meaning here`;
  if (family.isField && reason)
    return family.sites.filter((site) => roleOf(site) === 'member').map((site) => problemOf(site, reason));
  return declaredSymbols(draft, family).flatMap((symbol) => at(symbol, reason));
}

/** What runs with no caller in the project, whatever its name. */
export function usesByFrameworks(draft: Draft, target: Target): Problem[] {
  const { graph, behaviour } = draft.store;
  const symbol = graph.symbol(draft.indexedId(target.id));
  if (!symbol) return [];
  const entry = behaviour.entries().find((it) => it.symbol === symbol.id && it.category !== 'public_export');
  if (entry) return at(symbol, `it handles ${entry.label}`);
  const isLoaded = !symbol.exported || symbol.kind === 'class' || LOADED_FILE.test(symbol.file);
  const isPublic = behaviour.entries().some((it) => it.category === 'public_export' && it.file === symbol.file);
  return at(
    symbol,
    isLoaded &&
      !isPublic &&
      behaviour.conventional().includes(symbol.id) &&
      'a framework or a tool uses it by convention',
  );
}

function isLoadedExport(draft: Draft, { exporters, sites }: Family, name: string, conventional: Set<string>): boolean {
  const tests = new Set(draft.scan.files.filter(({ isTest }) => isTest).map(({ path }) => path));
  const isImported = sites.some(({ file }) => !exporters.includes(file.path) && !tests.has(file.path));
  const isTaken = (path: string): boolean =>
    LOADED_FILE.test(path) && conventional.has(moduleId(path)) && (!isImported || LOADED_EXPORT.test(name));
  return exporters.some(isTaken);
}

function at({ file, startLine }: StoredSymbol, message: string | false): Problem[] {
  return message === false ? [] : [{ file, line: startLine, message }];
}
