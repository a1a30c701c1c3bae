// An ORM's models as objects of the analysis. A query returns the model's row, so the methods that the project adds to
// either resolve like any others, and what they inherit from the library is called with the model as its receiver.
import type { Cell, FlowBuilder, Holder, LibraryValue, ObjectValue, SharedList, Value } from '../../../flow/api.ts';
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

/** What a value is to a model. */
interface Belonging {
  model: Model;
  isUnsaved: boolean;
}

/** The first task to ask for a model makes it. */
export class Models {
  /** Lets a library give each model what all of its models have. */
  onAdd: ((model: Model) => void) | undefined;
  private readonly flow: FlowBuilder;

  constructor(flow: FlowBuilder) {
    this.flow = flow;
  }

  /** The model that a value is known to be, or to hold rows of. */
  known(value: Value): Model | undefined {
    return this.belonging(value)?.model;
  }

  /** Whether it is a row that was built and not yet stored. */
  isUnsaved(value: Value): boolean {
    return this.belonging(value)?.isUnsaved ?? false;
  }

  /** The same, but any class is taken for a model, and its instances for rows. */
  of(value: Value): Model | undefined {
    const owner = value.kind === 'object' ? value.owner : value;
    const known = this.known(value);
    if (known || owner?.kind !== 'class') return known;
    return this.known(owner) ?? this.add(owner.name, owner, this.flow.instance(owner));
  }

  /** The model of this name that is no class of the project. It and its rows inherit from the library's two values. */
  named(name: string, base: LibraryValue, rowBase: LibraryValue): Model {
    const { flow } = this;
    const byName = flow.shared<Model>(this, name);
    const [known] = byName.items;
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
    byName.add(model);
    return model;
  }

  /** A query through `value` is a query of `model`. */
  alias<V extends Value>(value: V, model: Model, isUnsaved = false): V {
    this.belongings(value).add({ model, isUnsaved });
    return value;
  }

  /** A row of its own, which has the fields of `values`. */
  build(model: Model, values: Cell | undefined, isUnsaved: boolean): ObjectValue {
    const { flow } = this;
    const row = this.alias(flow.objectLike(model.row), model, isUnsaved);
    flow.watch(values, (given) => void (given.kind === 'object' && flow.inherit(row, given)));
    return row;
  }

  addHook(owner: Holder, event: string, hooks: Cell | undefined): void {
    this.flow.connect(hooks, this.flow.writable(owner, hookField(event)));
  }

  private belonging(value: Value): Belonging | undefined {
    return value.kind === 'string' ? undefined : this.belongings(value).items.at(-1);
  }

  private belongings(value: Value): SharedList<Belonging> {
    return this.flow.shared(this, value);
  }

  private add(name: string, value: Holder, row: ObjectValue): Model {
    const model = { name, value, row, rows: this.flow.list(this.flow.constant(row)) };
    for (const each of [value, row, model.rows]) this.alias(each, model);
    this.onAdd?.(model);
    return model;
  }
}
