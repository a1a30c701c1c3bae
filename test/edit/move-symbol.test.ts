import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectEdit, open } from './operations-support.ts';

const move = (symbol: string, to: string) => ({ op: 'move' as const, symbol, to });
const ESM = { 'package.json': '{ "private": true, "type": "module" }' };
const TSCONFIG = JSON.stringify({
  compilerOptions: {
    strict: true,
    module: 'esnext',
    moduleResolution: 'bundler',
    jsx: 'preserve',
    noUnusedLocals: true,
  },
});

/** Applies the moves, and sees that `main.js` prints what it did. */
async function runBoth(files: Record<string, string>, ...moves: ReturnType<typeof move>[]) {
  const map = await open(files);
  const run = () => execFileSync(process.execPath, ['main.js'], { cwd: map.root, encoding: 'utf8' });
  const before = run();
  const applied = await map.edit.apply(moves, { behaviour: false });
  expect(run()).toBe(before);
  const read = (name: string) =>
    fs.existsSync(path.join(map.root, name)) ? fs.readFileSync(path.join(map.root, name), 'utf8') : undefined;
  return { read, ...applied, notes: applied.warnings.map(({ message }) => message) };
}

describe('moving a symbol', () => {
  it('takes its comments, helpers and statements along, and every kind of importer follows', async () => {
    const { read, renamed, notes } = await runBoth(
      {
        ...ESM,
        'units.js': 'export const GRAM = 1000;\nexport const TON = 7;\n',
        'yard/scale.js': `import { GRAM, TON } from '../units.js';

const TARE = 2;

// Takes off the crate.
function net(kilos) {
  return kilos - TARE;
}

function round(value) {
  return Math.round(value);
}

/** In grams. */
export function weigh(kilos) {
  return round(net(kilos) * GRAM);
}
weigh.unit = 'g';

export const heavy = () => round(TON);
`,
        'yard/index.js': "export * from './scale.js';\n",
        'yard/named.js': "export { weigh as measure, heavy } from './scale.js';\n",
        'spaced.js': "import * as scale from './yard/scale.js';\n\nexport default [scale.weigh(3), scale.heavy()];\n",
        'main.js': `import { weigh as w, heavy } from './yard/scale.js';
import { weigh } from './yard/index.js';
import { measure } from './yard/named.js';
import spaced from './spaced.js';
const { weigh: late, heavy: lateToo } = await import('./yard/scale.js');
const last = await import('./yard/scale.js').then((it) => it.weigh);
console.log(w(3), weigh.unit, measure(4), heavy(), spaced, late(5), lateToo(), last(6));
`,
      },
      move('weigh', 'yard/deep/weigh.js'),
    );
    expect(read('yard/deep/weigh.js')).toBe(`import { GRAM } from '../../units.js';
import { round } from '../scale.js';

const TARE = 2;

// Takes off the crate.
function net(kilos) {
  return kilos - TARE;
}

/** In grams. */
export function weigh(kilos) {
  return round(net(kilos) * GRAM);
}
weigh.unit = 'g';
`);
    expect(read('yard/scale.js')).toBe(`import { TON } from '../units.js';

export function round(value) {
  return Math.round(value);
}

export const heavy = () => round(TON);
`);
    expect(read('yard/index.js')).toBe("export * from './scale.js';\nexport { weigh } from './deep/weigh.js';\n");
    expect(read('spaced.js')).toContain(
      "import { weigh } from './yard/deep/weigh.js';\n\nexport default [weigh(3), scale",
    );
    expect(read('main.js')).toContain("const { weigh: late } = await import('./yard/deep/weigh.js');\n");
    expect(renamed['yard/scale.js::net']).toBe('yard/deep/weigh.js::net');
    expect(notes).toEqual([]);
  });

  it('keeps loads that act, paths, and what a whole module offers', async () => {
    const { read, notes } = await runBoth(
      {
        ...ESM,
        'note.txt': 'kept',
        'loud.js': "console.log('loud');\nexport function shout() {\n  return 1;\n}\n",
        'files.js': `import { readFileSync } from 'node:fs';

export const note = () => readFileSync(new URL('./note.txt', import.meta.url), 'utf8');
`,
        'only.js': 'export default function only() {\r\n  return 2\r\n}\r\n',
        'table.js':
          'export const one = () => two() - 1;\nexport const two = () => 2;\nexport const three = () => one() + 2;\n',
        'main.js': `import { shout } from './loud.js';
import { note } from './files.js';
import only from './only.js';
import * as table from './table.js';
console.log(shout(), note(), only(), Object.keys(table), table.three());
`,
      },
      move('shout', 'shout.js'),
      move('note', 'io/note.js'),
      move('only.js::only', 'solo.js'),
      move('one', 'one.js'),
    );
    expect(read('main.js')).toContain(
      "import './loud.js';\nimport { shout } from './shout.js';\nimport { note } from './io/note.js';\nimport only from './solo.js';\n",
    );
    expect([read('files.js'), read('only.js')]).toEqual([undefined, undefined]);
    expect(read('solo.js')).toBe('export default function only() {\r\n  return 2\r\n}\r\n');
    expect(notes.filter((it) => !it.startsWith('not checked'))).toEqual([
      'table.js still exports "one", since this takes the module as a whole',
      'this file and one.js now import each other, though neither reads the other too early; to avoid that, move two too',
    ]);
  });

  it('follows CommonJS in its usual forms', async () => {
    const { read } = await runBoth(
      {
        'package.json': '{ "private": true }',
        'list.js': `'use strict';

const path = require('node:path');

function base(file) {
  return path.basename(file);
}

function loud(file) {
  return base(file).toUpperCase();
}

module.exports = { base, loud };
`,
        'props.js': 'exports.half = (it) => it / 2;\n\nexports.quarter = (it) => exports.half(it) / 2;\n',
        'sums.js': 'const add = (a, b) => a + b;\n\nmodule.exports = { add };\n',
        'main.js': `const { base, loud } = require('./list');
const list = require('./list');
const props = require('./props');
const half = require('./props').half;
function late() {
  return require('./list').base('c/d');
}
console.log(base('a/b'), loud('a/b'), list.base('e/f'), list.loud('g'), props.quarter(8), half(2), late());
`,
      },
      move('list.js::base', 'lib/base.js'),
      move('props.js::half', 'sums.js'),
    );
    expect(read('lib/base.js')).toBe(`'use strict';

const path = require('node:path');

function base(file) {
  return path.basename(file);
}

module.exports = { base };
`);
    expect(read('list.js')).toContain("'use strict';\n\nconst { base } = require('./lib/base');\n\nfunction loud");
    expect(read('sums.js')).toBe(
      'const add = (a, b) => a + b;\n\nconst half = (it) => it / 2;\n\nmodule.exports = { add, half };\n',
    );
  });

  it('takes shared helpers along to avoid a cycle, and adds to a file that exports one value', async () => {
    const { read, notes } = await runBoth(
      {
        'package.json': '{ "private": true }',
        'jsconfig.json': '{ "compilerOptions": { "checkJs": true, "strict": false, "module": "node16" } }',
        'users.js': `const seen = new Map();

function find(id) {
  return seen.get(id);
}

function touch(id) {
  seen.set(id, (find(id) ?? 0) + 1);
}

const size = () => seen.size;

module.exports = { find, touch, size };
`,
        'all.js': "module.exports.users = require('./users');\n",
        'Oven.js': 'module.exports = class Oven {};\n',
        'stove.js': 'function stove() {}\n\nmodule.exports = stove;\n',
        'tools.js': `const path = require('path');

const heat = () => 200;
const light = () => 'lit';
const root = () => path.join(__dirname, 'data');

module.exports = { heat, light, root };
`,
        'main.js': `const { users } = require('./all');
const Oven = require('./Oven');
const { heat, light, root } = require('./tools');
users.touch(1);
console.log(Object.keys(users), users.find(1), users.size(), new Oven(), heat(), light(), root());
`,
      },
      move('users.js::touch', 'touch.js'),
      move('tools.js::heat', 'Oven.js'),
      move('tools.js::light', 'stove.js'),
      move('tools.js::root', 'deep/root.js'),
    );
    expect(read('users.js')).toMatch(/^const \{ touch, seen, find \} = require\('.\/touch'\);\n\nconst size/);
    expect(notes).toContain('"seen", "find" went along, and this file imports from touch.js in turn');
    expect(read('Oven.js')).toBe(
      'const heat = () => 200;\n\nclass Oven {}\n\nOven.heat = heat;\n\nmodule.exports = Oven;\n',
    );
    expect(read('stove.js')).toContain(
      "const light = () => 'lit';\n\nstove.light = light;\n\nmodule.exports = stove;\n",
    );
  });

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
