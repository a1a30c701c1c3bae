import { describe, expect, it } from 'vitest';
import { ESM, move, runBoth } from './move-support.ts';
import { expectEdit } from './operations-support.ts';

const TSCONFIG = JSON.stringify({
  compilerOptions: {
    strict: true,
    module: 'esnext',
    moduleResolution: 'bundler',
    jsx: 'preserve',
    noUnusedLocals: true,
  },
});

describe('moving a symbol in TypeScript, components and packages', () => {
  it('moves overloads, decorated classes and actions, and follows Svelte and Astro', async () => {
    await expectEdit(
      {
        'tsconfig.json': TSCONFIG,
        'text.ts': `«|import { pad } from './padding';

»«/** Pads. */
export function pad(it: string): string;
export function pad(it: number): number;
export function pad(it: unknown) {
  return it;
}

|»export const padded = () => pad(1);
`,
        'padding.ts': `export const WIDTH = 1;
«|
/** Pads. */
export function pad(it: string): string;
export function pad(it: number): number;
export function pad(it: unknown) {
  return it;
}
»`,
        'mark.ts': 'export const mark = () => (_: unknown, __: unknown) => {};\n',
        'jobs.ts': `«import { mark } from './mark';

@mark()
class Job {}
|import { Job } from './job';
»
export const start = () => new Job();
`,
        'job.ts': "«|import { mark } from './mark';\n\n»export const KIND = 1;\n«|\n@mark()\nexport class Job {}\n»",
        'Tag.svelte': `<script lang="ts">\n  import { pad } from './«text|padding»';\n</script>\n\n{pad('a')}\n`,
        'Tag.astro': "---\nimport { pad } from './«text|padding»';\n---\n\n<p>{pad('a')}</p>\n",
        'actions.ts': "'use server';\n\n«export async function save() {}\n\n|»export async function load() {}\n",
        'saving.ts': "'use server';\n\nexport async function drop() {}\n«|\nexport async function save() {}\n»",
      },
      [move('text.ts::pad', 'padding.ts'), move('Job', 'job.ts'), move('save', 'saving.ts')],
    );
  });

  it('moves types and namesakes into a file that has code, and follows components', async () => {
    await expectEdit(
      {
        'tsconfig.json': TSCONFIG,
        'size.ts': 'export interface Size {\n  depth: number\n}\n',
        'other.ts': 'export const limit = 1\n',
        'crate.ts': `«import type { Size } from "./size"|import { Crate } from "./shelf"»

export const limit = 9
«
export interface Crate {
  size: Size
}
export const Crate = (size: Size): Crate => ({ size: { depth: Math.min(size.depth, 9) } })
|»
export const flat = () => Crate({ depth: 0 })
«
export const fits = (depth: number) => ({ limit, ok: depth < limit })
|»`,
        'shelf.ts': `«import { Crate as Box } from "./crate"
|»import { limit } from "./other"
«|import type { Size } from "./size"

export interface Crate {
  size: Size
}
export const Crate = (size: Size): Crate => ({ size: { depth: Math.min(size.depth, 9) } })
»
export const first = «Box|Crate»({ depth: limit })
`,
        'uses.ts': `import type { Crate } from "./«crate|shelf»"

export type Both = [Crate, import("./«crate|shelf»").Crate]
`,
        'Row.vue': `<script setup lang="ts">
import { «Crate, |»flat } from './crate'
«|import { Crate } from './shelf'
import { label } from './label'
»«
function label(depth: number) {
  return \`\${depth} cm\`
}
|»</script>

<template>{{ label(Crate(flat().size).size.depth) }}</template>
`,
        'sizes.ts': `import { limit } from "./other"
«|import { limit as limit2 } from "./crate"
»
export const least = limit
«|
export const fits = (depth: number) => ({ limit: limit2, ok: depth < limit2 })
»`,
      },
      [move('crate.ts::Crate', 'shelf.ts'), move('label', 'label.ts'), move('fits', 'sizes.ts')],
    );
  });

  it('leaves a re-export in a published entry, and for importers that a test runs under a mock', async () => {
    const { warnings } = await expectEdit(
      {
        'package.json': '{ "name": "yard", "exports": "./index.ts" }',
        'index.ts': "«export function greet() {}|export { greet } from './greet';»\n",
        'mail.ts': "«export function send() {}|export { send } from './send';»\n\nexport function read() {}\n",
        'order.ts': "import { send } from './mail';\nexport const order = () => send();\n",
        'free.ts': "import { send } from './«mail|send»';\nexport const free = () => send();\n",
        'order.test.ts': "import { order } from './order';\ndeclare const vi: any;\nvi.mock('./mail');\norder();\n",
      },
      [move('greet', 'greet.ts'), move('mail.ts::send', 'send.ts')],
    );
    expect(warnings.map(({ message }) => message)).toEqual([
      'index.ts still exports "greet", since the package publishes that file',
      'mail.ts still exports "send", since this mocks that module',
    ]);
  });

  it('follows comments that import, and takes along what JSX needs', async () => {
    const { read } = await runBoth(
      {
        ...ESM,
        'main.js': '',
        'unit.js': '/** @typedef {string} Unit */\nexport {};\n',
        'box.js': `/** @typedef {{ depth: number }} Size */
/** @typedef {import('./unit.js').Unit} Unit */

export class Box {}

/** @param {Size} size @param {Unit} [unit] */
export const deep = (size, unit) => [size.depth, unit];

export const other = 1;
`,
        'typed.js':
          "/** @import { Box } from './box.js' */\n\n/** @type {Box | import('./box.js').Box | null} */\nexport const none = null;\n",
        'card.jsx':
          "'use client';\n\nimport React from 'react';\n\nexport const Card = () => <p />;\n\nexport const WIDTH = 3;\n",
      },
      move('Box', 'kinds/box.js'),
      move('deep', 'deep.js'),
      move('Card', 'plain.jsx'),
    );
    expect(read('typed.js')?.match(/kinds\/box/g)).toHaveLength(2);
    expect(read('deep.js')).toContain(
      "/** @import { Size } from './box.js' */\n/** @typedef {import('./unit.js').Unit} Unit */\n\n",
    );
    expect(read('plain.jsx')).toBe("'use client';\n\nimport React from 'react';\n\nexport const Card = () => <p />;\n");
    expect(read('card.jsx')).toBe("'use client';\n\nexport const WIDTH = 3;\n");
  });

  it('writes an import where Nuxt would no longer add one, and leaves other packages their way in', async () => {
    await expectEdit(
      {
        'package.json': '{ "private": true, "workspaces": ["site", "kit"] }',
        'kit/package.json': '{ "name": "kit", "private": true, "exports": "./index.ts" }',
        'kit/index.ts': "«export const gap = 4;|export { gap } from './gap';»\n",
        'site/package.json': '{ "name": "site", "private": true, "dependencies": { "nuxt": "3", "kit": "*" } }',
        'site/nuxt.config.ts': 'export default {};\n',
        'site/utils/text.ts': 'export const stays = 0;\n«export const near = 1;\nexport const far = 2;\n|»',
        'site/app.vue': `<script setup lang="ts">
import { gap } from 'kit';
«|import { far } from './lib/far';
»</script>

<template>{{ near + far + stays + gap }}</template>
`,
      },
      [move('near', 'site/utils/near.ts'), move('far', 'site/lib/far.ts'), move('gap', 'kit/gap.ts')],
    );
  });
});
