import type { LibraryCall } from '../../../flow/core/frames.ts';
import type { Recognition } from '../recognition.ts';

/** Whatever the package, these only show or record what they are given. */
const REPORTING =
  /^(?:log|debug|trace|verbose|info|warn|warning|error|fatal|inspect|stringify|capture\w+|set(?:Extras?|Tags?|Context|User|Attributes?)|addBreadcrumb|\w*Span|\w*Logger)$/;

/** The package that a call goes to, if no rule says what it does with its arguments. */
export function unknownPackageOf(
  { modelledPackages }: Recognition,
  { callees, site }: LibraryCall,
): string | undefined {
  const callee = callees.find((it) => it.source === 'package' && !modelledPackages.has(it.package));
  return callee && !site.callsProject && !REPORTING.test(site.fact.name ?? site.fact.text) ? callee.package : undefined;
}
