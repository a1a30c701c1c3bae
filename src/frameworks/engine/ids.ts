// Ids for what rows refer to. One thing has one id, whichever scan asks and in whichever link.
import type { FlowReader, LibraryCall, Site, Value } from '../../flow/api.ts';
import type { SortRule } from '../../model/rules.ts';
import type { Subject } from './matcher.ts';

export type Identified = Value | LibraryCall | Subject;

/** Like a frame's number, an id depends on earlier edits. It says only whether two things are the same. */
export class Ids {
  private readonly known = new Map<Value | LibraryCall | SortRule, string>();
  private readonly items = new Map<string, Value | LibraryCall>();

  of(item: Identified): string {
    const id = 'sort' in item ? this.ofSubject(item) : this.numberOf(item);
    this.items.set(id, 'sort' in item ? item.value : item);
    return id;
  }

  /** A sorted value's id gives the value. */
  find(id: string): Value | LibraryCall | undefined {
    return this.items.get(id);
  }

  /** Each scan makes its own subjects, so one goes by all that tells it from the others. */
  private ofSubject({ value, rule, hit: { member = '', subject } }: Subject): string {
    return `${this.numberOf(value)}${this.numberOf(rule)}.${member}(${subject ? this.ofSubject(subject) : ''})`;
  }

  private numberOf(item: Value | LibraryCall | SortRule): string {
    let id = this.known.get(item);
    if (id === undefined) this.known.set(item, (id = `#${this.known.size}`));
    return id;
  }
}

/** Its place among the calls of its function. With a frame's number, it names the site. */
export function callNumber({ frame, fact }: Site): number {
  return frame.fn.facts.calls.indexOf(fact);
}

export function siteAt(flow: FlowReader, clone: number, call: number | undefined): Site | undefined {
  const frame = flow.frame(clone);
  if (!frame || call === undefined) return undefined;
  const fact = frame.fn.facts.calls[call];
  // Sites come in the order of calls, with those of accessors in between. Each one that is looked at counts as read.
  return fact && flow.sites(frame).find((site, at) => at >= call && site.fact === fact);
}
