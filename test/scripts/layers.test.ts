import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const SCRIPT = fileURLToPath(new URL('../../scripts/check-layers.mjs', import.meta.url));

test('the layering check names each import that breaks a rule', () => {
  const cwd = makeProject({
    'src/index.ts': "export * from './indexing/update.ts';\n",
    'src/indexing/update.ts': "import { link } from '../flow/api.ts';\nawait import('../compiler/read.ts');\n",
    'src/compiler/read.ts': "import { API } from 'typescript/sync';\n",
    'src/flow/api.ts': "import fs from 'node:fs';\n",
    'src/graph/find.ts': "\nimport type {\n  Node,\n} from 'typescript/ast';\n",
    'src/cli/main.ts': "await import('../store/store.ts');\n",
    'src/misc/thing.ts': '',
  });
  const { status, stderr } = spawnSync(process.execPath, [SCRIPT], { cwd, encoding: 'utf8' });
  expect(stderr.match(/^src.*/gm)).toEqual([
    'src/cli/main.ts:1: cli/ must not import store/store.ts.',
    'src/flow/api.ts:1: flow/ must not import node:fs.',
    'src/graph/find.ts:2: graph/ must not import typescript.',
    'src/misc/thing.ts: misc/ has no place in the layering.',
    'src/indexing/update.ts:1: every query would load flow/api.ts.',
  ]);
  expect(status).toBe(1);
});

test('other folders enter flow/ only through api.ts', () => {
  const cwd = makeProject({
    'src/flow/api.ts': "export type { Cell } from './core/cells.ts';\n",
    'src/flow/rules/heap.ts': "import { Cell } from '../core/cells.ts';\n",
    'src/frameworks/link.ts': [
      "import { solveFlow } from '../flow/api.ts';",
      "import type { Solver } from '../flow/core/solver.ts';",
      "export * from '../flow/api/views.ts';",
    ].join('\n'),
    'src/analysis/uses.ts': "await import('../flow/names/resolver.ts');\n",
  });
  const { stderr } = spawnSync(process.execPath, [SCRIPT], { cwd, encoding: 'utf8' });
  expect(stderr.match(/^src.*/gm)).toEqual([
    'src/analysis/uses.ts:1: analysis/ must not import flow/names/resolver.ts.',
    'src/frameworks/link.ts:2: frameworks/ must not import flow/core/solver.ts.',
    'src/frameworks/link.ts:3: frameworks/ must not import flow/api/views.ts.',
  ]);
});

test("only compiler/client/ may use the compiler's private parts", () => {
  const privateUse = [
    "import { RemoteNode } from '../../../node_modules/typescript/dist/api/node/node.js';",
    "import { childProperties } from '../client/internals.ts';",
    '// A comment may say: new API(), as unknown as.',
    'const { client } = api as unknown as { client: object };',
  ].join('\n');
  const cwd = makeProject({ 'src/compiler/client/read.ts': privateUse, 'src/compiler/names/read.ts': privateUse });
  const { stderr } = spawnSync(process.execPath, [SCRIPT], { cwd, encoding: 'utf8' });
  expect(stderr.match(/^src.*/gm)).toEqual([
    'src/compiler/names/read.ts:1: it must not reach into a package.',
    'src/compiler/names/read.ts:2: it must not reach into a package.',
    "src/compiler/names/read.ts:4: it must not cast to the compiler's private members, or start it.",
  ]);
});

test('only the tables of file kinds may list extensions', () => {
  const lists = String.raw`const SCRIPT = /\.[cm]?[jt]sx?$/;
    const COMPONENTS = ['.vue'];
    const PACKAGES = ['vue', '@vitejs/plugin-vue', 'svelte'];`;
  const cwd = makeProject({ 'src/model/extensions.ts': lists, 'src/graph/find.ts': lists });
  const { stderr } = spawnSync(process.execPath, [SCRIPT], { cwd, encoding: 'utf8' });
  expect(stderr.match(/^src.*/gm)).toEqual([
    'src/graph/find.ts:1: it must not spell out the extensions of code.',
    'src/graph/find.ts:2: it must not spell out the extensions of code.',
  ]);
});
