// Ids for what rows refer to. An id says how the thing was made, so it does not depend on which file asks for it.
import type { FlowReader, LibraryCall, LibraryValue, Site, Value } from '../../flow/api.ts';
import type { Subject } from './matcher.ts';

export type Identified = Value | LibraryCall | Subject;

export class Ids {
  private readonly known = new Map<Identified, string>();
  private readonly items = new Map<string, Identified>();
  private readonly taken = new Map<string, number>();

  of(item: Identified): string {
    let id = this.known.get(item);
    if (id !== undefined) return id;
    // Things that are made alike, such as two literals of one frame, are told apart by a count.
    const origin = this.originOf(item);
    const count = this.taken.get(origin) ?? 0;
    this.taken.set(origin, count + 1);
    this.known.set(item, (id = count === 0 ? origin : `${origin}~${count}`));
    this.items.set(id, item);
    return id;
  }

  find(id: string): Identified | undefined {
    return this.items.get(id);
  }

  private originOf(item: Identified): string {
    if ('sort' in item) return `$${item.sort} ${this.of(item.value)}`;
    if ('site' in item) return `${item.site.frame.id}:${callNumber(item.site)}`;
    if (item.kind === 'library') return this.pathOf(item);
    if (item.kind === 'string') return JSON.stringify(item.text);
    if (item.kind === 'closure') return `${item.fn.id} in ${item.environment.id}`;
    if (item.kind === 'object') return `${item.owner ? this.of(item.owner) : ''} ${item.shape} ${item.frame?.id}`;
    return item.kind === 'native' ? 'native' : (item.id ?? 'type');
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
