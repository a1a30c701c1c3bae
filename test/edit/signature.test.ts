import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { expectEdit, open } from './operations-support.ts';
import { PRIVATE, signature, TYPED } from './signature-support.ts';

describe('signature', () => {
  it('changes every way to call a function, and keeps what the program prints', async () => {
    const files = {
      ...PRIVATE,
      'pack.js': `const LID = 'tin';
/**
 * Packs.
 * @param «{string} item what goes in|{string | undefined} size»
 * @param {string} «[size]|item what goes in»
 * @returns {string}
 */
export function pack(«item, size|size, item») {
  return item.length > 3 ? pack(«item.slice(1), size|size, item.slice(1)») : item + size + LID;
}
export default function («a, b|b, a») {
  return a - b;
}
`,
      'old.cjs': `exports.cut = function («a, b, c|c, a») {
  return a + c;
};
`,
      'user.cjs': `const { cut } = require('./old.cjs');
const whole = require('./old.cjs');
module.exports = [cut(«1, 2, 3|3, 1»), whole.cut(«'a', 'b', 'c'|'c', 'a'»)];
`,
      'main.js': `import minus, { pack as box } from './pack.js';
import * as all from './pack.js';
import cuts from './user.cjs';
let count = 0;
const next = () => String(++count);
const alias = box;
const bound = box.bind(null);
function kit() {
  return { box };
}
const { box: taken } = kit();
console.log(cuts, minus(«5, 1|1, 5»), all.default(«7, 1|1, 7»), box(«'a'|undefined, 'a'»), all.pack?.(«'a', 'b'|'b', 'a'»));
console.log(box.call(null, «'a', 'b'|'b', 'a'»), box.apply(null, [«'a', 'b'|'b', 'a'»]), bound(«'a', 'b'|'b', 'a'»));
console.log(alias(«box('a', 'b'), 'c'|'c', box('b', 'a')»), taken(«'a', 'b'|'b', 'a'»), box.bind(null, «'a', 'b'|'b', 'a'»)());
«|const item = next();
»console.log(box(«next(), next()|next(), item»));
console.log(
  box(
«    // the thing
    'a', // first
    'b' // second|    'b', // second
    // the thing
    'a' // first»
  ),
);
const keep = «(a, b)|(b)» => b;
«|next();
»const kept = keep(«next(), count|count»);
console.log(kept);
`,
    };
    const operations = [
      signature('pack.js::pack', 'size', 'item'),
      signature('pack.js:11', 'b', 'a'),
      signature('old.cjs:1', 'c', 'a'),
      signature('keep', 'b'),
    ];
    await expectEdit(files, operations);
    const map = await open(files);
    const printed = () => execFileSync(process.execPath, ['main.js'], { cwd: map.root, encoding: 'utf8' });
    const before = printed();
    await map.edit.apply(operations);
    expect(printed()).toBe(before);
  });

  it('changes interfaces, implementations, overloads, constructors and types', async () => {
    await expectEdit(
      {
        ...TYPED,
        'store.ts': `export enum Mode { Fast, Safe }
export interface Store {
  put(«key: string, value: string|value: string, key: string, mode: Mode»): void;
  onFull: («size: number, note?: string|note: string | undefined, size: number») => void;
}
export function find(«id: number|exact: undefined, id: number»): string;
export function find(«id: string, exact: boolean|exact: boolean, id: string»): string;
export function find(this: void, «id: unknown, exact?: boolean|exact: boolean | undefined, id: unknown») {
  return \`\${id}\${exact}\`;
}
export function draw(«{ x }: { x: number }, ...rest: number[]|{ x }: { x: number }, label: string, ...rest: number[]») {
  return x + rest.length;
}
`,
        'disk.ts': `import { draw, find, «|Mode, »type Store } from './store';
export class Disk implements Store {
  put(«k: string, v: string|v: string, k: string, mode: Mode») { console.log(k, v); }
  onFull = («size: number|_note: unknown, size: number») => console.log(size);
}
class Shaped {
  put(«a: string, b: string|b: string, a: string, mode: Mode») { console.log(a, b); }
}
export const literal: Store = { put«(k)|(_value, k)» { console.log(k); }, onFull() {} };
export function use(store: Pick<Store, 'put'>) {
  store.put(«'k', 'v'|'v', 'k', Mode.Safe»);
}
use(new Shaped());
literal.onFull(«1|undefined, 1»);
find(«1|undefined, 1»);
draw({ x: 1 }, «|'none', »...[1, 2]);
export type Size = Parameters<Store['onFull']>[«0|1»];
`,
        'tools.ts': 'export class Saw {}\nexport const saw = new Saw();\n',
        'shed.ts': `«import { Saw, saw } from './tools';
|»export class Shed {
  constructor(«private saw: Saw, readonly width: number, depth = 1|depth = 1, readonly width: number») { console.log(depth); }
  static small() { return new this(«saw, 1|undefined, 1»); }
}
class Hut extends Shed {}
new Hut(«saw, 2, 3|3, 2»);
class Base { constructor(«a: number, b: string|b: string, a: number») { console.log(a, b); } }
class Heir extends Base { constructor() { super(«1, 'b'|'b', 1»); } }
abstract class Tool { abstract cut(«a: number, done?: () => void|done: (() => void) | undefined, a: number»): void; }
class Axe extends Tool { cut() {} }
export const chop = (tool: Tool = new Axe()) => tool.cut(«1|undefined, 1»);
const Injectable = () => (_: unknown) => {};
@Injectable()
class Wired { constructor(«public a: Hut, public b: Heir|public b: Heir, public a: Hut») {} }
export const providers = [Wired];
`,
      },
      [
        signature('Store.put', 'value', 'key', 'mode=Mode.Safe'),
        signature('Store.onFull', 'note', 'size'),
        signature('find', 'exact', 'id'),
        signature('draw', 'x', 'label="none"', 'rest'),
        signature('Shed', 'depth', 'width'),
        signature('Base.constructor', 'b', 'a'),
        signature('Tool.cut', 'done', 'a'),
        signature('Wired', 'b', 'a'),
      ],
    );
  });

  it('changes components, declaration files and files with CRLF', async () => {
    await expectEdit(
      {
        ...PRIVATE,
        'price.js':
          '\ufeffexport function price(\r\n«  net,\r\n  rate,|  rate,\r\n  net,\r\n  unit,»\r\n) {\r\n  return net * rate;\r\n}\r\n',
        'price.d.ts':
          'export function price(«net: number, rate: number|rate: number, net: number, unit: string»): number;\n',
        'A.vue': `<script setup>
import { price } from "./price.js";
const own = price(«1, 2|2, 1, "kg"»);
</script>
<template><p :title="price(«own, 3|3, own, 'kg'»)">{{ price(«4, 5|5, 4, 'kg'») }}</p></template>
`,
        'B.svelte': `<script>
  import { price } from './price.js';
  function twice(«n|n, by») { return n * 2; }
</script>
<button onclick={() => price(«1, 2|2, 1, 'kg'»)}>{twice(«3|3, 2»)}</button>
`,
        'C.astro': `---
import { price } from './price.js';
---
<p>{price(«1, 2|2, 1, 'kg'»)}</p>
`,
      },
      [signature('price.js::price', 'rate', 'net', 'unit="kg"'), signature('twice', 'n', 'by=2')],
    );
  });

  it('changes what shares a call with it, and moves imports with the arguments', async () => {
    await expectEdit(
      {
        ...PRIVATE,
        'units.js':
          "«|export »const UNIT = 'kg';\nexport const OLD = 1;\nexport function weigh(«n, old|n, unit») {\n  return n + UNIT;\n}\n",
        'main.js': `import { «OLD, weigh|weigh, UNIT» } from './units.js';
weigh(«1, OLD|1, UNIT»);
const rows = [{ run: («a, b|b, a») => a - b }, { run: («a, b|b, a») => a / b }];
for (const row of rows) row.run(«4, 2|2, 4»);
const [low, high] = [1, 2];
function up(«a, b|b, a») { return a - b; }
function down(«a, b|b, a») { return b - a; }
(low < high ? up : down)(«1, 2|2, 1»);
/**
 * @param «{number} a
 * @param {boolean} [b]|{boolean} b
 * @param {number} a»
 */
const flagged = («a, b = false|b = false, a») => b && a;
function second(«a, b|b») { return b; }
«|console.log(1);
second(2);
»second(«second(console.log(1), 2), 3|3»);
`,
      },
      [
        signature('weigh', 'n', 'unit=UNIT'),
        signature('main.js::rows.run', 'b', 'a'),
        signature('up', 'b', 'a'),
        signature('flagged', 'b', 'a'),
        signature('second', 'b'),
      ],
    );
  });

  it('follows the instances of a constructor function, across workspaces and hooks', async () => {
    const { warnings } = await expectEdit(
      {
        'package.json': '{ "name": "yard", "private": true, "workspaces": ["parts/*"] }',
        'pump.cjs': `function Pump() { this.push(«1, 2|2, 1»); }
Pump.prototype.push = function («a, b|b, a») { return a - b; };
Pump.prototype.again = function () { var self = this; return () => self.push(«3, 4|4, 3»); };
var pump = new Pump();
console.log(pump.push(«5, 6|6, 5»), new Pump().push(«7, 8|8, 7»), Pump.prototype.push.call(pump, «9, 0|0, 9»), [].push(1, 2));
`,
        'parts/kit/package.json': '{ "name": "@yard/kit", "private": true, "exports": "./index.ts" }',
        'parts/kit/index.ts': `import { useCallback } from 'react';
export class Bin { constructor(«readonly wide: number, readonly deep: number|readonly deep: number, readonly wide: number») {} }
export function useCart() {
  const stow = useCallback((«item: string, count: number|count: number, item: string») => item.repeat(count), []);
  return { stow };
}
`,
        'parts/shop/package.json': '{ "name": "@yard/shop", "private": true, "dependencies": { "@yard/kit": "*" } }',
        'parts/shop/main.ts': `import { Bin, useCart } from '@yard/kit';
const { stow } = useCart();
console.log(stow(«'a', 2|2, 'a'»), new Bin(«1, 2|2, 1»));
`,
      },
      [signature('pump.cjs:2', 'b', 'a'), signature('Bin', 'deep', 'wide'), signature('useCart.stow', 'count', 'item')],
    );
    expect(warnings.map(({ message }) => message)).toContain('the keys of its instances come in the new order too');
  });
});
