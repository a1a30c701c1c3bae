import type { LibraryCall } from '../../../flow/api.ts';
import { inert } from '../../libraries/inert.ts';
import type { FileScan } from '../file-scan.ts';
import { globPattern } from '../paths.ts';

/** Whatever the package, these only show or record what they are given. */
const REPORTING =
  /^(?:log|debug|trace|verbose|info|warn|warning|error|fatal|inspect|stringify|capture\w+|set(?:Extras?|Tags?|Context|User|Attributes?)|addBreadcrumb|\w*Span|\w*Logger)$/;

const INERT = globPattern(inert.packages ?? []);

export function isInert(name: string): boolean {
  return INERT.test(name);
}

/** The package that a call goes to, if no rule says what it does with its arguments. */
export function unknownPackageOf({ flow, project }: FileScan, call: LibraryCall): string | undefined {
  const { site } = call;
  const callee = flow.callees(call).find((it) => it.source === 'package' && !project.modelledPackages.has(it.package));
  if (!callee || flow.callsProject(site) || REPORTING.test(site.fact.name ?? site.fact.text)) return undefined;
  return callee.package;
}
