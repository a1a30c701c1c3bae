import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import type { ChainMap } from '../../src/index.ts';
import { IS_WINDOWS, PATIENTLY } from '../faults/support.ts';
import { builtFile, runCli, runCliJson } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { openFolder } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { addWorktree, commitAll, filesUnder, git, leaveFirstRelease, makeRepository, SHOP } from './git-support.ts';

const ANSWERS = 'chain-map.answers.json';
const provider = { name: 'mine', annotate: async () => ({ action: 'Mine.', sideEffects: [], errorConditions: [] }) };
const chainsOf = async (map: ChainMap) => (await map.context.chains()).map(({ name }) => name);
const shopIn = (root: string) => fs.readFileSync(path.join(root, 'shop.ts'), 'utf8');
const answer = (map: ChainMap) =>
  map.outcomes.answer([{ key: 'gap:shop.ts::buy', answer: 'scheduled', note: 'nightly' }]);

describe('in a git repository', PATIENTLY, () => {
  test.each(['', 'apps/shop/'])('git clean loses nothing of a project at "%s"', async (at) => {
    const top = makeRepository(Object.fromEntries(Object.entries(SHOP).map(([name, text]) => [at + name, text])));
    const root = path.join(top, at);
    const first = await openFolder(root);
    await first.context.annotate({ provider });
    await first.context.trace('buy', { name: 'journey' });
    await first.edit.apply({ op: 'rename', symbol: 'sell', to: 'vend' });
    await answer(first);
    await first.close();
    expect(git(top, 'clean', '-xfd')).toContain(ANSWERS);

    const map = await openFolder(root);
    expect((await map.context.build('journey')).chain.map((fn) => fn.do)).toEqual(['Mine.', 'Mine.']);
    expect((await map.outcomes.graph()).entry_points).toMatchObject([{ label: 'nightly' }]);
    expect(await map.context.invalidate()).toMatchObject({ added: [{ id: 'shop.ts::vend' }] });
    await map.edit.rollback();
    expect(shopIn(root)).toBe(SHOP['shop.ts']);
  });

  test('answers that were committed, or emptied, are not put back', async () => {
    const root = makeRepository(SHOP);
    const map = await openFolder(root);
    await answer(map);
    commitAll(root);
    git(root, 'checkout', 'HEAD~');
    await map.runtime.index();
    expect(fs.existsSync(path.join(root, ANSWERS))).toBe(false);

    await map.outcomes.answer([{ key: 'gap:shop.ts::buy', answer: 'scheduled', note: 'weekly' }]);
    writeFiles(root, { [ANSWERS]: '' });
    await map.runtime.index();
    writeFiles(root, { [ANSWERS]: null });
    await map.runtime.index();
    expect(fs.existsSync(path.join(root, ANSWERS))).toBe(false);
  });

  test('worktrees share chains and annotations, but not the journal or the checkpoint', async () => {
    const root = makeRepository(SHOP);
    const side = addWorktree(root);
    const [main, other] = [await openFolder(root), await openFolder(side)];
    await main.runtime.index();
    await other.context.annotate({ provider });
    await other.context.trace('buy', { name: 'journey' });
    await other.edit.apply({ op: 'rename', symbol: 'sell', to: 'vend' });
    expect((await other.context.invalidate()).added).toHaveLength(1);
    expect(await main.context.invalidate()).toMatchObject({ added: [], removed: [] });
    await expect(main.edit.rollback()).rejects.toThrow('no change to undo');
    await other.close();
    git(root, 'worktree', 'remove', '--force', side);
    expect((await main.context.build('journey')).chain.map((fn) => fn.do)).toEqual(['Mine.', 'Mine.']);
  });

  test('projects of one repository, and a submodule, stay apart', async () => {
    const top = makeRepository({ ...SHOP, 'a/api/shop.ts': SHOP['shop.ts'], 'b/api/shop.ts': SHOP['shop.ts'] });
    git(top, 'submodule', 'add', makeRepository(SHOP), 'lib');
    const names = ['.', 'a/api', 'b/api', 'lib'];
    for (const name of names) await (await openFolder(path.join(top, name))).context.trace('shop.ts::buy', { name });
    for (const name of names) {
      fs.rmSync(path.join(top, name, '.chain-map'), { recursive: true });
      expect(await chainsOf(await openFolder(path.join(top, name)))).toEqual([name]);
    }
  });

  test('--db keeps the data beside its index, and takes none from .chain-map', () => {
    const root = makeRepository(SHOP);
    leaveFirstRelease(root, 'seller');
    const before = filesUnder(root);
    const db = path.join(makeProject({}), 'app.db');
    runCliJson(root, ['trace', 'buy', '--db', db]);
    expect(runCli(root, ['chains', '--db', ':memory:']).stdout).not.toContain('journey');
    expect(fs.existsSync(db.replace('app.db', 'app.user.db'))).toBe(true);
    expect(filesUnder(root)).toEqual(before);
  });

  test('an open project follows a git init', async () => {
    const map = await openFolder(makeProject(SHOP));
    await map.context.trace('buy', { name: 'early' });
    git(map.root, 'init');
    await map.context.trace('sell', { name: 'late' });
    fs.rmSync(path.join(map.root, '.chain-map'), { recursive: true });
    expect(await chainsOf(map)).toEqual(['early', 'late']);
  });
});

describe.skipIf(IS_WINDOWS)('the loss of .chain-map', PATIENTLY, () => {
  test('does not stop an MCP server, which makes it again', async () => {
    const root = makeRepository(SHOP);
    const { call } = await connectMcp(root);
    expect(await call('find_code', { name: 'buy' })).toContain('shop.ts');
    git(root, 'clean', '-xfd');
    writeFiles(root, { 'shop.ts': 'export function rent() {}\n' });
    expect(await call('find_code', { name: 'rent' })).toContain('shop.ts');
    expect(runCliJson(root, ['index'])).toMatchObject({ updated: false });
  });

  test('outside git does not send later chains to a deleted file', async () => {
    const map = await openFolder(makeProject(SHOP), { watch: true });
    await map.context.trace('buy', { name: 'early' });
    fs.rmSync(path.join(map.root, '.chain-map'), { recursive: true });
    await map.context.trace('sell', { name: 'late' });
    expect(await chainsOf(await openFolder(map.root))).toEqual(['late']);
  });
});

test.skipIf(IS_WINDOWS)(
  'with a read-only .git, work goes on in .chain-map and joins the rest later',
  PATIENTLY,
  ({ skip }) => {
    // File modes do not bind root.
    const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
    const root = makeRepository(SHOP);
    const options = { cwd: root, encoding: 'utf8', env: { ...process.env, HOME: root }, ...user } as const;
    const run = (...args: string[]) => spawnSync(process.execPath, [builtFile('cli.js'), ...args], options);
    if (user) spawnSync('chown', ['-R', String(user.uid), root]);
    skip(run('--version').status !== 0, 'only root can read this checkout');
    run('trace', 'buy', '--name', 'early');
    run('rename', 'tax', 'duty', '--apply');
    spawnSync('chmod', ['-R', 'a-w', path.join(root, '.git')]);
    const results = [run('trace', 'sell', '--name', 'late'), run('rename', 'duty', 'levy', '--apply'), run('chains')];
    spawnSync('chmod', ['-R', 'u+w', path.join(root, '.git')]);
    expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
    expect(results[2]?.stdout).toMatch(/early.*late/s);

    expect([run('undo').status, run('undo').status, shopIn(root)]).toEqual([0, 0, SHOP['shop.ts']]);
    fs.rmSync(path.join(root, '.chain-map'), { recursive: true });
    expect(run('chains').stdout).toMatch(/early.*late/s);
  },
);
