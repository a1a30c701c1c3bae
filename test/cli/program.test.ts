import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import type { GraphExport, IndexReport, SymbolDetails } from '../../src/index.ts';
import { builtFile, runCli, runCliJson } from '../support/cli.ts';
import { makeProject } from '../support/project.ts';

const FILES = {
  'package.json': '{ "name": "sample" }',
  'src/mail.ts': '/** Sends one message. */\nexport function send(to: string): void {}\n',
  'src/order.ts': `import { send } from './mail';
function confirm() { send('a'); }
export function checkout() { confirm(); }
`,
};

function manyFunctions(count: number) {
  const lines = Array.from({ length: count }, (_, n) => `export function step${n}(): void { step${n + 1}(); }`);
  return { 'steps.ts': `${lines.join('\n')}\nfunction step${count}(): void {}\n` };
}

test('listings are aligned and name a place for each row, from any folder of the project', () => {
  const cwd = path.join(makeProject(FILES), 'src');
  expect(runCli(cwd, ['callers', 'send', '--depth', '2'])).toEqual({
    status: 0,
    stderr: '',
    stdout: `send  function  src/mail.ts:2

2 callers, by distance
  1  confirm   src/order.ts:2
  2  checkout  src/order.ts:3  → confirm
`,
  });
  expect(runCli(cwd, ['show', 'send']).stdout).toBe(`src/mail.ts::send  function  src/mail.ts:2

IN   to: string
DO   Sends one message.
OUT  void

2  export function send(to: string): void {}

1 caller
  confirm  src/order.ts:2

No known callees in the project.
`);
  expect(runCli(cwd, ['find', 'confirm']).stdout).toBe('confirm  function  src/order.ts:2\n');
  expect(runCli(cwd, ['search', 'one', 'message']).stdout).toMatch(/^send +function +src\/mail\.ts:2\n/);
  expect(runCli(cwd, ['reach', 'checkout']).stdout).toContain('2  send     src/order.ts:2  ← confirm\n');
  expect(runCli(cwd, ['refs', 'confirm']).stdout).toContain('  checkout  src/order.ts:3  call\n');
  expect(runCli(cwd, ['cycles']).stdout).toBe('No recursion found.\n');
  expect(runCli(cwd, ['stats']).stdout).toMatch(/^Functions +3 +3 that `annotate` would describe$/m);
});

test('global flags work on either side of the command', () => {
  const root = makeProject({ ...FILES, 'src/broken.ts': 'export function half( {', 'src/app.min.js': '' });
  const elsewhere = makeProject({});
  const first = runCli(elsewhere, ['--project', root, 'init', '-d', 'my.db']);
  expect(first.stdout).toMatch(/^Read 3 files in .*\n(?:.*\n)+Skipped 1\n.*src\/app\.min\.js\n$/);
  expect(first.stderr).toMatch(/^warning: .*src\/broken\.ts/);
  const second = runCli(elsewhere, ['--json', '-q', '--db', 'my.db', 'index', '--project', root]);
  expect([(JSON.parse(second.stdout) as IndexReport).updated, second.stderr]).toEqual([false, '']);
  expect(fs.existsSync(path.join(root, '.chain-map'))).toBe(false);
});

test('each failure has its exit code, and with --json its error object', () => {
  const root = makeProject({ ...FILES, 'src/twin.ts': 'export function send() {}\n' });
  const cases: [string[], number, string][] = [
    [['calers', 'send'], 1, 'invalid_argument'],
    [['callers'], 1, 'invalid_argument'],
    [['callers', 'send', '--depth', '1.5'], 1, 'invalid_argument'],
    [['export', '--format', 'dot'], 1, 'invalid_argument'],
    [['stats', '--project', 'absent'], 1, 'invalid_argument'],
    [['search', '--pattern', '('], 1, 'invalid_argument'],
    [['callers', 'chekout'], 1, 'unknown_symbol'],
    [['callers', 'send'], 1, 'ambiguous_symbol'],
    [['stats', '--db', 'package.json/index.db'], 2, 'database'],
  ];
  const results = cases.map(([args]) => {
    const { status, stdout } = runCli(root, [...args, '--json']);
    return [args, status, (JSON.parse(stdout) as { error: { code: string } }).error.code];
  });
  expect(results).toEqual(cases);
  expect(runCli(root, ['callers', 'chekout'])).toEqual({
    status: 1,
    stdout: '',
    stderr: 'error: No symbol matches "chekout". Did you mean:\n  src/order.ts::checkout\n',
  });
});

test('every command has help with examples, and asking leaves no state', () => {
  const root = makeProject({});
  expect(runCli(root, ['--version'])).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: '' });
  const commands = runCli(root, []).stdout.match(/(?<=^ {2})(?!help|chain-map)[a-z][a-z-]+/gm) ?? [];
  expect(commands).toEqual(expect.arrayContaining(['init', 'cycles', 'build-context']));
  for (const name of commands)
    expect(runCli(root, [name, '--help']).stdout).toContain(`Examples:\n  chain-map ${name}`);
  expect(fs.readdirSync(root)).toEqual([]);
});

test('control characters in source are shown, not obeyed, and survive in JSON', () => {
  const source = 'export function paint() { return "\x1b[2J\x9b\u202e"; }';
  const root = makeProject({ 'a.ts': source });
  expect(runCli(root, ['show', 'paint']).stdout).toContain('return "␛[2J\ufffd\ufffd"; }');
  const { stdout } = runCli(root, ['show', 'paint', '--json']);
  expect(stdout).toContain(String.raw`\u001b[2J\u009b\u202e`);
  expect((JSON.parse(stdout) as SymbolDetails).source).toBe(source);
});

test('a large answer arrives whole, and a reader may leave early', async () => {
  const root = makeProject(manyFunctions(5000));
  expect(runCliJson<GraphExport>(root, ['export']).symbols).toHaveLength(5002);
  expect(runCli(root, ['reach', 'step0', '--verbose']).stdout).toMatch(
    / 5000 +step5000 +steps\.ts:5000 +← step4999\n$/,
  );

  const child = spawn(process.execPath, [builtFile('cli.js'), 'export'], { cwd: root });
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await Promise.all([once(child, 'close'), text(child.stderr)])).toEqual([[0, null], '']);
});

// Windows cannot deliver a signal to a child: it ends the process outright.
test.skipIf(process.platform === 'win32')('Ctrl+C exits with 130 and leaves a usable index', async () => {
  const root = makeProject(manyFunctions(10_000));
  const child = spawn(process.execPath, [builtFile('cli.js'), 'index', '--verbose'], { cwd: root, detached: true });
  await once(child.stderr, 'data');
  await sleep(300);
  // A terminal signals the whole process group, so the compiler dies in the middle of its work too.
  process.kill(-Number(child.pid), 'SIGINT');
  expect(await once(child, 'close')).toEqual([130, null]);
  expect(runCliJson<IndexReport>(root, ['index']).symbols).toBe(10_002);
});

test('an error in JSON keeps its data, whichever flag asked for JSON', () => {
  const root = makeProject(FILES);
  expect(JSON.parse(runCli(root, ['delete', 'send', '--json']).stdout).error).toMatchObject({
    code: 'verification_failed',
    problems: expect.arrayContaining([expect.objectContaining({ file: 'src/order.ts', line: 2 })]),
  });
  const unknown = runCli(root, ['cfg', 'sent', '--format', 'json']);
  expect(JSON.parse(unknown.stdout).error).toMatchObject({ suggestions: ['src/mail.ts::send'] });
});

test('the help names every argument that a command requires', () => {
  expect(runCli(makeProject({}), ['--help']).stdout).toContain('rename <symbol> <name>');
});
