// The methods that an association adds to a model's rows, such as `post.addTag(tag)` and `post.$add('tags', tag)`.
import { pluralize, singularize } from 'inflection';
import { projectReceiver } from '../../../flow/api.ts';
import type { Call, Cell, FlowBuilder, LibraryCall, SharedList } from '../../../flow/api.ts';
import { CallNotes } from '../../engine/call-notes.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { FlowPoint } from '../../engine/flows.ts';
import { addUse } from '../../families/tables/effects.ts';
import { withSmallLetter } from '../../families/tables/hooks.ts';
import type { Model, Models } from '../../families/tables/models.ts';
import { RELATIONS } from '../../families/tables/schema.ts';
import { watchDecorated } from './definitions.ts';

interface Association {
  /** `belongsTo`, `hasOne`, `hasMany` or `belongsToMany`. */
  kind: string;
  source: Model;
  target: Model;
  options: Cell | undefined;
  through: Cell;
  alias: string;
}

const MIXIN = /^(get|set|add|remove|create|has|count)([A-Z]\w*)$/;
const OPERATIONS = { create: 'INSERT', add: 'LINK', remove: 'UNLINK', set: 'RELINK' } as const;

export class Associations {
  private readonly flow: FlowBuilder;
  private readonly models: Models;
  private readonly declared: CallNotes<Association>;
  private readonly used: CallNotes<{ association: Association; verb: string }>;

  constructor(feedback: Feedback, models: Models) {
    this.flow = feedback.flow;
    this.models = models;
    this.declared = new CallNotes(this.flow);
    this.used = new CallNotes(this.flow);
    const on = feedback.onCall.bind(feedback, 'sequelize');
    on('$model.{belongsTo,hasOne,hasMany,belongsToMany}', (call, record, { member = '' }) =>
      this.declare(call, record, member),
    );
    feedback.onDecorator('sequelize', '$package.{BelongsTo,HasOne,HasMany,BelongsToMany}', (at) => this.decorate(at));
    on(['$model#.{get*,set*,add*,remove*,create*,has*,count*}', '$package.*Mixin#'], (call, record) => {
      const [, verb, alias] = MIXIN.exec(call.site.fact.name ?? '') ?? [];
      if (verb && alias) this.access(call, record, verb, alias);
    });
    on('$model#.{$get,$set,$add,$remove,$create,$has,$count}', (call, record, { member = '' }) =>
      this.flow.watchTexts(call.args.cells[0], (alias) => this.access(call, record, member.slice(1), alias)),
    );
  }

  scan(file: FileScan): void {
    const { flow } = file;
    for (const [, declared] of this.declared.in(file)) {
      for (const { kind, source, target, options, through, alias } of declared) {
        const between = flow.values(through).flatMap((it) => this.models.known(it)?.name ?? file.read.textsOf(it));
        const holders = flow.values(options).flatMap((it) => [it, ...flow.field(it, 'foreignKey')]);
        file.emit(RELATIONS, {
          library: 'sequelize',
          model: source.name,
          field: alias,
          target: target.name,
          key: kind === 'belongsTo' ? 'model' : kind === 'belongsToMany' ? 'through' : 'target',
          through: between[0],
          onDelete: flow.texts(holders.flatMap((it) => flow.field(it, 'onDelete')))[0],
        });
      }
    }
    for (const [call, used] of this.used.in(file)) {
      for (const { association, verb } of used) {
        const operation = verb in OPERATIONS ? OPERATIONS[verb as keyof typeof OPERATIONS] : 'SELECT';
        addUse(file, call, {
          table: association.source.name,
          relation: association.alias,
          operation,
          rule: 'sequelize/association',
        });
      }
    }
  }

  private declare(call: Call, record: LibraryCall, kind: string): void {
    const { flow, models } = this;
    const receiver = projectReceiver(call);
    const source = receiver && models.of(receiver);
    const [targets, options] = call.args.cells;
    flow.watch(targets, (value) => {
      const target = models.of(value);
      if (!source || !target) return;
      // What it returns can be given to `include`.
      if (record.result) models.alias(record.result, target);
      const isAliased = flow.read.values(options).some((it) => flow.read.ownField(it, 'as')?.written);
      const aliases = isAliased
        ? flow.option(options, 'as')
        : flow.text(kind.endsWith('Many') ? pluralize(target.name) : target.name);
      flow.watchTexts(aliases, (alias) =>
        this.add(record, { kind, source, target, options, through: this.throughOf(options), alias }),
      );
    });
  }

  private decorate(at: FlowPoint): void {
    const { flow, models } = this;
    const { record, hit, applied } = at;
    const alias = applied?.target.member;
    if (alias === undefined) return;
    const kind = withSmallLetter(hit.member ?? '');
    const [targets, second] = record.args.cells;
    const options = record.args.cells.at(-1);
    const through = this.throughOf(options);
    if (kind === 'belongsToMany') flow.connect(second, through);
    watchDecorated(flow, models, at, (source) =>
      flow.watch(flow.results(targets), (value) => {
        const target = models.of(value);
        if (target) this.add(record, { kind, source, target, options, through, alias });
      }),
    );
  }

  /** A name, a model, `{ model }`, or a function that returns a model. */
  private throughOf(options: Cell | undefined): Cell {
    const { flow } = this;
    const through = flow.option(options, 'through');
    for (const cell of [flow.option(through, 'model'), flow.results(through)]) flow.connect(cell, through);
    return through;
  }

  private add(record: LibraryCall, association: Association): void {
    const { source, target, kind, alias } = association;
    this.flow.add(this.flow.writable(source.row, alias), kind.endsWith('Many') ? target.rows : target.row);
    this.declared.add(record, association);
    this.named(source, alias).add(association);
  }

  private access(call: Call, record: LibraryCall, verb: string, alias: string): void {
    const receiver = projectReceiver(call);
    const model = receiver && this.models.of(receiver);
    if (!model) return;
    this.named(model, alias).watch((association) => {
      const { kind, target } = association;
      this.used.add(record, { association, verb });
      if (verb === 'get' || verb === 'create')
        this.flow.add(call.result, verb === 'get' && kind.endsWith('Many') ? target.rows : target.row);
    });
  }

  /** A model's associations with this alias, singular or plural. */
  private named({ name }: Model, alias: string): SharedList<Association> {
    return this.flow.shared(this, `${name} ${singularize(alias).toLowerCase()}`);
  }
}
