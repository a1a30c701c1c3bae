import { assert, describe, expect, test } from 'vitest';
import { formatContextAsMarkdown, type ChainMap } from '../../src/index.ts';
import { git, makeRepository } from '../outcomes/diff-support.ts';
import { openFolder, openProject } from '../support/open.ts';
import { writeFiles } from '../support/project.ts';

const WEIGH = `  /** In grams. */
  weigh(parcel: Parcel): number {
    return round(parcel.grams) + TARE;
  }`;

const DEPOT = {
  'package.json': '{ "dependencies": { "express": "4", "pg": "8" }, "devDependencies": { "vitest": "3" } }',
  'src/scale.ts': `export interface Parcel { grams: number }
export interface Scale {
  weigh(parcel: Parcel): number;
}`,
  'src/maths.ts': 'export const round = (n: number) => Math.round(n);\nexport const floor = Math.floor;',
  'src/bench.ts': `import { floor, round } from './maths';
import type { Parcel, Scale } from './scale';
const TARE = 12;
export class BenchScale implements Scale {
${WEIGH}
  least() { return floor(1); }
}`,
  'src/crane.ts': `import type { Parcel, Scale } from './scale';
export class CraneScale implements Scale {
  weigh(parcel: Parcel) { return parcel.grams; }
}`,
  'src/server.ts': `import express from 'express';
import { Pool } from 'pg';
import { BenchScale } from './bench';
const pool = new Pool();
const app = express();
export async function book(grams: number) {
  const weight = new BenchScale().weigh({ grams });
  await pool.query('INSERT INTO parcels (weight) VALUES ($1)', [weight]);
}
app.post(
  '/api/parcels/:id',
  async (req, res) => {
    res.json(await book(req.body.grams));
  },
);
app.listen(80);`,
  'web/client.ts': `export function send(id: string) {
  return fetch(\`/api/parcels/\${id}\`, { method: 'POST' });
}
export function look(id: string) {
  return fetch(\`/api/parcels/\${id}\`);
}`,
  'src/bench.test.ts': `import { test } from 'vitest';
import { BenchScale } from './bench';
test('has a least weight', () => {
  new BenchScale().least();
});
test('adds the tare', () => {
  new BenchScale().weigh({ grams: 1 });
});`,
};

async function pick(map: ChainMap, picks: string[], budget?: number) {
  const context = await map.context.build('', { pick: picks, budget });
  const { picked } = context;
  assert(picked);
  const rows = picked.companions.map(({ relation, file, line }) => `${relation} ${file}:${line}`);
  return { ...context, ...picked, rows, markdown: formatContextAsMarkdown(context) };
}

describe('a pick', () => {
  test('of a file leaves its imports to the list', async () => {
    const { markdown } = await pick(await openProject(DEPOT), ['bench.ts']);
    expect(markdown).toContain('Lines 3-10\n```ts\nconst TARE = 12;');
    expect(markdown).toContain('./maths{floor');
  });

  test.each(['\n', '\r\n'])('is exact, with its comment, lines, imports, types and constants (%j)', async (end) => {
    const map = await openProject({ ...DEPOT, 'src/bench.ts': DEPOT['src/bench.ts'].replaceAll('\n', end) });
    const { chain, shown, declarations, markdown } = await pick(map, ['BenchScale.weigh']);
    expect(chain.map(({ source }) => source)).toEqual([WEIGH]);
    expect(markdown).toContain(`## \`src/bench.ts\`\nLines 5-8\n\`\`\`ts\n${WEIGH}\n\`\`\``);
    expect(shown[0].imports).toEqual([
      { from: './maths', names: ['round'], line: 1 },
      { from: './scale', names: ['Parcel'], line: 2 },
    ]);
    expect(declarations.map(({ name }) => name)).toEqual(['Parcel', 'TARE']);
  });

  test('may be a type, a class, a constant, a line, a route or top-level code', async () => {
    const map = await openProject(DEPOT);
    const picks = [
      'Parcel',
      'CraneScale',
      'TARE',
      `${map.root}/src/server.ts:7`,
      'POST /api/parcels/:id',
      'src/server.ts:16',
    ];
    const { shown, missed } = await pick(map, picks);
    expect(missed).toEqual([]);
    expect(shown.map(({ firstLine, lastLine }) => `${firstLine}-${lastLine}`).join(' ')).toBe(
      '1-1 2-4 3-3 6-9 10-14 16-16',
    );
  });

  test.each(['parcels', 'table parcels', 'INSERT parcels', '`book()`', 'book:6'])(
    'may be written as %s',
    async (text) => {
      expect((await pick(await openProject(DEPOT), [text])).chain.map(({ name }) => name)).toEqual(['book']);
    },
  );

  test('inside another is printed once', async () => {
    const { markdown } = await pick(await openProject(DEPOT), ['BenchScale.weigh', 'BenchScale', 'bench.ts:7']);
    expect(markdown.split('parcel.grams) + TARE')).toHaveLength(2);
  });

  test('that is unknown or ambiguous gives choices, and the others are kept', async () => {
    const { chain, missed, markdown } = await pick(await openProject(DEPOT), ['weigh', 'bok', 'round', 'maths.ts:90']);
    expect(chain.map(({ name }) => name)).toEqual(['round']);
    expect(missed).toMatchObject([
      { problem: 'ambiguous', choices: ['BenchScale.weigh', 'CraneScale.weigh'] },
      { problem: 'unknown', choices: expect.arrayContaining(['book']) },
      { problem: 'unknown' },
    ]);
    expect(markdown).toContain('`weigh` is ambiguous. Pick one of `BenchScale.weigh`, `CraneScale.weigh`.');
  });

  test('that is too large names a budget that holds it, and no budget is exceeded', async () => {
    const map = await openProject({
      ...DEPOT,
      'src/long.ts': `export function long() {\n${'  step();\n'.repeat(200)}}`,
    });
    const picks = ['long', 'BenchScale.weigh', 'book'];
    const tight = await pick(map, picks, 200);
    expect(tight.chain.map(({ name }) => name)).toEqual(['BenchScale.weigh', 'book']);
    const needs = Number(/`long` does not fit: it needs a budget of (\d+)/.exec(tight.markdown)?.[1]);
    const enough = await pick(map, picks, needs);
    expect(enough.chain).toHaveLength(3);
    for (const { markdown, budget, contextSize } of [tight, enough]) {
      expect(markdown.length).toBe(contextSize);
      expect(contextSize).toBeLessThan(budget * 4);
    }
  });
});

describe('the companions', () => {
  test('are the call site, the interface, its other implementation, the test case and the route', async () => {
    const { rows, markdown } = await pick(await openProject(DEPOT), ['BenchScale.weigh']);
    expect(rows).toEqual(
      expect.arrayContaining([
        'caller src/server.ts:7',
        'declaration src/scale.ts:3',
        'implementation src/crane.ts:3',
        'test src/bench.test.ts:6',
      ]),
    );
    expect(markdown).toContain('- 7 `book` `const weight = new BenchScale().weigh({ grams });`');
    expect(markdown).toContain('"adds the tare"');
    expect(markdown).toContain('Runs for `POST /api/parcels/:id`.');
  });

  test('of an interface are its implementations', async () => {
    const { rows } = await pick(await openProject(DEPOT), ['Scale']);
    expect(rows.sort()).toEqual(['implementation src/bench.ts:4', 'implementation src/crane.ts:2']);
  });

  test('can each be picked, and are left out once they are', async () => {
    const map = await openProject(DEPOT);
    const places = (await pick(map, ['BenchScale.weigh'])).rows.map((row) => row.split(' ')[1]);
    const { missed, rows, markdown } = await pick(map, ['BenchScale.weigh', ...places]);
    expect(missed).toEqual([]);
    expect(rows.filter((row) => places.includes(row.split(' ')[1]))).toEqual([]);
    expect(markdown).toContain('writes parcels (INSERT)');
    expect(markdown).toContain("Lines 6-8\n```ts\ntest('adds the tare'");
    expect(markdown.split('Runs for')).toHaveLength(2);
  });

  test('join a client and a handler by method and path', async () => {
    const map = await openProject(DEPOT);
    const sides = async (name: string) => (await pick(map, [name])).rows.filter((row) => row.startsWith('counterpart'));
    expect(await sides('POST /api/parcels/:id')).toEqual(['counterpart web/client.ts:2']);
    expect(await sides('send')).toEqual(['counterpart src/server.ts:12']);
    expect(await sides('look')).toEqual([]);
  });

  test('include a use in a template, which can be picked', async () => {
    const map = await openProject({
      'cart.ts': 'export class Cart {\n  emptyOut() {}\n}',
      'cart.html': '<h1>Cart</h1>\n<button (click)="emptyOut()">Empty</button>\n',
    });
    expect((await pick(map, ['emptyOut'])).rows).toEqual(['template cart.html:2']);
    expect((await pick(map, ['cart.html:2'])).chain[0].source).toBe('<button (click)="emptyOut()">Empty</button>');
  });

  test('include a platform twin and a near copy, and not an unlike function', async () => {
    const copy = (name: string) => `import { pad } from './pad';
export function ${name}(items: string[], width: number) {
  const kept = items.filter((item) => item.trim().length > 0);
  return kept.map((item, index) => pad(index, width) + item.toUpperCase()).join(', ');
}`;
    const map = await openProject({
      'pad.ts': 'export const pad = (n: number, width: number) => String(n).padStart(width);',
      'menu.ts': copy('listDishes'),
      'menu.ios.ts': 'export function listDishes() { return native(); }',
      'bar.ts': copy('listDrinks'),
      'clock.ts': `import { pad } from './pad';\nexport const hour = () => pad(7, 2);`,
    });
    const { rows } = await pick(map, ['menu.ts::listDishes']);
    expect(rows.filter((row) => row.startsWith('twin')).sort()).toEqual(['twin bar.ts:2', 'twin menu.ios.ts:1']);
  });

  test('are capped, and say how many are left', async () => {
    const users = Array.from({ length: 30 }, (_, n) => [
      `u${n}/use.ts`,
      `import { tick } from '../tick';\nexport const use${n} = () => tick();`,
    ]);
    const map = await openProject({ 'tick.ts': 'export function tick() {}', ...Object.fromEntries(users) });
    const { rows, markdown } = await pick(map, ['tick']);
    expect(rows.length).toBeLessThan(10);
    expect(markdown).toContain(`Not listed: ${30 - rows.length} callers.`);
  });

  test('include a file that commits keep changing with the pick', async () => {
    const files = (n: number) => ({
      'rate.ts': `export const rate = () => ${n};`,
      'limits.ts': `export const limit = ${n};`,
    });
    const root = makeRepository({ ...files(0), 'other.ts': 'export {};' });
    for (const n of [1, 2, 3]) {
      writeFiles(root, files(n));
      git(root, 'commit', '-am', `Set the rate to ${n}`);
    }
    expect((await pick(await openFolder(root), ['rate'])).changedWith).toEqual(['limits.ts']);
  });
});
