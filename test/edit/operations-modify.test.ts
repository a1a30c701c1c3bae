import { expect, test } from 'vitest';
import { verdicts } from './operations-support.ts';

const files = {
  'a.ts': `export function area() { return 1; }
export default function page() {}
export const rate = 2, cap = 3;
const scale = () => 4;
export class Pen { constructor() {} draw() {} ['lift']() {} }
export const tools = { cut() {}, glue() {} };
setTimeout(() => {});`,
  'b.js': `exports.trim = function () {};`,
};
const modify = (symbol, text) => ({ op: 'modify' as const, symbol, text });

test('new source must declare and export what the old did', async () => {
  const answers = await verdicts(
    files,
    modify('area', 'function area() { return 2; }'),
    modify('area', 'export function size() { return 2; }'),
    modify('area', '// export function area\n'),
    modify('page', 'export function page() {}'),
    modify('scale', '() => 5'),
    modify('scale', '(function scale() {})'),
    modify('cap', 'most = 4'),
    modify('Pen.draw', 'sketch() {}'),
    modify('Pen.constructor', 'init() {}'),
    modify('trim', 'function trim() {}'),
  );
  expect(answers.map((it) => it.replace(/\S+ the new text does not /g, ''))).toEqual([
    'export area',
    'declare area\nexport area',
    'declare area\nexport area',
    'have "export default"',
    'declare scale',
    'declare scale',
    'declare cap',
    'declare draw',
    'declare a constructor',
    'assign to exports.trim',
  ]);
});

test('it may change its form, and bring other declarations along', async () => {
  const edits = [
    modify('area', 'const side = 2;\n/** In metres. */\nexport const area = () => side * side;'),
    modify('area', 'function area() { return 2; }\nexport { area };'),
    modify('page', 'const page = () => {};\nexport default page;'),
    modify('rate', 'rate = 5'),
    modify('Pen.draw', 'draw = () => {};'),
    modify('Pen.lift', 'lift() {}'),
    modify('tools.cut', 'cut: () => {}'),
    modify('trim', 'module.exports.trim = () => {};'),
    modify('a.ts:7', '() => { scale(); }'),
  ];
  expect(await verdicts(files, ...edits)).toEqual(edits.map(() => 'accepted'));
});
