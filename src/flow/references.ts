// Links each file's names to their declarations: `reference` and `import` edges.
import { gather } from '../model/collections.ts';
import type { Edge, Usage } from '../model/edges.ts';
import type { FileFacts } from '../model/facts.ts';
import { moduleId } from '../model/symbols.ts';
import type { SymbolId, SymbolRecord } from '../model/symbols.ts';
import { SymbolFinder } from './names/symbol-finder.ts';
import type { FoundSymbol } from './names/symbol-finder.ts';

const MUTATORS = new Set('set add delete clear push pop shift unshift splice sort reverse fill copyWithin'.split(' '));

/** In the order of `files`, without duplicates. */
export function linkNames(files: FileFacts[]): Edge[] {
  const finder = new SymbolFinder(files);
  const paths = new Set(files.map(({ path }) => path));
  return gather(files, (file) => [...importEdges(file, paths), ...referenceEdges(file, finder)]);
}

/** Gives a file's exports by name, re-exports included. Where a value and a type share a name, the value has it. */
export function exportedSymbols(files: FileFacts[]): (file: string) => Map<string, SymbolId> {
  const finder = new SymbolFinder(files);
  return (file) => {
    const exported = new Map<string, SymbolId>();
    for (const [name, found] of finder.exportsOf(file)) {
      const symbol = meant(found, 'read').at(0)?.symbol;
      if (symbol) exported.set(name, symbol.id);
    }
    return exported;
  };
}

function importEdges(file: FileFacts, paths: Set<string>): Edge[] {
  const edges = new Map<string, Edge>();
  for (const { target, line, typeOnly, lazy } of file.imports) {
    if (target.kind !== 'file' || !paths.has(target.file)) continue;
    const via = typeOnly ? 'type' : lazy ? 'lazy' : 'direct';
    const edge: Edge = { from: moduleId(file.path), to: moduleId(target.file), kind: 'import', line, via };
    edges.set(`${line} ${via} ${target.file}`, edge);
  }
  return [...edges.values()];
}

function referenceEdges(file: FileFacts, finder: SymbolFinder): Edge[] {
  const targets = file.names.targets.map((path) => finder.find(file.path, path));
  const edges: Edge[] = [];
  // References come in source order, so a duplicate is among the last few edges.
  let onLine = new Set<string>();
  for (const [fromIndex, target, line, usage] of file.names.references) {
    const from = file.symbols[fromIndex]?.id;
    if (from === undefined) continue;
    for (const found of meant(targets[target] ?? [], usage)) {
      const to = found.symbol.id;
      const via = usageOf(found, usage);
      if (found.symbol.kind === 'module' && via === 'import') continue;
      if (line !== edges.at(-1)?.line) onLine = new Set();
      const key = `${fromIndex} ${via} ${to}`;
      if (!onLine.has(key)) edges.push({ from, to, kind: 'reference', line, via });
      onLine.add(key);
    }
  }
  return edges;
}

/** Of the symbols that share a name, those that this use means. */
function meant(found: FoundSymbol[], usage: Usage): FoundSymbol[] {
  if (found.length < 2 || usage === 'import' || usage === 'export') return found;
  const fitting = found.filter(({ symbol }) => (usage === 'type' ? isType(symbol) : isValue(symbol)));
  const inner = found.filter(({ inNamespace }) => inNamespace);
  if (inner.length > 0 && inner.length < found.length) return meant(inner, usage);
  return fitting.length > 0 ? fitting : found;
}

function isType({ kind }: SymbolRecord): boolean {
  return kind === 'interface' || kind === 'type' || kind === 'class' || kind === 'enum';
}

function isValue({ kind }: SymbolRecord): boolean {
  return kind !== 'interface' && kind !== 'type' && kind !== 'namespace';
}

/** Calling a member of a symbol only reads the symbol, unless the method is one that changes a collection. */
function usageOf({ symbol, rest }: FoundSymbol, usage: Usage): Usage {
  const last = rest.at(-1);
  if (usage !== 'call' || last === undefined) return usage;
  if (symbol.kind === 'function' && rest.length === 1 && (last === 'call' || last === 'apply')) return 'call';
  const holdsState = symbol.kind === 'variable' || rest.length > 1;
  return holdsState && MUTATORS.has(last) ? 'write' : 'read';
}
