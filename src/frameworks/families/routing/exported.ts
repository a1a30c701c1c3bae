// For frameworks that find routes and hooks by the paths of files and the names of their exports.
import type { FlowReader, Module, Value } from '../../../flow/api.ts';
import type { FileScan, Place } from '../../engine/file-scan.ts';
import { joinPaths } from './labels.ts';
import { firstLine } from './responses.ts';
import { addRoute } from './routers.ts';

/** The URL that folders such as `[id]`, `[...rest]` and `[[...rest]]` stand for. */
export function urlOf(segments: string[]): string {
  return joinPaths(...segments)
    .replace(/\/\[\[\.\.\..*?\]\]/, '{/*}')
    .replace(/\[\.\.\..*?\]/, '*')
    .replace(/\[(.*?)\]/g, ':$1')
    .replace(/%5F/gi, '_');
}

/** What may be a function. */
export function exportedAs(flow: FlowReader, { exports }: Module, name: string): readonly Value[] {
  return flow.field(exports, name).filter(({ kind }) => kind !== 'object' && kind !== 'string');
}

/** An export that is named as a method answers it. The default export answers all. */
export function addExportedRoute(file: FileScan, router: string, name: string, path: string, rule: string): void {
  const values = exportedAs(file.flow, file.module, name);
  if (values.length === 0 && (name === 'default' || !file.flow.fieldNames(file.module.exports).includes(name))) return;
  const method = name === 'default' ? 'ALL' : name;
  addRoute(file, router, { ...placeOfExport(file, name, values), path, method, steps: [values], rule });
}

export function placeOfExport({ flow, unit, module }: FileScan, name: string, values: readonly Value[]): Place {
  const own = values.flatMap((value) => flow.closures(value)).find(({ fn }) => fn.unit === unit);
  const line = unit.facts.symbols.find((symbol) => symbol.name === name)?.startLine ?? (own ? firstLine(own) : 1);
  return { frame: module.frame, line };
}

/** The framework loads the file, and may use whatever it exports, and these `statics` of those. */
export function keepExports(file: FileScan, statics: string[]): void {
  const { flow, module } = file;
  const [self, ...symbols] = file.unit.facts.symbols;
  if (self) file.keep(self.id);
  for (const symbol of symbols) if (symbol.exported && symbol.parent === self?.id) file.keep(symbol.id);
  for (const value of flow.fieldNames(module.exports).flatMap((name) => exportedAs(flow, module, name))) {
    if (value.kind === 'class') file.keep(value.id);
    const members = value.kind === 'library' ? [] : statics.flatMap((name) => flow.field(value, name));
    for (const { fn } of [value, ...members].flatMap((one) => flow.closures(one))) file.keep(fn.id);
  }
}
