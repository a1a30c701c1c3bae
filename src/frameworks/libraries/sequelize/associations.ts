// The methods that an association adds to a model's rows, such as `post.addTag(tag)` and `post.$add('tags', tag)`.
import { pluralize, singularize } from 'inflection';
import type { Call, LibraryCall } from '../../../flow/core/frames.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import type { Value } from '../../../flow/core/values.ts';
import { writable } from '../../../flow/rules/heap.ts';
import { addTableUse } from '../../families/tables/effects.ts';
import { heirOf, optionOf, watchTexts } from '../../families/tables/models.ts';
import type { Model } from '../../families/tables/models.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { Injector } from '../../families/injection/injector.ts';
import type { TableUse } from '../../families/tables/sql.ts';
import type { Definitions } from './definitions.ts';

interface Association {
  /** `belongsTo`, `hasOne`, `hasMany` or `belongsToMany`. */
  kind: string;
  source: Model;
  target: Model;
  through: Cell;
}

/** A call that may be of an association's method. */
interface Access {
  verb: string;
  call: Call;
  record: LibraryCall;
}

interface Meeting {
  associations: Association[];
  accesses: Access[];
}

const MIXIN = /^(get|set|add|remove|create|has|count)([A-Z]\w*)$/;

export class Associations {
  private readonly s: Solver;
  private readonly definitions: Definitions;
  /** By model and singular alias. Either side may be found first. */
  private readonly meetings = new Map<string, Meeting>();

  constructor(s: Solver, definitions: Definitions) {
    this.s = s;
    this.definitions = definitions;
  }

  listen(feedback: Feedback): void {
    const { s } = this;
    const on = feedback.onCall.bind(feedback, 'sequelize');
    on('$model.{belongsTo,hasOne,hasMany,belongsToMany}', (call, _, { member = '' }) => this.declare(call, member));
    on(
      '$package.{BelongsTo,HasOne,HasMany,BelongsToMany}()',
      (call, _, hit) => hit.call && this.decorate(call, hit.call, hit.member ?? ''),
    );
    on(['$model#.{get*,set*,add*,remove*,create*,has*,count*}', '$package.*Mixin#'], (call, record) => {
      const [, verb, alias] = MIXIN.exec(call.site.fact.name ?? '') ?? [];
      if (verb && alias) this.access({ verb, call, record }, alias);
    });
    on('$model#.{$get,$set,$add,$remove,$create,$has,$count}', (call, record, { member = '' }) =>
      watchTexts(s, call.args.cells[0], (alias) => this.access({ verb: member.slice(1), call, record }, alias)),
    );
  }

  report(cx: Recognition): void {
    for (const { associations, accesses } of this.meetings.values()) {
      for (const association of associations) {
        const joinTables = association.through.values.flatMap((value) => this.tableOf(value));
        for (const { verb, record } of accesses) {
          for (const use of usesOf(association, verb, joinTables))
            addTableUse(cx, record, use, 'sequelize/association');
        }
      }
    }
  }

  private tableOf(value: Value): string[] {
    return value.kind === 'string' ? [value.text] : [this.definitions.models.of(value)?.name ?? []].flat();
  }

  private declare(call: Call, kind: string): void {
    const { s } = this;
    const heir = heirOf(call);
    const source = heir && this.definitions.modelOf(heir);
    const [targets, options] = call.args.cells;
    const through = optionOf(s, options, 'through');
    s.net.connect(optionOf(s, through, 'model'), through);
    s.net.watch(targets, (value) => {
      const target = this.definitions.modelOf(value);
      if (!source || !target) return;
      const association = { kind, source, target, through };
      const isAliased = options?.values.some((option) => option.kind === 'object' && option.fields?.get('as')?.written);
      const ownName = kind.endsWith('Many') ? pluralize(target.name) : target.name;
      if (isAliased) watchTexts(s, optionOf(s, options, 'as'), (alias) => this.add(association, alias));
      else this.add(association, ownName);
    });
  }

  private decorate({ site: { fact, frame } }: Call, factory: LibraryCall, decorator: string): void {
    const { s } = this;
    const { class: owners, member } = fact.decorates ?? {};
    if (owners === undefined || member === undefined) return;
    const kind = decorator.charAt(0).toLowerCase() + decorator.slice(1);
    const returnedBy = (position: number): Cell => new Injector(s).resultsOf(factory.args.cells[position]);
    const through = returnedBy(1);
    if (kind === 'belongsToMany') s.net.connect(factory.args.cells[1], through);
    s.net.watch(s.cell(frame, owners), (owner) => {
      s.net.watch(returnedBy(0), (value) => {
        const [source, target] = [owner, value].map((one) => this.definitions.modelOf(one));
        if (source && target) this.add({ kind, source, target, through }, member);
      });
    });
  }

  private add(association: Association, alias: string): void {
    const { source, target, kind } = association;
    this.s.net.add(writable(this.s, source.row, alias), kind.endsWith('Many') ? target.rows : target.row);
    const meeting = this.meeting(source, alias);
    meeting.associations.push(association);
    for (const access of meeting.accesses) this.deliver(association, access);
  }

  private access(access: Access, alias: string): void {
    const heir = heirOf(access.call);
    const model = heir && this.definitions.modelOf(heir);
    if (!model) return;
    const meeting = this.meeting(model, alias);
    meeting.accesses.push(access);
    for (const association of meeting.associations) this.deliver(association, access);
  }

  private deliver({ kind, target }: Association, { verb, call }: Access): void {
    if (verb === 'get') this.s.net.add(call.result, kind.endsWith('Many') ? target.rows : target.row);
    else if (verb === 'create') this.s.net.add(call.result, target.row);
  }

  private meeting({ name }: Model, alias: string): Meeting {
    const key = `${name} ${singularize(alias).toLowerCase()}`;
    const meeting = this.meetings.get(key) ?? { associations: [], accesses: [] };
    this.meetings.set(key, meeting);
    return meeting;
  }
}

/** Linking two rows writes whichever table holds the foreign key. */
function usesOf({ kind, source, target }: Association, verb: string, joinTables: string[]): TableUse[] {
  if (verb === 'get' || verb === 'has' || verb === 'count') return [{ table: target.name, operation: 'SELECT' }];
  const created: TableUse[] = verb === 'create' ? [{ table: target.name, operation: 'INSERT' }] : [];
  if (kind === 'belongsTo') return [...created, { table: source.name, operation: 'UPDATE' }];
  if (kind !== 'belongsToMany') return verb === 'create' ? created : [{ table: target.name, operation: 'UPDATE' }];
  const operation = verb === 'remove' ? 'DELETE' : verb === 'set' ? 'UPSERT' : 'INSERT';
  return [...created, ...joinTables.map((table) => ({ table, operation }) as const)];
}
