// Checked against the types of fastify 5.12.10, @fastify/sensible 6.0.6.
import type { Library } from '../../engine/library.ts';
import { prepareFastify } from './feedback.ts';
import { BEARER, VERBS } from './names.ts';
import { scanFastify } from './routes.ts';

const HANDLERS = [`$app.${VERBS}`, '$app.{route,addHook,setNotFoundHandler,decorate}'];
/** What @fastify/sensible adds to a reply, and what the plugins for files and templates do. */
const ADDED = `badRequest unauthorized paymentRequired forbidden notFound methodNotAllowed notAcceptable
  proxyAuthenticationRequired requestTimeout conflict gone lengthRequired preconditionFailed payloadTooLarge uriTooLong
  unsupportedMediaType rangeNotSatisfiable expectationFailed imateapot misdirectedRequest unprocessableEntity locked
  failedDependency tooEarly upgradeRequired preconditionRequired tooManyRequests requestHeaderFieldsTooLarge
  unavailableForLegalReasons internalServerError notImplemented badGateway serviceUnavailable gatewayTimeout
  httpVersionNotSupported variantAlsoNegotiates insufficientStorage loopDetected bandwidthLimitExceeded notExtended
  networkAuthenticationRequired sendFile download view`.replaceAll(/\s+/g, ',');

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
  auth: [
    { call: ['$request.jwtVerify', '$app.jwt.verify'], authentication: 'required' },
    { call: '$app.register', ...BEARER, authentication: 'required' },
  ],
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
  flows: [{ call: '$app.auth', from: 'arg0', to: 'result' }],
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
