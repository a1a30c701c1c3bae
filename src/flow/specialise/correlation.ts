// In `for (const r of routes) app.use(r.path, r.router)` each argument has many values, but only some go together.
// Such a call is read once for each object that its arguments are taken from.
import { gather } from '../../model/collections.ts';
import { Flag } from '../core/cells.ts';
import type { Frame } from '../core/frames.ts';
import type { LibraryCall } from '../core/sites.ts';
import type { Fn } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import { isArray, ObjectValue } from '../core/values.ts';
import type { Shape, Value } from '../core/values.ts';
import { Load, LoadKey, OP, partsOfFact } from '../../model/fact-fields.ts';
import { levelOf, NONE, Op, TYPE_PREFIX } from '../../model/flow-facts.ts';
import type { Fact, Var } from '../../model/flow-facts.ts';
import { fieldNames, fieldValues } from '../results/objects.ts';
import { evaluate, joinTexts } from './evaluate.ts';

/** One value that a variable is taken to have. */
export interface Binding {
  variable: Var;
  value: Value;
}

const MAX_STEPS = 6;
const FOLLOWED = new Set([Op.Load, Op.LoadKey, Op.Copy, Op.Concat, Op.Object]);

/** The one fact that computes `v` from other variables, if there is just one. */
function definitionOf(fn: Fn, v: Var): Fact | undefined {
  if (v <= NONE) return undefined;
  if (fn.parent && levelOf(v) < fn.facts.level) return definitionOf(fn.parent, v);
  let found: Fact | undefined;
  for (const source of fn.definitions.sourcesOf(v)) {
    if (!Array.isArray(source) || !FOLLOWED.has(source[OP])) continue;
    if (found) return undefined;
    found = source;
  }
  return found;
}

/** `v` and the variables that it is computed from. */
function inputsOf(fn: Fn, v: Var, steps = 0, inputs: Var[] = []): Var[] {
  const fact = steps < MAX_STEPS ? definitionOf(fn, v) : undefined;
  if (v > NONE && fact?.[OP] !== Op.Concat) inputs.push(v);
  if (!fact) return inputs;
  const read =
    fact[OP] === Op.Load ? [fact[Load.object]] : fact[OP] === Op.LoadKey ? [fact[LoadKey.key]] : partsOfFact(fact);
  for (const input of read) inputsOf(fn, input, steps + 1, inputs);
  return inputs;
}

/** The variables that more than one of `variables` is computed from. */
function sharedInputs(fn: Fn, variables: Var[]): Var[] {
  const inputs = variables.length > 1 ? variables.map((v) => inputsOf(fn, v)) : [];
  const shared = new Set<Var>();
  inputs.forEach((own, i) => {
    for (const v of own) if (inputs.some((other, j) => j > i && other.includes(v))) shared.add(v);
  });
  return [...shared];
}

/** The ways to read a call. Mostly there is one, with no binding. */
export function bindingsOf(s: Solver, { site, args }: LibraryCall): (Binding | undefined)[] {
  const { frame, fact } = site;
  if (args !== site.args) return [undefined];
  const shared = sharedInputs(frame.fn, fact.key === undefined ? fact.args : [fact.key, ...fact.args]);
  // A lone argument counts too, as the options of `app.route(options)` do.
  for (const variable of [...shared, ...fact.args.slice(0, 1)]) {
    const values = gather(s.cell(frame, variable)?.values ?? [], (value) => pairsOf(s, frame, value) ?? [value]);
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
  const solved = (of: Var): readonly Value[] => s.cell(frame, of)?.values ?? [];
  if (!fact) return solved(v);
  const variable = (of: Var): readonly Value[] => valuesUnder(s, frame, of, binding);
  const narrowed = evaluate<readonly Value[]>(fact, {
    variable,
    field: (objects, name) => gather(objects, (object) => fieldValues(object, name)),
    entry(table, keys) {
      const found = solved(table).flatMap((object) => textsOf(keys).flatMap((key) => fieldValues(object, key)));
      return found.length > 0 ? found : undefined;
    },
    concatenation: (parts) => joinTexts(parts.map((part) => textsOf(variable(part)))).map((text) => s.string(text)),
    object(fields) {
      const object = objectOf(
        s,
        'object',
        fields.map(([name, value]) => [name, variable(value)]),
      );
      object.ownParents = solved(v).filter((value) => value.kind === 'object');
      return [object];
    },
  });
  return narrowed ?? solved(v);
}

/** Flow has one pair for all of `Object.entries(table)`. If `value` is that pair, this gives one for each key. */
function pairsOf(s: Solver, frame: Frame, value: Value): Value[] | undefined {
  if (!isArray(value) || value.frame) return undefined;
  const sites = [frame, frame.closure?.environment].flatMap((around) => around?.sites ?? []);
  const table = sites
    .flatMap(({ fact, args }) => (fact.text === 'Object.entries' ? (args.cells[0]?.values ?? []) : []))
    .find((given) => fieldValues(given, `${TYPE_PREFIX}(entries)`).includes(value));
  if (table?.kind !== 'object' || table.unnamed.values.length > 0) return undefined;
  return fieldNames(table).map((key) =>
    objectOf(s, 'array', [
      ['0', [s.string(key)]],
      ['1', fieldValues(table, key)],
    ]),
  );
}

/** An object that is only read, and is no part of the solver's state. */
function objectOf(s: Solver, shape: Shape, fields: [name: string, values: readonly Value[]][]): ObjectValue {
  const object = new ObjectValue(s.commons, shape);
  object.names = fields.map(([name]) => name);
  for (const [name, held] of fields) Object.assign(object.fieldNamed(name), { held, flags: Flag.Open | Flag.Written });
  return object;
}

function textsOf(values: readonly Value[]): string[] {
  return values.flatMap((value) => (value.kind === 'string' ? value.text : []));
}
