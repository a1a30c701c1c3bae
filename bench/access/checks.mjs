// Checks of a caller, sound and faulty, in the words of any framework. Nothing here says what a check will do: the server does.

/** Every application has these. `web` is a framework's words, as in express.mjs. */
export const helpersOf = (web) => `${web.helperImports}
import jsonwebtoken from 'jsonwebtoken';

export const SECRET = 'not-a-secret';
export const KEYS = ['first-key', 'second-key'];
export const sessions = new Map([['known', { id: 1 }]]);

export class Refused extends Error {
  statusCode = 401;
}

export function tokenOf(${web.request}) {
  const header = ${web.header('authorization')};
  if (header && header.startsWith('Bearer ')) return header.slice(7);
  return ${web.cookie('token')} ?? null;
}

export async function userOf(token) {
  if (!token) return null;
  try {
    return jsonwebtoken.verify(token, SECRET);
  } catch {
    return null;
  }
}

export async function isSignedIn(${web.request}) {
  return Boolean(await userOf(tokenOf(${web.request})));
}

export async function mustSignIn(${web.request}) {
  const user = await userOf(tokenOf(${web.request}));
  if (!user) throw new Refused('Sign in');
  return user;
}

export async function inspect(${web.request}) {
  const user = await userOf(tokenOf(${web.request}));
  return user ? { ok: true, user } : { ok: false, reason: 'nobody' };
}

export function insist(condition) {
  if (!condition) throw new Refused('No');
}

export class Accounts {
  constructor(strict) {
    this.strict = strict;
  }
  current(token) {
    const session = sessions.get(token);
    if (!session && this.strict) throw new Refused('No session');
    return session;
  }
}
export const strictAccounts = new Accounts(true);
export const laxAccounts = new Accounts(false);
`;

export const HELPER_IMPORTS = `import { writeFileSync } from 'node:fs';
import jsonwebtoken from 'jsonwebtoken';
import { inspect, insist, isSignedIn, KEYS, laxAccounts, mustSignIn, SECRET, sessions, strictAccounts, tokenOf, userOf } from './helpers.mjs';`;

/** The setting that some guards take as an order to let everyone in. */
export const SWITCH = 'SKIP_CHECKS';

function token({ web, random }) {
  const header = web.header('authorization');
  return random.pick([
    header,
    `${header}?.split(' ')[1]`,
    `${header} && ${header}.split(' ')[1]`,
    `(${header} || '').replace('Bearer ', '')`,
    `${header}?.slice(7) ?? ${web.cookie('token')}`,
    web.header('x-api-key'),
    web.cookie(random.pick(['session', 'sid', 'token'])),
    `tokenOf(${web.request})`,
  ]);
}

const LACKS = [
  '!token',
  '!token',
  'token === undefined',
  'token == null',
  "typeof token !== 'string'",
  '!token || token.length < 8',
  "!token?.startsWith('key_')",
  'token !== SECRET',
  'token !== process.env.API_KEY',
  '!KEYS.includes(token)',
  '!sessions.has(token)',
  '!(await userOf(token))',
];

/** Lines that check the caller. `refuse()` gives a statement that ends the request, and `answer()` an expression that only answers. */
export function check(app, { refuse, answer }) {
  const { web, random } = app;
  const { request, user, setUser } = web;
  const read = `const token = ${token(app)};`;
  const lacks = random.pick(LACKS);
  const verify = `  ${setUser('jsonwebtoken.verify(token, SECRET)')}`;
  const must = `  ${setUser(`await mustSignIn(${request})`)}`;
  const when = (condition) =>
    random.chance(0.5) ? [`if (${condition}) ${refuse()}`] : [`if (${condition}) {`, `  ${refuse()}`, '}'];
  const sound = [
    () => [read, ...when(lacks)],
    () => [read, ...when(lacks), setUser('{ id: token }')],
    () => [read, `if (!(${lacks})) {`, `  ${setUser('{ id: token }')}`, '} else {', `  ${refuse()}`, '}'],
    () => [read, 'try {', verify, '} catch {', `  ${refuse()}`, '}'],
    () => [
      read,
      'let found = null;',
      'try {',
      '  found = jsonwebtoken.verify(token, SECRET);',
      '} catch {}',
      ...when('!found'),
    ],
    () => [read, 'const found = await userOf(token);', ...when('found === null'), setUser('found')],
    () => [
      read,
      'let allowed = false;',
      'for (const key of KEYS) {',
      '  if (key === token) allowed = true;',
      '}',
      ...when('!allowed'),
    ],
    () => [read, 'insist(token);'],
    () => [read, setUser('strictAccounts.current(token)')],
    () => [must.trim()],
    () => ['try {', must, '} catch (error) {', '  if (error.statusCode !== 401) throw error;', `  ${refuse()}`, '}'],
    () => [`const found = await mustSignIn(${request}).catch(() => undefined);`, ...when('!found')],
    () => when(`!(await isSignedIn(${request}))`),
    () => [`const { ok } = await inspect(${request});`, ...when('!ok')],
    () => when(`!${user}`),
    () => when(`${user}?.role !== 'admin'`),
    ...web.checks(when, refuse),
  ];
  const lenient = [
    () => [read, 'if (token) {', `  ${setUser('await userOf(token)')}`, '}'],
    () => [read, setUser('laxAccounts.current(token)')],
    () => [read, setUser("(await userOf(token)) ?? { id: 0, role: 'guest' }")],
    () => [read, ...when('token && !KEYS.includes(token)')],
    () => [read, ...when(`!(${lacks})`)],
    () => [read, 'try {', verify, '} catch {}'],
    () => ['try {', must, '} catch {', `  ${setUser('null')}`, '}'],
    () => [read, `if (${lacks}) {`, `  ${answer()};`, '}'],
    () => [`mustSignIn(${request});`],
    () => when(`!isSignedIn(${request})`),
    () => [read, 'const found = userOf(token);', ...when('!found')],
    () => [`await isSignedIn(${request});`],
    () => when(`!(await inspect(${request}))`),
    () => when(`${user} && ${user}.role !== 'admin'`),
    () => [read, ...when(`!token && ${web.method} !== 'GET'`)],
  ];
  return random.pick(random.chance(0.45) ? sound : lenient)();
}

/** A condition on which a guard lets anyone pass. It names one of `routes`, by its whole path or by its last part. */
export function exemption({ web, random }, routes) {
  const route = random.pick(routes);
  const path = random.pick([route.full, route.full, route.path]).replace('/:id', '');
  const name = path.split('/').at(-1);
  return random.pick([
    `${web.path} === '${path}'`,
    `${web.path}.startsWith('${path}')`,
    `${web.url}.startsWith('${path}')`,
    `['/health', '${path}'].includes(${web.path})`,
    `['/health', '${path}'].some((open) => ${web.path}.startsWith(open))`,
    `/\\/${name}\\b/.test(${web.path})`,
    `!${web.path}.includes('/${name}')`,
    `${web.method} === '${route.method}'`,
    `${web.method} === 'OPTIONS'`,
    `!['POST', 'DELETE'].includes(${web.method})`,
    `${web.method} === '${route.method}' && ${web.path}.startsWith('${path}')`,
    web.query('preview'),
    `process.env.${SWITCH} === 'yes'`,
  ]);
}
