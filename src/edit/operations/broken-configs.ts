import type { Family } from '../../compiler/editing/family.ts';
import type { Problem } from '../../model/edits.ts';
import type { Draft } from './draft.ts';

/** Without its tsconfig or manifest, a file's imports may lead astray and its package's entries are unknown. */
export function doubtsFromBrokenConfigs(
  { state }: Draft,
  { exporters, isMember, sites, strangers }: Family,
): Problem[] {
  if (exporters.length === 0 && !isMember) return [];
  return [...new Set([...sites, ...strangers].map((site) => site.file.path))]
    .flatMap((path) => state.layout.faultsAround(path))
    .filter(({ isBroken }) => isBroken)
    .map(({ file }) => ({ file, line: 1, message: 'it cannot be parsed, so uses that depend on it are not seen' }));
}
