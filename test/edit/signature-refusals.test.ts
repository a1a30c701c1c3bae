import { describe, expect, it } from 'vitest';
import { verdicts } from './operations-support.ts';
import { PRIVATE, signature, TYPED } from './signature-support.ts';

describe('signature', () => {
  it('refuses what it cannot change, and says where', async () => {
    const cases: [ReturnType<typeof signature>, string | RegExp][] = [
      [signature('mapped', 'b', 'a'), /^a.ts:3 mapped is passed to .*map$/],
      [signature('mapped', 'a'), /^accepted$/],
      [signature('mapped', 'b'), 'a.ts:2 uses a, which would be dropped'],
      [signature('mapped', 'a', 'c'), 'It has no parameter "c". It has: a, b.'],
      [signature('counted', 'b', 'a'), 'a.ts:4 reads "arguments"'],
      [signature('leaning', 'b', 'a'), 'a.ts:5 this default reads a'],
      [signature('spread', 'b', 'a'), 'a.ts:7 the arguments are spread'],
      [signature('acting', 'b', 'a'), 'a.ts:9 Math.random() would run after'],
      [signature('acting', 'a', 'b', 'limit=1'), 'a.ts:8 the new parameter would hide this "limit"'],
      [signature('acting', 'a', 'b', 'c=limit'), 'a.ts:9 "limit" means something else here'],
      [signature('acting', 'a', 'b', 'c=1 +'), '1 + is not an expression'],
      [signature('acting', 'a', 'b', 'c=[]'), 'Give its type, as c:type=[]'],
      [signature('isText', 'b'), 'a.ts:10 uses a'],
      [signature('onError', 'err', 'req', 'res'), 'a.ts:12 onError is passed to'],
      [signature('tabled', 'b', 'a'), 'a.ts:14 the values of table are listed'],
      [signature('Crate.lift', 'b', 'a'), 'a.ts:16 "lift" is used on a value whose type does not declare it'],
      [signature('Crate'), 'a.ts:15 uses kilos'],
      [signature('limit'), 'a.ts:1 limit is also 3'],
    ];
    const answers = await verdicts(
      {
        ...TYPED,
        'a.ts': `export const limit = 3;
function mapped(a: number, b: number) { return a; }
[1].map(mapped);
function counted(a: number, b: number) { return arguments[0]; }
function leaning(a: number, b = a) { return b; }
function spread(a: number, b: number) { return a - b; }
export const all = (pair: [number, number]) => spread(...pair);
function acting(a: number, b: number) { return a - b + limit; }
export const maybe = (limit: boolean) => limit && acting(Math.random(), Math.random());
function isText(a: unknown, b: boolean): a is string { return b; }
function onError(err: unknown, req: unknown, res: unknown, next: unknown) {}
console.log(onError);
function tabled(a: number, b: number) { return a - b; }
const table = { tabled }; table.tabled(1, 2); Object.values(table).forEach((it) => it(1, 2));
class Crate { constructor(private kilos: number) {} lift(a: number, b: number) { return this.kilos + a - b; } }
export const loose = (it: any) => it.lift(1, 2);
`,
      },
      ...cases.map(([operation]) => operation),
    );
    for (const [index, [, expected]] of cases.entries()) expect.soft(answers[index]).toMatch(expected);
  });

  it('refuses what a test, a template or a host calls in the old way', async () => {
    const answers = await verdicts(
      {
        'package.json': '{ "name": "yard", "private": true, "dependencies": { "@angular/core": "19" } }',
        'tsconfig.json':
          '{ "compilerOptions": { "experimentalDecorators": true, "noUnusedParameters": true, "jsx": "preserve" } }',
        'oven.tsx': `export class Oven { heat(to: number, _fan: boolean) { return to; } }
export function Dial(props: object) { return <b {...props} />; }
export const view = <Dial />;
export function hook(a: number, b: number) { return a - b; }
(globalThis as any).hook = hook;
export function early(a: number) { return a; }
function start() { return early(1); }
start();
const LATE = 2;
`,
        'oven.test.ts': `import { Oven } from './oven';
const spy = jest.spyOn(new Oven(), 'heat');
expect(spy).toHaveBeenCalledWith(1, true);
`,
        'panel.ts': `import { Component } from '@angular/core';
@Component({ selector: 'x-panel', templateUrl: './panel.html' })
export class Panel { turn(a: number, b: number) { return a - b; } }
`,
        'knob.ts': `import { Component } from '@angular/core';
@Component({ selector: 'x-knob', template: '<b>{{ size }}</b>' })
export class Knob { size = 1; }
`,
        'kiln.ts':
          "import { fire } from './fire';\nexport const HOT = 9;\nexport class Kiln { burn() { return fire; } }\n",
        'fire.ts':
          "import type { Kiln } from './kiln';\nexport const fire = (kiln: Kiln): unknown => kiln.burn();\nfire(null!);\n",
        'panel.html': '<p>\n  {{ turn(1, 2) }}\n</p>\n',
      },
      signature('Oven.heat', 'to'),
      signature('Dial', 'props', '_more=1'),
      signature('hook', 'b', 'a'),
      signature('early', 'a', '_late=LATE'),
      signature('early', 'a', 'more=1'),
      signature('Panel.turn', 'b', 'a'),
      signature('Kiln.burn', '_heat=HOT'),
      signature('Knob.<template>', 'a=1'),
    );
    expect(answers).toEqual([
      expect.stringContaining('oven.test.ts:2 jest.spyOn replaces heat'),
      'oven.tsx:3 Dial is rendered as a component',
      'oven.tsx:5 hook is stored',
      expect.stringContaining('oven.tsx:7 code above the declaration of "LATE"'),
      expect.stringContaining("'more' is declared but its value is never read"),
      expect.stringContaining('panel.html:2'),
      expect.stringContaining('"HOT" would be read while fire.ts loads'),
      expect.stringContaining("is a component's markup"),
    ]);
  });

  it('refuses to shift the later arguments under a caller that stays as it is', async () => {
    const answers = await verdicts(
      {
        ...PRIVATE,
        'a.js': `function tail(a, b, ...rest) { return a + rest.length; }
[1].map(tail);
class Hose { wet(a, b) { return a; } }
class Jet extends Hose { wet(a, b, c) { return a + c; } }
new Jet().wet(...[1, 2, 3]);
function Tap() {}
Tap.prototype.run = function (a, b) { return a - b; };
Tap.prototype.twice = function () { return this.run(1, 2); };
function Mixer() {}
Mixer.prototype.run = function (a, b) { return a / b; };
`,
      },
      signature('tail', 'a', 'rest'),
      signature('tail', 'a'),
      signature('Hose.wet', 'a'),
      signature('a.js:7', 'b', 'a'),
    );
    expect(answers).toEqual([
      expect.stringContaining('a.js:2 tail is passed to'),
      'a.js:1 uses rest, which would be dropped',
      expect.stringContaining('a.js:5 the arguments are spread'),
      expect.stringContaining('a.js:8'),
    ]);
  });

  it('needs "breaking" for published API', async () => {
    const files = {
      'package.json': '{ "name": "yard", "type": "module", "exports": "./index.js" }',
      'index.js': 'export const gap = (a, b) => a - b;\n',
    };
    const swap = signature('gap', 'b', 'a');
    expect(await verdicts(files, swap, { ...swap, breaking: true })).toEqual([
      'index.js:1 the package publishes "gap", so its users are affected',
      'accepted',
    ]);
  });
});

it('doubts a function whose whole module goes into a table, typed or not', async () => {
  const filter = (name: string, type = '') => `export const ${name} = (a${type}, b${type}) => a - b;`;
  const answers = await verdicts(
    {
      ...TYPED,
      'typed.ts': filter('less', ': number'),
      'table.ts': `import * as typed from './typed';\nexport const table: Record<string, Function> = { ...typed };`,
      'plain.js': filter('minus'),
      'lookup.js': `import * as plain from './plain.js';\nconst all = { ...plain };\nexport const run = (name) => all[name](2, 1);`,
      'looped.js': filter('under'),
      'loop.js': `import * as looped from './looped.js';\nfor (const [, run] of Object.entries(looped)) run(2, 1);`,
    },
    ...['less', 'minus', 'under'].map((name) => signature(name, 'b', 'a')),
  );
  expect(answers.map((it) => it.split(' ')[0])).toEqual([
    'table.ts:2',
    expect.stringMatching(/^lookup\.js:/),
    'loop.js:2',
  ]);
});

it('follows a named function or class expression as a value', async () => {
  const answers = await verdicts(
    {
      ...PRIVATE,
      'a.js': `function make() { return function less(a, b) { return a - b; }; }
function kind() { return class Gap { constructor(a, b) { this.size = a - b; } }; }
console.log(make()(2, 1), new (kind())(2, 1), [2].map(function each(a, b) { return a - b; }));`,
    },
    ...['less', 'Gap', 'each'].map((name) => signature(name, 'b', 'a')),
  );
  expect(answers).toEqual([
    'a.js:1 less is returned',
    'a.js:2 Gap is returned',
    expect.stringMatching(/^a\.js:3 .* is passed to .*map$/),
  ]);
});
