import fs from 'node:fs';
import { type Database, IN_MEMORY } from './database.ts';
import { fileNumber } from './index-file.ts';
import { openUserFile } from './user-files.ts';

/** One file of the user's data, opened on first use. */
export class UserData {
  readonly path: string;
  #open: { db: Database; number: string } | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** Do not hold on to it across an `await`. */
  get db(): Database {
    // A write to a file that has been deleted would succeed, and be lost.
    if (this.#open && this.#open.number !== fileNumber(this.path)) this.close();
    this.#open ??= { db: openUserFile(this.path), number: fileNumber(this.path) };
    return this.#open.db;
  }

  /** Lets a reader avoid creating the file only to find it empty. */
  get exists(): boolean {
    return this.path === IN_MEMORY ? this.#open !== undefined : fs.existsSync(this.path);
  }

  close(): void {
    this.#open?.db.close();
    this.#open = undefined;
  }
}
