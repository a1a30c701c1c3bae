// Checked against the types of @types/passport 1.0.17.
// Recognised: `authenticate` runs the named strategy's verify function; `session` runs `deserializeUser`.
// Not recognised: the user given to `done` as `req.user`.
import type { LibraryCall } from '../../flow/api.ts';
import { makerOf } from '../engine/calls.ts';
import type { Match } from '../engine/calls.ts';
import { handlerRow } from '../engine/file-scan.ts';
import type { FileScan } from '../engine/file-scan.ts';
import { rowKind } from '../engine/findings.ts';
import type { HandlerRow } from '../engine/findings.ts';
import type { Library } from '../engine/library.ts';
import { methods } from '../families/access/common.ts';
import type { Invocation } from '../families/access/machine.ts';
import { itemsOf, opposite, write } from '../families/access/members.ts';
import { refuse } from '../families/access/rows.ts';
import type { ObjectShape } from '../families/access/rules.ts';
import { data, isCallable, NOTHING, plain, textOf } from '../families/access/values.ts';
import type { Val } from '../families/access/values.ts';
import { publish, subscriberRow, SUBSCRIBERS } from '../families/channels/ends.ts';
import type { SubscriberRow } from '../families/channels/ends.ts';
import { DELEGATES } from '../families/routing/router-rows.ts';

/** Of a strategy. The session's has none, and runs the deserializers. */
type Name = string | null;

const STRATEGIES = rowKind<{ name: Name; handler: HandlerRow }>('passport/strategies');
const RUNS = rowKind<{ names: Name[]; madeBy: string; subscriber: SubscriberRow | undefined }>('passport/runs');
const AUTHENTICATE = '$passport.{authenticate,authorize}';
/** Each strategy's name, and the package that it is from. */
export const STRATEGY_PACKAGES = rowKind<{ name: string; package: string }>('passport/strategy packages');
/** The strategies that check a credential sent with every request. */
const CHECKING = /jwt|bearer|token|basic|digest|api.?key|cookie|^passport-http$/;
/** Those that sign a user in, or let anyone in. */
const ADMITTING =
  /^(?:local|anonymous|session)$|passport(?!-custom|-strategy)|google|github|facebook|twitter|oauth|oidc|saml/;

/** What Passport adds to a request. */
export const PASSPORT_METHODS: ObjectShape = {
  isAuthenticated: { $does: { gives: (call) => call.m.boolean(call.m.test(call.m.shape('receiver.user', call))) } },
  isUnauthenticated: {
    $does: { gives: (call) => call.m.boolean(opposite(call.m, call.m.test(call.m.shape('receiver.user', call)))) },
  },
  ...methods('login logIn', { sets: { 'receiver.user': 'arg0' }, runs: { fn: 'arg-1', with: [] } }),
};

/** What the named strategies find: `false` for want of credentials, `undefined` for a guest, or whoever signs in. */
export function userOf({ m }: Invocation, names: Val): Val {
  const missing = plain(false, 'Passport finds no credentials');
  const results = (itemsOf(names) ?? [names]).map((given): Val => {
    const name = textOf(given) ?? '';
    const known = m.world.found.rows(STRATEGY_PACKAGES);
    // A package may give its strategy a shorter name than its own, as `azure` for `passport-azure-ad-oauth2`.
    const longer = known.find(
      (it) => it.name.startsWith(`${name}-`) && it.package.includes('oauth') && !CHECKING.test(it.package + name),
    );
    const kind = (known.find((it) => it.name === name) ?? longer)?.package ?? name;
    if (/anonymous$|^session$/.test(kind)) return plain(undefined, missing.cause);
    if (CHECKING.test(kind)) return missing;
    const user = { ...data('the user'), isTruthy: true };
    return ADMITTING.test(kind)
      ? user
      : m.either(m.doubt(`what the strategy ${name} asks of a client is not known`), missing, user);
  });
  return m.see(results.find((it) => it !== missing) ?? missing);
}

function authenticate(call: Invocation): Val {
  const { m, args, step = [] } = call;
  const callback = args.findLast((it) => isCallable(it));
  return m.each(userOf(call, args[0] ?? NOTHING), (user) => {
    if (callback) {
      // Whoever signs in may have given the wrong password.
      m.call(callback, [plain(null), user.kind === 'unknown' ? data('the user') : user, data()]);
      call.refused?.(m.paths);
    } else if (user.kind === 'plain' && user.value === false) {
      refuse('answers', call, user.cause);
    } else {
      write(m, step[0] ?? NOTHING, 'user', user);
    }
    return NOTHING;
  });
}

export const passport: Library = {
  name: 'passport',
  packages: ['passport-*'],
  sorts: [
    {
      sort: 'passport',
      path: ['<passport>', '<*koa-passport>', '<@fastify/passport>', '$passport.{Passport,Authenticator}#'],
    },
    { sort: 'passport', path: ['<passport>.PassportStatic#', '$passport.use()'] },
  ],
  access: {
    calls: [{ call: ['$passport.*', '<passport-*>.*'] }, { call: AUTHENTICATE, middleware: { gives: authenticate } }],
  },
  scan(file) {
    for (const match of file.calls('passport', '$passport.use')) addStrategies(file, match);
    for (const match of file.calls('passport', '$passport.deserializeUser')) {
      const handler = file.handler(file.read.values(match, 'arg-1'));
      if (handler) file.emit(STRATEGIES, { name: null, handler: handlerRow(handler) });
    }
    for (const match of file.calls('passport', AUTHENTICATE)) addRun(file, match, file.read.texts(match, '{arg0}'));
    for (const match of file.calls('passport', '$passport.session')) addRun(file, match, [null]);
  },
  join(found) {
    for (const { names, madeBy, subscriber } of found.rows(RUNS)) {
      const strategies = names.flatMap((name) => found.rows(STRATEGIES).filter((it) => it.name === name));
      for (const { handler } of strategies) found.emit(DELEGATES, { madeBy, handler });
      const clones = strategies.flatMap(({ handler }) => handler.clones);
      if (subscriber) found.emit(SUBSCRIBERS, { ...subscriber, clones });
    }
  },
};

/** The call's result runs the strategies, whether a router is given it or the project's own middleware calls it. */
function addRun(file: FileScan, { call }: Match, names: Name[]): void {
  const { frame, fact } = call.site;
  const isGivenToRouter = file.flow
    .sites(frame)
    .some((site) => file.flow.libraryCall(site) && site.fact.args.includes(fact.result));
  const isCalled = frame.closure !== undefined && !isGivenToRouter;
  const end = { frame, line: fact.line, kind: 'strategy', channels: [call], rule: 'passport/strategy' };
  if (isCalled) publish(file, { ...end, keys: names.map((it) => it ?? 'session'), callee: fact.text, silent: true });
  const subscriber = isCalled ? subscriberRow(file, { ...end, keys: undefined, frames: [] }) : undefined;
  file.emit(RUNS, { names, madeBy: file.idOf(call), subscriber });
}

function addStrategies(file: FileScan, match: Match): void {
  const given = file.flow.texts(file.read.values(match, 'arg0'));
  for (const strategy of file.read.values(match, 'arg-1')) {
    const call = makerOf(strategy);
    if (!call || strategy.kind !== 'library') continue;
    const names = given.length > 0 ? given : [defaultName(strategy.package, call)];
    for (const name of names) file.emit(STRATEGY_PACKAGES, { name, package: strategy.package });
    const functions = file.read.values({ call }, 'arg-1');
    // Making a strategy only registers its function.
    const handler = file.handler(functions, call.site) && file.handler(functions);
    if (!handler) continue;
    for (const name of names) file.emit(STRATEGIES, { name, handler: handlerRow(handler) });
  }
}

/** `passport-jwt` calls its strategy `jwt`, and `passport-google-oauth20` calls its `google`. */
function defaultName(packageName: string, { site }: LibraryCall): string {
  const name = packageName.replace(/^.*passport-/, '');
  if (name === 'http') return /digest/i.test(site.fact.text) ? 'digest' : 'basic';
  return name.replace(/^http-/, '').replace(/-oauth\d*$|(?<!oauth|auth)\d+$/, '');
}
