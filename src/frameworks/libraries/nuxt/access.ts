// What Nuxt gives a request for a page while it renders on the server. Its server routes are h3's.
import { isComponent } from '../../../model/extensions.ts';
import { memberName } from '../../engine/calls.ts';
import { run } from '../../families/access/functions.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { copyFields, record } from '../../families/access/members.ts';
import { fetchOwnRoute } from '../../families/access/own-routes.ts';
import type { AccessRules } from '../../families/access/rules.ts';
import { NOTHING, object, plain, textOf, unknown } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { ERROR_ANSWER } from '../h3-access.ts';

const APP = '<nuxt/app>';
export const ROUTE_MIDDLEWARE = 'nuxt:middleware';

const unseen = (text: string) => (): Val => unknown('unseen', text);

export const access: AccessRules = {
  objects: {
    to: {
      path: 'pathBelow',
      fullPath: 'pathBelow',
      query: '$query',
      params: '$params',
      meta: pageMeta,
      name: unseen('to.name'),
      matched: unseen('to.matched'),
    },
  },
  steps: {
    default: { params: ['data'], passes: 'always' },
    component: { params: ['data'], passes: 'always', run: render },
    middleware: { params: ['$to', '$to'], passes: 'nothing', returns: navigation },
  },
  calls: [
    { call: `${APP}.navigateTo`, gives: navigateTo },
    { call: `${APP}.abortNavigation`, gives: { $answer: 404 } },
    { call: `${APP}.createError`, gives: ERROR_ANSWER },
    { call: `${APP}.showError`, sends: 'arg0.statusCode|arg0.status|500' },
    { call: `${APP}.useRoute`, gives: '$to' },
    { call: `${APP}.useCookie`, gives: { value: '$cookies.{arg0}' } },
    { call: `${APP}.useRequestHeader`, gives: '$headers.{arg0}' },
    { call: `${APP}.useRequestHeaders`, gives: '$headers' },
    { call: `${APP}.useRequestURL`, gives: '$url' },
    { call: `${APP}.useState`, gives: sharedState },
    {
      call: `${APP}.{useFetch,useLazyFetch}`,
      gives: fetchOwnRoute({ data: { value: 'absent' }, error: { value: 'error' }, $rest: 'data' }),
    },
    { call: '$ofetch:client', gives: fetchOwnRoute() },
    { read: '<global>.{import.meta,process}.server', gives: true },
    { read: '<global>.{import.meta,process}.client', gives: false },
  ],
};

/** The script of a component is the code of its file, and runs for each request. */
function render(call: Invocation, component: Val): Val {
  const { m } = call;
  const frames = m.step.clones.flatMap((id) => m.flow.frame(id) ?? []);
  for (const path of new Set(frames.map(({ fn }) => fn.unit.path))) {
    const scope = isComponent(path) ? m.statics.scopeOf(m.flow.module(path)?.frame) : undefined;
    if (scope) run(m, scope);
  }
  return m.invoke(component, call);
}

/** Route middleware passes on with `true`, stops with `false`, and otherwise names where to go. */
function navigation({ m, result = NOTHING }: Invocation): Val {
  if (result.kind === 'object' && result.isError) return result;
  const redirect = (): Val => object({ answer: plain(302) });
  if (result.kind === 'unknown') return m.branch(m.test(result), redirect);
  return result.kind === 'plain' && result.value === true ? NOTHING : redirect();
}

/** In route middleware it counts only if it is returned. */
function navigateTo({ m }: Invocation): Val {
  if (m.step.runs.protocol === ROUTE_MIDDLEWARE) return object({ answer: plain(302) });
  m.endings.send(plain(302));
  return NOTHING;
}

/** What `definePageMeta` says in the page and its parents. */
function pageMeta({ m }: Invocation): Val {
  const { flow, task } = m;
  const frames = [...task.steps, task.handler].flatMap(({ clones }) => clones.flatMap((id) => flow.frame(id) ?? []));
  const meta = record({});
  for (const path of new Set(frames.map(({ fn }) => fn.unit.path))) {
    const call = flow.libraryCalls(path).find((it) => flow.callees(it).map(memberName).includes('definePageMeta'));
    if (call) copyFields(m, meta, m.statics.givenTo(call)[0] ?? NOTHING, true);
  }
  return meta;
}

/** Code that is not followed may have filled it. */
function sharedState({ m, args: [key] }: Invocation): Val {
  const name = `useState('${textOf(key) ?? ''}')`;
  const state = m.objects.get(name) ?? record({ value: unknown('unseen', name) });
  if (textOf(key) !== undefined) m.objects.set(name, state);
  return state;
}
