// Turns commits into tasks. A task's text is the subject, and its answer is where the commit made changes.
import { git } from '../lib/programs.mjs';

/** Commits to a window. The longer it is, the less its last tasks have to do with the code at its start. */
const WINDOW = 400;
const MOST_FILES = 8;
const FEWEST_WORDS = 3;
const NO_TASK =
  /^(chore|build|ci|docs?|style|tests?|refactor|revert|release|wip)\b|\b(bump|upgrade|lint\w*|prettier|refactor\w*|clean ?up|typos?|renam\w+|migrate|deps|dependencies|translations?)\b/i;

/** A subject without its prefix, such as `fix(editor):`, and its references to pull requests. */
export function taskOf(subject) {
  return subject
    .replace(/^(\w+(\([^)]*\))?!?:\s*|(Task|Feature|Bugfix)\/)/, '')
    .replaceAll(/\s*(\(#\d+\)|Closes #\d+)/g, '')
    .trim();
}

/** Cuts the history before `HEAD` into `count` windows, each with the commit at its start and the tasks after that. */
export function windowsOf(root, count, end = 'HEAD') {
  if (count === 0) return [];
  const line = git(root, 'rev-list', '--first-parent', `--max-count=${WINDOW}`, end).split('\n');
  const commitsAfter = (commit) => Number(git(root, 'rev-list', '--count', '--no-merges', `${commit}..${end}`));
  const base = line.find((commit) => commitsAfter(commit) >= WINDOW) ?? line.at(-1);
  return [{ base, tasks: tasksBetween(root, base, end) }, ...windowsOf(root, count - 1, base)];
}

function tasksBetween(root, base, end) {
  return git(root, 'log', '--no-merges', '--format=%H %s', `${base}..${end}`)
    .split('\n')
    .flatMap((line) => {
      const [, commit, subject] = /^(\w+) (.*)/.exec(line) ?? [];
      if (!commit || NO_TASK.test(subject) || taskOf(subject).split(/\s+/).length < FEWEST_WORDS) return [];
      return [{ text: taskOf(subject), places: changedPlaces(root, base, commit) }];
    });
}

/** In the lines of `base`: each removed line, and the two lines around each insertion. */
function changedPlaces(root, base, commit) {
  const changes = hunksByFile(root, `${commit}^`, commit, ['*.ts', '*.tsx', '*.js', '*.jsx']);
  if (changes.size === 0 || changes.size > MOST_FILES) return [];
  const sinceBase = hunksByFile(root, base, `${commit}^`, [...changes.keys()]);
  return [...changes].flatMap(([file, hunks]) => {
    const atBase = (line) => lineBefore(sinceBase.get(file) ?? [], line);
    const place = (first, last) => ({ file, first: atBase(first), last: atBase(last) });
    return hunks.flatMap(({ from, removed }) =>
      removed === 0 ? [place(from, from + 1)] : Array.from({ length: removed }, (_, n) => place(from + n, from + n)),
    );
  });
}

function hunksByFile(root, before, after, paths) {
  const patch = git(root, 'diff', '--unified=0', '--ignore-all-space', '--no-renames', before, after, '--', ...paths);
  const files = patch.split(/^diff --git a\//m).slice(1);
  return new Map(
    files.map((text) => [
      text.slice(0, text.indexOf(' b/')),
      Array.from(text.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm), ([, from, removed, to, added]) => ({
        from: Number(from),
        removed: Number(removed ?? 1),
        to: Number(to),
        added: Number(added ?? 1),
      })),
    ]),
  );
}

/** Where a line was before these hunks. Undefined for one that they wrote. */
function lineBefore(hunks, line) {
  let shift = 0;
  for (const { removed, to, added } of hunks) {
    if (line < to || (added === 0 && line === to)) break;
    if (line < to + added) return undefined;
    shift += removed - added;
  }
  return line + shift;
}
