// Runs the hooks that have not been converted. It goes with them.
import type { Channel, NewEnd, NewPublisher } from '../families/channels/ends.ts';
import { publish, subscribe } from '../families/channels/ends.ts';
import type { Frame } from '../../flow/api.ts';
import { DELEGATES } from '../families/routing/router-rows.ts';
import { addMount, addRoute, addUse, setPrefixes } from '../families/routing/routers.ts';
import { FileScan, handlerRow } from './file-scan.ts';
import type { Readers } from './file-scan.ts';
import type { Findings } from './findings.ts';

export function wholeProject(readers: Readers, findings: Findings): FileScan {
  const { modules, frames, classes, libraryCalls } = readers.solver;
  const module = [...modules.values()][0] ?? ({ unit: {} } as never);
  const calls = libraryCalls.filter(({ site }) => !site.frame.forTests);
  return new FileScan(readers, findings, { module, frames, classes, calls }, true);
}

export type Publisher = Omit<NewPublisher, 'channels'> & { channels: unknown[] };
export type Subscriber = Omit<NewEnd, 'channels'> & { channels: unknown[]; frames: Frame[] };

export function endsToRows(cx: FileScan): void {
  for (const { id, prefixes, routes, uses, mounts } of cx.routers.byKey.values()) {
    setPrefixes(cx, id, prefixes);
    for (const route of routes) addRoute(cx, id, route);
    for (const use of uses) addUse(cx, id, use);
    for (const mount of mounts) addMount(cx, mount.parent.id, id, mount);
  }
  for (const [call, values] of cx.routers.delegates) {
    const handler = cx.handler(values);
    const authentication = cx.authenticators.get(call.site);
    cx.emit(DELEGATES, { madeBy: cx.idOf(call), handler: handler && handlerRow(handler), authentication });
  }
  const channels = (end: { channels: unknown[] }): Pick<NewEnd, 'channels'> => ({
    channels: end.channels.filter((it) => it !== undefined) as Channel[],
  });
  for (const end of cx.publishers.splice(0)) publish(cx, { ...end, ...channels(end) });
  for (const end of cx.subscribers.splice(0)) subscribe(cx, { ...end, ...channels(end) });
}
