// Turns a deployed function into routes and other entry points.
import type { LibraryCall, Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import { handlerRow } from '../../engine/file-scan.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { HandlerRow, Join } from '../../engine/findings.ts';
import { addGatewayRoute } from '../../families/routing/bare/index.ts';
import { pinExport, placeOf } from '../../families/routing/deployed.ts';
import { middlewareName } from '../../families/routing/labels.ts';
import { RETURNS, returnsOf } from '../../families/routing/responses.ts';
import { AFTER_HANDLER } from '../../families/routing/router-rows.ts';
import type { Step } from '../../families/routing/router-rows.ts';
import { routeRow } from '../../families/routing/routers.ts';
import { stepOf, withRuns } from '../../families/routing/steps.ts';
import { nameOf } from './constructs.ts';
import type { Authorizer, Code, Deployed } from './functions.ts';
import { addEnvironment, consume } from './queues.ts';

const RULE = 'lambda/function';
/** These hand a request to an application, which has routes of its own. */
export const ADAPTERS = [
  'serverless-http',
  'aws-serverless-express',
  '@vendia/serverless-express',
  '@codegenie/serverless-express',
  '@fastify/aws-lambda',
  'aws-lambda-fastify',
];
const APPLICATIONS = /^(?:hono\/(?:aws-lambda|lambda-edge)|@trpc\/server\/adapters\/aws-lambda)$/;

/** Every function, so that one which nothing sets off can be an entry that is invoked directly. */
const FUNCTIONS = rowKind<{ code: Code; isUsed: boolean; file: string; line: number; handler: HandlerRow | undefined }>(
  'lambda/functions',
);

export function deploy(file: FileScan, deployed: Deployed): void {
  const { code, config, triggers } = deployed;
  addEnvironment(file, deployed);
  const { values, steps } = unwrap(file, exportOf(file, code, config));
  const handler = file.handler(values);
  const at = placeOf(file, values);
  const place = { file: at.frame.fn.unit.path, line: at.line };
  file.emit(FUNCTIONS, { ...place, code, isUsed: triggers.length > 0, handler: handler && handlerRow(handler) });
  for (const trigger of triggers) {
    if ('category' in trigger) {
      const middleware = steps.map(({ name, handler: own }) => ({ name, clones: own?.clones ?? [] }));
      const { category, label, queue } = trigger;
      if (handler) file.addEntry({ ...at, category, label, handler, middleware, rule: RULE });
      if (handler && queue) consume(file, queue, { ...at, frames: handler.frames, rule: RULE });
    } else if (!handsOver(file, values)) {
      const { method, path, authorizer } = trigger;
      const route = routeRow(file, config, { ...at, method, path, steps: [values], rule: RULE });
      const first = authorizer === undefined ? [] : [authorizerStep(file, authorizer, config)];
      addGatewayRoute(file, { ...route, middleware: [...first, ...steps] }, handler?.frames ?? []);
      for (const effect of returnsOf(file, values, 'lambda/return')) file.emit(RETURNS, effect);
    }
  }
}

export function joinFunctions(found: Join): void {
  const keyOf = ({ file, name }: Code): string => `${file}#${name}`;
  const used = new Set(found.rows(FUNCTIONS).flatMap(({ code, isUsed }) => (isUsed ? keyOf(code) : [])));
  for (const { code, handler, file, line } of found.rows(FUNCTIONS)) {
    if (handler && !used.has(keyOf(code)))
      found.addEntry({ file, line, handler, category: 'message_consumer', label: `lambda ${keyOf(code)}`, rule: RULE });
  }
}

function exportOf(file: FileScan, { file: path, name }: Code, config: string): readonly Value[] {
  pinExport(file, path, name, `${config} deploys the export "${name}" of ${path}`);
  return file.flow.exported(path, name);
}

function authorizerStep(file: FileScan, authorizer: Authorizer, config: string): Step {
  if (typeof authorizer === 'string')
    return { ...withRuns(stepOf(file, [], undefined, -1), { says: 'required' }), name: authorizer };
  file.emit(FUNCTIONS, { code: authorizer, isUsed: true, file: authorizer.file, line: 1, handler: undefined });
  const { values } = unwrap(file, exportOf(file, authorizer, config));
  const found = stepOf(file, values, undefined, -1);
  const step = found.name === 'handler' ? { ...found, name: middlewareName(`${authorizer.file}::default`) } : found;
  return withRuns(step, { protocol: 'lambda:authorizer' });
}

/** The handler inside `middy(handler).use(…)`, and its middleware in the order in which it runs. */
function unwrap(file: FileScan, exported: readonly Value[]): { values: readonly Value[]; steps: Step[] } {
  const { flow } = file;
  const chain = new Set<LibraryCall>(
    exported.flatMap(
      (it) => (it.kind === 'library' && /^(?:@middy\/core|middy)$/.test(it.package) && makerOf(it)) || [],
    ),
  );
  if (chain.size === 0) return { values: exported.flatMap((value) => innerHandlers(file, value)), steps: [] };
  for (const call of chain) {
    for (const { path } of flow.callees(call))
      for (const before of path.kind === 'member' ? [makerOf(path.of)] : []) if (before) chain.add(before);
  }
  const values: Value[] = [];
  const steps: Step[] = [];
  const add = (functions: readonly Value[], site: LibraryCall['site'], isAfter: boolean): void => {
    // What runs after the handler does so in reverse.
    if (functions.length > 0)
      steps.push(stepOf(file, functions, site, isAfter ? AFTER_HANDLER + 1 / (steps.length + 1) : 0));
  };
  for (const call of [...chain].toReversed()) {
    const [name, given] = [nameOf(file, call), flow.elements(call.args.cells[0])];
    if (name === 'before' || name === 'after') add(given, call.site, name === 'after');
    else if (name !== 'use' && name !== 'onError') values.push(...given.filter(({ kind }) => kind !== 'object'));
    for (const middleware of name === 'use' ? given : []) {
      add(middleware.kind === 'library' ? [middleware] : flow.field(middleware, 'before'), call.site, false);
      if (middleware.kind !== 'library') add(flow.field(middleware, 'after'), call.site, true);
    }
  }
  return { values, steps };
}

/** A wrapper such as `metricScope((metrics) => handler)` runs what its function returns. */
function innerHandlers({ flow }: FileScan, value: Value): Value[] {
  const returned = makerOf(value) ? flow.closures(value).flatMap((closure) => flow.results(closure)) : [];
  return returned.length > 0 && returned.every(({ kind }) => kind === 'closure') ? returned : [value];
}

/** It is an adapter, or calls one, perhaps by way of a function that starts the application. */
function handsOver({ flow }: FileScan, values: readonly Value[]): boolean {
  const isAdapter = (value: Value): boolean =>
    value.kind === 'library' && (ADAPTERS.includes(value.package) || APPLICATIONS.test(value.specifier));
  const own = values
    .flatMap((it) => flow.closures(it))
    .flatMap((it) => flow.framesOf(it))
    .flatMap((it) => flow.sites(it));
  const called = own.flatMap((site) => flow.targets(site)).flatMap(({ frame }) => flow.sites(frame));
  const callees = [...own, ...called]
    .flatMap((site) => flow.libraryCall(site) ?? [])
    .flatMap((call) => flow.callees(call));
  return [...values, ...callees].some(isAdapter);
}
