import { DatabaseError } from '../model/errors.ts';
import { Database, hasReason } from './database.ts';
import { USER_APPLICATION_ID } from './user-schema.ts';

interface Header {
  version: number;
  application: number;
  tables: number;
}

const HEADER = `SELECT user_version AS version, application_id AS application,
  (SELECT count(*) FROM sqlite_schema) AS tables FROM pragma_user_version, pragma_application_id`;

/** Opens the user's data and brings it to the last migration. It is never rebuilt: every failure leaves it as it was. */
export function openUserDatabase(path: string, migrations: readonly string[]): Database {
  const db = new Database(path);
  try {
    const pending = pendingMigrations(db, migrations);
    db.useWriteAheadLog();
    db.exec('PRAGMA synchronous = FULL');
    if (pending.length > 0) migrate(db, migrations);
    return db;
  } catch (error) {
    db.close();
    if (!hasReason(error, 'corruption')) throw error;
    const advice = 'It holds your chains and annotations, and was left untouched. Restore it, or move it away.';
    throw new DatabaseError('corruption', `${(error as Error).message}\n${advice}`, { cause: error });
  }
}

function pendingMigrations(db: Database, migrations: readonly string[]): readonly string[] {
  const { version = 0, application, tables } = db.get<Header>(HEADER) ?? {};
  if (tables && application !== USER_APPLICATION_ID && version <= migrations.length) {
    throw new DatabaseError(
      'unavailable',
      `${db.path} is not chain-map's. It was left untouched; choose another path.`,
    );
  }
  if (version > migrations.length) {
    throw new DatabaseError(
      'migration_failed',
      `${db.path} was written by a newer chain-map (format ${version}; this one reads up to ${migrations.length}). ` +
        'It was left untouched. Upgrade chain-map to use it.',
    );
  }
  return migrations.slice(version);
}

function migrate(db: Database, migrations: readonly string[]): void {
  db.transaction(() => {
    // Asked again under the lock, since another process may have got there first.
    for (const script of pendingMigrations(db, migrations)) applyMigration(db, script);
    db.exec(`PRAGMA user_version = ${migrations.length}; PRAGMA application_id = ${USER_APPLICATION_ID}`);
  });
}

function applyMigration(db: Database, script: string): void {
  try {
    db.exec(script);
  } catch (error) {
    if (!hasReason(error, 'unavailable')) throw error;
    const message = `A migration failed, and your data was left as it was. ${(error as Error).message}`;
    throw new DatabaseError('migration_failed', message, { cause: error });
  }
}
