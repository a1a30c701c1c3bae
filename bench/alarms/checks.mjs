// The checks of three applications, and how to break each. All of it is model-labelled from the source.
// `finds` matches a check, and one of `becomes` replaces it. A check is `backedUp` if strangers are still refused without it.

const invert = (file, condition, backedUp = false) => ({
  file,
  finds: new RegExp(`if \\((${condition.replace(/[.|]/g, '\\$&')})\\)`, 'g'),
  becomes: ['if (!($1))'],
  backedUp,
});

const WITHOUT_PERMISSION = `import { defineEventHandler as plainHandler } from 'h3';
const withoutCheck = (_resource, _action, handler) =>
  plainHandler((event) => handler({ event, user: { id: 1, role: 1 }, checkPermissions: () => true }));
export default withoutCheck(`;

export const APPLICATIONS = {
  'epic-stack': {
    root: '.',
    words: /requireUser|requireRecent|requireAnonymous|getUserId|isAuthorized|sessionKey/,
    checks: [
      {
        file: /^app\//,
        finds: /await require(?:UserId|UserWithRole|UserWithPermission|RecentVerification)\([^)]*\)/g,
        becomes: ["'someone'", "$&.catch(() => 'someone')"],
        backedUp: [
          // Every page under this layout has a check of its own. The reverse is no cover: a client can ask for one loader alone.
          'app/routes/settings/profile/_layout.tsx:22',
          'app/routes/settings/profile/change-email.server.tsx:18',
          'app/routes/settings/profile/change-email.tsx:35',
          'app/routes/settings/profile/change-email.tsx:36',
          'app/routes/settings/profile/two-factor/disable.tsx:25',
          'app/routes/settings/profile/two-factor/disable.tsx:26',
          'app/routes/users/$username/notes/$noteId.tsx:57',
          'app/routes/users/$username/notes/$noteId.tsx:78',
          'app/utils/permissions.server.ts:10',
        ],
      },
      invert(/utils\/auth\.server/, '!userId'),
      invert(/utils\/auth\.server/, '!sessionId', true),
      invert(/cache\/sqlite\.server/, '!isAuthorized'),
    ],
  },
  'wg-easy': {
    root: 'src',
    words: /define(Permission|Setup|Metrics)\w*Handler|getCurrentUser|WGSession|session\.data|checkPermissions/,
    checks: [
      {
        file: /^server\/api\//,
        finds: /export default definePermissionEventHandler\(/g,
        becomes: [WITHOUT_PERMISSION],
      },
      {
        file: /utils\/handler/,
        finds: /await getCurrentUser\(event\)/g,
        becomes: ['$&.catch(() => ({ id: 1, role: 1 }))'],
      },
      invert(/utils\/handler/, 'metricsConfig.password'),
      invert(/utils\/handler/, '!auth', true),
      invert(/utils\/session/, 'session.data.userId', true),
      invert(/utils\/session/, '!user', true),
      invert(/api\/session\.get/, '!session.data.userId || session.data.pendingLogin', true),
      invert(/api\/auth\/pending/, '!session.data.pendingLogin', true),
      invert(/api\/auth\/verify-2fa/, '!pendingLogin', true),
    ],
  },
  hoppscotch: {
    root: 'packages/hoppscotch-backend',
    words: /Guard|canActivate|Strategy|GqlUser/,
    checks: [
      { file: /^src\//, finds: /@UseGuards\((?:Gql|Jwt|RTJwt|PAT)AuthGuard\)/g, becomes: [''] },
      { file: /^src\//, finds: /, InfraTokenGuard\)/g, becomes: [')'] },
      // The guard that follows throws when there is no user.
      { file: /^src\//, finds: /(?<=@UseGuards\()(?:Gql|Jwt)AuthGuard, /g, becomes: [''], backedUp: true },
    ],
  },
};
