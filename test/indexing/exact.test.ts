// For a longer search: EXACT_EDITS=300 EXACT_SEED=2 npx vitest run test/indexing/exact.test.ts
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChainMap } from '../../src/index.ts';
import { Store } from '../../src/store/store.ts';
import { openFolder } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { EVERY_FAMILY } from './every-family.ts';
import { randomEdit, render } from './random-edits.ts';
import { contentsOf } from './support.ts';

const EDITS = Number(process.env.EXACT_EDITS ?? 8);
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

test('after any edit, a command and a server answer as a fresh index does', { timeout: EDITS * 60_000 }, async () => {
  const draft = new Map(Object.entries(EVERY_FAMILY));
  const root = makeProject(Object.fromEntries(render(draft)));
  const databases = makeProject({});
  const [cold, warm] = [join(databases, 'cold.db'), join(databases, 'warm.db')];
  const server = await openFolder(root, { db: warm, watch: true });
  await answersOf(server, warm);
  const { outcomes } = await answersOfCommand(root, cold);
  expect(outcomes.entry_points.map(({ label }) => label)).toEqual(expect.arrayContaining(ONE_OF_EACH));

  for (const [step, edit] of fc.sample(randomEdit, { seed: SEED, numRuns: EDITS }).entries()) {
    const before = render(draft);
    edit.apply(draft);
    const changed = differences(before, render(draft));
    writeFiles(root, changed);
    const served = await answersOf(server, warm);
    const fresh = await answersOfCommand(root, join(databases, `fresh-${step}.db`));
    const what = `step ${step}, ${edit.name}: ${Object.keys(changed).join(', ')}`;
    expect(served, `A server, ${what}`).toEqual(fresh);
    expect(await answersOfCommand(root, cold), `A command, ${what}`).toEqual(fresh);
  }
});
