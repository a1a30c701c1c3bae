import type { WorkingTree } from '../indexing/changes.ts';
import { readRevision } from '../store/revision.ts';
import type { Store } from '../store/store.ts';
import type { Usage } from '../usage/index.ts';
import { unreadStamp } from '../workspace/unread.ts';

/** Keeps what is known of the files that the index does not follow, for as long as they stay the same. */
export class Sight {
  #tree: WorkingTree | undefined;
  #kept: { version: string; stamp: string; usage: Usage } | undefined;
  #stamp: string | undefined;

  readonly onScanned = (tree: WorkingTree): void => {
    this.#tree = tree;
    this.#stamp = undefined;
  };

  /** Changes with any such file. It is taken once after each scan. */
  stamp(): string {
    const ignored = this.#kept?.usage.unread.files.filter(({ absence }) => absence === 'ignored') ?? [];
    return (this.#stamp ??= unreadStamp(this.scanned, ignored));
  }

  async usage(store: Store): Promise<Usage> {
    const version = `${readRevision(store.index)} ${this.scanned.settings.knownTools.join()}`;
    const stamp = this.stamp();
    const { Usage } = await import('../usage/index.ts');
    const kept = this.#kept?.stamp === stamp ? this.#kept : undefined;
    this.#kept =
      kept?.version === version ? kept : { version, stamp, usage: new Usage(store, this.scanned, kept?.usage) };
    return this.#kept.usage;
  }

  /** The scan of the last update. */
  get scanned(): WorkingTree {
    if (!this.#tree) throw new Error('The project was asked about before it was scanned.');
    return this.#tree;
  }
}
