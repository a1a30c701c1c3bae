import { posix } from 'node:path';
import { destructuredProp } from '../../compiler/editing/components/props.ts';
import { unwritableSites } from '../../compiler/editing/components/spelling.ts';
import { type Family, familyOf, joinFamilies } from '../../compiler/editing/family.ts';
import { usesByJsx } from '../../compiler/editing/jsx-uses.ts';
import { copiesOfModule } from '../../compiler/editing/module-objects.ts';
import { changedMeanings, faultOfName, isIdentifier, renameEdits } from '../../compiler/editing/renaming.ts';
import type { ProjectState } from '../../compiler/editing/state.ts';
import { fieldTargetsIn, symbolsIn, type Target } from '../../compiler/editing/targets.ts';
import { familyOfDefaultImport } from '../../compiler/editing/uses.ts';
import type { EditOperation, Problem } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';
import { baseName, folderOf } from '../../model/paths.ts';
import { kebabCase, pascalCase } from '../../model/plain-text.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { configuredJsxFactories } from '../../workspace/jsx-settings.ts';
import { doubtsFromBrokenConfigs } from './broken-configs.ts';
import { componentsWithProp } from './components.ts';
import { doubtsAboutRenaming, overrideOrRefuse, warningsAboutRenaming } from './doubts.ts';
import type { Draft } from './draft.ts';
import { moveFiles } from './move-files.ts';
import { refuseIfAny } from './problems.ts';
import type { Publication } from './publication.ts';
import { subjectOf } from './subject.ts';
import { unwrittenUses } from './unwritten.ts';
import { doubtsFromTwins, withTwins } from './twins.ts';

type Rename = EditOperation & { op: 'rename' };

export function rename(draft: Draft, publication: Publication, operation: Rename): string {
  const { symbol, to: wanted } = operation;
  const subject = subjectOf(draft, symbol);
  const to = subject.name?.startsWith('#') && !wanted.startsWith('#') ? `#${wanted}` : wanted;
  const refusal = `${subject.id} cannot be renamed to ${JSON.stringify(to)}.`;
  if (!isIdentifier(to)) throw new VerificationError(`${refusal} That is not an identifier.`);
  if (to === subject.name) throw new VerificationError(`${refusal} It has that name already.`);
  if (subject.component) {
    renameComponent(draft, publication, subject.component, { ...operation, to }, refusal);
  } else {
    const own = subject.family([to]);
    if (!own) throw new VerificationError(`${refusal} It has no name of its own.`);
    const family = withProp(draft, publication, withTwins(draft, own), { ...operation, to });
    renameFamily(draft, publication, family, { ...operation, to }, refusal);
  }
  return `Rename ${subject.id} to ${to}`;
}

/** Its file is renamed, and so is each import that has the component's name. */
function renameComponent(
  draft: Draft,
  publication: Publication,
  target: Target,
  operation: Rename,
  refusal: string,
): void {
  const { to, force, breaking } = operation;
  const [file, { name }] = [target.file.path, target.entry];
  const [, stem = '', extension = ''] = /^(.*)(\.\w+)$/.exec(baseName(file)) ?? [];
  if (![name, kebabCase(name)].includes(stem) || stem === 'index' || to !== pascalCase(to)) {
    const advice = to === pascalCase(to) ? 'Use "move" on the file.' : `Give a name such as "${pascalCase(to)}".`;
    throw new VerificationError(`${refusal} A component takes its name from its file. ${advice}`);
  }
  if (to === name) throw new VerificationError(`${refusal} It has that name already.`);
  for (const importer of draft.imports.importersOf(file)) {
    const family = familyOfDefaultImport(draft.state, importer, file, [name, to], draft.imports);
    if (family) renameFamily(draft, publication, family, operation, refusal);
  }
  const path = posix.join(folderOf(file), (stem === name ? to : kebabCase(to)) + extension);
  moveFiles(draft, publication, { op: 'move', file, to: path, force, breaking });
}

function renameFamily(
  draft: Draft,
  publication: Publication,
  family: Family,
  operation: Rename,
  refusal: string,
): void {
  const { to, force = false } = operation;
  const fault = faultOfName(family, to);
  if (fault) throw new VerificationError(`${refusal} ${fault}`);
  refuseIfAny(`${refusal} A template cannot have the new name:`, unwritableSites(family, to));

  const doubts = doubtsAbout(draft, family, to);
  draft.warnings.push(...warningsAboutRenaming(draft, family));
  const broken = brokenBy(draft, publication, family);
  const before = draft.state;
  draft.apply(renameEdits(family, to), { isRename: true });
  // Doubts come second: nobody should be told to force what would then be refused.
  const isForeign = family.foreign.length > 0;
  if (!isForeign) refuseIfAny(`${refusal} Names would change their meaning:`, changedMeanings(family, to, draft.state));
  overrideOrRefuse(draft, refusal, doubts, force);
  publication.allowOrRefuse(refusal, broken, operation);
  draft.newNames.push([family.name, to]);
  recordNewIds(draft, before, family);
}

function doubtsAbout(draft: Draft, family: Family, to: string): Problem[] {
  const factories = configuredJsxFactories(draft.scan);
  return [
    ...doubtsAboutRenaming(draft, family, to),
    ...copiesOfModule(family, draft.imports, { onlyNames: true }),
    ...unwrittenUses(draft, family, factories),
    ...usesByJsx(family, factories, to),
    ...doubtsFromTwins(draft, family),
    ...doubtsFromBrokenConfigs(draft, family),
  ];
}

/** The props of a published component are published too. */
function brokenBy(draft: Draft, publication: Publication, family: Family): Problem[] {
  const components = componentsWithProp(draft, family);
  return [...publication.brokenByRenaming(family), ...components.flatMap((it) => publication.brokenByDeleting(it, []))];
}

/** A variable that is destructured from the props takes its prop along, if that can be proved. */
function withProp(draft: Draft, publication: Publication, family: Family, { to, breaking }: Rename): Family {
  const prop = destructuredProp(family);
  if (!prop) return family;
  const both = joinFamilies(family, familyOf(family.bindings, prop, draft.imports));
  const [obstacle] = [
    ...unwritableSites(both, to),
    ...doubtsAbout(draft, both, to),
    ...(breaking ? [] : brokenBy(draft, publication, both)),
  ];
  if (!obstacle) return both;
  draft.warnings.push({ ...obstacle, message: `the prop "${family.name}" keeps its name, since ${obstacle.message}` });
  return family;
}

/** A rename adds and removes no symbol, so the two lists of a file line up. */
function recordNewIds(draft: Draft, before: ProjectState, { sites, isField }: Family): void {
  const listOf = (state: ProjectState, path: string): { id: SymbolId }[] => [
    ...symbolsIn(state, path),
    ...(isField ? fieldTargetsIn(state, path) : []),
  ];
  const changed = new Map<SymbolId, SymbolId>();
  for (const path of new Set(sites.map((site) => site.file.path))) {
    const now = listOf(draft.state, path);
    for (const [index, { id }] of listOf(before, path).entries()) {
      const next = now[index]?.id ?? id;
      if (next !== id) changed.set(id, next);
    }
  }
  draft.recordIds(changed);
}
