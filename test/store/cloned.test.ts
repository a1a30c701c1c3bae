// A clone decides what .chain-map holds, and must not decide what is written.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Database } from '../../src/store/database.ts';
import { IS_WINDOWS, PATIENTLY } from '../faults/support.ts';
import { runCli } from '../support/cli.ts';
import { openFolder } from '../support/open.ts';
import { makeProject } from '../support/project.ts';
import { commitAll, filesUnder, git, leaveFirstRelease, makeRepository, SHOP } from './git-support.ts';

const FILES = ['.gitignore', 'view.html', 'cwa.json', 'index.db-lock', 'index.db-seal', 'index.commits/.gitignore']
  .concat(['index.db', 'index.user.db'].flatMap((name) => [name, `${name}-wal`, `${name}-shm`, `${name}-journal`]))
  .concat(['journal/lock']);

/** Links at `names`, and the folder outside that they lead into. Every other link to a file leads nowhere yet. */
function link(root: string, names: string[], isFolder: boolean) {
  const outside = makeProject({ precious: 'mine' });
  for (const [at, name] of names.entries()) {
    const file = path.join(root, '.chain-map', name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.symlinkSync(isFolder ? outside : path.join(outside, at % 2 ? 'precious' : `new-${at}`), file);
  }
  return () =>
    expect([fs.readdirSync(outside), fs.readFileSync(`${outside}/precious`, 'utf8')]).toEqual([['precious'], 'mine']);
}

const LAYOUTS: [string, string[], boolean][] = [
  ['the folder', [''], true],
  ['its folders', ['journal', 'index.commits', 'index.plans'], true],
  ['its files', FILES, false],
];

describe.skipIf(IS_WINDOWS)('symbolic links', PATIENTLY, () => {
  test.each(LAYOUTS)('as %s: a repository works, and nothing is written through them', (_name, names, isFolder) => {
    const root = makeRepository(SHOP);
    const expectUntouched = link(root, names, isFolder);
    commitAll(root);
    for (const command of ['trace buy', 'view', 'sync-cwa', 'rename tax duty --apply', 'diff', 'undo']) {
      expect(runCli(root, command.split(' ')), command).toMatchObject({ status: 0 });
    }
    expectUntouched();
    expect(git(root, 'status', '--porcelain', '--ignored')).toBe('');
  });

  test.each(LAYOUTS)('as %s: outside git they are refused by name', (_name, names, isFolder) => {
    const root = makeProject(SHOP);
    const expectUntouched = link(root, names, isFolder);
    for (const command of ['index', 'view --db :memory:', 'rename tax duty --apply --db :memory:']) {
      expect(runCli(root, command.split(' '))).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('is a link'),
      });
    }
    expectUntouched();
  });

  test('that a checkout brings later are avoided too', async () => {
    const map = await openFolder(makeRepository(SHOP));
    await map.runtime.index();
    fs.rmSync(path.join(map.root, '.chain-map'), { recursive: true });
    const expectUntouched = link(map.root, [''], true);
    expect(await map.runtime.index()).toMatchObject({ files: { total: 1 } });
    expectUntouched();
  });
});

test('a journal and a database that git tracks are not acted on until the user says so', PATIENTLY, () => {
  const root = makeRepository(SHOP);
  leaveFirstRelease(root, 'buyer');
  commitAll(root);
  const listed = runCli(root, ['chains']);
  expect(listed).toMatchObject({ status: 0, stderr: expect.stringContaining('git tracks it') });
  expect(listed.stdout).not.toContain('journey');
  expect(runCli(root, ['undo']).stderr).toContain('no change to undo');
  expect(git(root, 'status', '--porcelain')).toBe('');
  expect(Object.keys(filesUnder(path.join(root, '.git/chain-map/journal')))).toEqual(['lock']);

  git(root, 'rm', '-r', '--cached', '.chain-map');
  expect(runCli(root, ['chains']).stdout).toContain('journey');
});

test('an index and snapshots that were made elsewhere are not used', PATIENTLY, () => {
  const root = makeRepository(SHOP);
  const state = path.join(root, '.chain-map');
  const snapshots = () => fs.readdirSync(path.join(state, 'index.commits')).filter((name) => name.endsWith('.gz'));
  function onIndex(sql: string) {
    const db = new Database(path.join(state, 'index.db'));
    const rows = db.all(sql);
    db.close();
    return rows;
  }
  const afterDiff = () => {
    expect(runCli(root, ['diff', 'HEAD']).status).toBe(0);
    return [onIndex("SELECT name FROM sqlite_schema WHERE name = 'planted'").length, snapshots().length];
  };
  afterDiff();
  onIndex('CREATE TABLE planted (value)');
  expect(afterDiff()).toEqual([1, 1]);

  const shipped = makeProject({});
  fs.cpSync(state, shipped, { recursive: true });
  fs.rmSync(state, { recursive: true });
  fs.cpSync(shipped, state, { recursive: true, preserveTimestamps: true });
  expect(afterDiff()).toEqual([0, 2]);
});
