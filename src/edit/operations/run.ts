import { setImmediate as nextTurn } from 'node:timers/promises';
import { guarded } from '../../compiler/client/process.ts';
import type { WorkingTree } from '../../indexing/changes.ts';
import type { EditOperation, FileChange, OperationOf, PreparedEdit } from '../../model/edits.ts';
import { ChainMapError, throwIfCancelled } from '../../model/errors.ts';
import type { ProgressEvent, RunOptions } from '../../model/progress.ts';
import type { Store } from '../../store/store.ts';
import { withTemplatesAsText } from '../../workspace/scan.ts';
import { deleteSymbolsAndFields } from './delete-field.ts';
import { deleteFiles } from './delete-files.ts';
import { Draft } from './draft.ts';
import { extract } from './extract.ts';
import { inline } from './inline.ts';
import { inspect } from './inspect.ts';
import { moveFiles } from './move-files.ts';
import { moveSymbol } from './move-symbol.ts';
import { sortProblems } from './problems.ts';
import { Publication } from './publication.ts';
import { rename } from './rename.ts';
import { changeSignature } from './signature.ts';
import { verify } from './verify.ts';
import { withProjectState } from './workbench.ts';
import { create, modifySpan, modifySymbol, replaceText } from './write.ts';

export interface EditOptions extends RunOptions {
  /** Hears of the changes before they are checked, so that another thread can start on them. */
  beforeCheck?: ((changes: FileChange[]) => Promise<unknown>) | undefined;
}

export function runOperations(
  store: Store,
  tree: WorkingTree,
  operations: EditOperation[],
  options: EditOptions,
): Promise<PreparedEdit> {
  throwIfCancelled(options.signal);
  const scan = { ...tree, ...withTemplatesAsText(tree) };
  return withProjectState(store, scan, (state) => runOn(new Draft(store, scan, state), operations, options));
}

async function runOn(
  draft: Draft,
  operations: EditOperation[],
  { signal, onProgress, beforeCheck }: EditOptions,
): Promise<PreparedEdit> {
  const report = (status: ProgressEvent['status'], message: string): void =>
    onProgress?.({ stage: 'edit', status, message });
  // The compiler blocks, so a cancellation can arrive only between steps.
  async function step<Result>(message: string, work: () => Result): Promise<Result> {
    report('progress', message);
    await nextTurn();
    throwIfCancelled(signal);
    return guarded(work);
  }

  const publication = new Publication(draft, draft.usage.layout.manifests);
  try {
    report('started', 'Preparing the edit');
    const summaries: string[] = [];
    for (const batch of batchesOf(operations)) {
      summaries.push(await step('Working out the change', () => perform(draft, publication, batch)));
    }
    const changes = draft.files.changes();
    await beforeCheck?.(changes);
    await step('Checking the result', () => verify(draft));
    const { renamed, deleted, inspections, warnings } = draft;
    report('completed', 'Prepared the edit');
    const summary = summaries.join('; ');
    return {
      summary,
      changes,
      renamed: Object.fromEntries(renamed),
      deleted,
      inspections,
      warnings: sortProblems(warnings),
    };
  } catch (error) {
    report('failed', error instanceof Error ? error.message : String(error));
    throw error;
  }
}

type Batch = [EditOperation, ...EditOperation[]];

/** Deletions in a row are one step, so that symbols or files which use only each other can go. */
function batchesOf(operations: EditOperation[]): Batch[] {
  const batches: Batch[] = [];
  for (const operation of operations) {
    const last = batches.at(-1);
    const joins = operation.op === 'delete' && last?.[0].op === 'delete' && 'file' in operation === 'file' in last[0];
    if (joins) last.push(operation);
    else batches.push([operation]);
  }
  return batches;
}

/** Returns what was done, in a few words. */
function perform(draft: Draft, publication: Publication, batch: Batch): string {
  const [operation] = batch;
  switch (operation.op) {
    case 'rename':
      return rename(draft, publication, operation);
    case 'delete':
      return 'file' in operation
        ? deleteFiles(draft, publication, batch as OperationOf<'delete', 'file'>[])
        : deleteSymbolsAndFields(draft, publication, batch as OperationOf<'delete', 'symbol'>[]);
    case 'move':
      return 'file' in operation ? moveFiles(draft, publication, operation) : moveSymbol(draft, operation);
    case 'signature':
      return changeSignature(draft, publication, operation);
    case 'inline':
      return inline(draft, publication, operation);
    case 'extract':
      return extract(draft, operation);
    case 'create':
      return create(draft, operation);
    case 'modify':
      return 'symbol' in operation ? modifySymbol(draft, operation) : modifySpan(draft, operation);
    case 'replace':
      return replaceText(draft, operation);
    case 'inspect':
      return inspect(draft, operation.symbol);
    default:
      throw new ChainMapError('invalid_argument', `Unknown operation: ${JSON.stringify(operation)}.`);
  }
}
