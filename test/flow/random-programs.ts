// Programs that mean nothing, but pass many values between their files in all the ways that the solver follows.
import fc from 'fast-check';

const MODULES = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j'];
/** The helper is production code for as long as production code imports it. */
export const PATHS = [...MODULES.map((name) => `${name}.ts`), 'b.test.ts', 'h.test.ts', '__tests__/helper.ts'];

// `$` is some module, `@` an expression, `%` a member's name and `~` a number.
const ATOMS =
  `$.box.%|$.box.%|$.v|$.v|$.run|$.run|$.wrap|$.same|$.list|$.table|$.box|$.Base|$.Sub|$.one|$.map|v|run|box|one
  |'%'|'k~'|$.make|$.Old|$.pushed|$.hub|$.hub`.split(/\s*\|/);
const EXPRESSIONS = [
  '(() => @)',
  '((x) => x(@))',
  '(function (this: any, ...r) { return this.%(r[0]); })',
  '({ %: @, %() { return this.%; } })',
  '({ ...@, %: @ })',
  '({ get %() { return @; } })',
  '[@, ...@]',
  '(@ || @)',
  '@.%',
  '@.%(@)',
  '@[@]',
  '@(@)',
  '$.run(@)',
  '$.wrap(@)',
  '$.same(@)',
  '$.make()',
  '$.rest(@, @)',
  '$.typed(@)',
  '$.plugins(@)',
  'new $.Sub(@)',
  'new $.Base(() => @)',
  'new $.Old(@)',
  'new (@)()',
  '@.bind(@, @)',
  '@.call(@, @)',
  'new Promise((resolve) => { $.box.% = resolve; resolve(@); })',
  'Promise.resolve(@).then(@)',
  '$.list.map(@)',
  '$.map.get(@)',
  'Object.values(@)',
  'Object.assign(@, @)',
  'Object.create(@)',
  'lib.memo(@)',
  'lib.%',
  '`p${@}`',
  '(class extends @ { %() { return super.%(@); } })',
  '(globalThis as any).%',
];
const STATEMENTS = [
  '@;',
  '@(@);',
  '@.%(@);',
  'v = @;',
  'hub = @;',
  '$.setHub(@);',
  '$.box.% = @;',
  '$.box.% = @;',
  '@.% = @;',
  '$.table[@] = @;',
  '$.list.push(@);',
  '$.map.set(@, @);',
  "$.add({ type: '%', %: @ });",
  'for (const x of @) x(@);',
  'function f~(p: $.Shape, q: $.Base[]) { p.%(@); q[0].%(); return @; }',
  'const s~: $.Shape = { %: @ };',
  'class K~ extends $.Sub implements $.Shape { %(x) { return this.%(x); } }',
  'class L~ extends lib.Model { %() { this.save(@); } }',
  'interface I~ extends $.Shape { %(): void }',
  '$.Old.prototype.% = function () { return this.%(@); };',
  '(globalThis as any).% = @;',
  "$.app.get('/~', @);",
  "$.app.use('/~', $.app);",
  "$.bus.on('%', @);",
  "$.bus.emit('%', @);",
  "if (v) throw new TypeError('~');",
  `for (const o of [${many(30, (n) => `{ %: () => ${n} }`)}]) $.setHub(o);`,
  `$.box.% = ${many(13, (n) => `{ n: ${n} }`, ' || ')};`,
  `$.setHub(${many(9, (n) => `'k${n}~'`, ' || ')});`,
  `$.list.push(${many(40, (n) => `() => ${n}`)});`,
  many(5, () => '$.hub.%();', ' '),
  many(4, () => '$.box.p();', ' '),
];

function many(count: number, item: (n: number) => string, separator = ', ') {
  return Array.from({ length: count }, (_, n) => item(n)).join(separator);
}

/** What each module exports. An edit may choose another form of a line. */
const DECLARATIONS = [
  ['export let v: any = @;'],
  ['export let hub: any; export function setHub() { hub = arguments[0]; }'],
  ['export const box: any = { %: @ };', 'export const box: any = { ...$.box };'],
  ['export const list: any[] = [@], pushed = list.pop(), table: any = {}, map = new Map();'],
  ['export function run(f) { return f(@); }', 'export function run(f) { v = f; return @; }', 'export const run = @;'],
  ['export const wrap = (f) => (x) => f(x, @);', 'export const wrap = (f) => $.wrap(f);'],
  ['export function same(x) { return x; }', 'export function same(y, x) { return @; }', ''],
  ['export function make() { return $.same(@); }', 'export function make() { return new Base(@); }'],
  ['export function rest(...all) { return all[1]; }', 'export function rest(x, ...all) { return @(...all); }'],
  ['export function typed(x: $.Shape) { return x.%(); }', 'export function typed(x: string) { return $.table[x]; }'],
  ['export interface Shape { %(): void; %: $.Base }', 'export interface Shape extends $.Shape { %(): void }'],
  [
    'export class Base { constructor(public f?) {} %(x) { return this.f(x); } %() { return this.%(@); } }',
    'export abstract class Base { q = []; %(x) { this.q = []; this.q.push(x); return this; } }',
  ],
  ['export class Sub extends $.Base { %(x) { return super.%(@); } }', 'export class Sub extends $.Sub {}'],
  ['export function Old(this: any, x) { this.% = x; }', 'export class Old { constructor(private d: $.Sub) {} }'],
  ['export const one = new $.Sub(@);', 'export const one = new Base();'],
  [
    'const filed = {}; export function add(p) { filed[p.type].push(p); } export function plugins(t) { return filed[t]; }',
    'export function add(p) { list.push(p); } export function plugins(t) { return list; }',
  ],
  ['export const app = express(), bus = new EventEmitter();', 'export const app = express.Router(), bus = $.bus;'],
  ['', '', '', "export * from './a';", "import * as helper from './__tests__/helper'; helper.run(@);"],
];
const STATEMENTS_PER_FILE = 9;

/** Gives numbers below a bound. */
export function randomNumbers(seed: number) {
  const [first] = fc.sample(fc.noBias(fc.infiniteStream(fc.nat())), { seed, numRuns: 1 });
  return (bound: number): number => first.next().value % bound;
}

/** Each version of a file differs from the one before it in a line or two. */
export function randomVersions(seed: number, count: number): Record<string, string>[] {
  const below = randomNumbers(seed);
  const pick = <T>(items: T[]) => items[below(items.length)];
  let serial = 0;
  // Most uses are of a few modules, so that their variables become hubs.
  const someModule = () => `m${MODULES[Math.min(below(10), below(10), below(10))]}`;
  const fill = (template: string, depth: number): string =>
    template.replaceAll(/\$(?!\{)|[@%~]/g, (mark) => {
      if (mark === '$') return someModule();
      if (mark === '%') return pick(['p', 'q', 'go', 'stop']);
      if (mark === '~') return String(serial++);
      return fill(pick(depth > 0 && below(2) ? EXPRESSIONS : ATOMS), depth - 1);
    });
  // With plainer lines, more tasks sleep through an edit.
  const line = (index: number) => fill(pick(DECLARATIONS[index] ?? STATEMENTS), seed % 3);
  const size = DECLARATIONS.length + STATEMENTS_PER_FILE;
  const versions = Array.from({ length: count }, (): Record<string, string> => ({}));
  for (const path of PATHS) {
    const imports = [
      "import express from 'express'; import * as lib from 'lib'; import { EventEmitter } from 'node:events';",
      ...MODULES.map((name) => `import * as m${name} from '${path.includes('/') ? '..' : '.'}/${name}';`),
    ];
    const lines = Array.from({ length: size }, (_, index) => line(index));
    for (const version of versions) {
      version[path] = [...imports, ...lines].join('\n');
      for (const index of [below(size), size - 1 - below(STATEMENTS_PER_FILE)].slice(below(2)))
        lines[index] = line(index);
    }
  }
  return versions;
}
