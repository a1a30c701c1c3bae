import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { remove, rename, verdicts } from '../edit/operations-support.ts';
import { openFolder, openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const manifest = { 'package.json': '{ "private": true, "main": "main.ts" }' };

test('unused code, edits and dead code agree on what text that is not compiled may use', async () => {
  const map = await openProject({
    ...manifest,
    'main.ts': `import { View } from './view'; import './format'; new View();
      import.meta.glob(['./panels/*.ts', '!./panels/old.ts']);`,
    'view.ts': 'export class View { greet() {} wave() {} welcome() {} }',
    'format.ts': 'export function price() {}\nexport function date() {}\nexport function idle() {}',
    'panels/clock.ts': 'export function mount() {}',
    'public/page.js': `function drop() {}\nfunction keep() {}\nlist.innerHTML = '<a onclick="drop(this)">keep</a>';`,
    'mail.mustache': '<p>welcome {{ greet }}</p>',
    'page.cshtml': '<b onclick="wave()"></b>',
    'Cart.riot': '<template>{{ price() }}</template>',
    'Card.weave': `import { date } from '#format';`,
    'tool.py': 'idle()',
  });
  const names = ['greet', 'wave', 'welcome', 'price', 'date', 'idle', 'mount', 'drop', 'keep'];
  const sure = ['welcome', 'idle'];
  const { unused } = await map.analysis.unused();
  const { infrastructure } = await map.outcomes.graph();
  const among = (found: string[]) => names.filter((name) => found.some((it) => it.endsWith(name)));
  const accepted = async (edit) => {
    const answers = await Promise.all(names.map((name) => map.edit.verify(edit(name))));
    return names.filter((_, index) => answers[index].ok);
  };
  expect({
    unused: among(unused.map(({ name }) => name)).filter((it) => it !== 'keep'),
    dead: among(infrastructure.filter((it) => it.classification === 'dead_code').map(({ symbol }) => symbol)),
    deleted: await accepted((name) => remove(name)),
    renamed: await accepted((name) => rename(name, 'next')),
  }).toEqual({ unused: sure, dead: [...sure, 'keep'], deleted: [...sure, 'keep'], renamed: [...sure, 'keep'] });
});

test('a path in a string keeps only the exports that no code uses', async () => {
  const files = {
    ...manifest,
    'main.ts': `import { shared } from './task'; shared(new URL('./task.js', import.meta.url));`,
    'task.ts': 'export function shared(url) {}\nexport function work() {}',
  };
  expect(await verdicts(files, rename('work', 'next'), rename('shared', 'next'))).toEqual([
    'main.ts:1 the path "./task.js" may mean it',
    'accepted',
  ]);
});

test('files that git tracks and the index lacks are searched', async () => {
  const root = makeProject({
    '.gitignore': 'generated\ndist\n',
    'src/prices.ts': 'export function net() {}\nexport function gross() {}\nexport function idle() {}',
    'reports/sales.ts': `import { net } from '@shop/all';`,
    'src/generated/client.ts': `\nimport { gross } from '@shop/all';`,
    'dist/prices.js': 'export function idle() {}',
  });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.invalid', ...args], {
      cwd: root,
      stdio: 'pipe',
    });
  git('init');
  git('add', '--force', '.');
  git('commit', '-m', 'first');
  git('sparse-checkout', 'set', 'src', 'dist');
  const map = await openFolder(root);
  const problemsOf = async (name: string) => {
    const verdict = await map.edit.verify(remove(name));
    return verdict.ok ? [] : verdict.problems.map(({ file, line, message }) => `${file}:${line} ${message}`);
  };
  expect([await problemsOf('net'), await problemsOf('gross'), await problemsOf('idle')]).toEqual([
    ['reports/sales.ts:1 this file is outside the sparse checkout, and mentions "net"'],
    ['src/generated/client.ts:2 this file is tracked but ignored, and mentions "gross"'],
    [],
  ]);
  expect((await map.analysis.unused()).unused.map(({ name }) => name)).toEqual(['idle']);
});

test('a submodule that is not checked out may use the sources around it, and no others', async () => {
  const root = makeProject({
    'server/repo.ts': 'export function insert() {}',
    'client/page.ts': 'export function draw() {}',
  });
  const git = (...args: string[]) => execFileSync('git', args, { cwd: root, stdio: 'pipe' });
  git('init');
  for (const folder of ['server/paid', 'vendor/theme'])
    git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},${folder}`);
  const map = await openFolder(root);
  expect(new Set((await map.analysis.unused()).unused.map(({ file }) => file))).toEqual(new Set(['client/page.ts']));
  expect(await map.edit.verify(remove('insert'))).toMatchObject({
    problems: [{ file: 'server/paid', message: 'this submodule is not checked out, and may use the code around it' }],
  });
});

test('a kept answer is dropped when a file that is not indexed changes', async () => {
  const map = await openProject({ 'a.ts': 'export function price() {}', 'Cart.riot': '<p></p>' });
  expect((await map.graph.callers('price')).outOfSight).toEqual([]);
  writeFiles(map.root, { 'Cart.riot': '<p>\r\n{{ price() }}</p>' });
  expect((await map.graph.callers('price')).outOfSight).toMatchObject([{ file: 'Cart.riot', line: 2 }]);
});

test('a manifest does not put its own entry file in doubt', async () => {
  const files = { ...manifest, 'main.ts': `export * from './api';`, 'api.ts': 'export function total() {}' };
  expect(await verdicts(files, rename('total', 'sum'))).toEqual(['accepted']);
});

test('an answer that was saved in the project uses nothing', async () => {
  const map = await openProject({ ...manifest, 'main.ts': '', 'old.ts': 'export function total() {}' });
  const before = await map.analysis.unused();
  writeFiles(map.root, {
    'report.json': JSON.stringify(before),
    'map.json': JSON.stringify(await map.outcomes.graph()),
  });
  expect(before.unused).toHaveLength(2);
  expect(await map.analysis.unused()).toEqual(before);
});

test('a folder that an alias points at loads nothing, unlike one that a plugin is given', async () => {
  const map = await openProject({
    ...manifest,
    'vite.config.ts': `import path from 'node:path';
      export default {
        resolve: { alias: { '@tools': path.resolve(__dirname, 'shed/tools') } },
        hooks: path.resolve(__dirname, 'shed/hooks'),
      };`,
    'main.ts': `import { dig } from '@tools/spade'; import { hang } from './shed/hooks/wall'; dig(); hang();`,
    'shed/tools/spade.ts': 'export function dig() {}\nexport function sharpen() {}',
    'shed/hooks/wall.ts': 'export function hang() {}\nexport function lower() {}',
  });
  const { unused } = await map.analysis.unused();
  expect(unused.map(({ name }) => name)).toEqual(['sharpen']);
});

test('coverage, a file that the command line names and joined data put no file in doubt', async () => {
  const sure = async (files: Record<string, string>) => {
    const map = await openProject({
      ...manifest,
      'main.ts': '',
      'src/tasks/old.ts': 'export const old = 1;',
      ...files,
    });
    return (await map.edit.verify({ op: 'delete', file: 'src/tasks/old.ts' })).ok;
  };
  const script = (...loads: string[]) => ({
    'tool.js': `const path = require('path');\nconst FILE = process.argv[2];\n${loads.join('\n')}`,
  });
  expect(
    await sure({
      'jest.config.js': `module.exports = { collectCoverageFrom: ['src/**/*.ts'] };`,
      ...script(`require(path.resolve(__dirname, '..', FILE));`, `require(path.join(process.env.HOME, 'a.json'));`),
    }),
  ).toBe(true);
  expect(await sure({ 'jest.config.js': `module.exports = { setupFiles: ['src/**/*.ts'] };` })).toBe(false);
  expect(await sure(script(`require(path.join(process.env.HOME, 'tasks', FILE));`))).toBe(false);
  expect(await sure(script(`require(path.join(process.env.HOME, process.title));`))).toBe(false);
  const named = (name: string) => script(`const file = path.join(process.env.HOME, '${name}');`, 'require(file);');
  expect([await sure(named('new.js')), await sure(named('old.js'))]).toEqual([true, false]);
});
