// Where models and their hooks are declared: `define`, `init` and the decorators of sequelize-typescript.
import type { Call } from '../../../flow/core/frames.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { Group, ObjectValue } from '../../../flow/core/values.ts';
import type { ClassValue, Thing, Value } from '../../../flow/core/values.ts';
import { addParent, defined, iterate, writable } from '../../../flow/rules/heap.ts';
import { sharedInstance } from '../../../flow/rules/invoke.ts';
import { anyOf } from '../../families/tables/effects.ts';
import { exportOf, heirOf, Models, optionOf, watchTexts } from '../../families/tables/models.ts';
import type { Model } from '../../families/tables/models.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { Injector } from '../../families/injection/injector.ts';
import { HOOKS } from './methods.ts';

/** Projects overwrite these to log or guard them. All callers would share the wrapper, and reach each other's callbacks. */
const UNWRAPPED = ['transaction', 'query'];

const capitalise = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

export class Definitions {
  readonly models: Models;
  /** `sequelize.models`. */
  readonly registry = new ObjectValue('object');
  /** Stands for every `Sequelize` instance. */
  readonly connection = new ObjectValue('object');
  private readonly s: Solver;
  private readonly byName = new Map<string, Model>();
  /** Holds the hooks that are added to the connection, which every model inherits. */
  private readonly everyModel = new ObjectValue('object');

  constructor(s: Solver) {
    this.s = s;
    this.models = new Models(s);
    addParent(s, this.connection, exportOf('sequelize', 'Sequelize', 'prototype'));
    s.net.add(defined(s, this.connection, 'models'), this.registry);
    for (const name of UNWRAPPED) {
      const method = defined(s, this.connection, name);
      s.net.add(method, exportOf('sequelize', 'Sequelize', 'prototype', name));
      s.net.keepOnly(method, Group.Derived);
    }
  }

  /** The model that a value is, or is a row of. */
  modelOf(value: Value): Model | undefined {
    const owner = value.kind === 'object' ? value.owner : value;
    return this.models.of(value) ?? (owner?.kind === 'class' ? this.ofClass(owner) : undefined);
  }

  listen(feedback: Feedback): void {
    const { s } = this;
    const on = feedback.onCall.bind(feedback, 'sequelize');
    on('$Sequelize', ({ result }, record) => {
      s.net.add(result, this.connection);
      if (record.result) for (const name of UNWRAPPED) s.net.keepOnly(defined(s, record.result, name), Group.Derived);
    });
    on('$connection.define', (call) => this.define(call));
    on('$connection.{model,getRepository}', ({ args, result }) => {
      s.net.watch(args.cells[0], (key) => {
        if (key.kind === 'string') s.net.connect(writable(s, this.registry, key.text), result);
        else s.net.add(result, key);
      });
    });
    on('$model.init', (call) => {
      const heir = heirOf(call);
      if (heir?.kind !== 'class') return;
      this.configure(this.ofClass(heir), call.args.cells[1]);
      s.net.add(call.result, heir);
    });
    on(['$package.Table', '$package.Table()'], ({ site }, _, { call }) => {
      s.net.watch(site.fact.decorates && s.cell(site.frame, site.fact.decorates.class), (owner) => {
        if (owner.kind === 'class') this.configure(this.ofClass(owner), call?.args.cells[0]);
      });
    });
    on('<@nestjs/sequelize>.InjectModel()', ({ site }, _, { call }) => {
      const [model] = call?.args.cells ?? [];
      if (site.fact.decorates && model) new Injector(s).inject(site.frame, site.fact.decorates, model);
    });
    this.listenForHooks(feedback);
  }

  private listenForHooks(feedback: Feedback): void {
    const { s, models } = this;
    const decorator = `$package.${anyOf(HOOKS.map(capitalise))}`;
    feedback.onCall('sequelize', [decorator, `${decorator}()`], ({ site: { fact, frame } }, _, { member = '' }) => {
      const { class: owners, method } = fact.decorates ?? {};
      if (owners === undefined || method === undefined) return;
      const hook = member.charAt(0).toLowerCase() + member.slice(1);
      s.net.watch(
        s.cell(frame, owners),
        (owner) => void (owner.kind === 'class' && models.addHook(owner, hook, s.cell(frame, method))),
      );
    });
    feedback.onCall('sequelize', HOOK_CALLS, (call, _, { member = '', subject }) => {
      const owner = subject?.sort === 'sequelize:connection' ? this.everyModel : heirOf(call);
      const [first] = call.args.cells;
      const names = HOOKS.includes(member) ? s.stringCell(member) : first;
      if (owner) watchTexts(s, names, (hook) => models.addHook(owner, hook, call.args.cells.at(-1)));
    });
  }

  private ofClass(declared: ClassValue): Model {
    return (
      this.models.of(declared) ?? this.adopt(this.models.add(declared.name, declared, sharedInstance(this.s, declared)))
    );
  }

  private define({ args, result }: Call): void {
    const { s } = this;
    watchTexts(s, args.cells[0], (name) => {
      const base = exportOf('sequelize', 'Model');
      const model =
        this.byName.get(name) ??
        this.adopt(this.models.synthesise(name, base, exportOf('sequelize', 'Model', 'prototype')));
      this.byName.set(name, model);
      this.configure(model, args.cells[2]);
      s.net.add(result, model.value);
    });
  }

  private adopt(model: Model): Model {
    const { s } = this;
    addParent(s, model.value, this.everyModel);
    for (const thing of [model.value, model.row] as Thing[])
      s.net.add(writable(s, thing, 'sequelize'), this.connection);
    return model;
  }

  private configure({ name, value }: Model, options: Cell | undefined): void {
    const { s } = this;
    s.net.add(writable(s, this.registry, name), value);
    watchTexts(s, optionOf(s, options, 'modelName'), (key) => s.net.add(writable(s, this.registry, key), value));
    s.net.connect(optionOf(s, options, 'tableName'), defined(s, value, 'tableName'));
    s.net.watch(optionOf(s, options, 'hooks'), (hooks) => {
      for (const hook of HOOKS) {
        const given = hooks.kind === 'object' ? hooks.fields?.get(hook) : undefined;
        if (!given) continue;
        const listed = s.net.cell();
        iterate(s, given, listed);
        for (const cell of [given, listed]) this.models.addHook(value, hook, cell);
      }
    });
  }
}

export const HOOK_CALLS = ['$model', '$connection'].map((owner) => `${owner}.${anyOf(['addHook', 'hook', ...HOOKS])}`);
