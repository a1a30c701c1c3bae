// The project's instances that reach code outside it.
import { distinct, gather, groupBy } from '../../model/collections.ts';
import { RESULT_SLOT, TYPE_PREFIX } from '../../model/flow-facts.ts';
import type { Unit } from '../core/program.ts';
import type { Holder, ObjectValue, Value } from '../core/values.ts';
import { Inputs, Memos } from '../replay/memo.ts';
import { FileResults } from './by-file.ts';
import { isCalled } from './callers.ts';
import { libraryCallsIn } from './contents.ts';
import { ancestry } from './objects.ts';

/** Enough for `use({ plugins: [{ value: new Plugin() }] })`. */
const MAX_DEPTH = 3;
const NONE: ObjectValue[] = [];

/** A field that holds instances. */
interface Part {
  name: string;
  instances: ObjectValue[];
}

export class HandedOut {
  private readonly given = new FileResults((unit) => this.givenToPackages(unit));
  private readonly returned = new FileResults(returnedToNobody);
  private readonly byFile = new Inputs<string | undefined, ObjectValue[]>();
  /** For each depth. The same few objects are given to calls in many files. */
  private readonly held = Array.from({ length: MAX_DEPTH }, () => new Memos<Holder, Part[]>());

  /** By the file of their class or constructor function. */
  in(file: string): readonly ObjectValue[] {
    return this.byFile.get(file) ?? [];
  }

  update(units: readonly Unit[]): void {
    const changes = [...this.given.update(units), ...this.returned.update(units)];
    if (!changes.some(({ old, fresh }) => old?.length || fresh?.length)) return;
    const all = distinct(gather([...this.given.all, ...this.returned.all], (instances) => instances));
    this.byFile.setAll(groupBy(all, ({ owner }) => (owner?.kind === 'class' ? owner.construct : owner)?.fn.unit.path));
  }

  private givenToPackages(unit: Unit): ObjectValue[] {
    const calls = libraryCallsIn(unit).filter(({ callees }) => callees.some(({ source }) => source === 'package'));
    const lists = gather(calls, ({ args }) => args.cells).map((cell) => cell?.values ?? []);
    return this.instancesIn(lists, 0);
  }

  private instancesIn(lists: (readonly Value[])[], depth: number): ObjectValue[] {
    let found: Set<ObjectValue> | undefined;
    for (const values of lists) {
      for (const value of values) {
        if (value.kind !== 'object' || value.standsFor) continue;
        for (const each of isInstance(value) ? [value] : this.heldBy(value, depth)) (found ??= new Set()).add(each);
      }
    }
    return found ? [...found] : NONE;
  }

  private heldBy(object: ObjectValue, depth: number): ObjectValue[] {
    const known = this.held[depth];
    if (!known) return NONE;
    return gather(ancestry(object), (holder) => {
      const parts = known.get(holder, () => this.ownParts(holder, depth));
      return gather(parts, ({ name, instances }) =>
        holder !== object && object.ownField(name)?.hides ? NONE : instances,
      );
    });
  }

  private ownParts(holder: Holder, depth: number): Part[] {
    return [...holder.writtenFields.filter(({ name }) => !name.startsWith(TYPE_PREFIX)), holder.unnamed]
      .map(({ name, values }) => ({ name, instances: this.instancesIn([values], depth + 1) }))
      .filter(({ instances }) => instances.length > 0);
  }
}

/** What a function returns goes outside too, if the project never calls it. */
function returnedToNobody({ functions }: Unit): ObjectValue[] {
  return gather(functions, (fn) => {
    const results = gather(fn.parent ? fn.frames.items : [], (frame) => frame.slot(RESULT_SLOT).values);
    const instances = results.filter((value) => value.kind === 'object').filter(isInstance);
    return instances.length > 0 && !isCalled(fn) ? distinct(instances) : NONE;
  });
}

function isInstance({ shape, owner, standsFor }: ObjectValue): boolean {
  return shape === 'instance' && owner !== undefined && !standsFor;
}
