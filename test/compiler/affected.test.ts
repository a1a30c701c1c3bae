import { expect, test } from 'vitest';
import { affectedFiles } from '../../src/indexing/affected.ts';
import { extractProject } from './support.ts';

const files = {
  'lib.ts': `export function typed(): number { return 1; }\nexport function loose() { return 1; }\nexport function grow() {}\ngrow.size = 1;`,
  'barrel.ts': `export * from './lib'; export * as lib from './lib';`,
  'middle.ts': `import { lib } from './barrel';\nexport const passed = () => lib.loose();\nexport const kept = (): number => lib.loose();`,
  'far.ts': `import { passed } from './middle'; export const far = () => passed();`,
  'safe.ts': `import { kept } from './middle'; import { typed } from './barrel'; export const safe = () => kept() + typed();`,
  'waiting.ts': `import { soon, grow } from './barrel'; export const waiting = () => [soon(), grow.size];`,
  'lamp.js': `class Lamp {\n/** @returns {void} */\nreset() { this.lit = 1; } }\nmodule.exports = { Lamp };`,
  'view.tsx': `import { loose } from './lib';
export const Card = (size: number) => { const label = 'a'; if (size > 1) return null; return <b>{label}{loose()}</b>; };
export const row = [<i>one</i>];
export function pick(value: number | string) { value = 1; const shown = <i id={0} />; return value; }
export class Box { @tracked(1) size: number = 1; name = 1; }`,
  'page.ts': `import { Card, row, pick, Box } from './view'; export const page = () => [Card(1), row, pick(1), new Box()];`,
  'plain.ts': `import { loose } from './lib'; export function plain(): void { loose(); }`,
  'room.js': `const { Lamp } = require('./lamp'); exports.lit = () => new Lamp().lit;`,
};
const edit = (file: keyof typeof files, from: string, to: string) => ({ [file]: files[file].replace(from, to) });

test.each([
  ['a typed body', edit('lib.ts', 'number { return 1', 'number { return 2'), []],
  ['a new export', { 'lib.ts': `${files['lib.ts']}\nexport const extra = 1;` }, []],
  [
    'an inferred type',
    edit('lib.ts', 'loose() { return 1', `loose() { return ''`),
    ['far.ts', 'middle.ts', 'view.tsx'],
  ],
  ['an export that was missing', { 'lib.ts': `${files['lib.ts']}\nexport const soon = () => 1;` }, ['waiting.ts']],
  ['a member given to a function', edit('lib.ts', 'size = 1', `size = ''`), ['waiting.ts']],
  ['a barrel', edit('barrel.ts', `export * from './lib';`, ''), ['safe.ts', 'waiting.ts']],
  ['a field declared by assignment', edit('lamp.js', 'lit = 1', `lit = ''`), ['room.js']],
  ['the body of a component', edit('view.tsx', `label = 'a'`, 'label = 1'), []],
  ['the kinds that a component returns', edit('view.tsx', 'return null', 'return'), ['page.ts']],
  ['whether a component can end', edit('view.tsx', '; return <b>', '; if (size) return <b>'), ['page.ts']],
  ['the inside of an element', edit('view.tsx', '<i>one</i>', '<u>two</u>'), []],
  ['whether there is an element', edit('view.tsx', '<i>one</i>', ''), ['page.ts']],
  ['a variable from inside an element', edit('view.tsx', 'id={0}', `id={value = ''}`), ['page.ts']],
  ['the source of elements', { 'view.tsx': `/** @jsxImportSource preact */\n${files['view.tsx']}` }, ['page.ts']],
  ['a decorator and a typed field', edit('view.tsx', '(1) size: number = 1', '(2) size: number = 2'), []],
  ['a typed field into a function', edit('view.tsx', 'size: number = 1', 'size: number = () => 1'), ['page.ts']],
  ['a field with no type', edit('view.tsx', 'name = 1', `name = ''`), ['page.ts']],
  [
    'a global',
    { 'globals.d.ts': 'interface Array<T> { last(): T }' },
    ['far.ts', 'middle.ts', 'page.ts', 'room.js', 'safe.ts', 'view.tsx', 'waiting.ts'],
  ],
])('changing %s affects exactly the files that can see it', async (_, change, expected) => {
  const before = await extractProject(files);
  const after = await extractProject({ ...files, ...change });
  expect(affectedFiles(before, after, Object.keys(change))).toEqual(expected);
});
