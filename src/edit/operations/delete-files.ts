// Deletes files that nothing uses.
import { unwrittenImports } from '../../compiler/editing/move-files/auto-imported.ts';
import type { Inventory } from '../../compiler/editing/move-files/moves.ts';
import type { Reference } from '../../compiler/editing/move-files/references.ts';
import { importedFile, matcherOf, targetOf } from '../../compiler/editing/move-files/targets.ts';
import type { OperationOf, Problem } from '../../model/edits.ts';
import { ChainMapError, VerificationError } from '../../model/errors.ts';
import { isDeclaration } from '../../model/extensions.ts';
import { alternativesOf } from '../../model/facts.ts';
import { isInside } from '../../model/paths.ts';
import { lineFinder } from '../../model/plain-text.ts';
import { moduleId } from '../../model/symbols.ts';
import { holdsSecrets } from '../../workspace/languages.ts';
import { overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { conventionsOfDeletion, hiddenLoads } from './file-conventions.ts';
import { inventoryOf, problemIn, referencesAround } from './file-references.ts';
import { lostRules } from './ignored-files.ts';
import { linksTo, locateItself } from './moved-files.ts';
import { refuseIfAny } from './problems.ts';
import type { Publication } from './publication.ts';

interface Use extends Problem {
  weight: 'obstacle' | 'doubt' | 'warning';
}

/** The files go together, so a use of one by another is no obstacle. */
export function deleteFiles(
  draft: Draft,
  publication: Publication,
  operations: OperationOf<'delete', 'file'>[],
): string {
  const byFile = new Map(operations.map((it) => [locate(draft, it.file), it]));
  const files = [...byFile.keys()];
  const inventory = inventoryOf(draft, files);
  const references = referencesAround(draft, inventory, files).filter(({ file }) => !byFile.has(file));
  for (const [file, operation] of byFile) {
    const uses = [
      ...references.flatMap((it) => useBy(draft, inventory, it, file) ?? []),
      ...unwrittenUses(draft, file),
    ].filter((it) => !byFile.has(it.file));
    const weighing = (weight: Use['weight']): Use[] => uses.filter((it) => it.weight === weight);
    refuseIfAny(`${file} cannot be deleted:`, weighing('obstacle'));
    const refusal = `${file} cannot be deleted.`;
    const published = publication.brokenByLosing([file]);
    // What a manifest offers is asked about once, as published API.
    const isOffer = ({ file: user }: Problem): boolean =>
      published.length > 0 && (user === file || user.endsWith('package.json'));
    const isNew = (it: Problem): boolean => !byFile.has(it.file) && !uses.some((use) => use.file === it.file);
    const hidden = [...hiddenLoads(draft, file), ...usesOfGlobals(draft, file)].filter(isNew);
    const doubts = [...weighing('doubt'), ...conventionsOfDeletion(draft, file), ...hidden].filter(
      (it) => !isOffer(it),
    );
    overrideOrRefuse(
      draft,
      refusal,
      [...doubts, ...ambientDeclarations(draft, file), ...linksTo(draft, [file]), ...lostRules(file)],
      operation.force ?? false,
    );
    publication.allowOrRefuse(refusal, published, operation);
    draft.warnings.push(...weighing('warning'), ...weighing('doubt').filter(isOffer));
  }
  draft.rearrange({ removed: files });
  return `Delete ${files.join(', ')}`;
}

function locate(draft: Draft, written: string): string {
  const file = locateItself(draft, written);
  if (!draft.files.exists(file)) throw new ChainMapError('invalid_argument', `There is no file at ${written}.`);
  if (holdsSecrets(draft.files.originOf(file) ?? ''))
    throw new VerificationError(`${file} may hold secrets, which the diff would show. Delete it by hand.`);
  return file;
}

function useBy(draft: Draft, inventory: Inventory, reference: Reference, file: string): Use | undefined {
  const { state } = draft;
  const use = (weight: Use['weight'], message: string): Use => ({ ...problemIn(draft, reference, message), weight });
  if (reference.kind === 'opaque') return undefined;
  if (reference.kind === 'import') {
    const found = importedFile(state.layout, reference.file, reference.text);
    if (found === file) return use('obstacle', `"${reference.text}" loads it`);
    if (found !== undefined && state.layout.tree.typesOf(found) === file)
      return use('doubt', `it has the types of "${reference.text}"`);
    const standsIn = alternativesOf(state.resolve(reference.file, reference.text)).includes(file);
    return standsIn ? use('doubt', `it may stand in for "${reference.text}"`) : undefined;
  }
  const { text, glob, certainty } = reference;
  const target = targetOf(state.layout, inventory, reference);
  if (target?.file === file) {
    if (certainty === 'prose') return use('warning', `this mentions ${file}`);
    const loads = certainty !== 'maybe' && reference.use === 'loads' && !target.isBuilt;
    return loads ? use('obstacle', `"${text}" loads it`) : use('doubt', `"${text}" names it`);
  }
  if (!target || target.file !== undefined || reference.use === undefined || reference.use === 'selects')
    return undefined;
  // A folder around the file that names it is the project's own, and not a list of things to load.
  if (glob === undefined && isInside(reference.file, target.place)) return undefined;
  if (glob === undefined && state.texts.has(file)) return undefined;
  return matcherOf(target.place, glob ?? '**')(file) === undefined
    ? undefined
    : use('doubt', `"${text}${glob ?? ''}" may load it`);
}

function unwrittenUses(draft: Draft, file: string): Use[] {
  return draft.imports
    .importersOf(file)
    .flatMap((user) => unwrittenImports(draft.state, user, new Set()))
    .filter((it) => it.file === file)
    .map(({ user, start, word }) => ({
      ...problemIn(draft, { file: user, start }, `"${word}" is imported from it automatically`),
      weight: 'obstacle',
    }));
}

/** A script's names are global, so code that the compiler does not read may use them. */
function usesOfGlobals({ state, store, usage, files }: Draft, file: string): Problem[] {
  if (!state.texts.has(file) || !state.declaresGlobals(file)) return [];
  const origin = files.originOf(file) ?? '';
  return store.graph
    .symbolsInFile(origin)
    .filter(({ parent }) => parent === moduleId(origin))
    .flatMap((symbol) => usage.of(symbol))
    .filter(({ needs }) => needs === 'name')
    .map(({ file: user, line, reason }) => ({ file: user, line, message: reason }));
}

function ambientDeclarations({ state }: Draft, file: string): Problem[] {
  const text = state.originals.get(file);
  if (text === undefined || !state.declaresGlobals(file)) return [];
  const at = text.search(/\bdeclare\s+(?:global|module)\b/);
  if (at < 0 && !isDeclaration(file)) return [];
  return [{ file, line: lineFinder(text)(Math.max(at, 0)), message: 'what it declares holds without an import' }];
}
