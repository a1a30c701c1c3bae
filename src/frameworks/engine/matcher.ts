// Matches a library value against a path, by walking back along how the value was obtained until an import is reached.
import type { Cell, FlowReader, LibraryCall, LibraryValue } from '../../flow/api.ts';
import type { LibraryRules, SortRule } from '../../model/rules.ts';
import { listOf, parsePath, qualify } from './paths.ts';
import type { ParsedPath, Pattern, Root, Step } from './paths.ts';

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

type ImportTest = (specifier: string) => boolean;

interface SortPath {
  rule: SortRule;
  path: ParsedPath;
}

const GLOBAL_ALIASES = new Set(['window', 'self', 'globalThis']);
const NO_SUBJECTS: Subject[] = [];
const NO_HITS: Hit[] = [];
/** A builder in a loop can be reached in very many ways, which all say the same. */
const MAX_SUBJECTS = 32;

export class Matcher {
  private readonly flow: FlowReader;
  private readonly sorts = new Map<string, SortPath[]>();
  private readonly importTests = new Map<string, ImportTest>();
  private known = new Map<LibraryValue, Map<string, Subject[]>>();

  constructor(flow: FlowReader, libraries: LibraryRules[]) {
    this.flow = flow;
    for (const { name, sorts = [] } of libraries) {
      for (const rule of sorts) {
        const sort = qualify(name, rule.sort);
        const paths = listOf(rule.path).map((text) => ({ rule, path: parsePath(name, text) }));
        this.sorts.set(sort, [...(this.sorts.get(sort) ?? []), ...paths]);
      }
    }
  }

  /** While solving goes on, what is known of a value can still grow. */
  forget(): void {
    if (this.known.size > 0) this.known = new Map();
  }

  match(value: LibraryValue, path: ParsedPath): Hit[] {
    if (!this.mayMatch(value, path.root)) return NO_HITS;
    const hits: Hit[] = [];
    this.walk(value, path, path.steps.length - 1, {}, hits);
    return hits;
  }

  /** `sort` is a full name, `library:sort`. */
  subjects(value: LibraryValue, sort: string): Subject[] {
    if (!this.mayComeFrom(value, this.importsOfSort(sort))) return NO_SUBJECTS;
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
    return [...this.sorts.keys()].flatMap((sort) => this.subjects(value, sort));
  }

  /** A quick test that spares nearly every walk, since most values come from other packages. */
  private mayMatch(value: LibraryValue, root: Root): boolean {
    return root.kind === 'import' || this.mayComeFrom(value, this.importsOfSort(root.sort));
  }

  private mayComeFrom(value: LibraryValue, imports: ImportTest): boolean {
    if (imports(value.specifier)) return true;
    const { path } = value;
    if (path.kind === 'import') return false;
    return 'of' in path
      ? this.mayComeFrom(path.of, imports)
      : this.flow.callees(path.call).some(({ specifier }) => imports(specifier));
  }

  /** Whether a value of this sort can come from an import, by way of any other sorts. */
  private importsOfSort(sort: string): ImportTest {
    let test = this.importTests.get(sort);
    if (test) return test;
    const patterns: Pattern[] = [];
    const sorts = new Set([sort]);
    for (const each of sorts) {
      for (const { root } of (this.sorts.get(each) ?? []).map(({ path }) => path)) {
        if (root.kind === 'import') patterns.push(root.pattern);
        else sorts.add(root.sort);
      }
    }
    const known = new Map<string, boolean>();
    test = (specifier) => {
      let matches = known.get(specifier);
      if (matches === undefined) known.set(specifier, (matches = patterns.some((pattern) => pattern.test(specifier))));
      return matches;
    };
    this.importTests.set(sort, test);
    return test;
  }

  private findSubjects(value: LibraryValue, sort: string): Subject[] {
    const found = new Set<Subject>();
    for (const { rule, path } of this.sorts.get(sort) ?? []) {
      for (const hit of this.match(value, path)) {
        if (hit.subject?.sort === sort && rule.name === undefined && !rule.nested) found.add(hit.subject);
        else if (![...found].some((other) => other.rule === rule && isSameHit(other.hit, hit))) {
          found.add({ sort, value, rule, hit, declared: hit.subject?.declared ?? isDeclared(value) });
        }
      }
    }
    // A list of documents is followed as a document, so an element of one is one too.
    const { path } = value;
    if (found.size === 0 && path.kind === 'member' && /^\d/.test(path.name)) return this.subjects(path.of, sort);
    return found.size === 0 ? NO_SUBJECTS : [...found].slice(0, MAX_SUBJECTS);
  }

  private walk(value: LibraryValue, parsed: ParsedPath, index: number, hit: Hit, hits: Hit[]): void {
    const step = parsed.steps[index];
    const { path } = value;
    if (path.kind === 'generic') {
      this.walk(path.of, parsed, index, { typeArguments: path.typeArguments, ...hit }, hits);
    } else if (!step) {
      this.matchRoot(value, parsed.root, hit, hits);
    } else if (path.kind === 'member') {
      const matches = step.kind === 'member' && step.pattern.test(path.name);
      if (matches) this.walk(path.of, parsed, index - 1, { member: path.name, ...hit }, hits);
    } else if (path.kind === 'instance') {
      if (step.kind === 'instance') this.walk(path.of, parsed, index - 1, hit, hits);
    } else if (path.kind !== 'import' && isCallStep(path, step)) {
      const next = { call: path.call, ...hit };
      for (const callee of this.flow.callees(path.call)) this.walk(callee, parsed, index - 1, next, hits);
    }
  }

  private matchRoot(value: LibraryValue, root: Root, hit: Hit, hits: Hit[]): void {
    if (root.kind === 'sort') {
      for (const subject of this.subjects(value, root.sort)) hits.push({ ...hit, subject });
      return;
    }
    const { path } = value;
    const isAlias = root.specifier === 'global' && path.kind === 'member' && GLOBAL_ALIASES.has(path.name);
    const start = isAlias ? path.of.path : path;
    if (start.kind === 'import' && root.pattern.test(start.specifier)) hits.push(hit);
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
