// A diff that is plain, printable text whatever the files hold, so it is the same in a terminal, a pipe and JSON.
import { isUtf8 } from 'node:buffer';
import { structuredPatch } from 'diff';
import type { FileChange } from '../model/edits.ts';
import { decode } from '../workspace/encoding.ts';
import { binaryPatch } from './binary-patch.ts';

const CONTEXT_LINES = 3;
/** Finding the shortest diff takes time quadratic in its length. */
const MAX_CHANGED_LINES = 4000;
/** Covers everything that the terminal layer rewrites. */
const UNPRINTABLE = /(?!\t|\r?\n)[\p{Cc}\u202a-\u202e\u2066-\u2069\ufdd0-\ufdef]/gu;

/** `git apply`, run in the project's root, turns each `before` into exactly its `after`. */
export function unifiedDiff(changes: FileChange[]): string {
  const moved = new Set(changes.map(({ from }) => from));
  const byPath = new Map(changes.map((change) => [change.path, change]));
  return changes
    .filter(({ path }) => !moved.has(path))
    .map((change) => fileDiff(byPath.get(change.from ?? change.path) ?? change, change))
    .join('');
}

function fileDiff(old: FileChange, now: FileChange): string {
  const [before, after] = [Buffer.from(old.before ?? []), Buffer.from(now.after ?? [])];
  const [oldName, newName] = [quote(`a/${old.path}`), quote(`b/${now.path}`)];
  const header = `--- ${old.before ? oldName : '/dev/null'}\n+++ ${now.after ? newName : '/dev/null'}\n`;
  const fate = fateOf(old, now);
  const gitHeader = `diff --git ${oldName} ${newName}\n${fate}`;
  if (before.equals(after)) return fate && `${gitHeader}\n`;

  // Latin-1 maps bytes to characters one to one.
  const exact = Buffer.from(hunks(before.toString('latin1'), after.toString('latin1')), 'latin1');
  // No `diff --git` line where it can be helped: with one, git reads paths from the top of the repository.
  if (isUtf8(exact) && exact.toString().search(UNPRINTABLE) < 0)
    return (old === now ? '' : gitHeader) + header + exact.toString();

  const readable = (header + hunks(decode(before).text, decode(after).text)).replace(UNPRINTABLE, '\ufffd');
  const comment = readable.replace(/[^\n]*\n/g, '# $&');
  return comment + gitHeader + binaryPatch(old.before, now.after);
}

function fateOf(old: FileChange, now: FileChange): string {
  if (old !== now) return `rename from ${quote(old.path)}\nrename to ${quote(now.path)}\n`;
  if (!old.before) return 'new file mode 100644\n';
  return now.after ? '' : 'deleted file mode 100644\n';
}

function hunks(before: string, after: string): string {
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_CHANGED_LINES };
  const found = structuredPatch('', '', before, after, undefined, undefined, options)?.hunks;
  if (!found) return wholeFileHunk(before, after);
  return found
    .map(({ oldStart, oldLines, newStart, newLines, lines }) => {
      return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`;
    })
    .join('');
}

function wholeFileHunk(before: string, after: string): string {
  const [removed, added] = [marked('-', before), marked('+', after)];
  return `@@ -${range(1, removed.length)} +${range(1, added.length)} @@\n${removed.join('')}${added.join('')}`;
}

function marked(sign: string, text: string): string[] {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  return lines.map((line) => sign + line + (line.endsWith('\n') ? '' : '\n\\ No newline at end of file\n'));
}

/** An empty range names the line before it. */
function range(start: number, length: number): string {
  return `${length === 0 ? start - 1 : start},${length}`;
}

/** As git quotes a path: in the manner of C, byte by byte. */
function quote(name: string): string {
  if (/^[!#-[\]-~]+$/.test(name)) return name;
  const escaped = Buffer.from(name)
    .toString('latin1')
    .replace(/["\\]/g, '\\$&')
    .replace(/[^ -~]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return `"${escaped}"`;
}
