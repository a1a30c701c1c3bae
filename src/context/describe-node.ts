import { toCodeSymbol } from '../graph/answers.ts';
import type { BrokenImport, ChainCall, ChainNode, Declaration, StateUse } from '../model/chains.ts';
import { distinct } from '../model/collections.ts';
import type { LibraryUse, LinkedEdge } from '../model/edges.ts';
import { type Contract, isFunctionKind, type SymbolKind } from '../model/symbols.ts';
import type { StoredSymbol } from '../store/rows.ts';
import { isTypeScriptSource } from '../workspace/file-kinds.ts';
import { type CodeReader, isRunEdge, type RunEdge } from './code-reader.ts';
import { effectsOf } from './effects.ts';
import type { Candidate } from './follow-calls.ts';

const NO_CONTRACT: Contract = { parameters: [], throws: [], arity: { min: 0 } };
const TYPE_KINDS: ReadonlySet<SymbolKind> = new Set(['interface', 'type', 'enum']);
const LONGEST_TYPE_CHARS = 900;
const LONGEST_CONSTANT_CHARS = 240;
const MOST_REGISTRATIONS = 2;
const MOST_LEAD_IN_LINES = 12;

/** Reads a function's source and everything that the later stages ask about it. */
export function describeNode(code: CodeReader, candidate: Candidate): ChainNode {
  const { symbol, relevance, reason } = candidate;
  const { file, bodyHash, doc, contract = NO_CONTRACT } = symbol;
  const parts = code.partsOf(symbol);
  const partIds = new Set(parts.map((part) => part.id));
  const edges = parts.flatMap((part) => code.edgesFrom(part.id)).filter((edge) => !partIds.has(edge.to));
  const libraryUses = parts.flatMap((part) => code.graph.libraryUses(part.id));
  const calls = callsOf(code, candidate, edges).filter((call) => !partIds.has(call.to));
  const referenced = (...usages: string[]): StoredSymbol[] =>
    distinct(
      edges.filter((edge) => edge.kind === 'reference' && usages.includes(edge.via)).map((edge) => edge.to),
    ).flatMap((target) => code.symbol(target) ?? []);
  const variables = referenced('read', 'call').filter(isVariable);

  return {
    ...toCodeSymbol(symbol),
    bodyHash,
    doc,
    contract,
    relevance,
    reason,
    calls,
    source: code.sourceOf(symbol),
    callees: calleeNames(code, calls),
    libraryCalls: distinct(libraryUses.map((use) => use.callee)),
    writes: referenced('write')
      .filter(isVariable)
      .map((variable) => variable.name),
    effects: effectsOf(code.store, parts),
    unresolved: parts
      .flatMap((part) => code.graph.unresolvedCalls(part.id))
      .map(({ line, callee, reason: why }) => ({ line, callee, reason: why })),
    brokenImports: brokenImportsOf(code, file, libraryUses),
    state: variables.flatMap((variable) => stateOf(code, variable, symbol)),
    environment: distinct([...parts, ...variables].flatMap((part) => part.environment ?? [])),
    declarations: [
      ...registrationsOf(code, symbol),
      ...referenced('type')
        .filter((type) => isPassed(type, contract))
        .map((type) => declare(code, type)),
      ...variables.filter((variable) => isNearbyConstant(variable, file)).map((variable) => declare(code, variable)),
    ],
  };
}

export function declare(code: CodeReader, symbol: StoredSymbol): Declaration {
  return { ...toCodeSymbol(symbol), source: code.sourceOf(symbol) };
}

export function isShortDeclaration({ kind, start, end }: StoredSymbol): boolean {
  return (TYPE_KINDS.has(kind) || kind === 'variable') && end - start <= LONGEST_TYPE_CHARS;
}

/** A direct call is the same in every use of a function. Any other depends on how the trace came to it. */
function callsOf(code: CodeReader, { symbol, runs }: Candidate, edges: LinkedEdge[]): ChainCall[] {
  const own = edges.filter(isRunEdge);
  const isDirect = (edge: RunEdge): boolean => edge.kind === 'call' && edge.via === 'direct';
  const relevant = runs ? [...own.filter(isDirect), ...runs.filter((edge) => !isDirect(edge))] : own;
  const calls = relevant.flatMap((edge): ChainCall[] => {
    const { to, kind, line, via, saturated, argumentCount: count } = edge;
    const target = code.symbol(to);
    if (!target || (target.isTest && !symbol.isTest)) return [];
    const call: ChainCall = { to, name: target.name, line, kind, via, ...(saturated && { saturated }) };
    if (isDirect(edge) && count !== undefined && target.contract) {
      call.arguments = { count, accepted: target.contract.arity, typed: isTypeScriptSource(target.file) };
    }
    return [call];
  });
  return calls.sort((a, b) => a.line - b.line);
}

/** The callees that say what a function does: sure ones with names, those that it names itself first. */
function calleeNames(code: CodeReader, calls: ChainCall[]): string[] {
  const sure = calls.filter(({ to, kind, via }) => kind !== 'wide' && via !== 'guess' && !code.symbol(to)?.anonymous);
  const isDirect = (call: ChainCall): number => Number(call.kind === 'call' && call.via === 'direct');
  return distinct(sure.sort((a, b) => isDirect(b) - isDirect(a)).map((call) => call.name));
}

function brokenImportsOf(code: CodeReader, file: string, uses: LibraryUse[]): BrokenImport[] {
  return code.imports(file).flatMap(({ specifier, line, target, typeOnly }): BrokenImport[] => {
    if (target.kind === 'missing' && !typeOnly) return [{ specifier, line, problem: 'missing' }];
    const isUndeclared = target.kind === 'package' && !target.declared;
    return isUndeclared && uses.some((use) => use.package === target.name)
      ? [{ specifier, line, problem: 'undeclared' }]
      : [];
  });
}

/** What top-level code does to a variable is set-up, and what tests do never happens in use. */
function stateOf(code: CodeReader, variable: StoredSymbol, reader: StoredSymbol): StateUse[] {
  const writers = code
    .edgesTo(variable.id)
    .filter((edge) => edge.kind === 'reference' && edge.via === 'write')
    .flatMap((edge) => code.symbol(edge.from) ?? [])
    .filter((writer) => isFunctionKind(writer.kind) && !writer.isTest)
    .map((writer) =>
      [...code.outwards(writer)].some(({ id }) => id === reader.id) ? reader.id : code.ownerOf(writer).id,
    );
  return writers.length > 0 ? [{ variable: declare(code, variable), writers: distinct(writers) }] : [];
}

/** The lines of top-level code that hand the function to a library: its route, event or schedule. */
function registrationsOf(code: CodeReader, symbol: StoredSymbol): Declaration[] {
  if (symbol.anonymous) return leadInOf(code, symbol);
  const shortName = symbol.name.slice(symbol.name.lastIndexOf('.') + 1);
  return code
    .edgesTo(symbol.id)
    .filter((edge) => edge.kind === 'passed')
    .flatMap(({ from, line }): Declaration[] => {
      const module = code.symbol(from);
      if (module?.kind !== 'module' || module.isTest) return [];
      const { id, name, kind, file } = module;
      const source = code.linesOf(file, line, line).join('').trim();
      const isTelling =
        source.includes(shortName) && /\(.*['"`]/.test(source) && source.length <= LONGEST_CONSTANT_CHARS;
      return isTelling ? [{ id, name, kind, file, startLine: line, endLine: line, source }] : [];
    })
    .slice(0, MOST_REGISTRATIONS);
}

/** For a handler that is the last argument of a long top-level call, the lines before it: its path and middleware. */
export function leadInOf(code: CodeReader, { parent, startLine, file }: StoredSymbol): Declaration[] {
  const module = parent === undefined ? undefined : code.symbol(parent);
  if (module?.kind !== 'module') return [];
  const before = code.linesOf(file, Math.max(1, startLine - MOST_LEAD_IN_LINES), startLine - 1);
  const lines = before.slice(
    Math.max(
      0,
      before.findLastIndex((line) => !/^\s/.test(line)),
    ),
  );
  if (!/^\w.*\($/.test(lines[0] ?? '')) return [];
  const { id, name, kind } = module;
  return [
    { id, name, kind, file, startLine: startLine - lines.length, endLine: startLine - 1, source: lines.join('\n') },
  ];
}

function isPassed(type: StoredSymbol, { parameters, returnType }: Contract): boolean {
  const written = [...parameters.map((parameter) => parameter.type), returnType].join(' ');
  return isShortDeclaration(type) && written.split(/[^\p{ID_Continue}$]+/u).includes(type.name.split('.').at(-1) ?? '');
}

/** Named in capitals, as settings and limits are. Other module variables are mostly clients and components. */
function isNearbyConstant({ name, file, start, end }: StoredSymbol, readerFile: string): boolean {
  return file === readerFile && /^[A-Z][A-Z\d_]+$/.test(name) && end - start <= LONGEST_CONSTANT_CHARS;
}

function isVariable(symbol: StoredSymbol): boolean {
  return symbol.kind === 'variable';
}
