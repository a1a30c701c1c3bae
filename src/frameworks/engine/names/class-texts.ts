// The solver holds a class's name as a plain string. This finds the texts that may have been made from one.
import { Memos } from '../../../flow/api.ts';
import type { FlowReader, Value } from '../../../flow/api.ts';
import { distinct, gather } from '../../../model/collections.ts';

const NO_TEXTS: string[] = [];

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}$]+/gu) ?? [];
}

/** For each depth. The same few objects are given to thousands of calls. */
type Known = Memos<Value, string[]>[];

export function newKnownTexts(): Known {
  return [];
}

export class ClassTexts {
  private readonly flow: FlowReader;
  private readonly known: Known;

  constructor(flow: FlowReader, known: Known) {
    this.flow = flow;
    this.known = known;
  }

  /** The words of `texts` that are such a name. */
  namesIn(texts: readonly string[]): string[] {
    const { flow } = this;
    return flow.readsClassNames()
      ? distinct(gather(texts, wordsOf)).filter((word) => flow.isClassName(word))
      : NO_TEXTS;
  }

  /** The texts that have such a word in them, among `values` and in their plain data down to `depth`. */
  among(values: readonly Value[], depth: number): string[] {
    if (!this.flow.readsClassNames()) return NO_TEXTS;
    let texts: Set<string> | undefined;
    for (const value of values) for (const text of this.textsOf(value, depth)) (texts ??= new Set()).add(text);
    return texts ? [...texts] : NO_TEXTS;
  }

  private textsOf(value: Value, depth: number): string[] {
    const isData = value.kind === 'object' && !value.owner && value.shape !== 'module' && depth > 0;
    if (value.kind !== 'string' && !isData) return NO_TEXTS;
    const known = (this.known[isData ? depth : 0] ??= new Memos());
    return known.get(value, () => (value.kind === 'string' ? this.own(value.text) : this.held(value, depth)));
  }

  private own(text: string): string[] {
    return [text, ...wordsOf(text)].some((word) => this.flow.isClassName(word)) ? [text] : NO_TEXTS;
  }

  private held(data: Value, depth: number): string[] {
    const parts = gather(this.flow.parts(data), (part) => part);
    return this.among(parts, depth - 1);
  }
}
