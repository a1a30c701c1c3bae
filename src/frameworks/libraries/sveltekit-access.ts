// What SvelteKit gives a request without credentials.
import { valueAt } from '../../model/apps.ts';
import type { SvelteKitApp } from '../../model/apps.ts';
import type { ProjectInfo } from '../../model/rules.ts';
import type { Invocation } from '../families/access/machine.ts';
import { fetchOwnRoute } from '../families/access/own-routes.ts';
import type { AccessRules } from '../families/access/rules.ts';
import { plain, unknown } from '../families/access/values.ts';
import type { Val } from '../families/access/values.ts';
import { actionResult, answer, isAnswer } from '../families/file-routes/answers.ts';
import { isWithin } from '../families/file-routes/urls.ts';

const KIT = '<@sveltejs/kit>';

export const svelteKitAccess: AccessRules = {
  objects: {
    event: {
      request: '$webRequest',
      url: '$url',
      cookies: '$cookies',
      locals: '$locals',
      params: '$params',
      platform: 'setting',
      route: { id: routeId },
      data: '$loaded',
      parent: { $does: { gives: '$loaded' } },
      fetch: { $does: { gives: fetchOwnRoute({ ok: 'false', status: 401, $rest: 'data' }) } },
    },
    /** What the loads so far have returned. */
    loaded: {},
  },
  steps: {
    default: { params: [{ event: '$event', resolve: { $does: { passes: true } } }], passes: 'next' },
    handler: { params: ['$event'], passes: 'always' },
    load: { params: ['$event'], passes: 'always', into: '$loaded' },
    action: { params: ['$event'], passes: 'always', returns: actionResult },
    component: { params: [], passes: 'always', isInert: true },
    remote: { params: ['data', 'data'], passes: 'always', returns: actionResult },
  },
  calls: [
    { call: `${KIT}.{error,redirect}`, throws: 'arg0' },
    { call: `${KIT}.isRedirect`, gives: isAnswer(/^3/) },
    { call: `${KIT}.isHttpError`, gives: isAnswer(/^[45]/) },
    { call: `${KIT}.invalid`, throws: 400 },
    { call: `${KIT}.fail`, gives: answer('arg0') },
    { call: `${KIT}.{json,text}`, gives: answer('arg1.status|200') },
    { call: '<sveltekit-superforms*>.fail', gives: answer('arg0') },
    { call: '<sveltekit-superforms*>.{message,setError}', gives: answer('arg2.status|arg3.status|200') },
    { call: '<sveltekit-flash-message/server>.redirect', throws: 303 },
    { call: '<$app/server>.getRequestEvent', gives: '$event' },
    { read: '<$app/{environment,env}>.{building,browser,dev}', gives: false },
    { read: '<$app/paths>.base', gives: basePath },
  ],
};

/** The place of the route's folder, with its groups. */
function routeId({ m }: Invocation): Val {
  const [found, id = '/'] = /(?:^|\/)routes(\/.*)?\/\+[^/]*$/.exec(m.task.file) ?? [];
  return found ? plain(id) : unknown('unseen', 'route.id');
}

function basePath({ m }: Invocation): Val {
  const { project } = m.world.found;
  return plain(
    baseOf(
      project,
      project.apps.svelteKit.findLast(({ root }) => isWithin(m.at.file, root)),
    ) ?? '',
  );
}

export function baseOf({ apps }: ProjectInfo, app: SvelteKitApp | undefined): string | undefined {
  const base = valueAt(apps.configs.get(app?.configFile ?? ''), 'kit', 'paths', 'base');
  return typeof base === 'string' ? base : undefined;
}
