// What the files of a program say under each name. A read of one name is outdated only by a change to that name.
import { cached, compareText, groupBy } from '../../model/collections.ts';
import { isEqual, now, Source } from './reading.ts';

interface Entry<Item> {
  file: string;
  items: Item[];
}

export class IndexByName<Item> {
  /** In the order of files. */
  private readonly entries = new Map<string, Entry<Item>[]>();
  private readonly byFile = new Map<string, Map<string, Item[]>>();
  private readonly lists = new Map<string, Source>();
  private readonly presences = new Map<string, Source>();

  has(name: string): boolean {
    if (now.reading) cached(this.presences, name, () => new Source()).note();
    return this.entries.has(name);
  }

  get(name: string): readonly Item[] {
    if (now.reading) cached(this.lists, name, () => new Source()).note();
    const entries = this.entries.get(name) ?? [];
    return entries.length === 1 ? (entries[0] as Entry<Item>).items : entries.flatMap(({ items }) => items);
  }

  /** Replaces all that `file` says. */
  set(file: string, said: Iterable<readonly [name: string, item: Item]>): void {
    const old = this.byFile.get(file);
    const byName = new Map<string, Item[]>();
    for (const [name, pairs] of groupBy(said, ([key]) => key))
      byName.set(
        name,
        pairs.map(([, item]) => item),
      );
    for (const name of old?.keys() ?? []) if (!byName.has(name)) this.replace(name, file, undefined);
    for (const [name, items] of byName) if (!isEqual(old?.get(name), items)) this.replace(name, file, items);
    if (byName.size > 0 && now.isRecording) this.byFile.set(file, byName);
    else this.byFile.delete(file);
  }

  private replace(name: string, file: string, items: Item[] | undefined): void {
    const entries = this.entries.get(name) ?? [];
    const hadAny = entries.length > 0;
    const at = entries.findLastIndex((entry) => compareText(entry.file, file) < 0) + 1;
    entries.splice(at, entries[at]?.file === file ? 1 : 0, ...(items ? [{ file, items }] : []));
    if (entries.length > 0) this.entries.set(name, entries);
    else this.entries.delete(name);
    this.lists.get(name)?.changed();
    if (hadAny !== entries.length > 0) this.presences.get(name)?.changed();
  }
}
