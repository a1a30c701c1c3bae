// A package that is given an instance may call any of its public methods.
import type { FlowReader, ObjectValue, Value } from '../../../flow/api.ts';
import type { SymbolId } from '../../../model/symbols.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';

/** Enough for `use({ plugins: [{ value: new Plugin() }] })`. */
const MAX_DEPTH = 3;

/** Many files hand out the same class, so they only name it, and its own file lists its methods. */
const HANDED_CLASSES = rowKind<string>('package/handed classes');
const CLASS_METHODS = rowKind<{ owner: string; methods: SymbolId[] }>('package/class methods');

export function scanHandedOut(file: FileScan): void {
  const { flow } = file;
  const depths = new Map<Value, number>();
  function visit(value: Value, depth: number): void {
    if (value.kind !== 'object' || value.standsFor || (depths.get(value) ?? Infinity) <= depth) return;
    depths.set(value, value.shape === 'instance' ? 0 : depth);
    if (value.shape === 'instance') return handOut(file, value);
    if (depth < MAX_DEPTH) for (const parts of flow.parts(value)) for (const part of parts) visit(part, depth + 1);
  }
  for (const call of file.libraryCalls) {
    if (!flow.callees(call).some(({ source }) => source === 'package')) continue;
    for (const cell of call.args.cells) for (const value of flow.values(cell)) visit(value, 0);
  }
  // What a function returns goes outside too, if the project never calls it.
  for (const frame of file.frames) {
    if (frame.closure && !flow.isCalled(frame.fn)) for (const value of flow.returned(frame)) visit(value, MAX_DEPTH);
  }
  for (const owner of file.classes) {
    if (flow.instances(owner).length === 0) continue;
    file.emit(CLASS_METHODS, { owner: file.idOf(owner), methods: publicMethods(flow, owner.prototype) });
  }
}

function handOut(file: FileScan, instance: ObjectValue): void {
  const { flow } = file;
  const owner = instance.owner?.kind === 'class' ? instance.owner : undefined;
  if (owner) file.emit(HANDED_CLASSES, file.idOf(owner));
  const own = flow.ownFieldNames(instance).filter((name) => flow.ownField(instance, name)?.written);
  const others = flow.parents(instance).filter((parent) => parent !== owner?.prototype);
  const methods = [...publicMethods(flow, instance, own), ...others.flatMap((parent) => publicMethods(flow, parent))];
  for (const id of methods) file.keep(id);
}

function publicMethods(flow: FlowReader, holder: Value, names = flow.fieldNames(holder)): SymbolId[] {
  const ids: SymbolId[] = [];
  for (const name of names) {
    for (const member of flow.field(holder, name)) {
      const symbol = member.kind === 'closure' && !member.fn.unit.isTest ? member.fn.symbol : undefined;
      if (symbol && !symbol.hidden && symbol.kind !== 'function' && symbol.kind !== 'class') ids.push(symbol.id);
    }
  }
  return ids;
}

export function keepHandedOut(found: Join): void {
  const handed = new Set(found.rows(HANDED_CLASSES));
  for (const { owner, methods } of found.rows(CLASS_METHODS)) {
    for (const id of handed.has(owner) ? methods : []) found.keep(id);
  }
}
