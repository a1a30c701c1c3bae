import { planDeletion } from '../../compiler/editing/deletion.ts';
import { symbolsWithin } from '../../compiler/editing/targets.ts';
import type { EditOperation } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';
import { doubtsAboutDeleting, overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { refuseIfAny } from './problems.ts';
import { publication } from './publication.ts';

/** The symbols go together, so a use of one by another is no obstacle. */
export function deleteSymbols(draft: Draft, operations: (EditOperation & { op: 'delete' })[]): string {
  const targets = operations.map(({ symbol }) => draft.target(symbol));
  const module = targets.find(({ entry }) => entry.kind === 'module');
  if (module) throw new VerificationError(`${module.id} cannot be deleted: it is a whole file.`);
  const ids = [...new Set(targets.map(({ id }) => id))].join(', ');
  const deletion = planDeletion(draft.state, targets, draft.imports);
  refuseIfAny(`${ids} cannot be deleted:`, deletion.obstacles);
  for (const [index, target] of targets.entries()) {
    const doubts = doubtsAboutDeleting(draft, target, deletion.families[index] ?? []).filter(
      (it) => it.isOwn || !deletion.covers(it),
    );
    overrideOrRefuse(draft, `${target.id} cannot be deleted.`, doubts, operations[index]?.force ?? false);
  }
  for (const id of new Set(targets.flatMap(symbolsWithin).map((it) => draft.indexedId(it)))) {
    draft.renamed.delete(id);
    draft.deleted.push(id);
  }
  draft.warnings.push(
    ...deletion.families.flat().flatMap((family) => publication(draft, family)),
    ...deletion.warnings,
  );
  draft.apply(deletion.edits, { isRename: false });
  return `Delete ${ids}`;
}
