import { LoadGraph, moduleAt } from '../../compiler/editing/imports/loading.ts';
import { isOnlyType } from '../../compiler/editing/imports/needs.ts';
import { type Cargo, cargoOf } from '../../compiler/editing/move/cargo.ts';
import { listingsOf } from '../../compiler/editing/move/listings.ts';
import type { Move } from '../../compiler/editing/move/move.ts';
import { type MovePlan, planMove } from '../../compiler/editing/move/plan.ts';
import { differencesOf, misfitOf } from '../../compiler/editing/move/surroundings.ts';
import { actsItself, crossings, effectOf, readsAhead, type Shift, shifts } from '../../compiler/editing/move/timing.ts';
import { isWithin } from '../../compiler/editing/scope/free-names.ts';
import { type LiveFile, problemAt } from '../../compiler/editing/state.ts';
import type { Target } from '../../compiler/editing/targets.ts';
import { symbolTableOf } from '../../compiler/symbols/table.ts';
import { groupBy } from '../../model/collections.ts';
import type { OperationOf, Problem } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';
import { isJavaScript, isTypeScript } from '../../model/extensions.ts';
import { configuredJsxFactories } from '../../workspace/jsx-settings.ts';
import { overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { withEdits } from './files.ts';
import { mocksAround } from './move-symbol-mocks.ts';
import {
  barrelEffects,
  entryFilesOf,
  isLoadedUnseen,
  placeDoubts,
  reasonToOffer,
  takenOver,
} from './move-symbol-sight.ts';
import { refuseIfAny } from './problems.ts';

/** What a package publishes keeps its name and its module, so a move breaks no API. */
export function moveSymbol(draft: Draft, operation: OperationOf<'move', 'symbol'>): string {
  const path = draft.files.locate(operation.to);
  const { id, file } = draft.target(operation.symbol);
  const refusal = `${id} cannot be moved to ${path}.`;
  if (path === file.path) throw new VerificationError(`${refusal} It is there already.`);
  const to = openTarget(draft, path, refusal);
  const { state } = draft;
  const target = draft.target(id);
  const cargo = cargoOf(target, path);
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
  const ahead = readsAhead(state, to).map(({ message }) => message);
  const barrels = barrelEffects(draft, after.state, cargo, plan, to);
  refuseIfAny(refusal, [
    ...readsAhead(after.state, after.state.file(path)).filter(({ message }) => !ahead.includes(message)),
    ...barrels.clashes,
  ]);
  const [loadsNew, loadsOld] = [after.loads(file.path, path), after.loads(path, file.path)];
  const brought = plan.needs.imports.map((it) => moduleAt(state, path, it.specifier)).filter((it) => it !== file.path);
  const isBrought = ({ kind, module }: Shift): boolean =>
    kind === 'gained' && brought.some((it) => before.loads(it, module));
  const skipping = roots.filter(
    (it) => effect === 'changes' && !trial.isRemoved && before.loads(it, file.path) && !after.loads(it, path),
  );
  overrideOrRefuse(
    draft,
    refusal,
    [
      ...cycle.doubts,
      ...trial.shifts.filter((it) => !isBrought(it)),
      ...skipping.map((it) => ({
        file: it,
        line: 1,
        message: `this would no longer run the declaration of ${target.name}, which acts`,
      })),
      ...crossings(state, cargo, (isEarlier) => (isEarlier ? loadsNew || !loadsOld : loadsOld || !loadsNew)),
      ...(to.source.statements.length > 0 ? differencesOf(cargo, to, plan.route.isCommonJs) : []),
      ...listingsOf(
        state,
        file.path,
        move.importers,
        plan.needs.exports.filter((it) => !isOnlyType(cargo.file.source, it)),
      ),
      ...listingsOf(state, path, draft.imports.importersOf(path), cargo.hasValue ? cargo.own : []),
      ...mocks.doubts(plan, needsOld),
      ...placeDoubts(draft, target, cargo, plan, to),
    ],
    operation.force ?? false,
  );
  draft.warnings.push(...plan.warnings, ...cycle.warnings, ...barrels.warnings, ...trial.shifts.filter(isBrought));
  commit(draft, target, cargo, to, trial);
  return `Move ${id} to ${path}`;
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

interface Trial {
  plan: MovePlan;
  before: LoadGraph;
  after: LoadGraph;
  roots: string[];
  shifts: Shift[];
  /** Whether the old file goes. */
  isRemoved: boolean;
}

/** Loads the project in thought, as it is and as the plan would leave it. */
function tryOut(draft: Draft, { state, cargo, to, importers }: Move, plan: MovePlan): Trial {
  const from = cargo.file.path;
  const texts = new Map(
    Array.from(
      groupBy(plan.edits, (it) => it.file),
      ([path, edits]) => {
        const sorted = edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
        return [path, withEdits(state.originals.get(path) ?? '', sorted)] as const;
      },
    ),
  );
  const known: ConstructorParameters<typeof LoadGraph>[1] = (path) =>
    texts.has(path) || draft.history.has(path)
      ? undefined
      : draft.store.graph
          .imports(path)
          .filter(({ typeOnly }) => !typeOnly)
          .sort((a, b) => a.line - b.line)
          .map(({ specifier, lazy }) => ({ specifier, isLazy: lazy ?? false }));
  const [before, after] = [new LoadGraph(state, known), new LoadGraph(state.with(texts), known)];
  const isLoaded = [...importers, to.path].some((it) => after.state.importsOf(it).includes(from));
  const isRemoved = plan.isEmptied && !isLoaded && !isLoadedUnseen(draft, from);
  const dependents = draft.imports.dependentsOf([from, to.path]);
  const entries = entryFilesOf(draft).filter((it) => dependents.includes(it));
  const roots = [...new Set([...before.rootsAmong(dependents), ...entries])].filter(
    (it) => (it !== to.path || to.source.statements.length > 0) && (it !== from || !isRemoved),
  );
  return { plan, before, after, roots, isRemoved, shifts: shifts(before, after, roots, cargo, to) };
}

function cycleFindings(
  { before, after, roots, plan }: Trial,
  { file, nodes }: Cargo,
  to: LiveFile,
): Record<'faults' | 'doubts' | 'warnings', Problem[]> {
  const paths = [...new Set(plan.edits.map((it) => it.file))];
  const now = after.earlyReads(paths, roots);
  const old = new Set((now.length > 0 ? before.earlyReads(paths, roots) : []).map(({ key }) => key));
  const fresh = now.filter(({ key }) => !old.has(key));
  const isNew = after.cycleOf(to.path).includes(file.path) && !before.cycleOf(to.path).includes(file.path);
  const shared = plan.needs.imports.filter(
    (it) => !it.isType && moduleAt(before.state, to.path, it.specifier) === file.path,
  );
  const advice = shared.length > 0 ? `; to avoid that, move ${shared.map(({ local }) => local).join(', ')} too` : '';
  const message = `this file and ${to.path} now import each other, though neither reads the other too early${advice}`;
  return {
    faults: fresh.filter(({ isSure }) => isSure),
    doubts: fresh.map((it) => ({ ...it, message: `if this callback runs at once, ${it.message}` })),
    warnings: isNew && fresh.length === 0 ? [problemAt(file, nodes[0] ?? file.source, message)] : [],
  };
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
  draft.rearrange({ edits });
  if (isRemoved) draft.rearrange({ removed: [file.path] });
}
