// Under watch: milliseconds from an edit to its answer and for a warm query, and memory as the edits go on.
// Usage: node bench/watch.mjs [project or folder...] [--edits 500]. `--explain` adds the spread, and memory throughout.
import fs from 'node:fs';
import path from 'node:path';
import { benchmark, LARGEST, wholeNumber } from './lib/benchmark.mjs';
import { describe, median, percentile, timed } from './lib/numbers.mjs';
import { libraryOf } from './lib/programs.mjs';
import { copyProject } from './lib/projects.mjs';
import { residentMegabytes } from './lib/resident.mjs';

/** These take turns. Each is a line added at the top of a function's body. Only the first leaves the links as they were. */
const EDITS = [
  { name: 'editWithoutCall', lineFor: (n) => `if (${n} < 0) debugger;` },
  { name: 'editWithCall', lineFor: (n) => `console.log(${n});` },
];
const QUERIES = 50;
/** Memory is given as the median of each of this many parts of the run, which evens out garbage collection. */
const PARTS = 10;

await benchmark({
  projects: ['ghostfolio', 'outline'],
  options: { edits: { type: 'string', default: '500' } },
  measure,
  summary: LARGEST,
});

async function measure(project, { build, edits: count, note }) {
  if (wholeNumber('--edits', count) < PARTS) throw new Error(`--edits must be at least ${PARTS}.`);
  const { ChainMap } = await libraryOf(build);
  const map = await ChainMap.open(copyProject(project), { watch: true });
  try {
    const functions = editableFunctions(map.root, (await map.graph.export()).symbols);
    const edits = await makeEdits(map, spread(functions, Number(count)));
    const queries = [];
    // Each is asked once, so that none comes from the cache of answers.
    for (const { id } of new Set(spread(functions, QUERIES))) queries.push(await timed(() => map.graph.callees(id)));
    return { ...timeFigures(edits, queries, note), ...memoryFigures(edits, note) };
  } finally {
    await map.close();
  }
}

/** One to a file, so that no edit moves another's line. Each has a body that opens on its first line. */
function editableFunctions(root, symbols) {
  const usable = symbols.filter(
    ({ kind, file, startLine, endLine }) =>
      ['function', 'method'].includes(kind) &&
      endLine > startLine + 3 &&
      !/test|spec/.test(file) &&
      /\)(?:: [\w<>[\], |]+)? \{\s*$/.test(linesOf(path.join(root, file))[startLine - 1]),
  );
  if (usable.length === 0) throw new Error('The project has no function to edit.');
  return [...new Map(usable.map((fn) => [fn.file, fn])).values()];
}

/** `count` items, evenly spaced. They repeat if there are too few. */
function spread(items, count) {
  return Array.from({ length: count }, (_, n) => items[Math.floor((n * items.length) / count)]);
}

async function makeEdits(map, functions) {
  const edits = [];
  for (const [n, { id, file, startLine }] of functions.entries()) {
    const { name, lineFor } = EDITS[n % EDITS.length];
    const target = path.join(map.root, file);
    fs.writeFileSync(target, linesOf(target).toSpliced(startLine, 0, lineFor(n)).join('\n'));
    const ms = await timed(() => map.graph.callers(id));
    edits.push({ name, ms, megabytes: residentMegabytes(process.pid) });
  }
  return edits;
}

function timeFigures(edits, queries, note) {
  const byKind = EDITS.map(({ name }) => [name, edits.filter((edit) => edit.name === name).map(({ ms }) => ms)]);
  const series = [...byKind, ['warmQuery', queries]];
  for (const [name, times] of series) {
    note(`${name}: ${describe({ p90: percentile(times, 90), worst: Math.max(...times) })}`);
  }
  return Object.fromEntries(series.map(([name, times]) => [name, median(times)]));
}

/** The first part is left out of the growth, since the compiler and the caches are still filling then. */
function memoryFigures(edits, note) {
  const partAt = (part) => edits.slice((part * edits.length) / PARTS, ((part + 1) * edits.length) / PARTS);
  const parts = Array.from({ length: PARTS }, (_, part) => median(partAt(part).map(({ megabytes }) => megabytes)));
  note(`megabytes: ${parts.map(Math.round).join(', ')}`);
  return { megabytesEarly: parts[1], megabytesLate: parts.at(-1), memoryGrowth: parts.at(-1) / parts[1] };
}

function linesOf(file) {
  return fs.readFileSync(file, 'utf8').split('\n');
}
