// What a single-file component is given, for the calls that take it from nowhere, such as `defineProps()`.
// The compiler's translation of each file ends in `$$component(props, instance, options)`.
import type { Cell, FlowBuilder, Holder, NativeValue, Site } from '../../../flow/api.ts';
import { frameworkOf } from '../../../model/extensions.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { componentLabel } from './labels.ts';

export const REGISTRATION = '<global>.$$component';

/** Calls that only declare something to the framework's compiler. */
const DECLARES = /^(?:\$\$component|define[A-Z]\w+|withDefaults|\$(?:props|state|bindable)|ref|reactive)$/;

export function prepareInstances(feedback: Feedback): void {
  const { flow } = feedback;
  feedback.onCall('components', REGISTRATION, ({ site, args }) => {
    flow.markResolved(site);
    flow.connect(args.cells[0], propsAt(flow, site));
    flow.connect(args.cells[1], instanceAt(flow, site));
  });
}

/** The objects of props that any parent gives to the component whose file holds `site`. */
export function propsAt(flow: FlowBuilder, site: Site): Cell {
  return flow.slot('components/props', site.frame.fn.unit);
}

export function instanceAt(flow: FlowBuilder, site: Site): Cell {
  return flow.slot('components/instance', site.frame.fn.unit);
}

/** Field by field, since an object inherits from only a few others. */
export function copyFields(flow: FlowBuilder, from: Cell | undefined, to: Holder): void {
  watchFields(flow, from, (name, values) => flow.connect(values, flow.writable(to, name)));
}

export function watchFields(
  flow: FlowBuilder,
  from: Cell | undefined,
  visit: (name: string, values: Cell) => void,
): void {
  flow.watch(from, (value) => {
    if (value.kind === 'object') flow.watchTexts(flow.keys(value), (name) => visit(name, flow.field(value, name)));
  });
}

/** A function that runs the parent's handler of the event that it is given first. */
export function emitter(
  flow: FlowBuilder,
  props: Cell,
  propOf: (event: string) => string,
  argumentsOf: (payload: readonly (Cell | undefined)[]) => readonly (Cell | undefined)[] = (payload) => payload,
): NativeValue {
  return flow.native(({ site, args, kind }) => {
    const [event, ...payload] = args.cells;
    // A library that is handed the function says nothing of what it emits.
    if (kind === 'passed') return;
    flow.markResolved(site);
    const given = argumentsOf(payload);
    flow.watchTexts(event, (name) => flow.link(site, flow.option(props, propOf(name)), given, 'event'));
  });
}

/** These calls keep the functions that they are given, and run none. */
export function markKept(file: FileScan, library: string, paths: string[]): void {
  for (const { call } of file.calls(library, paths)) file.registerAll(call.site);
}

/** For a library's `impliedPackages`: its components need no import of it. */
export function impliedByFiles(framework: string): (project: unknown, paths: readonly string[]) => string[] {
  return (_, paths) => (paths.some((path) => frameworkOf(path) === framework) ? [framework] : []);
}

/** A component's script is its file's top-level code, and runs for each instance. */
export function scanSetup(file: FileScan): void {
  const { flow, path, module } = file;
  const sites = flow.sites(module.frame);
  const first = sites.find(({ fact }) => fact.kind !== 'access' && !DECLARES.test(fact.text));
  const [component] = file.exported(path, 'default');
  if (!first || !component) return;
  file.addEntry({
    frame: module.frame,
    line: first.fact.line,
    category: 'lifecycle_hook',
    label: `setup ${componentLabel(component.fn.name, path)}`,
    trigger: 'render',
    needsOutcome: false,
    handler: { symbol: module.frame.fn.id, frames: [module.frame] },
    rule: `${frameworkOf(path)}/setup`,
  });
}
