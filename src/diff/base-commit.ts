// Which commit to compare with.
import type { DiffBase } from '../model/behaviour-diff.ts';
import { GitError } from '../model/errors.ts';
import { resolveRef, runGit, tryGit } from '../workspace/git.ts';

const USUAL_BRANCHES = ['main', 'master', 'trunk', 'develop'];

/** Without `ref`, it is where HEAD left the default branch, or what a pull request was merged into. */
export function findBase(root: string, ref: string | undefined, mergeBase: boolean): DiffBase {
  if (ref !== undefined && !mergeBase) return { ref, commit: resolveRef(root, ref) ?? null, isMergeBase: false };
  const head = resolveRef(root, 'HEAD');
  if (head === undefined && ref === undefined) return { ref: 'HEAD', commit: null, isMergeBase: false };
  if (ref === undefined && isShallow(root) && isPullRequestMerge(root)) return targetOfMerge(root);
  const branch = ref ?? defaultBranch(root);
  const tip = resolveRef(root, branch);
  const commit = tip && head && tryGit(root, ['merge-base', tip, head]);
  if (commit) return { ref: branch.replace(/^refs\/(?:heads|remotes)\//, ''), commit, isMergeBase: true };
  throw new GitError(`HEAD and ${branch} have no commit in common.${shallowHint(root)}`);
}

/** GitHub Actions checks out a trial merge of the pull request, and fetches no branch. */
function isPullRequestMerge(root: string): boolean {
  return runGit(root, ['for-each-ref', '--points-at=HEAD', 'refs/remotes/pull/*/merge']).length > 0;
}

function targetOfMerge(root: string): DiffBase {
  const commit = tryGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD^1']);
  if (commit) return { ref: commit, commit, isMergeBase: false };
  throw new GitError(
    'This shallow clone has the merge of a pull request, but not its base. Give actions/checkout `fetch-depth: 2`.',
  );
}

/** In full, since a tag may have the same short name. */
function defaultBranch(root: string): string {
  const listing = runGit(root, ['for-each-ref', '--format=%(refname) %(symref)', 'refs/heads', 'refs/remotes']);
  const lines = listing.toString().split('\n').filter(Boolean);
  const refs = new Map(lines.map((line) => line.split(' ') as [name: string, target: string]));
  const remotes = new Set(['origin', ...(tryGit(root, ['remote']) ?? '').split('\n')]);
  const places = [...Array.from(remotes, (remote) => `refs/remotes/${remote}`), 'refs/heads'];
  const names = [...USUAL_BRANCHES, tryGit(root, ['config', 'init.defaultBranch'])];
  const [first, ...others] = refs.keys();
  const candidates = [
    ...places.map((place) => refs.get(`${place}/HEAD`)),
    ...names.flatMap((name) => places.map((place) => `${place}/${name}`)),
    // The only branch of a clone is more likely the one under review, which would be compared with itself.
    others.length === 0 && first?.startsWith('refs/heads/') ? first : undefined,
  ];
  const found = candidates.find((it) => it !== undefined && refs.has(it));
  if (found !== undefined) return found;
  throw new GitError(`The default branch is not known. Name the ref to compare with.${shallowHint(root)}`);
}

function isShallow(root: string): boolean {
  return tryGit(root, ['rev-parse', '--is-shallow-repository']) === 'true';
}

function shallowHint(root: string): string {
  if (!isShallow(root)) return '';
  return ' This is a shallow clone: fetch that branch and the history of both (in GitHub Actions, `fetch-depth: 0`).';
}
