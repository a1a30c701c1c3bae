// Listeners that are registered by assignment, as in `socket.onmessage = …`.
import type { LibraryValue } from '../../../flow/api.ts';
import { OP, Store } from '../../../model/fact-fields.ts';
import { Op } from '../../../model/flow-facts.ts';
import type { FileScan, Handler, Place } from '../../engine/file-scan.ts';

const LISTENER_FIELD = /^on[a-z]+$/;

export interface AssignedListener extends Place {
  owner: LibraryValue;
  event: string;
  handler: Handler;
}

export function* assignedListeners(file: FileScan): Generator<AssignedListener> {
  for (const frame of file.frames) {
    for (const fact of frame.fn.facts.facts) {
      if (fact[OP] !== Op.Store || !LISTENER_FIELD.test(fact[Store.name])) continue;
      const [, object, name, value, line] = fact;
      const handler = file.handler(file.flow.variable(frame, value));
      for (const owner of file.flow.variable(frame, object)) {
        if (handler && owner.kind === 'library') yield { frame, line, owner, event: name.slice(2), handler };
      }
    }
  }
}
