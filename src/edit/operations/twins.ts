// One import can stand for several files, and the checker sees only one. A name has to stay the same in all of them.
import { type Family, familyOf, joinFamilies } from '../../compiler/editing/family.ts';
import { starClosure } from '../../compiler/editing/module-names.ts';
import { isExport, roleOf } from '../../compiler/editing/roles.ts';
import { problemOf, type Site } from '../../compiler/editing/sites.ts';
import type { Target } from '../../compiler/editing/targets.ts';
import type { Problem } from '../../model/edits.ts';
import type { Draft } from './draft.ts';
import type { TwinSet } from './imports.ts';

/** The family of an export, joined with those of its namesakes in every twin. */
export function withTwins(draft: Draft, family: Family): Family {
  const [namesake] = family.isMember ? [] : exportedNamesakes(draft, family);
  if (!namesake) return family;
  return withTwins(draft, joinFamilies(family, familyOf(family.bindings, namesake, draft.imports)));
}

/** What a rename or a deletion of the family would leave behind in a twin, or in code that imports one. */
export function doubtsFromTwins(draft: Draft, family: Family): Problem[] {
  const namesakes = [...exportedNamesakes(draft, family), ...memberNamesakes(draft, family)];
  return [
    ...namesakes.map((site) =>
      problemOf(site, `one import stands for both files, and this one has "${site.name}" too`),
    ),
    ...unseenUses(draft, family).map((site) => problemOf(site, `this "${site.name}" may mean it on another platform`)),
  ];
}

/** A default export is imported by no name, so no family leads to its users. */
export function doubtsAboutDefault(draft: Draft, { file, entry }: Target, families: Family[]): Problem[] {
  const sets = draft.imports.twinSets.filter(({ files, active }) => active !== file.path && files.includes(file.path));
  if (sets.length === 0) return [];
  const nodes = [entry.declaration, ...families.flatMap(({ sites }) => sites.map(({ node }) => node.parent))];
  const isDefault = nodes.some(
    (node) =>
      node.getSourceFile() === file.source &&
      /^(?:export\s+default\b|export\s*=|module\.exports\s*=|\S+\s+as\s+default$)/.test(node.getText()),
  );
  const message = `imports ${file.path} on another platform, and may use its default export`;
  return (isDefault ? sets : []).flatMap(({ importers }) =>
    [...importers].map((it) => ({ file: it, line: 1, message })),
  );
}

function exportedNamesakes(draft: Draft, family: Family): Site[] {
  return setsExporting(draft, family).flatMap(({ files }) => {
    const sources = new Set(files.flatMap((it) => starClosure(draft.state, it)));
    return family.strangers.filter((site) => sources.has(site.file.path) && isExport(site));
  });
}

function setsExporting({ imports, state }: Draft, { exporters }: Family): TwinSet[] {
  if (exporters.length === 0) return [];
  return imports.twinSets.filter(({ files }) =>
    files.some((file) => starClosure(state, file).some((it) => exporters.includes(it))),
  );
}

/** Twins may export objects of unrelated classes, so a member's namesakes are only suspected. */
function memberNamesakes({ imports, state }: Draft, family: Family): Site[] {
  if (!family.isMember && !family.isScoped) return [];
  const declares = (site: Site): boolean =>
    ['member', 'key'].includes(roleOf(site)) || (family.isScoped && roleOf(site) === 'lexical');
  const homes = new Set(family.sites.filter(declares).map((site) => site.file.path));
  return imports.twinSets.flatMap(({ files }) => {
    const sides = files.filter((it) => state.texts.has(it)).map((file) => [file, ...state.importsOf(file)]);
    const own = sides.map((side, index) =>
      side.filter((it, at) => at === 0 || !sides.some((other, which) => which !== index && other.includes(it))),
    );
    const others = own.filter((side) => !side.some((it) => homes.has(it)));
    if (others.length === own.length) return [];
    return family.strangers.filter((site) => declares(site) && others.some((side) => side.includes(site.file.path)));
  });
}

/** An importer's uses of the name that the checker takes for a library's, or for nothing, since the active file lacks it. */
function unseenUses(draft: Draft, family: Family): Site[] {
  const homes = new Set(family.isMember ? family.sites.map((site) => site.file.path) : []);
  const holding = draft.imports.twinSets.filter(({ files, active }) =>
    files.some((it) => it !== active && homes.has(it)),
  );
  const importers = new Set([...setsExporting(draft, family), ...holding].flatMap((set) => [...set.importers]));
  return family.strangers.filter(
    (site) =>
      importers.has(site.file.path) &&
      ['specified', 'access'].includes(roleOf(site)) &&
      family.bindings.meaningOf(site).every((key) => key === site.key || key.startsWith('outside:')),
  );
}
