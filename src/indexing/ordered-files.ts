import { Parser } from '../compiler/client/parse.ts';
import { orderFile } from '../compiler/ordered/index.ts';
import type { FileFacts } from '../model/facts.ts';
import type { OrderedCode } from '../model/ordered-code.ts';
import type { Statements } from '../store/database.ts';
import { readOrderedCode, writeOrderedCode } from '../store/ordered-code.ts';
import type { Extraction } from './extraction.ts';
import { textOf } from './sources.ts';

/** The code that the last link depends on, as it is stored and as it was given. */
export interface KeptCode {
  stored?: Map<string, string>;
  parsed: Map<string, { json: string; code: OrderedCode | undefined }>;
}

/** Makes a file's ordered code when linking first asks for it, and keeps it in the index until the file is read again. */
export class OrderedFiles {
  readonly #root: string;
  readonly #db: Statements;
  readonly #extraction: Extraction;
  readonly #kept: KeptCode;
  readonly #stored: Map<string, string>;
  readonly #current = new Map<string, string>();
  readonly #texts: Map<string, string>;
  #parser: Parser | undefined;

  /** `texts` are of the files that are not as on disk. */
  constructor(
    root: string,
    db: Statements,
    extraction: Extraction,
    kept: KeptCode,
    isNewIndex: boolean,
    texts = new Map<string, string>(),
  ) {
    this.#texts = texts;
    this.#root = root;
    this.#db = db;
    this.#extraction = extraction;
    this.#kept = kept;
    this.#stored = kept.stored ?? (isNewIndex ? new Map<string, string>() : readOrderedCode(db));
  }

  /** The same object from link to link, unless it differs. */
  read(path: string): OrderedCode | undefined {
    const facts = this.#extraction.facts.get(path);
    if (!facts) return undefined;
    const json = this.#textOf(facts);
    let known = this.#kept.parsed.get(path);
    if (known?.json !== json) this.#kept.parsed.set(path, (known = { json, code: this.#parse(json) }));
    return known.code;
  }

  /** A file's code before and after this update, if the last link depended on it. */
  change(facts: FileFacts): [OrderedCode | undefined, OrderedCode | undefined] {
    const before = this.#stored.get(facts.path);
    return before === undefined ? [undefined, undefined] : [this.#parse(before), this.#parse(this.#textOf(facts))];
  }

  /** After a link it keeps the code that the link has `followed`, and otherwise what the last one did. */
  save(followed: string[] | undefined): void {
    const paths = followed?.filter((path) => this.#current.has(path)) ?? this.#stored.keys();
    const kept = [...paths].map((path) => [path, this.#current.get(path) ?? this.#stored.get(path) ?? 'null'] as const);
    const stored = new Map(kept);
    writeOrderedCode(this.#db, this.#stored, stored);
    this.#kept.stored = stored;
    for (const path of this.#kept.parsed.keys()) if (!stored.has(path)) this.#kept.parsed.delete(path);
  }

  /** Any parser that `work` needs ends with it. */
  during<Result>(work: () => Result): Result {
    try {
      return work();
    } finally {
      this.#parser?.close();
      this.#parser = undefined;
    }
  }

  #parse(json: string): OrderedCode | undefined {
    return (this.#db.parse(json) as OrderedCode | null) ?? undefined;
  }

  #textOf(facts: FileFacts): string {
    const { path } = facts;
    const known = this.#current.get(path) ?? (this.#extraction.read.has(path) ? undefined : this.#stored.get(path));
    const json = known ?? this.#make(facts);
    this.#current.set(path, json);
    return json;
  }

  #make(facts: FileFacts): string {
    const { path } = facts;
    const source = (this.#parser ??= this.#extraction.session?.parser() ?? new Parser(this.#root)).parse({
      path,
      text: textOf(this.#root, path, this.#texts),
    });
    try {
      return JSON.stringify(orderFile(source, facts) ?? null);
    } catch (error) {
      // Code that is nested too deeply is out of sight.
      if (error instanceof RangeError) return 'null';
      throw error;
    }
  }
}
