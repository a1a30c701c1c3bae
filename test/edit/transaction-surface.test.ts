import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli, runCliJson } from '../support/cli.ts';
import { openFolder, openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { treeOf } from './faults/sample.ts';

const SOURCES = {
  'a.ts': 'export function moor() {}\nfunction spare() {}\n',
  'b.ts': "import { moor } from './a';\nmoor();\n",
};
const RENAMED = Object.fromEntries(
  Object.entries(SOURCES).map(([file, text]) => [file, text.replaceAll('moor', 'berth')]),
);
const RENAME = { op: 'rename', symbol: 'moor', to: 'berth' } as const;
const DIFF = `--- a/a.ts
+++ b/a.ts
@@ -1,2 +1,2 @@
-export function moor() {}
+export function berth() {}
 function spare() {}
--- a/b.ts
+++ b/b.ts
@@ -1,2 +1,2 @@
-import { moor } from './a';
-moor();
+import { berth } from './a';
+berth();
`;

test('a preview goes through JSON, is applied by another map, and is rolled back by the first', async () => {
  const map = await openProject(SOURCES);
  expect(await map.edit.verify(RENAME)).toEqual({ ok: true, warnings: [] });
  expect(await map.edit.verify({ op: 'delete', symbol: 'moor' })).toMatchObject({ ok: false });
  const made = { op: 'create', file: path.join(map.root, 'c.ts'), text: 'export {};\n' } as const;
  const preview = JSON.parse(JSON.stringify(await map.edit.preview([RENAME, made])));
  expect(preview.diff).toBe(`${DIFF}--- /dev/null\n+++ b/c.ts\n@@ -0,0 +1,1 @@\n+export {};\n`);
  expect(treeOf(map.root)).toEqual(SOURCES);

  writeFiles(map.root, { 'other.ts': 'export const other = 1;\n' });
  const other = await openFolder(map.root, { db: ':memory:' });
  const { transaction, ...applied } = await other.edit.apply(preview);
  expect(applied).toEqual(preview);
  writeFiles(map.root, { 'other.ts': null });
  expect(treeOf(map.root)).toEqual({ ...RENAMED, 'c.ts': made.text });
  expect((await map.graph.callers('berth')).callers).toHaveLength(1);
  expect(await map.edit.rollback()).toEqual({ ...transaction, status: 'undone' });
  expect(treeOf(map.root)).toEqual(SOURCES);
});

test.each([
  ['b.ts', `${SOURCES['b.ts']}// later\n`],
  ['new-use.ts', SOURCES['b.ts']],
])('a preview conflicts with a later %s', async (file, text) => {
  const map = await openProject(SOURCES);
  const preview = await map.edit.preview(RENAME);
  writeFiles(map.root, { [file]: text });
  await expect(map.edit.apply(preview)).rejects.toMatchObject({ code: 'edit_conflict', files: [file] });
  expect(treeOf(map.root)).toEqual({ ...SOURCES, [file]: text });
});

test('of two edits made at once, the second is checked against the first', async () => {
  const map = await openProject(SOURCES);
  const results = await Promise.allSettled([
    map.edit.apply(RENAME),
    map.edit.apply({ op: 'create', file: 'c.ts', text: SOURCES['b.ts'] }),
  ]);
  expect(results).toMatchObject([{ status: 'fulfilled' }, { reason: { code: 'verification_failed' } }]);
  expect(treeOf(map.root)).toEqual(RENAMED);
});

test('an inspection writes nothing, and a malformed operation is named', async () => {
  const map = await openProject(SOURCES);
  expect(await map.edit.apply({ op: 'inspect', symbol: 'moor' })).toMatchObject({ diff: '', transaction: null });
  for (const [operation, message] of [
    [[], 'Give at least one operation.'],
    [null, '"op" must be one of rename, delete, move, signature, inline'],
    [{ op: 'rename', symbol: 'moor' }, 'The "to" of a rename must be text'],
    [{ ...RENAME, froce: true }, 'and no "froce"'],
    [{ op: 'modify', file: 'a.ts', start: -1, end: 0, text: '' }, 'The "start" of a modify must be a whole number'],
    [{ op: 'signature', symbol: 'a', parameters: 'b' }, 'must be a list of texts'],
    [{ op: 'extract', file: 'a.ts', startLine: 0, endLine: 1, name: 'b' }, 'must be a line number'],
    [{ operations: [RENAME] }, 'This preview lacks its "files"'],
  ] as const) {
    await expect(map.edit.apply(operation as never)).rejects.toThrow(message);
  }
});

test('the commands print a diff, write only with --apply, and undo', () => {
  const root = makeProject(SOURCES);
  expect(runCli(root, ['undo'])).toMatchObject({ status: 1, stderr: 'error: There is no change to undo.\n' });
  expect(runCli(root, ['rename', 'moor', 'berth']).stdout).toContain(DIFF);
  expect(runCli(root, ['delete', 'moor', '--apply']).status).toBe(5);
  expect(treeOf(root)).toEqual(SOURCES);

  const args = ['rename', 'moor', 'berth', '--apply', '--db', ':memory:'];
  const { transaction } = runCliJson<{ transaction: { id: string } }>(root, args);
  expect(runCli(root, ['delete', 'spare', '--apply']).stdout).toContain('-function spare() {}');
  expect(runCli(root, ['undo', transaction.id]).status).toBe(5);
  expect(runCli(root, ['undo']).status).toBe(0);
  expect(treeOf(root)).toEqual(RENAMED);
  expect(runCli(root, ['undo']).stdout).toContain(`Undid transaction ${transaction.id}`);
  expect(treeOf(root)).toEqual(SOURCES);
});
