import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Database } from '../../src/store/database.ts';
import { originOf } from '../../src/store/origin.ts';
import { builtFile, runCli, runCliJson } from '../support/cli.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { calling, callTo, IS_WINDOWS, runLimited, stateFile, storedCalls, withBuilt } from './support.ts';

const GAP = 'gap:main.ts::main';

/** A project with an annotation, a chain and an answer. */
async function projectInUse() {
  const root = makeProject({ ...calling('east'), 'package.json': '{ "private": true }' });
  const annotate = async () => ({ action: 'Mine.', sideEffects: [], errorConditions: [] });
  await withBuilt(root, async (map) => {
    await map.context.annotate({ provider: { name: 'mine', annotate } });
    await map.context.trace('main', { name: 'journey' });
    await map.outcomes.answer([{ key: GAP, answer: 'scheduled', note: 'nightly' }]);
  });
  // Moved to a folder that this process has never opened, since the driver keeps files open after `close`.
  const copy = makeProject({});
  fs.cpSync(root, copy, { recursive: true });
  runCliJson(copy, ['chains']);
  runCliJson(copy, ['index']);
  return copy;
}

async function expectUserDataIn(root: string) {
  await withBuilt(root, async (map) => {
    expect(await map.context.chains()).toMatchObject([{ name: 'journey', stale: false }]);
    expect((await map.context.build('journey')).chain.map((fn) => fn.do)).toEqual(['Mine.', 'Mine.']);
    expect((await map.outcomes.graph()).entry_points).toMatchObject([{ label: 'nightly' }]);
  });
}

describe.skipIf(IS_WINDOWS)('a disk with no room', () => {
  const runCramped = (root: string, blocks: number, args: string[]) =>
    runLimited(root, [`-f ${blocks}`], [builtFile('cli.js'), ...args]);

  test('fails an update with exit code 2 and a way out, and loses nothing', async () => {
    const root = await projectInUse();
    writeFiles(root, calling('west'));
    expect(runCramped(root, 100, ['callers', 'west'])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('Check that the disk has room'),
    });
    expect(runCramped(root, 0, ['callers', 'west', '--db', ':memory:']).stdout).toContain('1 caller');
    expect(storedCalls(root)).toEqual(callTo('east'));
    writeFiles(root, calling('east'));
    await expectUserDataIn(root);
  });

  test('does not leave the state folder for git to see', () => {
    const root = makeProject(calling('east'));
    expect(runCramped(root, 0, ['index']).status).toBe(2);
    runCliJson(root, ['index']);
    expect(fs.readFileSync(stateFile(root, '.gitignore'), 'utf8')).toBe('*\n');
  });
});

test('a damaged index is rebuilt, with annotations, chains and answers intact', async () => {
  const root = await projectInUse();
  const sound = fs.readFileSync(stateFile(root, 'index.db'));
  for (const bytes of ['', 'garbage '.repeat(999), sound.subarray(0, 50), sound.subarray(0, sound.length / 2)]) {
    const copy = makeProject({});
    fs.cpSync(root, copy, { recursive: true });
    fs.writeFileSync(stateFile(copy, 'index.db'), bytes);
    await expectUserDataIn(copy);
  }
});

describe.skipIf(IS_WINDOWS)('without permission to write', () => {
  const NOBODY = 65534;
  // File modes do not bind root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const runAsUser = (cwd: string, args: string[]) =>
    spawnSync(process.execPath, [builtFile('cli.js'), ...args], { cwd, encoding: 'utf8', ...user });

  test('an index is replaced, and a folder is named as the cause', async ({ skip }) => {
    skip(runAsUser('/', ['--version']).status !== 0, 'only root can read this checkout');
    const root = await projectInUse();
    if (user) spawnSync('chown', ['-R', String(NOBODY), root]);
    fs.chmodSync(stateFile(root, 'index.db'), 0o444);
    expect(runAsUser(root, ['index']).stdout).toMatch(/^Read 1 file/);
    expect(fs.statSync(stateFile(root, 'index.db')).mode & 0o200).toBe(0o200);

    fs.chmodSync(stateFile(root, ''), 0o555);
    const refused = runAsUser(root, ['index']);
    fs.chmodSync(stateFile(root, ''), 0o755);
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('every file in it writable')]);
    await expectUserDataIn(root);
  });
});

test('a store from a newer version is refused each time, and neither file is touched', async () => {
  const root = await projectInUse();
  const newer = makeProject({ ...calling('east'), '.chain-map/.gitignore': '*\n' });
  const changes = {
    'index.db': `UPDATE meta SET value = 'later' WHERE name = 'version';
      PRAGMA user_version = ${originOf(stateFile(newer, 'index.db'))}`,
    'index.user.db': 'PRAGMA user_version = 999',
  };
  for (const [name, sql] of Object.entries(changes)) {
    const db = new Database(stateFile(root, name));
    db.exec(`${sql}; PRAGMA wal_checkpoint(TRUNCATE)`);
    db.close();
    fs.copyFileSync(stateFile(root, name), stateFile(newer, name));
  }
  const contents = () => Object.keys(changes).map((name) => fs.readFileSync(stateFile(newer, name), 'base64'));
  const before = contents();
  for (const args of [['index', '--force'], ['callers', 'east'], ['chains']]) {
    expect(runCli(newer, args)).toMatchObject({ status: 2, stderr: expect.stringContaining('a newer chain-map') });
  }
  expect(contents()).toEqual(before);
});

test("damage to the user's data stops only the commands that need it, and it is never replaced", () => {
  const garbage = 'not a database '.repeat(100);
  const root = makeProject({ ...calling('east'), '.chain-map/index.user.db': garbage });
  expect(runCli(root, ['callers', 'east'])).toMatchObject({ status: 0, stderr: '' });
  expect(runCli(root, ['chains'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/index\.user\.db.*Restore it, or move it away/s),
  });
  expect(fs.readFileSync(stateFile(root, 'index.user.db'), 'utf8')).toBe(garbage);
});
