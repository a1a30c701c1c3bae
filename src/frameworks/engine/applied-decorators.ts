// Where each call of a library's decorator is applied. That is often another file than the one that it is written in.
import { FileResults, Inputs } from '../../flow/api.ts';
import type { FlowReader, LibraryCall, Unit } from '../../flow/api.ts';
import { addTo, cached, compareText, gather, groupBy } from '../../model/collections.ts';
import { decoratorsAt } from './decorators.ts';
import type { Application, Decorator } from './decorators.ts';

/** The calls that count in one file. */
export interface Placement {
  calls: LibraryCall[];
  /** For those among them that are decorators: where in the file they are applied. */
  applications: Map<LibraryCall, Application[]>;
}

export class AppliedDecorators {
  private readonly flow: FlowReader;
  private readonly found = new FileResults((unit) => this.decoratorsIn(unit));
  private readonly byCall = new Inputs<LibraryCall, Application[]>();
  private readonly byPlace = new Inputs<Unit, Decorator[]>();
  /** The calls that are written in a file, and applied in another. */
  private readonly lent = new Inputs<Unit, LibraryCall[]>();

  constructor(flow: FlowReader) {
    this.flow = flow;
  }

  update(units: readonly Unit[]): void {
    if (!this.found.update(units).some(({ old, fresh }) => old?.length || fresh?.length)) return;
    const all = gather(this.found.all, (decorators) => decorators);
    const lent = new Map<Unit, Set<LibraryCall>>();
    for (const { call, frame } of all)
      if (unitOf(call) !== frame.fn.unit) cached(lent, unitOf(call), () => new Set()).add(call);
    this.byCall.setAll(applicationsOf(all));
    this.byPlace.setAll(groupBy(all, ({ frame }) => frame.fn.unit));
    this.lent.setAll(new Map([...lent].map(([unit, calls]) => [unit, [...calls]])));
  }

  /** In all files. */
  of(call: LibraryCall): Application[] | undefined {
    return this.byCall.get(call);
  }

  /** `written` are the file's own calls. A decorator's factory counts where the decorator is applied. */
  placedIn(unit: Unit, written: readonly LibraryCall[]): Placement {
    const applications = applicationsOf(this.byPlace.get(unit) ?? []);
    const lent = new Set(this.lent.get(unit));
    const own = written.filter((call) => !lent.has(call) || applications.has(call));
    const borrowed = [...applications.keys()].filter((call) => unitOf(call) !== unit && !call.site.frame.forTests);
    if (borrowed.length === 0) return { calls: own, applications };
    const calls = [...own, ...borrowed].sort((a, b) => compareText(unitOf(a).path, unitOf(b).path));
    return { calls, applications };
  }

  private decoratorsIn({ path }: Unit): Decorator[] {
    const { flow } = this;
    const frames = flow.frames(path).filter((it) => !it.forTests && it.fn.facts.calls.some((call) => call.decorates));
    return gather(frames, (frame) => gather(flow.sites(frame), (site) => decoratorsAt(flow, site)));
  }
}

function unitOf({ site }: LibraryCall): Unit {
  return site.frame.fn.unit;
}

function applicationsOf(decorators: readonly Decorator[]): Map<LibraryCall, Application[]> {
  const applications = new Map<LibraryCall, Application[]>();
  for (const { call, ...applied } of decorators) addTo(applications, call, applied);
  return applications;
}
