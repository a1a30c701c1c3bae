// The functions that outside code can call. Each is an entry point once, under its shortest name.
import type { Closure, FlowReader, Value } from '../../../flow/api.ts';
import type { Entry } from '../../../model/behaviour.ts';
import { moduleId } from '../../../model/symbols.ts';
import type { SymbolId } from '../../../model/symbols.ts';
import { handlerRow } from '../../engine/file-scan.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { CONVENTIONAL, ENTRIES, entryRow } from '../../engine/findings.ts';
import type { EntryDescription, HandlerRow, Join } from '../../engine/findings.ts';

/** As deep as `client.users.list`, under a namespace. */
const MAX_NAMES = 4;

export interface ApiFunction {
  label: string;
  file: string;
  line: number;
  handler: HandlerRow;
}

/** A file that something outside the project loads, and may use whatever it exports. */
export interface LoadedFile {
  file: string;
  clone: number;
  exports: SymbolId[];
}

export function loadedFile({ flow, path, module }: FileScan): LoadedFile {
  return { file: path, clone: module.frame.id, exports: [...flow.exportedSymbols(path).values()] };
}

export function exportedApi(file: FileScan): ApiFunction[] {
  return apiOf(file, file.flow.returned(file.module.frame), []);
}

export function apiOf(file: FileScan, values: readonly Value[], names: string[]): ApiFunction[] {
  const { flow } = file;
  const api: ApiFunction[] = [];
  const seen = new Set<Value>();
  const queue = values.map((value): [Value, string[]] => [value, names]);
  for (const [value, path] of queue) {
    if (seen.has(value) || value.kind === 'string' || value.kind === 'type') continue;
    // It stands for every value of a declared type, and holds what any of them does.
    if (value.kind === 'object' && value.standsFor) continue;
    seen.add(value);
    const closures = value.kind === 'class' ? [value.construct] : flow.closures(value);
    api.push(...closures.flatMap((closure) => apiFunction(file, closure, path) ?? []));
    if (value.kind === 'class') queue.push([value.prototype, path.length > 0 ? path : [value.name]]);
    for (const name of path.length < MAX_NAMES ? flow.fieldNames(value) : []) {
      if (/^[_#]/.test(name) && path.length > 0) continue;
      for (const member of membersOf(flow, value, name)) queue.push([member, [...path, name.replace(/^[gs]et /, '')]]);
    }
  }
  return api;
}

function apiFunction(file: FileScan, closure: Closure, path: string[]): ApiFunction | undefined {
  const handler = file.handler([closure]);
  const symbol = handler && file.flow.fn(handler.symbol)?.symbol;
  if (!handler || !symbol || symbol.hidden || handler.frames.length === 0) return undefined;
  const names = path.filter((name) => name !== 'default' && name !== 'prototype');
  const label = names.length > 0 && path[0] !== 'default' ? names.join('.') : symbol.name;
  return { label, file: symbol.file, line: symbol.startLine, handler: handlerRow(handler) };
}

/** An instance's fields also hold the callbacks and data that it was given, which are no part of its API. */
function membersOf(flow: FlowReader, value: Value, name: string): readonly Value[] {
  const members = flow.field(value, name);
  if (value.kind !== 'object' || value.shape !== 'instance') return members;
  // A method is one function. A field that may hold several is filled at run time.
  const functions = new Set(members.flatMap((member) => flow.closures(member)).map(({ fn }) => fn));
  if (functions.size > 0) return functions.size === 1 && [...functions][0]?.name === name ? members : [];
  return members.length === 1 ? members.filter((member) => member.kind === 'object') : [];
}

export class ApiEntries {
  readonly #found: Join;
  readonly #marks: Pick<Entry, 'isListed'>;
  readonly #kept: Set<SymbolId>;
  readonly #added = new Set<string>();

  constructor(found: Join, marks: Pick<Entry, 'isListed'> = {}) {
    this.#found = found;
    this.#marks = marks;
    this.#kept = new Set(found.rows(CONVENTIONAL));
  }

  /** A framework that has kept the module already knows better which of its exports are used. */
  keep({ file, exports }: LoadedFile): void {
    if (this.#kept.has(moduleId(file))) return;
    this.#kept.add(moduleId(file));
    for (const id of [moduleId(file), ...exports]) this.#found.keep(id);
  }

  /** Returns how many were new. */
  addFunctions(api: ApiFunction[], trigger: string, rule: string): number {
    const before = this.#added.size;
    for (const { label, file, line, handler } of api) {
      const identity = `${handler.symbol} ${handler.clones.join()}`;
      if (!this.#added.has(identity))
        this.#add({ category: 'public_export', label, trigger, line, rule }, file, handler);
      this.#added.add(identity);
    }
    return this.#added.size - before;
  }

  addProgram({ file, clone }: LoadedFile, label: string, rule: string): void {
    const handler = { symbol: moduleId(file), clones: [clone] };
    this.#add({ category: 'cli_command', label, trigger: `Running ${label}`, line: 1, rule }, file, handler);
  }

  #add(entry: EntryDescription, file: string, handler: HandlerRow): void {
    this.#found.emit(ENTRIES, { ...entryRow(entry, file, handler), ...this.#marks });
  }
}
