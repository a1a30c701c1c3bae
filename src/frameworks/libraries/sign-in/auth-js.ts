// Checked against the source of @auth/core 0.41.3, @auth/sveltekit 1.11.3, next-auth 4.24.15.
// NextAuth 4 and 5, and the other front ends of Auth.js.
//
// Recognised: the own route, `signIn`, `signOut` and reading a session each run their callbacks and events. `auth`,
// `getServerSession`, `getToken`, `withAuth` and `authorized` decide verdicts. The front ends for SvelteKit, Express,
// Hono and Nuxt.
// Not recognised: what a database adapter writes.
import type { LibraryCall, Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Library } from '../../engine/library.ts';
import { firstLine } from '../../families/routing/responses.ts';
import { access } from './auth-js-access.ts';
import { addCallbacks, addOwnAdapter, addOwnHandler, addOwnHook, addStep, addTask } from './callbacks.ts';
import { isAskedFor, joinCallbacks, knownNames, optionsIn, ownerOf } from './callbacks.ts';
import type { Callback, Owner, Task } from './callbacks.ts';

const library = 'authjs';
const ANY: Owner = { library, id: undefined };
/** One middleware sets it up, and another serves it. */
const HONO: Owner = { library, id: 'hono' };
const NEXT = ['<next-auth>', '<next-auth/next>'];
const SVELTE_KIT = '<@auth/sveltekit>.SvelteKitAuth';
const BROWSER = ['<next-auth/react>', '<@auth/sveltekit/client>', '<@hono/auth-js/react>', '<#imports>.useAuth()'];

/** What every task but the own route runs. The options may be a function, which is the option with no name. */
const SESSION =
  /^(?:|callbacks\.(?:jwt|session)|events\.session|jwt\.\w+|adapter\.(?:getSessionAndUser|updateSession|deleteSession))$/;
const SIGN_OUT = /^(?:|callbacks\.redirect|events\.signOut|jwt\.decode|adapter\.deleteSession)$/;
const ANY_REQUEST = /^(?:|callbacks\.redirect|logger\.\w+)$/;
const RUNS: Record<string, RegExp> = {
  session: SESSION,
  middleware: new RegExp(`${SESSION.source}|^callbacks\\.authorized$`),
  signOut: SIGN_OUT,
  sessionRoute: new RegExp(`${SESSION.source}|${ANY_REQUEST.source}`),
  signOutRoute: new RegExp(`${SIGN_OUT.source}|${ANY_REQUEST.source}`),
  formRoute: ANY_REQUEST,
  GET: /^(?!providers\..*\b(?:authorize|sendVerificationRequest)$|events\.signOut$|callbacks\.authorized$)/,
  POST: /^(?!callbacks\.authorized$)/,
};

/** Which of those a request to the own route runs. */
const REQUESTS = {
  GET: 'GET',
  'GET session': 'sessionRoute',
  'POST session': 'sessionRoute',
  'POST signout': 'signOutRoute',
  'GET csrf': 'formRoute',
  'GET providers': 'formRoute',
};

/** With OAuth, signing in only redirects. The rest runs when the provider sends the user back to the own route. */
const SIGN_IN_RUNS = {
  credentials: /^(?:|providers\..*\bauthorize|callbacks\.(?:signIn|jwt|redirect)|events\.signIn|jwt\.encode)$/,
  email: /^(?:|providers\..*|callbacks\.(?:signIn|redirect)|adapter\.(?:getUserByEmail|createVerificationToken))$/,
  oauth: /^(?:|callbacks\.redirect)$/,
};
const EMAIL_PROVIDER = /^(?:email|nodemailer|resend|sendgrid|postmark|mailgun|loops|forwardemail)$/;

interface Provider extends Owner {
  names: string[];
  type: keyof typeof SIGN_IN_RUNS;
}

const PROVIDERS = rowKind<Provider>('authjs/providers');

export const authJs: Library = {
  name: library,
  packages: ['@auth/*', '@sidebase/nuxt-auth'],
  sorts: [
    { sort: 'auth', path: [...NEXT, SVELTE_KIT].map((path) => `${path}()`) },
    { sort: 'browser', path: BROWSER },
  ],
  access,
  prepare: keepWrappedHandlers,
  scan(file) {
    scanInstances(file);
    scanTasks(file);
  },
  join(found) {
    const select = (task: Task, callbacks: Callback[]): Callback[] =>
      task.event === 'signIn'
        ? signInCallbacks(task, callbacks, found.rows(PROVIDERS))
        : callbacks.filter(({ option }) => RUNS[task.event]?.test(option));
    joinCallbacks(found, library, select, REQUESTS);
  },
};

/** `auth(handler)` is that handler, after reading the session. */
function keepWrappedHandlers(feedback: Feedback): void {
  const { flow } = feedback;
  feedback.onCall(library, '$auth.auth', ({ args, result }) =>
    flow.watch(args.cells[0], (value) => void (flow.read.closures(value).length > 0 && flow.add(result, value))),
  );
}

function scanInstances(file: FileScan): void {
  const instances = (paths: string | string[]): [Owner, Match][] =>
    file.calls(library, paths).map((match) => [addInstance(file, match.call), match]);
  for (const [owner, match] of instances(NEXT)) {
    const { call } = match;
    // `NextAuth(req, res, options)` answers a request at once.
    if (call.args.cells.length > 1) addTask(file, { ...owner, event: 'POST' }, match);
    for (const member of [[], ['handlers', 'GET'], ['handlers', 'POST']]) addOwnHandler(file, owner, call, member);
    addStep(file, { ...owner, event: 'middleware' }, call, ['auth']);
  }
  for (const [owner, match] of instances(SVELTE_KIT)) {
    addOwnHook(file, owner, match.call, file.read.texts(match, '{arg0.basePath|arg0().basePath}')[0] ?? '/auth');
    for (const event of ['signIn', 'signOut']) addStep(file, { ...owner, event }, match.call, [event]);
  }
  for (const [owner, { call }] of instances('<#auth>.NuxtAuthHandler')) addOwnHandler(file, owner, call);
  for (const [owner, { call }] of instances('<@auth/express>.ExpressAuth')) addOwnAdapter(file, owner, call);
  for (const [owner, match] of instances('<@auth/core>.Auth')) addTask(file, { ...owner, event: 'POST' }, match);
  for (const { call } of file.calls(library, '<@hono/auth-js>.initAuthConfig')) addInstance(file, call, HONO);
  for (const { call } of file.calls(library, '<@hono/auth-js>.authHandler')) addOwnAdapter(file, HONO, call);
  const reading = [
    ...NEXT.map((path) => `${path}.{getServerSession,unstable_getServerSession}`),
    '<@auth/express>.getSession',
  ];
  for (const [owner, match] of instances(reading)) addTask(file, { ...owner, event: 'session' }, match);
}

function scanTasks(file: FileScan): void {
  const run = (paths: string | string[], event: string): void => {
    for (const match of file.calls(library, paths)) {
      const owner = match.subject?.sort === `${library}:auth` ? ownerOf(file, library, match.subject) : ANY;
      const names = event === 'signIn' ? knownNames(file.read.values(match, 'arg0')) : undefined;
      addTask(file, { ...owner, event, names }, match);
    }
  };
  run(['$auth.signIn', '$browser.signIn'], 'signIn');
  run(['$auth.signOut', '$browser.signOut'], 'signOut');
  run(['$auth.{update,unstable_update}', '$browser.getSession', '$browser.useSession().update'], 'session');
  run(['<#auth>.getServerSession', '<@hono/auth-js>.getAuthUser', '$sveltekit:locals.{auth,getSession}'], 'session');
  run('$auth.handlers.GET', 'GET');
  run([...NEXT.map((path) => `${path}()`), '$auth.handlers.POST'], 'POST');
  for (const match of file.calls(library, '$auth.auth')) {
    const owner = ownerOf(file, library, match.subject);
    const wrapped = file.handler(file.read.values(match, 'arg0'));
    const event = /(?:^|\/)(?:middleware|proxy)\.\w+$/.test(file.path) ? 'middleware' : 'session';
    const places = wrapped?.frames.map((frame) => ({ frame, line: firstLine(frame) })) ?? [match];
    for (const place of places) addTask(file, { ...owner, event }, place);
  }
  for (const match of file.calls(library, ['<next-auth/middleware>', '<next-auth/middleware>.withAuth'])) {
    const owner = { library, id: file.idOf(match.call) };
    const [options, task] = [file.read.values(match, 'arg-1'), { ...owner, event: 'middleware' }];
    addCallbacks(
      file,
      { ...owner, option: '' },
      options.filter(({ kind }) => kind === 'object'),
      match.call.site,
    );
    addStep(file, task, match.call, []);
    const wrapped = file.handler(file.read.values(match, 'arg0'))?.frames ?? [];
    for (const frame of wrapped) addTask(file, task, { frame, line: firstLine(frame) });
    if (wrapped.length === 0 && match.call.args.cells.length > 1) addTask(file, task, match);
  }
}

/** The options are the last argument of `call`. */
function addInstance(file: FileScan, call: LibraryCall, owner: Owner = { library, id: file.idOf(call) }): Owner {
  const { flow } = file;
  const given = flow.values(call.args.cells.at(-1));
  addCallbacks(
    file,
    { ...owner, option: '' },
    given.filter(({ kind }) => kind === 'closure'),
    call.site,
  );
  for (const options of optionsIn(file, given)) {
    for (const option of flow.fieldNames(options)) {
      const values = flow.field(options, option);
      if (option !== 'providers') addCallbacks(file, { ...owner, option }, values, call.site);
      else for (const provider of flow.elements(values)) addProvider(file, owner, provider, call);
    }
  }
  return owner;
}

function addProvider(file: FileScan, owner: Owner, provider: Value, { site }: LibraryCall): void {
  const { flow } = file;
  const maker = makerOf(provider);
  const options = optionsIn(file, maker ? flow.values(maker.args.cells[0]) : [provider]);
  const field = (name: string): Value[] => options.flatMap((each) => flow.field(each, name));
  const [, builtIn] = (provider.kind === 'library' && /\/providers\/([\w-]+)/.exec(provider.specifier)) || [];
  if (builtIn === undefined && options.length === 0) return;
  const hasId = options.some((each) => flow.fieldNames(each).includes('id'));
  const names = hasId || builtIn === undefined ? knownNames(field('id')) : [builtIn];
  const sendsMail = EMAIL_PROVIDER.test(builtIn ?? '') || field('sendVerificationRequest').length > 0;
  const type = field('authorize').length > 0 ? 'credentials' : sendsMail ? 'email' : 'oauth';
  file.emit(PROVIDERS, { ...owner, names, type });
  addCallbacks(file, { ...owner, option: 'providers', names }, [provider], site);
}

function signInCallbacks(task: Task, callbacks: Callback[], providers: readonly Provider[]): Callback[] {
  const asked = providers.filter((it) => (task.id === undefined || it.id === task.id) && isAskedFor(task, it));
  return callbacks.filter(
    (callback) =>
      isAskedFor(task, callback) &&
      asked.some(({ id, type }) => id === callback.id && SIGN_IN_RUNS[type].test(callback.option)),
  );
}
