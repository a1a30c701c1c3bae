import type { ImportFact } from '../../model/facts.ts';
import type { Surface } from '../../model/surface.ts';
import { importFacts } from '../names/facts.ts';
import { surfaceOf } from '../names/surface.ts';
import { readNames } from '../names/walk.ts';
import { Fingerprints } from '../symbols/fingerprint.ts';
import { buildSymbolTable } from '../symbols/table.ts';
import type { ProjectState } from './state.ts';

/** What other files' types can see of a script, as the index would have it. */
export function surfaceIn(state: ProjectState, path: string): { surface: Surface; imports: ImportFact[] } {
  const { source } = state.file(path);
  const resolve = (specifiers: string[]): ImportFact['target'][] => specifiers.map((it) => state.resolve(path, it));
  const file = { path, source, resolve };
  const table = buildSymbolTable(source, path);
  const names = readNames(source, table);
  return {
    surface: surfaceOf(file, table, names, new Fingerprints(source, path, table)),
    imports: importFacts(file, names),
  };
}
