import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { builtFile, runCli, runCliJson } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { server, withoutTime } from './support.ts';

const range = (from: number, to: number) => Array.from({ length: to - from }, (_, at) => from + at);

/** `link0` calls `link1`, and so on. `body` gives what else each does. */
function chain(length: number, body: (link: number) => string) {
  const next = (link: number) => (link + 1 < length ? `link${link + 1}();` : '');
  return range(0, length)
    .map((link) => `function link${link}() { ${body(link)} ${next(link)} }\n`)
    .join('');
}

const write = (table: string) => `pool.query('DELETE FROM ${table}');`;
const route = (name: string, link: number) => `app.post('/${name}', () => link${link}());\n`;

const SHAPES = {
  'an outcome at every link': (length: number) => chain(length, (link) => write(`t${link}`)) + route('a', 0),
  'a route at every fourth link': (length: number) =>
    chain(length, (link) => (link === length - 1 ? write('t') : '')) +
    range(0, length / 4)
      .map((at) => route(`r${at}`, 4 * at))
      .join(''),
};

test.each(Object.entries(SHAPES))(
  'the page and the index grow in line with a chain that has %s',
  (_name, source) => {
    const [small, large] = [400, 2000].map((length) => {
      const root = makeProject(server(source(length)));
      const { file } = runCliJson<{ file: string }>(root, ['view']);
      // This run keeps its walks in the index.
      runCli(root, ['outcomes']);
      const blocks = fs.readFileSync(file, 'utf8').match(/<script type="application\/json".*/g) ?? [];
      return { page: blocks.join('').length, index: fs.statSync(path.join(root, '.chain-map/index.db')).size };
    });
    // Five times the chain. Its square would be 25 times.
    expect(large.page / small.page).toSatisfy((growth: number) => growth > 3 && growth < 7);
    expect(large.index / small.index).toBeLessThan(7);
  },
  120_000,
);

test('pathways through a shared chain are whole, the surest, and the same from stored walks', async () => {
  const bodies: Record<number, string> = {
    150: `${write('middle')} tidy();`,
    280: "bus.emit('far'); pool.query('SELECT 1 FROM notes'); lost();",
    290: 'link100();',
    299: write('last'),
  };
  const map = await openProject(
    server(`${chain(300, (link) => bodies[link] ?? '')}
import { lost } from './absent';
function tidy() {}
function heard() { ${write('heard')} }
function guard(request, response, next) { link299(); ${write('visits')} next(); }
bus.on('far', heard);
${route('head', 0)}${route('late', 70)}app.post('/guarded', guard, () => link0());`),
    { cacheTtlMs: 0 },
  );
  const graph = await map.outcomes.graph({ onTraced: () => undefined });
  const labels = new Map([...graph.entry_points, ...graph.final_outcomes].map(({ id, label }) => [id, label]));
  const found = graph.pathways.map(({ entry_point, final_outcome, steps, marks }) => [
    `${labels.get(entry_point)} ${labels.get(final_outcome)}`,
    { names: steps.slice(1).map(({ symbol }) => symbol), marks },
  ]);
  const links = (from: number, to: number) => range(from, to + 1).map((link) => `link${link}`);
  const from = (name: string, first: number) => ({
    [`POST /${name} DELETE middle`]: { names: links(first, 150), marks: ['long'] },
    [`POST /${name} DELETE last`]: { names: links(first, 299), marks: ['long'] },
    [`POST /${name} DELETE heard`]: { names: [...links(first, 280), 'heard', 'heard'], marks: ['long'] },
  });
  expect(found).toHaveLength(10);
  expect(Object.fromEntries(found)).toEqual({
    ...from('head', 0),
    ...from('late', 70),
    ...from('guarded', 0),
    'POST /guarded DELETE visits': { names: ['guard', 'guard'], marks: ['middleware'] },
  });
  expect(graph.entry_points.map((it) => [it.tables_read, it.unresolved_call_count])).toEqual(
    range(0, 3).map(() => [['notes'], 1]),
  );
  expect(
    graph.pathways.flatMap(({ fan_outs }) => fan_outs.map(({ at_step }) => at_step)).toSorted((a, b) => a - b),
  ).toEqual([211, 281, 281]);
  expect(graph.fan_out_points[0].pathway_ids).toHaveLength(3);
  expect(graph.infrastructure.find(({ symbol }) => symbol === 'tidy')?.pathway_count).toBe(9);

  const compact = await map.outcomes.compactGraph();
  expect(JSON.stringify(withoutTime(compact))).toBe(JSON.stringify(withoutTime(graph)));
  expect(compact.pathways.map(({ stepCount }) => stepCount)).toEqual(graph.pathways.map(({ steps }) => steps.length));
});

test('text stays short, JSON is streamed in a small heap, and a reader may leave early', async () => {
  const root = makeProject(server(chain(1000, () => '') + route('a', 0)));
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: root });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '-m', 'Base');
  writeFiles(root, server(SHAPES['an outcome at every link'](1000)));
  for (const args of [
    ['outcomes'],
    ['outcomes', '--entry', 'POST /a'],
    ['outcomes', '--category', 'data_mutation'],
    ['diff', 'HEAD'],
  ]) {
    const { status, stdout } = runCli(root, args);
    expect([args, status, stdout.length < 6000]).toEqual([args, 0, true]);
  }
  expect(runCli(root, ['diff', 'HEAD']).stdout).toMatch(/> link2 > \(\d+ more\) > link16 > /);
  const { changes } = runCliJson<{ changes: { outcome?: { target: string; through: string[] } }[] }>(root, [
    'diff',
    'HEAD',
  ]);
  expect(changes.find(({ outcome }) => outcome?.target === 't999')?.outcome?.through.slice(1)).toEqual(
    range(0, 1000).map((link) => `app.ts::link${link}`),
  );

  const start = () =>
    spawn(process.execPath, ['--max-old-space-size=48', builtFile('cli.js'), 'outcomes', '--json'], { cwd: root });
  const whole = start();
  let bytes = 0;
  whole.stdout.on('data', (piece: Buffer) => (bytes += piece.length));
  expect(await once(whole, 'close')).toEqual([0, null]);
  expect(bytes).toBeGreaterThan(50e6);

  const cut = start();
  let stderr = '';
  cut.stderr.on('data', (piece: Buffer) => (stderr += piece.toString()));
  cut.stdout.once('data', () => cut.stdout.destroy());
  expect([await once(cut, 'close'), stderr]).toEqual([[0, null], '']);
}, 120_000);
