// What goes into the planning of messages, and what comes out.
import type { Operand } from '../../model/branches.ts';
import type { OutEdge } from '../../model/edges.ts';
import type { Var } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Frame, Site } from '../api/views.ts';

/** A place that sends a message, whatever library carries it. */
export interface Sender<F = Frame, S = Site> {
  line: number;
  callee: string;
  /** The names that it sends under. Empty means that there is one, and that it is not known. */
  keys: string[] | undefined;
  /** Listeners get `{ name, data }`, and not the payload itself. */
  wrapsPayload: boolean;
  /** A message whose name is not known may go to any listener, as a queue's job does. */
  isQueued: boolean;
  /** Where its key and payload are written, so that each can be followed on its own. */
  sends?:
    | {
        site: S;
        key?: Operand | undefined;
        payload?: Operand | undefined;
        /** The options that listeners get after the payload. */
        options?: Var | undefined;
      }
    | undefined;
  /** The frames that hear what it sends under `key`. */
  listenersOf(key: string | undefined): readonly F[];
}

/** It is asked from within memos, so it may read only what they may. */
export interface Messages<F = Frame, S = Site> {
  /** Those that have senders. */
  frames(): readonly F[];
  sendersIn(frame: F): readonly Sender<F, S>[];
}

/** One key that one clone of a sender's frame sends, and the clones that hear it. */
export interface Sent {
  /** An index into the senders of the frame. */
  sender: number;
  key: string | undefined;
  listeners: number[];
  /** It enters all of a listener's branches only because too little is known of it. */
  isUnselected: boolean;
}

/** It stays the same object while its plan does. Its methods read the solved program, so they belong in a memo. */
export interface Specialised {
  clone: number;
  /** The frame that it is, or is a copy of. */
  frame: number;
  symbol: SymbolId;
  sent: Sent[];
  /** Undefined if it is the frame itself, and has the frame's edges. */
  edges(): readonly OutEdge[] | undefined;
  /** Whether it leaves out `site` or, if that is not known, every call that could be the one at that place. */
  skips(place: { line: number; callee: string }, site: Site | undefined): boolean;
}

export interface Specialiser {
  /** Follows every message to its listeners. Call it after the marks. */
  follow(): readonly Specialised[];
}
