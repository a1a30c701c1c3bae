import type { SqlValue, Statements } from './database.ts';

/** Enough to fill whole statements, and few enough that one thread can insert them while another makes the next. */
const ROWS_PER_BATCH = 512;

/** Inserts new rows into one table, many at a time. None is sure to be there before `flush`. */
export class RowBatch {
  readonly #db: Statements;
  readonly #insert: string;
  #values: SqlValue[] = [];
  #rows = 0;

  constructor(db: Statements, table: string) {
    this.#db = db;
    // Otherwise SQLite keeps a journal to undo each statement alone, though a failure undoes the whole update.
    this.#insert = `INSERT OR FAIL INTO ${table}`;
  }

  add(...row: SqlValue[]): void {
    this.#values.push(...row);
    if (++this.#rows === ROWS_PER_BATCH) this.flush();
  }

  flush(): void {
    if (this.#rows > 0) this.#db.insertRows(this.#insert, this.#values.length / this.#rows, this.#values);
    this.#values = [];
    this.#rows = 0;
  }
}
