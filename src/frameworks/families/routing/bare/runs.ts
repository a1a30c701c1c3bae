// Follows a request through a handler and its helpers, to find the branches that test its path or its method.
import type { FlowReader, Frame, Site, Value } from '../../../../flow/api.ts';
import { HOLE } from '../../../../flow/api.ts';
import type { Condition, Operand } from '../../../../model/branches.ts';
import { Copy, Load, OP } from '../../../../model/fact-fields.ts';
import { FIRST_PARAMETER_SLOT, levelOf, NONE, Op, variable } from '../../../../model/flow-facts.ts';
import type { Var } from '../../../../model/flow-facts.ts';
import { matches } from '../coverage.ts';
import { pathOfPattern } from './patterns.ts';

/**
 * What part of the request a variable holds. A `context` has the request as a field. An `event` is API
 * Gateway's, with its `details`, and the route that was chosen as a `key` with the method and a `resource` without.
 */
export type Role =
  | 'context'
  | 'request'
  | 'href'
  | 'url'
  | 'path'
  | 'method'
  | 'event'
  | 'details'
  | 'key'
  | 'resource';

const FIELDS = new Map<string, Role>([
  ['context request', 'request'],
  ['request url', 'href'],
  ['request method', 'method'],
  ['url pathname', 'path'],
  ['event httpMethod', 'method'],
  ['event routeKey', 'key'],
  ['event resource', 'resource'],
  ['event requestContext', 'details'],
  ['details http', 'request'],
]);
const MAX_DEPTH = 4;

/** A path, or if it `isStart`, one that starts so and that nothing tests for more closely. */
export interface Path {
  text: string;
  isStart: boolean;
  /** The regular expression that `text` was made from. */
  pattern?: string;
}

export interface Probe {
  /** Undefined may be any path. */
  path: Path | undefined;
  /** `ALL` is one that nothing tests for. */
  method: string;
  /** The path as API Gateway's route has it. */
  resource?: string | undefined;
}

/** `undefined` where it may go either way. */
type Truth = boolean | undefined;

/** One frame that is given part of the request, or captures it. */
export class Run {
  readonly frame: Frame;
  readonly callees = new Map<Site, Run[]>();
  private readonly flow: FlowReader;
  private readonly outer: Run | undefined;
  private readonly roles = new Map<Var, Role | undefined>();

  constructor(flow: FlowReader, frame: Frame, given: (Role | undefined)[], all: Map<Frame, Run>, depth = 0) {
    this.flow = flow;
    this.frame = frame;
    this.outer = frame.closure && all.get(frame.closure.environment);
    all.set(frame, this);
    const { level, parameters } = frame.fn.facts;
    for (const [position, role] of given.slice(0, parameters).entries())
      this.roles.set(variable(level, FIRST_PARAMETER_SLOT + position), role);
    for (const site of depth < MAX_DEPTH ? flow.sites(frame) : []) {
      const runs = flow.targets(site).flatMap(({ frame: next, kind }) => {
        const roles = kind === 'call' ? site.fact.args.map((v) => this.roleOf(v)) : [];
        if (!roles.some(Boolean) && next.closure?.environment !== frame) return [];
        return all.get(next) ?? new Run(flow, next, roles, all, depth + 1);
      });
      if (runs.length > 0) this.callees.set(site, runs);
    }
  }

  /** The paths and methods that its own branches compare with. */
  tested(): (Path | string)[] {
    const visit = (condition: Condition): (Path | string)[] => {
      if (!condition || condition[0] === 'has') return [];
      if (condition.length === 2) return condition[0] === 'not' ? visit(condition[1]) : condition[1].flatMap(visit);
      const { role, texts, test } = this.comparison(condition);
      if (test === 'matches') return role === 'path' ? texts.flatMap(pathMatching) : [];
      if (role === 'method') return texts.map((text) => text.toUpperCase());
      return role === 'path' ? texts.map((text) => ({ text, isStart: test === 'startsWith' })) : [];
    };
    return (this.frame.fn.facts.branches ?? []).flatMap(([, , condition]) => visit(condition));
  }

  /** Its own calls that can happen for such a request. */
  sitesFor(probe: Probe): Site[] {
    const { branches = [], calls } = this.frame.fn.facts;
    const closed = branches.filter(([, , condition]) => this.truthOf(condition, probe) === false);
    const skipped = new Set(closed.flatMap(([start, end]) => calls.slice(start, end)));
    return this.flow.sites(this.frame).filter(({ fact }) => !skipped.has(fact));
  }

  roleOf(v: Var): Role | undefined {
    const { definitions, facts } = this.frame.fn;
    if (v <= NONE) return undefined;
    if (levelOf(v) < facts.level) return this.outer?.roleOf(v);
    if (this.roles.has(v)) return this.roles.get(v);
    // A variable that depends on itself stays unknown.
    this.roles.set(v, undefined);
    const source = definitions.onlySourceOf(v);
    let role: Role | undefined;
    if (Array.isArray(source)) {
      if (source[OP] === Op.Copy) role = this.roleOf(source[Copy.from]);
      if (source[OP] === Op.Load) role = fieldOf(this.roleOf(source[Load.object]), source[Load.name]);
    } else if (source?.kind === 'new' && source.text.endsWith('URL')) {
      role = this.roleOf(source.args[0] ?? NONE) === 'href' ? 'url' : undefined;
    } else if (source && /^(?:toUpperCase|toLowerCase|clone)$/.test(source.name ?? '')) {
      role = this.roleOf(source.receiver);
    }
    this.roles.set(v, role);
    return role;
  }

  private truthOf(condition: Condition, probe: Probe): Truth {
    if (!condition || condition[0] === 'has') return undefined;
    if (condition.length === 3) return this.compare(condition, probe);
    if (condition[0] === 'not') {
      const truth = this.truthOf(condition[1], probe);
      return truth === undefined ? undefined : !truth;
    }
    const truths = condition[1].map((operand) => this.truthOf(operand, probe));
    const decisive = condition[0] === 'any';
    if (truths.includes(decisive)) return decisive;
    return truths.includes(undefined) ? undefined : !decisive;
  }

  private compare(condition: [string, Operand, Operand], { path, method, resource }: Probe): Truth {
    const { role, texts, test } = this.comparison(condition);
    if (test === 'matches') {
      const [pattern = ''] = texts;
      if (role !== 'path' || !path || pathOfPattern(pattern) === undefined) return undefined;
      return path.pattern === undefined ? !path.isStart && matches(pattern, path.text) : path.pattern === pattern;
    }
    if ((role === 'key' || role === 'resource') && resource !== undefined && test !== 'startsWith')
      return texts.includes(role === 'key' ? `${method} ${resource}` : resource);
    if (role === 'method') return texts.some((text) => text.toUpperCase() === method);
    if (role !== 'path' || !path) return undefined;
    if (test === 'startsWith') return texts.some((text) => path.text.startsWith(text));
    return !path.isStart && texts.includes(path.text);
  }

  /** It has no role unless a part of the request is compared with constants. */
  private comparison([test, left, right]: [string, Operand, Operand]): { role?: Role; texts: string[]; test: string } {
    const roleAt = ([root, ...fields]: Operand): Role | undefined => fields.reduce(fieldOf, this.roleOf(root));
    const isReversed = test === 'includes' || (test === 'equals' && !roleAt(left));
    const [subject, [root, ...fields]] = isReversed ? [right, left] : [left, right];
    const role = roleAt(subject);
    const values = fields.reduce<readonly Value[]>(
      (holders, name) => holders.flatMap((holder) => this.flow.field(holder, name)),
      role ? this.flow.variable(this.frame, root) : [],
    );
    const listed = test === 'includes' ? this.flow.elements(values) : values;
    const isKnown = values.length === 1 && listed.every((it) => it.kind === 'string' && !it.text.includes(HOLE));
    return role && isKnown && listed.length > 0 ? { role, texts: this.flow.texts(listed), test } : { texts: [], test };
  }
}

function pathMatching(pattern: string): Path[] {
  const text = pathOfPattern(pattern);
  return text === undefined ? [] : [{ text, isStart: false, pattern }];
}

function fieldOf(role: Role | undefined, name: string): Role | undefined {
  return role && FIELDS.get(`${role} ${name}`);
}
