// `queries` rows while solving: what a query returns, and which hooks it gives a row to.
import { projectReceiver } from '../../../flow/api.ts';
import type { Call, Cell, Closure, FlowBuilder, Frame, Holder, Value } from '../../../flow/api.ts';
import type { QueryRule, Result } from '../../../model/table-rules.ts';
import { CallNotes } from '../../engine/call-notes.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FlowPoint } from '../../engine/flows.ts';
import { listOf } from '../../engine/paths.ts';
import { parseSource } from '../../engine/source-syntax.ts';
import { alternativesIn, eventsOf, isNew } from './entities.ts';
import { hookField } from './models.ts';
import type { Model, Models } from './models.ts';
import type { Orm } from './orm.ts';

/** A hook up to this size is copied for each call that creates a row, so that it sees that row's own values. */
const MAX_COPIED_HOOK = 40;

export interface Firing {
  model: string;
  event: string;
  frame: Frame;
  rule: QueryRule;
}

/** One call, about one entity. */
interface Query extends FlowPoint {
  call: Call;
  rule: QueryRule;
  model: Model;
  given: Value;
}

export class Follower {
  readonly firings: CallNotes<Firing>;
  private readonly feedback: Feedback;
  private readonly flow: FlowBuilder;
  private readonly orm: Orm;
  private readonly models: Models;

  constructor(feedback: Feedback, orm: Orm, models: Models) {
    this.feedback = feedback;
    this.flow = feedback.flow;
    this.firings = new CallNotes(this.flow);
    this.orm = orm;
    this.models = models;
    for (const rule of orm.queries ?? []) {
      if (!rule.returns && !(rule.events && orm.hookCall)) continue;
      feedback.onCall(orm.name, rule.call, (call, record, hit) =>
        this.start({ library: orm.name, call, record, hit }, rule),
      );
    }
  }

  private start(at: FlowPoint & { call: Call }, rule: QueryRule): void {
    const { flow, models } = this;
    const { site } = at.call;
    const seen = flow.memo(site, rule, () => new Set<Value>());
    for (const source of alternativesIn(rule.table) ?? []) {
      const visit = (given: Value, model = models.of(given)): void => {
        if (!model || seen.has(given)) return;
        seen.add(given);
        if (rule.isNew === undefined || rule.isNew === isNew(models, site, source, given))
          this.follow({ ...at, rule, model, given });
      };
      const receiver = projectReceiver(at.call);
      if (source !== 'receiver') this.feedback.flows.each(at, parseSource(source) ?? [], (given) => visit(given));
      else if (receiver) visit(receiver);
      // A query object is the library's, and the rows that it will give flow along with it.
      else flow.watch(site.subject, (given) => void (models.known(given) && visit(given)));
    }
  }

  private follow(query: Query): void {
    const { flow, models } = this;
    const { call, rule, model, given } = query;
    const unsaved = given.kind === 'object' && models.isUnsaved(given) ? given : undefined;
    const row =
      rule.builds === undefined
        ? (unsaved ?? model.row)
        : models.build(model, call.args.cells[rule.builds], !rule.operation);
    const [callback] = parseSource(rule.callback ?? '') ?? [];
    for (const kind of listOf(rule.returns)) {
      const result = kind === 'row' && models.isUnsaved(row) ? row : this.resultOf(kind, query);
      flow.add(call.result, result);
      if (callback) this.feedback.flows.write(query, callback, flow.cell(result));
    }
    if (rule.events) this.whenEnabled(query, () => this.fire(query, row));
  }

  private resultOf(kind: Result, { model, given }: Query): Value {
    const { flow } = this;
    if (kind === 'receiver') return given;
    if (kind === 'row' || kind === 'rows') return model[kind];
    const counted = kind === 'page' ? flow.object() : flow.list();
    flow.add(flow.defined(counted, kind === 'page' ? 'rows' : '0'), model.rows);
    return counted;
  }

  private optionsOf({ call, rule }: Query): Cell | undefined {
    return rule.options === undefined ? undefined : call.args.cells[rule.options];
  }

  /** An option whose value is not followed may be either. Values arrive late, so a written one is judged late. */
  private whenEnabled(query: Query, fire: () => void): void {
    const { flow } = this;
    const { enabledBy, disabledBy } = query.rule;
    const options = this.optionsOf(query);
    const has = (given: Value, name = ''): boolean => flow.read.ownField(given, name)?.defined === true;
    const isOff = (given: Value, name = ''): boolean =>
      flow.read.texts(flow.read.field(given, name)).join() === 'false';
    const unlessAllOff = (all: readonly Value[], name: string | undefined, then: () => void): void => {
      if (all.length === 0 || !all.every((given) => has(given, name))) return then();
      flow.whenSettled(() => void (all.every((given) => isOff(given, name)) || then()));
    };
    unlessAllOff(flow.read.values(options), disabledBy, () => {
      if (enabledBy === undefined) return fire();
      flow.watch(options, (given) => void (has(given, enabledBy) && unlessAllOff([given], enabledBy, fire)));
    });
  }

  private fire(query: Query, row: Holder): void {
    const { flow } = this;
    const { record, hit, rule, model, given } = query;
    const isApart = (hook: Closure): boolean =>
      row !== model.row && hook.fn.size <= MAX_COPIED_HOOK && (flow.read.homes(hook)[0] ?? model.value) === model.value;
    for (const event of eventsOf(rule, hit.member) ?? []) {
      flow.watch(flow.field(model.value, hookField(event)), (hook) => {
        if (hook.kind !== 'closure' || flow.inTests) return;
        const called = this.orm.hookCall?.({
          event,
          model,
          given,
          row: flow.cell(row),
          options: this.optionsOf(query),
        });
        const frame = flow.callFromOutside(hook, { ...called, apart: isApart(hook) });
        this.firings.add(record, { model: model.name, event, frame, rule });
      });
    }
  }
}
