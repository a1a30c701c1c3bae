// How the modules would load after the move of a declaration.
import { LoadGraph, moduleAt } from '../../compiler/editing/imports/loading.ts';
import type { Cargo } from '../../compiler/editing/move/cargo.ts';
import type { Move } from '../../compiler/editing/move/move.ts';
import type { MovePlan } from '../../compiler/editing/move/plan.ts';
import { type Shift, shifts } from '../../compiler/editing/move/timing.ts';
import { type LiveFile, problemAt } from '../../compiler/editing/state.ts';
import { groupBy } from '../../model/collections.ts';
import type { Problem } from '../../model/edits.ts';
import type { Draft } from './draft.ts';
import { withEdits } from './files.ts';
import { indexedImports } from './indexed.ts';
import { entryFilesOf, isLoadedUnseen } from './move-symbol-sight.ts';

export interface Trial {
  plan: MovePlan;
  before: LoadGraph;
  after: LoadGraph;
  roots: string[];
  shifts: Shift[];
  /** Whether the old file goes. */
  isRemoved: boolean;
}

/** Loads the project in thought, as it is and as the plan would leave it. */
export function tryOut(draft: Draft, { state, cargo, to, importers }: Move, plan: MovePlan): Trial {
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
  const indexed = indexedImports(draft.store);
  const known: ConstructorParameters<typeof LoadGraph>[1] = (path) =>
    texts.has(path) || draft.history.has(path)
      ? undefined
      : (indexed.get(path) ?? [])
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

export function cycleFindings(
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
