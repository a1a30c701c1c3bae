// There are thousands of paths and far more calls, so a call is offered only the paths that it may match.
import type { LibraryValue } from '../../flow/api.ts';
import { addTo, cached } from '../../model/collections.ts';
import { mayEndIn, memberName } from './calls.ts';
import type { Matcher } from './matcher.ts';
import type { Origin } from './origins.ts';
import type { ParsedPath } from './paths.ts';

interface Entry<Item> {
  position: number;
  path: ParsedPath;
  item: Item;
}

interface Named<Item> {
  entries: Entry<Item>[];
  byOrigin: Map<Origin, Item[]>;
}

/** It gives items in the order in which they were added. */
export class PathIndex<Item> {
  /** The paths that spell their last name out. */
  private readonly naming = new Map<string, Entry<Item>[]>();
  /** The others, which have to be tried on each name. */
  private readonly open: Entry<Item>[] = [];
  private readonly known = new Map<string, Named<Item>>();
  private size = 0;

  add(path: ParsedPath, item: Item): void {
    const entry = { position: this.size++, path, item };
    const last = path.steps.at(-1);
    if (last?.kind === 'member' && last.names) for (const name of last.names) addTo(this.naming, name, entry);
    else this.open.push(entry);
    if (this.known.size > 0) this.known.clear();
  }

  /** Those whose path may end in a member of this name. */
  forName(name: string): Item[] {
    return this.named(name).entries.map(({ item }) => item);
  }

  /** Those whose path may also start where the value comes from. */
  forValue(value: LibraryValue, matcher: Matcher): readonly Item[] {
    const { entries, byOrigin } = this.named(memberName(value));
    const origin = matcher.originOf(value);
    return cached(byOrigin, origin, () => entries.filter(({ path }) => origin.mayStart(path)).map(({ item }) => item));
  }

  private named(name: string): Named<Item> {
    return cached(this.known, name, () => {
      const entries = [...(this.naming.get(name) ?? []), ...this.open.filter(({ path }) => mayEndIn(path, name))];
      return { entries: entries.sort((a, b) => a.position - b.position), byOrigin: new Map() };
    });
  }
}
