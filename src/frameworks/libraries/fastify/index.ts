// Checked against the types of fastify 5.12.10, @fastify/sensible 6.0.6.
//
// Recognised: shorthand routes and `route()`, prefixes, encapsulated hooks in phase order, decorations, replies and
// returned values; autoloaded folders, `autohooks`, `_param` folders, `autoPrefix`.
// Not recognised: Autoload's filters, `maxDepth`, a `dirNameRoutePrefix` function, and exported route objects; `this`
// in a handler.
import type { Library } from '../../engine/library.ts';
import { FASTIFY_ACCESS } from './access.ts';
import { prepareFastify } from './feedback.ts';
import { BEARER, ERRORS, VERBS } from './names.ts';
import { scanFastify } from './routes.ts';

const HANDLERS = [`$app.${VERBS}`, '$app.{route,addHook,setNotFoundHandler,decorate,auth}'];
/** The last three are from the plugins for files and templates. */
const ADDED = `${ERRORS} sendFile download view`.replaceAll(/\s+/g, ',');

export const fastify: Library = {
  name: 'fastify',
  packages: [
    'fastify-plugin',
    'fastify-autoload',
    'fastify-type-provider-*',
    ...[
      'autoload',
      'cors',
      'helmet',
      'sensible',
      'swagger*',
      'type-provider-*',
      'env',
      'formbody',
      'cookie',
      'jwt',
      'auth',
      'basic-auth',
    ].map((name) => `@fastify/${name}`),
  ],
  sorts: [
    {
      sort: 'plugin',
      path: ['<@fastify/bearer-auth>', '<@fastify/bearer-auth>.fastifyBearerAuth'],
      name: 'bearer-auth',
    },
    {
      sort: 'app',
      path: [
        '<fastify>()',
        '<fastify>.fastify()',
        '<fastify>.FastifyInstance#',
        '$request.server',
        `$app.${VERBS}()`,
        '$app.{route,register,addHook,addSchema,withTypeProvider,after,decorate,decorateRequest,decorateReply}()',
        '$app.{setErrorHandler,setNotFoundHandler,setValidatorCompiler,setSerializerCompiler}()',
      ],
    },
    {
      sort: 'request',
      path: [...HANDLERS.map((path) => `${path}@0`), '$app.setErrorHandler@1', '<fastify>.FastifyRequest#'],
    },
    {
      sort: 'reply',
      path: [
        ...HANDLERS.map((path) => `${path}@1`),
        '$app.setErrorHandler@2',
        '<fastify>.FastifyReply#',
        '$reply.{code,status,header,headers,removeHeader,serializer,type,setCookie,cookie,clearCookie}()',
      ],
    },
  ],
  auth: [{ call: '$app.register', ...BEARER, authentication: 'required' }],
  access: FASTIFY_ACCESS,
  entries: [
    {
      call: '$app.{setErrorHandler,setNotFoundHandler}',
      category: 'lifecycle_hook',
      label: 'fastify {member}',
      handlers: 'arg-1',
    },
    {
      call: '$app.addHook',
      when: { '{arg0}': '^(?:onReady|onListen|onClose|preClose|onRoute|onRegister|onError|onTimeout|onRequestAbort)$' },
      category: 'lifecycle_hook',
      label: 'fastify {arg0}',
      handlers: 'arg1',
    },
  ],
  effects: [{ call: `$reply.{send,redirect,callNotFound,${ADDED}}`, category: 'http_response', operation: '{member}' }],
  server: {
    shared: ['app', 'request', 'reply'],
    fields: [
      { sort: 'app', set: '$app.decorate' },
      { sort: 'request', set: '$app.decorateRequest' },
      { sort: 'reply', set: '$app.decorateReply' },
    ],
  },
  prepare: prepareFastify,
  scan: scanFastify,
};
