// Reasons why a rename or a deletion cannot be proved complete. `force` overrides these, and nothing else.
import { doubtsAboutNewName } from '../../compiler/editing/components/doubts.ts';
import type { Family } from '../../compiler/editing/family.ts';
import { roleOf } from '../../compiler/editing/roles.ts';
import { problemOf } from '../../compiler/editing/sites.ts';
import type { Target } from '../../compiler/editing/targets.ts';
import { inReach, unprovedUses, untypedUses } from '../../compiler/editing/unproved.ts';
import type { Problem } from '../../model/edits.ts';
import { fileOfId } from '../../model/symbols.ts';
import { doubtsAboutProps } from './components.ts';
import { conventionsOfName, conventionsOfNewName, declaredSymbols, usesByFrameworks } from './conventions.ts';
import type { Draft } from './draft.ts';
import { reachOf } from './fields.ts';
import { refuseIfAny } from './problems.ts';
import { outOfSightOfDeletion, outOfSightOfRename } from './out-of-sight.ts';

export function overrideOrRefuse(draft: Draft, refusal: string, doubts: Problem[], force: boolean): void {
  if (!force) refuseIfAny(`${refusal} Not every use can be proved; check these, then force it (--force):`, doubts);
  draft.warnings.push(...doubts);
  if (doubts.length > 0) draft.mayChangeTypes = true;
}

export function doubtsAboutRenaming(draft: Draft, family: Family, to: string): Problem[] {
  const captured = family.isMember
    ? untypedUses(
        family,
        inReach(family, family.bindings.sites.named(to), draft.imports).filter(
          reachOf(draft, family)?.mayReach ?? Boolean,
        ),
      )
    : [];
  return [
    ...outOfSightOfRename(draft, family),
    ...hiddenUses(draft, family),
    ...captured,
    ...conventionsOfName(draft, family),
    ...conventionsOfNewName(draft, family, to),
    ...doubtsAboutNewName(family, to),
    ...doubtsAboutProps(draft, family, to),
    ...callsByOtherTypes(draft, family),
  ];
}

/** A doubt that `isOwn` is about the declaration itself, so it does not go when the code at its line does. */
export function doubtsAboutDeleting(
  draft: Draft,
  target: Target,
  families: Family[],
): (Problem & { isOwn?: boolean })[] {
  const own = families.flatMap((family) => [
    ...conventionsOfName(draft, family),
    ...family.foreign.map((site) => problemOf(site, `"${site.name}" is also declared outside the project`)),
  ]);
  if (families.length === 0) draft.affect(draft.imports.dependentsOf([target.file.path]));
  return [
    ...[...own, ...outOfSightOfDeletion(draft, target), ...usesByFrameworks(draft, target)].map((it) => ({
      ...it,
      isOwn: true,
    })),
    ...families.flatMap((family) => [
      ...hiddenUses(draft, family).map((it) => ({ ...it, isOwn: isAtDeclaration(it, family) })),
      ...callsByOtherTypes(draft, family),
    ]),
  ];
}

function isAtDeclaration({ file, line }: Problem, { sites }: Family): boolean {
  return sites.some(
    (site) => site.file.path === file && ['key', 'member'].includes(roleOf(site)) && problemOf(site, '').line === line,
  );
}

export function warningsAboutRenaming(draft: Draft, family: Family): Problem[] {
  const files = new Set(family.sites.map((site) => site.file));
  const strings = family.strangers.filter((site) => files.has(site.file) && roleOf(site) === 'string');
  return strings.map((site) => problemOf(site, `the string "${site.name}" is left as it is`));
}

export function hiddenUses(draft: Draft, family: Family): Problem[] {
  const { doubts, affected } = unprovedUses(family, draft.imports, reachOf(draft, family));
  draft.affect(affected);
  return doubts;
}

/** Value flow sees an object reach code that knows it by another type. The compiler may not mind, after a cast. */
function callsByOtherTypes(draft: Draft, family: Family): Problem[] {
  if (!family.isMember) return [];
  const lineOf = (site: Family['sites'][number]): string => `${site.file.path}:${problemOf(site, '').line}`;
  // An edge has only a line, so another use of the name on that line may be what made it.
  const known = new Set([...family.sites, ...family.strangers.filter((it) => roleOf(it) === 'lexical')].map(lineOf));
  const calls = new Set(
    declaredSymbols(draft, family)
      .flatMap(({ id }) => draft.store.graph.edgesTo(id, ['call', 'access']))
      .filter(({ via, saturated }) => via !== 'guess' && !saturated)
      .map(({ from, line }) => `${fileOfId(from)}:${line}`),
  );
  const keepsLines = (path: string): boolean => draft.history.get(path)?.every(({ isRename }) => isRename) ?? true;
  return family.strangers
    .filter(
      (site) =>
        roleOf(site) === 'access' && keepsLines(site.file.path) && calls.has(lineOf(site)) && !known.has(lineOf(site)),
    )
    .filter((site) => {
      const meaning = family.bindings.meaningOf(site);
      return meaning.length > 0 && !meaning.some((key) => key.startsWith('outside:'));
    })
    .map((site) => problemOf(site, `this "${site.name}" may run it, though it is declared by another type`));
}
