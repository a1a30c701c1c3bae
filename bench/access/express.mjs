// How a generated application is written for Express.
import { routesIn } from './scopes.mjs';

const ANSWERS = ["res.status(401).json({ error: 'no' })", 'res.sendStatus(403)', "res.redirect('/login')"];

function refusals({ random }) {
  const answer = () => random.pick(ANSWERS);
  const refuse = () =>
    random.pick([
      `return ${answer()};`,
      `return ${answer()};`,
      "return next(new Error('no'));",
      "throw new Error('no');",
    ]);
  return { answer, refuse };
}

export const express = {
  name: 'express',
  imports: `import cookieParser from 'cookie-parser';
import express from 'express';
import { expressjwt } from 'express-jwt';
import session from 'express-session';
import passport from 'passport';
import { ExtractJwt, Strategy } from 'passport-jwt';`,
  helperImports: '',
  request: 'req',
  parameters: 'req, res, next',
  header: (name) => (name === 'authorization' ? 'req.headers.authorization' : `req.get('${name}')`),
  cookie: (name) => `req.cookies.${name}`,
  query: (name) => `req.query.${name}`,
  path: 'req.path',
  url: 'req.originalUrl',
  method: 'req.method',
  user: 'req.user',
  setUser: (value) => `req.user = ${value};`,
  checks: (when) => [
    () => when('!req.session.userId'),
    () => when('!req.session'),
    () => when('!req.isAuthenticated()'),
  ],

  inHandler: (app) => ({
    ...refusals(app),
    reject: "return res.status(400).json({ error: 'name' });",
    succeed: 'return res.json({ ok: true });',
  }),
  middleware: (app, lines) =>
    `async (req, res, next) => {\n${lines({ ...refusals(app), skip: 'return next();', pass: 'next();' })}\n}`,

  libraryGuard({ random }, routes) {
    const options = "secret: SECRET, algorithms: ['HS256']";
    const withCallback = (body) =>
      `(req, res, next) => passport.authenticate('jwt', { session: false }, (error, user) => {\n  ${body}\n  next();\n})(req, res, next)`;
    return random.pick([
      `expressjwt({ ${options} })`,
      `expressjwt({ ${options}, credentialsRequired: false })`,
      `expressjwt({ ${options} }).unless({ path: ['${random.pick(routes).full.replace('/:id', '')}'] })`,
      "passport.authenticate('jwt', { session: false })",
      withCallback('if (error || !user) return res.sendStatus(401);'),
      withCallback('if (user) req.user = user;'),
      withCallback('if (error) return next(error);'),
      '(req, res, next) => jsonwebtoken.verify(tokenOf(req), SECRET, (error) => (error ? res.sendStatus(403) : next()))',
      '(req, res, next) => mustSignIn(req).then(() => next()).catch(next)',
      '(req, res, next) => mustSignIn(req).then(() => next(), () => next())',
    ]);
  },

  build(app, root) {
    const lines = [
      'passport.use(new Strategy({ secretOrKey: SECRET, jwtFromRequest: ExtractJwt.fromAuthHeaderAsBearerToken() }, (claims, done) => done(null, claims)));',
      'const app = express();',
      'app.use(express.json());',
      'app.use(cookieParser());',
      'app.use(session({ secret: SECRET, resave: false, saveUninitialized: false }));',
      'app.use(passport.initialize());',
      ...fill(app, 'app', root.prefix, root),
      'app.use((error, req, res, next) => (res.headersSent ? res.end() : res.status(error.statusCode ?? error.status ?? 500).end()));',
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
    if (random.chance(0.2)) {
      const only = random.chance(0.35) && random.pick(scope.items);
      const path = only ? `'${base + (only.prefix ?? only.path) || '/'}', ` : '';
      lines.push(`${router}.use(${path}${app.guard(routesIn(scope))});`);
    }
    if (item.items) {
      const child = app.unique('router');
      const guard = random.chance(0.25) ? `${app.guard(routesIn(item))}, ` : '';
      const path = base + item.prefix ? `'${base + item.prefix}', ` : '';
      return [
        ...lines,
        `const ${child} = express.Router();`,
        ...fill(app, child, '', item),
        `${router}.use(${path}${guard}${child});`,
      ];
    }
    const guards = app.guardsOf(item);
    const steps = [
      ...(guards.length > 0 && random.chance(0.3) ? [`[${guards.join(', ')}]`] : guards),
      app.handler(item),
    ].join(', ');
    const [method, path] = [item.method.toLowerCase(), `'${base}${item.path}'`];
    return [
      ...lines,
      random.chance(0.2) ? `${router}.route(${path}).${method}(${steps});` : `${router}.${method}(${path}, ${steps});`,
    ];
  });
}
