import type { Annotation, FunctionToAnnotate } from './annotations.ts';
import { type RunKind, type UnresolvedCall, type Via } from './edges.ts';
import type { CodeSymbol, Contract, SymbolId } from './symbols.ts';
import type { TermSearch } from './terms.ts';

/** A place where one function of a chain runs another, which may lie outside the chain. */
export interface ChainCall {
  to: SymbolId;
  name: string;
  line: number;
  kind: RunKind;
  via: Via;
  saturated?: boolean;
  /** Present where the call names its callee and passes plain arguments. */
  arguments?: { count: number; accepted: Contract['arity']; typed: boolean };
}

/** A type or a module variable with the text that declares it, or a line of a module that registers a function. */
export interface Declaration extends CodeSymbol {
  source: string;
}

/** A module variable that a function reads and that functions change. */
export interface StateUse {
  variable: Declaration;
  writers: SymbolId[];
}

/** An import that leads nowhere, or to a package that no manifest names. */
export interface BrokenImport {
  specifier: string;
  line: number;
  problem: 'missing' | 'undeclared';
}

/** A function of a chain. Its facts include those of the functions written inside it. */
export interface ChainNode extends FunctionToAnnotate {
  /** From 0 to 1: how much the task needs it. */
  relevance: number;
  /** Why it is in the chain, in a few words. */
  reason: string;
  /** The lines that the task points at or matches best, best first. An excerpt is made around them. */
  focus?: number[];
  annotation?: Annotation;
  calls: ChainCall[];
  unresolved: Omit<UnresolvedCall, 'from'>[];
  brokenImports: BrokenImport[];
  state: StateUse[];
  environment: string[];
  /** The project's types that it takes or returns, the constants that it reads, and where it is registered. */
  declarations: Declaration[];
}

/** The functions that an operation needs. */
export interface Chain {
  operation: string;
  /** Most relevant first, so the first is the entry point. */
  nodes: ChainNode[];
  /** Types and values that match the task's words themselves. */
  declarations: Declaration[];
  /** How many more functions the trace reached than it keeps. */
  untraced: number;
  /** Present where terms were given, or the task names an identifier that the project lacks. */
  search?: TermSearch;
}

/** A function of a stored chain, as it was when traced. */
export interface ChainMember {
  id: SymbolId;
  file: string;
  bodyHash: string;
  /** Calls away from the entry point. */
  depth: number;
}

/** A chain that the user named and stored. */
export interface NamedChain {
  name: string;
  entryPoint: SymbolId;
  /** Where it was traced from a route, whose handler is then the entry point. */
  route?: string;
  /** Globs that the trace was kept within. Empty for the whole project. */
  within: string[];
  tracedAt: string;
  /** The checked-out commit at that time, where there was one. */
  commit: string | null;
  /** One of its functions has changed or gone since. */
  stale: boolean;
  /** Nearest to the entry point first. */
  functions: ChainMember[];
}
