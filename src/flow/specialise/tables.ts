// Dispatch tables: objects and maps from a job's name to the function or class that does it.
import type { Cell } from '../core/propagation.ts';
import type { Program } from '../core/program.ts';
import type { ClassValue, ObjectValue, Value } from '../core/values.ts';
import { HOLE } from '../rules/strings.ts';
import { gather, groupBy } from '../../model/collections.ts';
import { Memo, MemoMap, Memos, reuseEqual } from '../replay/memo.ts';
import { fieldCell } from '../results/objects.ts';
import { stringsIn } from './certainty.ts';
import type { Certainty, Runnable } from './certainty.ts';

export class Tables {
  private readonly classes: Memo<ClassValue[]>;
  private readonly classesByName = new MemoMap(() => groupBy(this.classes.value, ({ name }) => name));
  private readonly byField = new Memos<string, ClassValue[]>(reuseEqual);
  private readonly lists = new Memos<ObjectValue, string[] | undefined>();

  constructor(program: Program) {
    this.classes = new Memo(() =>
      gather(program.units, ({ classes }) => classes.items).filter(({ construct }) => !construct.environment.forTests),
    );
  }

  /** What the tables in `cell` hold under any of the names in `key`. */
  lookUp(cell: Cell | undefined, key: Certainty | undefined): Certainty | undefined {
    if (key?.kind !== 'text' || key.texts.some((name) => name.includes(HOLE))) return undefined;
    const tables = cell?.values.filter((value) => value.kind === 'object') ?? [];
    const found = key.texts.map((name) => this.entry(tables, name));
    if (found.some((values) => !values?.every(isRunnable))) return undefined;
    return { kind: 'code', values: [...new Set(found.flatMap((values) => values?.filter(isRunnable) ?? []))] };
  }

  private entry(tables: ObjectValue[], name: string): readonly Value[] | undefined {
    const cells = tables.flatMap((table) => fieldCell(table, name) ?? []);
    const named = cells.flatMap(({ values }) => values);
    const ofThatName = named.filter((value) => classOf(value)?.name === name);
    // Registering in a loop, as `table[Task.name] = Task` does, puts every value under every name.
    if (ofThatName.length > 0) return ofThatName;
    const isClosed = tables.length > 0 && tables.every(isWrittenOut);
    if (cells.length === 0 && isClosed) return [];
    const classes = isClosed ? undefined : this.classesByName.get(name);
    if (!classes) return named.length > 0 && !cells.some(({ saturated }) => saturated) ? named : undefined;
    // A table that is filled at run time and asked for a class's name is taken to hold that class or its instance.
    return [...classes, ...classes.flatMap(({ instances }) => instances.items)];
  }

  /** The classes that have a static field of that name. */
  classesWith(name: string): ClassValue[] {
    return this.byField.get(name, () => this.classes.value.filter((each) => fieldCell(each, name)));
  }

  /** The same few lists are asked about for every message. */
  stringsIn(list: ObjectValue): string[] | undefined {
    return this.lists.get(list, () => stringsIn(list));
  }

  instancesOf(values: Runnable[]): Certainty | undefined {
    const classes = values.filter((runnable) => runnable.kind === 'class');
    const instances = classes.flatMap((each) => (each.instances.isEmpty ? [each.prototype] : each.instances.items));
    return values.some(({ kind }) => kind === 'closure') ? undefined : { kind: 'code', values: instances };
  }
}

/** Whether no table in `cell` is written to hold a class under a name other than its own. */
export function goesByClassName(cell: Cell | undefined): boolean {
  const entries = cell?.values.flatMap((table) => (table.kind === 'object' ? table.writtenFields : [])) ?? [];
  return entries.every(({ name, hides, values }) => !hides || values.some((value) => classOf(value)?.name === name));
}

/** Whether all its names are in its literal, and it has some. */
function isWrittenOut({ unnamed, parents, writtenFields: written, shape }: ObjectValue): boolean {
  const isLiteral = shape === 'object' && written.length > 0 && written.every(({ hides }) => hides);
  return isLiteral && !parents && unnamed.values.length === 0;
}

function classOf(value: Value): ClassValue | undefined {
  const owner = value.kind === 'object' ? value.owner : value;
  return owner?.kind === 'class' ? owner : undefined;
}

function isRunnable(value: Value): value is Runnable {
  return value.kind === 'closure' || value.kind === 'class' || (value.kind === 'object' && !value.standsFor);
}
