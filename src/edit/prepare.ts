import { scanWorkingTree, type WorkingTree } from '../indexing/changes.ts';
import type { EditOperation, PreparedEdit } from '../model/edits.ts';
import type { Store } from '../store/store.ts';
import type { EditOptions } from './operations/run.ts';

/**
 * Works the operations out in order, and checks the result off disk. Nothing is written. The index must be current.
 * `tree` is the scan that showed it to be.
 * Throws `VerificationError` if an operation is refused, or the result has errors that the project does not have now.
 */
export async function prepareEdit(
  store: Store,
  root: string,
  operations: EditOperation[],
  { tree, ...options }: EditOptions & { tree?: WorkingTree } = {},
): Promise<PreparedEdit> {
  const { runOperations } = await import('./operations/run.ts');
  return runOperations(store, tree ?? (await scanWorkingTree(root)), operations, options);
}
