import { DatabaseError } from '../model/errors.ts';

/** SQLite cannot see damage inside a value, so this is where it shows. */
export function parseColumn(json: string, databasePath = 'of the index'): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new DatabaseError('corruption', `The database ${databasePath} is damaged.`, { cause: error });
  }
}
