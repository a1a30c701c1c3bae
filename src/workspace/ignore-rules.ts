import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { escapeRegExp } from '../model/plain-text.ts';
import { readOnce } from './readings.ts';
import { enclosingFolders, gitFolder, isRepositoryTop, readOptional, sharedGitFolder } from './repository.ts';

/**
 * The `.gitignore` rules in force in one folder, read without git. Nested files are rewritten as if they stood at the
 * top of the repository, so that one list decides and a deeper `!` can undo a rule from above.
 */
export class IgnoreRules {
  /** From the top of the repository to the project root: empty, or ending in `/`. */
  readonly #prefix: string;
  readonly #matcher: Ignore | undefined;

  /** Text that a name must contain for each rule to match it. Most names have none of it, and skip the slow matcher. */
  readonly #clues: string[];
  readonly #anyClue: RegExp;

  private constructor(prefix: string, matcher?: Ignore, clues: string[] = []) {
    this.#clues = clues;
    this.#anyClue = new RegExp(clues.map(escapeRegExp).join('|'));
    this.#prefix = prefix;
    this.#matcher = matcher;
  }

  static none(): IgnoreRules {
    return new IgnoreRules('');
  }

  /** The rules that reach `root` from its repository, before its own `.gitignore`. */
  static above(root: string, read = readOnce): IgnoreRules {
    const { prefix, texts } = read(() => ignoreFilesAbove(root));
    let rules = new IgnoreRules(prefix);
    for (const [base, text] of texts) rules = rules.#with(base, text);
    // Someone who opens an ignored folder as the project wants to see what is in it.
    return prefix !== '' && rules.#matcher?.ignores(prefix) ? IgnoreRules.none() : rules;
  }

  /** Adds the `.gitignore` of `folder`, which is empty or ends in `/`. */
  inside(folder: string, text: string | undefined): IgnoreRules {
    return this.#with(this.#prefix + folder, text);
  }

  /** For an entry of a folder that is not itself ignored. A folder's path ends in `/`. */
  ignores(name: string, projectPath: string): boolean {
    return this.#matcher !== undefined && this.#anyClue.test(name) && this.#matcher.ignores(this.#prefix + projectPath);
  }

  #with(base: string, text = ''): IgnoreRules {
    const patterns = text.split(/\r?\n/).filter((line) => /[^\s!/]/.test(line) && !line.startsWith('#'));
    if (patterns.length === 0) return this;
    const matcher = ignore({ ignorecase: false, allowRelativePaths: true });
    if (this.#matcher) matcher.add(this.#matcher);
    for (const pattern of patterns) matcher.add(rebase(pattern, base));
    return new IgnoreRules(this.#prefix, matcher, [...this.#clues, ...patterns.map(clueOf)]);
  }
}

function ignoreFilesAbove(root: string): { prefix: string; texts: [base: string, text: string | undefined][] } {
  const folders = enclosingFolders(root).reverse();
  const [top = root] = folders;
  if (!isRepositoryTop(top)) return { prefix: '', texts: [] };
  const fromTop = (folder: string): string =>
    folder === top ? '' : `${path.relative(top, folder).replaceAll(path.sep, '/')}/`;
  const files: [base: string, file: string][] = [
    ['', path.join(sharedGitFolder(top) ?? gitFolder(top), 'info', 'exclude')],
    ...folders.slice(0, -1).map((folder): [string, string] => [fromTop(folder), path.join(folder, '.gitignore')]),
  ];
  return { prefix: fromTop(root), texts: files.map(([base, file]) => [base, readOptional(file)]) };
}

/** The longest plain text in a pattern's last step. It is empty, and so found in every name, for `*`. */
function clueOf(pattern: string): string {
  const steps = pattern.replace(/^!/, '').trim().split('/');
  const last = steps.findLast((step) => step !== '') ?? '';
  const pieces = last.replace(/[[\\].*/, '').split(/[*?]/);
  return pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest));
}

function rebase(pattern: string, base: string): string {
  if (base === '') return pattern;
  const negation = pattern.startsWith('!') ? '!' : '';
  const body = pattern.slice(negation.length);
  const isAnchored = body.trimEnd().slice(0, -1).includes('/');
  return `${negation}/${base.replace(/[\\*?[\]]/g, '\\$&')}${isAnchored ? body.replace(/^\//, '') : `**/${body}`}`;
}
