// Preloaded as `kill-at.mjs?<step>`. A step is a call that changes a file, or a commit in SQLite.
import { beforeEachStep, tear } from '../edit/faults/steps.mjs';

let left = Number(new URL(import.meta.url).search.slice(1));

beforeEachStep((call, args, original) => {
  if (--left !== 0) return;
  tear(call, args, original);
  process.kill(process.pid, 'SIGKILL');
});

// The CLI loads the driver's binary itself.
const dlopen = process.dlopen.bind(process);
process.dlopen = (module, ...rest) => {
  dlopen(module, ...rest);
  const { DatabaseSync } = module.exports;
  if (!DatabaseSync) return;
  function Mortal(...args) {
    const db = new DatabaseSync(...args);
    const exec = db.exec.bind(db);
    const value = (sql) => (sql === 'COMMIT' && --left === 0 ? process.kill(process.pid, 'SIGKILL') : exec(sql));
    return Object.defineProperty(db, 'exec', { value });
  }
  module.exports = { ...module.exports, DatabaseSync: Mortal };
};
