// What to assume of a package's call that no row describes.
import type { LibraryValue } from '../../../flow/api.ts';
import { globPattern } from '../../engine/paths.ts';

/** They may be given a request, and never refuse it for want of credentials. Some have outcomes that are not modelled. */
const HARMLESS = globPattern(
  `node:* cors helmet hpp nocache compression morgan body-parser cookie-parser multer busboy formidable raw-body
  serve-static serve-favicon serve-index sirv response-time method-override errorhandler on-finished on-headers vhost
  connect-{flash,timeout,history-api-fallback,livereload,multiparty} express-{flash,fileupload,validator,useragent,winston}
  express-{mongo-sanitize,xss-sanitizer,sanitizer,request-id,http-context,ejs-layouts,handlebars,status-monitor,prom-bundle}
  express-{slow-down,async-handler,async-errors,paginate,openapi-validator,static-gzip,ws} xss-clean celebrate
  *rate-limit* *ratelimit* *rate-limiter* @nestjs/throttler *csrf* csurf lusca @nichtsam/helmet
  @bull-board/* swagger-ui-express swagger-jsdoc @scalar/* request-ip @supercharge/request-ip is-ip isbot accepts negotiator proxy-addr
  @formatjs/* accept-language* *i18n* @intlify/* next-intl @inlang/* remix-utils
  pino pino-* winston winston-* bunyan log4js loglevel consola signale @sentry/* @opentelemetry/* dd-trace prom-client
  newrelic elastic-apm-node posthog-node @vercel/{analytics,otel,functions} cls-hooked cls-rtracer
  @koa/{cors,bodyparser,multer,etag} koa-{body,bodyparser,compress,helmet,logger,static,mount,send,sslify,useragent,etag}
  koa-{conditional-get,json,morgan,pino-logger,favicon,views} koa2-cors
  @fastify/{cors,helmet,compress,cookie,formbody,multipart,static,sensible,swagger*,under-pressure,etag}
  @elysiajs/{cors,html,static,swagger,openapi,server-timing} @hono/{zod-validator,valibot-validator,swagger-ui,sentry}
  @conform-to/* sveltekit-superforms sveltekit-flash-message @epic-web/{invariant,cachified,client-hints,remember}
  evlog @nasa-gcn/remix-seo openimg @simplewebauthn/* openid-client arctic remix-toast
  vite webpack-dev-middleware webpack-hot-middleware graphql-upload`.split(/\s+/),
);

const SIGN_IN_PACKAGE =
  /(?<!o)auth(?!or(?!i[sz])|n)|clerk|kinde|session|lucia|supertokens|keycloak|stytch|descope|logto|hanko/;
/** A row is needed to say that one of these is harmless, though its package has rules. */
const CHECK = /(?<!o)auth(?!or(?!i[sz]))|jwt|jwk|passport|(?<![cx]srf_?)protect|guard|forbidden/i;

export function isHarmless(value: LibraryValue): boolean {
  return HARMLESS.test(value.package);
}

/** Such a package may get at the request by itself. */
export function isAboutSigningIn({ specifier, source }: LibraryValue): boolean {
  return source === 'package' && SIGN_IN_PACKAGE.test(specifier);
}

/** A name can never show that something refuses, but it is reason enough to doubt that it does not. */
export function mayBeCheck(names: string): boolean {
  return CHECK.test(names);
}
