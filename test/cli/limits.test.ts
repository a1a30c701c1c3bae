import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { runCli, runCliJson } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const CALLERS = 3000;
const MANY = 120;
const LARGEST_ANSWER = 8000;

function lines(count: number, line: (at: number) => string) {
  return `${Array.from({ length: count }, (_, at) => line(at)).join('\n')}\n`;
}

const HEAD = `import express from 'express';
import { Pool } from 'pg';
import { hub } from './hub';
import './callers';
const app = express(), pool = new Pool();
app.listen(3000);
`;

/** `hub` has 3,000 callers, which also read one field. Each other list is over twice its limit. */
function crowdedProject() {
  const root = makeProject({
    'package.json': '{ "name": "crowd", "private": true, "dependencies": { "express": "4", "pg": "8" } }',
    '.gitignore': '.chain-map\n',
    'hub.ts':
      'export interface Crate { kilos: number }\nexport const crate: Crate = { kilos: 1 };\nexport function hub(n: number) { return n; }\n',
    'callers.ts': `import { crate, hub } from './hub';\n${lines(CALLERS, (at) => `function caller${at}() { return hub(crate.kilos); }`)}export {};\n`,
    'shapes.ts': `function leaf() {}
function chatty() {\n${lines(600, () => 'leaf();')}}
${lines(MANY, (at) => `function ring${at}() { ring${at}(); }`)}
function broad() { ${lines(MANY, (at) => `ring${at}();`).replaceAll('\n', ' ')} }
function forks(n: number) { ${lines(7, (at) => `if (n === ${at}) n++;`).replaceAll('\n', ' ')} }
function loops(n: number) {\n${lines(MANY, () => 'while (n) n--;')}}
${lines(MANY, (at) => `class Kind${at} { same() {} }`)}export {};\n`,
    'server.ts': HEAD,
  });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: root });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '-m', 'Base');
  const routes = lines(
    MANY,
    (at) => `app.post('/r${at}', () => { hub(1); pool.query('DELETE FROM t${at}'); pool.query('DELETE FROM log'); });`,
  );
  writeFiles(root, { 'server.ts': HEAD + routes });
  return root;
}

/** Each command, and something that only its whole answer has. */
const COMMANDS: [args: string[], onlyInWhole: string][] = [
  [['callers', 'hub'], 'caller2999'],
  [['callers', 'leaf'], 'shapes.ts:602'],
  [['callees', 'broad'], 'ring99'],
  [['reach', 'broad'], 'ring99'],
  [['show', 'hub'], 'caller2999'],
  [['refs', 'Crate.kilos'], 'caller2999'],
  [['impact', 'hub'], 'caller2999'],
  [['unused'], 'callers.ts:3001'],
  [['find', '--file', 'callers.ts'], 'caller2999'],
  [['search', '--pattern', 'crate.kilos'], 'caller2999'],
  [['show', 'same'], 'Kind99.same'],
  [['cycles'], 'ring99'],
  [['cfg', 'loops', '--loops'], 'line 846'],
  [['trace', 'broad'], 'ring99'],
  [['outcomes', '--category', 'http_route'], '/r119'],
  [['outcomes', '--category', 'data_mutation'], 'DELETE t119'],
  [['outcomes', '--target', 'log'], '/r119'],
  [['outcomes', '--stranger'], '/r119'],
  [['diff', 'HEAD'], '/r119'],
  [['agent', 'run', 'functions that call hub'], 'caller2999'],
  [['delete', 'hub', '--no-behaviour'], 'callers.ts:3001'],
];

test(
  'every list in text is bounded, says what it left out, and is whole under --verbose',
  { timeout: 600_000 },
  async () => {
    const root = crowdedProject();
    const text = (args: string[]) => {
      const { stdout, stderr } = runCli(root, args);
      return stdout + stderr;
    };
    for (const [args, onlyInWhole] of COMMANDS) {
      const [short, whole] = [text(args), text([...args, '--verbose'])];
      expect
        .soft({
          command: args.join(' '),
          isBounded: short.length < LARGEST_ANSWER,
          hints: [short, whole].map((it) => it.includes('; --verbose lists all')),
          hasAll: [short, whole].map((it) => it.includes(onlyInWhole)),
        })
        .toEqual({ command: args.join(' '), isBounded: true, hints: [true, false], hasAll: [false, true] });
    }
    expect
      .soft(text(['callers', 'hub']))
      .toMatch(/^3,120 callers\n(?: .*\n){50} {2}and 3,070 more; --verbose lists all$/m);
    expect.soft(text(['callers', 'leaf'])).toContain('and 550 more\n');
    expect.soft(text(['show', 'chatty'])).toMatch(/^501 {2}leaf\(\);\n +and 102 more; --verbose lists all$/m);
    const pathCount = (...flags: string[]) => text(['cfg', 'forks', '--paths', ...flags]).match(/ normal$/gm)?.length;
    expect.soft([pathCount(), pathCount('--limit', '30'), pathCount('--verbose')]).toEqual([20, 30, 128]);
    expect.soft(text(['callers', 'ring7'])).not.toContain('--verbose');
    expect.soft(runCliJson<{ callers: unknown[] }>(root, ['callers', 'hub']).callers).toHaveLength(CALLERS + MANY);
    // It is piped to `git apply`.
    expect
      .soft(text(['rename', 'hub', 'centre', '--no-behaviour']).match(/^\+.*centre\(crate/gm))
      .toHaveLength(CALLERS);

    const { call } = await connectMcp(root);
    const tools: [string, Record<string, unknown>][] = [
      ['list_calls', { symbol: 'hub', direction: 'callers' }],
      ['list_calls', { symbol: 'Crate.kilos', direction: 'references' }],
      ['show_symbol', { symbol: 'hub' }],
      ['find_code', { file: 'callers.ts' }],
      ['find_code', { words: 'caller' }],
      ['impact', { symbol: 'hub' }],
      ['unused_code', {}],
      ['outcomes', { category: 'http_route' }],
      ['diff', { ref: 'HEAD' }],
      ['preview_edit', { operations: [{ op: 'inspect', symbol: 'hub' }] }],
      ['preview_edit', { operations: [{ op: 'delete', symbol: 'hub' }] }],
    ];
    for (const [name, input] of tools) {
      const [short, whole] = [await call(name, input), await call(name, { ...input, verbose: true })];
      expect
        .soft({
          name,
          isBounded: short.length < LARGEST_ANSWER,
          hints: [short, whole].map((it) => it.includes('; verbose=true lists all')),
          isLonger: whole.length > short.length || whole.includes('[Page 1 of'),
        })
        .toEqual({ name, isBounded: true, hints: [true, false], isLonger: true });
    }
    const refusal = { operations: [{ op: 'delete', symbol: 'hub' }], verbose: true };
    expect(await call('preview_edit', { ...refusal, page: 2 })).toMatch(/^ERROR .*\[Page 2 of/s);
  },
);
