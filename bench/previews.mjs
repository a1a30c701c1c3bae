// Seconds for a preview, behaviour included, from a project that is watched. The operations are seeded and of every kind.
// Usage: node bench/previews.mjs [project...] [--previews 30] [--seed 1]. `--explain` lists the previews.
import path from 'node:path';
import { benchmark, LARGEST, wholeNumber } from './lib/benchmark.mjs';
import { median, percentile } from './lib/numbers.mjs';
import { libraryOf } from './lib/programs.mjs';
import { copyProject, TEST_FILE } from './lib/projects.mjs';
import { choices } from './lib/random.mjs';
import { processorSeconds, residentMegabytes } from './lib/resident.mjs';

/** A refusal is quick and has no behaviour, so it is not counted, and another operation of its kind is tried. */
const MOST_TRIES = 6;

const beside = (file, name) => path.posix.join(path.posix.dirname(file), name + path.posix.extname(file));

const KINDS = {
  rename: ({ id }) => ({ op: 'rename', symbol: id, to: 'renamedForTheBenchmark' }),
  'move a symbol': ({ id, file }) => ({ op: 'move', symbol: id, to: beside(file, 'movedSymbol') }),
  signature: ({ id, contract }) => ({
    op: 'signature',
    symbol: id,
    parameters: [...contract.parameters.map((_, at) => `#${at + 1}`), '_added=1'],
  }),
  'move a file': ({ file }) => ({ op: 'move', file, to: beside(file, 'movedFile') }),
  inline: ({ id }) => ({ op: 'inline', symbol: id }),
  extract: ({ file, startLine, endLine }) => ({
    op: 'extract',
    file,
    startLine: startLine + 1,
    endLine: Math.max(startLine + 1, endLine - 1),
    name: 'extractedForTheBenchmark',
  }),
};

await benchmark({
  projects: ['outline'],
  options: { previews: { type: 'string', default: '30' }, seed: { type: 'string', default: '1' } },
  measure,
  summary: LARGEST,
});

async function measure(project, { build, previews, seed, note }) {
  const { ChainMap } = await libraryOf(build);
  const map = await ChainMap.open(copyProject(project), { watch: true });
  try {
    const { symbols } = await map.graph.export();
    const functions = symbols.filter(
      ({ kind, name, file }) => kind === 'function' && /^\w+$/.test(name) && !TEST_FILE.test(file),
    );
    const { pick } = choices(seed);
    const kinds = Object.entries(KINDS);
    const results = [];
    for (let count = 0; count <= wholeNumber('--previews', previews); count++) {
      const [kind, operationOn] = kinds[count % kinds.length];
      for (let tries = 0; tries < MOST_TRIES; tries++) {
        const picked = pick(functions);
        const symbol = { ...picked, contract: (await map.graph.show(picked.id)).contract };
        const result = await timePreview(map, operationOn(symbol));
        note(`${kind} ${symbol.id}: ${result.seconds.toFixed(2)} s, ${result.told}`);
        results.push(result);
        if (result.behaviour) break;
      }
    }
    const [first, ...rest] = results.filter(({ behaviour }) => behaviour);
    if (rest.length === 0) throw new Error(`${project}: fewer than two previews were accepted.`);
    const seconds = rest.map((result) => result.seconds);
    return {
      firstSeconds: first.seconds,
      medianSeconds: median(seconds),
      p90Seconds: percentile(seconds, 90),
      medianProcessorSeconds: median(rest.map(({ processor }) => processor)),
      accepted: rest.length,
      refused: results.length - rest.length - 1,
      changingBehaviour: [first, ...rest].filter(({ behaviour }) => behaviour.changes.length > 0).length,
      megabytes: residentMegabytes(process.pid),
    };
  } finally {
    await map.close();
  }
}

async function timePreview(map, operation) {
  const startedAt = performance.now();
  const elapsed = () => (performance.now() - startedAt) / 1000;
  const used = processorSeconds(process.pid);
  let editSeconds;
  const onProgress = ({ stage }) => stage === 'diff' && (editSeconds ??= elapsed());
  try {
    const { files, behaviour } = await map.edit.preview(operation, { onProgress });
    const changes = behaviour.changes.map(({ kind, entry }) => `${kind} ${entry?.label ?? ''}`);
    const [seconds, processor] = [elapsed(), processorSeconds(process.pid) - used];
    const told = [
      `${processor.toFixed(2)} s of the processors`,
      `${editSeconds.toFixed(2)} s for the edit`,
      `${files.length} files`,
      ...changes.slice(0, 3),
    ];
    return { seconds, processor, behaviour, told: told.join(', ') };
  } catch (error) {
    if (!['verification_failed', 'invalid_argument'].includes(error.code)) throw error;
    return { seconds: elapsed(), told: `refused: ${error.message.split('\n')[0].slice(0, 80)}` };
  }
}
