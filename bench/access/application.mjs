// One small application for each seed: a tree of routers, with guards around and inside its routes.
import { choices } from '../lib/random.mjs';
import { check, exemption, HELPER_IMPORTS, helpersOf } from './checks.mjs';
import { express } from './express.mjs';
import { fastify } from './fastify.mjs';
import { hono } from './hono.mjs';
import { routesIn } from './scopes.mjs';

const FRAMEWORKS = [express, fastify, hono];
/** Given out by chance, so that a name says nothing about its function. */
const NAMES = ['requireAuth', 'authenticate', 'ensureLoggedIn', 'optionalAuth', 'allowAnyone', 'logRequest', 'prepare'];

const indent = (lines) => lines.map((line) => `  ${line}`).join('\n');

/** Its `files`, and its `routes`, each with the file that its handler writes `last`, just before it answers. */
export function generate(seed) {
  const app = new Application(seed);
  const root = app.scope(`/s${seed}`, '', 0);
  const body = app.web.build(app, root);
  const source = [HELPER_IMPORTS, app.web.imports, ...app.declarations, body].join('\n\n');
  const folder = `apps/s${seed}`;
  return {
    seed,
    framework: app.web.name,
    main: `${folder}/app.mjs`,
    files: { [`${folder}/app.mjs`]: `${source}\n`, [`${folder}/helpers.mjs`]: helpersOf(app.web) },
    routes: routesIn(root).map(({ method, full, last }) => ({ method, path: full, last })),
  };
}

class Application {
  declarations = [];
  #count = 0;
  #guards = [];
  #factory;

  constructor(seed) {
    this.seed = seed;
    this.random = choices(seed);
    this.web = FRAMEWORKS[seed % FRAMEWORKS.length];
  }

  unique(stem) {
    return `${stem}${++this.#count}`;
  }

  scope(prefix, above, depth) {
    const { random } = this;
    const full = above + prefix;
    const item = () => {
      if (depth < 2 && random.chance(0.3)) {
        return this.scope(random.chance(0.2) ? '' : `/${this.unique('part')}`, full, depth + 1);
      }
      const path = `/${this.unique('item')}x${random.chance(0.2) ? '/:id' : ''}`;
      return { method: random.pick(['GET', 'GET', 'POST', 'PUT', 'DELETE']), path, full: full + path };
    };
    return { prefix, full, items: Array.from({ length: random.pick(depth === 0 ? [3, 4] : [1, 2, 3]) }, item) };
  }

  /** An expression for a middleware that stands before `routes`. */
  guard(routes) {
    const { random, web } = this;
    if (this.#guards.length > 0 && random.chance(0.15)) return random.pick(this.#guards);
    if (random.chance(0.2)) return web.libraryGuard(this, routes);
    if (random.chance(0.2)) return this.#fromFactory(routes);
    const code = web.middleware(this, (words) => this.#guardLines(words, routes));
    if (random.chance(0.15)) return code;
    const name = this.declare(random.pick(NAMES), code);
    this.#guards.push(name);
    return name;
  }

  /** The guards of one route: mostly none. */
  guardsOf(route) {
    return Array.from({ length: this.random.pick([0, 0, 0, 0, 1, 1, 2]) }, () => this.guard([route]));
  }

  handler(route) {
    const { random, web } = this;
    const words = web.inHandler(this);
    const sometimes = (chance, lines) => (random.chance(chance) ? lines() : []);
    route.last = this.#file();
    const lines = [
      ...sometimes(0.15, () => [`if (!${web.query('name')}) ${words.reject}`]),
      ...sometimes(0.2, () => [this.#write()]),
      ...sometimes(0.07, () => [`if (${web.query('preview')}) ${words.succeed}`]),
      ...sometimes(0.3, () => check(this, words)),
      ...sometimes(0.1, () => [`if (${web.user}) {`, `  ${this.#write()}`, '}']),
      this.#write(route.last),
      words.succeed,
    ];
    const code = `async (${web.parameters}) => {\n${indent(lines)}\n}`;
    const handler = random.chance(0.3) ? this.declare('handle', code) : code;
    return random.chance(0.1) ? `${this.#wrapper(words)}(${handler})` : handler;
  }

  declare(stem, code) {
    const name = this.unique(stem);
    this.declarations.push(`const ${name} = ${code};`);
    return name;
  }

  #guardLines(words, routes) {
    const { random } = this;
    if (random.chance(0.1)) return indent([this.#write(), words.pass]);
    return indent([
      ...(random.chance(0.1) ? [this.#write()] : []),
      ...(random.chance(0.35) ? [`if (${exemption(this, routes)}) ${words.skip}`] : []),
      ...check(this, words),
      ...(random.chance(0.15) ? [this.#write()] : []),
      words.pass,
    ]);
  }

  /** An application has one factory, so its uses differ only in their options. */
  #fromFactory(routes) {
    const { random, web } = this;
    const lines = (words) =>
      indent([
        `if (open.includes(${web.path})) ${words.skip}`,
        `const found = await userOf(tokenOf(${web.request}));`,
        `if (!found && ${random.pick(['required', 'required !== false'])}) ${words.refuse()}`,
        web.setUser('found'),
        words.pass,
      ]);
    this.#factory ??= this.declare('gate', `({ required = true, open = [] } = {}) => ${web.middleware(this, lines)}`);
    const open = `{ open: ['${random.pick(routes).full.replace('/:id', '')}'] }`;
    return `${this.#factory}(${random.pick(['', '{ required: true }', '{ required: false }', '{ required: false }', open])})`;
  }

  #wrapper(words) {
    const { parameters } = this.web;
    const lines = [...check(this, words), `return handler(${parameters});`];
    return this.declare(this.random.pick(NAMES), `(handler) => async (${parameters}) => {\n${indent(lines)}\n}`);
  }

  #file() {
    return `written/s${this.seed}-${this.unique('w')}`;
  }

  #write(file = this.#file()) {
    const statement = `writeFileSync('${file}', '');`;
    return this.random.chance(0.3) ? `${this.declare('save', `() => {\n  ${statement}\n}`)}();` : statement;
  }
}
