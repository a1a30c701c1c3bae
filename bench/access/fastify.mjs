// How a generated application is written for Fastify.
import { routesIn } from './scopes.mjs';

const ANSWERS = ["reply.code(401).send({ error: 'no' })", 'reply.status(403).send()', "reply.redirect('/login')"];
const HOOKS = ['onRequest', 'onRequest', 'preValidation', 'preHandler', 'preHandler'];

function refusals({ random }) {
  const answer = () => random.pick(ANSWERS);
  return {
    answer,
    refuse: () => random.pick([`return ${answer()};`, `return ${answer()};`, "throw new Error('no');"]),
  };
}

export const fastify = {
  name: 'fastify',
  imports: `import bearerAuth from '@fastify/bearer-auth';
import cookie from '@fastify/cookie';
import jwt from '@fastify/jwt';
import Fastify from 'fastify';
import fp from 'fastify-plugin';`,
  helperImports: '',
  request: 'request',
  parameters: 'request, reply',
  header: (name) => `request.headers['${name}']`,
  cookie: (name) => `request.cookies.${name}`,
  query: (name) => `request.query.${name}`,
  path: 'request.routeOptions.url',
  url: 'request.url',
  method: 'request.method',
  user: 'request.user',
  setUser: (value) => `request.user = ${value};`,
  checks: (when, refuse) => [
    () => ['await request.jwtVerify();'],
    () => ['try {', '  await request.jwtVerify();', '} catch {', `  ${refuse()}`, '}'],
    () => when('!request.routeOptions.config.open && !tokenOf(request)'),
  ],

  inHandler: (app) => ({
    ...refusals(app),
    reject: "return reply.code(400).send({ error: 'name' });",
    succeed: app.random.pick(['return { ok: true };', 'return reply.send({ ok: true });']),
  }),
  middleware: (app, lines) =>
    `async (request, reply) => {\n${lines({ ...refusals(app), skip: 'return;', pass: '' })}\n}`,

  libraryGuard: ({ random }) =>
    random.pick([
      'app.verified',
      'app.noticed',
      '(request) => request.jwtVerify()',
      'async (request) => {\n  request.jwtVerify();\n}',
      "(request, reply, done) => done(tokenOf(request) ? undefined : new Error('no'))",
      '(request, reply, done) => {\n  if (!tokenOf(request)) return void reply.code(401).send();\n  done();\n}',
      '(request, reply, done) => {\n  request.user = sessions.get(tokenOf(request));\n  done();\n}',
    ]),

  build(app, root) {
    const lines = [
      'const app = Fastify();',
      'await app.register(cookie);',
      'await app.register(jwt, { secret: SECRET });',
      "app.decorate('verified', async (request, reply) => {\n  try {\n    await request.jwtVerify();\n  } catch (error) {\n    reply.send(error);\n  }\n});",
      "app.decorate('noticed', async (request) => {\n  try {\n    await request.jwtVerify();\n  } catch {}\n});",
      ...fill(app, 'app', root.prefix, root),
      'export default app;',
    ];
    return lines.join('\n');
  },
};

/** `base` goes before each path that `instance` is given. */
function fill(app, instance, base, scope) {
  const { random } = app;
  return scope.items.flatMap((item) => {
    const lines = random.chance(0.17) ? [hook(app, instance, scope)] : [];
    if (!item.items) return [...lines, route(app, instance, base, item)];
    const child = app.unique('plugin');
    const options = base + item.prefix ? `, { prefix: '${base + item.prefix}' }` : '';
    return [...lines, `${instance}.register(async (${child}) => {`, ...fill(app, child, '', item), `}${options});`];
  });
}

function hook(app, instance, scope) {
  const { random } = app;
  if (random.chance(0.07)) return `${instance}.register(bearerAuth, { keys: new Set(KEYS) });`;
  const add = (to) => `${to}.addHook('${random.pick(HOOKS)}', ${app.guard(routesIn(scope))});`;
  if (random.chance(0.6)) return add(instance);
  const plugin = `async (inner) => {\n${add('inner')}\n}`;
  return `${instance}.register(${random.chance(0.6) ? `fp(${plugin})` : plugin});`;
}

function route(app, instance, base, item) {
  const { random } = app;
  const guards = app.guardsOf(item);
  const list = guards.length === 1 && random.chance(0.5) ? guards[0] : `[${guards.join(', ')}]`;
  const options = [
    ...(guards.length > 0 ? [`${random.pick(HOOKS)}: ${list}`] : []),
    ...(random.chance(0.15) ? ['config: { open: true }'] : []),
  ];
  const [path, handler] = [`'${base}${item.path}'`, app.handler(item)];
  if (random.chance(0.25)) {
    return `${instance}.route({ ${[`method: '${item.method}'`, `url: ${path}`, ...options, `handler: ${handler}`].join(', ')} });`;
  }
  return `${instance}.${item.method.toLowerCase()}(${path}, ${options.length > 0 ? `{ ${options.join(', ')} }, ` : ''}${handler});`;
}
