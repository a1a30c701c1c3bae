// Finds the functions that a framework takes from a file, and notes that it uses them.
import { libraryMember } from '../../../flow/api.ts';
import type { FlowBuilder, FlowReader, Value } from '../../../flow/api.ts';
import { nameOfId } from '../../../model/symbols.ts';
import { makerOf } from '../../engine/calls.ts';
import type { FileScan, Place } from '../../engine/file-scan.ts';
import { listOf } from '../../engine/paths.ts';
import type { Slot } from '../../engine/sources.ts';
import { firstLine } from '../routing/responses.ts';
import type { Role, Run } from './rows.ts';

/** What a run finds in one file. */
export interface Found {
  /** The export, with any fields, such as `actions.save`. */
  name: string;
  /** The parts of that which a `*` stands for, or else its last. */
  key: string;
  /** One for each step. A slot is empty if what is exported cannot be followed. */
  slots: Slot[];
}

export function runsOf({ answers = [], wraps = [], middleware = [], hooks = [] }: Role): Run[] {
  return [...answers, ...wraps, ...middleware, ...hooks];
}

export function foundBy(file: FileScan, run: Run, path: string): Found[] {
  if (!run.pick) return exportedBy(file.flow, run, path);
  const [slots, name] = [run.pick(file, path), run.name ?? 'default'];
  return slots.length > 0 ? [{ name, key: name, slots }] : [];
}

function exportedBy(flow: FlowReader, run: Run, path: string): Found[] {
  const exports = flow.module(path)?.exports;
  const found = listOf(run.export).map((written) => {
    const parts = written.split('.');
    return fieldsAt(flow, listOf(exports), parts, []).map(({ names, slots }) => {
      const key = names.slice(parts.indexOf('*')).join('.');
      return { name: names.join('.'), key, slots };
    });
  });
  return found.find((each) => each.length > 0) ?? [];
}

function fieldsAt(
  flow: FlowReader,
  values: Slot,
  [wanted, ...rest]: string[],
  passed: string[],
): { names: string[]; slots: Slot[] }[] {
  if (wanted === undefined) {
    const slots = values.length === 0 ? [[]] : flow.flatten(values).flatMap((slot) => functionsIn(flow, slot));
    return slots.length > 0 ? [{ names: passed, slots }] : [];
  }
  const names = new Set(values.flatMap((value) => flow.fieldNames(value)));
  return (wanted === '*' ? [...names] : names.has(wanted) ? [wanted] : []).flatMap((name) => {
    const fields = values.flatMap((value) => (value.kind === 'library' ? [] : flow.field(value, name)));
    return fieldsAt(flow, fields, rest, [...passed, name]);
  });
}

/** A class is a component, and stands for its `render`. */
function functionsIn(flow: FlowReader, slot: Slot): Slot[] {
  const values = slot
    .flatMap((value) => (value.kind === 'class' ? [value, ...flow.field(value.prototype, 'render')] : [value]))
    .filter(({ kind }) => kind !== 'object' && kind !== 'string');
  return values.length > 0 ? [values] : [];
}

/** Gives each function of the role a frame of its own, as each use of a wrapper needs, and its arguments. */
export function runExports(flow: FlowBuilder, library: string, path: string, role: Role): void {
  const { read } = flow;
  for (const run of runsOf(role)) {
    for (const value of exportedBy(read, run, path).flatMap(({ slots }) => slots.flat())) {
      for (const closure of read.closures(value)) {
        run.given?.forEach((given, position) => {
          const values = typeof given === 'string' ? flow.constant(valueAt(flow, library, given)) : given?.(flow);
          if (values) flow.supply(closure, position, values);
        });
        if (!makerOf(value) && !read.outsideFrame(closure)) flow.callFromOutside(closure);
      }
    }
  }
}

/** The value at a path such as `<next>.NextApiResponse#`, which is the same for all of a library's files. */
function valueAt(flow: FlowBuilder, library: string, path: string): Value {
  const [, specifier = '', steps = ''] = /^<(.*?)>(.*)/.exec(path) ?? [];
  const names = steps.replaceAll('#', '.prototype').split('.').filter(Boolean);
  return names.reduce((value, name) => libraryMember(value, name) ?? value, flow.sharedPackage(library, specifier));
}

export function placeOf(flow: FlowReader, path: string, { name, slots }: Found): Place | undefined {
  const module = flow.module(path);
  if (!module) return undefined;
  const closures = slots.flat().flatMap((value) => flow.closures(value));
  const own = closures.find(({ fn }) => fn.unit === module.unit);
  const declared = module.unit.facts.symbols.find((symbol) => symbol.name === name);
  return { frame: module.frame, line: declared?.startLine ?? (own ? firstLine(own) : 1) };
}

/** The framework loads the file, and uses the exports that its role names. */
export function keepExports(file: FileScan, library: string, role: Role): void {
  const { flow, path } = file;
  const [self] = file.unit.facts.symbols;
  const written = [...runsOf(role).flatMap((run) => listOf(run.export)), ...(role.reads ?? [])];
  const names = new Set(written.map((name) => name.replace(/\..*/, '')));
  if (self) file.keep(self.id);
  if (self && !names.has('*')) file.pin(self.id, `${library} finds it by its path`);
  for (const [name, symbol] of flow.exportedSymbols(path)) {
    if (!names.has(name) && !names.has('*')) continue;
    file.keep(symbol);
    if (name !== 'default' && names.has(name) && nameOfId(symbol) === name)
      file.pin(symbol, `${library} reads the export "${name}" of ${path}`);
  }
  for (const { name, key, slots } of written.flatMap((one) => exportedBy(flow, { export: one }, path))) {
    for (const value of slots.flat()) {
      if (value.kind === 'class') file.keep(value.id);
      for (const { fn } of flow.closures(value)) {
        file.keep(fn.id);
        if (name !== key && nameOfId(fn.id).endsWith(`.${key}`)) file.pin(fn.id, `${library} finds it as "${key}"`);
      }
    }
  }
}
