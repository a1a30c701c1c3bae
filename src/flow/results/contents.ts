// What is written in a file, whichever task it runs in.
import { gather } from '../../model/collections.ts';
import type { Frame } from '../core/frames.ts';
import type { LibraryCall } from '../core/sites.ts';
import type { Unit } from '../core/program.ts';

export function framesIn(unit: Unit | undefined): Frame[] {
  return gather(unit?.functions ?? [], ({ frames }) => frames.items);
}

export function libraryCallsIn(unit: Unit | undefined): LibraryCall[] {
  const calls: LibraryCall[] = [];
  for (const { sites } of framesIn(unit)) for (const { library } of sites) if (library) calls.push(library);
  return calls;
}
