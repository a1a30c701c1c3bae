// The smallest programs and edits on which a kept linker could differ from a cold one, fail, or only ever grow.
import { expect, test } from 'vitest';
import { Flow, Input, Memo, reuseEqual } from '../../src/flow/api.ts';
import { libraryNames } from '../../src/frameworks/selection.ts';
import { checkedLinker, extractVersions } from './links.ts';
import { repeat } from './support.ts';

const LONG = 4000;

function chain(first: string, link: (last: string) => string, use: string) {
  return `import express from 'express';
    function end() {}
    const x0: any = ${first};
    ${repeat(LONG, (n) => `const x${n + 1}: any = ${link(`x${n}`)};`)}
    const last = x${LONG};
    export function start() { ${use}; }`;
}

test('a chain of values that is longer than the stack stops nothing', async () => {
  const [facts] = await extractVersions([
    {
      'bound.ts': chain('end', (x) => `${x}.bind(null)`, "express().get('/', last)"),
      'lists.ts': chain('[]', (x) => `[${x}]`, "express().get('/', last, end)"),
      'spreads.ts': chain('{ go: end }', (x) => `{ ...${x} }`, 'last.go()'),
    },
  ]);
  for (const { path, edges } of checkedLinker().link(facts.values()).files) {
    const runs = edges.filter(({ from, kind }) => from === `${path}::start` && kind !== 'reference');
    expect(runs.map(({ to }) => to)).toEqual([`${path}::end`]);
  }
});

/** Solves one list of files after another with a rule, and gives what `read` makes of the rule's state. */
function solverWith(isKept: boolean, prepare, read) {
  const flow = new Flow({ isKept, libraryNames: libraryNames(), readJson: () => undefined });
  let state;
  return (facts) =>
    flow.during(() => {
      flow.setFiles([...facts], new Set());
      state ??= flow.prepare(prepare);
      flow.solve();
      return read(state);
    });
}

test("a watcher gets its own task's entry at the same time, whatever an earlier run added", async () => {
  const [before, after] = await extractVersions([
    { 'a.js': 'function alsoSecond() {}', 'b.js': '', 'c.js': '' },
    { 'a.js': '', 'b.js': '', 'c.js': '' },
  ]);
  function rule(flow) {
    const [first, second, heard] = ['first', 'second', 'heard'].map((name) => flow.shared(name));
    flow.onFile(({ path, functions }) => {
      if (path === 'b.js') {
        first.watch((item) => second.add(item));
        second.watch((item) => heard.add(item));
      }
      flow.whenLaidOut(() => {
        if (path === 'a.js') first.add('relayed');
        if (path === 'c.js') heard.add('direct');
        if (functions.length > 1) second.add('gone');
      });
    });
    return heard;
  }
  const [kept, cold] = [true, false].map((isKept) => solverWith(isKept, rule, ({ items }) => items));
  expect(kept(before.values())).toContain('gone');
  expect(kept(after.values())).toEqual(cold(after.values()));
});

test('a list that a memo holds is not changed under it', async () => {
  const [facts] = await extractVersions([Object.fromEntries(Array.from('abcdef', (name) => [`${name}.js`, '']))]);
  function rule(flow) {
    const paths = flow.shared('paths');
    flow.onFile(({ path }) => paths.add(path));
    return { paths };
  }
  const count = solverWith(true, rule, (state) => {
    state.listed ??= new Memo(() => state.paths.items, { reuse: reuseEqual });
    state.count ??= new Memo(() => state.listed.value.length);
    return state.count.value;
  });
  expect(count([...facts.values()].slice(0, -1))).toBe(5);
  expect(count(facts.values())).toBe(6);
});

test('a memo that has caught the error of another is outdated by what that one read', () => {
  const text = new Input('{');
  const parsed = new Memo(() => JSON.parse(text.value));
  const outcome = new Memo(() => {
    try {
      return parsed.value;
    } catch {
      return 'broken';
    }
  });
  const read = solverWith(
    true,
    () => true,
    () => outcome.value,
  );
  expect(read([])).toBe('broken');
  text.set('1');
  expect(read([])).toBe(1);
});

test('a linker starts anew once the dead outweigh the living, and not before', async () => {
  const functions = (prefix: string) => repeat(1500, (n) => `function ${prefix}${n}() {}`);
  const versions = await extractVersions(['f', 'g'].map((prefix) => ({ 'a.js': functions(prefix), 'still.js': '' })));
  const { kept, link } = checkedLinker();
  const startsAnew = [0, 1, 0, 1, 0, 1].map((n) => {
    link([versions[n].get('a.js'), versions[0].get('still.js')]);
    return kept.replayed.includes('still.js');
  });
  expect(startsAnew).toEqual([true, false, false, false, true, false]);
});

test('a file may move, turn into production code and back, or make an update fail', async () => {
  const helper = 'export const run = (f) => f(); run(() => {});';
  const user = (from: string) => `import { run } from './${from}'; run(function job() {});`;
  // Three production files have the same allowance for clones as four, so these two may sleep.
  const rest = { 'app.test.js': user('__tests__/run'), 'y.js': helper, 'z.js': helper };
  const [apart, imported, moved] = await extractVersions([
    { ...rest, '__tests__/run.js': helper, 'app.js': '' },
    { ...rest, '__tests__/run.js': helper, 'app.js': user('__tests__/run') },
    { ...rest, 'run.js': helper, 'app.js': user('run') },
  ]);
  const { kept, link } = checkedLinker();
  const withApp = (version) => [...new Map([...apart, ['app.js', version.get('app.js')]]).values()];
  link(apart.values());
  link(withApp(imported));
  expect(kept.replayed).toEqual(expect.arrayContaining(['__tests__/run.js', 'app.test.js']));
  link(apart.values());
  link([...withApp(moved).filter(({ path }) => path !== '__tests__/run.js'), moved.get('run.js')]);
  expect(kept.replayed).not.toContain('z.js');

  const damaged = structuredClone(imported);
  damaged.get('app.js').flow.functions[0].calls[0].args = undefined;
  expect(() => link(withApp(damaged))).toThrow(TypeError);
  link(withApp(imported));
});

test('readers that come and go one at a time make a hub of a variable at the same count', async () => {
  const readers = Array.from({ length: 11 }, (_, n) => [`r${n}.js`, `import { box } from './a'; box.held.go();`]);
  const objects = repeat(30, () => 'box.held = { go() {} };');
  const [facts] = await extractVersions([
    { 'a.js': `export const box = {}; function fill() { ${objects} }`, ...Object.fromEntries(readers) },
  ]);
  const { link } = checkedLinker();
  const callsAmong = (count: number) =>
    link([...facts.values()].slice(0, 1 + count)).files[1].edges.filter(({ kind }) => kind === 'wide').length;
  const calls = [6, 7, 8, 9, 10, 9, 8, 7].map(callsAmong);
  expect(calls).toEqual([24, 24, 24, 0, 0, 0, 24, 24]);
});
