// A package that is given an instance may call any of its public methods.
import type { Value } from '../../../flow/api.ts';
import type { FileScan } from '../../engine/file-scan.ts';

/** A class may have many instances with many members, and most replays of its file leave those as they were. */
export function scanHandedOut(file: FileScan): void {
  if (file.flow.handedOut(file.path).length > 0) file.part(keepMethods, file.module, keepMethods);
}

function keepMethods(file: FileScan): void {
  const { flow } = file;
  const owners = new Set<Value | undefined>();
  const members = new Set<Value>();
  for (const instance of flow.handedOut(file.path)) {
    // The instances of one class inherit the same methods.
    const names = owners.has(instance.owner) ? flow.ownFieldNames(instance) : flow.fieldNames(instance);
    owners.add(instance.owner);
    for (const name of names) for (const member of flow.field(instance, name)) members.add(member);
  }
  for (const member of members) {
    const symbol = member.kind === 'closure' && !member.fn.unit.isTest ? member.fn.symbol : undefined;
    if (symbol && !symbol.hidden && symbol.kind !== 'function' && symbol.kind !== 'class') file.keep(symbol.id);
  }
}
