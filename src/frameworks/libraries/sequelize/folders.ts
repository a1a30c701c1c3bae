// What sequelize-cli and Umzug do with a folder of models, and with one of migrations.
import { posix } from 'node:path';
import { HOLE, libraryInstance } from '../../../flow/api.ts';
import type { Cell, FlowBuilder, Site } from '../../../flow/api.ts';
import { ADDED_EXTENSIONS } from '../../../model/extensions.ts';
import { isMigrationFile } from '../../../model/migrations.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { Definitions } from './definitions.ts';

/** The generated `models/index.js` lists its own folder, and calls what each file there exports. */
export function loadModelFolders(feedback: Feedback, definitions: Definitions): void {
  feedback.onCall('sequelize', ['<node:fs>.{readdirSync,readdir}', '<node:fs/promises>.readdir'], ({ site }) => {
    const { unit } = site.frame.fn;
    if (unit.imports.has('sequelize') && /(?:^|\/)index\.\w+$/.test(unit.path))
      loadFolder(feedback.flow, site, definitions);
  });
}

/** `sequelize.import('./user')`, up to version 5, calls what the file exports, or the function that it is given. */
export function importModels(feedback: Feedback, { connection }: Definitions): void {
  const { flow } = feedback;
  feedback.onCall('sequelize', '$connection.import', ({ site, args, result }) => {
    const define = (functions: Cell | undefined): void =>
      flow.watch(functions, (it) => {
        if (it.kind === 'closure') flow.callWith(site, it, [flow.cell(connection)], { result });
      });
    if (args.cells.length > 1) return define(args.cells[1]);
    flow.watchTexts(args.cells[0], (written) => {
      const stem = posix.join(posix.dirname(site.frame.fn.unit.path), written.replace(HOLE, '.'));
      const module = ['', ...ADDED_EXTENSIONS].map((ending) => flow.read.module(stem + ending)).find(Boolean);
      if (module) for (const cell of [flow.result(module.frame), flow.field(module.exports, 'default')]) define(cell);
    });
  });
}

function loadFolder(flow: FlowBuilder, site: Site, { connection, registry }: Definitions): void {
  const { path } = site.frame.fn.unit;
  const index = flow.read.module(path);
  if (!index) return;
  for (const file of flow.read.files().filter((it) => it !== path && posix.dirname(it) === posix.dirname(path))) {
    const exports = flow.read.module(file)?.exports;
    flow.watch(exports && flow.field(exports, 'default'), (define) => {
      if (define.kind === 'closure') flow.callWith(site, define, [flow.cell(connection)]);
    });
  }
  for (const exported of [flow.result(index.frame), flow.field(index.exports, 'default')])
    flow.watch(exported, (db) => void (db.kind === 'object' && db.shape === 'object' && flow.inherit(db, registry)));
  const models = flow.table();
  flow.connect(flow.elements(registry), models);
  flow.watchHolders(models, (receiver) =>
    flow.callWith(site, flow.field(receiver, 'associate'), [flow.cell(registry)], { receiver }),
  );
}

/** Other tools run migrations too, so it goes by the name that both of these give the parameter. */
export function supplyQueryInterfaces(flow: FlowBuilder): void {
  const given = flow.constant(libraryInstance('sequelize', 'QueryInterface'));
  flow.onFile(({ path, isTest, functions }) => {
    if (isTest || !isMigrationFile(path)) return;
    if (!functions.some(({ facts }) => facts.calls.some(({ text }) => text.startsWith('queryInterface.')))) return;
    flow.whenSettled(() => {
      const defaults = flow.read.exported(path, 'default');
      const steps = ['up', 'down'].flatMap((name) => [
        ...flow.read.exported(path, name),
        ...defaults.flatMap((it) => flow.read.field(it, name)),
      ]);
      for (const step of new Set(steps)) if (step.kind === 'closure') flow.supply(step, 0, given);
    });
  });
}
