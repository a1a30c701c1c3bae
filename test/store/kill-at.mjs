// Preloaded as `kill-at.mjs?<step>`. A step is a call that changes a file, or a commit in SQLite.
import { createRequire } from 'node:module';
import { beforeEachStep, tear } from '../edit/faults/steps.mjs';

const require = createRequire(import.meta.url);
const driver = require('@photostructure/sqlite');
let left = Number(new URL(import.meta.url).search.slice(1));

beforeEachStep((call, args, original) => {
  if (--left !== 0) return;
  tear(call, args, original);
  process.kill(process.pid, 'SIGKILL');
});

function DatabaseSync(...args) {
  const db = new driver.DatabaseSync(...args);
  const exec = db.exec.bind(db);
  const value = (sql) => (sql === 'COMMIT' && --left === 0 ? process.kill(process.pid, 'SIGKILL') : exec(sql));
  return Object.defineProperty(db, 'exec', { value });
}
require.cache[require.resolve('@photostructure/sqlite')].exports = { ...driver, DatabaseSync };
