// The `models/index.js` that sequelize-cli generates lists its own folder, and calls what each file there exports.
import { posix } from 'node:path';
import type { Call } from '../../../flow/core/frames.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { addParent, every, field, watchThings } from '../../../flow/rules/heap.ts';
import { invoke, invokeAll, passedCall } from '../../../flow/rules/invoke.ts';
import { RESULT_SLOT } from '../../../model/flow-facts.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { Definitions } from './definitions.ts';

export function loadModelFolders(s: Solver, feedback: Feedback, definitions: Definitions): void {
  feedback.onCall('sequelize', ['<node:fs>.readdirSync', '<node:fs>.readdir', '<node:fs/promises>.readdir'], (call) => {
    const { unit } = call.site.frame.fn;
    if (unit.imports.has('sequelize') && /(?:^|\/)index\.\w+$/.test(unit.path)) loadFolder(s, call, definitions);
  });
}

function loadFolder(s: Solver, { site }: Call, { connection, registry }: Definitions): void {
  const { path } = site.frame.fn.unit;
  const index = s.modules.get(path);
  if (!index) return;
  const define = passedCall(site, [s.net.cell(connection)], undefined);
  for (const [file, { exports }] of s.modules) {
    if (file === path || posix.dirname(file) !== posix.dirname(path)) continue;
    s.net.watch(field(s, exports, 'default'), (value) => void (value.kind === 'closure' && invoke(s, value, define)));
  }
  for (const exported of [s.slot(index.frame, RESULT_SLOT), field(s, index.exports, 'default')]) {
    watchThings(
      s,
      exported,
      (db) => void (db.kind === 'object' && db.shape === 'object' && addParent(s, db, registry)),
    );
  }
  const models = s.net.table();
  s.net.connect(every(s, registry), models);
  watchThings(s, models, (receiver) => {
    invokeAll(s, field(s, receiver, 'associate'), { ...passedCall(site, [s.net.cell(registry)], undefined), receiver });
  });
}
