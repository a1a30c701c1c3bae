// Checked against the types of rxjs 7.8.2.
// Recognised: subscriptions to `interval`, `timer`, `fromEvent` and `webSocket`, with their operators.
// Not recognised: subjects; sources combined by `merge` and the like.
import type { FlowReader, LibraryCall, Value } from '../../flow/api.ts';
import { makerOf } from '../engine/calls.ts';
import type { Library } from '../engine/library.ts';
import type { Handler, FileScan } from '../engine/file-scan.ts';

export const rxjs: Library = {
  name: 'rxjs',
  sorts: [
    // A root source produces values unasked. Any other stream is part of the work that subscribes to it.
    { sort: 'root', path: '<rxjs>.{interval,timer,fromEventPattern,animationFrames}()', name: '{member}' },
    { sort: 'root', path: '<rxjs>.fromEvent()', name: 'fromEvent {arg1|=(computed)}' },
    { sort: 'root', path: '<rxjs/webSocket>.webSocket()', name: 'webSocket' },
    { sort: 'root', path: '$root.pipe()' },
  ],
  effects: [{ call: '<rxjs/webSocket>.webSocket().next', category: 'websocket_send', operation: 'send' }],
  scan: addSubscriptions,
};

/** The functions given to a pipe's operators run for each value, just as the subscriber does. */
function addSubscriptions(file: FileScan): void {
  for (const match of file.calls('rxjs', '$root.subscribe')) {
    const { frame, line, subject, call } = match;
    // With no period, a timer is a timeout.
    if (subject?.hit.member === 'timer' && subject.hit.call?.args.cells.length === 1) continue;
    const handlers = [
      ...file.handlers(match, ['arg0', 'arg0.*']),
      ...callsBefore(file.flow, call, new Set()).flatMap((step) => handlersOf(file, step)),
    ];
    const [first] = handlers;
    if (!first) continue;
    const handler = { symbol: first.symbol, frames: handlers.flatMap(({ frames }) => frames) };
    for (const label of file.read.names(subject)) {
      file.addEntry({
        frame,
        line,
        category: 'observable_source',
        label,
        trigger: 'observable',
        handler,
        rule: 'rxjs/subscription',
      });
    }
  }
}

/** Each `pipe` that leads up to `call`, and the calls that made its operators. */
function callsBefore(flow: FlowReader, call: LibraryCall, seen: Set<LibraryCall>): LibraryCall[] {
  seen.add(call);
  return flow.callees(call).flatMap(({ path }) => {
    const pipe = path.kind === 'member' ? makerOf(path.of) : undefined;
    const isPipe =
      pipe && flow.callees(pipe).some((callee) => callee.path.kind === 'member' && callee.path.name === 'pipe');
    if (!pipe || !isPipe || seen.has(pipe)) return [];
    return [
      ...callsBefore(flow, pipe, seen),
      pipe,
      ...argumentsOf(flow, pipe).flatMap((operator) => makerOf(operator) ?? []),
    ];
  });
}

function handlersOf(file: FileScan, call: LibraryCall): Handler[] {
  return argumentsOf(file.flow, call).flatMap((value) => file.handler([value], call.site) ?? []);
}

function argumentsOf(flow: FlowReader, { args }: LibraryCall): Value[] {
  return args.cells.flatMap((cell) => flow.values(cell));
}
