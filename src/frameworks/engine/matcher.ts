// Matches a library value against a path, by walking back along how the value was obtained until an import is reached.
import type { Cell, FlowReader, LibraryCall, LibraryValue } from '../../flow/api.ts';
import { gather } from '../../model/collections.ts';
import type { LibraryRules, SortRule } from '../../model/rules.ts';
import { Origins } from './origins.ts';
import type { Origin } from './origins.ts';
import { listOf, parsePath, qualify } from './paths.ts';
import type { ParsedPath, Root, Step } from './paths.ts';

/** One way in which a value matches a path. */
export interface Hit {
  /** The sorted value that the path starts at, if it starts at a sort. */
  subject?: Subject;
  /** The last member name in the path. */
  member?: string;
  /** The last call in the path. */
  call?: LibraryCall;
  typeArguments?: (Cell | undefined)[];
}

/** A value that has a sort: this router, that model. Chained calls that return it give the same subject. */
export interface Subject {
  sort: string;
  value: LibraryValue;
  rule: SortRule;
  hit: Hit;
  /** It is known only by a declared type or a base class, not from where it was made. */
  declared: boolean;
}

interface SortPath {
  rule: SortRule;
  path: ParsedPath;
}

const GLOBAL_ALIASES = new Set(['window', 'self', 'globalThis']);
const NO_SUBJECTS: Subject[] = [];
const NO_HITS: Hit[] = [];
/** A builder in a loop can be reached in very many ways, which all say the same. */
const MAX_SUBJECTS = 32;

/** It remembers what it has found, which hides reads. So each memo uses a `fresh` one. */
export class Matcher {
  private readonly flow: FlowReader;
  private readonly sorts: Map<string, SortPath[]>;
  private readonly origins: Origins;
  private known = new Map<LibraryValue, Map<string, Subject[]>>();

  constructor(flow: FlowReader, libraries: LibraryRules[], like?: Matcher) {
    this.flow = flow;
    this.sorts = like?.sorts ?? new Map<string, SortPath[]>();
    this.origins = like?.origins ?? new Origins(flow);
    for (const { name, sorts = [] } of libraries) {
      for (const rule of sorts) {
        const sort = qualify(name, rule.sort);
        const paths = listOf(rule.path).map((text) => ({ rule, path: parsePath(name, text) }));
        this.sorts.set(sort, [...(this.sorts.get(sort) ?? []), ...paths]);
        for (const { path } of paths) this.origins.addSort(sort, path.root);
      }
    }
  }

  /** One with the same sorts, which has read nothing yet. */
  fresh(): Matcher {
    return new Matcher(this.flow, [], this);
  }

  /** While solving goes on, what is known of a value can still grow. */
  forget(): void {
    if (this.known.size > 0) this.known = new Map();
  }

  originOf(value: LibraryValue): Origin {
    return this.origins.of(value);
  }

  match(value: LibraryValue, path: ParsedPath): Hit[] {
    if (path.root.kind === 'sort' && !this.originOf(value).sorts.has(path.root.sort)) return NO_HITS;
    return this.walk(value, path, path.steps.length - 1);
  }

  /** `sort` is a full name, `library:sort`. */
  subjects(value: LibraryValue, sort: string): Subject[] {
    if (!this.originOf(value).sorts.has(sort)) return NO_SUBJECTS;
    let bySort = this.known.get(value);
    if (!bySort) this.known.set(value, (bySort = new Map<string, Subject[]>()));
    let found = bySort.get(sort);
    if (!found) {
      // A value can come from itself, as in `query = query.where()`. That way round adds nothing.
      bySort.set(sort, NO_SUBJECTS);
      bySort.set(sort, (found = this.findSubjects(value, sort)));
    }
    return found;
  }

  allSubjects(value: LibraryValue): Subject[] {
    const { sorts } = this.originOf(value);
    const possible = sorts.size > 0 ? [...this.sorts.keys()].filter((sort) => sorts.has(sort)) : [];
    return gather(possible, (sort) => this.subjects(value, sort));
  }

  private findSubjects(value: LibraryValue, sort: string): Subject[] {
    const found: Subject[] = [];
    for (const { rule, path } of this.sorts.get(sort) ?? []) {
      for (const hit of this.match(value, path)) {
        if (hit.subject?.sort === sort && rule.name === undefined && !rule.nested) {
          if (!found.includes(hit.subject)) found.push(hit.subject);
        } else if (!found.some((other) => other.rule === rule && isSameHit(other.hit, hit))) {
          found.push({ sort, value, rule, hit, declared: hit.subject?.declared ?? isDeclared(value) });
        }
      }
    }
    // A list of documents is followed as a document, so an element of one is one too.
    const { path } = value;
    if (found.length === 0 && path.kind === 'member' && /^\d/.test(path.name)) return this.subjects(path.of, sort);
    return found.length === 0 ? NO_SUBJECTS : found.slice(0, MAX_SUBJECTS);
  }

  /** Hits are made at the root and filled in on the way back, so a later step overwrites what an earlier one says. */
  private walk(value: LibraryValue, parsed: ParsedPath, index: number): Hit[] {
    const { path } = value;
    if (path.kind === 'generic') {
      const hits = this.walk(path.of, parsed, index);
      for (const hit of hits) hit.typeArguments = path.typeArguments;
      return hits;
    }
    if (index < 0) return this.matchRoot(value, parsed.root);
    const step = parsed.steps[index] as Step;
    if (path.kind === 'member') {
      if (step.kind !== 'member' || !step.pattern.test(path.name)) return NO_HITS;
      const hits = this.walk(path.of, parsed, index - 1);
      for (const hit of hits) hit.member = path.name;
      return hits;
    }
    if (path.kind === 'instance') return step.kind === 'instance' ? this.walk(path.of, parsed, index - 1) : NO_HITS;
    if (path.kind === 'import' || !isCallStep(path, step)) return NO_HITS;
    const hits: Hit[] = [];
    for (const callee of this.flow.callees(path.call))
      for (const hit of this.walk(callee, parsed, index - 1)) hits.push(hit);
    for (const hit of hits) hit.call = path.call;
    return hits;
  }

  private matchRoot(value: LibraryValue, root: Root): Hit[] {
    if (root.kind === 'sort') {
      const subjects = this.subjects(value, root.sort);
      return subjects.length === 0 ? NO_HITS : subjects.map((subject) => ({ subject }));
    }
    const { path } = value;
    const isAlias = root.specifier === 'global' && path.kind === 'member' && GLOBAL_ALIASES.has(path.name);
    const start = isAlias ? path.of.path : path;
    return start.kind === 'import' && root.pattern.test(start.specifier) ? [{}] : NO_HITS;
  }
}

function isCallStep(path: LibraryValue['path'] & { kind: 'result' | 'parameter' }, step: Step): boolean {
  if (path.kind === 'result') return step.kind === 'result' || (step.kind === 'instance' && path.call.construct);
  if (step.kind !== 'parameter' || step.position !== path.position) return false;
  return step.property === undefined || step.property === path.property;
}

function isSameHit(a: Hit, b: Hit): boolean {
  return a.subject === b.subject && a.member === b.member;
}

function isDeclared({ path }: LibraryValue): boolean {
  return path.kind === 'instance' || (path.kind === 'member' && isDeclared(path.of));
}
