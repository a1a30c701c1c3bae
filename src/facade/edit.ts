import type { EditPreview, PreviewedFile } from '../edit/preview.ts';
import type { StartedTrial } from '../indexing/trial/index.ts';
import type { EditBehaviour } from '../model/behaviour-diff.ts';
import type { EditOperation, FileChange, PreparedEdit, Problem, Transaction } from '../model/edits.ts';
import { ChainMapError, VerificationError } from '../model/errors.ts';
import type { RunOptions } from '../model/progress.ts';
import { SETTINGS_FILE } from '../model/settings.ts';
import { requireText } from './arguments.ts';
import { checkOperations } from './edit-operations.ts';
import type { Project } from './project.ts';

/** Several are one edit: they apply in order, and are checked and written together. */
type Operations = EditOperation | EditOperation[];

export type EditVerdict = { ok: true; warnings: Problem[] } | { ok: false; message: string; problems: Problem[] };

export interface PreviewOptions extends RunOptions {
  /** False leaves out what changes for the entry points, for which a project's first preview links all its files. */
  behaviour?: boolean;
}

type JudgedEdit = PreparedEdit & Pick<EditPreview, 'behaviour'>;

export interface AppliedEdit extends EditPreview {
  /** Null if there was nothing to write. */
  transaction: Transaction | null;
}

export interface EditArea {
  /** Whether the edit would be accepted. A refusal is the answer here, and an error everywhere else. */
  verify(operations: Operations, options?: RunOptions): Promise<EditVerdict>;
  /** Verifies the edit and shows what it would write. */
  preview(operations: Operations, options?: PreviewOptions): Promise<EditPreview>;
  /** Verifies the edit and writes it in one transaction. Given a preview, it writes exactly that or nothing. */
  apply(edit: Operations | EditPreview, options?: PreviewOptions): Promise<AppliedEdit>;
  /** Undoes a transaction, by default the last one that is still applied. */
  rollback(id?: string, options?: RunOptions): Promise<Transaction>;
}

export function editArea(project: Project): EditArea {
  const { root } = project;

  const prepare = (operations: EditOperation[], options: PreviewOptions): Promise<JudgedEdit> =>
    project.read(options, async (store) => {
      const { prepareEdit } = await import('../edit/prepare.ts');
      const { confineChanges } = await import('../edit/transaction/paths.ts');
      let trial: StartedTrial | undefined;
      const start = async (changes: FileChange[]): Promise<StartedTrial> =>
        (trial ??= await project.startTrial(confineChanges(root, changes), options));
      const beforeCheck = options.behaviour !== false && project.linksQuickly ? start : undefined;
      try {
        const prepared = await prepareEdit(store, root, operations, { ...options, tree: project.tree, beforeCheck });
        const edit = { ...prepared, changes: confineChanges(root, prepared.changes) };
        if (options.behaviour === false) return edit;
        const { behaviourOfEdit } = await import('../diff/edit.ts');
        return await withBehaviour(
          edit,
          async () => behaviourOfEdit(store, root, edit, await start(edit.changes)),
          options,
        );
      } finally {
        await trial?.settled;
      }
    });

  /** Starts after the calls made before it. It does not keep its turn, since it may have to wait for the lock. */
  const write = <Result>(options: RunOptions, work: () => Promise<Result>): Promise<Result> =>
    project.withoutUpdate(options, () => Promise.resolve()).then(work);

  return {
    async verify(given, options = {}) {
      try {
        return {
          ok: true,
          warnings: (await prepare(checkOperations(root, given), { ...options, behaviour: false })).warnings,
        };
      } catch (error) {
        if (!(error instanceof VerificationError)) throw error;
        return { ok: false, message: error.message, problems: error.problems };
      }
    },
    async preview(given, options = {}) {
      const operations = checkOperations(root, given);
      const edit = await prepare(operations, options);
      const { toPreview } = await import('../edit/preview.ts');
      return toPreview(operations, edit);
    },
    async apply(given, options = {}) {
      const operations = checkOperations(root, isPreview(given) ? given.operations : given);
      const previewed = isPreview(given) ? checkFiles(given.files) : undefined;
      return write(options, async () => {
        const { requireSameResult, requireUnchanged, toPreview } = await import('../edit/preview.ts');
        const { prepareAndApply } = await import('../edit/transaction/index.ts');
        // A preview is worked out again, because it was verified against every file and not only those it changes.
        const prepareNow = async (): Promise<PreparedEdit & { preview: EditPreview }> => {
          if (previewed) requireUnchanged(root, previewed);
          const edit = isPreview(given)
            ? { ...(await prepare(operations, { ...options, behaviour: false })), behaviour: given.behaviour }
            : await prepare(operations, options);
          if (previewed) requireSameResult(previewed, edit);
          return { ...edit, preview: toPreview(operations, edit) };
        };
        const { edit, transaction } = await prepareAndApply(root, prepareNow, options);
        return { ...edit.preview, transaction };
      });
    },
    async rollback(id, options = {}) {
      if (id !== undefined) requireText('transaction id', id);
      return write(options, async () => (await import('../edit/transaction/index.ts')).undo(root, id, options));
    },
  };
}

async function withBehaviour(
  edit: PreparedEdit,
  compare: () => Promise<EditBehaviour>,
  options: RunOptions,
): Promise<JudgedEdit> {
  options.onProgress?.({ stage: 'diff', status: 'started', message: 'Comparing the entry points' });
  try {
    const behaviour = await compare();
    options.onProgress?.({ stage: 'diff', status: 'completed', message: 'Compared the entry points' });
    return { ...edit, behaviour };
  } catch (error) {
    options.onProgress?.({ stage: 'diff', status: 'failed', message: 'Could not compare the entry points' });
    if (!(error instanceof ChainMapError) || error.code !== 'invalid_settings') throw error;
    const message = `the entry points were not compared: ${error.message}`;
    return { ...edit, warnings: [...edit.warnings, { file: SETTINGS_FILE, line: 1, message }] };
  }
}

function isPreview(value: unknown): value is EditPreview {
  return typeof value === 'object' && value !== null && 'operations' in value;
}

function checkFiles(files: unknown): PreviewedFile[] {
  const isFile = (file?: Partial<PreviewedFile> | null): file is PreviewedFile =>
    typeof file?.path === 'string' && file.after !== undefined && file.before !== undefined;
  if (Array.isArray(files) && files.every(isFile)) return files;
  throw new ChainMapError('invalid_argument', 'This preview lacks its "files". Pass it as `preview` returned it.');
}
