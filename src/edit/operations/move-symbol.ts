import type { OperationOf } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';
import type { Draft } from './draft.ts';
import type { Publication } from './publication.ts';

export function moveSymbol(
  _draft: Draft,
  _publication: Publication,
  _operation: OperationOf<'move', 'symbol'>,
): string {
  throw new VerificationError('This operation is not built yet.');
}
