// How a call's arguments reach a frame's parameters.
import { FIRST_PARAMETER_SLOT } from '../../model/flow-facts.ts';
import type { Frame } from '../core/frames.ts';
import type { Arguments } from '../core/sites.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { isArray, ObjectValue } from '../core/values.ts';
import { addParent, field, iterate, unnamed, writable } from './heap.ts';

export function bindArguments(s: Solver, args: Arguments, frame: Frame): void {
  const { parameters, rest, usesArguments } = frame.fn.traits;
  const plain = rest ? parameters - 1 : parameters;
  for (let position = 0; position < plain; position++) {
    if (args.cells[position] || args.spread)
      flowArgument(s, args, position, frame.slot(FIRST_PARAMETER_SLOT + position));
  }
  if (rest)
    collect(s, args, plain, s.tellOnce((frame.rest ??= new ObjectValue(frame.task, 'array', frame)), placeArray, 1));
  if (usesArguments)
    collect(
      s,
      args,
      0,
      s.tellOnce((frame.allArguments ??= new ObjectValue(frame.task, 'array', frame)), placeArray, 1),
    );
}

function placeArray(s: Solver, array: ObjectValue): void {
  const frame = array.frame as Frame;
  const { parameters, argumentsSlot = 0 } = frame.fn.facts;
  s.net.add(frame.slot(array === frame.rest ? FIRST_PARAMETER_SLOT + parameters - 1 : argumentsSlot), array);
}

function flowArgument(s: Solver, { cells, spread = [] }: Arguments, position: number, to: Cell): void {
  if (position < cells.length) return s.net.connect(cells[position], to);
  // Positions are known within the first spread array only.
  s.net.watch(spread[0], (value) => {
    if (isArray(value)) s.net.connect(field(s, value, String(position - cells.length)), to);
  });
  for (const later of spread.slice(1)) iterate(s, later, to);
}

/** The cell of one argument, even if it is inside a spread. */
export function argumentAt(s: Solver, args: Arguments, position: number): Cell | undefined {
  if (position < args.cells.length || !args.spread) return args.cells[position];
  const cell = s.net.cell(undefined, args.spread[0]);
  flowArgument(s, args, position, cell);
  return cell;
}

/** Puts the arguments from position `start` on into `array`. */
export function collect(s: Solver, { cells, spread = [] }: Arguments, start: number, array: ObjectValue): void {
  for (let position = start; position < cells.length; position++) {
    if (cells[position]) s.net.connect(cells[position], writable(s, array, String(position - start)));
  }
  spread.forEach((source, index) => {
    const keepsPositions = index === 0 && cells.length === start;
    if (keepsPositions) s.net.watch(source, (value) => void (isArray(value) && addParent(s, array, value)));
    else iterate(s, source, unnamed(s, array));
  });
}

export function dropArguments({ cells, spread }: Arguments, count: number): Arguments {
  return spread ? { cells: cells.slice(count), spread } : { cells: cells.slice(count) };
}
