// Checked against the types of mongoose 9.13.6.
import type { Solver } from '../../../flow/core/solver.ts';
import { Models } from '../../families/tables/models.ts';
import type { Library } from '../../engine/library.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { followQueries, reportDeclared } from './queries.ts';
import { Schemas } from './schemas.ts';

const found = new WeakMap<Solver, Models>();

export const mongoose: Library = {
  name: 'mongoose',
  packages: ['@nestjs/mongoose', 'mongoose-*'],
  sorts: [
    { sort: 'mongoose', path: ['<mongoose>', '<mongoose>.Mongoose#', '$mongoose.connect()'] },
    {
      sort: 'connection',
      path: [
        '$mongoose.connection',
        '$mongoose.createConnection()',
        '$mongoose.Connection#',
        '$connection.{useDb,asPromise}()',
        '$model.db',
      ],
    },
    {
      sort: 'schema',
      path: [
        '$mongoose.Schema#',
        '$mongoose.Schema()',
        '<@nestjs/mongoose>.SchemaFactory.createForClass()',
        '$schema.{pre,post,static,method,plugin,index,set,add,clone}()',
      ],
    },
    { sort: 'model', path: '<mongoose>.{Model,*PaginateModel}#' },
    { sort: 'document', path: '<mongoose>.{Document,HydratedDocument}#' },
    // Whatever comes from the package. It counts as a query only where a model's documents flow along with it.
    { sort: 'query', path: ['<mongoose>', '$query.*', '$query()', '$query#'] },
  ],
  clients: ['$model.*'],
  harmless: ['$model.{hydrate,validate,castObject,listIndexes,startSession}'],
  flows: [{ call: '$connection.transaction', from: 'arg0', as: 'returned', to: 'result' }],
  prepare(s, feedback) {
    const models = new Models(s);
    found.set(s, models);
    new Schemas(s, models).listen(feedback);
    followQueries(s, feedback, models);
  },
  recognise(cx) {
    const models = found.get(cx.solver) ?? new Models(cx.solver);
    models.report(cx, 'mongoose');
    reportDeclared(cx, models);
    // Middleware runs when a query does, not when the schema is written.
    for (const match of cx.calls('mongoose', '$schema.{pre,post}')) cx.handlers(match, 'arg-1');
    addChangeStreams(cx, models);
  },
};

function addChangeStreams(cx: Recognition, models: Models): void {
  for (const match of cx.calls('mongoose', '$model.watch().{on,once}', { when: { '{arg0}': '^change$' } })) {
    const watched = (match.call.site.subject?.values ?? [])
      .flatMap((stream) => (stream.kind === 'library' && stream.path.kind === 'result' ? stream.path.call.heirs : []))
      .flatMap((heir) => models.of(heir)?.name ?? []);
    for (const handler of cx.handlers(match, 'arg1')) {
      const label = `change ${watched.join(', ') || '*'}`;
      cx.addEntry({ ...match, category: 'database_trigger', label, handler, rule: 'mongoose/watch' });
    }
  }
}
