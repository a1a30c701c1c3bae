// Messages between a worker and its parent. The two meet by the worker's script, so that workers do not hear each other.
import type { Subject } from '../../engine/matcher.ts';
import type { Handler, Place, Recognition } from '../../engine/recognition.ts';
import { scriptsNamed } from '../../engine/scripts.ts';
import { assignedListeners } from '../dom/listeners.ts';

const RULE = 'workers/message';

type Side = 'worker' | 'parent';

export function joinWorkers(cx: Recognition): void {
  for (const side of ['worker', 'parent'] as const) {
    for (const match of cx.calls('workers', `$${side}.postMessage`)) {
      const channels = scriptsOf(cx, side, match, match.subject).map(
        (script) => `${side === 'worker' ? 'to' : 'from'} ${script}`,
      );
      const { frame, line, call } = match;
      cx.publishers.push({
        frame,
        line,
        kind: 'ipc',
        channels,
        keys: undefined,
        callee: call.site.fact.text,
        rule: RULE,
      });
    }
    for (const match of cx.calls('workers', `$${side}.{on,once,addEventListener}`, {
      when: { '{arg0}': '^message$' },
    })) {
      for (const handler of cx.handlers(match, 'arg1')) listen(cx, side, match, match.subject, handler);
    }
  }
  for (const listener of assignedListeners(cx)) {
    if (listener.event !== 'message') continue;
    for (const side of ['worker', 'parent'] as const) {
      for (const subject of cx.matcher.subjects(listener.owner, `workers:${side}`))
        listen(cx, side, listener, subject, listener.handler);
    }
  }
}

function listen(
  cx: Recognition,
  side: Side,
  { frame, line }: Place,
  subject: Subject | undefined,
  handler: Handler,
): void {
  const direction = side === 'worker' ? 'from' : 'to';
  const channels = scriptsOf(cx, side, { frame, line }, subject).map((script) => `${direction} ${script}`);
  cx.subscribers.push({ frame, line, kind: 'ipc', channels, keys: undefined, frames: handler.frames, rule: RULE });
  const label = `message ${channels[0] ?? 'from a worker'}`;
  cx.addEntry({ frame, line, category: 'ipc_handler', label, trigger: 'message', handler, rule: RULE });
}

/** The project's files that the worker at this end may be running. */
function scriptsOf(cx: Recognition, side: Side, { frame }: Place, subject: Subject | undefined): string[] {
  if (side === 'parent') return [frame.fn.unit.path];
  const made = subject?.hit.call;
  if (!made) return [];
  return scriptsNamed(cx, made.args.cells[0]?.values ?? [], made.site.frame.fn.unit.path);
}
