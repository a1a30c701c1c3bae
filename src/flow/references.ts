// Links a file's names to their declarations: `reference` and `import` edges.
import type { Edge, Usage } from '../model/edges.ts';
import type { FileFacts } from '../model/facts.ts';
import { moduleId } from '../model/symbols.ts';
import { meant } from './names/meanings.ts';
import type { Meaning } from './names/meanings.ts';
import type { NameIndex } from './names/name-index.ts';

const MUTATORS = new Set('set add delete clear push pop shift unshift splice sort reverse fill copyWithin'.split(' '));

/** Without duplicates. */
export function linkNames(file: FileFacts, names: NameIndex): Edge[] {
  return [...importEdges(file, names), ...referenceEdges(file, names)];
}

function importEdges(file: FileFacts, names: NameIndex): Edge[] {
  const edges = new Map<string, Edge>();
  for (const { target, line, typeOnly, lazy } of file.imports) {
    if (target.kind !== 'file' || !names.has(target.file)) continue;
    const via = typeOnly ? 'type' : lazy ? 'lazy' : 'direct';
    const edge: Edge = { from: moduleId(file.path), to: moduleId(target.file), kind: 'import', line, via };
    edges.set(`${line} ${via} ${target.file}`, edge);
  }
  return [...edges.values()];
}

function referenceEdges(file: FileFacts, names: NameIndex): Edge[] {
  const targets = names.targetsOf(file);
  const edges: Edge[] = [];
  // References come in source order, so a duplicate is among the last few edges.
  let onLine = new Set<string>();
  for (const [fromIndex, target, line, usage] of file.names.references) {
    const from = file.symbols[fromIndex]?.id;
    if (from === undefined) continue;
    for (const found of meant(targets[target] ?? [], usage)) {
      const to = found.id;
      const via = usageOf(found, usage);
      if (found.kind === 'module' && via === 'import') continue;
      if (line !== edges.at(-1)?.line) onLine = new Set();
      const key = `${fromIndex} ${via} ${to}`;
      if (!onLine.has(key)) edges.push({ from, to, kind: 'reference', line, via });
      onLine.add(key);
    }
  }
  return edges;
}

/** Calling a member of a symbol only reads the symbol, unless the method is one that changes a collection. */
function usageOf({ kind, rest }: Meaning, usage: Usage): Usage {
  const last = rest.at(-1);
  if (usage !== 'call' || last === undefined) return usage;
  if (kind === 'function' && rest.length === 1 && (last === 'call' || last === 'apply')) return 'call';
  const holdsState = kind === 'variable' || rest.length > 1;
  return holdsState && MUTATORS.has(last) ? 'write' : 'read';
}
