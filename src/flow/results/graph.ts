// Reads the graph off a solved program, one file at a time, and keeps each file's part for as long as it holds.
import type { Edge, FileGraph } from '../../model/edges.ts';
import type { Unit } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import { linkNames } from '../references.ts';
import { Memo } from '../replay/memo.ts';
import { isEqual } from '../replay/reading.ts';
import { isSameAdditions, withAdditions } from './additions.ts';
import type { Additions } from './additions.ts';
import { collectCalls } from './calls.ts';
import type { CallResults } from './calls.ts';
import { EscapingErrors } from './escaping-errors.ts';
import { collectStructure } from './structure.ts';
import { collectThrowers } from './throws.ts';
import type { Thrower } from './throws.ts';

/** What a file's frames say. */
interface Solved {
  calls: CallResults;
  structure: Edge[];
  throwers: Thrower[];
}

interface Part {
  unit: Unit;
  solved: Memo<Solved>;
  names: Memo<Edge[]>;
  /** The throwers that `EscapingErrors` was last given. */
  throwers?: Thrower[];
  /** The last result, and what it was made of. */
  last?: { solved: Solved; names: Edge[]; additions: Additions | undefined; graph: FileGraph };
}

export class GraphParts {
  private readonly s: Solver;
  private readonly errors = new EscapingErrors();
  private parts = new Map<string, Part>();

  constructor(s: Solver) {
    this.s = s;
  }

  /** `additions` are by path. */
  collect(additions: ReadonlyMap<string, Additions>): FileGraph[] {
    this.listParts();
    for (const [path, part] of this.parts) {
      const { throwers } = part.solved.value;
      if (part.throwers !== throwers) this.errors.set(path, (part.throwers = throwers));
    }
    const rethrown = this.errors.settle();
    return Array.from(this.parts, ([path, part]) => this.graphOf(part, additions.get(path), rethrown.has(path)));
  }

  private listParts(): void {
    const old = this.parts;
    this.parts = new Map();
    for (const unit of this.s.program.units) {
      const part = old.get(unit.path);
      if (part?.unit === unit) old.delete(unit.path);
      this.parts.set(unit.path, part?.unit === unit ? part : partOf(this.s, unit));
    }
    for (const path of old.keys()) this.errors.set(path, []);
  }

  private graphOf(part: Part, additions: Additions | undefined, isRethrown: boolean): FileGraph {
    const { last, unit } = part;
    const [solved, names] = [part.solved.value, part.names.value];
    const throws = last && !isRethrown ? last.graph.throws : this.errors.of(unit.path);
    if (last?.solved === solved && last.names === names && isSameAdditions(last.additions, additions)) {
      if (!isEqual(last.graph.throws, throws)) last.graph = { ...last.graph, throws };
      last.additions = additions;
      return last.graph;
    }
    const { calls, structure } = solved;
    const { clones, unresolved, libraryUses, counts } = calls;
    const edges = calls.edges.concat(structure, names);
    const own = { path: unit.path, clones, edges, unresolved, libraryUses, throws, counts };
    part.last = { solved, names, additions, graph: additions ? withAdditions(own, additions) : own };
    return part.last.graph;
  }
}

function partOf(s: Solver, unit: Unit): Part {
  const solved = (): Solved => ({
    calls: collectCalls(s, unit),
    structure: collectStructure(s, unit),
    throwers: collectThrowers(s, unit),
  });
  const { program } = s;
  // Asking for the unit again ends the memo when the file goes.
  const names = (): Edge[] => linkNames((program.unit(unit.path) ?? unit).facts, program.names);
  return { unit, solved: new Memo(solved, { home: unit.task }), names: new Memo(names) };
}
