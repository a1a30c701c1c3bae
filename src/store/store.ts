import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseError, throwIfCancelled } from '../model/errors.ts';
import { findLink, gitPlaces, linkRefusal, STATE_FOLDER, stateFolder } from '../workspace/places.ts';
import { BehaviourReader } from './behaviour-reader.ts';
import { type Database, hasReason, IN_MEMORY } from './database.ts';
import { GraphReader } from './graph-reader.ts';
import { fileNumber, type IndexFile, isGone, openIndexFile, replaceIndexFile } from './index-file.ts';
import { UserData } from './user-data.ts';
import { localUserFile, oneFile, settleUserFiles, type UserFiles } from './user-files.ts';

const INDEX_NAME = 'index.db';
const LOCK_POLL_MS = 25;
const LOCK_PATIENCE_MS = 15 * 60_000;

export interface LockOptions {
  signal?: AbortSignal;
  /** Called once, if another process holds the lock. */
  onWait?: () => void;
}

/** A project's databases: the derived index, which is disposable, and the user's data, which is not. */
export class Store {
  readonly graph: GraphReader = new GraphReader(this);
  readonly behaviour: BehaviourReader = new BehaviourReader(this);
  readonly #root: string;
  /** The index file that the caller chose. The user's data is then beside it. */
  readonly #chosen: string | undefined;
  readonly #warnings: string[] = [];
  #index: IndexFile;
  #user: Record<keyof UserFiles, UserData>;
  /** What the place of the user's data was decided on. */
  #circumstances = '';
  readonly #onClose: (() => void)[] = [];
  #closed = false;
  #lastTurn: Promise<unknown> = Promise.resolve();

  /** `db` is a path, relative to the working directory, or `:memory:`. Call `updateIndex` before reading. */
  static open(root: string, db?: string): Store {
    const chosen = db === undefined || db === IN_MEMORY ? db : path.resolve(db);
    return new Store(root, chosen === path.resolve(root, STATE_FOLDER, INDEX_NAME) ? undefined : chosen);
  }

  private constructor(root: string, chosen: string | undefined) {
    this.#root = path.resolve(root);
    this.#chosen = chosen;
    this.#index = openIndexFile(this.#findIndex());
    this.#user = this.#findUserData();
  }

  get indexPath(): string {
    return this.#index.db.path;
  }

  get userPath(): string {
    return this.#user.shared.path;
  }

  get isInDefaultPlace(): boolean {
    return this.#chosen === undefined;
  }

  /** Do not hold on to it: a damaged index is replaced. */
  get index(): Database {
    this.#requireOpen();
    return this.#index.db;
  }

  /** Chains and annotations. Created and migrated on first use. */
  get user(): Database {
    this.#requireOpen();
    return this.#user.shared.db;
  }

  /** What holds for this working tree alone. */
  get worktree(): UserData {
    this.#requireOpen();
    return this.#user.own;
  }

  /** Lets a reader avoid creating the user's database only to find it empty. */
  get hasUserData(): boolean {
    return this.#user.shared.exists;
  }

  /** Whether the index's file has been deleted or replaced since it was opened. */
  get isIndexGone(): boolean {
    return isGone(this.#index);
  }

  /** Call it between queries. It follows a deleted `.chain-map/`, a link that a checkout brought, or a `git init`. */
  follow(): void {
    // Opening the index would make the project's folder again.
    if (!fs.existsSync(this.#root)) return;
    const indexPath = this.#findIndex();
    if (indexPath !== this.indexPath || this.isIndexGone) {
      const index = openIndexFile(indexPath);
      this.index.close();
      this.#index = index;
    }
    if (!this.isInDefaultPlace || this.#circumstances === this.#describeCircumstances()) return;
    this.#closeUserData();
    this.#user = this.#findUserData();
  }

  /** What the user should hear about their data, once. */
  takeWarnings(): string[] {
    return this.#warnings.splice(0);
  }

  /** Runs synchronous reads against one snapshot of the index. */
  read<T>(work: () => T): T {
    return this.index.snapshot(work);
  }

  /** Runs `work` after the work queued before it, since one connection can hold only one transaction. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#lastTurn.then(work);
    this.#lastTurn = result.catch(() => undefined);
    return result;
  }

  /** Runs `work` in one write transaction on the index, once no other process has one. Readers are never blocked. */
  async write<T>(work: () => Promise<T>, options: LockOptions = {}): Promise<T> {
    this.#refuseNewerStore();
    await this.#lock(options);
    const db = this.index;
    try {
      const result = await work();
      db.exec('COMMIT');
      db.tryCheckpoint();
      return result;
    } finally {
      db.rollback();
    }
  }

  /** Replaces a damaged index with an empty one. */
  discardIndex(): void {
    this.index.close();
    this.#index = replaceIndexFile(this.indexPath, this.#index.identity);
  }

  /** For what is kept for as long as this store is open. */
  onClose(release: () => void): void {
    this.#onClose.push(release);
  }

  close(): void {
    this.#closed = true;
    for (const release of this.#onClose.splice(0)) release();
    this.#closeUserData();
    this.#index.db.close();
  }

  #closeUserData(): void {
    for (const data of Object.values(this.#user)) data.close();
  }

  #findIndex(): string {
    if (this.#chosen === undefined) return path.join(stateFolder(this.#root), INDEX_NAME);
    const folder = path.join(this.#root, STATE_FOLDER);
    const link = this.#chosen.startsWith(folder + path.sep) ? findLink(folder) : undefined;
    if (link !== undefined) throw linkRefusal(link);
    return this.#chosen;
  }

  #findUserData(): Record<keyof UserFiles, UserData> {
    const files =
      this.#chosen === undefined
        ? settleUserFiles(this.#root, gitPlaces(this.#root), (message) => this.#warnings.push(message))
        : oneFile(besideIndex(this.#chosen));
    this.#circumstances = this.#describeCircumstances();
    const shared = new UserData(files.shared);
    return { shared, own: files.own === files.shared ? shared : new UserData(files.own) };
  }

  #describeCircumstances(): string {
    return JSON.stringify([gitPlaces(this.#root), fileNumber(localUserFile(this.#root))]);
  }

  async #lock({ signal, onWait }: LockOptions): Promise<void> {
    if (this.index.tryBegin()) return;
    onWait?.();
    const deadline = Date.now() + LOCK_PATIENCE_MS;
    do {
      if (Date.now() > deadline) {
        throw new DatabaseError('locked', `Gave up waiting for another process to finish updating ${this.indexPath}.`);
      }
      await sleep(LOCK_POLL_MS);
      throwIfCancelled(signal);
    } while (!this.index.tryBegin());
  }

  /** Only the user's data has versions that can be ordered, so it speaks for the index beside it too. */
  #refuseNewerStore(): void {
    try {
      if (this.hasUserData) void this.user;
    } catch (error) {
      // Any other fault is for the command that needs that data to report.
      if (hasReason(error, 'migration_failed')) throw error;
    }
  }

  #requireOpen(): void {
    if (this.#closed) throw new DatabaseError('unavailable', `The database ${this.indexPath} has been closed.`);
  }
}

function besideIndex(indexPath: string): string {
  const { dir, name, ext } = path.parse(indexPath);
  return indexPath === IN_MEMORY ? IN_MEMORY : path.join(dir, `${name}.user${ext}`);
}
