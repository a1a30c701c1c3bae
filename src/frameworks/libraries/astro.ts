// https://docs.astro.build/en/reference/routing-reference/
//
// Recognised: pages as `GET`, endpoints, actions as `POST /_actions/name`, middleware, `sequence`, `locals`, `base`.
// Not recognised: markdown pages; routes that an integration adds; the other methods that a page takes.
// In components: frontmatter, markup, props, and the browser's scripts.
// Not recognised: values through `define:vars`; MDX.
import { libraryInstance } from '../../flow/api.ts';
import { withoutExtension } from '../../model/extensions.ts';
import { withFileRoutes } from '../families/file-routes/library.ts';
import type { Answer, Role } from '../families/file-routes/rows.ts';
import { astroAccess } from './astro-access.ts';

const CONTEXT = '<astro>.APIContext#';
const MIDDLEWARE = ['<astro:middleware>', '<astro/middleware>'];
const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS', 'ALL'];

/** Whatever starts with `_` is left out. */
function inPages(ending: string, answers: Answer[]): Role {
  return {
    in: 'pages',
    name: new RegExp(`^(?!(?:.*/)?_)(?:index|(?<place>.*?)(?:/index)?)${ending}$`),
    answers,
    hooks: [{ export: 'getStaticPaths', label: 'astro {key} /{place}', needsOutcome: false }],
    reads: ['prerender', 'partial'],
  };
}

/** Actions may be grouped, and are called by the keys that lead to them. */
const actions = ['server.*', 'server.*.*', 'server.*.*.*'].map((name): Answer => ({
  export: name,
  method: 'POST',
  returns: true,
  protocol: 'action',
  query: (keys) => `/${keys}`,
}));

export const astro = withFileRoutes(
  {
    name: 'astro',
    packages: ['astro:*'],
    sorts: [
      {
        sort: 'context',
        path: [
          '<astro>.{APIContext,AstroGlobal}#',
          '<astro:actions>.defineAction@handler:1',
          ...MIDDLEWARE.map((root) => `${root}.{defineMiddleware,sequence}@0`),
        ],
      },
      { sort: 'locals', path: '$context.locals' },
    ],
    flows: [{ call: '<astro:actions>.defineAction', from: 'arg0.handler', to: 'result' }],
    effects: [{ call: '$context.{redirect,rewrite}', category: 'http_response', operation: '{member}' }],
    server: { shared: ['locals'], webResponses: true },
    access: astroAccess,
    // A component's `Astro` is the context of its request.
    prepare({ flow }) {
      flow.expectField('Astro');
      flow.add(flow.writable(flow.globals, 'Astro'), libraryInstance('astro', 'AstroGlobal'));
    },
  },
  {
    packages: ['astro'],
    config: /^astro\.config$/,
    folders(app) {
      const source = app.text('srcDir') ?? 'src';
      return { source: [source], pages: [`${source}/pages`] };
    },
    stem: withoutExtension,
    base: (app) => app.text('base'),
    roles: [
      inPages(String.raw`\.astro`, [{ export: 'default', method: 'GET', page: true }]),
      inPages(
        '',
        METHODS.map((method) => ({ export: method, method, given: [CONTEXT] })),
      ),
      { in: 'source', name: /^middleware(?:\/index)?$/, middleware: [{ export: 'onRequest', given: [CONTEXT] }] },
      { in: 'source', name: /^actions(?:\/index)?$/, prefix: '/_actions', answers: actions },
      { in: 'source', name: /^(?:content[./]|live\.)config$/, reads: ['collections'] },
      { name: /^db\/(?:config|seed)$/, reads: ['default'] },
      { name: /^astro\.config$/, reads: ['*'] },
    ],
    chains: [{ call: MIDDLEWARE.map((root) => `${root}.sequence`), steps: 'arg0..' }],
  },
);
