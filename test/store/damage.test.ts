import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { ChainMap } from '../../src/index.ts';
import { Database } from '../../src/store/database.ts';
import { PATIENTLY } from '../faults/support.ts';
import { runCli } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { openFolder } from '../support/open.ts';
import { makeProject } from '../support/project.ts';

const PAGE = 16384;
const STEPS = Array.from({ length: 60 }, (_, at) => `export function step${at}() { last(); }\n`);
const FILES = { 'steps.ts': `function last() {}\n${STEPS.join('')}` };
const indexIn = (root: string) => path.join(root, '.chain-map/index.db');

const ask = async (map: ChainMap) => [await map.graph.callers('last'), await map.search.symbols('last')];

function firstPageOf(file: string, table: string) {
  const db = new Database(file);
  const row = db.get<{ rootpage: number }>('SELECT rootpage FROM sqlite_schema WHERE name = ?', table);
  db.close();
  return ((row?.rootpage ?? 0) - 1) * PAGE;
}

/** Rows lie at the end of a page, so this loses some and leaves the page's header sound. */
const blankEnd = (bytes: Buffer, page: number) => Buffer.from(bytes).fill(0, page + PAGE - 600, page + PAGE);

test('damage to the rows of any table gives the answers of a sound index', PATIENTLY, async () => {
  const first = await openFolder(makeProject(FILES));
  const expected = await ask(first);
  const pages = [
    'symbols',
    'symbols_by_last_name',
    'edges',
    'clones',
    'files',
    'search_documents',
    'search_text_data',
  ].map((table) => firstPageOf(indexIn(first.root), table));
  const sound = fs.readFileSync(indexIn(first.root));
  for (const page of pages) {
    const map = await openFolder(makeProject({ ...FILES, '.chain-map/index.db': blankEnd(sound, page) }));
    expect(await map.runtime.index()).toMatchObject({ files: { read: 1 } });
    expect(await ask(map)).toEqual(expected);
  }
});

test('a value that is no longer JSON is damage too, also with --db', PATIENTLY, async () => {
  const db = path.join(makeProject({}), 'app.db');
  const map = await openFolder(makeProject(FILES), { db, cacheTtlMs: 0 });
  const expected = await ask(map);
  const other = new Database(db);
  other.exec('UPDATE symbols SET details = substr(details, 2)');
  other.close();
  expect(await map.graph.show('step1')).toBeDefined();
  expect(await ask(map)).toEqual(expected);
});

test('the command line and a running MCP server heal damaged pages', PATIENTLY, async () => {
  const root = makeProject(FILES);
  const expected = runCli(root, ['callers', 'last']).stdout;
  const damage = () => {
    const page = firstPageOf(indexIn(root), 'edges');
    fs.writeFileSync(indexIn(root), blankEnd(fs.readFileSync(indexIn(root)), page), { flag: 'r+' });
  };
  damage();
  expect(runCli(root, ['callers', 'last'])).toMatchObject({ status: 0, stdout: expected });
  const { call } = await connectMcp(root);
  const found = await call('show_symbol', { symbol: 'last' });
  damage();
  expect([found, await call('show_symbol', { symbol: 'last' })]).toEqual([expect.stringContaining('steps.ts'), found]);
  expect(runCli(root, ['index', '--json']).stdout).toMatch(/"updated": ?false/);
});
