// Checks made before an update starts, so that a mistake costs no indexing. Callers may be plain JavaScript.
import fs from 'node:fs';
import path from 'node:path';
import { ChainMapError } from '../model/errors.ts';
import { realFolder } from '../workspace/repository.ts';

const LONGEST_TEXT = 20_000;
/** A report may come with a long log. */
const LONGEST_TASK = 200_000;

export function requireText(what: string, value: unknown): void {
  if (typeof value !== 'string' || value.trim() === '') {
    throw new ChainMapError('invalid_argument', `The ${what} must be text that is not empty.`);
  }
  const longest = what === 'task' ? LONGEST_TASK : LONGEST_TEXT;
  if (value.length > longest) {
    const message = `The ${what} has ${value.length} characters, and the most is ${longest}. Keep the part that matters.`;
    throw new ChainMapError('invalid_argument', message);
  }
}

/** `Infinity` stands for no bound. */
export function requireBound(what: string, value: number): void {
  if (value !== Infinity && !(Number.isInteger(value) && value >= 1)) {
    throw new ChainMapError('invalid_argument', `The ${what} must be a whole number, 1 or more, not ${value}.`);
  }
}

/** Editors and stack traces give absolute paths, perhaps by way of a link to the root. Anything else is returned as it is. */
export function relativeToRoot(root: string, pathOrSelector: string): string {
  if (!path.isAbsolute(pathOrSelector)) return pathOrSelector;
  for (const { index } of pathOrSelector.matchAll(/[\\/]/g)) {
    const folder = pathOrSelector.slice(0, index + 1);
    if (!fs.existsSync(folder)) break;
    if (path.relative(root, realFolder(folder)) === '') return pathOrSelector.slice(folder.length);
  }
  return pathOrSelector;
}
