// The resolvers of @nestjs/graphql, code first or schema first. Checked against the source of 14.2.2.
import type { Value } from '../../../flow/api.ts';
import { nearestTo } from '../../../model/nearest.ts';
import type { DecoratedClass } from '../../engine/decorated-class.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { pinGiven } from '../../engine/names/given.ts';
import { fieldsOfClass } from '../../families/graphql/classes.ts';
import { addContext, injectContext } from '../../families/graphql/context.ts';
import { contextStep, fieldRow, FIELDS, graphqlStep, Phase } from '../../families/graphql/rows.ts';
import type { FieldRow } from '../../families/graphql/rows.ts';
import { isRootType } from '../../families/graphql/schema.ts';
import { objectsIn, optionOf } from '../../families/graphql/values.ts';
import { joinPaths } from '../../families/routing/labels.ts';
import type { Step as RouteStep } from '../../families/routing/router-rows.ts';
import { servingOf } from './applications.ts';
import type { Application } from './applications.ts';
import { runningSteps } from './controllers.ts';
import { declaredSteps } from './enhancers.ts';
import type { Step } from './enhancers.ts';
import { metadataOf } from './guards.ts';
import type { Metadata } from './guards.ts';
import { NAME } from './values.ts';

const GRAPHQL = '<@nestjs/graphql>';
const FOR_ROOT = `${GRAPHQL}.GraphQL*Module.{forRoot,forRootAsync}`;
const MAKES_OPTIONS = 'createGqlOptions';
/** Of a root field's steps, a field resolver has the pipes, and those that `fieldResolverEnhancers` names. */
const ENHANCERS: Record<string, string> = { guards: 'canActivate', interceptors: 'intercept' };

interface ResolverRow {
  owner: string;
  /** The class's file, unless it is a base class. */
  home: string | undefined;
  field: FieldRow;
  steps: Step[];
  metadata: Metadata;
}

interface EndpointRow {
  file: string;
  path: string;
  usesPrefix: boolean;
  context: RouteStep[];
  /** The methods of the steps that field resolvers have. */
  enhancers: string[];
}

const RESOLVERS = rowKind<ResolverRow>('nestjs/resolvers');
const ENDPOINTS = rowKind<EndpointRow>('nestjs/graphql endpoints');

export function followContext(feedback: Feedback): void {
  const { flow } = feedback;
  injectContext(feedback, NAME, `${GRAPHQL}.Context`);
  feedback.onCall(NAME, FOR_ROOT, ({ site, args: { cells } }) => {
    const factories = flow.option(flow.instances(flow.option(cells[0], 'useClass')), MAKES_OPTIONS);
    flow.connect(flow.option(cells[0], 'useFactory'), factories);
    const options = flow.results(factories);
    flow.connect(cells[0], options);
    addContext(flow, site, flow.option(options, 'context'));
  });
}

export function scanResolver(file: FileScan, decorated: DecoratedClass): void {
  if (!file.project.modelledPackages.has('@nestjs/graphql')) return;
  const { flow } = file;
  const { owner } = decorated;
  for (const field of fieldsOfClass(file, decorated, GRAPHQL, 'nestjs/resolvers')) {
    const middleware = flow.elements(optionOf(flow, field.options, 'middleware'));
    const steps = middleware.map((value) => graphqlStep(file, [value], field.site, Phase.Middleware, 'decorator'));
    file.emit(RESOLVERS, {
      owner: file.idOf(owner),
      home: flow.family(owner).length === 1 ? file.path : undefined,
      field: fieldRow(file, { ...field, steps }),
      steps: declaredSteps(file, decorated, field.member),
      metadata: metadataOf(file, decorated, field.member),
    });
  }
}

export function scanEndpoints(file: FileScan): void {
  const { flow, read } = file;
  for (const match of file.calls(NAME, FOR_ROOT)) {
    const factories = read.values(match, ['arg0.useFactory', `arg0.useClass.prototype.${MAKES_OPTIONS}`]);
    const options = objectsIn(flow, [...read.values(match, 'arg0'), ...factories]);
    const option = (name: string): Value[] => flow.elements(optionOf(flow, options, name));
    pinGiven(file, match.call, '@nestjs/graphql');
    file.emit(ENDPOINTS, {
      file: file.path,
      path: flow.texts(option('path'))[0] ?? '/graphql',
      usesPrefix: flow.texts(option('useGlobalPrefix')).includes('true'),
      context: contextStep(file, option('context'), match.call.site),
      enhancers: flow.texts(option('fieldResolverEnhancers')).flatMap((name) => ENHANCERS[name] ?? []),
    });
  }
}

export function joinResolvers(found: Join): void {
  if (found.rows(RESOLVERS).length === 0) return;
  const serving = servingOf(found, ({ providers }) => providers);
  for (const row of found.rows(RESOLVERS)) {
    const applications = serving(row.owner, row.home);
    if (applications.length === 0) continue;
    const application = nearestTo(applications, row.field.route.file);
    found.emit(FIELDS, completed(found, row, application));
  }
}

function completed(found: Join, row: ResolverRow, application: Application): FieldRow {
  const { field } = row;
  const unknown: EndpointRow = { file: '', path: '/graphql', usesPrefix: false, context: [], enhancers: [] };
  const endpoint = nearestTo([...found.rows(ENDPOINTS), unknown], application.file || field.route.file);
  const path = joinPaths(endpoint.usesPrefix ? (application.prefix?.text ?? '') : '', endpoint.path);
  const isRoot = isRootType(field.type);
  const runs = ({ method }: Step): boolean => {
    // A subscription comes over a socket.
    if (method === 'use') return isRoot && field.type !== 'Subscription';
    return isRoot || method === 'transform' || endpoint.enhancers.includes(method);
  };
  const route = { ...row, method: 'POST', path: endpoint.path, controller: row.owner, library: 'graphql' };
  const steps = runningSteps(found, application, route, path).filter(runs).map(routeStep);
  const middleware = [...steps, ...(isRoot ? endpoint.context : []), ...field.route.middleware];
  return { ...field, isComplete: true, route: { ...field.route, path, middleware, notes: row.metadata } };
}

function routeStep({ name, clones, method, runs }: Step): RouteStep {
  const phase = method === 'use' ? 0 : Phase.Own;
  const handler = clones.length > 0 ? { symbol: name, clones } : undefined;
  return { name, handler, runs, phase, registration: undefined, madeBy: [], frames: clones };
}
