// The names of the classes whose `name` some code reads.
import { distinct, gather, groupBy } from '../../model/collections.ts';
import type { Unit } from '../core/program.ts';
import { Input, Inputs } from '../replay/memo.ts';
import { FileResults } from './by-file.ts';

/** Scans ask about every word of every string. Noting their starts takes less memory, and a new name concerns few. */
const START = 3;

export class ClassNames {
  private readonly read = new FileResults(namesRead);
  private readonly byStart = new Inputs<string, string[]>();
  private readonly any = new Input(false);

  get isEmpty(): boolean {
    return !this.any.value;
  }

  has(word: string): boolean {
    const lower = word.toLowerCase();
    return this.byStart.get(lower.slice(0, START))?.includes(lower) ?? false;
  }

  update(units: readonly Unit[]): void {
    if (!this.read.update(units).some(({ old, fresh }) => old?.length || fresh?.length)) return;
    const names = distinct(gather(this.read.all, (each) => each)).sort();
    this.byStart.setAll(groupBy(names, (name) => name.slice(0, START)));
    this.any.set(names.length > 0);
  }
}

function namesRead({ classes }: Unit): string[] {
  return classes.items.filter((each) => each.ownField('name')?.read).map(({ name }) => name.toLowerCase());
}
