import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/store/database.ts';
import { Store } from '../../src/store/store.ts';
import { openUserDatabase } from '../../src/store/user-database.ts';
import { makeProject } from '../support/project.ts';

function open(root, db?) {
  const store = Store.open(root, db);
  onTestFinished(() => store.close());
  return store;
}

function filesIn(root, folder) {
  return fs
    .readdirSync(path.join(root, folder))
    .filter((name) => !/-(wal|shm)$/.test(name))
    .sort();
}

describe('where state is kept', () => {
  test('the default folder ignores itself, and the user database appears only when it is used', () => {
    const root = makeProject({});
    const store = open(root);
    expect(fs.readFileSync(path.join(root, '.chain-map/.gitignore'), 'utf8')).toBe('*\n');
    expect(store.hasUserData).toBe(false);
    expect(store.user.get('PRAGMA journal_mode')).toEqual({ journal_mode: 'wal' });
    expect(store.index.get('PRAGMA journal_mode')).toEqual({ journal_mode: 'wal' });
    store.close();
    expect(filesIn(root, '.chain-map')).toEqual(['.gitignore', 'index.db', 'index.db-origin', 'index.user.db']);
  });

  test('a chosen path gets both databases and nothing else', () => {
    const root = makeProject({});
    const store = open(root, path.join(root, 'deep/er/app.db'));
    store.user.exec('SELECT 1');
    store.close();
    expect(fs.readdirSync(root)).toEqual(['deep']);
    expect(filesIn(root, 'deep/er')).toEqual(['app.db', 'app.user.db']);
  });

  test(':memory: leaves nothing on disk', () => {
    const root = makeProject({});
    open(root, ':memory:').user.exec('CREATE TABLE kept (a)');
    expect(fs.readdirSync(root)).toEqual([]);
  });
});

describe('a path that is not an index', () => {
  test("someone else's database and an ordinary file are refused untouched", () => {
    const root = makeProject({ 'package.json': '{ "name": "an-ordinary-file" }' });
    const other = new Database(path.join(root, 'shop.db'));
    other.exec('CREATE TABLE orders (id)');
    other.close();
    for (const name of ['shop.db', 'package.json']) {
      const file = path.join(root, name);
      const bytes = fs.readFileSync(file);
      expect(() => Store.open(root, file)).toThrow(`${file} is not a chain-map index`);
      expect(fs.readFileSync(file)).toEqual(bytes);
    }
  });

  test('a folder, or a path under a file, is a database error', () => {
    const root = makeProject({ 'src/a.ts': '' });
    for (const name of ['src', 'src/a.ts/index.db']) {
      expect(() => Store.open(root, path.join(root, name))).toThrow(
        expect.objectContaining({ name: 'DatabaseError', reason: 'unavailable' }),
      );
    }
  });
});

describe("migrations of the user's data", () => {
  const first = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine')";
  const second = 'ALTER TABLE notes ADD COLUMN stars DEFAULT 0';

  function savedAt(...migrations) {
    const file = path.join(makeProject({}), 'index.user.db');
    openUserDatabase(file, migrations).close();
    return file;
  }

  function notesIn(file, ...migrations) {
    const db = openUserDatabase(file, migrations);
    try {
      return db.all('SELECT * FROM notes');
    } finally {
      db.close();
    }
  }

  test('only the missing ones run, and the data stays', () => {
    const file = savedAt(first);
    expect(notesIn(file, first, second)).toEqual([{ text: 'mine', stars: 0 }]);
    expect(notesIn(file, first, second)).toEqual([{ text: 'mine', stars: 0 }]);
  });

  test('one that fails undoes those before it', () => {
    const file = savedAt(first);
    expect(() => notesIn(file, first, second, 'DROP TABLE missing')).toThrow(
      expect.objectContaining({ reason: 'migration_failed' }),
    );
    expect(notesIn(file, first)).toEqual([{ text: 'mine' }]);
  });

  test('data from a newer version is refused untouched', () => {
    const file = savedAt(first, second);
    const bytes = fs.readFileSync(file);
    expect(() => notesIn(file, first)).toThrow('was written by a newer chain-map');
    expect(fs.readFileSync(file)).toEqual(bytes);
  });

  test('damaged data is reported and never replaced', () => {
    const garbage = 'not a database '.repeat(100);
    const root = makeProject({ '.chain-map/index.user.db': garbage });
    expect(() => open(root).user).toThrow(expect.objectContaining({ reason: 'corruption' }));
    expect(fs.readFileSync(path.join(root, '.chain-map/index.user.db'), 'utf8')).toBe(garbage);
  });
});

test('a full disk is named as the cause, and the write is undone', async () => {
  const store = open(makeProject({}));
  store.index.exec('CREATE TABLE t (a); PRAGMA max_page_count = 4');
  const writing = store.write(async () =>
    store.index.exec('INSERT INTO t VALUES (1); INSERT INTO t VALUES (zeroblob(1e6))'),
  );
  await expect(writing).rejects.toMatchObject({ code: 'database', reason: 'disk_full' });
  expect(store.index.all('SELECT * FROM t')).toEqual([]);
});

test("another program's database in the place of the user's is refused and left as it was", () => {
  const root = makeProject({});
  const file = path.join(root, 'app.user.db');
  const other = new Database(file);
  other.exec('CREATE TABLE people (name TEXT)');
  other.close();
  const bytes = fs.readFileSync(file);
  expect(() => open(root, path.join(root, 'app.db')).user).toThrow("is not chain-map's");
  expect(fs.readFileSync(file)).toEqual(bytes);
});
