// Applies operations of one kind on top of each other, has each batch judged at once, and undoes it.
import { createHash } from 'node:crypto';
import { choices } from '../lib/random.mjs';
import { differingFiles, readTree, writeTree } from './tree.mjs';
import { viewOf } from './view.mjs';

/** Any other error is a fault. */
const REFUSALS = new Set(['verification_failed', 'invalid_argument']);

/**
 * Each trial has a `verdict`: `right`, `refused`, `wrong`, or `void` if what the script did beforehand broke the project.
 * The project is untouched before and after.
 */
export async function runTrials(setting) {
  const trials = [];
  const left = () => setting.count - trials.filter(({ verdict }) => verdict !== 'void').length;
  while (left() > 0) {
    const batch = await applyBatch(setting, trials, Math.min(setting.batch, left()));
    if (batch.length === 0) break;
    const judged = judgeBatch(setting, batch);
    await undoBatch(setting, batch);
    trials.push(...judged);
  }
  return trials;
}

async function applyBatch(setting, earlier, size) {
  const { kind, seed } = setting;
  const drawn = new Set(earlier.map(({ id }) => id));
  const firstIds = new Map();
  const firstId = ({ id }) => firstIds.get(id) ?? id;
  const batch = [];
  let view = await viewOf(setting);
  while (batch.length < size && batch.at(-1)?.verdict !== 'wrong') {
    const candidate = firstByHash(
      kind.candidates(view).filter((it) => !drawn.has(firstId(it))),
      (it) => `${seed} ${firstId(it)}`,
    );
    if (!candidate) break;
    const id = firstId(candidate);
    const draw = kind.draw(candidate, view, choices(`${seed} ${id}`), earlier.length + batch.length + 1);
    const trial = { id, operation: draw.operation, variant: draw.variant, start: view.tree, faults: [] };
    view = await attempt(setting, trial, draw, view);
    for (const it of [id, ...(draw.newIds ?? [])]) drawn.add(it);
    for (const [old, now] of Object.entries(trial.applied?.renamed ?? {})) firstIds.set(now, firstId({ id: old }));
    batch.push(trial);
  }
  return batch;
}

/** A longer run extends a shorter one, and two builds get nearly the same draws. */
function firstByHash(items, keyOf) {
  const ranked = items.map((it) => [createHash('sha1').update(keyOf(it)).digest('hex'), it]);
  return ranked.sort(([a], [b]) => (a < b ? -1 : 1))[0]?.[1];
}

/** Fills in the trial, and returns the view that the next draw is made from. */
async function attempt(setting, trial, { prepared, faultsIn }, view) {
  const { root, map } = setting;
  trial.before = prepared ?? view.tree;
  if (prepared) writeTree(root, prepared);
  try {
    await applyEvenIfPublished(map, trial);
  } catch (error) {
    trial.reason = error.message;
    const changed = differingFiles(trial.before, readTree(root)).map((file) => `${file} changed all the same`);
    conclude(trial, 'refused', [...(REFUSALS.has(error.code) ? [] : [error.stack]), ...changed]);
    writeTree(root, view.tree);
    return view;
  }
  const after = await viewOf(setting);
  trial.after = after.tree;
  const listed = new Set(trial.applied.files.map(({ path }) => path));
  const unlisted = differingFiles(trial.before, after.tree).filter((file) => !listed.has(file));
  const unreadable = (error) => [`its result cannot be read: ${error.message}`];
  const undone = await Promise.resolve(after).then(faultsIn).catch(unreadable);
  conclude(trial, 'right', [...undone, ...unlisted.map((file) => `${file} changed, and is not listed`)]);
  return after;
}

function conclude(trial, verdict, faults) {
  trial.faults.push(...faults);
  trial.verdict = trial.faults.length > 0 ? 'wrong' : verdict;
}

/** Having to ask for a breaking change is no refusal, and is counted apart. */
async function applyEvenIfPublished(map, trial) {
  const started = performance.now();
  try {
    trial.applied = await map.edit.apply(trial.operation, { behaviour: false });
    trial.seconds = (performance.now() - started) / 1000;
  } catch (error) {
    const { op, breaking } = trial.operation;
    if (breaking || op === 'extract' || !error.message.includes('--breaking')) throw error;
    trial.operation = { ...trial.operation, breaking: true };
    await applyEvenIfPublished(map, trial);
  }
}

/** Returns the trials up to the first that fails. Those after it stood on broken code, and are drawn again. */
function judgeBatch({ judge }, batch) {
  let standing = batch;
  for (let suspects = batch.filter(({ verdict }) => verdict === 'right'); suspects.length > 0;) {
    const failure = judge?.failureIn(suspects.at(-1).after);
    if (!failure) break;
    const { at, faults } = bisect(suspects, failure);
    const culprit = suspects[at];
    const faultsBefore = culprit.before === culprit.start ? [] : failure.faultsIn(culprit.before);
    if (faultsBefore.length > 0) Object.assign(culprit, { verdict: 'void', faults: faultsBefore });
    else conclude(culprit, 'wrong', faults);
    standing = batch.slice(0, batch.indexOf(culprit) + 1);
    // The bisection repeated one check, so those before the culprit have yet to pass the others.
    suspects = suspects.slice(0, at);
  }
  return standing;
}

function bisect(suspects, { faults, faultsIn }) {
  let [passing, failing] = [-1, { at: suspects.length - 1, faults }];
  while (failing.at - passing > 1) {
    const at = (passing + failing.at) >> 1;
    const found = faultsIn(suspects[at].after);
    if (found.length > 0) failing = { at, faults: found };
    else passing = at;
  }
  return failing;
}

async function undoBatch({ root, map }, batch) {
  for (const trial of batch.filter(({ applied }) => applied?.transaction).reverse()) {
    writeTree(root, trial.after);
    await map.edit.rollback(trial.applied.transaction.id).catch((error) => conclude(trial, 'wrong', [error.message]));
    const faults = differingFiles(trial.before, readTree(root)).map((file) => `undo did not restore ${file}`);
    if (faults.length > 0) conclude(trial, 'wrong', faults);
  }
  writeTree(root, batch[0].start);
  // Only the verdicts are needed from here on, and the trees are large.
  for (const trial of batch) for (const tree of ['start', 'before', 'after']) delete trial[tree];
}
