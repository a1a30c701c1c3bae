/** `file::Qualified.name`, with a suffix only where two would collide. A file's own symbol is `file::<module>`. */
export type SymbolId = string;

export type SymbolKind =
  | 'module'
  | 'function'
  | 'method'
  | 'constructor'
  | 'getter'
  | 'setter'
  | 'class'
  | 'interface'
  | 'type'
  | 'enum'
  | 'namespace'
  | 'variable'
  /** A data field of a class, a member of an enum, or a property of a type. It is no node of the graph. */
  | 'field'
  /** Never in the index: only the subject of an answer about who uses a table. */
  | 'table';

/** A symbol as every answer names it. Paths are relative to the project root, with `/`. Lines start at 1. */
export interface CodeSymbol {
  id: SymbolId;
  name: string;
  kind: SymbolKind;
  file: string;
  startLine: number;
  endLine: number;
}

/** A function's IN, DO and OUT. */
export interface SymbolContract {
  symbol: CodeSymbol;
  contract: Contract;
  /** `source` is `doc` for a doc comment's first paragraph, else the provider that wrote it. */
  description: { text: string; source: string };
}

export interface Parameter {
  name: string;
  type?: string;
  optional?: boolean;
  rest?: boolean;
  /** The default value, as written. */
  default?: string;
  doc?: string;
}

/** What a function takes (IN) and gives (OUT). */
export interface Contract {
  parameters: Parameter[];
  /** Declared, or else inferred. */
  returnType?: string;
  returnDoc?: string;
  async?: boolean;
  generator?: boolean;
  /** Error types that can escape the function. In per-file facts: only those that its doc comment declares. */
  throws: string[];
  /** How many arguments a call may pass, over all overloads. No `max` means any number. */
  arity: { min: number; max?: number };
}

/** Everything that the index keeps about a symbol. */
export interface SymbolRecord extends CodeSymbol {
  /** The symbol around this one. Only a module has none. */
  parent?: SymbolId;
  /** UTF-16 offsets into the decoded text, which has no byte-order mark. */
  start: number;
  end: number;
  /** The first line of the doc comment, where there is one. */
  docLine?: number;
  doc?: string;
  exported?: boolean;
  /** Named after its parent and role, since the source gives it no name. */
  anonymous?: boolean;
  /** It has a name, but is written inside an expression, which may use it with no reference to that name. */
  inline?: boolean;
  /** A `private`, `protected` or `#` member. */
  hidden?: boolean;
  /** Ignores formatting and comments. */
  bodyHash: string;
  /** Functions only. */
  contract?: Contract;
  /** Environment variables that its own code reads. */
  environment?: string[];
}

const FUNCTION_KINDS: ReadonlySet<SymbolKind> = new Set(['function', 'method', 'constructor', 'getter', 'setter']);

export function isFunctionKind(kind: SymbolKind): boolean {
  return FUNCTION_KINDS.has(kind);
}

export function isMemberKind(kind: SymbolKind): boolean {
  return kind === 'method' || kind === 'getter' || kind === 'setter';
}

/** The name that follows a dot where it is used: `size` for `Cache.get size`. */
export function usedName({ name }: { name: string }): string {
  return name.slice(name.lastIndexOf('.') + 1).replace(/^[gs]et /, '');
}

export function symbolId(file: string, name: string): SymbolId {
  return `${file}::${name}`;
}

export function fileOfId(id: SymbolId): string {
  return id.slice(0, id.indexOf('::'));
}

/** Its qualified name, with any suffix. */
export function nameOfId(id: SymbolId): string {
  return id.slice(id.indexOf('::') + 2);
}

export function moduleId(file: string): SymbolId {
  return symbolId(file, '<module>');
}

/** A file or class stands for all that is in it. `symbols` are in source order. */
export function outermost(symbols: CodeSymbol[]): CodeSymbol[] {
  const kept: CodeSymbol[] = [];
  for (const symbol of symbols) {
    const last = kept.at(-1);
    const isInside = last?.file === symbol.file && (last.kind === 'module' || symbol.name.startsWith(`${last.name}.`));
    if (!isInside) kept.push(symbol);
  }
  return kept;
}
