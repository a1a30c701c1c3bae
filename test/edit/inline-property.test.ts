import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { open } from './operations-support.ts';

const operand = fc.constantFrom('a', 'b', 'a', 'b', 'state', 'box.n', '2', 'log(7)', 'bump()');
const expression = fc.oneof(
  operand,
  fc.tuple(operand, fc.constantFrom('+', '-', '*', '&&', '||', '??'), operand).map((it) => it.join(' ')),
  fc.tuple(operand, operand, operand).map(([a, b, c]) => `${a} ? ${b} : ${c}`),
  fc.tuple(operand, operand).map(([a, b]) => `[1, 2].map((x) => x + ${a}).length + ${b}`),
);
const statement = fc.oneof(
  expression.map((it) => `log(${it});`),
  expression.map((it) => `a = ${it};`),
  expression.map((it) => `later.push(() => ${it});`),
  fc.tuple(operand, expression).map(([when, value]) => `if (${when} > 2) return ${value};`),
  expression.map((it) => `for (let x = 0; x < 2; x++) log(${it});`),
);
const argument = fc.constantFrom(
  '1',
  '-3',
  'x',
  'state',
  'box.n',
  'log(4)',
  'bump()',
  'x++',
  'x + 1',
  'undefined',
  'F(x, log(5))',
);
const call = fc.array(argument, { minLength: 1, maxLength: 3 }).map((it) => `F(${it.join(', ')})`);
const use = fc
  .tuple(
    fc.constantFrom(
      '#;',
      'log(#);',
      'log(-# * 2);',
      'log(state, #, bump());',
      'log(bump() + #);',
      'log(x, #, #);',
      'x = #;',
      '{ const a = #; log(a); }',
      'if (x > 1) #; else log(#);',
      'log(x > 2 && #);',
      'for (let i = 0; i < 2; i++) #;',
      'log([1, 2].map((b) => #));',
      'log((() => { return #; })());',
    ),
    call,
  )
  .map(([place, text]) => place.replaceAll('#', text));
const program = fc.record({
  fallback: fc.constantFrom('', '', ' = 9', ' = a', ' = log(8)'),
  statements: fc.array(statement, { maxLength: 2 }),
  result: expression,
  uses: fc.array(use, { minLength: 5, maxLength: 5 }),
});

const PRELUDE = `let state = 1;
const box = { n: 1 };
const later = [];
function log(...values) {
  console.log(...values);
  return values[0];
}
function bump() {
  box.n += 2;
  return ++state;
}
`;

test('a program prints the same after its function is inlined', async () => {
  const programs = fc.sample(program, { seed: 5, numRuns: 24 });
  const files = Object.fromEntries(
    programs.map(({ fallback, statements, result, uses }, at) => {
      const body = [...statements, `return ${result};`].join(at % 2 === 0 ? '\n  ' : ' ');
      const run = ['let x = 1;', ...uses, 'log(x, later.map((it) => it()));'].join('\n  ');
      const text = `${PRELUDE}function F(a, b${fallback}) {\n  ${body}\n}\nexport function run() {\n  ${run}\n}\n`;
      return [`p${at}.js`, text.replaceAll('F(', `target${at}(`)];
    }),
  );
  const main = programs.map(
    (_, at) => `import * as p${at} from './p${at}.js';\nconsole.log('p${at}');\np${at}.run();\n`,
  );
  const map = await open({
    ...files,
    'main.js': main.join(''),
    'package.json': '{ "type": "module", "private": true }',
  });
  const output = () =>
    execFileSync(process.execPath, ['main.js'], { cwd: map.root, encoding: 'utf8' }).split(/^(?=p\d)/m);
  const before = output();
  await map.edit.apply(programs.map((_, at) => ({ op: 'inline' as const, symbol: `target${at}` })));
  for (const [at, printed] of output().entries()) {
    const text = fs.readFileSync(path.join(map.root, `p${at}.js`), 'utf8');
    expect(text).not.toContain('target');
    expect(printed, `${files[`p${at}.js`]}\n${text}`).toBe(before[at]);
  }
});
