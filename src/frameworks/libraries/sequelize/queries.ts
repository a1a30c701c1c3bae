// Calls on models and their rows: what they return, which hooks they run, and what they do to the table.
import type { Call, LibraryCall } from '../../../flow/core/frames.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { ObjectValue } from '../../../flow/core/values.ts';
import type { Closure, Thing, Value } from '../../../flow/core/values.ts';
import { addParent, defined } from '../../../flow/rules/heap.ts';
import { NONE } from '../../../model/flow-facts.ts';
import { addTableUse, anyOf } from '../../families/tables/effects.ts';
import { heirOf } from '../../families/tables/models.ts';
import type { Model } from '../../families/tables/models.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { fieldValues, flatten } from '../../engine/objects.ts';
import type { Recognition } from '../../engine/recognition.ts';
import type { Definitions } from './definitions.ts';
import { ROW_METHODS, SAVE_NEW, STATIC_METHODS } from './methods.ts';
import type { Method } from './methods.ts';

/** A hook up to this size is copied for each call that creates a row, so that it sees that row's own values. */
const MAX_COPIED_HOOK = 40;

const STATIC_CALLS = `$model.${anyOf(STATIC_METHODS.keys())}`;
const ROW_CALLS = `$model#.${anyOf(ROW_METHODS.keys())}`;

export class Queries {
  private readonly s: Solver;
  private readonly definitions: Definitions;
  private readonly built = new Map<Thing, Model>();

  constructor(s: Solver, definitions: Definitions) {
    this.s = s;
    this.definitions = definitions;
  }

  listen(feedback: Feedback): void {
    feedback.onCall('sequelize', STATIC_CALLS, (call, record, { member = '' }) =>
      this.follow(call, record, STATIC_METHODS.get(member)),
    );
    feedback.onCall('sequelize', ROW_CALLS, (call, record, { member = '' }) => {
      const isNew = member === 'save' && this.isNew(call);
      this.follow(call, record, isNew ? SAVE_NEW : ROW_METHODS.get(member));
    });
  }

  private isNew(call: Call): boolean {
    const row = heirOf(call);
    if (row && this.built.has(row)) return true;
    // A class's rows are one object however they came about, so only a `new` in the same function tells.
    const { fact, frame } = call.site;
    const origin = frame.fn.originOf(fact.receiver);
    const isOrigin = (result: number): boolean => result !== NONE && frame.fn.originOf(result)?.slot === origin?.slot;
    return (
      origin?.fn === frame.fn &&
      !origin.loaded &&
      frame.fn.facts.calls.some(({ kind, result }) => kind === 'new' && isOrigin(result))
    );
  }

  private follow(call: Call, record: LibraryCall, method: Method | undefined): void {
    const receiver = heirOf(call);
    const model = receiver && (this.built.get(receiver) ?? this.definitions.modelOf(receiver));
    if (!receiver || !model || !method) return;
    const { operation, builds } = method;
    const row = builds ? this.rowWith(model, call.args.cells[0]) : this.built.has(receiver) ? receiver : model.row;
    if (builds && !operation) this.built.set(row, model);
    const result = this.built.has(row) ? row : this.resultOf(model, receiver, method);
    if (result) this.s.net.add(call.result, result);
    if (operation) this.definitions.models.use(record, model, () => operation);
    this.fireHooks(call, record, model, method, row);
  }

  private rowWith({ row }: Model, values: Cell | undefined): ObjectValue {
    const { s } = this;
    const made = new ObjectValue(row.shape);
    made.owner = row.owner;
    addParent(s, made, row.owner?.kind === 'class' ? row.owner.prototype : row);
    s.net.watch(values, (given) => void (given.kind === 'object' && addParent(s, made, given)));
    return made;
  }

  private resultOf(model: Model, receiver: Thing, { returns }: Method): Thing | undefined {
    if (returns !== 'counted') return returns && (returns === 'receiver' ? receiver : model[returns]);
    const counted = new ObjectValue('object');
    this.s.net.add(defined(this.s, counted, 'rows'), model.rows);
    return counted;
  }

  private fireHooks(call: Call, record: LibraryCall, model: Model, method: Method, row: Thing): void {
    const { s } = this;
    const options = method.options === undefined ? undefined : call.args.cells[method.options];
    const isApart = (hook: Closure): boolean =>
      row !== model.row && hook.fn.size <= MAX_COPIED_HOOK && (hook.home?.values[0] ?? model.value) === model.value;
    const fire = (events: string[]): void => {
      for (const event of events) {
        const isOnRow = !/^(?:Bulk|Find|Count)/.test(event);
        const args = isOnRow ? [s.net.cell(row), options] : [];
        for (const hook of [`before${event}`, `after${event}`]) {
          this.definitions.models.fire(call, record, model, hook, {
            receiver: model.value,
            args,
            isApart,
            builds: method.builds,
            options: method.options,
          });
        }
      }
    };
    // Booleans are not followed. Hooks are on by default, so an option `hooks` that is written out turns them off.
    if (options?.values.length && options.values.every((value) => has(value, 'hooks'))) return;
    fire(method.events ?? []);
    const { individual } = method;
    if (individual) s.net.watch(options, (value) => void (has(value, 'individualHooks') && fire(individual)));
  }
}

function has(options: Value, name: string): boolean {
  return options.kind === 'object' && options.fields?.get(name)?.hides === true;
}

/** The models that a query loads along with its own, and the writes through a model that is known only by its type. */
export function reportRest(cx: Recognition, definitions: Definitions): void {
  for (const { call, member = '' } of cx.calls('sequelize', STATIC_CALLS)) {
    const { operation, options = 0 } = STATIC_METHODS.get(member) ?? {};
    if (operation !== 'SELECT') continue;
    const included = new Set(call.args.cells[options]?.values);
    for (const value of included) {
      const model = definitions.models.of(value);
      if (model?.value === value) addTableUse(cx, call, { table: model.name, operation }, 'sequelize/include');
      if (value.kind !== 'object' || value.owner) continue;
      for (const next of flatten([...fieldValues(value, 'include'), ...fieldValues(value, 'model')]).flat())
        included.add(next);
    }
  }
  const typed = [
    { path: `$package.{ModelStatic,ModelCtor,Repository}#.${anyOf(STATIC_METHODS.keys())}`, methods: STATIC_METHODS },
    { path: ROW_CALLS, methods: ROW_METHODS },
  ];
  for (const { path, methods } of typed) {
    for (const match of cx.calls('sequelize', path)) {
      const operation = methods.get(match.member ?? '')?.operation;
      if (!operation || definitions.models.usedBy(match.call).length > 0) continue;
      const [table = ''] = methods === STATIC_METHODS ? cx.read.texts(match, '{type}') : [];
      addTableUse(cx, match.call, { table, operation }, 'sequelize/type');
    }
  }
}
