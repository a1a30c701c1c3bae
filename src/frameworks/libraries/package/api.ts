import type { Closure, Value } from '../../../flow/core/values.ts';
import { RESULT_SLOT } from '../../../model/flow-facts.ts';
import type { SymbolRecord } from '../../../model/symbols.ts';
import { closuresOf, fieldNames, fieldValues } from '../../engine/objects.ts';
import type { Recognition } from '../../engine/recognition.ts';

/** As deep as `client.users.list`, under a namespace. */
const MAX_NAMES = 4;

/** Finds the functions that outside code can call, and makes each an entry point once, under its shortest name. */
export class PublicApi {
  readonly #cx: Recognition;
  readonly #rule: string;
  readonly #seen = new Set<Value>();
  readonly #added = new Set<string>();

  constructor(cx: Recognition, rule: string) {
    this.#cx = cx;
    this.#rule = rule;
  }

  addExportsOf(file: string, trigger: string): void {
    const module = this.#cx.solver.modules.get(file);
    const whole = module?.frame.cells[RESULT_SLOT]?.values ?? [];
    this.addValues(whole, [], trigger);
  }

  addValues(values: readonly Value[], names: string[], trigger: string): void {
    const queue = values.map((value): [Value, string[]] => [value, names]);
    for (const [value, path] of queue) {
      if (this.#seen.has(value) || value.kind === 'string' || value.kind === 'type') continue;
      // It stands for every value of a declared type, and holds what any of them does.
      if (value.kind === 'object' && value.standsFor) continue;
      this.#seen.add(value);
      for (const closure of value.kind === 'class' ? [value.construct] : closuresOf(value)) {
        this.#addEntry(closure, path, trigger);
      }
      if (value.kind === 'class') queue.push([value.prototype, path.length > 0 ? path : [value.name]]);
      for (const name of path.length < MAX_NAMES ? fieldNames(value) : []) {
        if (/^[_#]/.test(name) && path.length > 0) continue;
        for (const member of membersOf(value, name)) queue.push([member, [...path, name.replace(/^[gs]et /, '')]]);
      }
    }
  }

  #addEntry(closure: Closure, path: string[], trigger: string): void {
    const handler = this.#cx.handler([closure]);
    const symbol = handler && this.#symbol(handler.symbol);
    const frame = symbol && this.#cx.solver.modules.get(symbol.file)?.frame;
    if (!handler || !symbol || !frame || symbol.hidden || handler.frames.length === 0) return;
    const names = path.filter((name) => name !== 'default' && name !== 'prototype');
    const label = names.length > 0 && path[0] !== 'default' ? names.join('.') : symbol.name;
    const identity = `${symbol.id} ${handler.frames.map(({ id }) => id).join()}`;
    if (this.#added.has(identity)) return;
    this.#added.add(identity);
    const place = { frame, line: symbol.startLine };
    this.#cx.addEntry({ ...place, category: 'public_export', label, trigger, handler, rule: this.#rule });
  }

  #symbol(id: string): SymbolRecord | undefined {
    const fn = this.#cx.solver.program.functions.get(id);
    return fn?.unit.facts.symbols[fn.facts.symbol];
  }
}

/** An instance's fields also hold the callbacks and data that it was given, which are no part of its API. */
function membersOf(value: Value, name: string): readonly Value[] {
  const members = fieldValues(value, name);
  if (value.kind !== 'object' || value.shape !== 'instance') return members;
  // A method is one function. A field that may hold several is filled at run time.
  const functions = new Set(members.flatMap((member) => closuresOf(member)).map(({ fn }) => fn));
  if (functions.size > 0) return functions.size === 1 && [...functions][0]?.name === name ? members : [];
  return members.length === 1 ? members.filter((member) => member.kind === 'object') : [];
}
