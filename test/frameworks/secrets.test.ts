import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeRepository } from '../outcomes/diff-support.ts';
import { behaviourOf } from '../support/behaviour.ts';
import { runCli } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { writeFiles } from '../support/project.ts';

const SECRET = /swordfish/i;
const IMPORTS = `import { exec, spawn } from 'node:child_process'; import https from 'node:https';
  import express from 'express'; import axios from 'axios'; import Redis from 'ioredis'; import { $ } from 'execa';
  import { shell } from 'electron'; import { SendMessageCommand } from '@aws-sdk/client-sqs'; const app = express();`;
const run = (command: string) => `exec(${JSON.stringify(command)})`;

/** Code, and the target that is shown for it. */
const CALLS: [string, string][] = [
  [run('mysql swordfish'), 'mysql'],
  [run('PGPASSWORD=swordfish A="b swordfish" pg_dump shop | gzip > swordfish'), 'pg_dump | gzip'],
  [run('KEY=a\\ swordfish ./deploy.sh'), './deploy.sh'],
  [run('KEY=$(echo swordfish x) deploy'), ''],
  [run("mysql -p'a && swordfish'"), 'mysql'],
  [run('mysql -p"a && swordfish'), 'mysql'],
  [run('ftp <<END\nswordfish && swordfish\nEND'), 'ftp'],
  [run('cd site && sudo env A=swordfish git push https://swordfish@example.com'), 'cd && sudo env git push'],
  [run('git swordfish'), 'git'],
  [run('node jobs/sync.js swordfish'), 'node jobs/sync.js'],
  [run('"C:\\Program Files\\db.exe" swordfish'), '"C:\\Program Files\\db.exe"'],
  ['exec(`${request.query.tool} swordfish`)', ''],
  ['exec(`${request.query.bin}/psql swordfish`)', '*/psql'],
  ["exec('redis-cli -a swordfish', () => { fetch('https://example.com'); })", 'example.com, redis-cli'],
  ["spawn('worker swordfish', { shell: true }).on('message', () => {})", 'worker'],
  ["spawn('worker swordfish', { shell: true }).send('go')", 'worker'],
  ['$`curl -u me:swordfish example.com`', 'curl'],
  ["shell.openExternal('https://example.com/swordfish?a=swordfish')", 'https://example.com'],
  ["https.get('https://me:swordfish@example.com/a', () => { exec('ls'); })", 'example.com, ls'],
  ["fetch('https://me:swordfish/1@example.com')", ''],
  ['fetch(`https://me:swordfish${request.query.rest}`)', ''],
  ["fetch(' https://me:swordfish@example.com/swordfish')", 'example.com'],
  ["axios.post('hooks.example.com/services/swordfish')", 'hooks.example.com'],
  ["axios.post('/v2/bot12:Swordfish/sendMessage?a=swordfish')", '/v2/*/sendMessage'],
  ["location.assign('/back?token=swordfish')", '/back'],
  ["location.assign('/back#token=swordfish')", '/back'],
  ["new Redis().set('seen:postgres://me:swordfish@db:5432/a', 1)", 'seen:postgres://db:5432'],
  [
    "new SendMessageCommand({ QueueUrl: 'https://a:swordfish@sqs.example.com/1/Jobs_2' })",
    'https://sqs.example.com/1/Jobs_2',
  ],
];
const APP = [IMPORTS, ...CALLS.map(([code], n) => `app.post('/${n}', (request) => { ${code}; });`)].join('\n');

test('a target keeps the programs of a command and the host of a URL', async () => {
  const { graph } = await behaviourOf({ 'app.ts': APP });
  const shownAt = (line: number) =>
    graph.final_outcomes.filter((it) => it.line === line).map((it) => it.table_or_target);
  const shown = CALLS.map(([code], n) => [code, [...new Set(shownAt(n + 4))].toSorted().join(', ')]);
  expect(shown).toEqual(CALLS);
  expect(JSON.stringify(graph)).not.toMatch(SECRET);
});

test('no secret reaches a pull-request comment, a question or a contract', () => {
  const connect = (url: string) => `export function connect(url = '${url}', dump = 'pg_dump -W ${url}') {}`;
  const root = makeRepository({ 'app.ts': IMPORTS, 'db.ts': connect('postgres://me:swordfish@old/a') });
  writeFiles(root, { 'app.ts': APP, 'db.ts': connect('postgres://me:swordfish@new/a') });
  const commands = [
    ['diff', 'HEAD', '--format', 'markdown'],
    ['diff', 'HEAD', '--json'],
    ['interview', '--json'],
  ];
  const printed = commands.map((args) => runCli(root, args).stdout).join('');
  expect(printed).toContain('pg_dump');
  expect(printed).toContain('postgres://new');
  expect(printed).not.toMatch(SECRET);
});

/** The answers were stored by the first release, whose keys and ids held whole commands. */
const fixture = (name: string) =>
  fs.readFileSync(new URL(`../fixtures/whole-commands/${name}`, import.meta.url), 'utf8');

test('answers stored under whole commands still apply, and can be replaced', async () => {
  const map = await openProject({ 'app.ts': fixture('app.ts.txt'), 'chain-map.answers.json': fixture('answers.json') });
  expect(await map.outcomes.questions()).toEqual({ questions: [], remaining: 0, stale: [] });
  const graph = await map.outcomes.graph();
  expect(JSON.stringify(graph)).not.toMatch(SECRET);
  // The link names the second of two callbacks that now differ only in their checksums.
  const reached = graph.pathways.map((it) => graph.final_outcomes.find(({ id }) => id === it.final_outcome)?.label);
  expect(reached).toEqual(['fetch example.com']);

  await map.outcomes.answer([
    { key: 'orphan:ipc_handler:message from node job.js@app.ts::<on message>', answer: 'dead_code' },
  ]);
  expect((await map.outcomes.graph()).pathways).toEqual([]);
  expect(fs.readFileSync(path.join(map.root, 'chain-map.answers.json'), 'utf8')).not.toContain(
    'from node job.js --key',
  );
});
