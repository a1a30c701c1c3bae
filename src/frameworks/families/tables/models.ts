// An ORM's models as objects of the analysis. A query returns the model's row, so the methods that the project adds to
// either resolve like any others, and what they inherit from the library is called with the model as its receiver.
import type { Cell, FlowBuilder, Holder, LibraryValue, ObjectValue, Value } from '../../../flow/api.ts';
import { TYPE_PREFIX } from '../../../model/flow-facts.ts';

export interface Model {
  name: string;
  /** The class, or what the library returns in place of one. */
  value: Holder;
  row: ObjectValue;
  /** An array of rows. */
  rows: ObjectValue;
}

/** Hooks are kept in fields that no code can name, so that they are inherited as the library inherits them. */
export const hookField = (event: string): string => `${TYPE_PREFIX}(hook ${event})`;

export class Models {
  /** The rows that were built and not yet stored. */
  readonly unsaved = new Set<Value>();
  /** Lets a library give each model what all of its models have. */
  onAdd: ((model: Model) => void) | undefined;
  private readonly flow: FlowBuilder;
  private readonly byValue = new Map<Value, Model>();
  private readonly byName = new Map<string, Model>();

  constructor(flow: FlowBuilder) {
    this.flow = flow;
  }

  /** The model that a value is known to be, or to hold rows of. */
  known(value: Value): Model | undefined {
    return this.byValue.get(value);
  }

  /** The same, but any class is taken for a model, and its instances for rows. */
  of(value: Value): Model | undefined {
    const owner = value.kind === 'object' ? value.owner : value;
    if (this.byValue.has(value) || owner?.kind !== 'class') return this.known(value);
    return this.known(owner) ?? this.add(owner.name, owner, this.flow.instance(owner));
  }

  /** The model of this name that is no class of the project. It and its rows inherit from the library's two values. */
  named(name: string, base: LibraryValue, rowBase: LibraryValue): Model {
    const { flow } = this;
    const known = this.byName.get(name);
    if (known) return known;
    const row = flow.object();
    const value = flow.native(({ site, construct, result }) => {
      if (!construct) return;
      flow.markResolved(site);
      flow.add(result, row);
    });
    flow.connect(flow.text(name), flow.defined(value, 'name'));
    flow.add(flow.defined(value, 'prototype'), row);
    flow.add(flow.defined(row, 'constructor'), value);
    flow.inherit(value, base);
    flow.inherit(row, rowBase);
    const model = this.add(name, value, row);
    this.byName.set(name, model);
    return model;
  }

  /** A query through `value` is a query of `model`. */
  alias<V extends Value>(value: V, model: Model): V {
    this.byValue.set(value, model);
    return value;
  }

  /** A row of its own, which has the fields of `values`. */
  build(model: Model, values: Cell | undefined): ObjectValue {
    const { flow } = this;
    const row = this.alias(flow.objectLike(model.row), model);
    flow.watch(values, (given) => void (given.kind === 'object' && flow.inherit(row, given)));
    return row;
  }

  addHook(owner: Holder, event: string, hooks: Cell | undefined): void {
    this.flow.connect(hooks, this.flow.writable(owner, hookField(event)));
  }

  private add(name: string, value: Holder, row: ObjectValue): Model {
    const model = { name, value, row, rows: this.flow.list(this.flow.constant(row)) };
    for (const each of [value, row, model.rows]) this.alias(each, model);
    this.onAdd?.(model);
    return model;
  }
}
