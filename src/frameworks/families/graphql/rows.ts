// What a scan says of a GraphQL server, as plain rows. serving.ts turns them into routes.
import type { Frame, Site, Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import { effectRow } from '../../engine/file-scan.ts';
import type { FileScan, Place } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { EffectRow } from '../../engine/findings.ts';
import type { Runs } from '../access/task.ts';
import { firstLine } from '../routing/responses.ts';
import type { RouteRow, Step } from '../routing/router-rows.ts';
import { routeRow } from '../routing/routers.ts';
import { stepOf, withRuns } from '../routing/steps.ts';
import type { Declared } from './syntax.ts';
import { topicsHeardBy } from './topics.ts';
import { optionOf, typeNames } from './values.ts';

/** What runs before a resolver, in order. All of it follows the HTTP server's own steps. */
export enum Phase {
  Context = 50,
  Middleware,
  Guard,
  Global,
  Own,
}

export interface FieldRow extends Declared {
  /** On no router yet, and with only the field's own steps. */
  route: RouteRow;
  /** The ids of what a schema is given in order to have this field. */
  holders: string[];
  answers: EffectRow[];
  topics: string[];
  /** Its framework has put every step in `route`. */
  isComplete?: boolean;
  skipsTypeGuards?: boolean;
}

/** Steps that are put around the fields of a schema. A field gets those of the most specific rule that fits it. */
export interface LayerRow {
  /** `*` stands for any type or field. */
  rules: { type: string; name: string; steps: Step[] }[];
  holds: string[];
  /** It is the check behind a mark such as `@Authorized`, and runs only for fields that have one. */
  needsMark?: boolean;
  /** It is a type's own guard, which a field may skip. */
  isTypeGuard?: boolean;
}

export interface ServerRow {
  /** The id of the call that makes it, and of its router. */
  router: string;
  file: string;
  line: number;
  holds: string[];
  steps: Step[];
  carries: Transport;
}

/** Without `both`, subscriptions come over a socket, which HTTP middleware never sees. */
export type Transport = 'http' | 'socket' | 'both';

export const FIELDS = rowKind<FieldRow>('graphql/fields');
export const DECLARED = rowKind<Declared>('graphql/declared');
export const ROOTS = rowKind<[own: string, usual: string]>('graphql/roots');
export const LAYERS = rowKind<LayerRow>('graphql/layers');
export const SERVERS = rowKind<ServerRow>('graphql/servers');
/** The ids of what some schema or server is built from. */
export const HELD = rowKind<string[]>('graphql/held');

export interface Field extends Place, Declared {
  /** Where its functions were handed over. */
  site?: Site | undefined;
  /** The first is the resolver. A subscription also has those that filter and shape each message. */
  functions: readonly Value[];
  /** The frame of a method, which depends on the class that serves it. */
  method?: Frame | undefined;
  steps?: Step[];
  runs?: Partial<Runs>;
  topics?: string[];
  holders: string[];
  rule: string;
}

type Handed = Pick<Field, 'site' | 'functions'>;

const FUNCTION_OPTIONS = ['subscribe', 'resolve', 'filter', 'mutateAndGetPayload', 'load'];

/** The functions of a field that is given as options, such as `{ type, resolve }`. */
export function functionsIn({ flow }: Pick<FileScan, 'flow'>, options: readonly Value[]): Value[] {
  return FUNCTION_OPTIONS.flatMap((name) => optionOf(flow, options, name)).filter(({ kind }) => kind !== 'string');
}

export function fieldRow(file: FileScan, field: Field): FieldRow {
  const { type, name, returns, holders, method, rule } = field;
  const { site, functions, before } = unchained(file, field);
  // The others only filter and shape what the resolver gives.
  const values = /subscription/i.test(type) || method ? functions.slice(0, 1) : functions;
  const runs = { values: values.map((value) => file.idOf(value)), ...field.runs };
  const route = routeRow(file, '', { ...field, site, path: '', method: 'POST', steps: [functions], runs, rule });
  const all = file.handlerAt(functions, site)?.frames ?? [];
  const frames = method ? [method, ...all.filter(({ fn }) => fn !== method.fn)] : all;
  const handler = route.endpoint.handler && { ...route.endpoint.handler, clones: frames.map(({ id }) => id) };
  const answer = { category: 'http_response', target: '', operation: 'return', callee: 'return', rule } as const;
  return {
    type,
    name,
    returns,
    holders,
    route: {
      ...route,
      protocol: 'graphql',
      middleware: [...(field.steps ?? []), ...before],
      endpoint: { ...route.endpoint, handler },
    },
    answers: frames.slice(0, 1).map((frame) => effectRow({ frame, line: firstLine(frame) }, answer)),
    topics: /subscription/i.test(type) ? [...(field.topics ?? []), ...topicsHeardBy(file, frames)] : [],
  };
}

/** For libraries that define a field by options. One without a resolver only leads to its type. */
export function addDefinedField(
  file: FileScan,
  options: readonly Value[],
  field: Omit<Field, 'functions' | 'returns'>,
  skipsTypeGuards = false,
): void {
  const { flow } = file;
  const returns = typeNames(flow, optionOf(flow, options, 'type'));
  const functions = functionsIn(file, options);
  if (functions.length === 0) file.emit(DECLARED, { type: field.type, name: field.name, returns });
  else file.emit(FIELDS, { ...fieldRow(file, { ...field, functions, returns }), skipsTypeGuards });
}

/** `protocol` is one of those in libraries/graphql/access.ts. */
export function graphqlStep(
  file: FileScan,
  values: readonly Value[],
  site: Site | undefined,
  phase: Phase,
  protocol: string,
): Step {
  return withRuns(stepOf(file, values, site, phase), { protocol: `graphql:${protocol}` });
}

export function contextStep(
  file: FileScan,
  values: readonly Value[],
  site: Site | undefined,
  protocol = 'context',
): Step[] {
  const step = graphqlStep(file, values, site, Phase.Context, protocol);
  return step.handler ? [step] : [];
}

/** `combineResolvers(isAdmin, remove)` is a step and then a resolver. */
function unchained(file: FileScan, { functions, site }: Handed): Handed & { before: Step[] } {
  const [chain] = functions.flatMap((it) => file.matchesAt(makerOf(it), 'graphql', '<graphql-resolvers>.*Resolvers'));
  if (!chain) return { functions, site, before: [] };
  const slots = file.read.slots(chain, 'arg0..');
  const before = slots.slice(0, -1).flatMap((values) => {
    const inner = unchained(file, { functions: values, site: chain.call.site });
    return [...inner.before, stepOf(file, inner.functions, inner.site, Phase.Own)];
  });
  return { functions: slots.at(-1) ?? [], site: chain.call.site, before };
}
