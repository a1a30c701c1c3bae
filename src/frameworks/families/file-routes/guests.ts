// A file that catches all paths may hand its requests to another library's router, whose routes are then the real ones.
import type { Frame, Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Subject } from '../../engine/matcher.ts';
import type { Slot } from '../../engine/sources.ts';
import { addMount, addUse, routerOf } from '../routing/routers.ts';
import { routersIn } from '../routing/uses.ts';

/** The members of a router that take a request, or make a function that does. */
const SERVES = /^(?:fetch|handle|handler|callback|routing)$/;
/** How many calls deep a handler may hand the request on. */
const MAX_DEPTH = 2;

/** Whether any of the file's `handlers` does so. */
export function mountGuests(file: FileScan, library: string, host: string, url: string, handlers: Slot[]): boolean {
  if (!/\*\}?$/.test(url)) return false;
  const values = [...new Set(handlers.flat())];
  const called = calledBy(file, file.handler(values)?.frames ?? []);
  const guests = new Set([...values, ...called].flatMap((value) => servedBy(file, value)));
  if (guests.size === 0) return false;
  // The guest is given the whole URL, so its paths are complete.
  const at = { frame: file.module.frame, line: 1, path: '' };
  const door = `${host} ${file.path}`;
  addMount(file, host, door, at);
  for (const guest of guests) addMount(file, door, routerOf(file, guest), at);
  if (file.handler(values)) addUse(file, door, { ...at, values, anyOrder: true, library });
  return true;
}

/** The library functions that the frames call. */
function calledBy({ flow }: FileScan, start: Frame[]): Value[] {
  const depths = new Map(start.map((frame) => [frame, 0]));
  const called: Value[] = [];
  for (const [frame, depth] of depths) {
    for (const site of flow.sites(frame)) {
      const call = flow.libraryCall(site);
      if (call) called.push(...flow.callees(call));
      for (const { frame: next } of depth < MAX_DEPTH ? flow.targets(site) : [])
        if (!depths.has(next)) depths.set(next, depth + 1);
    }
  }
  return called;
}

/** `app`, `app.fetch`, `app.callback()` and `handle(app)` all serve `app`. */
function servedBy(file: FileScan, value: Value, depth = 0): Subject[] {
  if (value.kind !== 'library' || depth > MAX_DEPTH) return [];
  const own = routersIn(file, value).filter(({ declared }) => !declared);
  if (own.length > 0) return own;
  const maker = makerOf(value);
  const { path } = value;
  const inner = maker
    ? [...file.flow.callees(maker), ...maker.args.cells.flatMap((cell) => file.flow.values(cell))]
    : path.kind === 'member' && SERVES.test(path.name)
      ? [path.of]
      : [];
  return inner.flatMap((each) => servedBy(file, each, depth + 1));
}
