// An ORM's models as objects of the analysis. A query returns the model's row, so the methods that the project adds to
// either resolve like any others, and what they inherit from the library is called with the model as its receiver.
import { Site } from '../../../flow/core/frames.ts';
import type { Call, Frame, LibraryCall } from '../../../flow/core/frames.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { LibraryValue, NativeValue, ObjectValue } from '../../../flow/core/values.ts';
import type { Closure, Thing, Value } from '../../../flow/core/values.ts';
import { bindArguments } from '../../../flow/rules/arguments.ts';
import { frameFor } from '../../../flow/rules/cloning.ts';
import { addParent, defined, field, libraryMember, unnamed, writable } from '../../../flow/rules/heap.ts';
import { addTo } from '../../../model/collections.ts';
import { NONE, THIS_SLOT, TYPE_PREFIX } from '../../../model/flow-facts.ts';
import type { Publisher } from '../channels/channels.ts';
import type { Recognition } from '../../engine/recognition.ts';
import type { SqlOperation } from './sql.ts';
import { addTableUse, MAX_MODELS } from './effects.ts';

export interface Model {
  name: string;
  /** The class, or what the library returns in place of one. */
  value: Thing;
  row: ObjectValue;
  /** An array of rows. */
  rows: ObjectValue;
}

/** How the hooks of one event are called. */
export interface HookCall {
  receiver: Thing | undefined;
  args: (Cell | undefined)[];
  /** Whether this hook gets a frame for this call alone. */
  isApart?: (hook: Closure) => boolean;
  /** The row is made from the call's first argument. */
  builds?: boolean | undefined;
  /** The position of the call's options. */
  options?: number | undefined;
}

interface Use {
  model: Model;
  /** Read after solving, when the call's options are known. */
  operation: () => SqlOperation;
}

interface Firing {
  model: Model;
  event: string;
  frame: Frame;
  builds: boolean | undefined;
  options: number | undefined;
}

/** Hooks are kept in fields that no code can name, so that they are inherited as the library inherits them. */
const hookField = (event: string): string => `${TYPE_PREFIX}(hook ${event})`;

export class Models {
  private readonly s: Solver;
  private readonly byThing = new Map<Thing, Model>();
  private readonly uses = new Map<LibraryCall, Use[]>();
  private readonly firings = new Map<LibraryCall, Firing[]>();

  constructor(s: Solver) {
    this.s = s;
  }

  add(name: string, value: Thing, row: ObjectValue): Model {
    const model = { name, value, row, rows: new ObjectValue('array') };
    this.s.net.add(unnamed(this.s, model.rows), row);
    for (const thing of [value, row, model.rows]) this.byThing.set(thing, model);
    return model;
  }

  /** A model that is no class of the project. It and its rows inherit from the library's two values. */
  synthesise(name: string, base: LibraryValue, rowBase: LibraryValue): Model {
    const { s } = this;
    const row = new ObjectValue('object');
    const value = new NativeValue(({ site, construct, result }) => {
      if (!construct) return;
      site.builtIn = true;
      s.net.add(result, row);
    });
    s.net.add(defined(s, value, 'name'), s.string(name));
    s.net.add(defined(s, value, 'prototype'), row);
    s.net.add(defined(s, row, 'constructor'), value);
    addParent(s, value, base);
    addParent(s, row, rowBase);
    return this.add(name, value, row);
  }

  of(value: Value): Model | undefined {
    return value.kind === 'string' ? undefined : this.byThing.get(value);
  }

  use(call: LibraryCall, model: Model, operation: Use['operation']): void {
    addTo(this.uses, call, { model, operation });
  }

  usedBy(call: LibraryCall): Model[] {
    return [...new Set(this.uses.get(call)?.map(({ model }) => model))];
  }

  addHook(owner: Thing, event: string, hooks: Cell | undefined): void {
    this.s.net.connect(hooks, writable(this.s, owner, hookField(event)));
  }

  fire(
    call: Call,
    record: LibraryCall,
    model: Model,
    event: string,
    { receiver, args, isApart, builds, options }: HookCall,
  ): void {
    const { s } = this;
    s.net.watch(field(s, model.value, hookField(event)), (hook) => {
      if (hook.kind !== 'closure' || s.inTests) return;
      const apart = isApart?.(hook) ?? false;
      // As if called from where it is declared, so that each model has its own frame however many clones there are.
      const site = new Site(hook.environment, call.site.fact, call.args, undefined, undefined);
      const frame = apart ? s.addFrame(hook.fn, hook) : frameFor(s, hook, { ...call, site, kind: 'passed', receiver });
      frame.cloned ||= apart;
      if (receiver && hook.fn.facts.usesThis) s.net.add(s.slot(frame, THIS_SLOT), receiver);
      bindArguments(s, { cells: args }, frame);
      addTo(this.firings, record, { model, event, frame, builds, options });
    });
  }

  report(cx: Recognition, library: string): void {
    for (const [call, uses] of this.uses) {
      const isShared = this.usedBy(call).length > MAX_MODELS;
      for (const { model, operation } of uses) {
        addTableUse(cx, call, { table: isShared ? '' : model.name, operation: operation() }, `${library}/model`);
      }
    }
    const heard = new Set<Frame>();
    for (const [call, firings] of this.firings) {
      if (this.usedBy(call).length > MAX_MODELS) continue;
      const end = { kind: 'hook', frame: call.site.frame, line: call.site.fact.line, rule: `${library}/hook` };
      for (const { model, event, frame, builds, options } of firings) {
        // Each hook's frame is a channel of its own, since the solver has already chosen who hears what.
        const channels = [model.name, frame];
        const sends = sentBy(call, builds, options);
        cx.publishers.push({ ...end, channels, keys: [event], callee: call.site.fact.text, silent: true, sends });
        if (!heard.has(frame)) cx.subscribers.push({ ...end, channels: [frame], keys: undefined, frames: [frame] });
        heard.add(frame);
      }
    }
  }
}

function sentBy(
  { site, args }: LibraryCall,
  builds = false,
  options: number | undefined,
): NonNullable<Publisher['sends']> {
  if (args !== site.args || args.spread) return { site };
  const written = site.fact.args;
  // A variable that is not followed may hold any options, unlike an argument that is left out.
  const isKnown = options !== undefined && written[options] !== NONE;
  return {
    site,
    payload: builds ? [written[0] ?? NONE] : undefined,
    options: isKnown ? (written[options] ?? NONE) : undefined,
  };
}

/** A package's export, whether or not the project imports it. */
export function exportOf(specifier: string, ...names: string[]): LibraryValue {
  const root = new LibraryValue({ kind: 'import', specifier }, { source: 'package', package: specifier });
  return names.reduce((value, name) => libraryMember(value, name) ?? value, root);
}

/** The project's object that a library's method is called on. */
export function heirOf({ receiver }: Call): Thing | undefined {
  return receiver && 'kind' in receiver && receiver.kind !== 'library' ? receiver : undefined;
}

export function watchTexts(s: Solver, cell: Cell | undefined, visit: (text: string) => void): void {
  s.net.watch(cell, (value) => void (value.kind === 'string' && visit(value.text)));
}

/** The field `name` of the project's objects in `cell`. */
export function optionOf(s: Solver, cell: Cell | undefined, name: string): Cell {
  const values = s.net.cell();
  s.net.watch(cell, (value) => void (value.kind === 'object' && s.net.connect(field(s, value, name), values)));
  return values;
}
