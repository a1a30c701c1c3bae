/** Gives equal texts, and the same object, the same number. It keeps no object alive. */
export class Numbering {
  private readonly texts = new Map<string, number>();
  private readonly objects = new WeakMap<object, number>();
  private count = 0;

  /** Only `undefined` has 0. Numbers depend on what was asked first, so nothing may be sorted by them. */
  of(item: string | object | undefined): number {
    if (item === undefined) return 0;
    const known = typeof item === 'string' ? this.texts.get(item) : this.objects.get(item);
    if (known !== undefined) return known;
    if (typeof item === 'string') this.texts.set(item, ++this.count);
    else this.objects.set(item, ++this.count);
    return this.count;
  }
}
