// A sign-in library is given functions once, among its options, and runs some of them for each thing that it is asked to
// do. A scan says which functions it has and where it is asked. The join links the two.
import type { Frame, LibraryCall, Site, Value } from '../../../flow/api.ts';
import { makerOf, memberName } from '../../engine/calls.ts';
import { handlerRow } from '../../engine/file-scan.ts';
import type { FileScan, Place } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { HandlerRow, Join } from '../../engine/findings.ts';
import type { Subject } from '../../engine/matcher.ts';
import { methodsOf } from '../../engine/names/members.ts';
import { publish, subscriberRow, SUBSCRIBERS } from '../../families/channels/ends.ts';
import type { SubscriberRow } from '../../families/channels/ends.ts';
import { DISPATCHES } from '../../families/requests/narrowing.ts';
import type { Dispatch } from '../../families/requests/narrowing.ts';
import { DELEGATES } from '../../families/routing/router-rows.ts';
import { addAdapter, addRoute } from '../../families/routing/routers.ts';

/** Enough for `plugins: [stripe({ subscription: { plans: [{ freeTrial: { onTrialEnd } }] } })]`. */
const MAX_DEPTH = 6;

/** One configured instance of a library. */
export interface Owner {
  library: string;
  /** The id of the call that made it. Absent where any instance may be meant, as in the browser. */
  id: string | undefined;
}

export interface Callback extends Owner {
  /** Such as `callbacks.jwt`. What makes a plugin counts as an option: `plugins.magicLink.sendMagicLink`. */
  option: string;
  /** Of the provider or strategy that it belongs to. Empty if they are not known. */
  names?: string[] | undefined;
  handler: HandlerRow;
}

export interface Task extends Owner {
  /** What the library is asked to do. `GET` and `POST` answer its own route. */
  event: string;
  /** Of the providers or strategies that are asked for. Empty if any may be. */
  names?: string[] | undefined;
}

const CALLBACKS = rowKind<Callback>('sign-in/callbacks');
const CALLS = rowKind<Task & { subscriber: SubscriberRow }>('sign-in/calls');
const STEPS = rowKind<Task & { madeBy: string; method: string | undefined }>('sign-in/steps');

export function ownerOf(file: FileScan, library: string, subject: Subject | undefined): Owner {
  const call = subject?.declared ? undefined : subject?.hit.call;
  return { library, id: call && file.idOf(call) };
}

/** The objects among `values`, and those that its functions make on demand. */
export function optionsIn({ flow }: FileScan, values: readonly Value[]): Value[] {
  const made = values.flatMap((value) => (value.kind === 'closure' ? flow.results(value) : []));
  return [...values, ...made].filter(({ kind }) => kind === 'object');
}

/** Finds every function in `values`, however deep. `site` is where the library is given them. */
export function addCallbacks(
  file: FileScan,
  at: Omit<Callback, 'handler'>,
  values: readonly Value[],
  site: Site,
): void {
  const { flow } = file;
  file.registerAll(site);
  const seen = new Set<Value>();
  const visit = (value: Value, option: string[]): void => {
    if (option.length > MAX_DEPTH || (value.kind !== 'closure' && seen.has(value))) return;
    seen.add(value);
    const call = makerOf(value);
    if (value.kind === 'closure') {
      const handler = file.handler([value]);
      if (handler) file.emit(CALLBACKS, { ...at, option: option.join('.'), handler: handlerRow(handler) });
    } else if (call) {
      file.registerAll(call.site);
      const [name] = flow.callees(call).map(memberName);
      const inner = [...option, name || call.site.fact.text];
      // A later argument may be all the options again, which `customSession` takes for their types.
      for (const given of flow.values(call.args.cells[0])) visit(given, inner);
    } else if (value.kind === 'object' && value.shape === 'array') {
      for (const element of flow.elements([value])) visit(element, option);
    } else if (value.kind === 'object' && value.shape === 'object') {
      const names = flow.fieldNames(value);
      for (const { symbol } of methodsOf(flow, value, new Set(names)))
        if (!symbol.hidden) file.pin(symbol.id, `${at.library} is given its object, and calls it by name`);
      for (const name of names) for (const part of flow.field(value, name)) visit(part, [...option, name]);
      for (const parent of flow.parents(value)) if (parent.kind === 'library') visit(parent, option);
    }
  };
  for (const value of values) visit(value, at.option === '' ? [] : [at.option]);
}

/** The code at `at` has the library do `task`. */
export function addTask(file: FileScan, task: Task, at: Place & { call?: LibraryCall }): void {
  const { frame, line, call } = at;
  const channel: LibraryCall | Frame = call ?? frame;
  const end = { frame, line, kind: 'callback', channels: [channel], rule: `${task.library}/callbacks` };
  publish(file, { ...end, keys: [task.event], callee: call?.site.fact.text ?? task.event, silent: true });
  file.emit(CALLS, { ...task, subscriber: subscriberRow(file, { ...end, keys: [task.event], frames: [] }) });
}

/** A router may be given what `call` returns, or that `member` of it, as a handler or a middleware that does `task`. */
export function addStep(file: FileScan, task: Task, call: LibraryCall, member: string[], method?: string): void {
  const start: readonly Value[] = call.result ? [call.result] : [];
  const values = member.reduce((of, name) => of.flatMap((value) => file.flow.field(value, name)), start);
  for (const value of values) file.emit(STEPS, { ...task, madeBy: file.idOf(makerOf(value) ?? value), method });
}

/** The same, for the handler of the library's own route. */
export function addOwnHandler(file: FileScan, owner: Owner, call: LibraryCall, member: string[] = []): void {
  addStep(file, { ...owner, event: 'GET' }, call, member, 'GET');
  addStep(file, { ...owner, event: 'POST' }, call, member, 'POST');
}

/** `call` makes a handler of all that is under the path where a host is given it. */
export function addOwnAdapter(file: FileScan, owner: Owner, call: LibraryCall): void {
  addOwnRoute(file, owner, call, addAdapter(file, call, []), '', ['ALL']);
}

/** `call` makes a hook that takes the requests under `path` away from the application's own routes. */
export function addOwnHook(file: FileScan, owner: Owner, call: LibraryCall, path: string): void {
  addOwnRoute(file, owner, call, file.idOf(call), path, ['GET', 'POST']);
}

function addOwnRoute(
  file: FileScan,
  owner: Owner,
  call: LibraryCall,
  router: string,
  base: string,
  methods: string[],
): void {
  const { frame, fact } = call.site;
  const route = { frame, line: fact.line, path: `${base}/*`, steps: [call.result ? [call.result] : []] };
  addOwnHandler(file, owner, call);
  for (const method of methods) addRoute(file, router, { ...route, method, rule: `${owner.library}/route` });
}

/**
 * `select` picks, among the callbacks of a task's instance, those that it runs. `events` says what a request to the own
 * route asks for, as the keys of `Dispatch.byRequest` do.
 */
export function joinCallbacks(
  found: Join,
  library: string,
  select: (task: Task, callbacks: Callback[]) => Callback[],
  events: Record<string, string> = {},
): void {
  const all = found.rows(CALLBACKS).filter((callback) => callback.library === library);
  const handlersOf = (task: Task): HandlerRow[] => {
    const own = all.filter(({ id }) => task.id === undefined || id === undefined || id === task.id);
    return task.library === library ? select(task, own).map(({ handler }) => handler) : [];
  };
  const clonesOf = (task: Task): number[] => handlersOf(task).flatMap((handler) => handler.clones);
  const addDispatch = (task: Task, at?: Dispatch['at']): void => {
    if (task.library !== library || !/^(?:GET|POST)$/.test(task.event)) return;
    const byRequest = Object.fromEntries(
      Object.entries(events).map(([request, event]) => [request, clonesOf({ ...task, event })]),
    );
    found.emit(DISPATCHES, { at, all: clonesOf(task), byRequest });
  };
  for (const task of found.rows(CALLS)) {
    const clones = clonesOf(task);
    addDispatch(task, { clone: task.subscriber.clone, line: task.subscriber.line });
    if (clones.length > 0) found.emit(SUBSCRIBERS, { ...task.subscriber, clones });
  }
  for (const task of found.rows(STEPS)) {
    addDispatch(task);
    for (const handler of handlersOf(task))
      found.emit(DELEGATES, { madeBy: task.madeBy, method: task.method, handler });
  }
}

/** Whether a callback of one provider may be the one that is asked for. */
export function isAskedFor({ names: asked = [] }: Task, { names: own = [] }: Pick<Callback, 'names'>): boolean {
  return asked.length === 0 || own.length === 0 || own.some((name) => asked.includes(name));
}

/** The texts among `values`, or none if one of them is not wholly known. */
export function knownNames(values: readonly Value[]): string[] {
  const names = values.flatMap((value) =>
    value.kind === 'string' && /^[\w .:-]+$/.test(value.text) ? value.text : [],
  );
  return names.length === values.length ? names : [];
}
