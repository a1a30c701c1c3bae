import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { updateIndex } from '../../src/indexing/update.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { callsIn, contentsOf, freshContents, openStore } from './support.ts';

const calling = (name) => `import { east, west } from './ways';\nexport function main() { ${name}(); }\n`;
const FILES = {
  'main.ts': calling('east'),
  'ways.ts': 'export function east(): void {}\nexport function west(): void {}\n',
  'alone.ts': 'export const alone = 1;\n',
};
const EAST = ['main.ts::main -> ways.ts::east'];
const WEST = ['main.ts::main -> ways.ts::west'];

async function indexed(files = FILES) {
  const root = makeProject(files);
  const store = openStore(root);
  const report = await updateIndex(store, root);
  return { root, store, report, update: (options?) => updateIndex(store, root, options) };
}

describe('the report', () => {
  test('says what was read, skipped and warned about, and says the same of an unchanged tree', async () => {
    const { report, update } = await indexed({
      ...FILES,
      'blob.ts': new Uint8Array(99).fill(1),
      'bad.ts': 'let = = ;',
    });
    expect(report).toEqual({
      updated: true,
      files: { total: 4, read: 4, removed: 0 },
      linked: 4,
      skipped: [{ path: 'blob.ts', reason: 'binary' }],
      warnings: expect.arrayContaining([expect.stringMatching(/^bad\.ts: line 1/)]),
      symbols: 8,
      calls: { project: 1, library: 0, builtIn: 0, unresolved: 0 },
      durationMs: expect.any(Number),
    });
    const events = [];
    expect(await update({ onProgress: (event) => events.push(event) })).toEqual({
      ...report,
      updated: false,
      files: { total: 4, read: 0, removed: 0 },
      linked: 0,
      durationMs: expect.any(Number),
    });
    expect(events).toEqual([]);
  });

  test('a project with no files has an empty index', async () => {
    const { store, report, update } = await indexed({});
    expect(report.files).toEqual({ total: 0, read: 0, removed: 0 });
    expect(store.graph.allSymbols()).toEqual([]);
    expect((await update()).updated).toBe(false);
  });
});

describe('what is read again', () => {
  test('an edited body, but not a file that was only touched; everything when forced', async () => {
    const { root, store, update } = await indexed();
    writeFiles(root, FILES);
    expect((await update()).updated).toBe(false);
    writeFiles(root, { 'ways.ts': FILES['ways.ts'].replace('{}', '{ west(); }'), 'alone.ts': null });
    expect((await update()).files).toEqual({ total: 2, read: 1, removed: 1 });
    const contents = contentsOf(store);
    expect(contents).toEqual(await freshContents(root));
    expect((await update({ force: true })).files).toEqual({ total: 2, read: 2, removed: 0 });
    expect(contentsOf(store)).toEqual(contents);
  });

  test('an edit that keeps the size and the modification time', async () => {
    const root = makeProject(FILES);
    const store = openStore(root);
    for (const [name, calls] of [
      ['east', EAST],
      ['west', WEST],
    ]) {
      writeFiles(root, { 'main.ts': calling(name) });
      fs.utimesSync(path.join(root, 'main.ts'), 1000, 1000);
      await updateIndex(store, root);
      expect(callsIn(store)).toEqual(calls);
    }
  });

  test('a file whose import finds or loses an asset', async () => {
    const { root, store, update } = await indexed({ ...FILES, 'page.ts': "import './page.css';" });
    for (const [content, kind] of [
      ['a {}', 'asset'],
      [null, 'missing'],
    ]) {
      writeFiles(root, { 'page.css': content });
      expect((await update()).files.read).toBe(1);
      expect(store.graph.imports('page.ts').map(({ target }) => target)).toEqual([{ kind }]);
    }
  });

  test('a file that stops being source, and one in UTF-16 that an edited file relies on', async () => {
    const utf16 = Buffer.from(`\uFEFF${FILES['ways.ts']}`, 'utf16le');
    const { root, store, update } = await indexed({ ...FILES, 'ways.ts': utf16 });
    writeFiles(root, { 'main.ts': calling('west'), 'alone.ts': new Uint8Array(99).fill(1) });
    expect((await update()).files).toEqual({ total: 2, read: 1, removed: 1 });
    expect(callsIn(store)).toEqual(WEST);
    expect(contentsOf(store)).toEqual(await freshContents(root));
  });

  test('a file that was edited during an update, even if the edit is then undone', async () => {
    const root = makeProject(FILES);
    const store = openStore(root);
    const onProgress = ({ message }) => {
      if (message === 'Starting the compiler') writeFiles(root, { 'main.ts': calling('west') });
    };
    await updateIndex(store, root, { onProgress });
    expect(callsIn(store)).toEqual(WEST);
    writeFiles(root, { 'main.ts': calling('east') });
    await updateIndex(store, root);
    expect(callsIn(store)).toEqual(EAST);
  });
});

describe('an update is all or nothing', () => {
  test('cancelling leaves the old index, and the next update succeeds', async () => {
    const { root, store, update } = await indexed();
    writeFiles(root, { 'main.ts': calling('west') });
    const controller = new AbortController();
    const statuses = new Set();
    const onProgress = ({ status, message }) => {
      statuses.add(status);
      if (message === 'Writing the index') controller.abort();
    };
    await expect(update({ force: true, signal: controller.signal, onProgress })).rejects.toMatchObject({
      code: 'cancelled',
    });
    expect([...statuses]).toEqual(['started', 'progress', 'failed']);
    expect(callsIn(store)).toEqual(EAST);
    await update();
    expect(callsIn(store)).toEqual(WEST);
  });

  test('a failure halfway through writing leaves the old index', async () => {
    const { root, store, update } = await indexed();
    const contents = contentsOf(store);
    store.index.exec("CREATE TRIGGER fault BEFORE INSERT ON edges BEGIN SELECT RAISE(ABORT, 'fault'); END");
    writeFiles(root, { 'main.ts': calling('west'), 'alone.ts': null });
    await expect(update()).rejects.toMatchObject({ code: 'database' });
    expect(contentsOf(store)).toEqual(contents);
  });

  test('of several updates at once, one does the work while readers see the old index', async () => {
    const { root, store, update } = await indexed();
    const [other, reader] = [openStore(root), openStore(root)];
    writeFiles(root, { 'main.ts': calling('west') });
    const seen = new Set();
    const onProgress = ({ status }) => status === 'progress' && seen.add(callsIn(reader).join());
    const reports = await Promise.all([update({ onProgress }), update(), updateIndex(other, root, { onProgress })]);
    expect(reports.filter(({ updated }) => updated)).toHaveLength(1);
    expect([...seen]).toEqual(EAST);
    expect([store, other, reader].map(callsIn)).toEqual([WEST, WEST, WEST]);
  });
});

describe("an unusable index is rebuilt, and the user's data stays", () => {
  // A new file with no log beside it, as it is found when no process has the index open.
  const rewrite = (change) => (_store, file) => {
    const bytes = fs.readFileSync(file);
    for (const suffix of ['', '-wal', '-shm']) fs.rmSync(file + suffix, { force: true });
    fs.writeFileSync(file, change(bytes));
  };
  test.each([
    ['garbage', rewrite(() => 'garbage '.repeat(999))],
    ['truncated', rewrite((bytes) => bytes.subarray(0, bytes.length / 2))],
    ['overwritten after its first page', rewrite((bytes) => bytes.fill(0xff, 16384))],
    ['from another version', (store) => store.index.exec("UPDATE meta SET value = 'other' WHERE name = 'version'")],
  ])('%s', async (_name, damage) => {
    const { root, store } = await indexed();
    store.user.exec("CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine')");
    damage(store, store.indexPath);
    store.close();
    const reopened = openStore(root);
    expect((await updateIndex(reopened, root)).files.read).toBe(3);
    expect(callsIn(reopened)).toEqual(EAST);
    expect(reopened.user.all('SELECT text FROM notes')).toEqual([{ text: 'mine' }]);
  });
});
