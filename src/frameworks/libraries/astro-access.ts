// What Astro gives a request without credentials.
import type { AccessRules } from '../families/access/rules.ts';
import { actionResult, answer } from '../families/file-routes/answers.ts';

export const astroAccess: AccessRules = {
  objects: {
    context: {
      request: '$webRequest',
      url: '$url',
      originPathname: 'path',
      cookies: '$cookies',
      locals: '$locals',
      params: '$params',
      session: '$session',
      response: { $status: 'status', $rest: 'data' },
      isPrerendered: false,
      redirect: { $does: { gives: answer(302) } },
      rewrite: { $does: { gives: answer(302) } },
    },
  },
  steps: {
    default: { params: ['$context', { $does: { passes: true } }], passes: 'next' },
    action: { params: ['data', '$context'], passes: 'always', returns: actionResult },
  },
  calls: [{ read: '<astro>.AstroGlobal#', gives: '$context' }],
};
