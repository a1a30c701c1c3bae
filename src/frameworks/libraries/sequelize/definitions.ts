// Where models and their hooks are declared: `define`, `init` and the decorators of sequelize-typescript.
import { libraryExport, libraryInstance, projectReceiver } from '../../../flow/api.ts';
import type { Call, Cell, FlowBuilder, ObjectValue } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FlowPoint } from '../../engine/flows.ts';
import { anyOf, around } from '../../families/tables/effects.ts';
import { withSmallLetter } from '../../families/tables/hooks.ts';
import type { Model, Models } from '../../families/tables/models.ts';

const EVENTS =
  'Find Count Validate Create Save Update Upsert Restore Destroy BulkCreate BulkUpdate BulkRestore BulkDestroy';
const HOOKS = around(...EVENTS.split(' '));
export const HOOK_CALLS = ['$model', '$connection'].map((owner) => `${owner}.${anyOf(['addHook', 'hook', ...HOOKS])}`);
/** A model and its rows have this field if deleting only marks a row. No code can name it. */
export const PARANOID = 'type paranoid';
/** Projects overwrite these to log or guard them. All callers would share the wrapper, and reach each other's callbacks. */
const UNWRAPPED = ['transaction', 'query'];

export class Definitions {
  /** `sequelize.models`. */
  readonly registry: ObjectValue;
  /** Stands for every `Sequelize` instance. */
  readonly connection: ObjectValue;
  private readonly flow: FlowBuilder;
  private readonly models: Models;
  /** Holds the hooks that are added to the connection, which every model inherits. */
  private readonly everyModel: ObjectValue;

  constructor(feedback: Feedback, models: Models) {
    const { flow } = feedback;
    this.flow = flow;
    this.models = models;
    [this.registry, this.connection, this.everyModel] = [flow.object(), flow.object(), flow.object()];
    flow.inherit(this.connection, libraryInstance('sequelize', 'Sequelize'));
    flow.add(flow.defined(this.connection, 'models'), this.registry);
    for (const name of UNWRAPPED) {
      flow.add(flow.defined(this.connection, name), libraryExport('sequelize', 'Sequelize', 'prototype', name));
      flow.keepOnlyDerived(flow.defined(this.connection, name));
    }
    models.onAdd = ({ value, row }) => {
      flow.inherit(value, this.everyModel);
      for (const holder of [value, row]) flow.add(flow.writable(holder, 'sequelize'), this.connection);
    };
    this.followModels(feedback);
    this.followHooks(feedback);
  }

  private followModels(feedback: Feedback): void {
    const { flow, models } = this;
    const on = feedback.onCall.bind(feedback, 'sequelize');
    on('$Sequelize', ({ result }, record) => {
      flow.add(result, this.connection);
      if (record.result) for (const name of UNWRAPPED) flow.keepOnlyDerived(flow.defined(record.result, name));
    });
    on('$connection.define', (call) => this.define(call));
    on('$connection.{model,getRepository}', ({ args, result }) =>
      flow.watch(args.cells[0], (key) =>
        key.kind === 'string' ? flow.connect(flow.writable(this.registry, key.text), result) : flow.add(result, key),
      ),
    );
    on('$model.init', (call) => {
      const receiver = projectReceiver(call);
      const model = receiver?.kind === 'class' ? models.of(receiver) : undefined;
      if (model) this.configure(model, call.args.cells[1], call.result);
    });
    feedback.onDecorator('sequelize', '$package.Table', (at) =>
      watchDecorated(flow, models, at, (model) => this.configure(model, at.record.args.cells[0])),
    );
    feedback.onDecorator('sequelize', '$package.DeletedAt', (at) =>
      watchDecorated(flow, models, at, (model) => this.markParanoid(model)),
    );
  }

  private followHooks(feedback: Feedback): void {
    const { flow, models } = this;
    const decorators = `$package.${anyOf(HOOKS.map((hook) => hook.charAt(0).toUpperCase() + hook.slice(1)))}`;
    feedback.onDecorator('sequelize', decorators, ({ applied, hit: { member = '' } }) => {
      if (applied?.target.method === undefined) return;
      const method = flow.variable(applied.frame, applied.target.method);
      const owners = flow.variable(applied.frame, applied.target.class);
      flow.watchHolders(owners, (owner) => models.addHook(owner, withSmallLetter(member), method));
    });
    feedback.onCall('sequelize', HOOK_CALLS, (call, _, { member = '', subject }) => {
      const owner = subject?.sort === 'sequelize:connection' ? this.everyModel : projectReceiver(call);
      const names = HOOKS.includes(member) ? flow.text(member) : call.args.cells[0];
      if (owner) flow.watchTexts(names, (hook) => models.addHook(owner, hook, call.args.cells.at(-1)));
    });
  }

  private define({ args, result }: Call): void {
    this.flow.watchTexts(args.cells[0], (name) => {
      const model = this.models.named(name, libraryExport('sequelize', 'Model'), libraryInstance('sequelize', 'Model'));
      this.configure(model, args.cells[2], result);
    });
  }

  private configure(model: Model, options: Cell | undefined, result?: Cell): void {
    const { flow } = this;
    const { name, value } = model;
    flow.add(result, value);
    flow.add(flow.writable(this.registry, name), value);
    flow.watchTexts(flow.option(options, 'modelName'), (key) => flow.add(flow.writable(this.registry, key), value));
    flow.connect(flow.option(options, 'tableName'), flow.defined(value, 'tableName'));
    flow.watchTexts(flow.option(options, 'paranoid'), (text) => void (text === 'true' && this.markParanoid(model)));
    flow.watch(flow.option(options, 'hooks'), (hooks) => {
      for (const hook of HOOKS) {
        const given = flow.read.ownField(hooks, hook)?.cell;
        if (!given) continue;
        const listed = flow.cell();
        flow.iterate(given, listed);
        for (const cell of [given, listed]) this.models.addHook(value, hook, cell);
      }
    });
  }

  private markParanoid({ value, row }: Model): void {
    const { flow } = this;
    for (const holder of [value, value.kind === 'class' ? value.prototype : row])
      flow.connect(flow.text('true'), flow.writable(holder, PARANOID));
  }
}

export function watchDecorated(
  flow: FlowBuilder,
  models: Models,
  { applied }: FlowPoint,
  visit: (model: Model) => void,
): void {
  flow.watch(applied && flow.variable(applied.frame, applied.target.class), (owner) => {
    const model = models.of(owner);
    if (model) visit(model);
  });
}
