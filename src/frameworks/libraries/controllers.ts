// Checked against the types of routing-controllers 0.11.3, inversify-express-utils 6.5.0 and @tsoa/runtime 6.6.0.
//
// Recognised: controllers, inherited routes, your own decorators around theirs, the server's prefix, middleware,
// `@Authorized` and `@Security`; a handler's return as its response.
// Not recognised: a prefix read from the environment or from `tsoa.json`, which is left out; interceptors and
// middleware that runs afterwards; middleware named by a token.
import type { Library } from '../engine/library.ts';
import { joinGuards, scanControllers } from '../families/routing/controllers.ts';
import type { ControllerStyle } from '../families/routing/controllers.ts';
import { CONTROLLER_ACCESS } from './access/controllers.ts';

const ROUTING = '<routing-controllers>';
const ROUTING_SERVER = `${ROUTING}.{createExpressServer,useExpressServer,createKoaServer,useKoaServer}`;
const INVERSIFY = '<inversify-express-utils>';
const tsoa = (names: string): string[] => [`<tsoa>.${names}`, `<@tsoa/runtime>.${names}`];

const STYLES: ControllerStyle[] = [
  {
    name: 'routing-controllers',
    packages: ['routing-controllers', 'routing-controllers-openapi'],
    controller: `${ROUTING}.{Controller,JsonController}`,
    verb: `${ROUTING}.{Get,Post,Put,Patch,Delete,Head,All}`,
    middleware: `${ROUTING}.UseBefore`,
    globalMiddleware: { call: `${ROUTING}.Middleware`, when: { '{arg0.type}': '^before$' } },
    guard: `${ROUTING}.Authorized`,
    server: {
      call: ROUTING_SERVER,
      prefix: 'arg1.routePrefix|arg0.routePrefix',
      checker: 'arg1.authorizationChecker|arg0.authorizationChecker',
      user: 'arg1.currentUserChecker|arg0.currentUserChecker',
    },
  },
  {
    name: 'inversify-express-utils',
    packages: ['inversify-express-utils'],
    controller: `${INVERSIFY}.controller`,
    verb: `${INVERSIFY}.{httpGet,httpPost,httpPut,httpPatch,httpDelete,httpHead,httpOptions,all}`,
    middleware: `${INVERSIFY}.withMiddleware`,
    server: { call: `${INVERSIFY}.InversifyExpressServer`, prefix: 'arg2.rootPath' },
  },
  {
    name: 'tsoa',
    packages: ['tsoa', '@tsoa/runtime'],
    controller: tsoa('Route'),
    verb: tsoa('{Get,Post,Put,Patch,Delete,Head,Options}'),
    middleware: tsoa('Middlewares'),
    guard: tsoa('Security'),
    unguard: tsoa('NoSecurity'),
    checkers: ['expressAuthentication', 'koaAuthentication'],
    bracesParameters: true,
  },
];

export const controllerLibraries: Library[] = STYLES.map((style) => ({
  name: style.name,
  packages: style.packages,
  access: CONTROLLER_ACCESS[style.name] ?? {},
  scan: (file) => scanControllers(file, style),
  join: (found) => joinGuards(found, style),
}));
