import { rowKind } from '../../engine/findings.ts';
import { RARE_VERBS } from '../../families/routing/labels.ts';
import { AFTER_HANDLER } from '../../families/routing/router-rows.ts';

export const VERBS = `{get,post,put,patch,delete,head,options,all,${RARE_VERBS}}`;

/** The hooks of a request, in the order in which they run. */
export const PHASES = new Map([
  ['onRequest', 0],
  ['preParsing', 1],
  ['preValidation', 2],
  ['preHandler', 3],
  ['preSerialization', AFTER_HANDLER],
  ['onSend', AFTER_HANDLER + 1],
  ['onResponse', AFTER_HANDLER + 2],
]);

/** Registering @fastify/bearer-auth adds its check as a hook. */
export const BEARER = { when: { '{arg0}': '^bearer-auth$' }, unless: { '{arg1.addHook}': '^false$' } };

/** What @fastify/sensible adds to a reply. */
export const ERRORS = `badRequest unauthorized paymentRequired forbidden notFound methodNotAllowed notAcceptable
  proxyAuthenticationRequired requestTimeout conflict gone lengthRequired preconditionFailed payloadTooLarge uriTooLong
  unsupportedMediaType rangeNotSatisfiable expectationFailed imateapot misdirectedRequest unprocessableEntity locked
  failedDependency tooEarly upgradeRequired preconditionRequired tooManyRequests requestHeaderFieldsTooLarge
  unavailableForLegalReasons internalServerError notImplemented badGateway serviceUnavailable gatewayTimeout
  httpVersionNotSupported variantAlsoNegotiates insufficientStorage loopDetected bandwidthLimitExceeded notExtended
  networkAuthenticationRequired`;

/** How @fastify/auth combines checks where a call does not say. */
export const DEFAULT_RELATIONS = rowKind<string>('fastify/default relations');

export const AUTOLOAD = /^(?:@fastify\/|fastify-)autoload$/;
