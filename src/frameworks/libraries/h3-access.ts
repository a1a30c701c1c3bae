// What h3, and so Nitro and Nuxt's server, give a request without credentials.
import { fetchOwnRoute } from '../families/access/own-routes.ts';
import type { AccessRules } from '../families/access/rules.ts';

const of = (names: string): string => `$package.{${names.replaceAll(' ', ',')}}`;

export const ERROR_ANSWER = { $answer: 'arg0.statusCode|arg0.status|500' };

export const h3Access: AccessRules = {
  objects: {
    event: {
      path: 'pathBelow',
      method: 'method',
      url: '$url',
      headers: '$headers',
      req: '$webRequest',
      res: { $status: 'status' },
      node: { req: '$nodeRequest', res: '$nodeResponse' },
      context: '$locals',
      $fetch: { $does: { gives: fetchOwnRoute() } },
      respondWith: { $does: { sends: 'arg0.status|200' } },
    },
    stored: { id: 'data', data: '$session', $rest: 'data' },
  },
  steps: {
    default: { params: ['$event', { $does: { passes: true } }], passes: 'nothing' },
  },
  calls: [
    { call: of('getHeader getRequestHeader'), gives: '$headers.{arg1}' },
    { call: of('getHeaders getRequestHeaders'), gives: '$headers' },
    { call: of('getCookie getChunkedCookie'), gives: '$cookies.{arg1}' },
    { call: '$package.parseCookies', gives: '$cookies' },
    { call: of('getQuery getValidatedQuery'), gives: '$query' },
    { call: of('readBody readValidatedBody'), gives: '$body' },
    { call: '$package.getRequestURL', gives: '$url' },
    { call: '$package.getRequestPath', gives: 'path' },
    { call: '$package.getMethod', gives: 'method' },
    { call: '$package.toWebRequest', gives: '$webRequest' },
    { call: of('updateSession clearSession sealSession') },
    { call: of('useSession getSession'), gives: '$stored' },
    { call: '$package.unsealSession', needs: 'arg2', refuses: 'throws' },
    { call: '$package.requireBasicAuth', refuses: 'throws' },
    { call: '$package.basicAuth', middleware: { refuses: 'throws' } },
    { call: of('createError HTTPError'), gives: ERROR_ANSWER },
    { call: '$package.setResponseStatus', status: 'arg1' },
    { call: '$package.sendError', sends: 'arg1.status|500' },
    { call: '$package.sendRedirect', sends: 302 },
    { call: '$package.redirect', gives: { $answer: 302 } },
    { call: of('send sendNoContent sendStream sendIterable'), sends: true },
    { call: ['<nitro*>.useEvent', '<nuxt/app>.useRequestEvent'], gives: '$event' },
    { call: ['<nitro*>.useRuntimeConfig', '<nuxt/app>.{useRuntimeConfig,useAppConfig}'], gives: 'setting' },
  ],
};
