// The players' three commands. Set-up copies this file to the work folder, away from the labels, so it stands alone.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const USAGE = `duel ROUND ARM REPOSITORY tasks
duel ROUND ARM TASK run '<shell line>'
duel ROUND ARM TASK answer <file:line or file:name>...`;
const MOST_ANSWERS = 12;
/** An agent's own shell cuts at about 30,000. The log must hold no more than the player saw. */
const MOST_CHARACTERS = 25_000;
const MOST_SECONDS = 300;

const [round = '', arm = '', subject = '', verb, ...rest] = process.argv.slice(2);
const armFolder = path.join(path.dirname(fileURLToPath(import.meta.url)), round, arm);
const folder = path.join(armFolder, verb === 'tasks' ? subject : subject.replace(/-\d+$/, ''));
const checkout = path.join(folder, 'checkout');
const commands = { tasks: listTasks, run, answer };

if (!Object.hasOwn(commands, verb)) fail(USAGE);
if (!fs.existsSync(path.join(folder, 'tasks.json'))) fail(`There is no ${round} ${arm} ${subject}.`);
const tasks = JSON.parse(fs.readFileSync(path.join(folder, 'tasks.json'), 'utf8'));
if (verb !== 'tasks' && !tasks.some(({ id }) => id === subject)) fail(`There is no task ${subject}.`);
commands[verb]();

function listTasks() {
  console.log(tasks.map(({ id, text }) => `=== ${id}\n${text}`).join('\n\n'));
}

function run() {
  if (rest.length !== 1) fail('Give the shell line as one quoted argument.');
  const [command] = rest;
  const { stdout, error } = spawnSync('bash', ['-c', `exec 2>&1; ${command}`], {
    cwd: checkout,
    env: { ...process.env, PATH: [path.join(armFolder, 'bin'), process.env.PATH].join(path.delimiter) },
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    timeout: MOST_SECONDS * 1000,
    maxBuffer: 2 ** 26,
  });
  const cut = stdout.length > MOST_CHARACTERS ? `\n[cut at ${MOST_CHARACTERS} characters]\n` : '';
  const output = stdout.slice(0, MOST_CHARACTERS) + cut + (error ? `\n[stopped: ${error.code}]\n` : '');
  log({ command, output });
  process.stdout.write(output);
}

function answer() {
  if (rest.length > MOST_ANSWERS) fail(`Name at most ${MOST_ANSWERS} functions. Nothing was recorded.`);
  const answers = rest.map((given) => {
    const [, file, place] = /^([^:]+)::?(.+)$/.exec(given) ?? [];
    if (!file || !fs.existsSync(path.join(checkout, file))) {
      fail(`${given} is not file:line or file:name, with a path from the root. Nothing was recorded.`);
    }
    return { file: path.posix.normalize(file), place };
  });
  log({ answers });
  console.log('Recorded.');
}

function log(entry) {
  fs.appendFileSync(path.join(folder, 'log.jsonl'), `${JSON.stringify({ task: subject, ...entry })}\n`);
}

function fail(message) {
  console.error(message);
  process.exit(2);
}
