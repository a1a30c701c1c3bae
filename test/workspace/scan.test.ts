import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { currentCommit } from '../../src/workspace/git.ts';
import { hashFile, readSource } from '../../src/workspace/read.ts';
import { findProjectRoot } from '../../src/workspace/root.ts';
import { scanWorkspace } from '../../src/workspace/scan.ts';
import { loadSettings } from '../../src/workspace/settings.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const empty = (names) =>
  Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, '']),
  );
const scan = async (root) => scanWorkspace(root, await loadSettings(root));
const paths = (files) => files.map((file) => file.path);
const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
  });

test('leaves out what git leaves out, from the top or from a subfolder', async () => {
  const root = makeProject({
    '.gitignore': '\uFEFFgen/\r\n*.tmp.ts\r\n/top.ts\r\n',
    'a/.gitignore': '!gen/\n/own.ts\n# note.ts\n!keep.tmp.ts\n',
    'a/[id]/.gitignore': 'x/deep.ts\nany.ts\n',
    ...empty(`top.ts gen/a.ts Gen2/a.ts local.ts a/local.ts a/top.ts a/gen/a.ts a/own.ts a/b/own.ts a/keep.tmp.ts a/no.tmp.ts
      a/[id]/x/deep.ts a/[id]/y/x/deep.ts a/[id]/y/any.ts a/i/any.ts`),
  });
  git(root, 'init');
  writeFiles(root, { '.git/info/exclude': 'local.ts\n' });
  for (const folder of [root, path.join(root, 'a')]) {
    const listed = git(folder, 'ls-files', '--others', '--exclude-standard', '*.ts').trim().split('\n');
    expect(paths((await scan(folder)).files)).toEqual(listed.toSorted());
  }
  expect(paths((await scan(path.join(root, 'gen'))).files)).toEqual(['a.ts']);
});

test('tells build output from source, and says what it skipped', async () => {
  const root = makeProject({
    'tsconfig.json': '{ "extends": "./config/base", "compilerOptions": { "outDir": "emitted" } }',
    ...empty(`package.json config/base.json src/a.ts src/a.js src/build/plan.js src/App.vue src/b.min.js src/env.d.ts
      build/webpack.js lib/a.js dist/bundle.js emitted/x.js node_modules/k/index.js .next/page.js`),
  });
  fs.symlinkSync(root, path.join(root, 'src/loop'), 'junction');
  const result = await scan(root);
  expect(paths(result.files)).toEqual([
    'build/webpack.js',
    'src/App.vue',
    'src/a.ts',
    'src/build/plan.js',
    'src/env.d.ts',
  ]);
  expect(paths(result.configFiles)).toEqual(['config/base.json', 'node_modules', 'package.json', 'tsconfig.json']);
  expect(result.skipped.map((it) => `${it.path} ${it.reason}`)).toEqual([
    'dist/ build output',
    'emitted/ build output',
    'lib/ build output',
    'src/a.js build output',
    'src/b.min.js minified',
    'src/loop/ symbolic link',
  ]);
});

test('follows the settings, and tells tests from source', async () => {
  const root = makeProject({
    '.gitignore': 'generated\n',
    'chain-map.config.json': JSON.stringify({
      include: ['./src/', 'src\\generated'],
      exclude: ['src/(old)', '**/*.gen.ts'],
      tests: ['src/checks', '!src/e2e/run.ts'],
    }),
    ...empty(`other.ts src/(old)/a.ts src/a.gen.ts src/generated/a.ts src/checks/a.ts src/e2e/run.ts src/e2e/a.ts
      src/a.spec.ts src/latest.ts src/app/api/test/route.ts`),
  });
  expect(Object.fromEntries((await scan(root)).files.map((file) => [file.path, file.isTest]))).toEqual({
    'src/a.spec.ts': true,
    'src/app/api/test/route.ts': false,
    'src/checks/a.ts': true,
    'src/e2e/a.ts': true,
    'src/e2e/run.ts': false,
    'src/generated/a.ts': false,
    'src/latest.ts': false,
  });
});

test('a worktree is a project of its own', async () => {
  const root = makeProject({ 'src/a.ts': '' });
  git(root, 'init');
  expect(currentCommit(root)).toBeUndefined();
  git(root, 'add', '.');
  git(root, 'commit', '-m', 'First');
  git(root, 'worktree', 'add', 'side');
  writeFiles(root, { 'chain-map.config.json': '{}' });
  expect(paths((await scan(root)).files)).toEqual(['src/a.ts']);
  expect(findProjectRoot(path.join(root, 'side/src'))).toBe(path.join(root, 'side'));
  expect(currentCommit(path.join(root, 'side'))).toBe(git(root, 'rev-parse', 'HEAD').trim());
});

test('finds the project above a subfolder', () => {
  const root = makeProject({
    'mono/package.json': '{ "workspaces": ["*"] }',
    'one/src/package.json': '{ "type": "module" }',
    ...empty('mono/a/package.json mono/b/chain-map.config.json one/package.json bare/src/a.ts'),
  });
  const found = ['mono/a', 'mono/b', 'one/src', 'bare/src'].map((it) => findProjectRoot(path.join(root, it)));
  expect(found).toEqual(['mono', 'mono/b', 'one', 'bare/src'].map((it) => path.join(root, it)));
});

test('reads every encoding to the same text, and skips what is not source', () => {
  const text = 'export const café = 1;\r\n';
  const wide = (content) => Buffer.from(content, 'utf16le');
  const readable = {
    'utf-8 false': text,
    'utf-8 true': `\uFEFF${text}`,
    'latin1 false': Buffer.from(text, 'latin1'),
    'utf-16le true': wide(`\uFEFF${text}`),
    'utf-16le false': wide(text),
    'utf-16be true': wide(`\uFEFF${text}`).swap16(),
  };
  const others = {
    binary: Buffer.from(Array.from({ length: 256 }, (_, index) => index)),
    minified: 'function a(b){return b};var c=a(1);'.repeat(50),
    'larger than 4 MB': '\n'.repeat(2 ** 22 + 1),
    'unreadable (ENOENT)': null,
  };
  const table = `export const icon = '${'M1 2 '.repeat(900)}\0';`;
  const root = makeProject({ ...readable, ...others, table });
  for (const name of Object.keys(readable)) {
    const [encoding, bom] = name.split(' ');
    expect(readSource(root, name)).toEqual({ text, encoding, bom: bom === 'true', hash: hashFile(root, name) });
  }
  for (const name of Object.keys(others)) {
    expect(readSource(root, name)).toEqual({ skipped: name, hash: hashFile(root, name) });
  }
  expect(readSource(root, 'table').text).toBe(table);
});

test('refuses an include that selects nothing', async () => {
  const root = makeProject({ 'chain-map.config.json': '{ "include": ["scr"] }', 'src/a.ts': '' });
  await expect(scan(root)).rejects.toThrow('chain-map.config.json: include ["scr"] selects no source file.');
});
