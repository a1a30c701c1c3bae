// In `for (const r of routes) app.use(r.path, r.router)` each argument has many values, but only some go together.
// Such a call is read once for each object that its arguments are taken from.
import type { Frame, LibraryCall } from '../core/frames.ts';
import type { Fn } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import { isArray, ObjectValue } from '../core/values.ts';
import type { Shape, Value } from '../core/values.ts';
import { HOLE } from '../rules/strings.ts';
import { levelOf, NONE, Op, TYPE_PREFIX } from '../../model/flow-facts.ts';
import type { Fact, Var } from '../../model/flow-facts.ts';
import { fieldNames, fieldValues } from '../results/objects.ts';

/** One value that a variable is taken to have. */
export interface Binding {
  variable: Var;
  value: Value;
}

const MAX_STEPS = 6;
const DEFINING = new Set([Op.Load, Op.LoadKey, Op.Copy, Op.Concat, Op.Object]);
const definitions = new WeakMap<Fn, Map<Var, Fact | null>>();

/** The one fact that gives `v` its value, if there is just one. */
function definitionOf(fn: Fn, v: Var): Fact | undefined {
  if (v <= NONE) return undefined;
  if (fn.parent && levelOf(v) < fn.facts.level) return definitionOf(fn.parent, v);
  let byVariable = definitions.get(fn);
  if (!byVariable) {
    definitions.set(fn, (byVariable = new Map<Var, Fact | null>()));
    for (const fact of fn.facts.facts) {
      if (DEFINING.has(fact[0])) byVariable.set(fact[1], byVariable.has(fact[1]) ? null : fact);
    }
  }
  return byVariable.get(v) ?? undefined;
}

/** `v` and the variables that it is computed from. */
function inputsOf(fn: Fn, v: Var, steps = 0): Var[] {
  const fact = steps < MAX_STEPS ? definitionOf(fn, v) : undefined;
  if (fact?.[0] === Op.Concat) return fact[2].flatMap((part) => inputsOf(fn, part, steps + 1));
  if (fact?.[0] === Op.Object) return [v, ...fact[3].flatMap((part) => inputsOf(fn, part, steps + 1))];
  if (fact?.[0] === Op.LoadKey) return [v, ...inputsOf(fn, fact[3], steps + 1)];
  if (fact?.[0] === Op.Load || fact?.[0] === Op.Copy) return [v, ...inputsOf(fn, fact[2], steps + 1)];
  return v > NONE ? [v] : [];
}

/** The ways to read a call. Mostly there is one, with no binding. */
export function bindingsOf(s: Solver, { site, args }: LibraryCall): (Binding | undefined)[] {
  const { frame, fact } = site;
  if (args !== site.args) return [undefined];
  const inputs = [fact.key ?? NONE, ...fact.args].map((v) => new Set(inputsOf(frame.fn, v)));
  const shared = inputs.flatMap((set, i) => [...set].filter((v) => inputs.some((other, j) => j > i && other.has(v))));
  // A lone argument counts too, as the options of `app.route(options)` do.
  for (const variable of [...shared, ...fact.args.slice(0, 1)]) {
    const values = (s.cell(frame, variable)?.values ?? []).flatMap((value) => pairsOf(s, frame, value) ?? value);
    const objects = values.filter((value) => value.kind === 'object' || value.kind === 'class');
    const choices =
      objects.length === 0 && shared.includes(variable) ? values.filter((v) => v.kind === 'string') : objects;
    if (choices.length > 1) return choices.map((value) => ({ variable, value }));
  }
  return [undefined];
}

/** The values of `v`, given the binding. */
export function valuesUnder(s: Solver, frame: Frame, v: Var, binding: Binding | undefined): readonly Value[] {
  if (v === binding?.variable) return [binding.value];
  const fact = binding && inputsOf(frame.fn, v).includes(binding.variable) ? definitionOf(frame.fn, v) : undefined;
  switch (fact?.[0]) {
    case Op.Copy:
      return valuesUnder(s, frame, fact[2], binding);
    case Op.Load:
      return valuesUnder(s, frame, fact[2], binding).flatMap((object) => fieldValues(object, fact[3]));
    case Op.LoadKey: {
      const keys = valuesUnder(s, frame, fact[3], binding).flatMap((key) => (key.kind === 'string' ? key.text : []));
      const objects = s.cell(frame, fact[2])?.values ?? [];
      const found = objects.flatMap((object) => keys.flatMap((key) => fieldValues(object, key)));
      return found.length > 0 ? found : (s.cell(frame, v)?.values ?? []);
    }
    case Op.Object: {
      const narrowed = objectOf(
        s,
        'object',
        fact[2].map((name, i) => [name, valuesUnder(s, frame, fact[3][i] ?? NONE, binding)]),
      );
      narrowed.parents = (s.cell(frame, v)?.values ?? []).filter((value) => value.kind === 'object');
      return [narrowed];
    }
    case Op.Concat:
      return join(fact[2].map((part) => valuesUnder(s, frame, part, binding))).map((text) => s.string(text));
    default:
      return s.cell(frame, v)?.values ?? [];
  }
}

/** Flow has one pair for all of `Object.entries(table)`. If `value` is that pair, this gives one for each key. */
function pairsOf(s: Solver, frame: Frame, value: Value): Value[] | undefined {
  if (!isArray(value) || value.frame) return undefined;
  const sites = [frame, frame.closure?.environment].flatMap((around) => around?.sites ?? []);
  const table = sites
    .flatMap(({ fact, args }) => (fact.text === 'Object.entries' ? (args.cells[0]?.values ?? []) : []))
    .find((given) => fieldValues(given, `${TYPE_PREFIX}(entries)`).includes(value));
  if (table?.kind !== 'object' || table.unnamed?.values.length) return undefined;
  return fieldNames(table).map((key) =>
    objectOf(s, 'array', [
      ['0', [s.string(key)]],
      ['1', fieldValues(table, key)],
    ]),
  );
}

/** An object that is only read, and is no part of the solver's state. */
function objectOf(s: Solver, shape: Shape, fields: [name: string, values: readonly Value[]][]): ObjectValue {
  const object = new ObjectValue(shape);
  object.fields = new Map(
    fields.map(([name, values]) => [name, Object.assign(s.net.field(), { values, written: true })]),
  );
  return object;
}

function join(parts: (readonly Value[])[]): string[] {
  let texts = [''];
  for (const part of parts) {
    const endings = part.flatMap((value) => (value.kind === 'string' ? value.text : []));
    texts = texts.flatMap((start) => (endings.length > 0 ? endings : [HOLE]).map((ending) => start + ending));
  }
  return texts;
}
