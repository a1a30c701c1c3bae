import { execFile } from 'node:child_process';
import type { ServerResponse } from 'node:http';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { builtFile } from '../support/cli.ts';
import { type ModelRequest, refuse, reply, startModelServer } from '../support/model-server.ts';
import { openProject } from '../support/open.ts';
import { makeProject } from '../support/project.ts';

const TASK = 'the ferry fare is wrong';
const FERRY = {
  'src/fares.ts': `export function ferryFare(miles: number) {\n  return miles * 3;\n}\n`,
  'src/tolls.ts': `export function harbourDue(tons: number) {\n  const surcharge = 4;\n  return tons * 77;\n}\n`,
  'settings.yml': 'surcharge: private-value\n',
};

const isPicking = ({ text }: ModelRequest) => text.includes('Candidates:');
const picking = (pick: unknown) => (request: ModelRequest, response: ServerResponse) =>
  reply(response, isPicking(request) ? { pick } : { terms: ['surcharge', '/(/', 'e'] });

test('the model guesses, then picks, and is sent only the task and the rows', async () => {
  const server = await startModelServer(picking(['harbourDue', 'invented']));
  const map = await openProject(FERRY);
  const context = await map.context.build(TASK, { provider: 'anthropic', model: server.options });
  expect(context.choice).toMatchObject({ terms: ['surcharge'], pick: ['src/tolls.ts::harbourDue'] });
  expect(context.choice?.warning).toBeUndefined();
  expect(context.chain[0].source).toContain('tons * 77');
  const [guess, pick] = server.requests;
  expect(guess.text).toBe(TASK);
  expect(pick.text).toContain('harbourDue 2| const surcharge = 4;');
  expect(pick.text).toContain('ferryFare');
  expect(pick.text).not.toMatch(/tons \* 77|miles \* 3|private-value/);
});

test.each([
  ['a refused key', (_: ModelRequest, response: ServerResponse) => refuse(response, 401)],
  ['prose', (_: ModelRequest, response: ServerResponse) => reply(response, 'Try the fares.')],
  ['a list of numbers', picking([1, 2])],
  ['names that were not offered', picking(['../../etc/passwd', 'settings.yml'])],
  ['no names', picking([])],
])('%s gives the ranking, with a warning', async (_, answer) => {
  const server = await startModelServer(answer);
  const map = await openProject(FERRY);
  const { choice, ...context } = await map.context.build(TASK, { provider: 'anthropic', model: server.options });
  expect(choice?.warning).toContain('the ranking is used');
  expect(context).toEqual(await map.context.build(TASK));
});

test('neither a failure nor a choice is remembered', async () => {
  let pick = ['nothing'];
  const server = await startModelServer((request, response) => picking(pick)(request, response));
  const map = await openProject(FERRY);
  const picks = [];
  for (pick of [['nothing'], ['harbourDue'], ['ferryFare']]) {
    const { choice, chain } = await map.context.build(TASK, { provider: 'anthropic', model: server.options });
    picks.push(choice?.warning ? 'failed' : chain[0].name);
  }
  expect(picks).toEqual(['failed', 'harbourDue', 'ferryFare']);
});

test('cancelling is not a failure to fall back from', async () => {
  const controller = new AbortController();
  const server = await startModelServer(() => controller.abort());
  const map = await openProject(FERRY);
  const options = { provider: 'anthropic', model: server.options, signal: controller.signal } as const;
  await expect(map.context.build(TASK, options)).rejects.toMatchObject({ code: 'cancelled' });
});

test('the command sends nothing unless asked, and then says what it sends', async () => {
  const server = await startModelServer(picking(['harbourDue']));
  const cwd = makeProject(FERRY);
  const run = (env: Record<string, string>, ...flags: string[]) =>
    promisify(execFile)(process.execPath, [builtFile('cli.js'), 'build-context', TASK, ...flags], {
      cwd,
      env: { ...process.env, ...server.env, ...env },
    });
  await run({});
  const keyless = await run({ ANTHROPIC_API_KEY: '' }, '--provider', 'anthropic');
  expect(keyless.stderr).toMatch(/warning: .*ANTHROPIC_API_KEY/);
  expect(keyless.stdout).toContain('miles * 3');
  expect(server.requests).toEqual([]);

  const { stdout, stderr } = await run({}, '--provider', 'anthropic');
  expect(stderr).toMatch(/^Sending \S+ the task, then the candidates' rows/);
  expect(stdout).toContain('tons * 77');
});
