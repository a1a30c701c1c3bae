import { describe, expect, it } from 'vitest';
import { ESM, move, runBoth } from './move-support.ts';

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
});
