// Which task a frame belongs to, and how it comes to be opened.
import { now } from '../replay/reading.ts';
import type { Cell } from '../core/cells.ts';
import { Frame } from '../core/frames.ts';
import type { Cloning } from '../core/frames.ts';
import type { Fn } from '../core/program.ts';
import type { Solver } from '../core/solver.ts';
import { Closure } from '../core/values.ts';
import type { Holder } from '../core/values.ts';

/** `home` holds the object that it is written as a method of. */
export function makeClosure(s: Solver, frame: Frame, fn: Fn, home: Cell | undefined): Closure {
  const closure = s.keep(frame, fn, new Closure(fn, frame));
  fn.closures.add(closure);
  if (home?.values[0]) for (const holder of home.values) s.net.add(closure.home, holder);
  else if (home) s.net.connect(home, closure.home);
  return closure;
}

/** The frame of all calls that get no clone. It belongs to the task that made the closure. */
export function sharedFrame(s: Solver, closure: Closure): Frame {
  return opened(s, namedFrame(s, closure, undefined));
}

/** The shared frame, or the clone for `receiver`, which belongs to the receiver's task. It may not be open. */
export function namedFrame(s: Solver, closure: Closure, receiver: Holder | undefined): Frame {
  const usual = closure.frameFor(receiver, closure.environment.forTests);
  return s.inTests && !usual.forTests && !usual.isOpen ? closure.frameFor(receiver, true) : usual;
}

/** A clone that belongs to this task. `parent` is what it is made for. */
export function newFrame(s: Solver, closure: Closure, cloning: Cloning, parent: unknown): Frame {
  return opened(s, s.keep(parent, closure.fn, new Frame(s.task, closure.fn, closure, s.inTests, cloning)));
}

export function opened(s: Solver, frame: Frame): Frame {
  // Asking again would do nothing. Only where nothing is replayed is another task's state sure to be the present one.
  return !now.isRecording && frame.isOpen ? frame : s.tellOnce(frame, open, 1);
}

function open(s: Solver, frame: Frame): void {
  if (frame.isOpen) return;
  frame.open();
  if (frame.id < 0) frame.id = s.frames.push(frame) - 1;
  frame.fn.frames.add(frame);
  if (!frame.forTests) frame.closure?.frames.add(frame);
  s.own.frames.push(frame);
  s.own.unopened.push(frame);
}
