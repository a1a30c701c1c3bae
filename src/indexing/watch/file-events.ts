import { isDeepStrictEqual } from 'node:util';
import type { AsyncSubscription, BackendType } from '@parcel/watcher';
import { escapeRegExp } from '../../model/plain-text.ts';
import type { Folders } from './ignored-trees.ts';

/** Named, since the default is to look for a Watchman service first. */
const BACKENDS: Partial<Record<NodeJS.Platform, BackendType>> = {
  linux: 'inotify',
  darwin: 'fs-events',
  win32: 'windows',
};

/** These are large, and may appear at any time. */
const ALWAYS_IGNORED = /(?:^|[\\/])(?:node_modules|\.git|\.chain-map)(?:[\\/]|$)/;

export interface FileListener {
  /** The paths are absolute. */
  onEvents: (paths: string[]) => void;
  onFailure: (error: Error) => void;
}

/** The operating system's word that files have changed. */
export class FileEvents {
  readonly #root: string;
  readonly #listener: FileListener;
  #subscription: AsyncSubscription | undefined;
  #folders: Folders | undefined;

  constructor(root: string, listener: FileListener) {
    this.#root = root;
    this.#listener = listener;
  }

  /**
   * Returns true if it had to subscribe anew, during which events are lost. New folders need that too: on Linux, one that
   * is moved in or made along with its parent is not heard from.
   */
  async follow(folders: Folders): Promise<boolean> {
    if (isDeepStrictEqual(this.#folders, folders)) return false;
    await this.stop();
    const { default: watcher } = await import('@parcel/watcher');
    const { onEvents, onFailure } = this.#listener;
    this.#subscription = await watcher.subscribe(
      this.#root,
      (error, events) => (error ? onFailure(error) : onEvents(events.map(({ path }) => path))),
      { backend: BACKENDS[process.platform], ignore: [ALWAYS_IGNORED, ...folders.ignored.map(toPattern)] },
    );
    this.#folders = folders;
    return true;
  }

  /** Makes the next `follow` subscribe anew. */
  distrust(): void {
    this.#folders = undefined;
  }

  async stop(): Promise<void> {
    const subscription = this.#subscription;
    this.#subscription = undefined;
    this.#folders = undefined;
    // It fails only where the watcher has already gone.
    await subscription?.unsubscribe().catch(() => undefined);
  }
}

/** A path is quicker to match, but one such as `app/[id]/out` would be read as a glob. */
function toPattern(folder: string): string | RegExp {
  const path = folder.slice(0, -1);
  if (!/[!()*?[\\\]{|}]/.test(path)) return path;
  const steps = path.split('/').map(escapeRegExp);
  return new RegExp(`^${steps.join('[\\\\/]')}(?:[\\\\/]|$)`);
}
