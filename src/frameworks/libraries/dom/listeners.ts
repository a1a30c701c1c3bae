// Listeners that are registered by assignment, as in `socket.onmessage = …`.
import type { LibraryValue } from '../../../flow/core/values.ts';
import { Op } from '../../../model/flow-facts.ts';
import type { Handler, Place, Recognition } from '../../engine/recognition.ts';

const LISTENER_FIELD = /^on[a-z]+$/;

export interface AssignedListener extends Place {
  owner: LibraryValue;
  event: string;
  handler: Handler;
}

export function* assignedListeners(cx: Recognition): Generator<AssignedListener> {
  const { solver } = cx;
  if (![...solver.program.storedNames].some((name) => LISTENER_FIELD.test(name))) return;
  for (const frame of solver.frames) {
    for (const fact of frame.forTests ? [] : frame.fn.facts.facts) {
      if (fact[0] !== Op.Store || !LISTENER_FIELD.test(fact[2])) continue;
      const [, object, name, value, line] = fact;
      const handler = cx.handler(solver.cell(frame, value)?.values ?? []);
      for (const owner of solver.cell(frame, object)?.values ?? []) {
        if (handler && owner.kind === 'library') yield { frame, line, owner, event: name.slice(2), handler };
      }
    }
  }
}
