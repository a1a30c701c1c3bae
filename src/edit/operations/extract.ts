import type { OperationOf } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';
import type { Draft } from './draft.ts';

export function extract(_draft: Draft, _operation: OperationOf<'extract'>): string {
  throw new VerificationError('This operation is not built yet.');
}
