// Checked against the types of @types/express-serve-static-core 5.1.5.
import type { Library } from '../engine/library.ts';
import { RARE_VERBS } from '../families/routing/labels.ts';

const VERBS = `{get,post,put,patch,delete,del,head,options,all,${RARE_VERBS}}`;
const REGISTERS = [`$router.${VERBS}`, `$route.${VERBS}`, '$router.{use,param}'];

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
  server: { registers: REGISTERS, shared: ['request', 'locals'], parameter: '$router.param', fallsThrough: true },
};
