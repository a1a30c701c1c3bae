import { expect, test } from 'vitest';
import { connectMcp } from '../support/mcp.ts';
import { reply, startModelServer } from '../support/model-server.ts';
import { runCli } from '../support/cli.ts';
import { makeProject } from '../support/project.ts';
import { open } from './operations-support.ts';

const files = {
  'package.json': '{ "name": "loom", "main": "index.ts" }',
  'index.ts': `export function weave() {}\nfunction thread() {}\nconst warp = thread();\nconst weft = thread();\n`,
};
const warp = { op: 'delete' as const, symbol: 'warp' };
const weave = { op: 'delete' as const, symbol: 'weave' };

test('the command overrides a doubt only with --force', () => {
  const root = makeProject(files);
  expect(runCli(root, ['delete', 'warp', '--breaking']).status).toBe(5);
  const forced = runCli(root, ['delete', 'warp', '--force']);
  expect([forced.status, forced.stderr]).toEqual([0, expect.stringContaining('runs when warp is declared')]);
});

test('a plan overrides a doubt for one step', async () => {
  const map = await open(files);
  const plan = (...steps) => map.agent.plan('', { plan: { steps } });
  expect((await plan({ ...warp, force: true })).status).toBe('planned');
  await expect(plan({ ...warp, force: true }, { op: 'delete', symbol: 'weft' })).rejects.toThrow('weft is declared');
});

test('the MCP server takes both flags, and applies what they allowed', async () => {
  const { call } = await connectMcp(makeProject(files));
  const preview = (...operations) => call('preview_edit', { operations });
  expect(await preview(weave)).toMatch(/^ERROR .*"breaking": true/s);
  expect(await preview({ ...weave, force: true }, warp)).toMatch(/^ERROR .*warp is declared/s);
  const answer = await preview({ ...weave, breaking: true }, { ...warp, force: true });
  expect(await call('apply_edit', { preview: /preview=(\w+)/.exec(answer)?.[1] })).toContain('changed 1 file');
});

test.each(['force', 'breaking'])('a model cannot set %s', async (flag) => {
  const server = await startModelServer((_, response) => reply(response, { steps: [{ ...weave, [flag]: true }] }));
  const map = await open(files);
  await expect(map.agent.plan('make the loom smaller', { model: server.options })).rejects.toThrow('--breaking');
});
