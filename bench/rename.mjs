// Renames seeded random symbols in a copy of a project, and judges each result without the code that made it.
// Exits 1 if a rename is wrong, or more than 5% are refused.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { median } from './lib/numbers.mjs';
import { DEFAULT_BUILD, libraryOf } from './lib/programs.mjs';
import { copyProject } from './lib/projects.mjs';

const USAGE = 'Usage: node bench/rename.mjs <project or folder> [--build dist] [--symbols 100] [--seed 1] [--batch 25]';
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    build: { type: 'string', default: DEFAULT_BUILD },
    symbols: { type: 'string', default: '100' },
    seed: { type: 'string', default: '1' },
    batch: { type: 'string', default: '25' },
  },
});
if (positionals.length !== 1) throw new Error(USAGE);
const { ChainMap } = await libraryOf(values.build);
const tsc = path.join(path.dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');

const SUFFIX = /Renamed\d+_/g;
const root = copyProject(positionals[0]);
const map = await ChainMap.open(root);
try {
  const graph = await map.graph.export();
  const original = new Map(graph.symbols.filter(({ kind }) => kind === 'module').map(({ file }) => [file, read(file)]));
  const baseline = { original, errors: typeErrors(), graph: describeGraph(graph) };
  const results = [];
  for (const [index, symbol] of pick(graph.symbols).entries()) results.push(await tryRename(symbol, index, original));
  for (const batch of batchesOf(results.filter(({ lines }) => lines))) await judge(batch, baseline);
  report(results);
} finally {
  await map.close();
}

/** Any symbol that is written with a name, tests included. Sorting by a hash makes a longer run extend a shorter one. */
function pick(symbols) {
  const rank = ({ id }) => createHash('sha1').update(`${values.seed} ${id}`).digest('hex');
  return symbols
    .filter((symbol) => ownName(symbol) && !['constructor', 'default'].includes(ownName(symbol)))
    .map((symbol) => [rank(symbol), symbol])
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .slice(0, Number(values.symbols))
    .map(([, symbol]) => symbol);
}

function ownName({ name }) {
  return /(?:^|\.)(?:[gs]et )?(#?[\w$]+)$/.exec(name)?.[1];
}

/** Applies one rename, notes the lines that it changed, and undoes it. */
async function tryRename(symbol, index, original) {
  const to = `${ownName(symbol)}Renamed${index}_`;
  let applied;
  try {
    applied = await applyEvenIfPublished({ op: 'rename', symbol: symbol.id, to });
  } catch (error) {
    if (error.code !== 'verification_failed') throw error;
    console.log(`refused: ${error.message.split('\n').slice(0, 4).join('\n')}`);
    return { symbol, isRefused: true };
  }
  const result = { symbol, to, seconds: applied.seconds, lines: new Map(), faults: [] };
  result.isBreaking = applied.operations[0].breaking === true;
  for (const { path: file } of applied.files) {
    const [before, after] = [original.get(file), read(file)].map((text) => text.split('\n'));
    if (before.length !== after.length) result.faults.push(`${file} has another number of lines`);
    after.forEach((line, at) => line !== before[at] && result.lines.set(`${at}:${file}`, { file, at, line }));
  }
  await map.edit.rollback();
  for (const [file, text] of original) if (read(file) !== text) result.faults.push(`undo did not restore ${file}`);
  return result;
}

/** Having to ask for a breaking change is no refusal, and is counted apart. */
async function applyEvenIfPublished(operation) {
  const started = performance.now();
  try {
    return { ...(await map.edit.apply(operation)), seconds: (performance.now() - started) / 1000 };
  } catch (error) {
    if (operation.breaking || !error.message.includes('--breaking')) throw error;
    return applyEvenIfPublished({ ...operation, breaking: true });
  }
}

/** Checking costs far more than renaming, so renames that share no line are checked together. */
function batchesOf(results) {
  const batches = [];
  for (const result of results) {
    const isApart = (other) => ![...result.lines.keys()].some((key) => other.lines.has(key));
    const batch = batches.find((it) => it.length < Number(values.batch) && it.every(isApart));
    if (batch) batch.push(result);
    else batches.push([result]);
  }
  return batches;
}

/** A batch that fails is halved until the renames at fault stand alone. */
async function judge(batch, baseline) {
  const faults = await faultsOf(batch, baseline);
  if (faults.length === 0) return;
  if (batch.length === 1) return void batch[0].faults.push(...faults);
  await judge(batch.slice(0, batch.length >> 1), baseline);
  await judge(batch.slice(batch.length >> 1), baseline);
  if (batch.every((it) => it.faults.length === 0)) batch[0].faults.push(`only together with others: ${faults[0]}`);
}

async function faultsOf(batch, { original, errors, graph }) {
  const changed = batch.flatMap(({ lines }) => [...lines.values()]);
  const files = new Map(changed.map(({ file }) => [file, original.get(file).split('\n')]));
  for (const { file, at, line } of changed) files.get(file)[at] = line;
  for (const [file, lines] of files) write(file, lines.join('\n'));
  const exported = await map.graph.export();
  const now = describeGraph(exported);
  const isRenamed = ({ symbol, to }) =>
    exported.symbols.some((it) => it.file === symbol.file && it.startLine === symbol.startLine && ownName(it) === to);
  const faults = [
    ...batch.filter((it) => !isRenamed(it)).map(({ to }) => `the graph has no ${to}`),
    ...extra(typeErrors(), errors).map((it) => `new error ${it}`),
    ...extra(now, graph).map((it) => `the graph gained ${it}`),
    ...extra(graph, now).map((it) => `the graph lost ${it}`),
  ];
  for (const file of files.keys()) write(file, original.get(file));
  return faults;
}

/** By place and code, since a rename moves no line. */
function typeErrors() {
  const options = { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { stdout, stderr, status } = spawnSync(process.execPath, [tsc, '--noEmit', '--pretty', 'false'], options);
  const errors = [...stdout.matchAll(/^(.+)\((\d+),\d+\): error (TS\d+)/gm)].map((it) => it.slice(1).join(':'));
  // After an error in the syntax or the options, tsc checks no types.
  const isCutShort = errors.some((it) => it.includes('tsconfig.json')) || (status !== 0 && errors.length === 0);
  if (isCutShort) throw new Error(`tsc could not check the project:\n${stdout}${stderr}`);
  return errors;
}

/** Symbols are told apart by place and own name. An anonymous one's name is made from the code around it. */
function describeGraph({ symbols, edges }) {
  const describe = (it) =>
    `${it.file}:${it.startLine}-${it.endLine} ${it.kind} ${ownName(it)?.replace(SUFFIX, '') ?? ''}`;
  const places = new Map(symbols.map((it) => [it.id, describe(it)]));
  const links = edges.map(
    ({ from, to, kind, line, via }) => `${kind} ${via} ${places.get(from)} at ${line} to ${places.get(to)}`,
  );
  return [...places.values(), ...links];
}

/** What `items` holds more often than `others`. */
function extra(items, others) {
  const counts = new Map();
  for (const it of others) counts.set(it, (counts.get(it) ?? 0) + 1);
  return items.filter((it) => counts.set(it, (counts.get(it) ?? 0) - 1).get(it) < 0);
}

function report(results) {
  const refused = results.filter(({ isRefused }) => isRefused).length;
  const wrong = results.filter(({ faults }) => faults?.length > 0);
  for (const { symbol, faults } of wrong) console.log(`wrong: ${symbol.id}\n  ${faults.slice(0, 4).join('\n  ')}`);
  const seconds = median(results.flatMap((it) => it.seconds ?? []))?.toFixed(1);
  const right = results.length - refused - wrong.length;
  const breaking = results.filter(({ isBreaking }) => isBreaking).length;
  console.log(
    `${results.length} renames: ${right} right, ${refused} refused, ${wrong.length} wrong; ${breaking} needed --breaking; median ${seconds} s`,
  );
  if (wrong.length > 0 || refused > results.length / 20) process.exitCode = 1;
}

/** One character for each byte, so that comparing texts compares bytes. */
function read(file) {
  return fs.readFileSync(path.join(root, file), 'latin1');
}

function write(file, text) {
  fs.writeFileSync(path.join(root, file), text, 'latin1');
}
