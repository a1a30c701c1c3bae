// A macro is a named set of hooks. An option of that name adds them to a route, or to all that a guard covers.
import type { Value } from '../../../flow/api.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { REGISTRATIONS, rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import type { Slot } from '../../engine/sources.ts';
import type { Runs } from '../../families/access/task.ts';
import { MOUNTS, ROUTES, USES } from '../../families/routing/router-rows.ts';
import type { Reach, Registered, RouteRow, Step } from '../../families/routing/router-rows.ts';
import { stepOf, withRuns } from '../../families/routing/steps.ts';
import type { MacroNotes } from './access.ts';
import { hookName, HOOKS, PHASES } from './names.ts';

/** An option that may name a macro. */
interface Option {
  name: string;
  isFalse: boolean;
  /** The id of the object that has it. */
  holder: string;
}

interface Hook {
  values: Slot;
  phase: number;
  /** Its name, and its place among those of that name. */
  hook: string;
  index: number;
  runs: Partial<Runs>;
}

interface MacroRow {
  router: string;
  name: string;
  /** It is a function, which decides for itself what `false` means. */
  takesValue: boolean;
  steps: Step[];
  /** The macros that it turns on. */
  options: Option[];
}

const MACROS = rowKind<MacroRow>('elysia/macros');
export const OPTIONED_ROUTES = rowKind<{ route: RouteRow; options: Option[] }>('elysia/routes');
export const GUARDS = rowKind<{ at: Registered; reach: Reach | undefined; options: Option[] }>('elysia/guards');

export function hooksIn({ flow }: FileScan, options: readonly Value[]): Hook[] {
  const objects = options.filter(({ kind }) => kind === 'object');
  return [...PHASES].flatMap(([name, phase]) =>
    flow
      .flatten(objects.flatMap((object) => flow.field(object, name)))
      // `parse` may name a format.
      .filter((values) => values.some(({ kind }) => kind !== 'string'))
      .map((values, index) => ({ values, phase, hook: name, index, runs: { protocol: `elysia:${name}` } })),
  );
}

export function optionsIn(file: FileScan, options: readonly Value[]): Option[] {
  const { flow } = file;
  return options.flatMap((object) =>
    flow
      .fieldNames(object)
      .filter((name) => !PHASES.has(name))
      .map((name) => ({
        name,
        isFalse: flow.texts(flow.field(object, name)).includes('false'),
        holder: file.idOf(object),
      })),
  );
}

export function addMacros(file: FileScan, match: Match, router: string): void {
  const { flow, read } = file;
  const named = read.texts(match, '{arg0}').map((name) => [name, read.values(match, 'arg1')] as const);
  const listed = read
    .values(match, 'arg0')
    .flatMap((all) => flow.fieldNames(all).map((name) => [name, flow.field(all, name)] as const));
  for (const [name, values] of match.call.args.cells.length > 1 ? named : listed) {
    const functions = values.filter((value) => value.kind === 'closure');
    const options = [...values, ...functions.flatMap((it) => flow.results(it))].filter((it) => it.kind === 'object');
    const macro = functions.map((it) => file.idOf(it));
    const steps = hooksIn(file, options).map(({ values: own, phase, hook, index, runs }) => {
      const notes: MacroNotes | undefined = macro.length > 0 ? { macro, name, hook, index, options: [] } : undefined;
      return { ...withRuns(stepOf(file, own, match.call.site, phase), { ...runs, notes }), name };
    });
    file.emit(MACROS, { router, name, takesValue: functions.length > 0, steps, options: optionsIn(file, options) });
  }
}

/** Before version 1.2, a macro is a method that calls the hooks which it was handed. */
export function addEarlyMacros(file: FileScan): void {
  for (const match of file.calls('elysia', `$app.macro@0.${HOOKS}`)) {
    const { name } = match.frame.fn;
    const hook = hookName(match.member ?? '');
    const own = stepOf(file, file.read.values(match, 'arg-1'), match.call.site, PHASES.get(hook));
    const step = { ...withRuns(own, { protocol: `elysia:${hook}` }), name };
    file.emit(MACROS, { router: '', name, takesValue: true, steps: [step], options: [] });
  }
}

export function joinMacros(found: Join): void {
  for (const { steps } of found.rows(MACROS))
    for (const { registration } of steps) if (registration) found.emit(REGISTRATIONS, registration);
  for (const { route, options } of found.rows(OPTIONED_ROUTES))
    found.emit(ROUTES, { ...route, middleware: [...route.middleware, ...stepsOf(found, route.router, options)] });
  for (const { at, reach, options } of found.rows(GUARDS)) {
    for (const step of stepsOf(found, at.router, options))
      found.emit(USES, { ...at, step, reach, covers: 'under', anyOrder: false, alone: undefined });
  }
}

function stepsOf(found: Join, router: string, options: Option[], within: string[] = []): Step[] {
  return options
    .filter(({ name }) => !within.includes(name))
    .flatMap(({ name, isFalse, holder }) => {
      const macros = macrosNamed(found, router, name).filter(({ takesValue }) => takesValue || !isFalse);
      const isAmbiguous = new Set(macros.map((macro) => macro.steps[0]?.handler?.symbol)).size > 1;
      return (isAmbiguous ? macros : macros.slice(0, 1))
        .flatMap((macro) => [...stepsOf(found, router, macro.options, [...within, name]), ...macro.steps])
        .map((step) => {
          const notes = step.runs.notes as MacroNotes | undefined;
          const isGiven = notes?.name === name;
          const own = isGiven ? withRuns(step, { notes: { ...notes, options: [holder] } }) : step;
          return (isFalse && !isGiven) || isAmbiguous ? { ...own, mayRun: true } : own;
        });
    });
}

/** Of several with one name, the router has those of its plugins. A group or a function has those of its parent. */
function macrosNamed(found: Join, router: string, name: string): MacroRow[] {
  const all = found.rows(MACROS).filter((macro) => macro.name === name);
  if (all.length < 2) return all;
  const related = new Set([router]);
  for (const each of related) {
    const own = all.filter((macro) => macro.router === each);
    if (own.length > 0) return own;
    for (const mount of found.rows(MOUNTS)) {
      if (mount.router === each) related.add(mount.child);
      else if (mount.child === each && mount.scope) related.add(mount.router);
    }
  }
  return all;
}
