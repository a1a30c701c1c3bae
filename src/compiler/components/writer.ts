// Builds a translation, and remembers where each piece of it came from.
import {
  type Language,
  type Replacement,
  type Segment,
  type Shorthand,
  type Span,
  Translation,
  type TranslationParts,
} from './translation.ts';

/** What is written in place of a span, which may be empty. */
export interface Rewrite extends Span {
  write(): void;
}

export class Writer {
  readonly original: string;
  /** What is copied from. An adapter may put another text of the same length in its place. */
  text: string;
  language: Language = 'js';
  #code = '';
  #place = 0;
  readonly #segments: Segment[] = [];
  readonly #replacements: Replacement[] = [];
  readonly #shorthands: Shorthand[] = [];
  readonly #problems: TranslationParts['problems'] = [];

  constructor(original: string) {
    this.original = this.text = original;
  }

  /** Adds code of its own, which counts as standing where the last piece ended. */
  add(code: string): this {
    return this.#push('added', code, { start: this.#place, end: this.#place });
  }

  /** What is added next counts as standing at `offset`. */
  at(offset: number): this {
    this.#place = offset;
    // The space keeps the start of the next node apart from the end of the last one.
    return this.add(' ');
  }

  /** A rewrite that lies outside the span, or inside an earlier one, is passed over. */
  copy({ start, end }: Span, rewrites: readonly Rewrite[] = []): this {
    let from = start;
    for (const rewrite of rewrites.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      if (rewrite.start < from || rewrite.end > end) continue;
      this.#copy(from, rewrite.start);
      const at = this.#code.length;
      rewrite.write();
      this.#replacements.push({
        start: at,
        end: this.#code.length,
        original: { start: rewrite.start, end: rewrite.end },
      });
      from = rewrite.end;
    }
    return this.#copy(from, end);
  }

  /** One name, in the spelling that the code needs. */
  name(name: string, original: Span, closing?: Span): this {
    const isSame = this.text.slice(original.start, original.end) === name;
    return this.#push(isSame ? 'copied' : 'respelled', name, { start: original.start, end: original.end }, closing);
  }

  /** Notes that a name is both a key and its value, so that a rename of one can write them out. */
  shorthand(name: Span, between: string, after = '', { start, end }: Span = name): this {
    this.#shorthands.push({ name, start, end, between, after });
    return this;
  }

  /** Notes that some of the file's code is left out. */
  skip(offset: number, reason: string): void {
    this.#problems.push({ offset, reason });
  }

  finish(name: string): Translation {
    const { original, language } = this;
    this.add('\n');
    return new Translation({
      original,
      code: this.#code,
      language,
      name,
      segments: this.#segments,
      replacements: this.#replacements,
      shorthands: this.#shorthands,
      problems: this.#problems,
    });
  }

  #copy(start: number, end: number): this {
    return this.#push('copied', this.text.slice(start, end), { start, end });
  }

  #push(kind: Segment['kind'], code: string, original: Span, closing?: Span): this {
    this.#place = original.end;
    if (code === '') return this;
    const start = this.#code.length;
    this.#code += code;
    const last = this.#segments.at(-1);
    if (kind === 'added' && last?.kind === 'added' && last.original.start === original.start) last.end += code.length;
    else this.#segments.push({ kind, start, end: this.#code.length, original, closing });
    return this;
  }
}
