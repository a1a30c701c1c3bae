// What a server or watcher keeps between updates. The compiler starts again when a tsconfig or the installed packages
// change, or another process has updated the index. When a file comes or goes, imports are resolved again, but no
// unchanged file is parsed.
import { isDeepStrictEqual } from 'node:util';
import { CompilerSession, type SessionInput } from '../compiler/session.ts';
import { ChainMapError } from '../model/errors.ts';
import type { Changes } from './changes.ts';
import type { Kept } from './kept.ts';

type SessionFiles = Pick<SessionInput, 'paths' | 'overlays'>;

/** What one update leaves for the next: the compiler, and all that it knew of the index. */
export class WarmState {
  /** Absent during an update, so that one that fails leaves nothing to be trusted. */
  #last: { revision: string; kept: Kept } | undefined;
  #compiler: { session: CompilerSession; files: SessionFiles } | undefined;

  #idleWork: (() => void) | undefined;

  /** Starts an update. Another process may have written the index since, or the last update was rolled back. */
  async recall(revision: string | undefined): Promise<Kept | undefined> {
    const last = this.#last;
    this.#idleWork = undefined;
    this.#last = undefined;
    if (last && last.revision === revision) return last.kept;
    await this.close();
    return undefined;
  }

  /** A compiler that sees the tree after `changes`. Its process starts anew only if no file's facts hold. */
  async compilerFor(wanted: SessionInput, changes: Changes): Promise<CompilerSession> {
    const input = { ...wanted, isLongLived: true };
    const files = { paths: input.paths, overlays: input.overlays };
    const compiler = this.#compiler;
    if (compiler && !changes.factsOutdated) {
      try {
        if (resolvesAlike(compiler.files, files, changes)) compiler.session.refresh(changes.changed);
        else compiler.session = compiler.session.reopen(input);
        compiler.files = files;
        return compiler.session;
      } catch (error) {
        // Its process may have been killed while it was idle.
        if (!(error instanceof ChainMapError)) throw error;
      }
    }
    await this.close();
    this.#compiler = { session: CompilerSession.open(input), files };
    return this.#compiler.session;
  }

  /** Ends an update. */
  keep(revision: string, kept: Kept): void {
    this.#last = { revision, kept };
  }

  /** For work that the next job would otherwise have to do. It may never run. */
  whenIdle(work: (() => void) | undefined): void {
    this.#idleWork = work;
  }

  /** Between jobs, where that holds nobody up. */
  useIdleTime(): void {
    const work = this.#idleWork;
    this.#idleWork = undefined;
    try {
      work?.();
    } catch {
      // The next job starts anew, and reports the fault if it is still there.
      this.#last = undefined;
    }
  }

  /** Settles when the compiler's process has gone. */
  async close(): Promise<void> {
    this.#last = undefined;
    await this.closeCompiler();
  }

  async closeCompiler(): Promise<void> {
    const session = this.#compiler?.session;
    this.#compiler = undefined;
    this.#idleWork = undefined;
    await session?.closeAndWait();
  }
}

function resolvesAlike(before: SessionFiles, after: SessionFiles, changes: Changes): boolean {
  return (
    !changes.configsChanged &&
    !changes.otherFilesChanged &&
    changes.removed.length === 0 &&
    changes.added === 0 &&
    isDeepStrictEqual(before.paths, after.paths) &&
    isDeepStrictEqual(before.overlays, after.overlays)
  );
}
