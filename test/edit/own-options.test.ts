import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { open, remove, rename, verdicts } from './operations-support.ts';

const TSC = path.resolve('node_modules/typescript/bin/tsc');
const json = JSON.stringify;
const create = (text: string, file = 'src/new.ts') => ({ op: 'create' as const, file, text });

function project(compilerOptions: object, manifest: object = {}, more: Record<string, string> = {}) {
  return {
    'package.json': json({ name: 'shop', private: true, ...manifest }),
    'tsconfig.json': json({ compilerOptions: { noEmit: true, ...compilerOptions }, include: ['src'] }),
    'src/tax.ts': 'export interface Rate { value: number }\nconst tax = 2;\nexport type Tax = typeof tax;\n',
    'src/cart/index.ts': 'export type Cart = string[];\n',
    ...more,
  };
}

const ESM = { type: 'module' };
const NODE = { module: 'nodenext' };
const LIBRARY = {
  'node_modules/money/package.json': json({ name: 'money', type: 'module', exports: { '.': './index.js' } }),
  'node_modules/money/index.d.ts': 'export declare const cent: number;\n',
  'node_modules/money/inner.d.ts': 'export declare const cent: number;\n',
};
const NODE_TYPES = {
  'node_modules/@types/node/package.json': json({ name: '@types/node', version: '22.0.0' }),
  'node_modules/@types/node/index.d.ts': 'declare var process: { pid: number };\n',
};
const rate = (from: string) => `import type { Rate } from '${from}';\nexport type Mine = Rate;\n`;
const cent = (from: string) => `import { cent } from '${from}';\nvoid cent;\n`;
const NULLABLE = 'export const size = (text: string | null) => text.length;\n';

describe('new code gets the verdict that tsc gives', () => {
  it.each<[string, boolean, Record<string, string>, string, string?]>([
    ['strict by default', false, project({}), NULLABLE],
    ['strict turned off', true, project({ strict: false }), NULLABLE],
    ['no extension in an ES module', false, project(NODE, ESM), rate('./tax')],
    ['an extension in an ES module', true, project(NODE, ESM), rate('./tax.js')],
    ['no extension in CommonJS', true, project(NODE), rate('./tax')],
    ['no extension in an .mts file', false, project(NODE), rate('./tax'), 'src/new.mts'],
    ['a folder in an ES module', false, project(NODE, ESM), "export type { Cart } from './cart';\n"],
    ['import.meta in CommonJS', false, project(NODE), 'export const here = import.meta;\n'],
    ['await at the top of CommonJS', false, project({ module: 'commonjs' }), 'export const one = await 1;\n'],
    ['an ES module required under node16', false, project({ module: 'node16' }, {}, LIBRARY), cent('money')],
    ['exports in verbatim CommonJS', false, project({ ...NODE, verbatimModuleSyntax: true }), 'export const a = 1;\n'],
    ['a type imported as a value', false, project({ verbatimModuleSyntax: true }), "export { Rate } from './tax';\n"],
    ['an enum that cannot be erased', false, project({ erasableSyntaxOnly: true }), 'export enum Size { S }\n'],
    ['an unused local', false, project({ noUnusedLocals: true }), 'const spare = 1;\nexport {};\n'],
    ['a method newer than the target', false, project({ target: 'es2020' }), 'export const last = [1].at(-1);\n'],
    ['a method of the target', true, project({ target: 'es2022' }), 'export const last = [1].at(-1);\n'],
    ['the DOM on a server', false, project({ lib: ['es2022'] }), 'export const title = document.title;\n'],
    ['a .ts extension', false, project({}), "export * from './tax.ts';\n"],
    ['an allowed .ts extension', true, project({ allowImportingTsExtensions: true }), "export * from './tax.ts';\n"],
    ['an alias that no tsconfig defines', false, project({}), rate('@/tax')],
    ['an alias in paths', true, project({ paths: { '@/*': ['./src/*'] } }), rate('@/tax')],
    ['an exported path of a library', true, project({}, {}, LIBRARY), cent('money')],
    ['a path that a library hides', false, project({}, {}, LIBRARY), cent('money/inner')],
    ['a subpath import', true, project(NODE, { imports: { '#tax': './src/tax.ts' } }), rate('#tax')],
    ['an inactive condition', false, project(NODE, { imports: { '#tax': { edge: './src/tax.ts' } } }), rate('#tax')],
    [
      'a custom condition',
      true,
      project({ ...NODE, customConditions: ['edge'] }, { imports: { '#tax': { edge: './src/tax.ts' } } }),
      rate('#tax'),
    ],
    [
      'globals that types names',
      true,
      project({ types: ['node'] }, {}, NODE_TYPES),
      'export const id = process.pid;\n',
    ],
    [
      'globals that types leaves out',
      false,
      project({ types: [] }, {}, NODE_TYPES),
      'export const id = process.pid;\n',
    ],
    [
      'JSON with no attribute',
      false,
      project(NODE, ESM, { 'src/a.json': '{}' }),
      "import a from './a.json';\nvoid a;\n",
    ],
    ['JSON for a bundler', true, project({}, ESM, { 'src/a.json': '{}' }), "import a from './a.json';\nvoid a;\n"],
    [
      'a declaration that needs inference',
      false,
      project({ declaration: true, isolatedDeclarations: true }),
      'export const now = Date.now();\n',
    ],
  ])('%s', async (_, isSound, files, text, file = 'src/new.ts') => {
    const map = await open(files);
    const verdict = await map.edit.verify(create(text, file));
    fs.writeFileSync(path.join(map.root, file), text);
    const { status } = spawnSync(process.execPath, [TSC, '-p', map.root]);
    expect({ ours: verdict.ok, tsc: status === 0 }).toEqual({ ours: isSound, tsc: isSound });
  });
});

describe('a project on TypeScript 5', () => {
  const old = (options: object, range = '^5.4.0', more = {}) =>
    project(options, { devDependencies: { typescript: range } }, more);

  it.each([
    ['^5.4.0', {}, true],
    ['>=4.7 <6', {}, true],
    ['catalog:', { 'pnpm-workspace.yaml': 'catalog:\n  typescript: ~5.8.2\n' }, true],
    ['latest', { 'node_modules/typescript/package.json': json({ version: '5.9.3' }) }, true],
    ['^5 || ^6', {}, false],
    ['>=5', {}, false],
  ])('is told by the range %s', async (range, more, isOld) => {
    const [verdict] = await verdicts(old({}, range, more), create(NULLABLE));
    expect(verdict).toMatch(isOld ? 'accepted' : /possibly 'null'/);
  });

  it('keeps baseUrl, every installed @types package, and a resolution that reads no exports', async () => {
    const files = old({ baseUrl: 'src', moduleResolution: 'node', target: 'es5' }, '5.4.2', {
      ...LIBRARY,
      ...NODE_TYPES,
    });
    const edits = [
      rate('tax'),
      cent('money/inner'),
      'export const id = process.pid;\n',
      'export const a = [1].at(0);\n',
    ];
    expect(await verdicts(files, ...edits.map((text) => create(text)))).toEqual([
      'accepted',
      'accepted',
      'accepted',
      expect.stringContaining("'at' does not exist"),
    ]);
  });
});

it('checks imports of a workspace package that was never built, by its exports', async () => {
  const files = {
    'package.json': json({ private: true, workspaces: ['*'] }),
    'money/package.json': json({ name: 'money', exports: { '.': './dist/index.js' } }),
    'money/tsconfig.json': json({ compilerOptions: { outDir: 'dist', paths: { '~/*': ['./src/*'] } } }),
    'money/src/index.ts': "export * from '~/inner';\n",
    'money/src/inner.ts': 'export const cent = 1;\n',
    'shop/package.json': json({ name: 'shop', type: 'module', dependencies: { money: '*' } }),
    'shop/tsconfig.json': json({ compilerOptions: NODE }),
    'shop/src/main.ts': 'export {};\n',
  };
  const texts = [cent('money'), `${cent('money')}cent.trim();\n`, cent('money/inner')];
  expect(await verdicts(files, ...texts.map((text) => create(text, 'shop/src/new.ts')))).toEqual([
    'accepted',
    expect.stringContaining("'trim' does not exist"),
    expect.stringContaining("Cannot find module 'money/inner'"),
  ]);
});

it('does not hold globals against code whose types are only not installed', async () => {
  const files = project({ lib: ['es2022'] }, { devDependencies: { '@types/node': '22' } });
  expect(await verdicts(files, create("console.log(new URL('a:b'), process.pid);\nexport {};\n"))).toEqual([
    'accepted',
  ]);
});

describe('a config that cannot be read', () => {
  it.each([
    ['tsconfig.json', json({ extends: '@company/tsconfig' })],
    ['tsconfig.json', '{ "compilerOptions": { '],
    ['package.json', '{ "type": '],
  ])('is named by the check of new code: %s as %s', async (file, text) => {
    const map = await open({ ...project({}), [file]: text });
    expect(await map.edit.verify(create('export const a = 1;\n'))).toMatchObject({
      ok: true,
      warnings: [{ file, message: expect.stringContaining('not checked under its real options') }],
    });
  });

  it('stops a rename or a deletion of an export, unless it is forced', async () => {
    const files = {
      ...project({}),
      'tsconfig.json': '{ "extends": "./base.json" }',
      'base.json': '{ "compilerOptions": [ }',
    };
    const refusal = expect.stringContaining('tsconfig.json:1 it cannot be parsed');
    const edits = [rename('Cart', 'Basket'), remove('Cart'), remove('Cart', true)];
    expect(await verdicts(files, ...edits)).toEqual([refusal, refusal, 'accepted']);
  });
});

it('wants whole file names in JavaScript that Node runs, and not in what a bundler does', async () => {
  const files = (from: string) => ({
    'package.json': json(ESM),
    'tax.js': 'export const tax = 2;\n',
    'main.js': `export { tax } from '${from}';\n`,
  });
  const edits = ['./tax', './tax.js'].map((from) => create(`export { tax } from '${from}';\n`, 'new.js'));
  expect(await verdicts(files('./tax.js'), ...edits)).toEqual([expect.stringContaining('whole file name'), 'accepted']);
  expect(await verdicts(files('./tax'), ...edits)).toEqual(['accepted', 'accepted']);
});
