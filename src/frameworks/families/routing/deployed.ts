// For hosts that load a file and call its exports.
import type { Value } from '../../../flow/api.ts';
import type { FileScan, Place } from '../../engine/file-scan.ts';
import { firstLine } from './responses.ts';

/** The host loads `path`, and calls its export `name`. */
export function pinExport(file: FileScan, path: string, name: string, reason: string): void {
  const symbols = file.flow.unit(path)?.facts.symbols ?? [];
  if (symbols[0]) file.keep(symbols[0].id);
  const named = file.flow.exportedSymbols(path).get(name);
  const functions = file.flow.exported(path, name).flatMap((value) => (value.kind === 'closure' ? value.fn.id : []));
  const symbol = named ?? functions[0];
  if (symbol === undefined) return;
  file.keep(symbol);
  if (name !== 'default') file.pin(symbol, reason);
}

/** Where the first of the functions is written. */
export function placeOf({ flow, module }: FileScan, values: readonly Value[]): Place {
  const [closure] = values.flatMap((value) => flow.closures(value)).map((it) => flow.unwrapped(it));
  return closure ? { frame: closure.environment, line: firstLine(closure) } : { frame: module.frame, line: 1 };
}
