// The routes of controllers.
import { NONE } from '../../../model/flow-facts.ts';
import { nameOfId } from '../../../model/symbols.ts';
import type { DecoratedClass } from '../../engine/decorated-class.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { EFFECTS, rowKind } from '../../engine/findings.ts';
import type { EffectRow, HandlerRow, Join } from '../../engine/findings.ts';
import { listOf } from '../../engine/paths.ts';
import type { Runs } from '../../families/access/task.ts';
import { endpointsOf, injectedInto, returnedResponse } from '../../families/routing/controllers.ts';
import { expandPath, isWebhook, joinPaths } from '../../families/routing/labels.ts';
import { servingOf } from './applications.ts';
import type { Application } from './applications.ts';
import { declaredSteps, KINDS } from './enhancers.ts';
import type { Step } from './enhancers.ts';
import { metadataOf, resolveGuard } from './guards.ts';
import type { Marked, Metadata } from './guards.ts';
import { fullPaths, matchesRoute, versionsIn } from './paths.ts';
import type { Declared } from './paths.ts';
import { NAME, NEST } from './values.ts';

const RULE = 'nestjs/controllers';
const STYLE = {
  controller: `${NEST}.Controller`,
  verb: '<@nestjs/common>.{Get,Post,Put,Patch,Delete,Head,Options,Search,All,Sse,QueryMethod,Propfind,Proppatch,Mkcol,Copy,Move,Lock,Unlock}',
  hasClassMetadata: true,
};

interface RouteRow extends Declared {
  /** The controller's, unless it is a base class. */
  home: string | undefined;
  file: string;
  line: number;
  versions: string[] | undefined;
  handler: HandlerRow;
  steps: Step[];
  runs: Runs;
  metadata: Metadata;
  response: EffectRow | undefined;
}

const ROUTES = rowKind<RouteRow>('nestjs/routes');

export function scanController(file: FileScan, decorated: DecoratedClass): void {
  const { owner } = decorated;
  for (const { controller, verb, member, method, paths } of endpointsOf(file, decorated, STYLE)) {
    const frame = decorated.frameOf(member);
    if (!frame) continue;
    const own = decorated.onMember(member, `${NEST}.Version`).flatMap((match) => file.read.values(match, 'arg0'));
    const versions = own.length > 0 ? own : file.read.values(controller, 'arg0.version');
    // A handler that takes the platform's response answers by that platform's rules.
    const respondsItself = decorated
      .onMember(member, `${NEST}.{Res,Response}`)
      .some(({ call, applied }) => call.args.cells.length === 0 && (applied.target.type ?? NONE) !== NONE);
    const route = {
      method,
      controller: file.idOf(owner),
      home: file.flow.family(owner).length === 1 ? file.path : undefined,
      file: verb.frame.fn.unit.path,
      line: verb.line,
      versions: versions.length > 0 ? versionsIn(file, versions) : undefined,
      handler: { symbol: frame.fn.id, clones: [frame.id] },
      steps: declaredSteps(file, decorated, member),
      runs: {
        values: listOf(decorated.methods.get(member)).map((it) => file.idOf(it)),
        self: file.idOf(owner),
        notes: injectedInto(file, decorated, member),
      },
      metadata: metadataOf(file, decorated, member),
      response: respondsItself ? undefined : returnedResponse(frame, verb, RULE),
    };
    for (const path of paths) file.emit(ROUTES, { ...route, path });
  }
}

export function joinRoutes(found: Join): void {
  const serving = servingOf(found, ({ controllers }) => controllers);
  for (const route of found.rows(ROUTES))
    for (const application of serving(route.controller, route.home)) addRoute(found, application, route);
}

/** What runs before a handler that is served at the full `path`, in order. */
export function runningSteps(
  found: Join,
  application: Application,
  route: Declared & Marked & Pick<RouteRow, 'steps'>,
  path: string,
): Step[] {
  const applies = ({ scope }: Step): boolean =>
    !scope ||
    (matchesRoute(scope.routes, scope.byFullPath ? { ...route, path } : route) && !matchesRoute(scope.excluded, route));
  const bound = [...application.steps, ...route.steps].filter(applies);
  return KINDS.flatMap((kind) => bound.filter((step) => step.method === kind.method)).map((step) =>
    resolveGuard(found, step, { ...route, path }),
  );
}

function addRoute(found: Join, application: Application, row: RouteRow): void {
  const { method, response } = row;
  const route = { ...row, library: NAME, path: joinPaths(application.controllers.get(row.controller) ?? '', row.path) };
  if (response) found.emit(EFFECTS, response);
  for (const path of fullPaths(application, route, row.versions).flatMap(expandPath)) {
    const steps = runningSteps(found, application, route, path);
    const { file, line, runs, metadata: notes } = row;
    const { symbol, clones } = row.handler;
    const handler = { name: nameOfId(symbol), runs, clones };
    found.addEntry({
      ...row,
      category: isWebhook(method, path) ? 'webhook_receiver' : 'http_route',
      label: `${method} ${path}`,
      trigger: `HTTP ${method}`,
      middleware: steps.map(({ name, clones }) => ({ name, clones })),
      ...found.judge({ method, path, file, line, library: NAME, symbol, steps, handler, notes }),
      rule: RULE,
    });
  }
}
