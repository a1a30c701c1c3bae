// What an import, a `require` and a global name evaluate to.
import type { ImportTarget } from '../../model/facts.ts';
import { RESULT_SLOT, THIS_SLOT } from '../../model/flow-facts.ts';
import type { Unit } from '../core/program.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { LibraryValue } from '../core/values.ts';
import { opened } from './frames.ts';
import { addParent, defined, field, load } from './heap.ts';
import { jsonModule } from './json.ts';

export const GLOBAL_OBJECT = /^(?:globalThis|global|window|self)$/;
const MISSING: ImportTarget = { kind: 'missing' };

export function layOutModule(s: Solver, unit: Unit): void {
  const module = s.module(unit.path);
  if (!module) return;
  const { exports } = module;
  const frame = opened(s, module.frame);
  const { format } = unit.facts.flow;
  s.net.add(frame.slot(THIS_SLOT), exports);
  const required = frame.slot(RESULT_SLOT);
  s.net.add(required, exports);
  if (format === 'script') addParent(s, s.scripts, exports);
  if (format !== 'commonjs') return;
  // Importing a CommonJS module gives `module.exports` as the default, and its fields by name.
  s.net.watch(required, (value) => addParent(s, exports, value));
  s.net.connect(required, defined(s, exports, 'default'));
}

export function importModule(
  s: Solver,
  from: Unit,
  specifier: string,
  style: 'import' | 'require',
  to: Cell | undefined,
): void {
  const target = from.imports.get(specifier) ?? MISSING;
  const data = target.kind === 'asset' ? jsonModule(s, s.readJson?.(from.path, specifier), style) : undefined;
  if (data) return s.net.add(to, data);
  if (target.kind !== 'file') return s.net.add(to, packageValue(s, specifier, target));
  const module = s.module(target.file);
  if (!module) return;
  if (style === 'require') s.net.connect(module.frame.slot(RESULT_SLOT), to);
  else s.net.add(to, module.exports);
}

export function packageValue(s: Solver, written: string, target: ImportTarget): LibraryValue {
  const specifier = (target.kind === 'package' && target.meaning) || written;
  const name = target.kind === 'package' ? target.name : specifier;
  // `fs` and `node:fs` are one module.
  const canonical = name.startsWith('node:') && !specifier.startsWith('node:') ? `node:${specifier}` : specifier;
  const key = `${target.kind} ${canonical} ${name}`;
  let value = s.packages.get(key);
  if (!value) {
    const source = target.kind === 'missing' ? 'missing' : 'package';
    s.packages.set(
      key,
      (value = new LibraryValue(s.commons, { kind: 'import', specifier: canonical }, { source, package: name })),
    );
  }
  return value;
}

export function loadGlobal(s: Solver, from: Unit, name: string, to: Cell | undefined): void {
  if (from.isTestSetup && GLOBAL_OBJECT.test(name)) {
    // It reads the real globals through this object, and keeps its replacements to itself.
    const own = s.object('object', undefined, from);
    addParent(s, own, s.globals);
    return s.net.add(to, own);
  }
  if (name === 'globalThis' || name === 'global') return s.net.add(to, s.globals);
  load(s, s.globals, name, to);
  if (s.program.uses.has('scripts')) s.net.connect(field(s, s.scripts, name), to);
}
