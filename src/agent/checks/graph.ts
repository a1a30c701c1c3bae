// Whether the graph of the written files is the one that the plan described.
import type { Edge } from '../../model/edges.ts';
import type { Check } from '../../model/plans.ts';
import { moduleId, nameOfId, type SymbolId } from '../../model/symbols.ts';
import type { Store } from '../../store/store.ts';
import type { Planned } from '../phases/plan.ts';

export interface ExpectedGraph {
  present: SymbolId[];
  absent: SymbolId[];
  /** Calls to and from renamed symbols, under their new ids. */
  calls: Pick<Edge, 'from' | 'to'>[];
  /** For each changed file, its imports that led nowhere already. */
  brokenImports: Map<string, string[]>;
}

const LISTED = 20;

export function expectedGraph(store: Store, { edit, checked: { steps } }: Planned): ExpectedGraph {
  const { graph } = store;
  const { renamed, deleted, changes } = edit;
  const newId = (id: SymbolId): SymbolId => renamed[id] ?? id;
  const isNamed = (id: SymbolId): boolean => !nameOfId(id).match(/[<#]/);
  // New text may add or drop any symbol or call, and a forced rename is known to leave some uses behind.
  const writesText = steps.some((step) => 'text' in step);
  const keepsCalls = steps.every((step) => step.op === 'inspect' || (step.op === 'rename' && !step.force));
  const moved = writesText ? [] : Object.keys(renamed).filter((id) => isNamed(id) && !deleted.includes(id));
  const taken = new Set(Object.values(renamed));
  const calls = (keepsCalls ? moved : [])
    .flatMap((id) => [...graph.edgesFrom(id, ['call']), ...graph.edgesTo(id, ['call'])])
    .filter(({ from, to, via }) => via === 'direct' && [from, to].every((id) => graph.symbol(id)?.anonymous !== true));
  const modules = changes.flatMap(({ path, after }) => (after ? moduleId(path) : [])).filter((id) => graph.symbol(id));
  // Code that is carried to another file takes its imports along.
  const known = changes.flatMap(({ path }) => brokenImports(store, path));
  return {
    // A field is no node of the graph.
    present: [...modules, ...moved.filter((id) => graph.symbol(id)).map(newId)],
    absent: writesText
      ? []
      : [...moved, ...deleted].filter((id) => isNamed(id) && !taken.has(id) && !hasTwin(store, id)),
    calls: calls.map(({ from, to }) => ({ from: newId(from), to: newId(to) })),
    brokenImports: new Map(changes.map(({ path }) => [path, writesText ? brokenImports(store, path) : known])),
  };
}

export function checkGraph(store: Store, expected: ExpectedGraph): Omit<Check, 'name'> {
  const { graph } = store;
  const isLost = ({ from, to }: ExpectedGraph['calls'][number]): boolean =>
    !graph.edgesFrom(from).some((edge) => edge.to === to);
  const faults = [
    ...expected.present.filter((id) => !graph.symbol(id)).map((id) => `${id} is missing`),
    ...expected.absent.filter((id) => graph.symbol(id)).map((id) => `${id} is still there`),
    ...expected.calls.filter(isLost).map(({ from, to }) => `${from} no longer calls ${to}`),
    ...[...expected.brokenImports].flatMap(([file, known]) =>
      brokenImports(store, file).flatMap((it) =>
        known.includes(it) ? [] : `${file} imports "${it}", which does not exist`,
      ),
    ),
  ];
  if (faults.length > 0) return { status: 'failed', detail: [...new Set(faults)].slice(0, LISTED).join('\n') };
  return { status: 'passed', detail: 'The index of the written files agrees with the plan.' };
}

function brokenImports({ graph }: Store, file: string): string[] {
  return graph.imports(file).flatMap(({ specifier, target }) => (target.kind === 'missing' ? [specifier] : []));
}

/** Where two symbols share a name, the one that stays inherits the plain id. */
function hasTwin({ graph }: Store, id: SymbolId): boolean {
  const symbol = graph.symbol(id);
  return graph.symbolsNamed(symbol?.name ?? '').some((other) => other.file === symbol?.file && other.id !== id);
}
