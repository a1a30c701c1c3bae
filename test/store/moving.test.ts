// What the first release stored in .chain-map reaches git's directory whole.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { Database } from '../../src/store/database.ts';
import { tryProcessLock } from '../../src/store/process-lock.ts';
import { IS_WINDOWS, PATIENTLY, startCli, startNode } from '../faults/support.ts';
import { builtFile, runCli } from '../support/cli.ts';
import { openFolder } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { addWorktree, filesUnder, git, leaveFirstRelease, makeRepository, SHOP } from './git-support.ts';

const shopIn = (root: string) => fs.readFileSync(path.join(root, 'shop.ts'), 'utf8');

function usedRepository(fixture: 'buyer' | 'seller' = 'buyer') {
  const root = makeRepository(SHOP);
  leaveFirstRelease(root, fixture);
  return root;
}

function rowsOf(file: string) {
  const db = new Database(file);
  const tables = ['chains', 'chain_members', 'annotations', 'checkpoint'];
  const rows = tables.map((table) => db.all(`SELECT * FROM ${table} ORDER BY 1, 2`));
  db.close();
  return rows;
}

const keptRows = (root: string) => rowsOf(path.join(root, '.git/chain-map/user.db'));
const firstRows = (fixture?: 'seller') => rowsOf(path.join(usedRepository(fixture), '.chain-map/index.user.db'));

/** The pending change is taken back by opening, and the one before it by an undo. */
async function expectWhole(root: string, rows = firstRows()) {
  const map = await openFolder(root);
  await map.edit.rollback();
  await expect(map.edit.rollback()).rejects.toThrow('no change to undo');
  await map.close();
  expect(shopIn(root)).toBe(SHOP['shop.ts']);
  expect(keptRows(root)).toEqual(rows);
}

describe('the first use', PATIENTLY, () => {
  test('moves rows that are still in the log, and a journal with a pending change', async () => {
    const root = usedRepository();
    expect(firstRows().every((rows) => rows.length > 0)).toBe(true);
    expect(runCli(root, ['index']).stderr).toContain('has been rolled back');
    expect(fs.readdirSync(path.join(root, '.chain-map')).join()).not.toMatch(/user|journal/);
    git(root, 'clean', '-xfd');
    await expectWhole(root);
  });

  test('is safe in several processes at once', async () => {
    const root = usedRepository();
    const ended = await Promise.all([1, 2, 3].map(() => startCli(root, ['chains']).ended));
    for (const { status, stdout } of ended) expect([status, stdout]).toEqual([0, expect.stringContaining('journey')]);
    git(root, 'clean', '-xfd');
    await expectWhole(root);
  });

  test.skipIf(IS_WINDOWS)('survives a kill before any step', { timeout: 300_000 }, async () => {
    const [template, rows] = [usedRepository(), firstRows()];
    const killer = pathToFileURL(path.join(import.meta.dirname, 'kill-at.mjs')).href;
    let step = 1;
    for (; ; step++) {
      const root = makeProject({});
      fs.cpSync(template, root, { recursive: true });
      const { signal, status } = await startNode(root, [
        '--import',
        `${killer}?${step}`,
        builtFile('cli.js'),
        'agent',
        'status',
      ]).ended;
      await expectWhole(root, rows);
      if (signal !== null) continue;
      expect(status).toBe(0);
      break;
    }
    expect(step).toBeGreaterThan(30);
  });

  test('merges a second worktree into what is there, and keeps both chains of one name', async () => {
    const root = usedRepository();
    const side = addWorktree(root);
    leaveFirstRelease(side, 'seller');
    runCli(root, ['chains']);
    expect(runCli(side, ['chains']).stderr).toContain('"journey@side"');
    const chains = await (await openFolder(root)).context.chains();
    expect(chains.map(({ name, entryPoint }) => `${name} ${entryPoint}`)).toEqual([
      'buyer shop.ts::tax',
      'journey shop.ts::buy',
      'journey@side shop.ts::sell',
      'seller shop.ts::tax',
    ]);
    const [buyer, seller] = [firstRows(), firstRows('seller')];
    expect(keptRows(root)[2]).toEqual(expect.arrayContaining([...(buyer[2] ?? []), ...(seller[2] ?? [])]));
    expect(rowsOf(path.join(root, '.git/worktrees/side/chain-map/user.db'))[3]).toEqual(seller[3]);
  });

  test('leaves a database that is in use, takes what is added later, and brings no removed chain back', async () => {
    const root = usedRepository('seller');
    const server = new Database(path.join(root, '.chain-map/index.user.db'));
    server.get('SELECT * FROM chains');
    expect(runCli(root, ['chains', '--remove', 'seller']).status).toBe(0);
    server.exec("INSERT INTO chains VALUES ('later', 'shop.ts::buy', '[]', '2030', NULL, NULL)");
    server.close();
    runCli(root, ['index']);
    expect(keptRows(root)[0]).toMatchObject([{ name: 'journey' }, { name: 'later' }]);
  });

  test('leaves the pending change of a live process alone', () => {
    const root = usedRepository();
    const journal = path.join(root, '.chain-map/journal');
    const before = filesUnder(journal);
    const release = tryProcessLock(path.join(journal, 'lock'));
    expect(runCli(root, ['index'])).toMatchObject({ status: 0, stderr: '' });
    release?.();
    expect([shopIn(root), filesUnder(journal)]).toEqual([expect.stringContaining('levy'), before]);
  });

  test('leaves a damaged database untouched, and names it', () => {
    const root = makeRepository(SHOP);
    writeFiles(root, { '.chain-map/index.user.db': 'not a database '.repeat(100) });
    expect(runCli(root, ['callers', 'tax']).status).toBe(0);
    expect(runCli(root, ['chains'])).toMatchObject({ status: 2, stderr: expect.stringContaining('Restore it') });
    expect(fs.statSync(path.join(root, '.chain-map/index.user.db')).size).toBe(1500);
  });
});
