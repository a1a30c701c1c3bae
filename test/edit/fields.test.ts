import { expect, test } from 'vitest';
import { expectEdit, remove, rename, verdicts } from './operations-support.ts';

const manifest = { 'package.json': '{ "private": true }' };

test('renames every kind of field, and leaves namesakes alone', async () => {
  const { renamed } = await expectEdit(
    {
      ...manifest,
      'tank.ts': `export enum Fuel { «Coal|Coke», Wood, Any = «Coal|Coke» | Wood }
export interface Gauge { «litres|volume»: number; limits?: { «high|top»: number } }
export type Event = { «kind|sort»: 'in'; amount: number } | { «kind|sort»: 'out' };
export class Tank implements Gauge {
  static «made|built» = 0;
  #«seal|lid» = true;
  «litres|volume» = 0;
  constructor(private readonly «owner|keeper»: string) { this.#«seal|lid» = «owner|keeper» !== ''; Tank.«made|built»++; }
  label() { return this.«owner|keeper» + this.#«seal|lid»; }
}
export interface Bottle { litres: number }
`,
      'use.tsx': `import { type Bottle, type Event, Fuel, type Gauge, Tank } from './tank';
const Dial = ({ «litres|volume: litres», limits }: Gauge) => litres + (limits?.«high|top» ?? 0);
export const dial = <Dial «litres|volume»={new Tank('a').«litres|volume»} limits={{ «high|top»: 1 }} />;
export function gauges(sizes: number[]): Gauge[] {
  const made = sizes.map((litres) => ({ «litres|volume: litres» }));
  return made;
}
export type Level = Gauge['«litres|volume»'] | Fuel.«Coal|Coke»;
export const burn = (event: Event) => (event.«kind|sort» === 'in' ? Fuel.«Coal|Coke» : Fuel.Wood);
export const pour = (bottle: Bottle) => JSON.stringify(bottle) + bottle.litres;
`,
      'tank.test.ts': `import { gauges } from './use';
declare function expect(value: unknown): { toEqual<T>(expected: T): void };
expect(gauges([1])).toEqual([{ «litres|volume»: 1 }]);
`,
      'pump.js': `export class Pump {
  constructor() { this.«strokes|beats» = 0; }
  push() { return ++this.«strokes|beats»; }
}
console.log(new Pump().«strokes|beats»);
`,
    },
    [
      rename('Fuel.Coal', 'Coke'),
      rename('Gauge.litres', 'volume'),
      rename('Gauge.limits.high', 'top'),
      rename('Event.kind', 'sort'),
      rename('made', 'built'),
      rename('Tank.#seal', 'lid'),
      rename('tank.ts::Tank.owner', 'keeper'),
      rename('Pump.strokes', 'beats'),
    ],
  );
  expect(renamed).toMatchObject({ 'tank.ts::Tank.litres': 'tank.ts::Tank.volume' });
});

test('doubts a name that is stored, serialised or sent, and says where', async () => {
  const answers = await verdicts(
    {
      ...manifest,
      'tsconfig.json': '{ "compilerOptions": { "strict": true, "experimentalDecorators": true } }',
      'node_modules/shapes/index.d.ts': 'export function object<T>(shape: T): T;',
      'types.ts': `export interface Inner { deep: number }
export interface Outer { list: Inner[] }
export interface Reply { asserted: number }
export interface Fetched { fetched: number }
export interface Kept { kept: number }
export interface Posted { posted: number }
export interface Asked { asked: number }
export interface Init { keepalive?: boolean }
export interface Shaped { shaped: number }
export interface Calm { calm: number }
export enum Tone { Low }
export enum Hue { Red = 'r' }
export enum Size { Big = 'b' }`,
      'main.ts': `import { Column, registerEnumType } from 'orm'; import { object } from 'shapes';
import { type Asked, type Calm, type Fetched, Hue, type Init, type Kept, type Outer, type Posted, type Reply, type Shaped, Size, Tone } from './types';
export const text = (outer: Outer) => JSON.stringify({ outer });
export const reply = (raw: string) => JSON.parse(raw) as Reply;
export async function get(): Promise<Fetched> { const data = await (await fetch('/')).json(); return data; }
function keep(value: unknown) { localStorage.setItem('k', JSON.stringify(value)); }
export const save = (it: Kept) => keep(it);
export const post = (it: Posted, port: MessagePort) => port.postMessage(it);
async function ask<T>(url: string): Promise<T> { return (await fetch(url)).json(); }
export const asked = () => ask<Asked>('/');
export const start = (init: Init) => fetch('/', init);
export class Row { @Column('text') title = ''; }
export const tone = (it: Tone) => Tone[it];
registerEnumType(Hue);
export const sizes = Object.values(Size);
export const calm = (all: Calm[], it: Calm) => [all.push(it), new Map([[1, it]]), console.log(it), JSON.stringify(it.calm)];
const shape = object({ shaped: 1 });
export const shaped: Shaped = shape;`,
    },
    ...[
      'deep',
      'asserted',
      'fetched',
      'kept',
      'posted',
      'Asked.asked',
      'keepalive',
      'title',
      'Low',
      'Red',
      'Big',
      'Calm.calm',
      'Shaped.shaped',
    ].map((name) => rename(name, 'other')),
  );
  expect(answers).toEqual([
    expect.stringContaining('main.ts:3 an object with "deep" is passed to JSON.stringify'),
    expect.stringContaining('main.ts:4 an object with "asserted" is taken from JSON.parse(raw)'),
    expect.stringContaining('main.ts:5 an object with "fetched" is taken from'),
    expect.stringContaining('main.ts:6 an object with "kept" is passed to JSON.stringify'),
    expect.stringContaining('main.ts:8 an object with "posted" is passed to port.postMessage'),
    expect.stringContaining('main.ts:10 an object with "asked" is asked of ask'),
    expect.stringContaining('main.ts:11 this stands for a type from elsewhere'),
    expect.stringContaining('main.ts:12 @Column may store'),
    expect.stringContaining('main.ts:13 Tone[…] may give'),
    expect.stringContaining('main.ts:14 an object with "Red" is passed to registerEnumType'),
    'accepted',
    'accepted',
    expect.stringContaining('main.ts:17 an object with "shaped" is passed to object'),
  ]);
});

test('doubts an untyped use of the name only where such an object may have lost its type', async () => {
  const files = {
    ...manifest,
    'types.ts': `export interface Lost { lost: number }\nexport interface Held { held: number }`,
    'loose.ts': `export const peek = (it: any) => it.lost + it.held;`,
    'main.ts': `import { peek } from './loose';
import type { Held, Lost } from './types';
export const both = (lost: Lost, held: Held) => peek(lost) + held.held;`,
  };
  expect(await verdicts(files, rename('lost', 'other'), rename('Held.held', 'other'))).toEqual([
    'loose.ts:1 "lost" is used on a value whose type does not declare it',
    'accepted',
  ]);
});

test('deletes a field with its writes, and keeps the numbers of an enum', async () => {
  await expectEdit(
    {
      ...manifest,
      'bin.tsx': `export enum Lid { Open, «Ajar, Shut|Shut = 2» }
export interface Props {
«  /** Never shown. */
  tint?: string;
|»  size: number;
}
export class Bin {
«  tare = 1;
|»  constructor(«private |»depth: number) {
«    this.tare = 2;
|»    console.log(depth);
  }
}
const Box = ({ size }: Props) => size;
export const box = <Box size={1}« tint="red"|» />;
export const props: Props = { «tint: 'red', |»size: Lid.Shut };
`,
    },
    [remove('Lid.Ajar'), remove('Props.tint'), remove('Bin.tare'), remove('Bin.depth')],
  );
});

test('refuses to delete a field that is read, sent, or set by code that acts', async () => {
  const files = {
    ...manifest,
    'bin.ts': `export class Bin { read = 1; timer = setInterval(() => {}, 1); }
export class Sent { sent = 1; }
export enum Lid { Open = 'o' }
console.log(new Bin().read, JSON.stringify(new Sent()), Object.values(Lid));`,
  };
  expect(await verdicts(files, remove('read'), remove('timer'), remove('sent'), remove('Open'))).toEqual([
    'bin.ts:4 reads read',
    expect.stringContaining('runs when timer is set'),
    expect.stringContaining('is passed to JSON.stringify'),
    expect.stringContaining('its enum is used as a whole'),
  ]);
});

test('doubts an object that is kept under a wider type, and serialised later', async () => {
  const names = ['Queued', 'Cached', 'Boxed', 'Last', 'Logged', 'Counted'];
  const answers = await verdicts(
    {
      ...manifest,
      'types.ts': names.map((name) => `export interface ${name} { of${name}: number }`).join('\n'),
      'keep.ts': `const queue: unknown[] = [];
export function remember(it: unknown) { queue.push({ at: 1, it }); }
export function pending() { return queue.slice(); }
export class Shelf<T> {
  #all = new Map<string, T>();
  keep(it: T) { this.#all.set('k', it); }
  flush() { for (const [key, it] of this.#all) console.log(key, JSON.stringify(it)); }
}
export class Box { constructor(private inside: object) {} text() { return JSON.stringify(this.inside); } }
export const latest: Record<string, unknown> = {};
export const lines: object[] = [];
const seen = new Set<unknown>();
export function count(it: unknown) { seen.add(it); return JSON.stringify(seen.size); }`,
      'flush.ts': `import { latest, lines, pending } from './keep';
export const a = () => JSON.stringify(pending());
export const b = () => JSON.stringify({ latest });
export const c = () => lines.map((line) => JSON.stringify(line));`,
      'main.ts': `import { Box, count, latest, lines, remember, Shelf } from './keep';
import type { ${names.join(', ')} } from './types';
export function run(a: Queued, b: Cached, c: Boxed, d: Last, e: Logged, f: Counted) {
  remember(a); new Shelf<Cached>().keep(b); new Box(c); latest['d'] = d; lines.push(e); count(f);
}`,
    },
    ...names.map((name) => rename(`of${name}`, 'other')),
  );
  expect(answers.map((it) => it.replace(/ an object with .* is passed to JSON.stringify.*/, ''))).toEqual([
    'flush.ts:2',
    'keep.ts:7',
    'keep.ts:9',
    'flush.ts:3',
    'flush.ts:4',
    'accepted',
  ]);
});

test('renames a method by its signature, with all that implement it', async () => {
  await expectEdit(
    {
      ...manifest,
      'shape.ts': `export interface Shape { «area|size»(): number; «area|size»(scale: number): number }
export abstract class Base { abstract «draw|paint»(): void; show() { this.«draw|paint»(); } }
export class Dot extends Base { «area|size»() { return 0; } «draw|paint»() {} }
export class Plot { area() { return 1; } }
const line: Shape = { «area|size»: () => 0 };
const measure = (shape: Shape) => shape.«area|size»();
console.log(measure(line), measure(new Dot()), new Plot().area());
`,
    },
    [rename('Shape.area', 'size'), rename('Base.draw', 'paint')],
  );
});

test('doubts a name that a table of exports, the language or untyped code looks up', async () => {
  const answers = await verdicts(
    {
      ...manifest,
      'filters.ts': 'export const upper = (it: string) => it;',
      'steps.ts': 'export const first = () => 1;',
      'main.ts': `import { start } from 'engine';
import * as filters from './filters';
import * as steps from './steps';
export const table: Record<string, unknown> = { ...filters };
export const list = Object.values(steps);
export interface Hooks { done(): void }
export const go = (hooks: Hooks) => start(hooks);
export interface Plain { toJSON(): string }`,
    },
    ...['upper', 'first', 'Hooks.done', 'Plain.toJSON'].map((name) => rename(name, 'other')),
    rename('Hooks.done', 'then'),
    remove('Hooks.done'),
  );
  expect(answers).toEqual([
    'main.ts:4 all the exports of filters are taken here, with "upper"',
    'accepted',
    'main.ts:7 its object is passed to start, which may call it by name',
    expect.stringContaining('main.ts:8'),
    expect.stringContaining('gives "then" a meaning'),
    expect.stringContaining('only declares a method'),
  ]);
});

test('renames a field inside components, and keeps CRLF and a BOM', async () => {
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  await expectEdit(
    {
      ...manifest,
      'jar.ts': crlf(`\uFEFFexport interface Jar {\n  «grams|mass»: number;\n}\nexport enum Lid {\n  «On|Shut»,\n}\n`),
      'Jar.vue': crlf(`<script setup lang="ts">
import { type Jar, Lid } from './jar';
const jars: Jar[] = [{ «grams|mass»: 1 }];
</script>
<template>
  <p v-for="jar in jars" :title="String(Lid.«On|Shut»)">grams {{ jar.«grams|mass» }}</p>
  <p v-for="{ «grams|mass: grams» } in jars">{{ grams }}</p>
</template>
`),
      'Jar.svelte': crlf(`<script lang="ts">
  import type { Jar } from './jar';
  export let jars: Jar[];
</script>
{#each jars as jar}<input bind:value={jar.«grams|mass»} />{/each}
`),
    },
    [rename('Jar.grams', 'mass'), rename('Lid.On', 'Shut')],
  );
});

test('follows an object into a Vue prop that has its type, and doubts any other prop', async () => {
  const component = (script: string, template = '') =>
    `<script setup lang="ts">\nimport type { Cup, Jar, Pot } from './types';\n${script}\n</script>\n<template>${template}</template>`;
  const files = {
    ...manifest,
    'types.ts': ['Jar { grams', 'Cup { sips', 'Pot { litres']
      .map((it) => `export interface ${it}: number }`)
      .join('\n'),
    'Kid.vue': component(
      'const props = defineProps<{ jar?: Jar; cup?: unknown; pot?: Pot }>();\nJSON.stringify(props.cup);\nconst save = (it: Pot) => JSON.stringify(it);',
    ),
    'Top.vue': component(
      `import Kid from './Kid.vue';\nconst jar: Jar = { grams: 1 }, cup: Cup = { sips: 1 }, pot: Pot = { litres: 1 };`,
      '<Kid :jar="jar" /><Kid :cup="cup" /><Kid :pot="pot" />',
    ),
  };
  expect(await verdicts(files, ...['grams', 'sips', 'litres'].map((name) => rename(name, 'other')))).toEqual([
    'accepted',
    expect.stringContaining('is passed to Kid'),
    expect.stringContaining('is passed to JSON.stringify'),
  ]);
});
