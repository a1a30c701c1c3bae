// Hosts such as Firebase load a module, and deploy each of its exports under the export's name.
import type { FlowReader, Value } from '../../../flow/api.ts';
import { moduleId } from '../../../model/symbols.ts';
import type { SymbolId } from '../../../model/symbols.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { CONVENTIONAL, rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { isInert } from '../../engine/names/unknown-packages.ts';

interface Deployable {
  file: string;
  exports: { name: string; symbol: SymbolId; maker: string }[];
  /** `export * as billing from './billing'` deploys a group. */
  groups: string[];
}

const DEPLOYABLE = rowKind<Deployable>('package/deployable');

export function scanDeployable(file: FileScan): void {
  const { flow, path, module } = file;
  const row: Deployable = { file: path, exports: [], groups: [] };
  for (const name of flow.fieldNames(module.exports).filter((it) => it !== 'default')) {
    for (const value of flow.field(module.exports, name)) {
      if (value.kind === 'object' && value.shape === 'module' && value.frame) row.groups.push(value.frame.fn.unit.path);
      const maker = makerOf(value);
      // A function stays deployed when code imports it too. Any other value is then exported for that code.
      if (maker === undefined || (flow.ownField(module.exports, name)?.read && !wrapsFunction(flow, value))) continue;
      const symbol = flow.exportedSymbols(path).get(name);
      if (symbol !== undefined) row.exports.push({ name, symbol, maker });
    }
  }
  if (row.exports.length + row.groups.length > 0) file.emit(DEPLOYABLE, row);
}

/** It needs to know every module that the outside loads. What a library exports is its API, which has its own guard. */
export function pinDeployed(found: Join, isOfLibrary: (file: string) => boolean): void {
  const kept = new Set(found.rows(CONVENTIONAL));
  const byFile = new Map(found.rows(DEPLOYABLE).map((row) => [row.file, row]));
  const loaded = new Set([...byFile.keys()].filter((file) => kept.has(moduleId(file)) && !isOfLibrary(file)));
  for (const file of loaded) {
    for (const group of byFile.get(file)?.groups ?? []) loaded.add(group);
    for (const { name, symbol, maker } of byFile.get(file)?.exports ?? [])
      found.pin(symbol, `${maker} makes it, and whatever loads ${file} may deploy it as "${name}"`);
  }
}

function makerOf(value: Value): string | undefined {
  if (value.kind !== 'library' || value.source !== 'package' || isInert(value.package)) return undefined;
  if (value.path.kind === 'member') return makerOf(value.path.of);
  return value.path.kind === 'result' ? value.package : undefined;
}

function wrapsFunction(flow: FlowReader, value: Value): boolean {
  if (value.kind !== 'library' || value.path.kind !== 'result') return false;
  return value.package !== 'react' && flow.targets(value.path.call.site).some(({ kind }) => kind === 'passed');
}
