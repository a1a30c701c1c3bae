// Checked against the source of better-auth 1.7.30.
// Its own writes to the database are not modelled, so a call of its API that may write is reported as such.
//
// Recognised: the own route runs every callback. `auth.api` and the client run the hooks and senders of their method.
// `getSession`, and the methods that need a session.
// Not recognised: its own writes: a call of `auth.api` is reported as unmodelled. The path that a hook tests for;
// `hooks` while a session is read.
import type { LibraryValue, Value } from '../../../flow/api.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Library } from '../../engine/library.ts';
import type { Subject } from '../../engine/matcher.ts';
import { parsePath } from '../../engine/paths.ts';
import { addCallbacks, addOwnAdapter, addOwnHandler, addOwnHook, addTask, joinCallbacks } from './callbacks.ts';
import { optionsIn, ownerOf } from './callbacks.ts';
import type { Callback, Owner, Task } from './callbacks.ts';

const library = 'better-auth';
const MAKERS = ['<better-auth>.betterAuth', '<better-auth/minimal>.betterAuth'];
const API = '$auth.api.*';
const API_PATH = parsePath(library, API);

const NEEDS_SESSION = `listUserAccounts linkSocialAccount unlinkAccount verifyPassword listSessions revokeSession
  revokeSessions revokeOtherSessions updateSession updateUser changePassword setPassword deleteUser changeEmail setRole getUser
  adminUpdateUser listUsers listUserSessions banUser unbanUser impersonateUser revokeUserSession revokeUserSessions removeUser
  setUserPassword createInvitation acceptInvitation rejectInvitation cancelInvitation listInvitations removeMember
  updateMemberRole getActiveMember leaveOrganization listMembers getFullOrganization setActiveOrganization listOrganizations
  enableTwoFactor disableTwoFactor`.split(/\s+/);

const SIGNS_IN =
  'sign(?:In|Up)|verify(?:Email|MagicLink|TOTP|TwoFactor|Backup|Phone|Passkey)|magicLinkVerify|twoFactorVerify|impersonate';
const MAKES_USER = 'signUp|createUser|signIn(?:EmailOTP|Anonymous)|magicLinkVerify|verifyPhone';
const REMOVES_USER = '(?:delete|remove)User';
const SETS_PASSWORD = '(?:change|reset|set|setUser)Password';

/** Each option, and the methods of the API that run it. The first row that fits counts. The own route runs all. */
const RUNS = (
  [
    ['^plugins\\.customSession|^secondaryStorage\\.get$', '^getSession$'],
    // A hook tests the path itself, which is not followed. Few are for reading a session, and nearly every route does that.
    ['^hooks\\.', '^(?!getSession$)'],
    ['^secondaryStorage\\.', '^(?!get|list|has|userHas|check|is)'],
    ['^databaseHooks\\.user\\.create', MAKES_USER],
    ['^databaseHooks\\.user\\.update', 'updateUser|changeEmail|verifyEmail|setRole|banUser|(?:en|dis)ableTwoFactor'],
    ['^databaseHooks\\.user\\.delete|^user\\.deleteUser', REMOVES_USER],
    ['^databaseHooks\\.session\\.create', SIGNS_IN],
    ['^databaseHooks\\.session\\.update', 'setActive|updateSession'],
    ['^databaseHooks\\.session\\.delete', `signOut|revoke\\w*Session|${REMOVES_USER}`],
    ['^databaseHooks\\.account\\.create', 'signUp|createUser|setPassword'],
    ['^databaseHooks\\.account\\.update', `${SETS_PASSWORD}|refreshToken`],
    ['^databaseHooks\\.account\\.delete', `unlinkAccount|${REMOVES_USER}`],
    ['\\.sendResetPassword$', '^(?:forgetPassword|requestPasswordReset)$'],
    ['\\.onPasswordReset$', 'resetPassword'],
    ['\\.password\\.hash$', `signUpEmail|createUser|${SETS_PASSWORD}`],
    ['\\.password\\.verify$', 'signIn(?:Email|Username|PhoneNumber)$|(?:change|verify)Password|^deleteUser'],
    ['\\.onExistingUserSignUp$', 'signUpEmail'],
    ['\\.sendVerificationEmail$', '^(?:sign(?:In|Up)Email|signInUsername|sendVerificationEmail|changeEmail)$'],
    ['^emailVerification\\.', 'verifyEmail'],
    ['^user\\.changeEmail', 'changeEmail'],
    ['\\.sendMagicLink$', 'signInMagicLink'],
    ['\\.sendVerificationOTP$', 'sendVerificationOTP|^(?:forget|request)\\w+EmailOTP|^emailOtpRequest'],
    ['^plugins\\.twoFactor\\..*sendOTP$', 'sendTwoFactorOTP|twoFactorSendOTP'],
    ['^plugins\\.phoneNumber\\.sendOTP$', 'sendPhoneNumberOTP|phoneNumberSendOTP'],
    ['\\.sendInvitationEmail$|(?:before|after)CreateInvitation$', 'createInvitation|inviteMember'],
    ['\\.(?:organizationCreation\\.\\w+|allowUserToCreateOrganization)$', 'createOrganization|organizationCreate$'],
    ['\\.organizationDeletion\\.', 'deleteOrganization|organizationDelete$'],
    ['\\.onLinkAccount$', 'sign(?:In|Up)(?!Anonymous)'],
    ['\\.(?:authorizeReference|getCheckoutSessionParams)$', 'subscription'],
  ] as const
).map(([option, methods]) => ({ option: new RegExp(option), methods: new RegExp(methods, 'i') }));

/** The methods that requests to the own route stand for. */
const REQUESTS = { 'GET get-session': 'getSession', 'POST sign-out': 'signOut' };

export const betterAuth: Library = {
  name: library,
  sorts: [
    { sort: 'auth', path: [...MAKERS.map((path) => `${path}()`), '<better-auth>.Auth#'] },
    { sort: 'client', path: '<better-auth/*>.createAuthClient()' },
  ],
  access: {
    calls: [
      {
        call: [
          API,
          '$auth.handler',
          '$client.*',
          '$client.*.*',
          '<better-auth{,/*}>.*',
          '<better-auth/*>.to*Handler().*',
        ],
      },
      { call: '$auth.api.getSession', gives: 'null' },
      { call: `$auth.api.{${NEEDS_SESSION.join()}}`, refuses: 'throws' },
      { call: '$client.{getSession,useSession}', gives: { data: 'null', error: null, $rest: 'data' } },
      { call: '<better-auth/cookies>.{getSessionCookie,getCookieCache}', gives: 'null' },
      { call: '<better-auth/node>.fromNodeHeaders', gives: 'arg0' },
      { call: '<better-auth/*>.to*Handler', middleware: { sends: 200 } },
      { call: '<better-auth/svelte-kit>.svelteKitHandler', passes: true },
    ],
  },
  clients: [API],
  harmless: ['$auth.api.{get*,list*,has*,userHas*,check*,is*}'],
  scan(file) {
    for (const match of file.calls(library, MAKERS)) addInstance(file, match);
    scanHandlers(file);
    scanApi(file);
    for (const match of file.calls(library, ['$client.*', '$client.*.*'])) {
      const event = file.flow.callees(match.call).map(methodName)[0] ?? '';
      if (!/^use[A-Z]/.test(event)) addTask(file, { library, id: undefined, event }, match);
    }
  },
  join: (found) =>
    joinCallbacks(found, library, (task, all) => all.filter((callback) => runs(task, callback)), REQUESTS),
};

function addInstance(file: FileScan, match: Match): void {
  const { call } = match;
  const owner = { library, id: file.idOf(call) };
  for (const options of optionsIn(file, file.read.values(match, 'arg0'))) {
    // The adapter leads to the project's client and its schema, whose functions are not Better Auth's to run.
    for (const option of file.flow.fieldNames(options).filter((name) => name !== 'database'))
      addCallbacks(file, { ...owner, option }, file.flow.field(options, option), call.site);
  }
  addOwnHandler(file, owner, call, ['handler']);
}

function scanHandlers(file: FileScan): void {
  const given = (path: string, source: string): [Owner, Match][] =>
    file.calls(library, path).map((match) => [ownerIn(file, file.read.values(match, source)), match]);
  for (const [owner, { call }] of given('<better-auth/*>.{toNextJsHandler,toSolidStartHandler}', 'arg0'))
    for (const method of ['GET', 'POST']) addOwnHandler(file, owner, call, [method]);
  for (const [owner, { call }] of given('<better-auth/svelte-kit>.toSvelteKitHandler', 'arg0'))
    addOwnHandler(file, owner, call);
  for (const [owner, { call }] of given('<better-auth/node>.toNodeHandler', 'arg0')) addOwnAdapter(file, owner, call);
  for (const [owner, match] of given('<better-auth/svelte-kit>.svelteKitHandler', 'arg0.auth')) {
    const made = file.read.values(match, 'arg0.auth').flatMap((value) => subjectsOf(file, value));
    const [path = '/api/auth'] = made.flatMap(({ hit }) => file.read.texts(hit, '{arg0.basePath}'));
    addOwnHook(file, owner, match.call, path);
  }
  for (const match of file.calls(library, '$auth.handler'))
    addTask(file, { ...ownerOf(file, library, match.subject), event: 'POST' }, match);
  for (const match of file.calls(library, '<better-auth/*>.{toNextJsHandler,toSolidStartHandler}().{GET,POST}'))
    addTask(file, { library, id: undefined, event: 'POST' }, match);
}

/** It goes around `file.calls`, which would count the calls as modelled. */
function scanApi(file: FileScan): void {
  for (const call of file.libraryCalls) {
    const { frame, fact } = call.site;
    for (const { subject, member = '' } of file.flow.callees(call).flatMap((it) => file.matcher.match(it, API_PATH)))
      addTask(file, { ...ownerOf(file, library, subject), event: member }, { frame, line: fact.line, call });
  }
}

function ownerIn(file: FileScan, values: readonly Value[]): Owner {
  const subjects = values.flatMap((value) => subjectsOf(file, value));
  return ownerOf(file, library, subjects.length === 1 ? subjects[0] : undefined);
}

/** Of `auth` or `auth.handler`. */
function subjectsOf({ matcher }: FileScan, value: Value): Subject[] {
  if (value.kind !== 'library') return [];
  return matcher.subjects(value.path.kind === 'member' ? value.path.of : value, `${library}:auth`);
}

/** The client's `signIn.email` is the server's `signInEmail`. */
function methodName({ path }: LibraryValue): string {
  if (path.kind !== 'member') return '';
  const before = methodName(path.of);
  return before === '' ? path.name : before + path.name.charAt(0).toUpperCase() + path.name.slice(1);
}

function runs({ event }: Task, { option }: Callback): boolean {
  if (event === 'GET' || event === 'POST') return true;
  const row = RUNS.find((it) => it.option.test(option));
  if (row) return row.methods.test(event);
  // A plugin's `afterAddMember` is for `addMember`, which the client calls `organization.addMember`.
  const [, verb, noun = ''] = /Hooks\.(?:before|after)([A-Z][a-z]+)(\w*)$/.exec(option) ?? [];
  return verb !== undefined && new RegExp(`${verb}${noun}$|^${noun}${verb}$`, 'i').test(event);
}
