import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { DatabaseError } from '../model/errors.ts';
import { parseColumn } from './json-column.ts';

export type SqlValue = string | number | null | Uint8Array;

export const IN_MEMORY = ':memory:';
const BUSY_TIMEOUT_MS = 10_000;
const ROWS_PER_INSERT = 64;

/** What reading and writing rows takes. Another thread can supply it by asking the one that holds the connection. */
export type Statements = Pick<Database, 'all' | 'get' | 'run' | 'exec' | 'insertRows' | 'parse'>;

/** One SQLite connection. Statements are prepared once, and every SQLite failure is a `DatabaseError`. */
export class Database {
  static #opened = 0;
  /** Tells this connection from every other of this thread. */
  readonly serial = ++Database.#opened;
  readonly path: string;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  constructor(path: string) {
    this.path = path;
    this.#connection = this.#guard(() => new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS }));
  }

  all<Row>(sql: string, ...parameters: SqlValue[]): Row[] {
    return this.#guard(() => this.#prepare(sql).all(...parameters) as Row[]);
  }

  get<Row>(sql: string, ...parameters: SqlValue[]): Row | undefined {
    return this.#guard(() => this.#prepare(sql).get(...parameters) as Row | undefined);
  }

  /** Returns the id of the last row inserted. */
  run(sql: string, ...parameters: SqlValue[]): number {
    return this.#guard(() => Number(this.#prepare(sql).run(...parameters).lastInsertRowid));
  }

  exec(sql: string): void {
    this.#guard(() => this.#connection.exec(sql));
  }

  parse(json: string): unknown {
    return parseColumn(json, this.path);
  }

  /** Runs `insert`, which stops short of `VALUES`, on rows of `width` values laid end to end. */
  insertRows(insert: string, width: number, values: SqlValue[]): void {
    const row = `(${Array<string>(width).fill('?').join(',')})`;
    const one = `${insert} VALUES ${row}`;
    const many = one + `,${row}`.repeat(ROWS_PER_INSERT - 1);
    const step = width * ROWS_PER_INSERT;
    let at = 0;
    for (; at + step <= values.length; at += step) this.run(many, ...values.slice(at, at + step));
    for (; at < values.length; at += width) this.run(one, ...values.slice(at, at + width));
  }

  /** Runs synchronous reads against one snapshot, whatever other processes commit meanwhile. */
  snapshot<T>(work: () => T): T {
    return this.#transact('BEGIN', work);
  }

  /** Runs synchronous writes, all or none. */
  transaction<T>(work: () => T): T {
    return this.#transact('BEGIN IMMEDIATE', work);
  }

  /** Starts a write transaction, unless another connection has one. Never waits. */
  tryBegin(): boolean {
    return this.#tryWithoutWaiting('BEGIN IMMEDIATE');
  }

  /** Empties the write-ahead log if no reader needs it. The next process to open a long one has to read all of it. */
  tryCheckpoint(): void {
    this.#tryWithoutWaiting('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  /** Safe where SQLite has already rolled back by itself, as it does on a full disk. */
  rollback(): void {
    if (this.#connection.isOpen && this.#connection.isTransaction) this.exec('ROLLBACK');
  }

  useWriteAheadLog(): void {
    // Changing the journal mode ignores the busy timeout, and several processes may create a database at once.
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        return this.exec('PRAGMA journal_mode = WAL');
      } catch (error) {
        if (!hasReason(error, 'locked') || Date.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      }
    }
  }

  /** Puts all of the database into its one file. False if another connection has it open. */
  tryLeaveWriteAheadLog(): boolean {
    return this.#tryWithoutWaiting('PRAGMA journal_mode = DELETE');
  }

  /** The driver cannot finalise statements, so the file stays open, idle, until they have been garbage-collected. */
  close(): void {
    this.#statements.clear();
    if (this.#connection.isOpen) this.#guard(() => this.#connection.close());
  }

  #tryWithoutWaiting(sql: string): boolean {
    this.exec('PRAGMA busy_timeout = 0');
    try {
      this.exec(sql);
      return true;
    } catch (error) {
      if (hasReason(error, 'locked')) return false;
      throw error;
    } finally {
      this.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    }
  }

  #transact<T>(begin: string, work: () => T): T {
    if (this.#guard(() => this.#connection.isTransaction)) return work();
    this.exec(begin);
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } finally {
      this.rollback();
    }
  }

  #prepare(sql: string): StatementSyncInstance {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#connection.prepare(sql)));
    return statement;
  }

  #guard<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw toDatabaseError(error, this.path);
    }
  }
}

export function hasReason(error: unknown, reason: DatabaseError['reason']): boolean {
  return error instanceof DatabaseError && error.reason === reason;
}

// https://sqlite.org/rescode.html
const CORRUPT = 11;
const REASON_BY_RESULT_CODE: Record<number, DatabaseError['reason']> = {
  5: 'locked',
  6: 'locked',
  [CORRUPT]: 'corruption',
  13: 'disk_full',
  15: 'locked',
  26: 'corruption',
};

/** SQLite reports a quota, a limit on file size and some writes to a full disk only as an I/O error. */
const NO_ROOM = [10, 13, 'ENOSPC', 'EDQUOT', 'EFBIG'];
const NO_PERMISSION = [3, 8, 14, 'EACCES', 'EPERM', 'EROFS'];

export function toDatabaseError(error: unknown, path: string): DatabaseError {
  const { errcode = 0, code = '', message } = error as { errcode?: number; code?: string; message: string };
  // Only chain-map writes the JSON that SQL reads.
  const result = message === 'malformed JSON' ? CORRUPT : errcode & 0xff;
  const reason = code === 'ENOSPC' ? 'disk_full' : (REASON_BY_RESULT_CODE[result] ?? 'unavailable');
  const advice = adviceOn(errcode & 0xff || code);
  return new DatabaseError(reason, `Cannot use the database ${path}: ${message}${advice}`, { cause: error });
}

function adviceOn(cause: number | string): string {
  const otherwise = 'or keep the index elsewhere with --db <path> or --db :memory:';
  if (NO_ROOM.includes(cause)) return `\nCheck that the disk has room, ${otherwise}`;
  return NO_PERMISSION.includes(cause) ? `\nMake its folder and every file in it writable, ${otherwise}` : '';
}
