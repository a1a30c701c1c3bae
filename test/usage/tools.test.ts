import { expect, test } from 'vitest';
import { remove, rename, verdicts } from '../edit/operations-support.ts';
import { runCli } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';

/** `main.ts` is in use, and imports one of the two exports of `shared.ts`. Nothing imports `pages/home.ts`. */
function application(folder: string, manifest: object, more: Record<string, string> = {}) {
  const files = {
    'package.json': JSON.stringify({ private: true, main: 'main.ts', ...manifest }, null, 1),
    'main.ts': `import { used } from './shared'; used();`,
    'shared.ts': 'export function used() {}\nexport function spare() {}\nfunction local() {}',
    'pages/home.ts': 'export function show() {}',
    ...more,
  };
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
}

const ALL = 'show spare local';
const IMPORTED = 'spare local';
const LOCAL = 'local';

test('what is surely unused depends on the tools that may run each package', async () => {
  const scripts = (it: object) => ({ scripts: it });
  const host = { devDependencies: { loom: '1' } };
  const cases: Record<string, [sure: string, manifest: object, more?: Record<string, string>]> = {
    closed: [ALL, scripts({ start: 'NODE_ENV=x tsx watch main.ts > log 2>&1', lint: 'eslint . && yarn start' })],
    wrappedKnown: [ALL, scripts({ dev: `concurrently -n a,b "npm:lint" 'nodemon --watch lib --exec "node main.ts"'` })],
    idleDependency: [ALL, { dependencies: { loom: '1' } }],
    knownPlugin: [ALL, {}, { 'vite.config.ts': `import react from '@vitejs/plugin-react'; export default [react()];` }],
    importedData: [
      ALL,
      {},
      { 'prices.json': '{}', 'main.ts': `import './prices.json'; import { used } from './shared'; used();` },
    ],
    started: [LOCAL, scripts({ dev: 'loom dev' })],
    launched: [LOCAL, scripts({ start: 'cross-env A=1 npx -y loom@2 serve' })],
    wrapped: [LOCAL, scripts({ dev: 'dotenv -e .env -- loom' })],
    quoted: [LOCAL, scripts({ dev: 'concurrently "tsc -w" "loom dev"' })],
    managed: [LOCAL, { ...host, ...scripts({ dev: 'pnpm loom dev' }) }],
    byPath: [LOCAL, scripts({ start: 'node --inspect node_modules/loom/bin/run.js' })],
    deployed: [LOCAL, {}, { Dockerfile: 'FROM node\r\nCMD ["loom", "serve"]\r\n' }],
    neverStarted: [
      LOCAL,
      { main: undefined, dependencies: { loom: '1' } },
      { 'main.ts': '', 'go.ts': `import { used } from './shared'; export const go = () => used();` },
    ],
    hostPlugin: [
      LOCAL,
      {},
      {
        'vite.config.ts': `import { loom } from '@loom/dev/vite'; export default [loom()];`,
        'main.ts': `import 'loom'; import { used } from './shared'; used();`,
      },
    ],
    sideTool: [IMPORTED, scripts({ icons: 'loom' })],
    givenAFile: [IMPORTED, scripts({ start: 'loom main.ts' })],
    scriptedConfig: [IMPORTED, host, { 'loom.config.js': 'export default {};' }],
    dataConfig: [IMPORTED, {}, { 'loom.toml': 'name = "shop"' }],
    otherPlugin: [IMPORTED, {}, { 'vite.config.ts': `import weave from 'weave'; export default [weave()];` }],
    strayJson: [ALL, {}, { 'baseline.json': '{ "passed": 12, "name": "nightly" }' }],
    jsonNamingCode: [IMPORTED, {}, { 'loom.json': '{ "root": "./pages" }' }],
    jsonWithSchema: [IMPORTED, {}, { 'loom.json': '{ "$schema": "x" }' }],
    jsonOfDependency: [IMPORTED, host, { 'loom.json': '{}' }],
    preprocessor: [
      IMPORTED,
      {},
      {
        'svelte.config.js': `import { loom } from '@loom/pp'; export default { preprocess: [loom()] };`,
        'main.ts': `import '@loom/svelte'; import { used } from './shared'; used();`,
      },
    ],
    besideFramework: [
      IMPORTED,
      {},
      {
        'vite.config.ts': `import { loom } from '@loom/dev/vite'; import { sveltekit } from '@sveltejs/kit/vite';
          export default [loom(), sveltekit()];`,
        'main.ts': `import 'loom'; import { used } from './shared'; used();`,
      },
    ],
    joinedElsewhere: [
      ALL,
      {},
      { 'main.ts': `import { used } from './shared';\nused((it) => require(path.join(__dirname, 'seeds', it)));` },
    ],
    joinedFolder: [
      IMPORTED,
      {},
      { 'main.ts': `import { used } from './shared';\nused((it) => require(path.join(__dirname, 'pages', it)));` },
    ],
    functionHost: [ALL, {}, { 'vercel.json': '{}', 'api/ping.ts': 'export default function ping() {}' }],
    ownFolder: [IMPORTED, { dependencies: { pages: '1' } }],
    plainData: [ALL, {}, { 'config.json': '{}', 'settings.yml': 'a: 1', LICENSE: '</b> import x from "y"' }],
    piped: [ALL, scripts({ dev: 'node main | pino-pretty', deploy: 'gh-pages -d dist' })],
    plainWorkflow: [ALL, {}, { '.github/workflows/ci.yml': 'run: npx loom check && service start && npx vite dev' }],
    workflow: [LOCAL, {}, { '.github/workflows/ci.yml': 'run: npx -y loom@2 deploy' }],
    shellScript: [LOCAL, host, { 'bin/up': '#!/bin/sh\nexec loom dev\n' }],
    composed: [LOCAL, host, { 'compose.yml': 'app:\n  command: loom start\n' }],
    denoTask: [LOCAL, {}, { 'deno.json': '{ "tasks": { "dev": "deno run -A npm:loom dev" } }' }],
    ownCommand: [LOCAL, scripts({ dev: 'node craft serve' }), { craft: `#!/usr/bin/env node\nrequire('loom');` }],
    rcFile: [LOCAL, host, { '.loomrc': '{}', 'main.ts': `import 'loom'; import { used } from './shared'; used();` }],
    namedFile: [IMPORTED, host, { 'loom.ts': 'export default {};' }],
    manifestField: [IMPORTED, { ...host, loom: { commands: 'pages' } }],
    folderByUrl: [
      IMPORTED,
      {},
      { 'main.ts': `import { used } from './shared'; used(new URL('./pages', import.meta.url));` },
    ],
    autoImport: [LOCAL, scripts({ icons: 'loom' }), { 'main.ts': `import { used } from './shared'; used([spare]);` }],
  };
  const map = await openProject(
    Object.assign({}, ...Object.entries(cases).map(([name, [, manifest, more]]) => application(name, manifest, more))),
  );
  const { unused } = await map.analysis.unused();
  const sureIn = (name: string) =>
    unused.filter(({ file, kind }) => file.startsWith(`${name}/`) && kind !== 'module').map((it) => it.name);
  expect(Object.fromEntries(Object.keys(cases).map((name) => [name, sureIn(name).join(' ')]))).toEqual(
    Object.fromEntries(Object.entries(cases).map(([name, [sure]]) => [name, sure])),
  );
});

const HOSTED = {
  'package.json': '{\n"private": true,\n"scripts": { "dev": "loom dev" }\n}',
  'pages/home.ts': `import { Cart } from '../cart';
    export function show() { return helper(); }
    function helper() { return new Cart().total(); }
    export class Room { alarm() {} private tidy() {} }
    export default function Home() {}`,
  'cart.ts': 'export class Cart { total() {} }\nexport interface Line {}',
};

test('an edit is refused where an unknown tool may rely on the name, and nowhere else', async () => {
  const tool = 'package.json:3 this starts loom, which no rule knows, and which may load code by its place';
  const refused = [
    rename('show', 'next'),
    rename('Cart', 'Next'),
    rename('alarm', 'next'),
    remove('Home'),
    remove('Line'),
  ];
  const accepted = ['helper', 'Home', 'total', 'tidy', 'Line'].map((name) => rename(name, 'Next'));
  expect(await verdicts(HOSTED, ...refused, ...accepted, rename('show', 'next', true))).toEqual([
    ...refused.map(() => tool),
    ...accepted.map(() => 'accepted'),
    'accepted',
  ]);
});

test('an empty answer says what was not seen, and the settings bring it into sight', () => {
  const root = makeProject(HOSTED);
  const line =
    'Out of sight: package.json:3: this starts loom, which no rule knows, and which may load code by its place. ' +
    'List what it loads under "entries" in chain-map.config.json, and then "loom" under "knownTools".';
  const questions = [
    ['callers', 'show'],
    ['refs', 'show'],
    ['impact', 'helper'],
    ['unused'],
    ['outcomes'],
    ['outcomes', '--category', 'http_route'],
    ['outcomes', '--entry', 'GET /'],
    ['agent', 'run', 'who calls show'],
  ];
  const mentions = (args: string[]) => Object.values(runCli(root, args)).join('').includes(line);
  expect(questions.filter((args) => !mentions(args))).toEqual([]);
  expect(JSON.parse(runCli(root, ['outcomes', '--json']).stdout).statistics.dead_code_symbols).toBe(1);
  expect(mentions(['callers', 'helper'])).toBe(false);

  writeFiles(root, { 'chain-map.config.json': '{ "entries": ["pages/*"], "knownTools": ["loom"] }' });
  expect(runCli(root, ['unused']).stdout).toMatch(/^2 unused items\n.*Line.*\n.*tidy.*\n$/);
});

test('a deployment file keeps what it names', async () => {
  const files = {
    'package.json': '{ "private": true, "main": "main.ts" }',
    'main.ts': `import './edge'; import './api'; import './jobs';`,
    'edge.ts': 'export class Room { alarm() {} }',
    'api.ts': 'export function listPets() {}\nexport function idle() {}',
    'jobs.ts': 'export function nightly() {}',
    'infra/loom.toml': 'main = "../edge.ts"',
    'infra/openapi.yaml': 'get:\n  operationId: listPets\n',
    Dockerfile: 'FROM lambda\nCMD ["jobs.nightly"]',
  };
  expect(
    await verdicts(files, ...['Room', 'alarm', 'listPets', 'nightly', 'idle'].map((it) => rename(it, 'Next'))),
  ).toEqual([
    'infra/loom.toml:1 this file is not indexed, and mentions the path ../edge.ts',
    'infra/loom.toml:1 this file is not indexed, and mentions the path ../edge.ts',
    'infra/openapi.yaml:2 this file is not indexed, and mentions "listPets"',
    'Dockerfile:2 this file is not indexed, and mentions "nightly"',
    'accepted',
  ]);
});

test('code keeps what it names as a handler or hands on whole, and so does a script without an extension', async () => {
  const files = {
    'package.json': '{ "private": true, "main": "main.ts" }',
    'main.ts': `import { use } from 'loom'; import * as all from './all'; import { Own } from './own';
      use(() => import('./gate'));
      use(all);
      use({ handler: 'jobs/mail.post' }); new Own();`,
    'gate.ts': 'export default class Gate { pass() {} private tidy() {} }',
    'all.ts': 'export class Feed { fill() {} }',
    'own.ts': 'export class Own { idle() {} }',
    'jobs/mail.ts': 'export function post() {}',
    'boot.ts': 'export function launch() {}',
    'bin/www': `#!/usr/bin/env node\nrequire('../boot').launch();`,
  };
  const whole = 'this hands on the whole module, so its classes may be made elsewhere';
  expect(await verdicts(files, ...['pass', 'fill', 'post', 'launch', 'tidy', 'idle'].map((it) => remove(it)))).toEqual([
    `main.ts:2 ${whole}`,
    `main.ts:3 ${whole}`,
    'main.ts:4 the path "jobs/mail" may mean it',
    expect.stringContaining('bin/www:2 this file is not indexed, and mentions "launch"'),
    'accepted',
    'accepted',
  ]);
});

test('an MDX page uses the names in its code, and not those in its prose or samples', async () => {
  const names = ['titled', 'spoken', 'sampled', 'imported', 'nested', 'run'];
  const page = [
    '---\ntitle: titled\n---',
    `import { imported } from '@site/all';`,
    'Here `spoken` is explained.',
    '```js\nimport { sampled } from "all";\n```',
    'export function Box() {\n\n  return nested;\n\n}',
    '```mdx-code-block\n<run />\n```',
  ].join('\r\n\r\n');
  const files = {
    'package.json': '{ "private": true, "main": "main.ts" }',
    'main.ts': `import './kit';`,
    'kit.ts': names.map((name) => `export function ${name}() {}`).join('\n'),
    'guide.mdx': page,
  };
  const map = await openProject(files);
  const { unused } = await map.analysis.unused();
  expect(unused.map(({ name }) => name)).toEqual(['titled', 'spoken', 'sampled']);
});
