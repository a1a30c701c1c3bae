// Ids for what rows refer to. An id says how the thing was made, so it does not depend on which file asks for it.
import type { FlowReader, LibraryCall, LibraryValue, Site, Value } from '../../flow/api.ts';
import type { Subject } from './matcher.ts';

export type Identified = Value | LibraryCall | Subject;

export class Ids {
  private readonly known = new Map<Identified, string>();
  private readonly taken = new Map<string, number>();

  of(thing: Identified): string {
    let id = this.known.get(thing);
    if (id !== undefined) return id;
    // Things that are made alike, such as two literals of one frame, are told apart by a count.
    const origin = this.originOf(thing);
    const count = this.taken.get(origin) ?? 0;
    this.taken.set(origin, count + 1);
    this.known.set(thing, (id = count === 0 ? origin : `${origin}~${count}`));
    return id;
  }

  private originOf(thing: Identified): string {
    if ('sort' in thing) return `$${thing.sort} ${this.of(thing.value)}`;
    if ('site' in thing) return `${thing.site.frame.id}:${callNumber(thing.site)}`;
    if (thing.kind === 'library') return this.pathOf(thing);
    if (thing.kind === 'string') return JSON.stringify(thing.text);
    if (thing.kind === 'closure') return `${thing.fn.id} in ${thing.environment.id}`;
    if (thing.kind === 'object') return `${thing.owner ? this.of(thing.owner) : ''} ${thing.shape} ${thing.frame?.id}`;
    return thing.kind === 'native' ? 'native' : (thing.id ?? 'type');
  }

  private pathOf({ path }: LibraryValue): string {
    if (path.kind === 'import') return `<${path.specifier}>`;
    if (path.kind === 'member') return `${this.of(path.of)}.${path.name}`;
    if (path.kind === 'result') return `${this.of(path.call)}()`;
    return path.kind === 'parameter' ? `${this.of(path.call)}@${path.position}` : `${this.of(path.of)}#`;
  }
}

/** Its place among the calls of its function. With a frame's number, it names the site. */
export function callNumber({ frame, fact }: Site): number {
  return frame.fn.facts.calls.indexOf(fact);
}

export function siteAt(flow: FlowReader, clone: number, call: number | undefined): Site | undefined {
  const frame = flow.frame(clone);
  const fact = call === undefined ? undefined : frame?.fn.facts.calls[call];
  return frame && fact && flow.sites(frame).find((site) => site.fact === fact);
}
