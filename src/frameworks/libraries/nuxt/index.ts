// Checked against the source of nuxt 4.4.5.
//
// Recognised: server routes, middleware, plugins' hooks, tasks, WebSocket handlers, listed handlers, layers. Pages as
// `GET`, after plugins, route middleware, layouts and parents; what plugins provide; NuxtHub's stores.
// Not recognised: routes that a module, `routeRules` or a locale's prefix adds; `addRouteMiddleware`. With `ssr: false`
// a page is no route.
import { withFileRoutes } from '../../families/file-routes/library.ts';
import { bracketUrl } from '../../families/file-routes/urls.ts';
import { H3_CHAINS } from '../h3.ts';
import { access } from './access.ts';
import { hub, prepareHub } from './hub.ts';
import { rootsOfKind, settingOf, textOf } from './layers.ts';
import { listedHandlers, scanTasks, SERVER_ROLES, serverFolders } from './nitro.ts';
import { aroundPage, PAGE_ROLES, PAGE_SETTINGS, pageFolders, revisePages } from './pages.ts';
import { shareProvided } from './provided.ts';

const OAUTH = '<nuxt-auth-utils>.define*EventHandler';

export const nuxt = withFileRoutes(
  {
    ...hub,
    name: 'nuxt',
    sorts: [
      ...hub.sorts,
      { sort: 'app', path: ['<nuxt/app>.defineNuxtPlugin@0', '<nuxt/app>.useNuxtApp()'] },
      { sort: 'server', path: '$nitro:app' },
    ],
    entries: [
      {
        call: ['$app.hook', '$app.hooks.{hook,hookOnce}'],
        category: 'lifecycle_hook',
        label: 'nuxt {arg0}',
        handlers: 'arg1',
        needsOutcome: false,
      },
    ],
    effects: [
      ...hub.effects,
      { call: '<nuxt/app>.navigateTo', category: 'ui_state_change', target: '{arg0.path|arg0}', operation: 'navigate' },
    ],
    access,
    flows: [
      { call: '<nuxt/app>.defineNuxtPlugin', from: 'arg0.setup', to: 'result' },
      {
        call: OAUTH,
        from: ['onSuccess', 'onError', 'validateUser', 'getCredential', 'storeChallenge', 'getChallenge'].map(
          (name) => `arg0.${name}`,
        ),
        to: 'result',
      },
    ],
    prepare(feedback) {
      shareProvided(feedback);
      prepareHub(feedback.flow);
    },
    scan: scanTasks,
  },
  {
    packages: ['nuxt', 'nitropack', 'h3'],
    roots: rootsOfKind('nuxt'),
    folders: (app) => ({ ...serverFolders(app), ...pageFolders(app) }),
    // A file whose name starts with `-` is ignored.
    stem: (name) => (/(?:^|\/)-[^/]*$|\.stories\.\w+$/.test(name) ? undefined : name.replace(/\.\w+$/, '')),
    base: (app) => textOf(settingOf(app, 'app', 'baseURL')),
    url: (place) => bracketUrl(place.replace(/(?<=^|\/)index(?=\/|$)/g, '')),
    roles: [
      ...SERVER_ROLES,
      ...PAGE_ROLES,
      { in: 'root', name: /^(?:nuxt\.(?:config|schema)|content\.config)$/, reads: ['*'], isAdditive: true },
      {
        in: 'source',
        name: /^(?:error|app\.config|(?:app\/)?router\.options)$/,
        reads: ['*'],
        isAdditive: true,
      },
      // Components that are found by a name at run time, and what common modules load.
      { in: 'source', name: /^components\/(?:(?:global|islands|content)\/|.*\.global$)|^store\//, reads: ['*'] },
      { in: 'root', name: /^i18n(?:\/|\.config$)|(?:^|\/)(?:locales|lang)\//, reads: ['*'] },
      { in: 'server', name: /^db\/schema[./]?/, reads: ['*'] },
      { in: 'modules', name: /^[^/]+(?:\/index)?$/, reads: ['*'], isAdditive: true },
    ],
    summary: PAGE_SETTINGS,
    list: listedHandlers,
    revise: revisePages,
    around: aroundPage,
    chains: H3_CHAINS,
  },
);
