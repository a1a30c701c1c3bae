// Finds the library calls that match a rule.
import type { Binding, FlowReader, Frame, LibraryCall, LibraryValue, Value } from '../../flow/api.ts';
import { addTo, cached, gather } from '../../model/collections.ts';
import type { Application } from './decorators.ts';
import type { Hit, Matcher } from './matcher.ts';
import type { Origin } from './origins.ts';
import type { ParsedPath } from './paths.ts';
import type { Reading } from './sources.ts';

export interface Match extends Reading {
  call: LibraryCall;
  /** Where it is written: for a decorator, where it is applied. */
  frame: Frame;
  line: number;
}

/** Whether a value with this `memberName` can match the path. */
export function mayEndIn({ root, steps }: ParsedPath, name: string): boolean {
  const last = steps.at(-1);
  if (!last && root.kind === 'sort') return true;
  return last?.kind === 'member' ? name !== '' && last.pattern.test(name) : name === '';
}

/** The library call that returned the value. */
export function makerOf(value: Value | undefined): LibraryCall | undefined {
  return value?.kind === 'library' && value.path.kind === 'result' ? value.path.call : undefined;
}

export function memberName({ path }: LibraryValue): string {
  return path.kind === 'member' ? path.name : '';
}

/** Calls, by the names of what they call. */
export class CallList {
  readonly all: readonly LibraryCall[];
  readonly byName = new Map<string, LibraryCall[]>();
  /** One callee for each name and origin. */
  readonly kinds: LibraryValue[] = [];
  /** The sorts that its callees may come from. */
  private readonly sorts = new Set<string>();

  constructor(flow: FlowReader, matcher: Matcher, calls: readonly LibraryCall[]) {
    this.all = calls;
    const names = new Map<Origin, Set<string>>();
    for (const call of calls) {
      for (const callee of flow.callees(call)) {
        const name = memberName(callee);
        if (this.byName.get(name)?.at(-1) !== call) addTo(this.byName, name, call);
        const seen = cached(names, matcher.originOf(callee), () => new Set());
        if (seen.size < seen.add(name).size) this.kinds.push(callee);
      }
    }
    for (const { sorts } of names.keys()) for (const sort of sorts) this.sorts.add(sort);
  }

  candidates(path: ParsedPath): readonly LibraryCall[] {
    if (path.root.kind === 'sort' && !this.sorts.has(path.root.sort)) return NO_CALLS;
    const last = path.steps.at(-1);
    if (!last && path.root.kind === 'sort') return this.all;
    const listed = last?.kind === 'member' ? last.names : [''];
    let found: readonly LibraryCall[] = NO_CALLS;
    for (const name of listed ?? this.byName.keys()) {
      const calls = this.byName.get(name);
      if (calls && (listed || mayEndIn(path, name)))
        found = found === NO_CALLS ? calls : [...new Set([...found, ...calls])];
    }
    return found;
  }
}

const NO_CALLS: readonly LibraryCall[] = [];

/** Where a decorator's call is applied. Undefined for any other call. */
export type Applications = (call: LibraryCall) => Application[] | undefined;

export class CallFinder {
  private readonly flow: FlowReader;
  private readonly matcher: Matcher;
  private readonly bindings = new Map<LibraryCall, (Binding | undefined)[]>();

  constructor(flow: FlowReader, matcher: Matcher) {
    this.flow = flow;
    this.matcher = matcher;
  }

  find(paths: ParsedPath[], among: CallList, applicationsOf: Applications): Match[] {
    let hitsByCall: Map<LibraryCall, Hit[]> | undefined;
    for (const path of paths) {
      for (const call of among.candidates(path)) {
        for (const callee of this.flow.callees(call))
          for (const hit of this.matcher.match(callee, path))
            addTo((hitsByCall ??= new Map<LibraryCall, Hit[]>()), call, hit);
      }
    }
    if (!hitsByCall) return [];
    return gather([...hitsByCall], ([call, hits]) =>
      gather(bestHits(hits), (hit) => this.expand(call, hit, applicationsOf(call))),
    );
  }

  private expand(call: LibraryCall, hit: Hit, applications: Application[] | undefined): Match[] {
    const { frame, fact } = call.site;
    if (applications)
      return applications.map((applied) => ({ ...hit, call, applied, frame: applied.frame, line: applied.line }));
    const bindings = cached(this.bindings, call, () => this.flow.bindings(call));
    return gather(bindings, (binding) => {
      const keys = binding && fact.key !== undefined ? this.flow.variableUnder(frame, fact.key, binding) : [];
      const isOtherMember = keys.length > 0 && !keys.some((key) => key.kind !== 'string' || key.text === hit.member);
      return isOtherMember ? [] : [{ ...hit, call, binding, frame, line: fact.line }];
    });
  }
}

/** Each distinct hit once. A value's declared type adds nothing where the value itself is known. */
export function bestHits(hits: Hit[]): Hit[] {
  if (hits.length === 1) return hits;
  const real = hits.filter(({ subject }) => !subject?.declared);
  const chosen = real.length > 0 ? real : hits;
  return chosen.filter((hit, i) => chosen.findIndex((o) => o.subject === hit.subject && o.member === hit.member) === i);
}
