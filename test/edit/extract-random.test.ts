import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { open } from './operations-support.ts';

type Pick = (count: number) => number;

/** A function of statements that share variables, jump, throw and make closures, and the ranges of whole statements in it. */
function generate(name: string, pick: Pick) {
  const oneOf = <Item>(items: Item[]) => items[pick(items.length)];
  const kind = oneOf(['function', 'function', 'async function', 'function*']);
  const lines = [`${kind} ${name}(a, b) {`, kind === 'async function' ? 'await 0;' : 'let spare;'];
  const ranges: [number, number][] = [];
  let serial = 0;
  function block(outer: string[], labels: string[], depth: number) {
    const names = [...outer];
    const value = () => oneOf([oneOf(names), `${oneOf(names)} + ${pick(5)}`, `${oneOf(names)} * 2 - ${oneOf(names)}`]);
    const test = () => `(${value()}) % ${2 + pick(2)} === ${pick(2)}`;
    const variable = () => oneOf(names.filter((it) => !it.startsWith('c')));
    const nested = (head: string, more: string[] = [], inner = labels) => {
      lines.push(`${head} {`);
      block([...names, ...more], inner, depth + 1);
      lines.push('}');
    };
    const declare = (keyword: string, id = `${keyword[0]}${serial++}`) => {
      lines.push(`${keyword} ${id} = ${value()};`);
      names.push(id);
    };
    const jump = () =>
      oneOf([
        `return ${value()}`,
        'return',
        ...labels.flatMap((it) => ['break', 'continue', `break ${it}`, `continue ${it}`]),
      ]);
    const pause = { 'async function': 'await', 'function*': 'yield' }[kind] ?? '';
    const simple = [
      () => declare('const'),
      () => declare('let'),
      () => declare('var', `v${pick(2)}`),
      () => lines.push(`${variable()} ${oneOf(['=', '+='])} ${value()};`),
      () => lines.push(`${variable()} = ${pause} ${value()};`),
      () => lines.push(`log(${value()}, ${oneOf(['0', '1', '2', '3', '4', 'this.base'])});`),
      () => lines.push(`later.push(() => ${oneOf([value(), `${variable()}++`])});`),
      () => lines.push(oneOf(['log(later.map((it) => it()));', `if (${test()}) throw ${value()};`])),
      () => lines.push(`if (${test()}) ${jump()};`),
    ];
    const compound = [
      () => nested(`if (${test()})`),
      () =>
        nested(
          `at${serial}: for (let c${serial} = 0; c${serial} < 3; c${serial}++)`,
          [`c${serial}`],
          [...labels, `at${serial++}`],
        ),
      () => nested(`at${serial}: for (const c${serial} of [4, 5])`, [`c${serial}`], [...labels, `at${serial++}`]),
      () => (nested('try'), nested(oneOf(['catch', 'finally']))),
    ];
    const spans = Array.from({ length: 2 + pick(4) }, () => {
      const start = lines.length + 1;
      oneOf(depth < 2 && pick(3) === 0 ? compound : simple)();
      return [start, lines.length];
    });
    if (depth > 0 && pick(4) === 0) spans.push([lines.length + 1, lines.push(`${jump()};`)]);
    lines.push(`log(${names.join(', ')});`);
    const from = pick(spans.length - 1);
    ranges.push([spans[from][0], spans[from + pick(spans.length - from)][1]]);
  }
  block(['a', 'b'], [], 0);
  return { text: [...lines, '}'].join('\n'), range: oneOf(ranges) };
}

const RUN = `
globalThis.later = [];
globalThis.log = (...values) => console.log(JSON.stringify(values));
for (const [name, f] of Object.entries(functions)) {
  for (const [a, b] of [[0, 1], [1, 1], [2, 5], [3, 8], [7, 4]]) {
    later = [];
    try {
      let result = await f.call({ base: 9 }, a, b);
      while (result?.next) {
        const step = result.next(a + 1);
        log(step.value);
        if (step.done) break;
      }
      log(name, result, later.map((it) => it()));
    } catch (thrown) {
      log(name, 'threw', String(thrown), later.map((it) => it()));
    }
  }
}
`;

test('random statements do the same after they are extracted', async () => {
  const count = 40;
  const tapes = fc.sample(fc.infiniteStream(fc.noBias(fc.nat(9999))), { seed: 17, numRuns: count });
  const cases = tapes.map((tape, index) => generate(`f${index}`, (limit) => tape.next().value % limit));
  const files = Object.fromEntries(
    cases.map(({ text }, index) => [`f${index}.js`, `${text}\nexport default f${index};\n`]),
  );
  const imports = cases.map((_, index) => `f${index}: (await import('./f${index}.js')).default`);
  const main = `const functions = { ${imports.join(', ')} };${RUN}`;
  const globals = 'declare var later: (() => unknown)[];\ndeclare function log(...values: unknown[]): void;\n';
  const map = await open({
    ...files,
    'main.js': main,
    'globals.d.ts': globals,
    'package.json': '{ "type": "module" }',
  });
  const run = () =>
    execFileSync(process.execPath, ['main.js'], { cwd: map.root, encoding: 'utf8', maxBuffer: 1 << 26 });
  const before = run();
  await map.edit.apply(
    cases.map(({ range: [startLine, endLine] }, index) => ({
      op: 'extract' as const,
      file: `f${index}.js`,
      startLine,
      endLine,
      name: 'part',
      // `RUN` waits for each call, so the doubts about another call coming between do not hold.
      force: true,
    })),
  );
  for (const file of Object.keys(files)) expect(fs.readFileSync(path.join(map.root, file), 'utf8')).toContain('part');
  expect(before).not.toMatch(/Error/);
  expect(run()).toBe(before);
}, 120_000);
