import { planFieldDeletion } from '../../compiler/editing/fields/deletion.ts';
import { listedValues, wholeUsesOfEnum } from '../../compiler/editing/fields/doubts.ts';
import { familyOfTarget, fieldsNamedBy, type Target } from '../../compiler/editing/targets.ts';
import { isBodiless } from '../../compiler/symbols/fields.ts';
import type { OperationOf, Overrides } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';
import { doubtsFromBrokenConfigs } from './broken-configs.ts';
import { deleteSymbols } from './delete.ts';
import { doubtsAboutDeleting, overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { findField, symbolOrField } from './fields.ts';
import { refuseIfAny } from './problems.ts';
import type { Publication } from './publication.ts';
import { doubtsFromTwins } from './twins.ts';

/** Fields go last, since the other symbols may be all that reads them, or may hold them. */
export function deleteSymbolsAndFields(
  draft: Draft,
  publication: Publication,
  operations: OperationOf<'delete', 'symbol'>[],
): string {
  const asked = operations.map((operation) => ({ operation, target: symbolOrField(draft, operation.symbol) }));
  const others = asked.flatMap(({ operation, target }) => (target.entry.kind === 'field' ? [] : operation));
  if (others.length > 0) deleteSymbols(draft, publication, others);
  for (const { operation, target } of asked) {
    const field = target.entry.kind === 'field' ? findField(draft, target.id) : undefined;
    if (field) deleteField(draft, publication, field, operation);
  }
  return `Delete ${[...new Set(asked.map(({ target }) => target.id))].join(', ')}`;
}

function deleteField(draft: Draft, publication: Publication, target: Target, overrides: Overrides): void {
  const refusal = `${target.id} cannot be deleted.`;
  if (isBodiless(target.entry.node))
    throw new VerificationError(`${refusal} It only declares a method. Use "modify" on its type to take it out.`);
  const family = familyOfTarget(draft.state, target, draft.imports);
  if (!family) throw new VerificationError(`${refusal} Its name is no identifier or string.`);
  const { edits, obstacles, effects, warnings } = planFieldDeletion(family);
  refuseIfAny(`${target.id} cannot be deleted:`, obstacles);
  const doubts = [
    ...doubtsAboutDeleting(draft, target, [family]).map(({ file, line, message }) => ({ file, line, message })),
    ...wholeUsesOfEnum(family, draft.imports),
    ...listedValues(family, draft.imports),
    ...effects,
    ...doubtsFromTwins(draft, family),
    ...doubtsFromBrokenConfigs(draft, family),
  ];
  overrideOrRefuse(draft, refusal, doubts, overrides.force ?? false);
  publication.allowOrRefuse(refusal, publication.brokenByRenaming(family), overrides);
  draft.recordDeleted(fieldsNamedBy(family));
  draft.warnings.push(...warnings);
  draft.apply(edits, { isRename: false });
}
