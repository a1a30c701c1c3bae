import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const MAIN = { 'main.ts': 'export function main() {}' };

test.each(['package.json', 'tsconfig.json'])('every answer names a broken %s, until it is mended', (file) => {
  const root = makeProject({ ...MAIN, [file]: '{ "name": ' });
  runCli(root, ['index']);
  expect(runCli(root, ['unused']).stderr).toContain(`warning: ${file}`);
  const callers = () => JSON.parse(runCli(root, ['callers', 'main', '--json']).stdout);
  expect(callers().configProblems).toEqual([expect.stringContaining(file)]);
  writeFiles(root, { [file]: '{}' });
  expect(callers()).not.toHaveProperty('configProblems');
});

test('so do the answers and the errors of the MCP server', async () => {
  const { call } = await connectMcp(makeProject({ ...MAIN, 'package.json': '{' }));
  expect(await call('show_symbol', { symbol: 'main' })).toMatch(/^warning: package.json is ignored/);
  expect(await call('show_symbol', { symbol: 'absent' })).toMatch(/^ERROR warning: package.json is ignored/);
});

test('the library says it on each call, cached or not, but not of a fixture', async () => {
  const map = await openProject({ ...MAIN, 'tsconfig.json': '{', 'test/fixtures/bad/package.json': '{' });
  const warnings = [];
  const onProgress = ({ stage, details }) => stage === 'config' && warnings.push(details.warnings);
  await map.graph.callers('main', { onProgress });
  await map.graph.callers('main', { onProgress });
  const expected = [expect.stringMatching(/^tsconfig.json: /)];
  expect(warnings).toEqual([expected, expected]);
});
