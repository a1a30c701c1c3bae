// What a move does to the files that git, or a tool that publishes, is told to leave out.
import type { Moves } from '../../compiler/editing/move-files/moves.ts';
import type { TextEdit } from '../../compiler/editing/state.ts';
import { below, foldersUp, joinPath } from '../../compiler/projects/source-tree.ts';
import { cached } from '../../model/collections.ts';
import type { Problem } from '../../model/edits.ts';
import { baseName, folderOf } from '../../model/paths.ts';
import { IgnoreRules } from '../../workspace/ignore-rules.ts';
import type { Draft } from './draft.ts';

const GIT = '.gitignore';
const PUBLISHERS = ['.npmignore', '.dockerignore', '.vercelignore'];
/** The path in a rule that starts from its own folder, as one does that has a `/` before its end. */
const ANCHORED = /(?<=^!?\/)[^\r\n]*[^\s/]|(?<=^!?)[^\s#!/][^\r\n/]*\/[^\r\n]*[^\s/]/gm;

type TextOf = (file: string) => string | undefined;

export function isIgnoreFile(file: string): boolean {
  return /^\.\w+ignore$/.test(baseName(file));
}

/** A rule follows even if it matches nothing today, since it is there for the file that comes tomorrow. */
export function rewrittenRules({ files }: Draft, moves: Moves): TextEdit[] {
  return [...moves.inventory.files]
    .filter((file) => isIgnoreFile(file) && !moves.files.has(file))
    .flatMap((file) =>
      [...files.textOf(file).matchAll(ANCHORED)].flatMap(({ 0: rule, index }) => {
        const path = below(folderOf(file), moves.exactly(joinPath(folderOf(file), rule)));
        if (path === undefined || path === joinPath(rule)) return [];
        return { file, start: index, end: index + rule.length, text: path };
      }),
    );
}

/** `texts` are those that the move changes or carries, by their new paths. */
export function changedIgnoring(
  { files, scan }: Draft,
  moves: Moves,
  texts: ReadonlyMap<string, string>,
): { obstacles: Problem[]; doubts: Problem[] } {
  const before: TextOf = (file) => (files.exists(file) ? files.textOf(file) : undefined);
  const after: TextOf = (file) => texts.get(file) ?? (moves.files.has(file) ? undefined : before(file));
  const obstacles: Problem[] = [];
  const doubts = moves.folder ? [] : [...moves.files.keys()].flatMap(lostRules);
  for (const name of [GIT, ...PUBLISHERS]) {
    const outer = name === GIT ? IgnoreRules.above(scan.root) : IgnoreRules.none();
    const [wasIgnored, isIgnored] = [ignoredBy(name, outer, before), ignoredBy(name, outer, after)];
    for (const [file, to] of moves.files) {
      const [old, now] = [wasIgnored(file), isIgnored(to)];
      if (old && !now) {
        const message = `${name} leaves this out, and would not leave out ${to}. Add a rule for that first`;
        (name === GIT ? obstacles : doubts).push({ file, line: 1, message });
      } else if (now && !old) doubts.push({ file, line: 1, message: `${name} would leave out ${to}` });
    }
  }
  return { obstacles, doubts };
}

/** For a file that leaves its folder alone. */
export function lostRules(file: string): Problem[] {
  return isIgnoreFile(file) ? [{ file, line: 1, message: 'what it leaves out would no longer be left out' }] : [];
}

function ignoredBy(name: string, outer: IgnoreRules, textOf: TextOf): (file: string) => boolean {
  const known = new Map<string, IgnoreRules>();
  const rulesIn = (folder: string): IgnoreRules =>
    cached(known, folder, () =>
      (folder === '' ? outer : rulesIn(folderOf(folder))).inside(
        folder && `${folder}/`,
        textOf(joinPath(folder, name)),
      ),
    );
  return (file) =>
    foldersUp(file).some(
      (path) => path !== '' && rulesIn(folderOf(path)).ignores(baseName(path), path === file ? path : `${path}/`),
    );
}
