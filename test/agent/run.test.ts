import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { builtFile, runCli } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { APP, contentsOf, failureOf, replace } from './support.ts';

const RENAME = 'rename price to cost';
const settings = (value: object) => ({ 'chain-map.config.json': JSON.stringify(value) });

test('a question is answered and changes nothing', async () => {
  const files = { ...APP, 'src/cart.ts': 'export class Cart {\n  add() {\n    [1].map(() => 1);\n  }\n}\n' };
  const map = await openProject(files);
  const names = async (request: string) => (await map.agent.run(request)).observe.symbols.map(({ name }) => name);
  expect(await map.agent.run('functions that call price')).toEqual({
    status: 'answered',
    observe: {
      intent: { kind: 'callers', symbol: 'price' },
      symbols: [
        {
          id: 'src/server.ts::order',
          name: 'order',
          kind: 'function',
          file: 'src/server.ts',
          startLine: 5,
          endLine: 7,
        },
      ],
      references: [{ from: 'src/server.ts::order', to: 'src/price.ts::price', file: 'src/server.ts', line: 6 }],
      controlFlow: [],
      unresolved: [],
      outOfSight: [],
    },
  });
  expect((await names('functions called by order')).sort()).toEqual(['price', 'saveOrder']);
  expect(await names('find add')).toEqual(['Cart.add']);
  expect(await names('all functions')).toEqual(['Cart.add', 'saveOrder', 'price', 'order']);
  expect(await names('all classes')).toEqual(['Cart']);
  expect((await names('saving an order'))[0]).toBe('saveOrder');
  expect(await failureOf(map.agent.run('delete prise'))).toMatchObject({ phase: 'observe', code: 'unknown_symbol' });
  expect(contentsOf(map.root)).toEqual(files);
});

test('a change passes every phase, is listed by status, and is undone', async () => {
  const files = {
    ...APP,
    'package.json': JSON.stringify({ ...JSON.parse(APP['package.json']), scripts: { test: 'node check.cjs' } }),
    'check.cjs': "require('assert').match(require('fs').readFileSync('src/price.ts', 'utf8'), /function c/);",
  };
  const map = await openProject(files);
  const stages: string[] = [];
  const result = await map.agent.run(RENAME, {
    onProgress: ({ stage, status }) => status === 'started' && !/index|edit/.test(stage) && stages.push(stage),
  });
  expect(stages).toEqual(['observe', 'constrain', 'plan', 'constrain', 'mutate', 'verify', 'commit']);
  const changed = ['src/price.ts', 'src/server.ts'];
  expect(result).toMatchObject({
    status: 'applied',
    observe: { controlFlow: [{ id: 'src/price.ts::price', complexity: 2 }] },
    constrain: { policies: ['settingsPreserved', 'noNewAny', 'testsPreserved', 'outcomesPreserved'] },
    plan: {
      steps: [{ op: 'rename', symbol: 'src/price.ts::price', to: 'cost' }],
      conflicts: [],
      impact: {
        files: changed,
        symbols: ['src/price.ts::price', 'src/server.ts::order'],
        entryPoints: ['POST /orders'],
      },
      rollback: changed.map((file) => ({ file, action: 'restore' })),
    },
    mutate: { files: changed },
    verify: { checks: ['types', 'graph', 'tests'].map((name) => ({ name, status: 'passed' })) },
  });
  expect(contentsOf(map.root)['src/server.ts']).toBe(APP['src/server.ts'].replace(/(?<!\/)price/g, 'cost'));
  expect(await map.agent.status()).toMatchObject({
    testCommand: 'npm test',
    transactions: [result.commit?.transaction],
  });
  expect(runCli(map.root, ['undo']).status).toBe(0);
  expect(contentsOf(map.root)).toEqual(files);
});

test('unused code goes, cycles included, but not what an unused file needs', async () => {
  const kept = `${APP['src/price.ts']}export function forOld() {}\n`;
  const dead = 'function ping(): void { pong(); }\nfunction pong(): void { ping(); leaf(); }\nfunction leaf() {}\n';
  const old = "import { forOld } from './price';\nexport const old = () => forOld();\n";
  const map = await openProject({ ...APP, 'src/price.ts': kept + dead, 'src/old.ts': old });
  const { plan } = await map.agent.run('remove unused code');
  expect(contentsOf(map.root)).toEqual({ ...APP, 'src/price.ts': kept, 'src/old.ts': old });
  expect(plan?.conflicts.map(({ message }) => message)).toEqual([
    'The whole file is unused, but stays: the agent deletes no files.',
    'forOld is unused, but stays: src/old.ts::<module> uses it.',
  ]);
  expect((await map.agent.run('remove unused code')).status).toBe('unchanged');
});

test('failing tests roll everything back, and exit with 5 and their output', () => {
  const files = {
    ...APP,
    ...settings({ testCommand: 'node t.cjs' }),
    't.cjs': "console.error('1 is not 2'); process.exit(1);",
  };
  const root = makeProject(files);
  const { status, stdout } = runCli(root, ['agent', 'run', RENAME, '--json']);
  expect(status).toBe(5);
  expect(JSON.parse(stdout).error).toMatchObject({
    code: 'verification_failed',
    phase: 'verify',
    checks: [
      { status: 'passed' },
      { status: 'passed' },
      { status: 'failed', detail: '`node t.cjs` exited with 1.\n1 is not 2' },
    ],
  });
  expect(contentsOf(root)).toEqual(files);
  expect(runCli(root, ['agent', 'status']).stdout).toContain('No changes yet.');
});

test('a check that cannot run is not called passed', async () => {
  const map = await openProject({
    'a.js': 'export const a = 1;\n',
    ...settings({ testCommand: 'no-such-test-runner' }),
  });
  const { verify } = await map.agent.run('', { plan: { steps: [replace('a.js', '1', '2')] } });
  expect(verify?.checks.map(({ status }) => status)).toEqual(['not_run', 'passed', 'not_run']);
});

test('an import that leads nowhere fails the check of the graph, where no type check would see it', async () => {
  const map = await openProject({ 'a.js': '// @ts-nocheck\nexports.a = 1;\n' });
  const failure = await failureOf(map.agent.run('', { plan: { steps: [replace('a.js', '1', "require('./b')")] } }));
  expect(failure.checks[1]).toEqual({
    name: 'graph',
    status: 'failed',
    detail: 'a.js imports "./b", which does not exist',
  });
  expect(contentsOf(map.root)).toEqual({ 'a.js': '// @ts-nocheck\nexports.a = 1;\n' });
});

test('a file that changes after the type check voids it', async () => {
  const map = await openProject(APP);
  const late = { 'src/late.ts': "import { price } from './price';\nprice(1);\n" };
  const onProgress = ({ stage }: { stage: string }) => stage === 'mutate' && writeFiles(map.root, late);
  expect((await failureOf(map.agent.run(RENAME, { onProgress }))).checks[0]).toMatchObject({ status: 'failed' });
  expect(contentsOf(map.root)).toEqual({ ...APP, ...late });
});

/** Tests that never end, with a child that has left their process group and ignores a polite signal. */
function hangingProject(more: object) {
  const pidFile = path.join(makeProject({}), 'pid');
  const files = {
    ...APP,
    ...settings({ testCommand: 'node hang.cjs', ...more }),
    'hang.cjs': `if (process.argv[2]) {
  process.on('SIGTERM', () => {});
  require('fs').writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));
} else require('child_process').spawn(process.execPath, [__filename, 'child'], { detached: true });
setTimeout(() => {}, 60000);`,
  };
  const pid = () => Number(/\d+/.exec(fs.readFileSync(pidFile, 'utf8'))?.[0] ?? expect.unreachable());
  return { files, pid };
}

function expectEnded(pid: number) {
  // In a container, nothing may be there to reap an orphan.
  const isZombie = () => fs.existsSync(`/proc/${pid}`) && /\) Z/.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  return vi.waitFor(() => isZombie() || expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 5000);
}

test('a timeout ends the whole process tree and rolls back', async () => {
  const { files, pid } = hangingProject({ testTimeoutSeconds: 3 });
  const map = await openProject(files);
  expect((await failureOf(map.agent.run(RENAME))).message).toContain('did not finish within 3 s');
  await expectEnded(pid());
  expect(contentsOf(map.root)).toEqual(files);
});

test.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGTERM'] as const)('so does %s', async (signal) => {
  const { files, pid } = hangingProject({});
  const root = makeProject(files);
  const child = spawn(process.execPath, [builtFile('cli.js'), 'agent', 'run', RENAME], { cwd: root });
  const hanging = await vi.waitFor(pid, 25_000);
  child.kill(signal);
  expect((await once(child, 'exit'))[0]).toBe(130);
  await expectEnded(hanging);
  expect(contentsOf(root)).toEqual(files);
});

test('a git commit is made only on request, and takes none of the work around it', async () => {
  const map = await openProject(APP);
  const git = (...args: string[]) => execFileSync('git', args, { cwd: map.root, encoding: 'utf8', stdio: 'pipe' });
  git('init');
  for (const setting of ['user.name T', 'user.email t@example.com', 'commit.gpgsign false'])
    git('config', ...setting.split(' '));
  git('add', '.');
  git('commit', '-m', 'First');
  writeFiles(map.root, { 'staged.txt': 'mine', 'src/i.txt': 'mine' });
  git('add', 'staged.txt', 'src/i.txt');

  const steps = [{ op: 'create' as const, file: 'src/[id].txt', text: 'a' }, replace('src/price.ts', '9', '8')];
  const { commit } = await map.agent.run('--amend $(x)', { plan: { steps }, gitCommit: true });
  expect(git('show', '--name-only', '--format=%H %s')).toBe(
    `${commit?.gitCommit} --amend $(x)\n\nsrc/[id].txt\nsrc/price.ts\n`,
  );
  await map.agent.run(RENAME);
  expect(git('status', '--short')).toBe('A  src/i.txt\n M src/price.ts\n M src/server.ts\nA  staged.txt\n');

  const before = contentsOf(map.root);
  expect(await failureOf(map.agent.run('rename cost to fee', { gitCommit: true }))).toMatchObject({ code: 'git' });
  expect(contentsOf(map.root)).toEqual(before);

  git('config', 'user.name', '');
  const refused = await failureOf(
    map.agent.run('', { plan: { steps: [{ op: 'create', file: 'b.txt', text: 'b' }] }, gitCommit: true }),
  );
  expect(refused).toMatchObject({ phase: 'commit', code: 'git', message: expect.stringContaining('is applied') });
  expect(git('status', '--short', 'b.txt')).toBe('?? b.txt\n');
});
