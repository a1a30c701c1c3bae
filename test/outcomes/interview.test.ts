import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { builtFile, runCli, runCliJson } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const FILE = 'chain-map.answers.json';
const ORPHAN = 'orphan:http_route:POST /pay';
const UNREACHABLE = 'unreachable:data_mutation:payments:INSERT@app.ts::charge';
const GAP = 'gap:app.ts::sweep';
const app = {
  'app.ts': `import express from 'express'; import { Pool } from 'pg';
    express().post('/pay', function pay() {});
    export function charge() { new Pool().query('INSERT INTO payments VALUES (1)'); }
    export function sweep() { a(); }
    function a() { b(); }
    function b() { new Pool().query('DELETE FROM carts'); }
    express().post('/tidy', b);`,
};
const stored = (root) => fs.readFileSync(path.join(root, FILE), 'utf8');
const keysOf = ({ questions }) => questions.map(({ key }) => key);

test('answers join the graph, survive edits and are not asked for again', async () => {
  const map = await openProject(app);
  expect(
    (await map.outcomes.questions()).questions.map((it) => [it.key, it.line, it.choices.map((c) => c.answer)]),
  ).toEqual([
    [ORPHAN, 2, ['dead_code', 'external', 'missing_link']],
    [UNREACHABLE, 3, ['dead_code', 'external_trigger', 'missing_link']],
    [GAP, 4, ['event_driven', 'scheduled', 'external', 'explain']],
  ]);
  await map.outcomes.answer([
    { key: ORPHAN, answer: 'missing_link', symbol: 'charge' },
    { key: GAP, answer: 'scheduled', note: 'nightly' },
  ]);
  writeFiles(map.root, { 'app.ts': `\n\n${app['app.ts']}` });
  await map.runtime.index({ force: true });
  const graph = await map.outcomes.graph();
  expect(graph.entry_points.map(({ category, label }) => `${category} ${label}`)).toEqual([
    'http_route POST /pay',
    'http_route POST /tidy',
    'cron_job nightly',
  ]);
  expect(graph.pathways.map(({ steps }) => steps.map(({ symbol }) => symbol))).toEqual([
    ['pay', 'charge'],
    ['b', 'b'],
    ['sweep', 'a', 'b'],
  ]);
  expect((await map.outcomes.graph()).validation.unanswered_findings).toBe(0);
  expect((await map.analysis.unused()).unused).toEqual([]);

  writeFiles(map.root, { 'app.ts': app['app.ts'].replace('charge', 'bill') });
  expect((await map.outcomes.questions()).stale).toEqual([ORPHAN]);
});

test('the file stays sorted, and keeps its comments and line ends', async () => {
  const map = await openProject({
    ...app,
    [FILE]: '\uFEFF{\r\n  // Ours.\r\n  "version": 1,\r\n  "answers": {}\r\n}\r\n',
  });
  await map.outcomes.answer([{ key: UNREACHABLE, answer: 'dead_code' }]);
  await map.outcomes.answer([{ key: GAP, answer: 'explain', note: 'For "later"' }]);
  expect(stored(map.root).split('\r\n')).toEqual([
    '{',
    '  // Ours.',
    '  "version": 1,',
    '  "answers": {',
    `    "${GAP}": {`,
    '      "answer": "explain",',
    '      "subject": "app.ts::sweep",',
    '      "note": "For \\"later\\""',
    '    },',
    `    "${UNREACHABLE}": {`,
    '      "answer": "dead_code",',
    '      "subject": "app.ts::charge"',
    '    }',
    '  }',
    '}',
    '',
  ]);
  expect((await map.outcomes.graph()).validation.unanswered_findings).toBe(1);
});

test('a wrong answer or a file that cannot be read changes nothing', async () => {
  const map = await openProject(app);
  const good = { key: UNREACHABLE, answer: 'dead_code' };
  for (const [answer, message] of [
    [{ key: 'orphan:x', answer: 'dead_code' }, 'No open question or stored answer has the key orphan:x.'],
    [{ key: ORPHAN, answer: 'scheduled' }, 'Use one of: dead_code, external, missing_link.'],
    [{ key: ORPHAN, answer: 'missing_link' }, 'needs a "symbol"'],
    [{ key: ORPHAN, answer: 'missing_link', symbol: 'chrage' }, 'No symbol matches "chrage"'],
    [{ key: GAP, answer: 'explain', notes: 'x' }, 'Answer 2 has "notes"'],
    [good, 'is answered twice'],
  ]) {
    await expect(map.outcomes.answer([good, answer])).rejects.toThrow(message);
  }
  expect(fs.readdirSync(map.root).sort()).toEqual(['.chain-map', 'app.ts']);
  for (const [text, message] of [
    ['{ "version": 2 }', 'it has version 2'],
    ['{\n<<<<<<< ours\n}', `${FILE}:2: has an unresolved merge conflict.`],
    ['{ "version": 1, "answers": { "k": 1 } }', '"k" must have an "answer"'],
    ['{ "version": 1, "answers": {\n"gap:a": { "triger": {} } } }', `${FILE}:2: "gap:a" has "triger", but the fields`],
    ['{ "version": 1, "answers": { "long:a": { "answer": "ok", "subject": "a" } } }', 'answered by one of intended'],
  ]) {
    writeFiles(map.root, { [FILE]: text });
    await expect(map.outcomes.answer([good])).rejects.toThrow(message);
    expect(stored(map.root)).toBe(text);
  }
});

test('without a terminal, batches come out as JSON and answers go in from a file', () => {
  const routes = Array.from({ length: 12 }, (_, index) => `app.get('/r${index}', () => {});`);
  const root = makeProject({ 'app.js': `const app = require('express')();\n${routes.join('\n')}` });
  const first = JSON.parse(runCli(root, ['interview']).stdout);
  expect([first.questions.length, first.remaining]).toEqual([10, 2]);
  writeFiles(root, { 'mine.json': JSON.stringify(keysOf(first).map((key) => ({ key, answer: 'external' }))) });
  const next = runCliJson(root, ['interview', '--answers', 'mine.json']);
  expect([next.saved, keysOf(next)]).toEqual([10, ['orphan:http_route:GET /r10', 'orphan:http_route:GET /r11']]);
  expect(runCliJson(root, ['interview', '--answers', 'mine.json'])).toEqual(next);
});

const hasScript = /util-linux/.test(spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '');

test('in a terminal it asks, lets a mistake be put right, and keeps its answers after Ctrl+C', async ({ skip }) => {
  skip(!hasScript, "needs util-linux's script to make a terminal");
  const root = makeProject(app);
  const child = spawn('script', ['-qec', 'stty cols 120 rows 40; exec "$NODE" "$CLI" interview', '/dev/null'], {
    cwd: root,
    env: { ...process.env, NODE: process.execPath, CLI: builtFile('cli.js'), TERM: 'xterm', SHELL: '/bin/sh' },
  });
  onTestFinished(() => void child.kill());
  const exited = new Promise((resolve) => child.on('exit', resolve));
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => (screen += chunk));
  async function reply(prompt, keys) {
    await vi.waitFor(() => expect(stripVTControlCharacters(screen)).toMatch(prompt), { timeout: 30_000 });
    screen = '';
    child.stdin.write(keys);
  }
  const missingLink = '\x1b[B\x1b[B\r';
  await reply(
    /1\/3 Entry point with no outcome: POST \/pay.*app\.ts:2.*reaches no outcome.*Skip for now/s,
    missingLink,
  );
  await reply('Which function does it run?', 'chrage\r');
  await reply(/Did you mean.*app\.ts::charge.*Skip for now/s, missingLink);
  await reply('Which function does it run?', 'charge\r');
  // The link has settled the second question.
  await reply(/3\/3 Gap in the graph: sweep.*Skip for now/s, '\x03');
  expect(await exited).toBe(130);
  expect(JSON.parse(stored(root)).answers).toEqual({
    [ORPHAN]: { answer: 'missing_link', subject: 'app.ts::pay', link: { from: 'app.ts::pay', to: 'app.ts::charge' } },
  });
}, 90_000);
