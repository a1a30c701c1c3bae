import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectEdit, open, remove, rename, verdicts } from './operations-support.ts';

const manifest = (more: object = {}) => JSON.stringify({ name: 'app', private: true, main: 'main.ts', ...more });
const RING = 'export function «ring|chime»() {}\n';
const user = (from: string) => `import { «ring|chime» } from '${from}';\n«ring|chime»();\n`;

/** Each has the active file and then its twin. */
const PAIRS: [string, string, string, Record<string, string>][] = [
  ['a platform file', 'bell.ts', 'bell.android.ts', { 'main.ts': user('./bell') }],
  ['platform files alone', 'bell.ios.ts', 'bell.android.tsx', { 'main.ts': user('./bell') }],
  ['a folder', 'bell/index.ts', 'bell/index.web.ts', { 'main.ts': user('./bell') }],
  [
    'moduleSuffixes',
    'bell.kiosk.ts',
    'bell.ts',
    { 'main.ts': user('./bell'), 'tsconfig.json': '{ "compilerOptions": { "moduleSuffixes": [".kiosk", ""] } }' },
  ],
  [
    'the browser field',
    'bell.ts',
    'tab.ts',
    { 'main.ts': user('./bell'), 'package.json': manifest({ browser: { './bell.js': './tab.js' } }) },
  ],
  [
    'conditional imports',
    'bell.ts',
    'quiet.ts',
    {
      'main.ts': user('#bell'),
      'package.json': manifest({ imports: { '#bell': { development: './quiet.ts', default: './bell.ts' } } }),
    },
  ],
  [
    'a custom condition',
    'quiet.ts',
    'bell.ts',
    {
      'main.ts': user('#bell'),
      'package.json': manifest({ imports: { '#bell': { night: './quiet.ts', default: './bell.ts' } } }),
      'tsconfig.json': '{ "compilerOptions": { "customConditions": ["night"] } }',
    },
  ],
  ...[{ exports: { worker: './edge.ts', default: './node.ts' } }, { main: 'node.ts', 'react-native': 'edge.ts' }].map(
    (fields): (typeof PAIRS)[number] => [
      `a package's ${Object.keys(fields).at(-1)}`,
      'bell/node.ts',
      'bell/edge.ts',
      {
        'main.ts': user('bell'),
        'package.json': manifest({ workspaces: ['bell'] }),
        'bell/package.json': JSON.stringify({ name: 'bell', private: true, ...fields }),
      },
    ],
  ),
  ['a mock', 'bell.ts', '__mocks__/bell.ts', { 'main.ts': user('./bell') }],
  ['a barrel', 'bell.ts', 'ios/ring.ts', { 'main.ts': user('./bell'), 'bell.ios.ts': "export * from './ios/ring';\n" }],
];

async function listed(files: Record<string, string>) {
  const { unused, uncertain } = await (await open(files)).analysis.unused();
  return [...unused, ...uncertain].map(({ id }) => id).sort();
}

describe.each(PAIRS)('twins by %s', (_, active, twin, rest) => {
  const files = { 'package.json': manifest(), [active]: RING, [twin]: RING, ...rest };

  it('are all used, though calls go to the active one, and none can be deleted', async () => {
    const map = await open(files);
    expect((await map.graph.callers(`${active}::ring`)).callers).toHaveLength(1);
    expect((await map.graph.callers(`${twin}::ring`)).callers).toEqual([]);
    expect(await map.analysis.unused()).toMatchObject({ unused: [], uncertain: [] });
    expect(await map.edit.verify(remove(`${twin}::ring`))).toMatchObject({ ok: false });
  });

  it.each([active, twin])('are renamed together from %s', async (start) => {
    const { renamed } = await expectEdit(files, rename(`${start}::ring`, 'chime'));
    expect(Object.keys(renamed).sort()).toEqual([`${active}::ring`, `${twin}::ring`].sort());
  });
});

describe('members of twins', () => {
  const store = (name: string, more = '') =>
    `class ${name} {\n  save() {}\n  wipe() {}\n${more}}\nexport const store = new ${name}();\nexport function spare() {}\n`;
  const files = {
    'package.json': manifest(),
    'main.ts': "import { store } from './store';\nstore.save();\n",
    'store.ts': store('Web'),
    'store.native.ts': store('Phone'),
  };

  it('live and die with their namesakes', async () => {
    expect(await listed(files)).toEqual([
      'store.native.ts::Phone.wipe',
      'store.native.ts::spare',
      'store.ts::Web.wipe',
      'store.ts::spare',
    ]);
  });

  it('are not renamed or deleted alone, but can go together', async () => {
    const answers = await verdicts(
      files,
      rename('Web.save', 'keep'),
      rename('Phone.save', 'keep'),
      remove('Phone.save'),
      [remove('Web.wipe'), remove('Phone.wipe')],
      [remove('store.ts::spare'), remove('store.native.ts::spare')],
    );
    const refusal = expect.stringContaining('one import stands for both files');
    expect(answers).toEqual([refusal, refusal, refusal, 'accepted', 'accepted']);
  });
});

it('keeps a default export, and a name that only one twin has', async () => {
  const files = {
    'package.json': manifest(),
    'main.js': "import Button, * as all from './button';\nimport { badge } from './button';\nButton();\nbadge?.();\n",
    'button.js': 'export default function Button() {}\n',
    'button.ios.js': 'export default function IosButton() {}\nexport function badge() {}\n',
  };
  expect(await listed(files)).toEqual([]);
  expect(
    await verdicts(files, remove('IosButton'), remove('badge'), rename('badge', 'dot'), rename('IosButton', 'Tap')),
  ).toEqual([
    expect.stringContaining('default export'),
    expect.stringContaining('on another platform'),
    expect.stringContaining('on another platform'),
    'accepted',
  ]);
});

it('keeps a file that stands in for a library', async () => {
  const files = {
    'package.json': manifest({ imports: { '#id': { node: 'node:crypto', default: './id.ts' } } }),
    'main.ts': "import { randomUUID } from '#id';\nrandomUUID();\n",
    'id.ts': 'export function randomUUID() {}\n',
  };
  expect(await listed(files)).toEqual([]);
  const refusal = expect.stringContaining('main.ts:1');
  expect(await verdicts(files, remove('id.ts::randomUUID'), rename('id.ts::randomUUID', 'id'))).toEqual([
    refusal,
    refusal,
  ]);
});

it('takes an import that spells out its platform for that file alone', async () => {
  const files = { 'package.json': manifest(), 'main.ts': user('./bell.web'), 'bell.web.ts': RING, 'bell.ts': RING };
  expect(await listed(files)).toEqual(['bell.ts::<module>', 'bell.ts::ring']);
});

it('notices a twin that comes and goes', async () => {
  const map = await open({ 'package.json': manifest(), 'main.ts': user('./bell'), 'bell.ts': RING });
  const renamed = async () => Object.keys((await map.edit.preview(rename('bell.ts::ring', 'chime'))).renamed).sort();
  expect(await renamed()).toEqual(['bell.ts::ring']);
  fs.writeFileSync(path.join(map.root, 'bell.ios.ts'), 'export function ring() {}\n');
  expect(await renamed()).toEqual(['bell.ios.ts::ring', 'bell.ts::ring']);
  expect((await map.analysis.unused()).unused).toEqual([]);
  fs.renameSync(path.join(map.root, 'bell.ios.ts'), path.join(map.root, 'bell.old.ts'));
  expect(await renamed()).toEqual(['bell.ts::ring']);
});

it('holds new code to the names that every twin exports', async () => {
  const files = {
    'package.json': manifest(),
    'main.ts': user('./bell'),
    'bell.ts': `${RING}export function mute() {}\nexport type Tone = string;\n`,
    'bell.ios.ts': RING,
  };
  const create = (text: string) => ({ op: 'create' as const, file: 'more.ts', text });
  const hide = { op: 'replace' as const, file: 'bell.ios.ts', find: 'function ring', text: 'function other' };
  expect(
    await verdicts(
      files,
      hide,
      create("import { mute } from './bell';\nmute();\n"),
      create("import { ring, Tone } from './bell';\nexport const tone: Tone = String(ring());\n"),
    ),
  ).toEqual([
    expect.stringContaining('bell.ios.ts:1 it does not export "ring"'),
    expect.stringContaining('bell.ios.ts:1 it does not export "mute"'),
    'accepted',
  ]);
});
