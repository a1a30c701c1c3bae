import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { applyChanges, listTransactions, recover, undo } from '../../src/edit/transaction/index.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { AFTER, BEFORE, change, CHANGES, files, treeOf } from './faults/sample.ts';
import { beforeEachStep } from './faults/steps.mjs';

const onUnix = test.skipIf(process.platform === 'win32');

test('changes are listed, and undone last first or by id', async () => {
  const root = makeProject(files(BEFORE));
  await expect(undo(root)).rejects.toThrow('There is no change to undo.');
  const first = await applyChanges(root, 'Shout', CHANGES);
  expect(first).toMatchObject({ summary: 'Shout', files: CHANGES.map((it) => it.path), status: 'applied' });
  const second = await applyChanges(root, 'Add x', [change('x.txt', undefined, '')]);
  const third = await applyChanges(root, 'Add y', [change('new/y.txt', undefined, 'y')]);
  expect(listTransactions(root)).toEqual([third, second, first]);

  expect(await undo(root, second.id)).toEqual({ ...second, status: 'undone' });
  await expect(undo(root, second.id)).rejects.toThrow('has already been undone');
  await expect(undo(root, '../x')).rejects.toThrow('No applied change has the id "../x".');
  expect([(await undo(root)).id, (await undo(root)).id]).toEqual([third.id, first.id]);
  expect(treeOf(root)).toEqual(BEFORE);
  expect(fs.readFileSync(path.join(root, '.chain-map/.gitignore'), 'utf8')).toBe('*\n');
});

test('undo refuses to lose later work, but accepts a file that was restored by hand', async () => {
  const root = makeProject(files(BEFORE));
  await applyChanges(root, 'Shout', CHANGES);
  writeFiles(root, { 'new/deep/c.txt': 'mine', 'z.txt': null });
  const edited = treeOf(root);
  await expect(undo(root)).rejects.toMatchObject({ code: 'edit_conflict', files: ['new/deep/c.txt', 'z.txt'] });
  expect(treeOf(root)).toEqual(edited);

  writeFiles(root, { 'new/deep/c.txt': 'made\n', 'z.txt': BEFORE['z.txt'], 'new/mine.txt': 'mine' });
  await undo(root);
  expect(treeOf(root)).toEqual({ ...BEFORE, 'new/': '', 'new/mine.txt': 'mine' });
});

test('a file that is not as expected is a conflict, even if it changes at the last moment', async () => {
  const work = { 'a.txt': 'mine', 'new/deep/c.txt': 'mine' };
  const early = makeProject({ ...files(BEFORE), ...work });
  await expect(applyChanges(early, 'Shout', CHANGES)).rejects.toMatchObject({ files: Object.keys(work) });
  expect(files(treeOf(early))).toEqual({ ...files(BEFORE), ...work });

  const root = makeProject(files(BEFORE));
  const stop = beforeEachStep((call, args) => {
    if (call === 'rename' && args[1].endsWith('b.txt')) writeFiles(root, { 'z.txt': 'mine' });
  });
  await expect(applyChanges(root, 'Shout', CHANGES).finally(stop)).rejects.toMatchObject({ files: ['z.txt'] });
  expect(treeOf(root)).toEqual({ ...BEFORE, 'z.txt': 'mine' });
  expect(listTransactions(root)).toEqual([]);
});

onUnix('a file keeps its mode when it moves, and when its removal is undone', async () => {
  const root = makeProject({ 'bin/run.sh': 'run', 'bin/key': 'key' });
  const modeOf = (file: string) => fs.statSync(path.join(root, file)).mode & 0o777;
  fs.chmodSync(path.join(root, 'bin/run.sh'), 0o755);
  fs.chmodSync(path.join(root, 'bin/key'), 0o600);
  const moved = { ...change('run.sh', undefined, 'run'), from: 'bin/run.sh' };
  await applyChanges(root, 'Tidy', [
    change('bin/run.sh', 'run', undefined),
    change('bin/key', 'key', undefined),
    moved,
  ]);
  expect([treeOf(root), modeOf('run.sh')]).toEqual([{ 'run.sh': 'run' }, 0o755]);
  await undo(root);
  expect([modeOf('bin/run.sh'), modeOf('bin/key')]).toEqual([0o755, 0o600]);
});

test('only a change that removes a file is journalled in the newer format', async () => {
  const root = makeProject({ 'a.txt': 'a' });
  const formatOf = async (...changes: typeof CHANGES) => {
    const { id } = await applyChanges(root, 'Change', changes);
    return /"format":(\d)/.exec(fs.readFileSync(path.join(root, `.chain-map/journal/${id}.applied`), 'utf8'))?.[1];
  };
  expect([await formatOf(change('a.txt', 'a', 'b')), await formatOf(change('a.txt', 'b', undefined))]).toEqual([
    '1',
    '2',
  ]);
});

test('a pending change holds back others, and can be committed or rolled back', async () => {
  const root = makeProject(files(BEFORE));
  const failed = await applyChanges(root, 'Shout', CHANGES, { pending: true });
  await recover(root);
  expect([treeOf(root), listTransactions(root)]).toEqual([AFTER, []]);
  const impatient = new AbortController();
  await expect(
    undo(root, undefined, { signal: impatient.signal, onProgress: () => impatient.abort() }),
  ).rejects.toThrow('Cancelled.');
  const waiting = applyChanges(root, 'Shout again', CHANGES, { pending: true });
  await failed.rollback();
  const passed = await waiting;
  const transaction = await passed.commit();
  await passed.rollback();
  expect([treeOf(root), listTransactions(root)]).toEqual([AFTER, [transaction]]);
});

test('a rollback spares what was edited meanwhile, and works if the journal has been cleaned away', async () => {
  const root = makeProject(files(BEFORE));
  const pending = await applyChanges(root, 'Shout', CHANGES, { pending: true });
  writeFiles(root, { 'a.txt': 'mine' });
  fs.rmSync(path.join(root, '.chain-map/journal/open'), { recursive: true });
  fs.rmSync(path.join(root, `.chain-map/journal/${pending.id}.pending`));
  await expect(pending.rollback()).rejects.toMatchObject({ code: 'edit_conflict', files: ['a.txt'] });
  expect(treeOf(root)).toEqual({ ...BEFORE, 'a.txt': 'mine' });
});

test('a file that is rolled back is newer than it was, so that builds notice', async () => {
  const root = makeProject(files(BEFORE));
  fs.utimesSync(path.join(root, 'a.txt'), 1000, 1000);
  await (await applyChanges(root, 'Shout', CHANGES, { pending: true })).rollback();
  expect(fs.statSync(path.join(root, 'a.txt')).mtimeMs).toBeGreaterThan(1_000_000);
});

onUnix('modes are kept, and a private file stays private in the journal', async () => {
  const root = makeProject(files(BEFORE));
  const modes = { 'a.txt': 0o755, 'lib/b.txt': 0o444, 'z.txt': 0o600 };
  const modeOf = (file: string) => fs.statSync(path.join(root, file)).mode & 0o777;
  for (const [file, mode] of Object.entries(modes)) fs.chmodSync(path.join(root, file), mode);
  const { id } = await applyChanges(root, 'Shout', CHANGES);
  expect(Object.keys(modes).map(modeOf)).toEqual(Object.values(modes));
  expect(modeOf(`.chain-map/journal/${id}.applied`)).toBe(0o600);
  await undo(root);
  expect(Object.keys(modes).map(modeOf)).toEqual(Object.values(modes));
});

onUnix('no write leaves the project or enters .git, and a link inside it stays a link', async () => {
  const outer = makeProject({ 'out/a.txt': 'a', 'app/a.txt': 'a', 'app/lib/b.txt': 'b', 'app/.git/config': 'a' });
  const root = path.join(outer, 'app');
  const links = {
    away: '../out',
    'far.txt': '../out/a.txt',
    'lost.txt': '../out/no.txt',
    vcs: '.git',
    'near.txt': 'a.txt',
  };
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, path.join(root, link));
  const start = treeOf(root);
  const refused = ['../out/a.txt', path.join(outer, 'out/a.txt'), 'away/a.txt', 'away/x/y.txt', 'far.txt', 'lost.txt'];
  refused.push('.git/config', 'lib/.GIT/x', 'vcs/config', '.chain-map/journal/x', 'lib', 'a.txt/x', '', 'a\0b');
  for (const file of refused) {
    const changes = [change('lib/b.txt', 'b', 'B'), change(file, 'a', 'A')];
    await expect(applyChanges(root, 'Stray', changes), file).rejects.toThrow(`Cannot write ${file}: `);
  }
  const twins = [change('a.txt', 'a', 'A'), change('near.txt', 'a', 'B')];
  await expect(applyChanges(root, 'Twins', twins)).rejects.toThrow('it is the same file as a.txt');
  expect(files(treeOf(root))).toEqual(files(start));

  expect((await applyChanges(root, 'Near', [change('near.txt', 'a', 'A')])).files).toEqual(['a.txt']);
  expect(treeOf(root)).toMatchObject({ 'a.txt': 'A', 'near.txt': '(link)', 'lib/b.txt': 'b' });
  expect(treeOf(path.join(outer, 'out'))).toEqual({ 'a.txt': 'a' });

  await applyChanges(root, 'Lib', [change('lib/b.txt', 'b', 'B')]);
  fs.renameSync(path.join(root, 'lib'), path.join(outer, 'lib'));
  fs.symlinkSync('../lib', path.join(root, 'lib'));
  await expect(undo(root)).rejects.toMatchObject({ files: ['lib/b.txt'] });
});

test.each([
  ['"format":2', '"format":3', 'was written by a newer chain-map'],
  ['\n[["b', '\n[["c', 'is damaged'],
  ['{', '', 'is damaged'],
])('a journal entry in which %j became %j restores nothing', async (from, to, message) => {
  const root = makeProject(files(BEFORE));
  const { id } = await applyChanges(root, 'Shout', CHANGES);
  const entry = path.join(root, `.chain-map/journal/${id}.applied`);
  fs.writeFileSync(entry, fs.readFileSync(entry, 'utf8').replace(from, to));
  await expect(undo(root)).rejects.toThrow(message);
  expect(treeOf(root)).toEqual(AFTER);
});
