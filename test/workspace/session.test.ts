import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { handleOf, readDeclaration } from '../../src/compiler/client/handles.ts';
import { request } from '../../src/compiler/client/questions.ts';
import { CompilerSession } from '../../src/compiler/session.ts';
import { defaultSettings } from '../../src/model/settings.ts';
import { scanWorkspace } from '../../src/workspace/scan.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const json = JSON.stringify;
const modules = (names) =>
  Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, 'export const a = 1;']),
  );
const importing = (specifiers) => specifiers.map((it, index) => `import * as m${index} from '${it}';`).join('\n');

async function open(root, overlays = new Map()) {
  const scan = await scanWorkspace(root, defaultSettings());
  const session = CompilerSession.open({ scan, paths: scan.files.map((file) => file.path), overlays });
  onTestFinished(() => session.close());
  return session;
}

/** Where each import of `file` leads. It also checks that the checker reads the same file. */
function imports(session, file) {
  const compiled = session.file(file);
  const literals = [...compiled.source.statements].map((statement) => statement.moduleSpecifier);
  const locations = literals.map(handleOf);
  const [symbols] = session.questions.ask([request('getSymbolsAtLocations', { ...compiled.program, locations })])();
  const entries = compiled.resolve(literals.map((it) => it.text)).map((target, index) => {
    const declaration = symbols[index]?.declarations[0];
    const place = declaration && session.locate(readDeclaration(declaration).path);
    expect(place?.path).toBe(target.file);
    const library =
      target.name && `${target.declared ? '' : 'undeclared '}${place ? 'typed ' : ''}package ${target.name}`;
    return [literals[index].text, target.file ?? library ?? target.kind];
  });
  return Object.fromEntries(entries);
}

test('resolves every kind of specifier under a legacy tsconfig', async () => {
  const expected = {
    './b.js': 'src/b.ts',
    './view': 'src/view/index.tsx',
    './view/': 'src/view/index.tsx',
    '~money/round': 'src/domain/round.ts',
    '~money/gone': 'missing',
    'util/slug': 'src/util/slug.ts',
    '#db': 'src/db.ts',
    '../dist/b.js': 'src/b.ts',
    './data.json': 'asset',
    './b.ts?worker': 'asset',
    './ignored': 'asset',
    './gone': 'missing',
    'fs/promises': 'package node:fs',
    express: 'package express',
    'maker/lib/create': 'typed package maker',
    '@who/knows/deep': 'undeclared package @who/knows',
  };
  const root = makeProject({
    '.gitignore': 'ignored.ts',
    'package.json': json({ imports: { '#*': './dist/*.js' }, dependencies: { express: '4' } }),
    'tsconfig.json': json({
      compilerOptions: { target: 'es5', moduleResolution: 'node', baseUrl: 'src', paths: { '~money/*': ['domain/*'] } },
    }),
    'node_modules/maker/package.json': json({ name: 'maker', exports: { '.': './index.js' } }),
    'node_modules/maker/lib/create.d.ts': 'export declare const a: 1;',
    'src/data.json': '{}',
    'src/main.ts': importing(Object.keys(expected)),
    ...modules(
      'src/b.ts src/view/index.tsx src/domain/round.ts src/util/slug.ts util/slug.ts src/db.ts src/ignored.ts',
    ),
  });
  const session = await open(root);
  expect(imports(session, 'src/main.ts')).toEqual(expected);
  expect(session.warnings).toEqual([]);
});

test('a workspace resolves alike before and after it is installed and built, in one program', async () => {
  const expected = {
    '@shop/price': 'packages/price/code/index.ts',
    '@shop/ui/button': 'packages/ui/src/button.tsx',
    '@/own': 'packages/till/src/own.ts',
    react: 'package react',
  };
  const root = makeProject({
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
    'packages/base/package.json': json({ name: '@shop/base' }),
    'packages/base/app.json': json({ compilerOptions: { paths: { '@/*': ['${configDir}/src/*'] } } }),
    'packages/price/package.json': json({ name: '@shop/price', main: 'emit/index.js' }),
    'packages/price/tsconfig.json': json({
      compilerOptions: { rootDir: 'code', outDir: 'emit', paths: { '@/*': ['./code/*'] } },
    }),
    'packages/price/code/index.ts': importing(['@/own']),
    'packages/ui/package.json': json({ name: '@shop/ui', exports: { './*': { import: './dist/esm/*.mjs' } } }),
    'packages/till/package.json': json({ name: 'till', dependencies: { '@shop/price': 'workspace:*', react: '19' } }),
    'packages/till/tsconfig.json': json({ extends: '@shop/base/app.json' }),
    'packages/till/src/pay.ts': importing(Object.keys(expected)),
    'fixtures/react/package.json': json({ name: 'react' }),
    ...modules(
      'packages/price/code/own.ts packages/till/src/own.ts packages/ui/src/button.tsx fixtures/react/index.js',
    ),
  });
  async function check() {
    const session = await open(root);
    expect(imports(session, 'packages/till/src/pay.ts')).toEqual(expected);
    expect(imports(session, 'packages/price/code/index.ts')).toEqual({ '@/own': 'packages/price/code/own.ts' });
    expect(session.file('packages/till/src/pay.ts').program).toEqual(
      session.file('packages/ui/src/button.tsx').program,
    );
    expect(session.warnings).toEqual([]);
  }
  await check();
  writeFiles(
    root,
    modules('packages/price/emit/index.js packages/price/emit/index.d.ts packages/ui/dist/esm/button.mjs'),
  );
  fs.mkdirSync(path.join(root, 'node_modules/@shop'), { recursive: true });
  for (const name of ['base', 'price', 'ui']) {
    fs.symlinkSync(path.join(root, 'packages', name), path.join(root, 'node_modules/@shop', name), 'junction');
  }
  await check();
});

test('each project of a solution gives an alias its own meaning', async () => {
  const project = (name) => json({ compilerOptions: { paths: { 'my/*': [`./${name}/*`] } }, include: [name] });
  const session = await open(
    makeProject({
      'tsconfig.json': json({ files: [], references: [{ path: './tsconfig.web.json' }, { path: './jobs.json' }] }),
      'tsconfig.web.json': project('web'),
      'jobs.json': project('jobs'),
      'web/start.ts': importing(['my/a']),
      'jobs/start.ts': importing(['my/a']),
      ...modules('web/a.ts jobs/a.ts'),
    }),
  );
  expect(imports(session, 'web/start.ts')).toEqual({ 'my/a': 'web/a.ts' });
  expect(imports(session, 'jobs/start.ts')).toEqual({ 'my/a': 'jobs/a.ts' });
});

test('broken configuration and source give warnings, and the rest is read', async () => {
  const text = "export const sign = 'é';";
  const root = makeProject({
    'package.json': '{ oops',
    'tsconfig.json': '{ "extends": "@gone/base" }',
    'sub/tsconfig.json': '{ "compilerOptions": { ',
    'sub/broken.ts': '\nconst = 1;',
    'latin.ts': Buffer.from(text, 'latin1'),
  });
  const session = await open(root, new Map([['latin.ts', text]]));
  expect(session.warnings.map((it) => /^[\w./]+/.exec(it)[0])).toEqual([
    'package.json',
    'sub/tsconfig.json',
    'tsconfig.json',
  ]);
  expect(session.syntaxErrors('sub/broken.ts')()[0]).toBe('line 2: Variable declaration expected.');
  const latin = session.file('latin.ts');
  expect(latin.source.text).toBe(text);
  const [[library]] = session.questions.ask([request('getSourceFileNames', latin.program)])();
  expect(session.locate(library)).toEqual({ kind: 'builtIn' });
});

test('a compiler that has gone gives a compiler error, and closing again is harmless', async () => {
  const session = await open(makeProject(modules('a.ts')));
  session.close();
  expect(() => session.file('a.ts')).toThrow(expect.objectContaining({ code: 'compiler' }));
});
