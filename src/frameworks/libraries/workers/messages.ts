// Messages between a worker and its parent. The two meet by the worker's script, so that workers do not hear each other.
import type { Subject } from '../../engine/matcher.ts';
import type { Handler, Place, FileScan } from '../../engine/file-scan.ts';
import { scriptsNamed } from '../../engine/scripts.ts';
import { publish, subscribe } from '../../families/channels/ends.ts';
import { assignedListeners } from '../dom/listeners.ts';

const RULE = 'workers/message';

type Side = 'worker' | 'parent';

export function scanWorkers(file: FileScan): void {
  for (const side of ['worker', 'parent'] as const) {
    for (const match of file.calls('workers', `$${side}.postMessage`)) {
      const channels = scriptsOf(file, side, match, match.subject).map(
        (script) => `${side === 'worker' ? 'to' : 'from'} ${script}`,
      );
      const { frame, line, call } = match;
      publish(file, { frame, line, kind: 'ipc', channels, keys: undefined, callee: call.site.fact.text, rule: RULE });
    }
    for (const match of file.calls('workers', `$${side}.{on,once,addEventListener}`, {
      when: { '{arg0}': '^message$' },
    })) {
      for (const handler of file.handlers(match, 'arg1')) listen(file, side, match, match.subject, handler);
    }
  }
  for (const listener of assignedListeners(file)) {
    if (listener.event !== 'message') continue;
    for (const side of ['worker', 'parent'] as const) {
      for (const subject of file.matcher.subjects(listener.owner, `workers:${side}`))
        listen(file, side, listener, subject, listener.handler);
    }
  }
}

function listen(
  file: FileScan,
  side: Side,
  { frame, line }: Place,
  subject: Subject | undefined,
  handler: Handler,
): void {
  const direction = side === 'worker' ? 'from' : 'to';
  const channels = scriptsOf(file, side, { frame, line }, subject).map((script) => `${direction} ${script}`);
  subscribe(file, { frame, line, kind: 'ipc', channels, keys: undefined, frames: handler.frames, rule: RULE });
  const label = `message ${channels[0] ?? 'from a worker'}`;
  file.addEntry({ frame, line, category: 'ipc_handler', label, trigger: 'message', handler, rule: RULE });
}

/** The project's files that the worker at this end may be running. */
function scriptsOf(file: FileScan, side: Side, { frame }: Place, subject: Subject | undefined): string[] {
  if (side === 'parent') return [frame.fn.unit.path];
  const made = subject?.hit.call;
  if (!made) return [];
  return scriptsNamed(file, file.flow.values(made.args.cells[0]), made.site.frame.fn.unit.path);
}
