// How a generated application is written for Hono.
import { routesIn } from './scopes.mjs';

const ANSWERS = [
  "c.json({ error: 'no' }, 401)",
  "c.text('no', { status: 403 })",
  "c.redirect('/login')",
  'new Response(null, { status: 401 })',
];

function refusals({ random }) {
  const answer = () => random.pick(ANSWERS);
  return {
    answer,
    refuse: () => random.pick([`return ${answer()};`, `return ${answer()};`, 'throw new HTTPException(401);']),
  };
}

export const hono = {
  name: 'hono',
  imports: `import { Hono } from 'hono';
import { basicAuth } from 'hono/basic-auth';
import { bearerAuth } from 'hono/bearer-auth';
import { every, except, some } from 'hono/combine';
import { getCookie } from 'hono/cookie';
import { createMiddleware } from 'hono/factory';
import { HTTPException } from 'hono/http-exception';
import { jwt, verify } from 'hono/jwt';`,
  helperImports: "import { getCookie } from 'hono/cookie';",
  request: 'c',
  parameters: 'c',
  header: (name) => `c.req.header('${name}')`,
  cookie: (name) => `getCookie(c, '${name}')`,
  query: (name) => `c.req.query('${name}')`,
  path: 'c.req.path',
  url: 'new URL(c.req.url).pathname',
  method: 'c.req.method',
  user: "c.get('user')",
  setUser: (value) => `c.set('user', ${value});`,
  checks: (when, refuse) => [
    () => when('!c.var.user'),
    () => ['try {', "  c.set('user', await verify(tokenOf(c), SECRET, 'HS256'));", '} catch {', `  ${refuse()}`, '}'],
  ],

  inHandler: (app) => ({
    ...refusals(app),
    reject: "return c.json({ error: 'name' }, 400);",
    succeed: 'return c.json({ ok: true });',
  }),
  middleware(app, lines) {
    const pass = app.random.pick(['await next();', 'return next();']);
    const code = `async (c, next) => {\n${lines({ ...refusals(app), skip: 'return next();', pass })}\n}`;
    return app.random.chance(0.3) ? `createMiddleware(${code})` : code;
  },

  libraryGuard({ random }, routes) {
    const guard = () =>
      random.pick([
        "jwt({ secret: SECRET, alg: 'HS256' })",
        'bearerAuth({ token: KEYS })',
        "basicAuth({ username: 'me', password: SECRET })",
      ]);
    return random.pick([
      guard(),
      guard(),
      `(c, next) => ${guard()}(c, next)`,
      `(c, next) => (c.req.method === 'GET' ? next() : ${guard()}(c, next))`,
      `except('${random.pick(routes).full}', ${guard()})`,
      `some(${guard()}, ${guard()})`,
      `some(${guard()}, (c, next) => next())`,
      `every((c, next) => next(), ${guard()})`,
    ]);
  },

  build(app, root) {
    const hasBase = app.random.chance(0.3);
    const lines = [
      `const app = new Hono()${hasBase ? `.basePath('${root.prefix}')` : ''};`,
      "app.onError((error, c) => c.text('failed', error.status ?? error.statusCode ?? 500));",
      ...fill(app, 'app', hasBase ? '' : root.prefix, root),
      'export default app;',
    ];
    return lines.join('\n');
  },
};

/** `base` goes before each path that `router` is given. */
function fill(app, router, base, scope) {
  const { random } = app;
  return scope.items.flatMap((item) => {
    const lines = [];
    if (random.chance(0.22)) {
      const only = random.pick(scope.items);
      // Without the star, a path covers nothing below it.
      const one = `'${base + (only.prefix ?? only.path) + random.pick(['/*', '/*', '']) || '/'}', `;
      lines.push(`${router}.use(${random.pick(['', "'*', ", one])}${app.guard(routesIn(scope))});`);
    }
    if (item.items) {
      const child = app.unique('router');
      return [
        ...lines,
        `const ${child} = new Hono();`,
        ...fill(app, child, '', item),
        `${router}.route('${base + item.prefix || '/'}', ${child});`,
      ];
    }
    return [
      ...lines,
      `${router}.${item.method.toLowerCase()}('${base}${item.path}', ${[...app.guardsOf(item), app.handler(item)].join(', ')});`,
    ];
  });
}
