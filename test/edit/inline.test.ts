import { expect, test } from 'vitest';
import { expectEdit, verdicts } from './operations-support.ts';

const inline = (...symbols: string[]) => symbols.map((symbol) => ({ op: 'inline' as const, symbol }));
const MODULES = { 'package.json': '{ "type": "module", "private": true }' };
const STRICT = {
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "noUnusedLocals": true, "module": "preserve" } }',
};

test('an expression takes the place of each call, and arguments run once and in order', async () => {
  const { warnings } = await expectEdit(
    {
      ...MODULES,
      'math.js': `«export function twice(n) { return n + n; }
|»«|export »const base = 10;
«export const minus = (a, b = 1) => b - a + base;
|»export const other = 1;
`,
      'main.js': `import { «twice, minus|base» } from './math.js';
let count = 0;
const next = () => ++count;
console.log(«twice(3)|(3 + 3)» * 2);
«|const n = next();
»const doubled = «twice(next())|n + n»;
console.log(«minus(doubled)|1 - doubled + base»);
export const all = [1].map((x) => «twice(x * next())|{
  const n = x * next();
  return n + n;
}»);
while («twice(next())|((n) => n + n)(next())» < 9);
`,
    },
    inline('twice', 'minus'),
  );
  expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining('called at once')]);
});

test('statements go in place, early returns become branches, and comments stay', async () => {
  await expectEdit(
    {
      ...MODULES,
      'a.js': `«function report(item, { loud = false } = {}) {
  // Nothing to say.
  if (!item) return;
  const text = \`a
  \${item}\`;
  console.log(text, loud); // Aloud.
}

function sign(n) {
  if (n < 0) return 'minus';
  return 'plus';
}

function grade(n) {
  if (n > 9) {
    console.log('top');
    return 1;
  }
  return 2;
}

async function load(id) {
  const response = await fetch(id);
  // The body is JSON.
  return response.json();
}

|»export async function run(text, size) {
  «report(text, { loud: true });|// Nothing to say.
  if (text) {
    const text2 = \`a
  \${text}\`;
    console.log(text2, true); // Aloud.
  }»
  console.log(«sign(size)|(size < 0 ? 'minus' : 'plus')».length);
  «const mark = grade(size);|let mark;
  if (size > 9) {
    console.log('top');
    mark = 1;
  } else {
    mark = 2;
  }»
  «|const response = await fetch(mark);
  // The body is JSON.
  »const data = await «load(mark)|response.json()»;
  «return grade(data);|if (data > 9) {
    console.log('top');
    return 1;
  }
  return 2;»
}
`,
    },
    inline('report', 'sign', 'grade', 'load'),
  );
});

test('names keep their meaning, in a file without semicolons and with CRLF', async () => {
  const files = {
    'rates.cjs': `const rate = 2
«function scale(n) {
  return n * rate
}
function pair(...items) {
  return [0, ...items]
}
|»function local(«rate|rate2») {
  console.log()
  «pair(rate, 1)|;[0, rate2, 1]».forEach(console.log)
  return { «rate|rate: rate2», scaled: «scale(rate)|rate2 * rate» }
}
module.exports = { «scale, |»local«|, rate» }
`,
    'user.cjs': `«const rates = require('./rates.cjs')|const { rate: rate2 } = require('./rates.cjs')»
const rate = 5
console.log(«rates.scale(rate)|rate * rate2»)
`,
  };
  await expectEdit(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replaceAll('\n', '\r\n')])),
    inline('scale', 'pair'),
  );
});

test('declared types are written out only where the result relies on them', async () => {
  await expectEdit(
    {
      ...STRICT,
      'a.ts': `«const LIMIT: number = 5;
const KINDS = ['a', 'b'] as const;
function none<T>(): T[] {
  return [];
}
const isText = (it: unknown): it is string => typeof it === 'string';
function apply(n: number, change: (n: number) => number): number {
  return change(n);
}
|»export type Kind = «(typeof KINDS)|(readonly ['a', 'b'])»[number];
export function run(value: unknown) {
  const list«|: string[]» = «none<string>()|[]»;
  value ??= '';
  if («!isText(value)|typeof value !== 'string'») return [];
  if («isText(value)|typeof value === 'string'») list.push(value);
  «|const change: (n: number) => number = (n) => n + 1;
  »const next = «apply(1, (n) => n + 1)|change(1)»;
  console.log(«LIMIT|(5)».toFixed(), \`at «\${LIMIT}|5»\`, { «LIMIT|LIMIT: 5» }, «KINDS|(['a', 'b'] as const)».join());
  return «LIMIT|(5 as number)» === 3 ? list : next;
}
export class Cart {
  #items = [1];
«  private count() {
    return this.#items.length;
  }
|»  isBigger(other: Cart) {
«    const size = this.count();
|»    return «size|this.#items.length» > «other.count()|other.#items.length»;
  }
}
`,
    },
    inline('LIMIT', 'KINDS', 'none', 'isText', 'apply', 'Cart.count', 'Cart.isBigger.size'),
  );
});

test('a constant goes into templates, and a module that acts is still loaded', async () => {
  await expectEdit(
    {
      ...STRICT,
      'title.ts': `console.log('loaded');\n«export const title = "Hi";|export {};»\n`,
      'a.ts': `import «{ title } from |»'./title';\nconsole.log(«title|'Hi'»);\n`,
      'A.vue': `<script setup lang="ts">\n«const width = 2 + 3;\nconst label = "x";\n|»const n = 1;\n</script>\n<template><p «:width|:width="2 + 3"» :title="«label|'x'»">{{ «width|(2 + 3)» * n }}</p></template>\n`,
      'B.svelte': `<script>\n  «const alt = 'cat';\n  |»let n = 1;\n</script>\n<img «{alt}|alt={'cat'}» width={n} />\n`,
    },
    inline('title.ts::title', 'A.vue::width', 'A.vue::label', 'B.svelte::alt'),
  );
});

test('what would behave otherwise is refused', async () => {
  const files = {
    ...MODULES,
    'a.jsx': `export function fact(n) { return n ? n * fact(n - 1) : 1; }
let count = 0;
export function bump() { return ++count; }
const seen = [];
const id = bump();
const next = /a/g;
const words = /a/;
function listen() {}
function Badge() { return <b />; }
class Base { run() { return 1; } }
class Heir extends Base { run() { return 2; } }
export function use(text, it = new Base()) {
  seen.push(id, next.test(text), words.test(text), it.run(), new Heir());
  addEventListener('x', listen);
  const before = count;
  bump();
  return <Badge n={before} />;
}
`,
    'b.js': `import { bump } from './a.jsx';\nbump();\n`,
    'filters.ts': `export const upper = (it: string) => it.toUpperCase();\nexport const shout = (it: string) => upper(it);\n`,
    'table.ts': `import * as filters from './filters.ts';\nexport const table: Record<string, unknown> = { ...filters };\n`,
  };
  const names = ['fact', 'bump', 'seen', 'id', 'next', 'words', 'listen', 'Badge', 'Base.run', 'a.jsx:15', 'upper'];
  expect(await verdicts(files, ...inline(...names))).toEqual(
    [
      'uses itself',
      'assigns to "count"',
      'one object',
      'with effects',
      'one object',
      'accepted',
      'passed as a value',
      'a component',
      'also declared here',
      'may have changed',
      'all the exports of filters',
    ].map((it) => expect.stringContaining(it)),
  );
});

test('a body on one line, a try, a callback and code that goes to JavaScript', async () => {
  await expectEdit(
    {
      'tsconfig.json': '{ "compilerOptions": { "strict": true, "allowJs": true, "module": "preserve" } }',
      'a.ts': `«export function both(text: string) { console.log(text); console.warn(text); }
export const size = (it: unknown) => new Set<string>(it as string[]).size;
function double(n: number) {
  return n * 2;
}
async function safely(url: string) {
  try {
    return await fetch(url);
  } catch (error) {
    console.error(error);
  }
}
|»export async function run(list: number[]) {
  if (list.length > 0) «both('a');|{
    console.log('a'); console.warn('a');
  }»
  «const reply = await safely('/');|let reply;
  try {
    reply = await fetch('/');
  } catch (error) {
    console.error(error);
  }»
  return [reply, list.map(«double|(n: number) => n * 2»)];
}
`,
      'b.js': `«import { size } from './a';\n|»console.log(«size(['a'])|new Set(['a']).size»);\n`,
      'c.js': `«const pad = (text, wide) => (wide ? text + ' ' : text);\n|»export const all = [«pad('a')|'a'», «pad('b', true)|'b' + ' '»];\n`,
    },
    inline('both', 'size', 'double', 'safely', 'pad'),
  );
});
