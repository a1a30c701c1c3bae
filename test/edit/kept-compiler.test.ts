import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import type { ChainMap, EditOperation } from '../../src/index.ts';
import { writeFiles } from '../support/project.ts';
import { open, rename } from './operations-support.ts';

/** A file that has only just been written is never trusted, which would leave nothing kept. */
const settle = () => sleep(80);

async function problemsOf(map: ChainMap, edit: EditOperation) {
  await settle();
  const verdict = await map.edit.verify(edit);
  return verdict.ok ? [] : [...new Set(verdict.problems.map(({ file }) => file))];
}

const replace = (file: string, find: string, text: string) => ({ op: 'replace' as const, file, find, text });

describe('an open project that edits again', () => {
  it('sees sources that were changed, added and removed meanwhile, and nothing of an earlier preview', async () => {
    const map = await open({
      'tsconfig.json': '{}',
      'a.ts': 'export const size = () => 1;\n',
      'b.ts': "import { size } from './a';\nexport const b: unknown = size();\n",
    });
    const toText = replace('a.ts', '1', "'big'");
    expect(await problemsOf(map, toText)).toEqual([]);
    expect(await problemsOf(map, replace('b.ts', 'unknown', 'number'))).toEqual([]);
    writeFiles(map.root, { 'b.ts': "import { size } from './a';\nexport const b: number  = size();\n" });
    expect(await problemsOf(map, toText)).toEqual(['b.ts']);
    writeFiles(map.root, { 'b.ts': null, 'c.ts': "import { size } from './a';\nexport const c = size() * 2;\n" });
    expect(await problemsOf(map, toText)).toEqual(['c.ts']);
    const { files } = await map.edit.apply(rename('size', 'count'));
    expect(files.map(({ path }) => path)).toEqual(['a.ts', 'c.ts']);
    expect(await problemsOf(map, replace('c.ts', 'count()', 'size()'))).toEqual(['c.ts']);
  });

  it('sees a changed tsconfig, library and generated declaration', async () => {
    const map = await open({
      '.gitignore': 'node_modules\ngenerated\n',
      'tsconfig.json': '{ "compilerOptions": { "strict": false } }',
      'package.json': '{ "private": true, "dependencies": { "lib": "1" } }',
      'node_modules/lib/package.json': '{ "name": "lib", "version": "1.0.0" }',
      'node_modules/lib/index.d.ts': 'export declare function take(it: number): void;\n',
      'generated/id.d.ts': 'export type Id = number;\n',
      'a.ts': "import { take } from 'lib';\nimport type { Id } from './generated/id';\nexport let id: Id;\n// here\n",
    });
    const add = (text: string) => replace('a.ts', '// here', text);
    expect(await problemsOf(map, add('take(null); take(1); id = 1;'))).toEqual([]);
    writeFiles(map.root, { 'tsconfig.json': '{ "compilerOptions": { "strict": true } }' });
    expect(await problemsOf(map, add('take(null);'))).toEqual(['a.ts']);
    writeFiles(map.root, { 'node_modules/lib/index.d.ts': 'export declare function take(it: string): void;\n' });
    expect(await problemsOf(map, add('take(1);'))).toEqual(['a.ts']);
    expect(await problemsOf(map, add('id = 1;'))).toEqual([]);
    writeFiles(map.root, { 'generated/id.d.ts': 'export type Id = string;\n' });
    expect(await problemsOf(map, add('id = 1;'))).toEqual(['a.ts']);
  });

  it('sees ignored files that appear where only a tsconfig or a library leads to them', async () => {
    const map = await open({
      '.gitignore': 'node_modules\ngenerated\n',
      'tsconfig.json': '{ "compilerOptions": { "skipLibCheck": true } }',
      'package.json': '{ "private": true, "dependencies": { "db": "1", "late": "1" } }',
      'node_modules/db/package.json': '{ "name": "db", "version": "1.0.0" }',
      'node_modules/db/index.d.ts': "export * from '.made/client';\n",
      'a.ts': "import * as db from 'db';\nimport * as late from 'late';\nexport const all = [db, late];\n// here\n",
    });
    const add = (text: string) => replace('a.ts', '// here', text);
    expect(await problemsOf(map, add('db.connect();'))).toEqual(['a.ts']);
    writeFiles(map.root, { 'node_modules/.made/client/index.d.ts': 'export declare function connect(): void;\n' });
    expect(await problemsOf(map, add('db.connect();'))).toEqual([]);
    expect(await problemsOf(map, add('BUILD.trim();'))).toEqual(['a.ts']);
    writeFiles(map.root, { 'generated/env.d.ts': 'declare const BUILD: string;\n' });
    expect(await problemsOf(map, add('BUILD.trim();'))).toEqual([]);
    expect(await problemsOf(map, add('late.start(1);'))).toEqual([]);
    writeFiles(map.root, { 'node_modules/late/index.d.ts': 'export declare function start(): void;\n' });
    expect(await problemsOf(map, add('late.start(1);'))).toEqual(['a.ts']);
  });

  it('sees a use that has come in a file which is not indexed', async () => {
    const map = await open({
      'tsconfig.json': '{}',
      'a.ts': 'export const widthOfBox = () => 1;\n',
      'page.html': '<p>Nothing yet</p>\n',
    });
    expect(await problemsOf(map, rename('widthOfBox', 'size'))).toEqual([]);
    writeFiles(map.root, { 'page.html': `<script type="module">import { widthOfBox } from './a.ts';</script>\n` });
    expect(await problemsOf(map, rename('widthOfBox', 'size'))).toEqual(['page.html']);
  });
});

describe('an edit with many dependents', () => {
  it('is refused for errors far away, however they come about', async () => {
    const bystanders = Array.from({ length: 45 }, (_, at) => [
      `other${at}.ts`,
      `import { plain } from './middle';\nexport const it${at} = plain;\n`,
    ]);
    const map = await open({
      'tsconfig.json': '{}',
      'core.ts':
        'export const size = () => 1;\nexport interface Box { width: number }\nexport const spare = 0;\n' +
        'declare global { var limit: number }\n',
      'middle.ts':
        "import { size, type Box } from './core';\nexport const plain = 1;\n" +
        'export const sized = () => ({ size: size() });\nexport interface Crate { box: Box }\n',
      'barrel.ts': "export * from './core';\n",
      'inferred.ts': "import { sized } from './middle';\nexport function f(): void { sized().size.toFixed(); }\n",
      'declared.ts': "import type { Crate } from './middle';\nexport function g(it: Crate): void { it.box.width++; }\n",
      'passed-on.ts': "export { spare } from './barrel';\n",
      'global.ts': 'export function h(): void { limit.toFixed(); }\n',
      ...Object.fromEntries(bystanders),
    });
    expect(await problemsOf(map, replace('core.ts', '=> 1', '=> 2'))).toEqual([]);
    expect(await problemsOf(map, replace('core.ts', '=> 1', "=> '1'"))).toEqual(['inferred.ts']);
    expect(await problemsOf(map, replace('core.ts', 'width', 'height'))).toEqual(['declared.ts']);
    expect(await problemsOf(map, replace('core.ts', 'export const spare', 'const spare'))).toEqual(['passed-on.ts']);
    expect(await problemsOf(map, replace('core.ts', 'limit: number', 'limit: string'))).toEqual(['global.ts']);
  });
});
