// Calls of a method that may run another of its name, as when a mixin or a copied object overrides it.
import type { Family } from '../../compiler/editing/family.ts';
import { roleOf } from '../../compiler/editing/roles.ts';
import { problemOf, type Site } from '../../compiler/editing/sites.ts';
import type { Problem } from '../../model/edits.ts';
import { fileOfId } from '../../model/symbols.ts';
import { declaredSymbols } from './conventions.ts';
import type { Draft } from './draft.ts';

/** Value flow sees one of its calls reach a method of that name which the checker does not tie to it. */
export function sharedCalls(draft: Draft, families: Family[], consequence: string): Problem[] {
  const lineOf = (site: Site): string => `${site.file.path}:${problemOf(site, '').line}`;
  const own = new Set(families.flatMap(({ sites }) => sites.map(({ node }) => node)));
  return families
    .filter(({ isMember }) => isMember)
    .flatMap((family) => {
      const others = family.strangers.filter(({ node }) => !own.has(node));
      // An edge has only a line, so another use of the name on that line may be what made it.
      const explained = new Set(others.map(lineOf));
      const calls = family.sites.filter(
        (site) => roleOf(site) === 'access' && !draft.history.has(site.file.path) && !explained.has(lineOf(site)),
      );
      return declaredSymbols(draft, { ...family, sites: others }).flatMap(({ id }) => {
        const edges = draft.store.graph
          .edgesTo(id, ['call'])
          .filter(({ via, saturated }) => via !== 'guess' && !saturated);
        const lines = new Set(edges.map(({ from, line }) => `${fileOfId(from)}:${line}`));
        return calls
          .filter((site) => lines.has(lineOf(site)))
          .map((site) => problemOf(site, `this call may also run ${id}, ${consequence}`));
      });
    });
}
