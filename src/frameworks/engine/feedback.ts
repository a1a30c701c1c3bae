// Flow that a library causes, added while the solver runs: the `flows` rows, and built-in libraries' own hooks.
import { projectReceiver } from '../../flow/api.ts';
import type { Call, FlowBuilder, LibraryCall, LibraryValue } from '../../flow/api.ts';
import type { FlowRule, LibraryRules, ProjectInfo } from '../../model/rules.ts';
import { packagesOf, parseFlow } from './check.ts';
import { watchApplications } from './decorators.ts';
import { Flows } from './flows.ts';
import type { FlowPoint } from './flows.ts';
import type { Hit, Matcher } from './matcher.ts';
import { PathIndex } from './path-index.ts';
import { listOf, parsePath } from './paths.ts';
import type { ParsedPath, Pattern } from './paths.ts';
import { withKeys } from './source-syntax.ts';

/** `call` is one way in which `record`'s site reaches the library: it has the receiver, and the cell of the result. */
export type CallHook = (call: Call, record: LibraryCall, hit: Hit) => void;

interface Hook {
  path: ParsedPath;
  run: CallHook;
  /** One site may apply several decorators that match. */
  isPerCallee?: boolean;
}

export class Feedback {
  readonly flow: FlowBuilder;
  readonly flows: Flows;
  readonly project: ProjectInfo;
  /** What it remembers of a value holds only until the flow changes, so each question starts by forgetting. */
  private readonly matcher: Matcher;
  private readonly hooks = new PathIndex<Hook>();
  private readonly packages: Pattern[] = [];
  private readonly covered = new Map<string, boolean>();

  constructor(flow: FlowBuilder, matcher: Matcher, project: ProjectInfo) {
    this.flow = flow;
    this.flows = new Flows(this.flow);
    this.matcher = matcher;
    this.project = project;
    this.flow.onLibraryCall((call, callee, record) => this.dispatch(call, callee, record));
  }

  /** Runs `run` for each call that matches, once for each site and receiver. Arguments may still be empty: watch them. */
  onCall(library: string, paths: string | string[], run: CallHook): void {
    for (const text of listOf(paths)) this.addHook({ path: parsePath(library, text), run });
  }

  /** Runs `run` wherever a decorator that matches is applied. `paths` are those of its factory, if it has one. */
  onDecorator(library: string, paths: string | string[], run: (at: FlowPoint) => void): void {
    const apply = (applying: LibraryCall, record: LibraryCall, hit: Hit): void =>
      watchApplications(this.flow, applying, (applied) => run({ library, record, hit, applied }));
    this.onCall(library, paths, (_, record, hit) => apply(record, record, hit));
    const applyResult: CallHook = (_, record, hit) => apply(record, hit.call ?? record, hit);
    for (const text of listOf(paths))
      this.addHook({ path: parsePath(library, `${text}()`), run: applyResult, isPerCallee: true });
  }

  /** Whether some library's rules cover the package that `value` comes from. */
  hasRules({ specifier, package: name }: LibraryValue): boolean {
    const known = this.covered.get(specifier) ?? this.packages.some((it) => it.test(specifier) || it.test(name));
    this.covered.set(specifier, known);
    return known;
  }

  /** As far as is known by now. */
  match(value: LibraryValue, path: ParsedPath): Hit[] {
    this.matcher.forget();
    return this.matcher.match(value, path);
  }

  /** The same for a sort, by its full name, `library:sort`. */
  hasSort(value: LibraryValue, sort: string): boolean {
    this.matcher.forget();
    return this.matcher.subjects(value, sort).length > 0;
  }

  addRows(library: LibraryRules): void {
    this.packages.push(packagesOf(library));
    for (const rule of library.flows ?? []) this.addFlow(library.name, rule);
  }

  private addFlow(library: string, rule: FlowRule): void {
    const { flow, flows } = this;
    const { each, from, to } = parseFlow(library, rule);
    const move = (at: FlowPoint): void => {
      const values = flow.cell();
      const reading = { ...at, isDeferred: to.start.kind === 'slot' };
      for (const sources of from) flows.read(reading, sources, (cell) => flow.connect(cell, values));
      flows.write(at, to, values);
    };
    const apply = (at: FlowPoint): void => {
      if (!each) return move(at);
      // A field of something that came out of a library is no option that the project wrote.
      flows.each(at, each, (value) => void (value.kind !== 'library' && move({ ...at, each: value })));
    };
    const ends = withKeys([...(each ?? []), ...from.flat(), to]);
    if (ends.some(({ start }) => start.kind.startsWith('decorated'))) this.onDecorator(library, rule.call, apply);
    else this.onCall(library, rule.call, (call, record, hit) => apply({ library, call, record, hit }));
  }

  private addHook(hook: Hook): void {
    this.hooks.add(hook.path, hook);
  }

  private dispatch(call: Call, callee: LibraryValue, record: LibraryCall): void {
    this.matcher.forget();
    for (const { path, run, isPerCallee } of this.hooks.forValue(callee, this.matcher)) {
      const [hit] = this.matcher.match(callee, path);
      if (!hit) continue;
      this.flow.markFollowed(record);
      const done = this.flow.memo(call.site, run, () => new Set<unknown>());
      const way = isPerCallee ? callee : projectReceiver(call);
      if (done.has(way)) continue;
      done.add(way);
      run(call, record, hit);
    }
  }
}
