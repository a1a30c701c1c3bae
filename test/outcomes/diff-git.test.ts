import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import type { ChainMap } from '../../src/index.ts';
import { openFolder } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { commitAll, git, linesOf, makeRepository } from './diff-support.ts';
import { server } from './support.ts';

const routes = (...names: string[]) => server(names.map((name) => `app.get('/${name}', () => {});`).join('\n'));

async function analysesBase(map: ChainMap, ref: string) {
  let analysed = false;
  const diff = await map.outcomes.diff({ ref, onProgress: ({ stage }) => (analysed ||= stage === 'diff') });
  return [analysed, linesOf(diff)];
}

test('the base is where the branch began, and the checkout, index and stash stay as they are', async () => {
  const root = makeRepository(routes('a'));
  const start = git(root, 'rev-parse', 'HEAD');
  writeFiles(root, routes('a', 'later'));
  commitAll(root);
  git(root, 'checkout', '-b', 'feature', start);
  writeFiles(root, routes('stashed'));
  git(root, 'stash');
  writeFiles(root, routes('a', 'staged'));
  git(root, 'add', '-A');
  writeFiles(root, routes('a', 'b'));
  const state = () =>
    (fs.readdirSync(root, { recursive: true }) as string[])
      .filter((name) => !/^(\.|\.git[\\/])chain-map/.test(name) && fs.statSync(path.join(root, name)).isFile())
      .map((name) => [name, fs.statSync(path.join(root, name)).mtimeMs]);
  const before = state();

  const map = await openFolder(root);
  const diff = await map.outcomes.diff();
  expect(diff.base).toEqual({ ref: 'main', commit: start, isMergeBase: true });
  expect(linesOf(diff)).toEqual(['entry_added GET /b: ']);
  expect(await map.outcomes.diff({ ref: 'main', mergeBase: true })).toEqual(diff);
  expect(linesOf(await map.outcomes.diff({ ref: 'main' }))).toEqual([
    'entry_added GET /b: ',
    'entry_removed GET /later: ',
  ]);
  expect(state()).toEqual(before);
});

test('a base is analysed once, again after damage or new settings, and not at all if it was checked out', async () => {
  const root = makeRepository(routes('a'));
  const map = await openFolder(root);
  const added = ['entry_added GET /b: '];
  expect(await analysesBase(map, 'HEAD')).toEqual([false, []]);
  writeFiles(root, routes('a', 'b'));
  expect(await analysesBase(map, 'HEAD')).toEqual([false, added]);

  const folder = path.join(root, '.chain-map', 'index.commits');
  const snapshots = () => fs.readdirSync(folder).filter((name) => name.endsWith('.gz'));
  for (const name of snapshots()) fs.truncateSync(path.join(folder, name), 20);
  for (let i = 10; i < 30; i++) fs.writeFileSync(path.join(folder, `${'0'.repeat(38)}${i}.json.gz`), '');
  expect(await analysesBase(map, 'HEAD')).toEqual([true, added]);
  expect(snapshots()).toHaveLength(8);
  expect(await analysesBase(map, 'HEAD')).toEqual([false, added]);

  writeFiles(root, { 'chain-map.config.json': '{ "exclude": ["app.ts"] }' });
  expect(await analysesBase(map, 'HEAD')).toEqual([true, []]);
});

test('a project in a subfolder sees only itself, and its settings may follow a moved file', async () => {
  const job = `import fs from 'node:fs';\nexport function run() { fs.writeFileSync('out.txt', ''); }`;
  const top = makeRepository({
    'api/package.json': '{}',
    'api/chain-map.config.json': '{ "include": ["jobs/**"], "entries": ["jobs/*.ts"] }',
    'api/jobs/run.ts': job,
    'web/app.ts': routes('a')['app.ts'],
  });
  writeFiles(top, {
    'api/chain-map.config.json': '{ "include": ["tasks/**"], "entries": ["tasks/*.ts"] }',
    'api/jobs/run.ts': null,
    'api/tasks/run.ts': job,
    'web/app.ts': null,
  });
  const diff = await (await openFolder(path.join(top, 'api'), { db: ':memory:' })).outcomes.diff();
  expect(linesOf(diff)).toEqual([]);
  expect(diff.code.moved.map(({ from, id }) => [from, id])).toEqual([['jobs/run.ts::run', 'tasks/run.ts::run']]);
  expect(diff.warnings).toEqual([expect.stringContaining('chain-map.config.json differs from the base')]);
  expect(fs.existsSync(path.join(top, 'api', '.chain-map'))).toBe(false);
});

test('before the first commit everything is new, and outside a repository there is no answer', async () => {
  const root = makeProject(routes('a'));
  const map = await openFolder(root);
  await expect(map.outcomes.diff()).rejects.toMatchObject({ name: 'GitError' });
  git(root, 'init');
  const diff = await map.outcomes.diff();
  expect([diff.base.commit, linesOf(diff)]).toEqual([null, ['entry_added GET /a: ']]);
  await expect(map.outcomes.diff({ ref: '--all' })).rejects.toThrow('"--all" names no commit');
});

test("a clone uses its remote's default branch, and a shallow one says what it lacks", async () => {
  const origin = makeRepository(routes('a'));
  git(origin, 'branch', '-m', 'stable');
  git(origin, 'checkout', '-b', 'feature');
  commitAll(origin);
  git(origin, 'checkout', 'stable');
  const clone = (...flags: string[]) => {
    const root = makeProject({});
    git(root, 'clone', '--branch', 'feature', ...flags, pathToFileURL(origin).href, '.');
    return openFolder(root);
  };
  expect((await (await clone()).outcomes.diff()).base.ref).toBe('origin/stable');
  const [cut, single] = [await clone('--depth=1', '--no-single-branch'), await clone('--depth=1')];
  await expect(cut.outcomes.diff()).rejects.toThrow(/no commit in common\. This is a shallow clone/);
  await expect(single.outcomes.diff()).rejects.toThrow(/default branch is not known.*shallow clone/);
  await expect(single.outcomes.diff({ ref: 'HEAD~1' })).rejects.toThrow(/shallow clone/);
});
