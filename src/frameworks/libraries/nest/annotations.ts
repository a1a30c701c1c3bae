// Which of Nest's decorators each class, method and parameter has, however they were composed.
import { addTo } from '../../../model/collections.ts';
import type { Decorated } from '../../../model/flow-facts.ts';
import type { Frame, LibraryCall, Site } from '../../../flow/core/frames.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import type { ClassValue, Value } from '../../../flow/core/values.ts';
import { argumentsOf, lineage, methodsOf, nestExport } from './values.ts';

/** How deep the project's own decorators may call one another. */
const MAX_NESTING = 3;

export interface Annotation {
  /** The export that made the decorator, such as `Get`. */
  name: string;
  package: string;
  call: LibraryCall;
  /** Where it is applied. */
  site: Site;
  target: Decorated;
}

export class Annotations {
  private readonly byClass = new Map<ClassValue, Annotation[]>();

  constructor(s: Solver) {
    for (const frame of s.frames) {
      if (frame.forTests) continue;
      for (const site of frame.sites) if (site.fact.decorates) this.add(s, site, site.fact.decorates);
    }
  }

  /** The classes that have any, or inherit from one that has. */
  classes(all: ClassValue[]): ClassValue[] {
    return all.filter((owner) => lineage(owner).some((each) => this.byClass.has(each)));
  }

  /** A class's own come first, then those that it inherits. */
  onClass(owner: ClassValue, name: string): Annotation[] {
    return lineage(owner).flatMap((each) => this.on(each, undefined).filter((found) => found.name === name));
  }

  /** Those of a method and of its parameters. An override has only its own. */
  onMethod(owner: ClassValue, member: string): Annotation[] {
    const declaring = lineage(owner).find(({ prototype }) => prototype.fields?.get(member)?.hides);
    return declaring ? this.on(declaring, member) : [];
  }

  /** Every method decorator of a class, with its method's name. */
  onMethods(owner: ClassValue): [member: string, annotation: Annotation][] {
    return [...methodsOf(owner).keys()].flatMap((member) =>
      this.onMethod(owner, member).map((annotation): [string, Annotation] => [member, annotation]),
    );
  }

  private on(owner: ClassValue, member: string | undefined): Annotation[] {
    return this.byClass.get(owner)?.filter(({ target }) => target.member === member) ?? [];
  }

  private add(s: Solver, site: Site, target: Decorated): void {
    const owner = s.cell(site.frame, target.class)?.values[0];
    if (owner?.kind !== 'class') return;
    for (const call of new Set(appliedAt(site, 0))) {
      const [callee] = call.callees;
      const name = callee && nameOf(callee);
      if (callee && name) addTo(this.byClass, owner, { name, package: callee.package, call, site, target });
    }
  }
}

/** What `Reflector.createDecorator()` returns sets metadata, with itself as the key. */
function nameOf(callee: Value): string | undefined {
  const maker = callee.kind === 'library' && callee.path.kind === 'result' ? callee.path.call.callees[0] : callee;
  const name = nestExport(maker);
  return name === 'Reflector.createDecorator' ? 'SetMetadata' : name;
}

/** The calls of decorator factories whose results `site` applies, itself or inside a decorator of the project. */
function appliedAt(site: Site, depth: number): LibraryCall[] {
  const direct = (site.library?.callees ?? []).flatMap((callee) => factoryCalls(callee, 0));
  if (depth === MAX_NESTING) return direct;
  const inside = (frame: Frame): LibraryCall[] => frame.sites.flatMap((inner) => appliedAt(inner, depth + 1));
  return [...direct, ...site.targets.flatMap(({ kind, frame }) => (kind === 'link' ? [] : inside(frame)))];
}

export function factoryCalls(decorator: Value, depth: number): LibraryCall[] {
  if (decorator.kind !== 'library' || decorator.path.kind !== 'result') return [];
  const { call } = decorator.path;
  if (nestExport(call.callees[0]) !== 'applyDecorators') return [call];
  return depth === MAX_NESTING ? [] : argumentsOf(call).flatMap((part) => factoryCalls(part, depth + 1));
}
