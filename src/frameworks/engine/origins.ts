// Which imports a library value comes from. Most values come from other packages than a path's, which spares the walk.
import type { FlowReader, LibraryValue } from '../../flow/api.ts';
import { addTo, cached, distinct } from '../../model/collections.ts';
import type { ParsedPath, Pattern, Root } from './paths.ts';

/** The imports behind a value or, if a call gave it, behind that call's callees. Equal ones are the same object. */
export class Origin {
  /** The sorts that the value may have. */
  readonly sorts: ReadonlySet<string>;
  private readonly specifiers: string[];

  constructor(specifiers: string[], sorts: ReadonlySet<string>) {
    this.specifiers = specifiers;
    this.sorts = sorts;
  }

  mayStart({ root, steps }: ParsedPath): boolean {
    if (root.kind === 'sort') return this.sorts.has(root.sort);
    // An origin looks back through one call only.
    const calls = steps.filter(({ kind }) => kind !== 'member').length;
    return calls > 1 || this.specifiers.some((specifier) => root.pattern.test(specifier));
  }
}

export class Origins {
  private readonly flow: FlowReader;
  /** The imports at which each sort's paths start. */
  private readonly starts: [pattern: Pattern, sort: string][] = [];
  /** The sorts whose paths start at each sort. */
  private readonly derived = new Map<string, string[]>();
  private readonly bySpecifiers = new Map<string, Origin>();
  /** A list of callees only grows, so its length tells whether this still holds. */
  private readonly byCallees = new WeakMap<readonly LibraryValue[], { length: number; origin: Origin }>();

  constructor(flow: FlowReader) {
    this.flow = flow;
  }

  /** All sorts are added before any value is asked about. */
  addSort(sort: string, root: Root): void {
    if (root.kind === 'import') this.starts.push([root.pattern, sort]);
    else addTo(this.derived, root.sort, sort);
  }

  of(value: LibraryValue): Origin {
    let { path } = value;
    while (path.kind === 'member' || path.kind === 'instance' || path.kind === 'generic') path = path.of.path;
    if (path.kind === 'import') return this.ofImport(value.specifier);
    const callees = this.flow.callees(path.call);
    if (callees.length === 1) return this.ofImport(value.specifier);
    const known = this.byCallees.get(callees);
    return known?.length === callees.length ? known.origin : this.ofCallees(callees);
  }

  private ofCallees(callees: readonly LibraryValue[]): Origin {
    const specifiers = distinct(callees.map(({ specifier }) => specifier)).sort();
    const origin = cached(this.bySpecifiers, specifiers.join('\n'), () => this.make(specifiers));
    this.byCallees.set(callees, { length: callees.length, origin });
    return origin;
  }

  private ofImport(specifier: string): Origin {
    let origin = this.bySpecifiers.get(specifier);
    if (!origin) this.bySpecifiers.set(specifier, (origin = this.make([specifier])));
    return origin;
  }

  private make(specifiers: string[]): Origin {
    const sorts = new Set<string>();
    for (const [pattern, sort] of this.starts) if (specifiers.some((it) => pattern.test(it))) sorts.add(sort);
    for (const sort of sorts) for (const next of this.derived.get(sort) ?? []) sorts.add(next);
    return new Origin(specifiers, sorts);
  }
}
