// A file with a template, as the code that the compiler reads in its place, and the map between the two texts.
//
// The code may use six names that no file declares:
//   $$render(Tag({ … }))   An element, as in JSX. A host's tag is a string. It gives the component's instance.
//   $$props                All that any parent gives this file's component.
//   $$self                 The component's instance: its `this`, what it exposes, and the props of its slots.
//   $$default              The file's default export.
//   $$component(…)         Hands the props, the instance and any options to the framework's rules.
//   $$pipe("name", …)      One of Angular's pipes, applied to the other arguments.
import type { SourceFile } from 'typescript/ast';

export const INTRINSICS: ReadonlySet<string> = new Set([
  '$$render',
  '$$props',
  '$$self',
  '$$default',
  '$$component',
  '$$pipe',
]);

export interface Span {
  start: number;
  end: number;
}

/** A stretch of the code. Segments cover all of it, in order. */
export interface Segment extends Span {
  /** A `respelled` one is a single name, such as `MyList` for `my-list`. What is `added` stands for an empty span. */
  kind: 'copied' | 'respelled' | 'added';
  original: Span;
  /** Where a tag's name is written again, to close it. */
  closing?: Span | undefined;
}

/** One word for a key and its value. In full, the span is the key, `between`, the value and `after`. */
export interface Shorthand extends Span {
  name: Span;
  between: string;
  after: string;
}

/** A piece of a script or an expression that the code has in other words, or not at all. */
export interface Replacement extends Span {
  original: Span;
}

export type Language = 'ts' | 'tsx' | 'js';

export interface TranslationParts {
  original: string;
  code: string;
  language: Language;
  /** Of the component, which is the default export. */
  name: string;
  segments: Segment[];
  replacements: Replacement[];
  shorthands: Shorthand[];
  /** Why some of the file's code is missing from the translation. */
  problems: { offset: number; reason: string }[];
}

export class Translation implements TranslationParts {
  readonly original: string;
  readonly code: string;
  readonly language: Language;
  readonly name: string;
  readonly segments: Segment[];
  readonly replacements: Replacement[];
  readonly shorthands: Shorthand[];
  readonly problems: TranslationParts['problems'];
  readonly #lineStarts: number[];

  constructor(parts: TranslationParts) {
    this.original = parts.original;
    this.code = parts.code;
    this.language = parts.language;
    this.name = parts.name;
    this.segments = parts.segments;
    this.replacements = parts.replacements;
    this.shorthands = parts.shorthands;
    this.problems = parts.problems;
    this.#lineStarts = [0, ...Array.from(parts.original.matchAll(/\r\n?|\n/g), (it) => it.index + it[0].length)];
  }

  /** Where a node of the code starts or ends in the file. */
  originalOffset(offset: number): number {
    const index = lastAtOrBefore(this.segments, offset, ({ start }) => start);
    const [before, segment] = [this.segments[index - 1], this.segments[index]];
    if (!segment) return 0;
    const { kind, start, original } = segment;
    if (kind === 'added' && offset === start && before) return before.original.end;
    return Math.min(original.start + offset - start, original.end);
  }

  /** Where a node of the code is in the file, with an `export` that the code leaves out. */
  originalSpan({ start, end }: Span): Span {
    const isExport = ({ original }: Replacement): boolean =>
      /^export\s+$/.test(this.original.slice(original.start, original.end));
    const first = this.replacements.find((it) => it.start === start && (it.end > start || isExport(it)));
    const last = this.replacements.find((it) => it.end === end && it.start < end);
    const segment = this.#segmentAt(end - 1);
    const isCopied = segment?.kind === 'copied';
    return {
      start: first?.original.start ?? this.originalOffset(start),
      end:
        last?.original.end ?? (isCopied ? segment.original.start + end - segment.start : (segment?.original.end ?? 0)),
    };
  }

  /** Whether both ends of a node are code in the file too. */
  isWritten({ start, end }: Span): boolean {
    return [start, end - 1].every(
      (at) => this.#segmentAt(at)?.kind !== 'added' || this.replacements.some((it) => it.start <= at && at < it.end),
    );
  }

  /** Where the file has as much of the end of this span as was copied in one piece. */
  startOfRun({ start, end }: Span): number {
    const segment = this.#segmentAt(end - 1);
    if (start === end || segment?.kind !== 'copied') return this.originalSpan({ start: end, end: end + 1 }).start;
    return segment.original.start + Math.max(0, start - segment.start);
  }

  /** Everywhere that a name of the code is written in the file: nowhere if it was added, twice for a tag that is closed. */
  originalSpans({ start, end }: Span): Span[] {
    const segment = this.#segmentAt(start);
    if (!segment || segment.kind === 'added' || end > segment.end) return [];
    if (segment.kind === 'respelled') return [segment.original, ...(segment.closing ? [segment.closing] : [])];
    return [segment.original, ...(segment.closing ? [segment.closing] : [])].map((place) => ({
      start: place.start + start - segment.start,
      end: place.start + end - segment.start,
    }));
  }

  /** Everywhere that a name of the file is in the code. A shorthand is there as a key and as a value. */
  codeSpans({ start, end }: Span): Span[] {
    return this.segments.flatMap((segment): Span[] => {
      const place = [segment.original, segment.closing].find((it) => it && it.start <= start && end <= it.end);
      if (!place || segment.kind === 'added') return [];
      if (segment.kind === 'respelled') return [{ start: segment.start, end: segment.end }];
      return [{ start: segment.start + start - place.start, end: segment.start + end - place.start }];
    });
  }

  /** Of an offset in the file. */
  lineAt(offset: number): number {
    return lastAtOrBefore(this.#lineStarts, offset, (start) => start) + 1;
  }

  #segmentAt(offset: number): Segment | undefined {
    return this.segments[lastAtOrBefore(this.segments, offset, ({ start }) => start)];
  }
}

function lastAtOrBefore<Item>(items: Item[], offset: number, startOf: (item: Item) => number): number {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (startOf(items[middle] as Item) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const translations = new WeakMap<SourceFile, Translation>();

/** Notes that a tree was parsed from a translation's code, so that its lines and offsets are given as the file's. */
export function withTranslation(source: SourceFile, translation: Translation | undefined): SourceFile {
  if (translation) translations.set(source, translation);
  return source;
}

export function translationOf(source: SourceFile): Translation | undefined {
  return translations.get(source);
}

/** The text as it is on disk. */
export function originalText(source: SourceFile): string {
  return translations.get(source)?.original ?? source.text;
}

export function originalOffset(source: SourceFile, offset: number): number {
  return translations.get(source)?.originalOffset(offset) ?? offset;
}
