// For a longer search: EXACT_EDITS=300 EXACT_SEED=2 npx vitest run test/indexing/exact.test.ts
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ChainMap, type IndexReport } from '../../src/index.ts';
import { Store } from '../../src/store/store.ts';
import { openFolder } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { EVERY_FAMILY } from './every-family.ts';
import { isCode, randomEdit, render, turned } from './random-edits.ts';
import { contentsOf } from './support.ts';

const EDITS = Number(process.env.EXACT_EDITS ?? 6);
const SEED = Number(process.env.EXACT_SEED ?? 1);

/** So that no family drops out of the project unnoticed. */
const ONE_OF_EACH = [
  'POST /api/orders',
  'POST /v1/crates',
  'GRAPHQL Mutation.clear',
  'queue mail',
  'POST /api/basket',
  'POST /posts',
  'POST /api/tickets',
  'POST /jars',
  'cron 0 * * * *',
  'Index <BuyButton> onBuy',
  'Page <button> on:click',
  'click site/src/pages/index.astro',
  'ListComponentTemplate <button> onClick',
];

/** Only a rule that works across files finds a way to one of these, so none drops out unnoticed either. */
const REACHED = `bear den grain wind stone net notes harbour rope oven kettle mixer tray spoon timer guests pantry
  wishes boat Oar Sailor Sail Rope knots pigs quit`.split(/\s+/);

/** These go and come back. Each is found by its path or its decorator, and none is the last to import a package. */
const PASSING = [
  'desk/app/page.tsx',
  'mill/app/frame.tsx',
  'blog/src/routes/posts/+server.ts',
  'edge/worker.js',
  'edge/functions/_middleware.js',
  'admin/module.ts',
  'servers/routes/bake.js',
  'farm/Gate.vue',
];

async function answersOf(map: ChainMap, db: string) {
  const { warnings, skipped } = await map.runtime.index();
  // With a listener the traces are stored, as the command does, so that a later answer may reuse them.
  const { generated_at: _time, ...outcomes } = await map.outcomes.graph({ onTraced() {} });
  const unused = await map.analysis.unused();
  const store = Store.open(map.root, db);
  try {
    return { index: contentsOf(store), warnings, skipped, outcomes, unused };
  } finally {
    store.close();
  }
}

async function answersOfCommand(root: string, db: string) {
  const map = await ChainMap.open(root, { db });
  return answersOf(map, db).finally(() => map.close());
}

function differences(before: Map<string, string>, after: Map<string, string>) {
  const paths = [...new Set([...before.keys(), ...after.keys()])].filter((it) => before.get(it) !== after.get(it));
  return Object.fromEntries(paths.map((path) => [path, after.get(path) ?? null]));
}

/** A server on the project, and a way to edit that and compare the server's answers with a fresh index's. */
async function serve() {
  // A replay that goes another way is then an error, and no silent new start.
  vi.stubEnv('CHAIN_MAP_STRICT_REPLAY', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const draft = new Map(Object.entries(EVERY_FAMILY));
  const root = makeProject(Object.fromEntries(render(draft)));
  const databases = makeProject({});
  const warm = join(databases, 'warm.db');
  const [reports, problems]: [IndexReport[], string[]] = [[], []];
  const watch = { onUpdate: (report) => reports.push(report), onWarning: (text) => problems.push(text) };
  const server = await openFolder(root, { db: warm, watch });
  const first = await answersOf(server, warm);
  expect(reports[0].linked).toBe(reports[0].files.total);
  let step = 0;
  async function edit(name: string, apply: () => void) {
    const before = render(draft);
    apply();
    const changed = differences(before, render(draft));
    const what = `step ${step++}, ${name}: ${Object.keys(changed).join(', ')}`;
    reports.length = 0;
    writeFiles(root, changed);
    const served = await answersOf(server, warm);
    const fresh = await answersOfCommand(root, join(databases, `fresh-${step}.db`));
    expect(problems, what).toEqual([]);
    expect(served, `A server, ${what}`).toEqual(fresh);
    return { what, fresh, reports };
  }
  return { root, cold: join(databases, 'cold.db'), draft, first, edit };
}

test('after any edit, a command and a server answer as a fresh index does', { timeout: EDITS * 60_000 }, async () => {
  const { root, cold, draft, edit } = await serve();
  await answersOfCommand(root, cold);
  for (const { name, apply } of fc.sample(randomEdit, { seed: SEED, numRuns: EDITS })) {
    const { what, fresh } = await edit(name, () => apply(draft));
    expect(await answersOfCommand(root, cold), `A command, ${what}`).toEqual(fresh);
  }
});

test('a server links only a part again when code is edited, removed or added', { timeout: 300_000 }, async () => {
  const { draft, first, edit } = await serve();
  expect(first.outcomes.entry_points.map(({ label }) => label)).toEqual(expect.arrayContaining(ONE_OF_EACH));
  const { pathways, final_outcomes: outcomes } = first.outcomes;
  const reached = outcomes.filter(({ id }) => pathways.some((it) => it.final_outcome === id));
  expect(reached.map((it) => it.table_or_target.replace('.example', ''))).toEqual(expect.arrayContaining(REACHED));

  // Files that belong together are listed together, so each third is edited while its neighbours sleep.
  const code = [...draft.keys()].filter(isCode);
  const edits = [0, 1, 2].map((third) => () => {
    for (const path of code.filter((_, at) => at % 3 === third)) draft.set(path, turned(draft.get(path)));
  });
  edits.push(
    () => PASSING.forEach((path) => draft.delete(path)),
    () => PASSING.forEach((path) => draft.set(path, EVERY_FAMILY[path])),
  );
  for (const apply of edits) {
    const { what, reports } = await edit('an ordinary edit', apply);
    const most = Math.max(...reports.map(({ linked, files }) => linked / files.total));
    expect(most, what).toBeGreaterThan(0);
    expect(most, what).toBeLessThan(1);
  }
});
