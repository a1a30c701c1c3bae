// Checked against the types of @pilcrowjs/db-query 0.0.2, which Lucia's examples put around their driver.
import type { LibraryRules } from '../../model/rules.ts';
import { runsSql } from '../families/tables/templates.ts';

export const dbQuery: LibraryRules = {
  name: 'db-query',
  sorts: [{ sort: 'db', path: '<@pilcrowjs/db-query>.{SyncDatabase,AsyncDatabase}#' }],
  effects: runsSql('$db.{query,queryOne,queryOneOrThrow,execute}', 'arg0'),
};
