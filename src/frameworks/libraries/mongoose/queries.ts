// Calls on models, queries and documents: what they return, which middleware they run, and what they do to a collection.
import type { Call, LibraryCall } from '../../../flow/core/frames.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { invokeAll, passedCall } from '../../../flow/rules/invoke.ts';
import { addTableUse, anyOf, orUnknown } from '../../families/tables/effects.ts';
import { heirOf } from '../../families/tables/models.ts';
import type { Model, Models } from '../../families/tables/models.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { fieldNames } from '../../engine/objects.ts';
import type { Recognition } from '../../engine/recognition.ts';
import type { SqlOperation } from '../../families/tables/sql.ts';
import { CHAINED, DOCUMENT_METHODS, eventsOf, OPERATIONS, RETURNS_DOCUMENT, RETURNS_LIST } from './methods.ts';

const QUERIES = [`$model.${anyOf([...OPERATIONS.keys(), 'hydrate'])}`, `$document.${anyOf(DOCUMENT_METHODS)}`];

export function followQueries(s: Solver, feedback: Feedback, models: Models): void {
  feedback.onCall('mongoose', QUERIES, (call, record, { member = '' }) => {
    const heir = heirOf(call);
    const model = heir && models.of(heir);
    if (model) query(s, models, call, record, model, member);
  });
  feedback.onCall('mongoose', `$query.${anyOf(DOCUMENT_METHODS)}`, (call, record, { member = '' }) => {
    s.net.watch(call.site.subject, (value) => {
      const model = models.of(value);
      if (model?.rows === value) query(s, models, call, record, model, member);
    });
  });
  feedback.onCall('mongoose', [`$query.${anyOf(CHAINED)}`, `$document.${anyOf(CHAINED)}`], (call) => {
    if (!call.site.first(models)) return;
    const found = s.net.cell();
    s.net.watch(call.site.subject, (value) => void (models.of(value) && s.net.add(found, value)));
    deliver(s, call, found);
  });
}

function query(s: Solver, models: Models, call: Call, record: LibraryCall, model: Model, method: string): void {
  if (RETURNS_DOCUMENT.test(method)) deliver(s, call, s.net.cell(model.row));
  else if (RETURNS_LIST.test(method)) deliver(s, call, s.net.cell(model.rows));
  const operation = OPERATIONS.get(method);
  if (!operation) return;
  models.use(record, model, () => refine(record, operation));
  const row = s.net.cell(model.row);
  for (const event of eventsOf(method)) {
    // In query middleware `this` is the query. Only middleware that runs afterwards is given the document.
    const isOnDocument = event === 'save' || event === 'validate' || heirOf(call) === model.row;
    models.fire(call, record, model, `pre ${event}`, { receiver: isOnDocument ? model.row : undefined, args: [] });
    models.fire(call, record, model, `post ${event}`, { receiver: isOnDocument ? model.row : undefined, args: [row] });
  }
}

/** A result is returned, and is also the second argument of a callback. */
function deliver(s: Solver, { site, args, result }: Call, values: Cell): void {
  s.net.connect(values, result);
  if (site.fact.passesFunction) invokeAll(s, args.cells.at(-1), passedCall(site, [undefined, values], undefined));
}

function refine({ args }: LibraryCall, operation: SqlOperation): SqlOperation {
  const options = args.cells[2]?.values ?? [];
  return operation === 'UPDATE' && options.flatMap(fieldNames).includes('upsert') ? 'UPSERT' : operation;
}

/** Models and documents that are known only by a declared type, such as `Model<IUser>`. */
export function reportDeclared(cx: Recognition, models: Models): void {
  for (const match of cx.calls('mongoose', QUERIES)) {
    const operation = OPERATIONS.get(match.member ?? '');
    if (!operation || models.usedBy(match.call).length > 0) continue;
    const types = cx.read
      .texts(match, '{type|receiver}')
      .map((type) => type.replace(/^I(?=[A-Z][a-z])|(?<=.)Doc(?:ument)?$/g, ''));
    for (const table of orUnknown(types)) {
      addTableUse(cx, match.call, { table, operation: refine(match.call, operation) }, 'mongoose/type');
    }
  }
}
