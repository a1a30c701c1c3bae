// The answers file is meant to be committed. Until it is, `git clean` deletes it, so git's directory keeps a copy.
import fs from 'node:fs';
import path from 'node:path';
import { ANSWERS_FILE } from '../model/interview.ts';
import { tryGit } from './git.ts';
import { gitPlaces } from './places.ts';
import { writeFileAtomically } from './write.ts';

/** Brings the copy up to date. It never costs an answer: the file itself is still there. */
export function copyAnswers(root: string): void {
  const file = path.join(root, ANSWERS_FILE);
  try {
    const copy = fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ? copyOf(root) : undefined;
    if (copy === undefined) return;
    const bytes = fs.readFileSync(file);
    if (!fs.existsSync(copy) || !bytes.equals(fs.readFileSync(copy))) writeFileAtomically(copy, bytes);
  } catch {
    // A full disk. The next command tries again.
  }
}

/** Puts back a file that is gone, unless git holds those answers, as on another branch. Returns what to tell the user. */
export function restoreAnswers(root: string): string | undefined {
  const file = path.join(root, ANSWERS_FILE);
  const copy = fs.lstatSync(file, { throwIfNoEntry: false }) ? undefined : copyOf(root);
  if (copy === undefined || !fs.existsSync(copy)) return undefined;
  try {
    const text = fs.readFileSync(copy, 'utf8');
    if (text.trim() === '' || isInHistory(root, text)) return void fs.rmSync(copy, { force: true });
    writeFileAtomically(file, fs.readFileSync(copy));
    return `${ANSWERS_FILE} was deleted before it was committed, and has been put back. To drop its answers, empty it.`;
  } catch (error) {
    return `${ANSWERS_FILE} is gone, and could not be put back from ${copy}: ${(error as Error).message}`;
  }
}

function copyOf(root: string): string | undefined {
  const git = gitPlaces(root);
  return git && path.join(git.own, 'answers.json');
}

function isInHistory(root: string, text: string): boolean {
  // Either line end, whatever git converts. Asking git to convert would run the repository's filters.
  return [...new Set([text, text.replaceAll('\r\n', '\n')])].some((input) => {
    const blob = tryGit(root, ['hash-object', '--stdin'], { input });
    const search = ['log', '--all', '--full-history', '-1', '--format=%H', `--find-object=${blob}`, '--', ANSWERS_FILE];
    return blob !== undefined && Boolean(tryGit(root, search));
  });
}
