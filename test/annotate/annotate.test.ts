import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { expect, test } from 'vitest';
import {
  type AnnotationProvider,
  anthropicProvider,
  formatContextAsMarkdown,
  staticProvider,
} from '../../src/index.ts';
import { builtFile } from '../support/cli.ts';
import { type ModelRequest, refuse, reply, startModelServer } from '../support/model-server.ts';
import { openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const nameIn = ({ text }: ModelRequest) => (JSON.parse(text) as { name: string }).name;
const describeIt = (request: ModelRequest, response: ServerResponse) =>
  reply(response, { action: `Does ${nameIn(request)}.`, sideEffects: [], errorConditions: [] });
const functions = (...names: string[]) =>
  names.map((name) => `export function ${name}() { return '${name}'; }\n`).join('');
const numbered = (count: number) => Array.from({ length: count }, (_, i) => `f${i}`);

function startCli(cwd: string, args: string[], env: Record<string, string>) {
  const child = spawn(process.execPath, [builtFile('cli.js'), ...args], { cwd, env: { ...process.env, ...env } });
  let stdout = '';
  child.stdout.on('data', (chunk: Buffer) => (stdout += chunk.toString()));
  return { child, done: once(child, 'close').then(([status]) => ({ status: status as number | null, stdout })) };
}

test('asks once for each distinct function, and again only when its code, or the model, changes', async () => {
  const server = await startModelServer(describeIt);
  const provider = anthropicProvider(server.options);
  const twin = 'export function twin(n: number) { return n + 1; }\n';
  const map = await openProject(
    { 'a.ts': twin + functions('one'), 'b.ts': twin, 'a.test.ts': functions('skipped') },
    { provider },
  );

  const dry = await map.context.annotate({ dryRun: true });
  expect(dry).toMatchObject({ functions: 3, requests: 2, annotated: 0 });
  expect(dry.usage.inputTokens).toBeGreaterThan(100);
  await map.context.build('one');
  expect(server.requests).toEqual([]);

  expect(await map.context.annotate()).toMatchObject({
    annotated: 2,
    failures: [],
    usage: { inputTokens: 200, outputTokens: 40 },
  });
  expect(server.requests[0]).toMatchObject({
    key: 'Bearer test-key',
    body: { model: 'claude-haiku-5-5', output_config: { format: { type: 'json_schema' } } },
  });
  expect((await map.runtime.stats()).unannotated).toBe(0);
  expect((await map.context.build('one')).chain).toMatchObject([{ do: 'Does one.', doSource: 'anthropic' }]);

  writeFiles(map.root, { 'a.ts': null, 'moved.ts': 'export function one(  ) {\n  // why\n  return "one"\n}\n' });
  expect(await map.context.annotate()).toMatchObject({ cached: 2, requests: 0 });

  writeFiles(map.root, { 'moved.ts': 'export function one() { return 2; }\n' });
  expect((await map.context.build('one')).chain).toMatchObject([{ doSource: 'static' }]);
  expect(await map.context.annotate()).toMatchObject({ cached: 1, annotated: 1 });
  expect(
    await map.context.annotate({ provider: anthropicProvider({ ...server.options, model: 'other' }) }),
  ).toMatchObject({ annotated: 2 });
});

test('reports each failure by its cause, stores none of them, and retries only what may pass', async () => {
  let healed = false;
  const faults: Record<string, (response: ServerResponse) => void> = {
    limited: (response) => refuse(response, 429),
    overloaded: (response) => refuse(response, 529),
    rejected: (response) => refuse(response, 400),
    silent: () => undefined,
    stalled: (response) => response.writeHead(200, { 'content-type': 'application/json' }).write('{'),
    dropped: (response) => response.destroy(),
    prose: (response) => reply(response, 'It adds numbers.'),
    misshapen: (response) => reply(response, { action: 3 }),
    truncated: (response) => reply(response, '{"act', 'max_tokens'),
    refused: (response) => reply(response, '', 'refusal'),
  };
  const server = await startModelServer((request, response) => {
    const fault = healed ? undefined : faults[nameIn(request)];
    return fault ? fault(response) : describeIt(request, response);
  });
  const provider = anthropicProvider({ ...server.options, maxRetries: 1 });
  const map = await openProject({ 'a.ts': functions('fine', ...Object.keys(faults)) }, { provider });

  const { failures, annotated } = await map.context.annotate({ timeoutMs: 2500, parallel: 11 });
  const tries = (id: string) => server.requests.filter((request) => `a.ts::${nameIn(request)}` === id).length;
  expect(annotated).toBe(1);
  expect(failures.map(({ id, reason }) => `${id.slice(6)} ${reason} ${tries(id)}`)).toEqual([
    'dropped network 2',
    'limited rate_limit 2',
    'misshapen parse 1',
    'overloaded api 2',
    'prose parse 1',
    'refused api 1',
    'rejected api 1',
    'silent timeout 2',
    'stalled timeout 2',
    'truncated parse 1',
  ]);
  healed = true;
  expect(await map.context.annotate()).toMatchObject({ cached: 1, annotated: 10, failures: [] });
});

test('a bad or missing key stops at once, with exit code 4', async () => {
  const server = await startModelServer((_, response) => refuse(response, 401));
  const root = makeProject({ 'a.ts': functions(...numbered(40)) });
  const refused = await startCli(root, ['annotate', '-p', '2'], server.env).done;
  expect(refused.status).toBe(4);
  expect(refused.stdout).toContain('Stopped early. The API key was refused');
  expect(server.requests.length).toBeLessThanOrEqual(2);

  const missing = await startCli(root, ['annotate', '--json'], { ...server.env, ANTHROPIC_API_KEY: '' }).done;
  expect(missing.status).toBe(4);
  expect(JSON.parse(missing.stdout)).toMatchObject({ stopped: 'No API key: set ANTHROPIC_API_KEY.' });
});

test('a run that is killed is resumed without repeating a stored request', async () => {
  let kill: (() => void) | undefined;
  const server = await startModelServer((request, response) => {
    // With one request at a time, the sixth is sent only after the fifth has been stored.
    if (kill && server.requests.length === 6) kill();
    else describeIt(request, response);
  });
  const root = makeProject({ 'a.ts': functions(...numbered(9)) });
  const first = startCli(root, ['annotate', '-p', '1'], server.env);
  kill = () => first.child.kill('SIGKILL');
  await first.done;
  kill = undefined;

  expect((await startCli(root, ['annotate', '-p', '1'], server.env).done).status).toBe(0);
  expect(server.requests.map(nameIn)).toEqual(['f0', 'f1', 'f2', 'f3', 'f4', 'f5', 'f5', 'f6', 'f7', 'f8']);
});

test('the pool rolls: one slow answer holds up no other, and no more than its width are under way', async () => {
  let open = 0;
  let widest = 0;
  let release: (() => void) | undefined;
  const server = await startModelServer((request, response) => {
    widest = Math.max(widest, ++open);
    const answer = () => {
      open--;
      describeIt(request, response);
    };
    if (nameIn(request) === 'f0') release = answer;
    else answer();
    if (server.requests.length === 12) release?.();
  });
  const map = await openProject(
    { 'a.ts': functions(...numbered(12)) },
    { provider: anthropicProvider(server.options) },
  );
  expect(await map.context.annotate({ parallel: 2 })).toMatchObject({ annotated: 12 });
  expect(widest).toBe(2);
});

test('can be limited to a chain or a path, and names a limit that selects nothing', async () => {
  const map = await openProject({
    'src/a.ts': "import { b } from '../lib/b';\nexport function a() { return b(); }\nexport function idle() {}",
    'lib/b.ts': 'export function b() { return 1; }',
  });
  await map.context.trace('a', { name: 'flow' });
  expect(await map.context.annotate({ path: 'lib/' })).toMatchObject({
    provider: 'static',
    functions: 1,
    annotated: 1,
  });
  expect(await map.context.annotate({ chain: 'flow' })).toMatchObject({ functions: 2, cached: 1, annotated: 1 });
  await expect(map.context.annotate({ path: 'li' })).rejects.toThrow('No indexed file is at or under "li"');
  await expect(map.context.annotate({ chain: 'none' })).rejects.toThrow('No chain is called "none"');
});

test("a provider's text is marked, and stays one line of text", async () => {
  const provider: AnnotationProvider = {
    name: 'custom',
    annotate: () => Promise.reject(new Error('batches are preferred')),
    batchAnnotate: (fns) =>
      Promise.all(
        fns.map(async (fn) => ({
          ...(await staticProvider.annotate(fn, {})),
          action: 'Adds.\n# Heading\n```\u001b[2J',
        })),
      ),
  };
  const map = await openProject({ 'a.ts': functions('one') }, { provider });
  await map.context.annotate();
  const lines = formatContextAsMarkdown(await map.context.build('one')).split('\n');
  expect(lines.filter((line) => line.includes('Heading'))).toEqual([
    expect.stringMatching(/^\S+ `one`.* DO \(custom\): Adds\. .*Heading \\`\\`\\` .?\[2J$/),
  ]);
});

test('an annotation outlives a change to the type that is inferred for its function', async () => {
  const files = {
    'a.ts': "import { b } from './b';\nexport function a() { return b; }",
    'b.ts': 'export const b = 1;',
  };
  const map = await openProject(files);
  expect(await map.context.annotate()).toMatchObject({ requests: 1 });
  writeFiles(map.root, { 'b.ts': "export const b = 'one';" });
  expect(await map.context.annotate()).toMatchObject({ requests: 0, cached: 1 });
});

function fail(response: ServerResponse, status: number, message: string, headers: Record<string, string> = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }));
}

test.each([
  'Your credit balance is too low to access the Anthropic API.',
  'You have reached your specified workspace API usage limits.',
])('status 400 stops the run at once when it says: %s', async (message) => {
  const server = await startModelServer((_, response) => fail(response, 400, message));
  const map = await openProject({ 'a.ts': functions(...numbered(5)) }, { provider: anthropicProvider(server.options) });
  expect((await map.context.annotate({ parallel: 1 })).stopped).toContain(message);
  expect(server.requests).toHaveLength(1);
});

test("the server's word on retrying and on a spoilt reply is obeyed", async () => {
  const plausible = { action: 'Does it.', sideEffects: [], errorConditions: [] };
  const faults: Record<string, (response: ServerResponse) => void> = {
    final: (response) => fail(response, 500, 'No.', { 'x-should-retry': 'false' }),
    passing: (response) => fail(response, 400, 'Later.', { 'x-should-retry': 'true', 'retry-after-ms': '1' }),
    unfit: (response) => reply(response, plausible, 'schema_enforcement_failed'),
    full: (response) => reply(response, plausible, 'model_context_window_exceeded'),
  };
  const server = await startModelServer((request, response) => faults[nameIn(request)](response));
  const provider = anthropicProvider(server.options);
  const map = await openProject({ 'a.ts': functions(...Object.keys(faults)) }, { provider });
  expect((await map.context.annotate()).annotated).toBe(0);
  expect(server.requests.map(nameIn).toSorted().join(' ')).toBe('final full passing passing passing unfit');
});

test('the default model is asked not to think, and any other has room to', async () => {
  const server = await startModelServer(describeIt);
  const map = await openProject({ 'a.ts': functions('one') });
  for (const model of ['claude-haiku-5-5', 'claude-opus-5-5']) {
    await map.context.annotate({ provider: anthropicProvider({ ...server.options, model }) });
  }
  const [usual, other] = server.requests.map(({ body }) => body);
  expect(usual).toMatchObject({ thinking: { type: 'disabled' } });
  expect(other).toMatchObject({ max_tokens: 8000 });
  expect(other).not.toHaveProperty('thinking');
});
