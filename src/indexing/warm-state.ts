import { isDeepStrictEqual } from 'node:util';
import { CompilerSession, type SessionInput } from '../compiler/session.ts';
import { ChainMapError } from '../model/errors.ts';
import type { Changes } from './changes.ts';
import type { Kept } from './kept.ts';

/** What one update leaves for the next: the compiler, and all that it knew of the index. */
export class WarmState {
  /** Absent during an update, so that one that fails leaves nothing to be trusted. */
  #last: { revision: string; kept: Kept } | undefined;
  #compiler: { session: CompilerSession; input: SessionInput } | undefined;

  /** Starts an update. Another process may have written the index since, or the last update was rolled back. */
  async recall(revision: string | undefined): Promise<Kept | undefined> {
    const last = this.#last;
    this.#last = undefined;
    if (last && last.revision === revision) return last.kept;
    await this.close();
    return undefined;
  }

  /** A compiler that sees the tree after `changes`. It starts anew unless only the text of sources has changed. */
  async compilerFor(input: SessionInput, changes: Changes): Promise<CompilerSession> {
    if (this.#compiler && resolvesAlike(this.#compiler.input, input, changes)) {
      try {
        this.#compiler.session.refresh(changes.changed);
        return this.#compiler.session;
      } catch (error) {
        // Its process may have been killed while it was idle.
        if (!(error instanceof ChainMapError)) throw error;
      }
    }
    await this.close();
    this.#compiler = { session: CompilerSession.open({ ...input, isLongLived: true }), input };
    return this.#compiler.session;
  }

  /** Ends an update. */
  keep(revision: string, kept: Kept): void {
    this.#last = { revision, kept };
  }

  /** Settles when the compiler's process has gone. */
  async close(): Promise<void> {
    const session = this.#compiler?.session;
    this.#last = undefined;
    this.#compiler = undefined;
    await session?.closeAndWait();
  }
}

function resolvesAlike(before: SessionInput, after: SessionInput, changes: Changes): boolean {
  return (
    !changes.configsChanged &&
    !changes.otherFilesChanged &&
    changes.removed.length === 0 &&
    before.scan.files.length === after.scan.files.length &&
    isDeepStrictEqual(before.paths, after.paths) &&
    isDeepStrictEqual(before.overlays, after.overlays)
  );
}
