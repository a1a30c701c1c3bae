// The solver holds a class's name as a plain string. This finds the texts that may have been made from one.
import { gather } from '../../model/collections.ts';
import type { Solver } from '../core/solver.ts';
import type { Value } from '../core/values.ts';
import { partsOf } from './objects.ts';

const NO_TEXTS: string[] = [];

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}$]+/gu) ?? [];
}

export class ClassNames {
  /** Those that some code reads, in lower case. */
  private readonly names: Set<string>;
  /** For each depth. The same few objects are given to thousands of calls. */
  private readonly known: Map<Value, string[]>[] = [];

  constructor({ program }: Solver) {
    const classes = gather(program.units, (unit) => unit.classes.items);
    this.names = new Set(classes.filter((each) => each.ownField('name')?.read).map(({ name }) => name.toLowerCase()));
  }

  has(word: string): boolean {
    return this.names.has(word.toLowerCase());
  }

  textsIn(values: readonly Value[], depth: number): string[] {
    if (this.names.size === 0) return NO_TEXTS;
    let texts: Set<string> | undefined;
    for (const value of values) for (const text of this.textsOf(value, depth)) (texts ??= new Set()).add(text);
    return texts ? [...texts] : NO_TEXTS;
  }

  private textsOf(value: Value, depth: number): string[] {
    const isData = value.kind === 'object' && !value.owner && value.shape !== 'module' && depth > 0;
    if (value.kind !== 'string' && !isData) return NO_TEXTS;
    const known = (this.known[isData ? depth : 0] ??= new Map());
    let texts = known.get(value);
    if (texts) return texts;
    if (value.kind !== 'string')
      texts = this.textsIn(
        gather(partsOf(value), (part) => part),
        depth - 1,
      );
    else texts = [value.text, ...wordsOf(value.text)].some((word) => this.has(word)) ? [value.text] : NO_TEXTS;
    known.set(value, texts);
    return texts;
  }
}
