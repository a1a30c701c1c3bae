// For fp-ts 2.16. An Option, an Either or a task is followed as what it holds, and a
// task is taken to run where it is put together, as well as wherever the whole is run.
// Not recognised: type classes' instances.
import { isArray } from '../../flow/api.ts';
import type { Cell, FlowBuilder, LibraryCall, LibraryValue, Site, Value } from '../../flow/api.ts';
import { makerOf } from '../engine/calls.ts';
import type { Library } from '../engine/library.ts';

/** Modules whose values are functions, which do their work when they are called. */
const LAZY = /Task|IO|Reader|State/;
const LISTS = /Array$/;
/** Their callbacks return plain values. Those of all others return a container like their own. */
const MAPS = /^(?:map|mapLeft|mapError|mapWithIndex|bimap|mapBoth|let|match|matchW)$/;
/** They give back what they are given, at least where it is no failure. */
const KEEPS =
  /^(?:chainFirst|tap|filter(?:OrElse|WithIndex|$)|mapLeft|mapError|orElse|alt|getOrElse|fromPredicate|fromOption|sort|uniq|take|drop|concat|append|prepend|find|bind$|bindW|let|apS)/;
/** Their callbacks get only a failure, or nothing. */
const ON_FAILURE = /^(?:mapLeft|mapError|orElse|alt|getOrElse|tapError|fromOption)/;
/** The first callback is for a failure, and the second for the value. */
const TWO_WAYS = /^(?:match|fold(?!Map)|bimap|mapBoth)/;
const HOLDS_ARGUMENT = /^(?:of|right|some|fromNullable|fromEither|fromTask|fromIO|rightTask)$/;

export const fpTs: Library = {
  name: 'fp-ts',
  packages: ['fp-ts'],
  prepare(feedback) {
    new Pipelines(feedback.flow).follow();
  },
};

interface Operator {
  module: string;
  name: string;
}

class Pipelines {
  private readonly flow: FlowBuilder;

  constructor(flow: FlowBuilder) {
    this.flow = flow;
  }

  follow(): void {
    const { flow } = this;
    flow.onLibraryCall(({ site, args: { cells }, result }, callee, record) => {
      const operator = callee.package === 'fp-ts' ? this.operatorOf(callee) : undefined;
      if (!operator || !flow.first(site, this)) return;
      flow.markFollowed(record);
      const isApplied = callee.path.kind === 'result' && !operator.name.startsWith('traverse');
      if (isApplied) flow.connect(cells[0] && this.apply(site, flow.constant(callee), cells[0]), result);
      else if (operator.name === 'pipe') flow.connect(this.thread(site, cells.slice(1), cells[0]), result);
      else this.prepare(operator, record);
    });
  }

  /** What holds for a call whether or not a pipe gives it anything. */
  private prepare({ module, name }: Operator, record: LibraryCall): void {
    const { flow } = this;
    const { site, args } = record;
    if (HOLDS_ARGUMENT.test(name)) {
      flow.connect(
        name.startsWith('from') ? this.contents(site, args.cells[0], module) : args.cells[0],
        this.held(record),
      );
    } else if (name.startsWith('tryCatch')) {
      flow.connect(flow.results(args.cells[0]), this.held(record));
    }
    if (MAPS.test(name) || !(LAZY.test(module) || name.startsWith('traverse'))) return;
    for (const callbacks of args.cells) {
      flow.watch(flow.results(callbacks), (task) => {
        // Running the whole runs the tasks that its callbacks return.
        if (task.kind === 'string' || task.kind === 'object' || !record.result) return;
        flow.add(flow.read.wrapped(record.result), task);
        if (task.kind === 'closure') flow.callWith(site, task, []);
      });
    }
  }

  private thread(site: Site, steps: readonly (Cell | undefined)[], input: Cell | undefined): Cell {
    return steps.reduce<Cell>((given, step) => this.apply(site, step, given), input ?? this.flow.cell());
  }

  /** What the functions in `steps` make of `input`. */
  private apply(site: Site, steps: Cell | undefined, input: Cell, position = 0): Cell {
    const { flow } = this;
    const output = flow.cell();
    flow.watch(steps, (step) => {
      const operator = step.kind === 'library' && step.package === 'fp-ts' ? this.operatorOf(step) : undefined;
      if (!operator)
        return flow.callWith(site, step, position === 0 ? [input] : [undefined, input], { result: output });
      // Each step has one input and one output at a site, so a pipeline that holds itself ends.
      const applied = flow.memo(site, Pipelines, () => new Map<Value, { input: Cell; output: Cell }>());
      const ends = applied.get(step) ?? { input: flow.cell(), output: flow.cell() };
      flow.connect(input, ends.input);
      flow.connect(ends.output, output);
      if (applied.has(step)) return;
      applied.set(step, ends);
      const callbacks = makerOf(step)?.args.cells ?? [];
      const made =
        operator.name === 'flow'
          ? this.thread(site, callbacks, ends.input)
          : this.operate(site, operator, callbacks, ends.input);
      if (LAZY.test(operator.module))
        flow.add(
          ends.output,
          flow.native(({ result }) => flow.connect(made, result)),
        );
      else flow.connect(made, ends.output);
    });
    return output;
  }

  private operate(site: Site, { module, name }: Operator, callbacks: readonly (Cell | undefined)[], input: Cell): Cell {
    const { flow } = this;
    const overList = LISTS.test(module) || /^(?:traverse|sequence)/.test(name);
    const given = this.contents(
      site,
      overList ? this.elements(site, input) : input,
      name.startsWith('sequence') ? 'Task' : module,
    );
    const output = flow.cell();
    if (KEEPS.test(name) || callbacks.length === 0 || name.startsWith('sequence')) flow.connect(given, output);
    for (const [index, callback] of callbacks.entries()) {
      const isOnFailure = ON_FAILURE.test(name) || (TWO_WAYS.test(name) && index === 0);
      const returned = this.apply(
        site,
        callback,
        isOnFailure ? flow.cell() : given,
        /^reduce|WithIndex/.test(name) ? 1 : 0,
      );
      const flattened =
        LISTS.test(module) && /^(?:chain|flatMap)/.test(name) ? this.elements(site, returned) : returned;
      const value = MAPS.test(name)
        ? returned
        : this.contents(site, flattened, name.startsWith('traverse') ? 'Task' : module);
      if (/^(?:bind|let)/.test(name) && index === 1) flow.connect(this.named(site, callbacks[0], value), output);
      else if (!KEEPS.test(name) || /^(?:orElse|alt|getOrElse)/.test(name)) flow.connect(value, output);
    }
    if (name === 'bindTo') return this.named(site, callbacks[0], given);
    const isList = overList && !/^(?:reduce|find|head|last|lookup|match|fold)/.test(name);
    return isList ? flow.constant(flow.list(output, site.frame)) : output;
  }

  /** What these containers hold. In a lazy module, a function is a task, and is run to find out. */
  private contents(site: Site, containers: Cell | undefined, module: string): Cell {
    const { flow } = this;
    const contents = flow.cell();
    const pending = flow.cell();
    flow.connect(containers, pending);
    flow.watch(pending, (value) => {
      const maker = value.kind === 'library' && value.package === 'fp-ts' ? makerOf(value) : undefined;
      if (maker) flow.connect(this.held(maker), pending);
      else if ((value.kind === 'closure' || value.kind === 'native') && LAZY.test(module))
        flow.callWith(site, value, [], { result: pending });
      else flow.add(contents, value);
    });
    return contents;
  }

  private elements(site: Site, lists: Cell): Cell {
    const { flow } = this;
    const elements = flow.cell();
    flow.watch(this.contents(site, lists, ''), (list: Value) => {
      if (isArray(list)) flow.iterate(flow.constant(list), elements);
      // A library's list of rows is followed as a row.
      else flow.add(elements, list);
    });
    return elements;
  }

  private named(site: Site, names: Cell | undefined, values: Cell): Cell {
    const { flow } = this;
    const object = flow.object(site.frame);
    flow.watchTexts(names, (name) => flow.connect(values, flow.writable(object, name)));
    return flow.constant(object);
  }

  private held(maker: LibraryCall): Cell {
    return this.flow.slot('fp-ts/held', maker);
  }

  /** `TE.chain` and `TE.chain(f)` are both `chain` of `TaskEither`, however the module was imported. */
  private operatorOf({ path }: LibraryValue, calls = 0): Operator | undefined {
    if (path.kind === 'result') {
      const [callee] = calls < 2 ? this.flow.read.callees(path.call) : [];
      const operator = callee && this.operatorOf(callee, calls + 1);
      return operator &&
        operator.name !== 'pipe' &&
        !HOLDS_ARGUMENT.test(operator.name) &&
        !operator.name.startsWith('tryCatch')
        ? operator
        : undefined;
    }
    if (path.kind !== 'member') return undefined;
    const { path: owner } = path.of;
    if (owner.kind === 'import') return { module: owner.specifier, name: path.name };
    return owner.kind === 'member'
      ? { module: owner.name.replace(/^./, (it) => it.toUpperCase()).replace(/^Io/, 'IO'), name: path.name }
      : undefined;
  }
}
