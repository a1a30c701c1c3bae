// Checked against the types of @types/express-serve-static-core 5.1.5.
//
// Recognised: routes, `route()`, nested and looped mounts, `param`, middleware in running order, earlier routes that
// call `next()`, error handlers, responses, fields set on `req` and `locals`.
// Not recognised: prefixes of routers loaded by listing a folder; a regular expression as a guard's or a mount's path.
import type { Library } from '../engine/library.ts';
import { methods } from '../families/access/common.ts';
import type { Invocation } from '../families/access/machine.ts';
import type { AccessRules } from '../families/access/rules.ts';
import { takenError } from '../families/access/pending-error.ts';
import { NOTHING } from '../families/access/values.ts';
import type { Val } from '../families/access/values.ts';
import { RARE_VERBS } from '../families/routing/labels.ts';
import { PASSPORT_METHODS } from './passport.ts';

const VERBS = `{get,post,put,patch,delete,del,head,options,all,${RARE_VERBS}}`;
const REGISTERS = [`$router.${VERBS}`, `$route.${VERBS}`, '$router.{use,param}'];
const NEXT = { $does: { passes: true, fails: 'arg0' } } as const;

/** Before version 5, `send(401)` sets the status. */
function statusOrBody({ args: [first] }: Invocation): Val {
  return first?.kind === 'plain' && typeof first.value === 'number' ? first : NOTHING;
}

export const EXPRESS_ACCESS: AccessRules = {
  objects: {
    request: {
      $like: '$nodeRequest',
      ...PASSPORT_METHODS,
      url: 'pathBelow',
      path: 'pathBelow',
      baseUrl: 'mountPath',
      originalUrl: 'path',
      query: '$query',
      body: '$body',
      params: '$params',
      signedCookies: '$cookies',
      res: '$response',
      app: 'setting',
      ...methods('get header', { gives: '$headers.{arg0}' }),
    },
    response: {
      $like: '$nodeResponse',
      $status: 'statusCode',
      locals: '$locals',
      req: '$request',
      ...methods('status writeHead', { status: 'arg0', gives: 'receiver' }),
      ...methods('set header setHeader append type contentType cookie clearCookie location attachment vary links', {
        gives: 'receiver',
      }),
      ...methods('json jsonp sendFile download render end', { sends: true, gives: 'receiver' }),
      send: { $does: { sends: statusOrBody, gives: 'receiver' } },
      sendStatus: { $does: { sends: 'arg0', gives: 'receiver' } },
      redirect: { $does: { sends: 302 } },
    },
  },
  steps: {
    default: { params: ['$request', '$response', NEXT], passes: 'next' },
    error: { params: [takenError, '$request', '$response', NEXT], passes: 'next' },
  },
};

export const express: Library = {
  name: 'express',
  packages: [
    'body-parser',
    'compression',
    'cookie-parser',
    'cors',
    'express-async-errors',
    'express-async-handler',
    'express-validator',
    'helmet',
    'morgan',
  ],
  sorts: [
    {
      sort: 'router',
      path: [
        '<express>()',
        '<express>.Router()',
        '<express-promise-router>()',
        '<express>.{Express,Application,Router,IRouter}#',
        '<express-serve-static-core>.{Express,Application,Router}#',
        `$router.${VERBS}()`,
        '$router.{use,param,set,enable,disable}()',
      ],
    },
    { sort: 'route', path: '$router.route()', name: '{arg0}', nested: true },
    { sort: 'route', path: `$route.${VERBS}()` },
    { sort: 'request', path: [...REGISTERS.map((path) => `${path}@0`), '<express>.Request#'] },
    {
      sort: 'response',
      path: [
        ...REGISTERS.map((path) => `${path}@1`),
        // An error handler's. In other middleware this is `next`, which has no methods.
        '$router.use@2',
        '$request.res',
        '<express>.Response#',
        '<express-serve-static-core>.Response#',
        '$response.{status,set,header,setHeader,append,type,contentType,cookie,clearCookie,location,attachment,vary,links,writeHead}()',
      ],
    },
    { sort: 'locals', path: ['$response.locals', '$router.locals', '$request.app.locals'] },
  ],
  routes: [
    { call: `$router.${VERBS}`, method: '{member}', path: '{arg0}', handlers: 'arg1..' },
    { call: `$route.${VERBS}`, method: '{member}', path: '', handlers: 'arg0..' },
  ],
  uses: [{ call: '$router.use', path: '{arg0}', values: 'arg0..' }],
  effects: [
    {
      call: '$response.{json,jsonp,send,sendStatus,sendFile,download,redirect,render,end}',
      category: 'http_response',
      operation: '{member}',
    },
  ],
  access: EXPRESS_ACCESS,
  server: { registers: REGISTERS, shared: ['request', 'locals'], parameter: '$router.param', fallsThrough: true },
};
