import type { BehaviourDiff } from '../model/behaviour-diff.ts';
import { DEFAULT_FAIL_ON, failsCheck, selectorProblem } from '../model/diff-checks.ts';
import { ChainMapError } from '../model/errors.ts';
import type { RunOptions } from '../model/progress.ts';
import { loadSettings } from '../workspace/settings.ts';
import { requireText } from './arguments.ts';
import type { Project } from './project.ts';

export interface DiffOptions extends RunOptions {
  /** A branch, tag or commit. By default, the commit at which HEAD left the default branch. */
  ref?: string;
  /** Compare with the commit at which HEAD left `ref`. */
  mergeBase?: boolean;
  /** The kinds of change that fail the check. `true` takes them from the settings. */
  check?: boolean | string[];
}

export interface DiffMethods {
  /** What the working tree does that a commit did not, and the reverse. It changes nothing in the repository. */
  diff(options?: DiffOptions): Promise<BehaviourDiff>;
}

export function diffMethods(project: Project): DiffMethods {
  const { root } = project;
  return {
    async diff(options = {}) {
      if (options.ref !== undefined) requireText('ref', options.ref);
      const failOn = await checkedSelectors(root, options.check);
      const { diffAgainst, findBase } = await import('../diff/index.ts');
      // A mistyped ref should not have to wait for the index.
      const base = findBase(root, options.ref, options.mergeBase === true);
      const diff = await project.read(options, (store) => diffAgainst(store, root, base, options));
      if (!failOn) return diff;
      const failures = diff.changes.flatMap((change, index) => (failsCheck(change, failOn) ? index : []));
      return { ...diff, check: { failOn, failures } };
    },
  };
}

async function checkedSelectors(root: string, check: DiffOptions['check']): Promise<string[] | undefined> {
  if (check === undefined || check === false) return undefined;
  if (check === true) return (await loadSettings(root)).diff?.failOn ?? [...DEFAULT_FAIL_ON];
  if (!Array.isArray(check) || check.length === 0) {
    throw new ChainMapError('invalid_argument', 'A check needs at least one kind of change.');
  }
  for (const selector of check) {
    requireText('kind of change', selector);
    const problem = selectorProblem(selector);
    if (problem !== undefined) throw new ChainMapError('invalid_argument', problem);
  }
  return check;
}
