import type { AccessRules } from '../../families/access/rules.ts';

export const access: AccessRules = {
  objects: { request: { $like: '$webRequest', nextUrl: '$url', cookies: '$cookies' } },
  steps: { default: { params: ['$request', { params: '$params' }], passes: 'nothing' } },
  calls: [
    { call: '<next/server*>.NextResponse.next', gives: { $passes: true } },
    {
      call: ['<next/server*>.NextResponse', '<next/server*>.NextResponse.json'],
      gives: { $answer: 'arg1.status|200' },
    },
    { call: '<next/server*>.NextResponse.redirect', gives: { $answer: 307 } },
    { call: '<next/navigation>.{redirect,permanentRedirect}', throws: 307 },
    { call: ['<next-auth>().auth', '<next-auth*>.{getServerSession,getToken}'], gives: 'null' },
  ],
};
