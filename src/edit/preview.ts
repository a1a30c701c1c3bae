import path from 'node:path';
import type { EditBehaviour } from '../model/behaviour-diff.ts';
import type { EditOperation, PreparedEdit } from '../model/edits.ts';
import { EditConflictError } from '../model/errors.ts';
import { unifiedDiff } from './diff.ts';
import { type Content, contentOf } from './transaction/disk.ts';
import { sha256 } from './transaction/journal.ts';
import { isStillInside } from './transaction/paths.ts';
import { conflict } from './transaction/steps.ts';

/** `before` and `after` are the SHA-256 of the file's bytes, in hex. `before` is null for a new file, `after` for one that goes. */
export interface PreviewedFile {
  path: string;
  before: string | null;
  after: string | null;
}

/** What an edit would write. It survives JSON, so it can be stored and applied later. */
export interface EditPreview extends Omit<PreparedEdit, 'changes'> {
  operations: EditOperation[];
  files: PreviewedFile[];
  /** A unified diff, for `git apply` in the project's root. */
  diff: string;
  /** Absent if it was not asked for. */
  behaviour?: EditBehaviour;
}

export function toPreview(
  operations: EditOperation[],
  edit: PreparedEdit & Pick<EditPreview, 'behaviour'>,
): EditPreview {
  const { summary, renamed, deleted, inspections, warnings, changes, behaviour } = edit;
  const diff = unifiedDiff(changes);
  return {
    summary,
    operations,
    files: filesOf(edit),
    diff,
    renamed,
    deleted,
    inspections,
    warnings,
    ...(behaviour && { behaviour }),
  };
}

export function requireUnchanged(root: string, files: PreviewedFile[]): void {
  const changed = files
    .filter((file) => !isStillInside(root, file.path) || hashOfFile(root, file.path) !== file.before)
    .map((file) => file.path);
  if (changed.length > 0) throw conflict(changed, 'after the preview');
}

/** As previews and plans give it. Null if there is no such file. */
export function hashOfFile(root: string, file: string): string | null {
  return hashOf(contentOf(path.join(root, file)));
}

/** A file that the preview does not list may have gained a use of the symbol since. */
export function requireSameResult(previewed: PreviewedFile[], edit: PreparedEdit): void {
  const keyOf = (file: PreviewedFile): string => `${file.before} ${file.after} ${file.path}`;
  const current = filesOf(edit);
  const [then, now] = [new Set(previewed.map(keyOf)), new Set(current.map(keyOf))];
  const different = [...previewed, ...current].filter((file) => then.has(keyOf(file)) !== now.has(keyOf(file)));
  const paths = [...new Set(different.map((file) => file.path))].sort();
  if (paths.length === 0) return;
  const message = 'Nothing was written, as the edit no longer does what its preview showed in:';
  throw new EditConflictError(message, paths, { items: paths });
}

function filesOf({ changes }: PreparedEdit): PreviewedFile[] {
  return changes.map((change) => ({ path: change.path, before: hashOf(change.before), after: hashOf(change.after) }));
}

function hashOf(content: Content): string | null {
  return content && sha256(content);
}
