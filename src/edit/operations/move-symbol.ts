import { exportsIn } from '../../compiler/editing/imports/bound.ts';
import { moduleAt } from '../../compiler/editing/imports/loading.ts';
import { isOnlyType } from '../../compiler/editing/imports/needs.ts';
import { arrivalsOf, type Cargo, cargoOf } from '../../compiler/editing/move/cargo.ts';
import { listingsOf } from '../../compiler/editing/move/listings.ts';
import type { Move } from '../../compiler/editing/move/move.ts';
import { planMove } from '../../compiler/editing/move/plan.ts';
import { differencesOf, misfitOf } from '../../compiler/editing/move/surroundings.ts';
import {
  actsItself,
  crossings,
  effectOf,
  passedModules,
  readsAhead,
  reloads,
  type Shift,
} from '../../compiler/editing/move/timing.ts';
import { isWithin } from '../../compiler/editing/scope/free-names.ts';
import type { LiveFile } from '../../compiler/editing/state.ts';
import type { Target } from '../../compiler/editing/targets.ts';
import { symbolTableOf } from '../../compiler/symbols/table.ts';
import type { OperationOf, Problem } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';
import { isJavaScript, isTypeScript } from '../../model/extensions.ts';
import { configuredJsxFactories } from '../../workspace/jsx-settings.ts';
import { overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { mocksAround } from './move-symbol-mocks.ts';
import { barrelEffects, placeDoubts, reasonToOffer, takenOver } from './move-symbol-sight.ts';
import { cycleFindings, type Trial, tryOut } from './move-symbol-trial.ts';
import { refuseIfAny } from './problems.ts';

/** With more helpers in tow than this, it is no longer the move that was asked for. */
const MOST_SHARED = 8;

interface Assessment {
  cargo: Cargo;
  trial: Trial;
  doubts: Problem[];
  warnings: Problem[];
}

/** What a package publishes keeps its name and its module, so a move breaks no API. */
export function moveSymbol(draft: Draft, operation: OperationOf<'move', 'symbol'>): string {
  const path = draft.files.locate(operation.to);
  const { id, file } = draft.target(operation.symbol);
  const refusal = `${id} cannot be moved to ${path}.`;
  if (path === file.path) throw new VerificationError(`${refusal} It is there already.`);
  const to = openTarget(draft, path, refusal);
  const target = draft.target(id);
  const { cargo, trial, doubts, warnings } = bestWay(draft, target, to, refusal);
  overrideOrRefuse(draft, refusal, doubts, operation.force ?? false);
  draft.warnings.push(...warnings);
  commit(draft, target, cargo, to, trial);
  return `Move ${id} to ${path}`;
}

/** Helpers that other code uses too stay, unless the move is safe only if they go along. */
function bestWay(draft: Draft, target: Target, to: LiveFile, refusal: string): Assessment {
  const attempt = (cargo: Cargo): Assessment | VerificationError => {
    try {
      return assess(draft, target, cargo, to, refusal);
    } catch (error) {
      if (error instanceof VerificationError) return error;
      throw error;
    }
  };
  const isSafe = (it: Assessment | VerificationError | undefined): it is Assessment =>
    it !== undefined && !(it instanceof VerificationError) && it.doubts.length === 0;
  const plain = attempt(cargoOf(target, to.path));
  const wide = isSafe(plain) ? undefined : cargoOf(target, to.path, true);
  const other = wide && wide.shared.length > 0 && wide.shared.length <= MOST_SHARED ? attempt(wide) : undefined;
  if (isSafe(other)) return other;
  if (plain instanceof VerificationError) throw plain;
  return plain;
}

/** Throws if something stands in the way that `force` cannot override. */
function assess(draft: Draft, target: Target, cargo: Cargo, to: LiveFile, refusal: string): Assessment {
  const { state } = draft;
  const { id, file } = target;
  const { path } = to;
  const misfit = misfitOf(state, cargo, to);
  if (misfit) throw new VerificationError(`${id} cannot be moved to ${path}: ${misfit}.`);
  const mocks = mocksAround(draft, cargo, to);
  const effect = effectOf(state, cargo);
  const move: Move = {
    state,
    cargo,
    to,
    importers: draft.imports.importersOf(file.path),
    factories: configuredJsxFactories(draft.scan),
    offered: reasonToOffer(draft, target, cargo) ?? mocks.offered,
    pinned: mocks.pinned,
    oldActs: actsItself(state, cargo.file, cargo.nodes),
    loadsBack: false,
  };
  const first = planMove(move, false);
  refuseIfAny(refusal, first.obstacles);
  // Code that acts has to run whenever it did. If it needs the old file, that cannot load it in turn.
  const needsOld = first.needs.imports.some((it) => !it.isType && moduleAt(state, path, it.specifier) === file.path);
  move.loadsBack = effect !== undefined && !needsOld;
  let trial = tryOut(draft, move, move.loadsBack ? planMove(move, false) : first);
  if (trial.shifts.some(({ kind }) => kind !== 'gained')) trial = tryOut(draft, move, planMove(move, true));
  const { plan, before, after, roots } = trial;
  const cycle = cycleFindings(trial, cargo, to);
  refuseIfAny(
    `${refusal} Its files would import each other, and fail to load. Move what they share to a file of its own first:`,
    cycle.faults,
  );
  const ahead = [to, file].flatMap((it) => {
    const now = readsAhead(after.state, after.state.file(it.path));
    const old = (now.length > 0 ? readsAhead(state, it) : []).map(({ message }) => message);
    return now.filter(({ message }) => !old.includes(message));
  });
  const barrels = barrelEffects(draft, after.state, cargo, plan, to);
  refuseIfAny(refusal, [...ahead, ...barrels.clashes]);
  const [loadsNew, loadsOld] = [after.loads(file.path, path), after.loads(path, file.path)];
  const brought = plan.needs.imports.map((it) => moduleAt(state, path, it.specifier)).filter((it) => it !== file.path);
  const isBrought = ({ kind, module }: Shift): boolean =>
    kind === 'gained' && brought.some((it) => before.loads(it, module));
  const skipping = roots.filter(
    (it) => effect === 'changes' && !trial.isRemoved && before.loads(it, file.path) && !after.loads(it, path),
  );
  const doubts = [
    ...cycle.doubts,
    ...trial.shifts.filter((it) => !isBrought(it)),
    ...skipping.map((it) => ({
      file: it,
      line: 1,
      message: `this would no longer run the declaration of ${target.name}, which acts`,
    })),
    ...crossings(state, cargo, (isEarlier) => (isEarlier ? loadsNew || !loadsOld : loadsOld || !loadsNew)),
    ...passedModules(before, after, roots, cargo, to),
    ...reloads(state, move.importers, cargo),
    ...(to.source.statements.length > 0 ? differencesOf(cargo, to, plan.route.isCommonJs) : []),
    ...listingsOf(
      state,
      draft.imports,
      file.path,
      plan.needs.exports.filter((it) => !isOnlyType(cargo.file.source, it)),
    ),
    ...listingsOf(state, draft.imports, path, cargo.hasValue ? arrivalsOf(cargo) : []),
    ...mocks.doubts(plan, needsOld),
    ...placeDoubts(draft, target, cargo, plan, to),
  ];
  const warnings = [...plan.warnings, ...cycle.warnings, ...barrels.warnings, ...trial.shifts.filter(isBrought)];
  return { cargo, trial, doubts, warnings };
}

/** A file that is not there is made empty, so that it can be asked about like any other. */
function openTarget(draft: Draft, path: string, refusal: string): LiveFile {
  if (!isJavaScript(path) && !isTypeScript(path))
    throw new VerificationError(`${refusal} Name a JavaScript or TypeScript file, with its extension.`);
  if (!draft.files.exists(path)) {
    const before = draft.state;
    draft.rearrange({ created: new Map([[path, '']]) });
    refuseIfAny(`${refusal} Choose another name:`, takenOver(draft, before, path));
  }
  if (!draft.state.texts.has(path))
    throw new VerificationError(`${refusal} That file is not one of the project's sources.`);
  return draft.state.file(path);
}

function commit(draft: Draft, { file }: Target, { nodes }: Cargo, to: LiveFile, { plan, isRemoved }: Trial): void {
  const carried = symbolTableOf(file.source, file.path).entries.filter(({ declaration }) =>
    isWithin(declaration, nodes),
  );
  draft.recordIds(carried.map(({ id }) => [id, to.path + id.slice(file.path.length)]));
  // A new file takes the line ends of the one that its code comes from.
  const isCrlf = to.source.text === '' && draft.files.textOf(file.path).includes('\r\n');
  const edits = plan.edits.map((it) =>
    it.file === to.path && to.source.text === ''
      ? { ...it, text: it.text.replace(/\r?\n/g, isCrlf ? '\r\n' : '\n') }
      : it,
  );
  // The compiler does not know of a property that is added to a nameless `module.exports = () => {}`.
  const isWhole = (path: string): boolean =>
    exportsIn(draft.state.file(path).source).some(({ exported }) => exported === '=');
  if (edits.some((it) => /^module\.exports\.[\w$]+ = /m.test(it.text) && isWhole(it.file))) draft.mayChangeTypes = true;
  draft.rearrange({ edits });
  if (isRemoved) draft.rearrange({ removed: [file.path] });
}
