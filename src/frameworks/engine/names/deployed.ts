// Hosts such as Firebase load a module, and deploy each of its exports under the export's name.
import type { Value } from '../../../flow/core/values.ts';
import { moduleId } from '../../../model/symbols.ts';
import { fieldNames, fieldValues } from '../objects.ts';
import { globPattern } from '../paths.ts';
import type { Recognition } from '../recognition.ts';
import { inert } from '../../libraries/inert.ts';

const INERT = globPattern(inert.packages ?? []);

/** It needs to know every module that the outside loads. What a library exports is its API, which has its own guard. */
export function pinDeployed(cx: Recognition, isOfLibrary: (file: string) => boolean): void {
  const seen = new Set<string>();
  const visit = (file: string): void => {
    const module = cx.solver.modules.get(file);
    if (!module || seen.has(file)) return;
    seen.add(file);
    for (const name of fieldNames(module.exports).filter((it) => it !== 'default')) {
      const symbol = cx.exportsOf(file).get(name);
      for (const value of fieldValues(module.exports, name)) {
        // `export * as billing from './billing'` deploys a group.
        if (value.kind === 'object' && value.shape === 'module' && value.frame) visit(value.frame.fn.unit.path);
        const maker = makerOf(value);
        if (symbol === undefined || maker === undefined) continue;
        // A function stays deployed when code imports it too. Any other value is then exported for that code.
        if (module.exports.fields?.get(name)?.read && !wrapsFunction(value)) continue;
        cx.pins.use(symbol, `${maker} makes it, and whatever loads ${file} may deploy it as "${name}"`);
      }
    }
  };
  for (const file of cx.solver.modules.keys())
    if (cx.conventional.has(moduleId(file)) && !isOfLibrary(file)) visit(file);
}

function makerOf(value: Value): string | undefined {
  if (value.kind !== 'library' || value.source !== 'package' || INERT.test(value.package)) return undefined;
  if (value.path.kind === 'member') return makerOf(value.path.of);
  return value.path.kind === 'result' ? value.package : undefined;
}

function wrapsFunction(value: Value): boolean {
  if (value.kind !== 'library' || value.path.kind !== 'result') return false;
  return value.package !== 'react' && value.path.call.site.targets.some(({ kind }) => kind === 'passed');
}
