import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import type { BehaviourDiff, Invalidation } from '../../src/index.ts';
import { commitAll, git, linesOf, makeRepository } from '../outcomes/diff-support.ts';
import { runCli, runCliJson } from '../support/cli.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const serving = (...routes: string[]) =>
  `import express from 'express';\n${routes.map((it) => `express().get('/${it}', function ${it}() {});\n`).join('')}`;
const routesIn = (diff: BehaviourDiff) => linesOf(diff).map((line) => /GET \/\w+/.exec(line)?.[0]);

test('the variables that git gives a hook do not widen a project in a subfolder', () => {
  const main = makeRepository({
    'shop/package.json': '{}',
    'shop/a.ts': serving('cart'),
    'blog/a.ts': serving('posts'),
  });
  const linked = path.join(makeProject({}), 'linked');
  git(main, 'worktree', 'add', linked);
  writeFiles(linked, { 'shop/a.ts': serving('cart', 'pay') });
  const GIT_DIR = git(linked, 'rev-parse', '--absolute-git-dir');
  const hook = { GIT_DIR, GIT_INDEX_FILE: path.join(GIT_DIR, 'index') };
  const { stdout } = runCli(linked, ['diff', 'HEAD', '--project', 'shop', '--json'], hook);
  expect(routesIn(JSON.parse(stdout))).toEqual(['GET /pay']);
});

test('a repository that only variables lead to is still found', () => {
  const root = makeRepository({ 'a.ts': serving('cart') });
  const GIT_DIR = path.join(makeProject({}), 'elsewhere');
  fs.renameSync(path.join(root, '.git'), GIT_DIR);
  writeFiles(root, { 'a.ts': serving('cart', 'pay') });
  const { stdout } = runCli(root, ['diff', 'HEAD', '--json'], { GIT_DIR, GIT_WORK_TREE: root });
  expect(routesIn(JSON.parse(stdout))).toEqual(['GET /pay']);
});

function withSubmodule() {
  const inner = makeRepository({ 'a.ts': serving('posts'), 'b.ts': 'export function slug() { return 1; }' });
  const root = makeRepository({ 'a.ts': serving('cart') });
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', inner, 'blog');
  commitAll(root);
  return root;
}

test('a submodule is compared with the commit that the base names, whether its edits are committed or not', () => {
  const root = withSubmodule();
  const since = () => runCliJson<Invalidation>(root, ['invalidate', '--since', 'HEAD']);
  const diff = () => routesIn(runCliJson(root, ['diff', 'HEAD']));
  expect(since()).toMatchObject({ added: [], changed: [], removed: [] });
  writeFiles(root, { 'blog/a.ts': serving('posts', 'drafts'), 'blog/b.ts': 'export function slug() { return 2; }' });
  expect(since().changed.map(({ id }) => id)).toContain('blog/b.ts::slug');
  expect(diff()).toEqual(['GET /drafts']);
  commitAll(path.join(root, 'blog'));
  expect(diff()).toEqual(['GET /drafts']);
});

test("a submodule that lacks the base's commit is left out, and diff says so", () => {
  const root = withSubmodule();
  git(root, 'update-index', '--cacheinfo', `160000,${'1'.repeat(40)},blog`);
  git(root, 'commit', '-m', 'Move on');
  expect(runCliJson(root, ['diff', 'HEAD'])).toMatchObject({
    changes: [],
    warnings: [expect.stringContaining('submodule blog')],
  });
  expect(runCliJson(root, ['invalidate', '--since', 'HEAD'])).toMatchObject({ added: [] });
});

test.each(['blob:none', 'tree:0'])('nothing is fetched into a %s clone, and the advice works', (filter) => {
  const origin = makeRepository({ 'a.ts': serving('cart') });
  writeFiles(origin, { 'a.ts': serving('cart', 'pay') });
  commitAll(origin);
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  const root = makeProject({});
  git(root, 'clone', `--filter=${filter}`, pathToFileURL(origin).href, '.');
  const packs = () => fs.readdirSync(path.join(root, '.git/objects/pack'));
  const before = packs();
  expect(runCli(root, ['diff', 'HEAD~1'])).toMatchObject({
    status: 6,
    stderr: expect.stringContaining('git diff --stat'),
  });
  expect(packs()).toEqual(before);
  git(root, 'diff', '--stat', 'HEAD~1');
  expect(routesIn(runCliJson(root, ['diff', 'HEAD~1']))).toEqual(['GET /pay']);
});

test('checking a submodule out is no change, even after a comparison without it', () => {
  const root = makeProject({});
  git(root, 'clone', withSubmodule(), '.');
  expect(routesIn(runCliJson(root, ['diff', 'HEAD']))).toEqual([]);
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'update', '--init');
  writeFiles(root, { 'a.ts': serving('cart', 'pay') });
  expect(routesIn(runCliJson(root, ['diff', 'HEAD']))).toEqual(['GET /pay']);
});
