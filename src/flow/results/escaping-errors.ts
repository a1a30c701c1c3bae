// Which errors can escape each function: its own, and those of its callees that it does not catch. A frame keeps the
// nearest few, and among equally near ones the first by name. So the result does not depend on the order of work, and
// an update touches only the frames whose errors change.
import { addTo, appended, cached, compareText } from '../../model/collections.ts';
import type { FileGraph } from '../../model/edges.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Thrower } from './throws.ts';

/** A longer list tells a reader nothing. */
const MAX_ERRORS = 12;

/** An error that is thrown so many calls away. There is one object for each name and distance. */
class Escape {
  readonly name: string;
  readonly distance: number;
  readonly nearer: Escape | undefined;
  private next: Escape | undefined = undefined;

  constructor(name: string, nearer?: Escape) {
    this.name = name;
    this.distance = nearer ? nearer.distance + 1 : 0;
    this.nearer = nearer;
  }

  get further(): Escape {
    return (this.next ??= new Escape(this.name, this));
  }
}

interface Node {
  file: string;
  thrower: Thrower | undefined;
  callers: Node[] | undefined;
  /** In the order of `compareEscapes`. */
  errors: Escape[] | undefined;
}

export class EscapingErrors {
  private readonly nodes = new Map<number, Node>();
  private readonly thrown = new Map<string, Escape>();
  private readonly throwers = new Map<string, readonly Thrower[]>();
  /** Those whose own errors or callees have changed, or that have lost an error. */
  private unsettled = new Set<Node>();
  private changedFiles = new Set<string>();

  /** Replaces the file's throwers. */
  set(file: string, throwers: readonly Thrower[]): void {
    const gone = new Set(this.throwers.get(file)?.map(({ id }) => id));
    for (const thrower of throwers) {
      gone.delete(thrower.id);
      this.rewire(this.node(thrower.id), file, thrower);
    }
    for (const id of gone) this.rewire(this.node(id), file, undefined);
    if (throwers.length > 0) this.throwers.set(file, throwers);
    else this.throwers.delete(file);
    this.changedFiles.add(file);
  }

  /** Gives the files for which `of` may now say otherwise. */
  settle(): Set<string> {
    this.dropUnfounded();
    this.spread();
    const { changedFiles } = this;
    [this.unsettled, this.changedFiles] = [new Set(), new Set()];
    return changedFiles;
  }

  of(file: string): FileGraph['throws'] {
    const bySymbol = new Map<SymbolId, Escape[][]>();
    for (const { id, symbol } of this.throwers.get(file) ?? []) {
      const { errors } = this.node(id);
      if (symbol !== undefined && errors?.length) addTo(bySymbol, symbol, errors);
    }
    return Array.from(bySymbol, ([symbol, [first = [], ...others]]) => {
      const nearest = first.slice();
      for (const errors of others) for (const error of errors) insert(nearest, error);
      return [symbol, nearest.map(({ name }) => name).sort()];
    });
  }

  private node(id: number): Node {
    let node = this.nodes.get(id);
    if (!node) this.nodes.set(id, (node = { file: '', thrower: undefined, callers: undefined, errors: undefined }));
    return node;
  }

  private rewire(node: Node, file: string, thrower: Thrower | undefined): void {
    const old = node.thrower;
    node.file = file;
    node.thrower = thrower;
    if (old && thrower && isSame(old.callees, thrower.callees) && isSame(old.own, thrower.own)) return;
    for (const id of old?.callees ?? []) {
      const { callers = [] } = this.node(id);
      callers.splice(callers.indexOf(node), 1);
    }
    for (const id of thrower?.callees ?? []) {
      const callee = this.node(id);
      callee.callers = appended(callee.callers, node);
    }
    this.unsettled.add(node);
  }

  /** An error rests on a callee that has it from one call nearer, so errors cannot keep each other up in a circle. */
  private dropUnfounded(): void {
    const doubted: [Node, Escape][] = [];
    for (const node of this.unsettled) for (const error of node.errors ?? []) doubted.push([node, error]);
    for (const [node, error] of doubted) {
      const index = node.errors?.indexOf(error) ?? -1;
      if (index < 0 || this.isFounded(node, error)) continue;
      node.errors?.splice(index, 1);
      this.unsettled.add(node);
      this.changedFiles.add(node.file);
      for (const caller of node.callers ?? []) doubted.push([caller, error.further]);
    }
  }

  private isFounded({ thrower }: Node, { name, nearer }: Escape): boolean {
    if (!thrower) return false;
    return nearer ? thrower.callees.some((id) => this.node(id).errors?.includes(nearer)) : thrower.own.includes(name);
  }

  /** Takes errors nearest first, so that one that a frame has accepted is never pushed out by a later one. */
  private spread(): void {
    const levels: Map<Escape, Node[]>[] = [];
    const offer = (node: Node, error: Escape): void => addTo((levels[error.distance] ??= new Map()), error, node);
    for (const node of this.unsettled) {
      for (const name of node.thrower?.own ?? []) offer(node, this.own(name));
      for (const id of node.thrower?.callees ?? [])
        for (const error of this.node(id).errors ?? []) offer(node, error.further);
    }
    for (const level of levels) {
      for (const [error, nodes] of [...(level ?? [])].sort(([a], [b]) => compareEscapes(a, b))) {
        for (const node of nodes) {
          if (!insert((node.errors ??= []), error)) continue;
          this.changedFiles.add(node.file);
          for (const caller of node.callers ?? []) offer(caller, error.further);
        }
      }
    }
  }

  private own(name: string): Escape {
    return cached(this.thrown, name, () => new Escape(name));
  }
}

/** Returns false if the list has the error from as near, or is full of better ones. */
function insert(errors: Escape[], error: Escape): boolean {
  let at = errors.length;
  while (at > 0 && compareEscapes(error, errors[at - 1] as Escape) < 0) at--;
  if (at === MAX_ERRORS) return false;
  const known = errors.findIndex(({ name }) => name === error.name);
  if (known >= 0 && known < at) return false;
  if (known >= 0) errors.splice(known, 1);
  if (at === errors.length) errors.push(error);
  else errors.splice(at, 0, error);
  if (errors.length > MAX_ERRORS) errors.pop();
  return true;
}

function compareEscapes(a: Escape, b: Escape): number {
  return a.distance - b.distance || compareText(a.name, b.name);
}

function isSame<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
