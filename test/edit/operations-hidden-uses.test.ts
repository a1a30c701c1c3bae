import { expect, test } from 'vitest';
import { expectEdit, open, remove, rename, verdicts } from './operations-support.ts';

const app = { 'package.json': '{ "private": true, "main": "main.tsx" }' };
const refused = (text: string) => expect.stringContaining(text);

async function surelyUnused(files) {
  const map = await open(files);
  return (await map.analysis.unused()).unused.map(({ name, kind, file }) => (kind === 'module' ? file : name));
}

test('a pragma uses its factory and its fragment', async () => {
  const files = {
    ...app,
    'view.ts': `export function el() {}\nexport const Group = 'group';\nexport const Dom = { node() {}, text() {} };
      export function idle() {}`,
    'main.tsx': `/**\n * @jsx el\n * @jsxFrag Group\n */\nimport { el, Group } from './view';\nimport './other';
      export const page = () => <><p /></>;`,
    'other.jsx': `/* @jsx Dom.node */\nimport { Dom } from './view';\nconsole.log(<p />);`,
  };
  expect(await surelyUnused(files)).toEqual(['Dom.text', 'idle']);
  expect(
    await verdicts(files, remove('el'), rename('Group', 'Bunch'), rename('Dom.node', 'tag'), remove('idle')),
  ).toEqual([refused('main.tsx:2 JSX compiles to el'), refused('main.tsx:3'), refused('other.jsx:1'), 'accepted']);
});

test.each([
  ['tsconfig.json', '{ "compilerOptions": { "jsx": "react", "jsxFactory": "el" } }'],
  ['.babelrc', '{ "presets": [["@babel/preset-react", { "pragma": "el" }]] }'],
  ['vite.config.js', `export default { esbuild: { jsxFactory: 'el' } };`],
])('%s names the factory', async (name, text) => {
  const files = {
    ...app,
    [name]: text,
    'view.ts': `export function el() {}\nexport function idle() {}`,
    'main.tsx': `import { el } from './view';\nexport const page = () => <p />;`,
  };
  expect(await surelyUnused(files)).toEqual(['idle']);
  expect(await verdicts(files, remove('el'), rename('el', 'tag'))).toEqual([
    refused(`${name}:1`),
    refused(`${name}:1`),
  ]);
});

test('the automatic transform uses the exports of its runtime', async () => {
  const files = {
    ...app,
    'ui/jsx-runtime.ts': `export function jsx() {}\nexport function Fragment() {}\nfunction idle() {}`,
    'main.tsx': `/** @jsxImportSource ./ui */\nexport const page = () => <p />;`,
  };
  expect(await surelyUnused(files)).toEqual(['idle']);
  expect(await verdicts(files, remove('jsx'), rename('Fragment', 'Group'))).toEqual([
    refused('runtime'),
    refused('runtime'),
  ]);
});

test("a factory's import stays when its last written use goes", async () => {
  await expectEdit(
    {
      'view.js': `export function el() {}`,
      'a.jsx': `/** @jsx el */\nimport { el } from './view';\n«function old() { return el('p'); }\n|»export const page = <p />;\n`,
    },
    remove('old'),
  );
});

test('a declaration that does something is not surely unused, and is deleted only by force', async () => {
  const acting = {
    Block: 'class Block { static { add(this); } }',
    Field: 'class Field { static at = add(1); }',
    Keyed: 'class Keyed { [add(2)]() {} }',
    Heir: 'class Heir extends add(Object) {}',
    Writer: 'class Writer { static { seen.writer = this; } }',
    Held: 'const Held = class { static { add(this); } };',
    Level: 'enum Level { Low = add(3) }',
    Space: 'namespace Space { add(4); }',
    called: 'const called = add(5);',
    counted: 'const counted = seen.count++;',
    job: 'const job = seen.schedule("daily", () => {});',
    first: 'const { first } = add(6);',
  };
  const idle = {
    Plain: 'class Plain { static size = 1; static { this.size = 2; } own = add(7); run() { add(8); } }',
    Flat: 'enum Flat { One = 1 << 1 }',
    later: 'const later = () => add(9);',
  };
  const pure = {
    Memo: 'const Memo = React.memo(() => add(10));',
    table: 'const table = Object.freeze({ known: new Map() });',
    hinted: 'const hinted = /* @__PURE__ */ add(11);',
    left: 'const { left, right } = add(12); console.log(right);',
  };
  const all = { ...acting, ...idle, ...pure };
  const head = 'export const seen: any = {};\nexport function add(it): any {}\ndeclare const React: any;';
  const files = { ...app, 'main.tsx': [head, ...Object.values(all)].join('\n') };
  expect((await surelyUnused(files)).filter((name) => name in all)).toEqual(Object.keys(idle));
  expect(await verdicts(files, ...Object.keys(all).map((name) => remove(name)), remove('Block', true))).toEqual([
    ...Object.keys(all).map((name) => (name in acting ? refused(`runs when ${name} is declared`) : 'accepted')),
    'accepted',
  ]);
});

test('force holds only for its own deletion', async () => {
  const files = { 'a.ts': `export function add() {}\nconst one = add();\nconst two = add();` };
  expect(await verdicts(files, [remove('one', true), remove('two')])).toEqual([refused('when two is declared')]);
});

test('a module that acts when loaded is still loaded when its last name goes', async () => {
  await expectEdit(
    {
      'noisy.js': `console.log('ready');\nexport const tone = 1;`,
      'quiet.js': `export const hush = 1;`,
      'a.js': `import «{ tone } from |»'./noisy.js';\n«import { hush } from './quiet.js';\nfunction old() { return tone + hush; }\n|»export const kept = 1;\n`,
      'b.cjs': `«const { tone } = |»require('./noisy.js');\n«function older() { return tone; }\n|»exports.kept = 1;\n`,
      'c.ts': `«import { tone } from './noisy.js';\ntype Oldest = typeof tone;\n|»export const kept = 1;\n`,
    },
    [remove('old'), remove('older'), remove('Oldest')],
  );
});

test('an augmentation uses the types that it names and adds to', async () => {
  const files = {
    ...app,
    'main.tsx': `import './events';`,
    'events.ts': `export interface Payload {}\nexport interface Registry {}\nexport interface Viewer {}\nexport interface Idle {}`,
    'more.ts': `export {};\ndeclare module './events' { interface Registry { saved: Payload } }`,
    'global.ts': `import type { Viewer } from './events';\ndeclare global { interface Window { viewer: Viewer } }`,
  };
  expect(await surelyUnused(files)).toEqual(['Idle']);
  expect(await verdicts(files, remove('Payload'), remove('Viewer'), remove('events.ts::Registry'))).toEqual([
    refused('more.ts:2'),
    refused('global.ts:2'),
    refused('more.ts:2'),
  ]);
});

const pump = `export class Pump { prime() {} }\nexport function fill(pump: Pump) {}\nexport function drain() {}\nfunction rinse() {}`;
const spec = (text: string) => ({
  ...app,
  'main.tsx': `import { fill, Pump } from './pump';\nfill(new Pump());`,
  'pump.ts': pump,
  'pump.spec.ts': `import { fill, Pump } from './pump';\n${text}`,
});

test.each([
  `jasmine.createSpyObj('pump', ['prime']);`,
  `jasmine.createSpyObj('Pump', { prime: 1 });`,
  `sinon.createStubInstance(Pump, { prime: 1 });`,
  `const double = sinon.mock(new Pump());\ndouble.expects('prime');`,
  `td.object(['prime']);`,
  `standIn<Pump>('prime');`,
  `const names = ['prime'];\nconst made = standIn(names) as Pump;`,
  `const double = { prime: jest.fn() };`,
  `fill({ prime() {} } as any);`,
  `const dry = { prime: () => {} };\nsetUp({ provide: Pump, useValue: dry });`,
  `class Dry { prime() {} }\nsetUp({ provide: Pump, useClass: Dry });`,
  `vi.mock('./pump', () => ({ Pump: class { prime() {} } }));`,
])('a double names a method: %s', async (text) => {
  const inSpec = refused('pump.spec.ts');
  expect(await verdicts(spec(text), rename('Pump.prime', 'start'), remove('Pump.prime'))).toEqual([inSpec, inSpec]);
});

test.each([
  ['drain', `mock.module('./pump.js', { namedExports: { drain() {} } });`],
  ['drain', `td.replace('./pump', { drain: () => {} });`],
  ['drain', `proxyquire('../lib/plant', { '../parts/pump': { drain() {} } });`],
  ['rinse', `const loaded = rewire('./pump');\nloaded.__set__('rinse', () => {});`],
])('a double names %s of a module: %s', async (name, text) => {
  const inSpec = refused('pump.spec.ts');
  expect(await verdicts(spec(text), rename(`pump.ts::${name}`, 'flush'), remove(`pump.ts::${name}`))).toEqual([
    inSpec,
    inSpec,
  ]);
  expect(await surelyUnused(spec(text))).not.toContain(name);
});

test('a name beside its object is renamed, and titles, assertions and mocks of packages are left', async () => {
  await expectEdit(
    {
      'pump.ts': `export class Pump { «prime|start»() {} }`,
      'pump.test.ts': `import { Pump } from './pump';
        jest.mock('hydraulics', () => ({ prime: jest.fn() }));
        describe('prime', () => {
          mock.method(Pump.prototype, '«prime|start»');
          td.replace(new Pump(), '«prime|start»');
          cy.stub(new Pump(), '«prime|start»');
          expect(String(Pump)).toBe('prime');
        });`,
    },
    rename('Pump.prime', 'start'),
  );
});
