import type { WorkingTree } from '../indexing/changes.ts';
import { readRevision } from '../store/revision.ts';
import type { Store } from '../store/store.ts';
import type { Usage } from '../usage/index.ts';
import { unreadStamp } from '../workspace/unread.ts';

/** Keeps what is known of the files that the index does not follow, for as long as they stay the same. */
export class Sight {
  #tree: WorkingTree | undefined;
  #kept: { version: string; usage: Usage } | undefined;

  readonly onScanned = (tree: WorkingTree): void => {
    this.#tree = tree;
  };

  /** Changes with any such file. */
  stamp(): string {
    const ignored = this.#kept?.usage.unread.files.filter(({ absence }) => absence === 'ignored') ?? [];
    return unreadStamp(this.#scanned, ignored);
  }

  async usage(store: Store): Promise<Usage> {
    const version = `${readRevision(store.index)} ${this.#scanned.settings.knownTools.join()} ${this.stamp()}`;
    const { Usage } = await import('../usage/index.ts');
    if (this.#kept?.version !== version) this.#kept = { version, usage: new Usage(store, this.#scanned) };
    return this.#kept.usage;
  }

  get #scanned(): WorkingTree {
    if (!this.#tree) throw new Error('The project was asked about before it was scanned.');
    return this.#tree;
  }
}
