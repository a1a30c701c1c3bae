import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { connectMcp } from '../support/mcp.ts';
import { openProject } from '../support/open.ts';
import { makeProject } from '../support/project.ts';
import { APP, contentsOf, failureOf } from './support.ts';

const FILES = {
  ...APP,
  'src/loose.ts': 'export function loose(value: any): number {\n  return value;\n}\nexport const kept = 1;\n',
  'src/old.ts': 'export const old = 1;\n',
  'src/price.test.ts': `import { price } from './price';\ndeclare const test: any;\ntest('prices', () => price(1));\n`,
};

/** Each step names what an earlier one has made or moved. */
const STEPS = [
  { op: 'move', file: 'src/db.ts', to: 'src/data/orders.ts' },
  { op: 'signature', symbol: 'saveOrder', parameters: ['shop:string="main"', 'total'] },
  { op: 'move', symbol: 'loose', to: 'src/data/orders.ts' },
  { op: 'extract', file: 'src/server.ts', startLine: 6, endLine: 6, name: 'charge' },
  { op: 'rename', symbol: 'charge', to: 'bill' },
  { op: 'inline', symbol: 'bill' },
  { op: 'move', file: 'src/price.test.ts', to: 'src/checks/price.test.ts' },
  { op: 'delete', file: 'src/old.ts' },
] as const;

test('a plan of every refactoring keeps the policies, and is one transaction and one commit', async () => {
  const map = await openProject(FILES);
  const git = (...args: string[]) => execFileSync('git', args, { cwd: map.root, encoding: 'utf8' });
  git('init', '--quiet');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.invalid');
  git('add', '--all');
  git('commit', '--quiet', '--message=First');

  const { verify, commit } = await map.agent.run('', { plan: { steps: STEPS as never }, gitCommit: true });
  expect(verify?.checks.map(({ name, status }) => `${name} ${status}`)).toEqual([
    'types passed',
    'graph passed',
    'tests not_run',
  ]);
  const after = contentsOf(map.root);
  expect(Object.keys(after).filter((it) => !(it in FILES))).toHaveLength(2);
  expect(after['src/server.ts']?.replaceAll('\n\n', '\n')).toBe(
    APP['src/server.ts'].replace('./db', './data/orders').replace('(price(1))', `('main', price(1))`),
  );
  expect(git('status', '--porcelain')).toBe('');
  await map.edit.rollback(commit?.transaction.id);
  expect(contentsOf(map.root)).toEqual(FILES);
});

test('a request in words tells a file from a symbol, and a file of tests is not deleted', async () => {
  const map = await openProject(FILES);
  const stepsOf = async (request: string) => (await map.agent.plan(request)).plan?.steps;
  expect(await stepsOf('move src/old.ts to lib/old.ts')).toEqual([
    { op: 'move', file: 'src/old.ts', to: 'lib/old.ts' },
  ]);
  expect(await stepsOf('move kept to src/old.ts')).toEqual([
    { op: 'move', symbol: 'src/loose.ts::kept', to: 'src/old.ts' },
  ]);
  const failure = await failureOf(map.agent.plan('delete src/price.test.ts', { force: true }));
  expect(failure.message).toContain('The test "prices" would be removed.');
});

test('the same steps are one preview over MCP', async () => {
  const root = makeProject(FILES);
  const { call } = await connectMcp(root);
  const answer = await call('preview_edit', { operations: STEPS });
  expect(answer).toContain("No entry point's outcomes or authentication change");
  expect(answer).toContain('rename to src/data/orders.ts');
  await call('apply_edit', { preview: /preview=(\w+)/.exec(answer)?.[1] });
  expect(contentsOf(root)).not.toHaveProperty(['src/old.ts']);
  await call('undo_edit');
  expect(contentsOf(root)).toEqual(FILES);
});
