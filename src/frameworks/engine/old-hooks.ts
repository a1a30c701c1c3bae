// Runs the hooks that have not been converted. It goes with them.
import type { Channel, NewEnd } from '../families/channels/ends.ts';
import { publish, PUBLISHERS, subscribe, SUBSCRIBERS } from '../families/channels/ends.ts';
import { FileScan } from './file-scan.ts';
import type { Readers } from './file-scan.ts';
import type { Findings, Join } from './findings.ts';
import { callNumber } from './ids.ts';

export function wholeProject(readers: Readers, findings: Findings): FileScan {
  const { modules, frames, classes, libraryCalls } = readers.solver;
  const module = [...modules.values()][0] ?? ({ unit: {} } as never);
  const calls = libraryCalls.filter(({ site }) => !site.frame.forTests);
  return new FileScan(readers, findings, { module, frames, classes, calls }, true);
}

export function endsToRows(cx: FileScan): void {
  const channels = (end: { channels: unknown[] }): Pick<NewEnd, 'channels'> => ({
    channels: end.channels.filter((it) => it !== undefined) as Channel[],
  });
  for (const end of cx.publishers.splice(0)) publish(cx, { ...end, ...channels(end) });
  for (const end of cx.subscribers.splice(0)) subscribe(cx, { ...end, ...channels(end) });
}

export function rowsToEnds(cx: FileScan, found: Join): void {
  const { frames } = cx.solver;
  cx.publishers.length = cx.subscribers.length = 0;
  for (const { names, holders, clone, sends, ...rest } of found.rows(PUBLISHERS)) {
    const frame = frames[clone];
    const site = sends && frame?.sites.find((it) => callNumber(it) === sends.call);
    const channels = [...names, ...holders.map((it) => Symbol.for(it))];
    if (frame) cx.publishers.push({ ...rest, frame, channels, ...(site && { sends: { ...sends, site } }) });
  }
  for (const { names, holders, clone, clones, ...rest } of found.rows(SUBSCRIBERS)) {
    const frame = frames[clone];
    const channels = [...names, ...holders.map((it) => Symbol.for(it))];
    if (frame) cx.subscribers.push({ ...rest, frame, channels, frames: clones.flatMap((id) => frames[id] ?? []) });
  }
}
