// What every edit asks of the index, kept until that is updated.
import type { ImportFact } from '../../model/facts.ts';
import type { Settings } from '../../model/settings.ts';
import { perRevision } from '../../store/revision.ts';
import type { Store } from '../../store/store.ts';
import { Usage } from '../../usage/index.ts';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import { unreadStamp } from '../../workspace/unread.ts';

export const indexedImports = perRevision(
  ({ graph }): ReadonlyMap<string, readonly ImportFact[]> =>
    new Map(graph.files().map(({ path }) => [path, graph.imports(path)])),
);

const usages = perRevision((): { last?: { stamp: string; usage: Usage } } => ({}));

/** The files that the index does not follow can change without an update. */
export function indexedUsage(store: Store, scan: WorkspaceScan & { settings: Settings }): Usage {
  const kept = usages(store);
  const ignored = kept.last?.usage.unread.files.filter(({ absence }) => absence === 'ignored') ?? [];
  const stamp = `${scan.settings.knownTools.join()} ${unreadStamp(scan, ignored)}`;
  if (kept.last?.stamp !== stamp) kept.last = { stamp, usage: new Usage(store, scan) };
  return kept.last.usage;
}
