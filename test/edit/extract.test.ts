import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { open, verdicts } from './operations-support.ts';

type Files = Record<string, string>;

const PROJECT = {
  'package.json': '{ "type": "module" }',
  'tsconfig.json':
    '{ "compilerOptions": { "strict": true, "module": "nodenext", "target": "esnext", "jsx": "preserve" } }',
};

/** The lines from `⟦` to `⟧` of each file are extracted. */
function marked(files: Files, name = 'part') {
  const lineOf = (text: string, mark: string) => text.slice(0, text.indexOf(mark)).split('\n').length;
  const entries = Object.entries(files);
  return {
    files: { ...PROJECT, ...Object.fromEntries(entries.map(([file, text]) => [file, text.replace(/[⟦⟧]/g, '')])) },
    operations: entries
      .filter(([, text]) => text.includes('⟦'))
      .map(([file, text]) => ({
        op: 'extract' as const,
        file,
        startLine: lineOf(text, '⟦'),
        endLine: lineOf(text, '⟧'),
        name,
      })),
  };
}

async function extracted(given: Files) {
  const { files, operations } = marked(given);
  const map = await open(files);
  const { warnings } = await map.edit.apply(operations, { behaviour: false });
  const texts = operations.map(({ file }) => [file, fs.readFileSync(path.join(map.root, file), 'utf8')]);
  return { texts: Object.fromEntries(texts), warnings: warnings.map(({ file, message }) => `${file} ${message}`) };
}

test('TypeScript gets parameters and results with their types', async () => {
  const { texts } = await extracted({
    'store.ts':
      'export interface Order { total: number; note?: string }\nexport declare function find(): Order | undefined;\n',
    'guard.ts': `import { find } from './store.js';
export function total() {
  const order = find();
  ⟦if (!order) throw new Error('none');⟧
  return order.total;
}
`,
    'generic.ts': `export function pick<T extends { n: number }, U>(items: T[], make: (item: T) => U) {
  const made = [];
  let sum = 0;
  for (const item of items) {
    ⟦// Stop when full.
    sum += item.n;
    if (sum > 9) break;
    made.push(make(item));⟧
  }
  return made;
}
`,
    'method.ts': `export class Tank {
  label?: string;
  static of(litres: number) {
    return new Tank().fill(litres);
  }

  fill(litres: number | string): { kind: 'full' | 'low' } {
    if (typeof litres === 'string' || !this.label) return { kind: 'low' };
    ⟦const text = this.label.repeat(litres);
    return { kind: text ? 'full' : 'low' };⟧
  }
}
`,
    'local.ts': `export function wrap(n: number) {
  interface Box { n: number }
  ⟦const box: Box = { n };⟧
  return box.n;
}
`,
    'keys.ts': `type Key = keyof { a: 1; b: 2; c: 3 };
export function show({ key }: { key?: Key }) {
  ⟦console.log(key);⟧
}
`,
    'cast.js': `// @ts-check
/** @param {unknown} given */
export function read(given) {
  ⟦/** @type {string | undefined} */
  let text;
  if (given) return /** @type {string} */ (given);⟧
  text = 'none';
  return text;
}
`,
    'checked.js': `// @ts-check
/** @param {string[]} words */
export function count(words) {
  ⟦console.log(words.length);⟧
}
`,
  });
  expect(texts['guard.ts']).toContain("import type { Order } from './store.js';");
  expect(texts['guard.ts']).toContain('function part(order: Order | undefined): asserts order is Order {');
  expect(texts['generic.ts']).toContain('const made: U[] = [];');
  expect(texts['generic.ts']).toContain(`    const result = part(sum, item, made, make);
    sum = result.sum;
    if (result.exit === 'break') break;
`);
  expect(texts['generic.ts']).toContain(`  // Stop when full.
  sum += item.n;
  if (sum > 9) return { exit: 'break' as const, sum };
  made.push(make(item));
  return { sum };
}
`);
  expect(texts['method.ts']).toContain(`    return this.part(litres);
  }

  private part(litres: number): { kind: 'full' | 'low' } {
    const text = this.label!.repeat(litres);
`);
  expect(texts['local.ts']).toContain(
    '  const part = () => {\n    const box: Box = { n };\n    return box;\n  };\n  const box: Box = part();',
  );
  expect(texts['cast.js']).toContain('  /** @type {string | undefined} */\n  let text;\n  const result = part(given);');
  expect(texts['cast.js']).toContain('(given) {\n  if (given) return { value: /** @type {string} */ (given) };');
  expect(texts['keys.ts']).toContain('function part(key: Key | undefined) {');
  expect(texts['checked.js']).toContain('/**\n * @param {string[]} words\n */\nfunction part(words) {');
}, 60_000);

test('the file keeps its style, in components and JSX too', async () => {
  const { texts, warnings } = await extracted({
    'tabs.js':
      '\uFEFFexport function greet(name) {\r\n\tif (name) {\r\n\t\t⟦const text = `a\r\n\t\tb` + name⟧\r\n\t\t;[text].forEach(console.log)\r\n\t}\r\n}\r\n',
    'list.jsx': `export const List = ({ items }) => (
  <ul>
    ⟦<li>
      {items.length}
    </li>⟧
  </ul>
);
`,
    'hook.jsx':
      'const useSize = () => 1;\nexport function Bar() {\n  ⟦const size = useSize();⟧\n  return <p>{size}</p>;\n}\n',
    'sum.vue':
      '<script setup>\nconst a = 1\n⟦const b = a + 1\nconst c = b * 2⟧\n</script>\n<template>{{ c }}</template>\n',
    'log.svelte':
      '<script>\n  let n = 0;\n  $: {\n    ⟦console.log(n);⟧\n  }\n</script>\n<button on:click={() => n++} />\n',
    'paths.astro': '---\nexport function getStaticPaths() {\n  ⟦return [];⟧\n}\n---\n<p />\n',
    'check.vue': '<script setup>\ndefineProps({ n: { validator(n) {\n  ⟦return n > 0⟧\n} } })\n</script>\n',
    'options.vue':
      '<script>\nexport default {\n  data: () => ({ n: 0 }),\n  methods: {\n    up() {\n      ⟦this.n++⟧\n    },\n  },\n}\n</script>\n',
    'hidden.vue':
      '<script setup>\n⟦const colour = 1, box = {}, vFocus = {}, MyTag = {}, spare = 1⟧\n</script>\n<template><my-tag ref="box" v-focus /></template>\n<style>p { color: v-bind(colour) }</style>\n',
    'hidden.svelte':
      '<script>\n  ⟦const tip = () => {}, active = true, color = 1, fade = () => {};⟧\n</script>\n<p use:tip class:active style:color in:fade></p>\n',
    'page.astro': "---\nconst { id } = Astro.props;\n⟦if (!id) return Astro.redirect('/');⟧\n---\n<p>{id}</p>\n",
  });
  expect(texts['paths.astro']).toContain('  const part = () => {');
  expect(texts['check.vue']).toContain('  const part = () => {');
  expect(texts['options.vue']).toContain('      this.part()\n    },\n\n    part() {\n      this.n++\n    },\n');
  expect(texts['hidden.vue']).toContain('const { colour, box, vFocus, MyTag } = part()');
  expect(texts['hidden.svelte']).toContain('const { tip, active, color, fade } = part();');
  expect(texts['tabs.js']).toBe(
    '\uFEFFexport function greet(name) {\r\n\tif (name) {\r\n\t\tconst text = part(name)\r\n\t\t;[text].forEach(console.log)\r\n\t}\r\n}\r\n' +
      '\r\nfunction part(name) {\r\n\tconst text = `a\r\n\t\tb` + name\r\n\treturn text\r\n}\r\n',
  );
  expect(texts['list.jsx']).toContain('  <ul>\n    {part(items)}\n  </ul>');
  expect(texts['list.jsx']).toContain(
    'function part(items) {\n  return (\n    <li>\n      {items.length}\n    </li>\n  );\n}',
  );
  expect(texts['sum.vue']).toContain('  return c\n}\n\nconst c = part()\n</script>');
  expect(texts['log.svelte']).toContain(
    '  $: {\n    const part = () => {\n      console.log(n);\n    };\n    part();\n  }',
  );
  expect(texts['page.astro']).toContain('const result = part();\nif (result) return result.value;\n---');
  expect(warnings).toContainEqual(expect.stringMatching(/^hook.jsx useSize is a hook/));
}, 60_000);

test('what the code does stays the same', async () => {
  const scripts = {
    'promise.js':
      'async function f() {\n⟦await 0;\nconst p = Promise.resolve(1);⟧\nconsole.log(p instanceof Promise);\n}\nawait f();',
    'uncaught.js':
      "async function f() {\ntry {\n⟦await 0;\nreturn Promise.reject('late');⟧\n} catch { return 'caught'; }\n}\nconsole.log(await f().catch(String));",
    'caught.js':
      "async function f(x) {\ntry {\n⟦await x;\nreturn 1;⟧\n} catch { return 'caught'; }\n}\nconsole.log(await f(Promise.reject(1)));",
    'call.js': 'function F() {\n⟦console.log(arguments.length, new.target === F, this instanceof F);⟧\n}\nnew F(1, 2);',
    'super.js':
      'class A { static n() { return 1; } }\nclass B extends A {\nstatic n() {\n⟦console.log(super.n(), this.name);⟧\n}\n}\nB.n();',
    'private.js': 'class A {\n#n = 4;\nstatic read(a) {\n⟦console.log(a.#n);⟧\n}\n}\nA.read(new A());',
    'unset.js':
      'function f() {\nconst g = (is) => {\n⟦if (is) console.log(late);⟧\n};\ng(false);\nconst late = 1;\ng(true);\n}\nf();',
    'hoisted.js': 'function f() {\n⟦const n = 2;\nshow();⟧\nfunction show() { console.log(n); }\n}\nf();',
    'pattern.js':
      'function f() {\n⟦let { a, b } = { a: 1, b: 2 }, c;\nconst up = () => a++;⟧\nup();\nconsole.log(a, b, c);\n}\nf();',
    'case.js':
      "for (const n of [1, 2, 3]) {\nswitch (n) {\ncase 1:\ncase 2:\n⟦if (n === 2) continue;\nconsole.log('one');\nbreak;⟧\ndefault:\nconsole.log('other');\n}\nconsole.log(n);\n}",
    'body.js': 'function f(n) {\nif (n)\n⟦return n + 1;⟧\nelse console.log(0);\nreturn 7;\n}\nconsole.log(f(0), f(1));',
    'value.js': 'const all = [1, 2].map((n) =>\n⟦n * 2⟧\n);\nconsole.log(all);',
    'strict.cjs':
      "class A {\nm(o) {\n⟦o.n = 2;⟧\n}\n}\ntry { new A().m(Object.freeze({ n: 1 })); } catch { console.log('threw'); }",
    'object.js':
      'const tally = {\n  n: 0,\n  add(k) {\n    ⟦this.n += k;⟧\n  } // Adds.\n};\ntally.add(2);\nconsole.log(tally.n);',
    'listed.js': 'const bag = {\nfill() {\n⟦this.n = 1;⟧\n},\n};\nbag.fill();\nconsole.log(Object.keys(bag));',
    'lent.js': 'const box = {\nset() {\n⟦this.n = 1;⟧\n},\n};\nconst o = {};\nbox.set.call(o);\nconsole.log(o);',
    'borrowed.js': 'class A {\nm() {\n⟦console.log(this.n);⟧\n}\n}\nA.prototype.m.call({ n: 1 });',
    'prototype.js':
      'function Jar() {}\nJar.prototype.put = function (k) {\n  ⟦this.n = k;⟧\n};\nconst jar = new Jar();\njar.put(3);\nconsole.log(jar);',
    'waited.js':
      'const f = async (p) => {\n⟦if (p) await p;⟧\nconsole.log(1);\n};\nasync function g() {\nawait f();\nconsole.log(2);\n}\nawait g().then(() => f());',
    'stream.js':
      'async function* f(xs) {\nlet n = 0;\n⟦for await (const x of xs) n += yield x;⟧\nconsole.log(n);\n}\nconst g = f([1]);\nconsole.log(await g.next(), await g.next(5));',
  };
  const modules = Object.entries(scripts).map(([file, text]) => [
    file,
    file.endsWith('.js') ? `${text}\nexport {};\n` : text,
  ]);
  const main = Object.keys(scripts).map((file) => `console.log('${file}');\nawait import('./${file}');\n`);
  const { files, operations } = marked({ ...Object.fromEntries(modules), 'main.js': main.join('') });
  const map = await open(files);
  const run = () => execFileSync(process.execPath, ['main.js'], { cwd: map.root, encoding: 'utf8' });
  const before = run();
  await map.edit.apply(operations, { behaviour: false });
  for (const { file } of operations) expect(fs.readFileSync(path.join(map.root, file), 'utf8')).toContain('part(');
  expect(run()).toBe(before);
  const read = (file: string) => fs.readFileSync(path.join(map.root, file), 'utf8');
  expect(read('object.js')).toContain('    this.part(k);\n  }, // Adds.\n\n  part(k) {\n    this.n += k;\n  }\n};');
  expect(read('prototype.js')).toContain('};\n\nJar.prototype.part = function (k) {\n  this.n = k;\n};');
}, 60_000);

test('a refusal says what to do instead', async () => {
  const { files, operations } = marked({
    'cut.js': 'export function f(a) {\n  a();\n  ⟦if (a) {\n    a();⟧\n  }\n}\n',
    'taken.js': 'export function f(part) {\n  ⟦console.log(1);⟧\n}\n',
    'base.js': 'export class Base {\n  run() {\n    ⟦this.n = 1;⟧\n  }\n}\n',
    'heir.js': "import { Base } from './base.js';\nexport class Heir extends Base {\n  part() {}\n}\n",
    'field.ts': 'export class A {\n  readonly n: number;\n  constructor() {\n    ⟦this.n = 1;⟧\n  }\n}\n',
    'using.ts': 'export function f(open: () => Disposable) {\n  ⟦using file = open();⟧\n  console.log(1);\n}\n',
    'tick.js': 'export async function f(p) {\n  ⟦if (p) await p;⟧\n  console.log(1);\n}\nf();\nconsole.log(2);\n',
    'deep.js':
      'async function f(p) {\n  ⟦if (p) await p;⟧\n  console.log(1);\n}\nasync function g() {\n  await f();\n}\ng();\nconsole.log(2);\nexport {};\n',
    'each.js': '[0].forEach(async (p) => {\n  ⟦if (p) await p;⟧\n  console.log(1);\n});\nconsole.log(2);\n',
    'race.js':
      'let next = 0;\nexport async function take() {\n  ⟦await 0;\n  const id = next;⟧\n  next = id + 1;\n}\nawait Promise.all([take(), take()]);\n',
    'bare.js': 'export function f() {\n  ⟦let n;⟧\n  n = 1;\n  return n;\n}\n',
    'default.vue': '<script setup>\n⟦const SIZE = 1⟧\ndefineProps({ n: { default: SIZE } })\n</script>\n',
    'props.vue': "<script setup>\n⟦const props = defineProps(['n'])⟧\n</script>\n<template>{{ props.n }}</template>\n",
    'rune.svelte': '<script>\n  ⟦let n = $state(0);⟧\n</script>\n<p>{n}</p>\n',
    'store.svelte': "<script>\n  import { make } from './make.js';\n  ⟦const n = make();⟧\n</script>\n<p>{$n}</p>\n",
    'make.js': 'export const make = () => ({ subscribe() {} });\n',
  });
  const forced = operations.filter(({ file }) => file === 'tick.js').map((it) => ({ ...it, force: true }));
  expect(await verdicts(files, ...operations, forced)).toEqual(
    [
      /Try 3-5 or 4-4/,
      /taken.js:1 "part" is declared here already; choose another name/,
      /heir.js:3 this "part" of a subclass/,
      /only the constructor can set this field/,
      /disposed of sooner/,
      /tick.js:2 .* await only sometimes.*\ntick.js:5 this does not wait/,
      /deep.js:8 this does not wait/,
      /each.js:1 what calls this may not wait/,
      /race.js:5 another call could use "next"/,
      /this only declares/,
      /"SIZE" is read by a macro/,
      /defineProps works only at the top/,
      /"n" would stop being reactive/,
      /\$n needs its store/,
      /^accepted$/,
    ].map((it) => expect.stringMatching(it)),
  );
}, 60_000);
