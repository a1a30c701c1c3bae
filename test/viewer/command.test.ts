import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { editorLink } from '../../src/viewer/editors.ts';
import { runCli, runCliJson } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { makeProject } from '../support/project.ts';

const FILES = {
  'a.ts': `/**
 * Adds one.
 *
 * More detail.
 */
export function next(n: number): number { return n + 1; }
export function twice(n: number): number { return next(next(n)); }
export const LIMIT = 3;
`,
};

test('view writes one page, by default where git ignores it, with the licence of its layout library', () => {
  const root = makeProject(FILES);
  const answer = runCliJson(root, ['view', '--project', root, '--db', ':memory:']);
  const file = path.join(root, '.chain-map', 'view.html');
  expect(answer).toMatchObject({ file, url: pathToFileURL(file).href, bytes: fs.statSync(file).size });
  expect(fs.readdirSync(path.dirname(file)).sort()).toEqual(['.gitignore', 'view.html']);
  expect(fs.readFileSync(file, 'utf8')).toContain(fs.readFileSync('node_modules/@dagrejs/dagre/LICENSE', 'utf8'));
});

test.each([
  [['--out', ' '], '--out needs the name of a file'],
  [['--out', 'a.ts/map.html'], 'Cannot write'],
  [['--diff', ' '], 'ref'],
  [['--editor', 'ed'], 'Allowed choices are vscode'],
])('view %j is refused', (flags, message) => {
  const { status, stderr } = runCli(makeProject(FILES), ['view', '--project', '.', '--db', ':memory:', ...flags]);
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test.each([
  [{ editor: 'ed' }, 'The editor must be one of: vscode'],
  [{ diff: 'main' }, 'diff must be true, false, or an object with a ref.'],
])('outcomes.view(%j) is refused', async (options, message) => {
  await expect((await openProject(FILES)).outcomes.view(options as never)).rejects.toThrow(message);
});

test('graph.contracts describes the functions among the ids, in their order', async () => {
  const map = await openProject(FILES);
  const found = await map.graph.contracts(['a.ts::twice', 'a.ts::LIMIT', 'a.ts::gone', 'a.ts::next']);
  expect(found.map(({ symbol, contract, description }) => [symbol.id, contract.returnType, description])).toEqual([
    ['a.ts::twice', 'number', { text: 'calls next', source: 'static' }],
    ['a.ts::next', 'number', { text: 'Adds one.', source: 'doc' }],
  ]);
  await expect(map.graph.contracts('a.ts::next' as never)).rejects.toThrow('The ids must be a list.');
});

test.each([
  ['vscode', '/home/me/app/', 'vscode://file/home/me/app/src/a%20%23%26%3F.ts:7'],
  ['cursor', 'C:\\My Code\\app', 'cursor://file/C:/My%20Code/app/src/a%20%23%26%3F.ts:7'],
  ['webstorm', 'C:\\app', 'webstorm://open?file=C:/app/src/a%20%23%26%3F.ts&line=7'],
])('a link into %s under %s', (editor, root, link) => {
  expect(editorLink(editor, root, 'src/a #&?.ts', 7)).toBe(link);
});
