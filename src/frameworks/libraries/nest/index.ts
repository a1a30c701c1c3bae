// Checked against the types of @nestjs/common 12.7.2 and its companions.
//
// Recognised: controllers (inherited ones and composed decorators too), global prefix and exclusions, URI versions,
// `RouterModule`, several applications; middleware, guards, interceptors and pipes in order, global ones too; Passport
// strategies behind `AuthGuard`, marks such as `@Public()`; a handler's return as its response; providers (`useClass`,
// `useValue`, `useFactory`, `useExisting`), `@Inject`, `ModuleRef`, `ConfigService` values; lifecycle hooks, schedules,
// gateways, message patterns, `@OnEvent`, Bull and BullMQ processors, CQRS handlers.
// Not recognised: exception filters as steps, guards of gateways and microservices, sagas, gRPC methods. A token that
// two modules bind gives both providers.
// @nestjs/graphql: code first and schema first; guards, interceptors, pipes; `fieldResolverEnhancers`.
// Not recognised: global field middleware.
import { DecoratedClass } from '../../engine/decorated-class.ts';
import type { Library } from '../../engine/library.ts';
import { NEST_ACCESS } from './access.ts';
import { scanApplications, scanImports, scanModule } from './applications.ts';
import { followConfiguration } from './configuration.ts';
import { joinRoutes, scanController } from './controllers.ts';
import { scanStrategies } from './guards.ts';
import { joinListeners, scanEmitters, scanHandlers } from './handlers.ts';
import { followParameters, INJECTION } from './providers.ts';
import { followContext, joinResolvers, scanEndpoints, scanResolver } from './resolvers.ts';
import { NAME, NEST } from './values.ts';

const PACKAGES =
  'common core config jwt passport schedule websockets platform-* swagger mapped-types throttler bull bullmq';

export const nestjs: Library = {
  name: NAME,
  packages: [...PACKAGES.split(' ').map((name) => `@nestjs/${name}`), 'reflect-metadata'],
  // A global name among its rows does not show that it is used.
  impliedPackages: () => [],
  sorts: [
    { sort: 'application', path: `${NEST}.NestFactory.create()`, carries: 'arg0' },
    {
      sort: 'application',
      path: [`${NEST}.{INest*Application,Nest*Application}#`, '$application.{use*,set*,enable*}()'],
    },
    {
      sort: 'container',
      path: [`${NEST}.NestFactory.*()`, `${NEST}.{ModuleRef,INest*Application*,Nest*Application}#`],
    },
    { sort: 'schedule', path: `${NEST}.CronExpression.*`, name: '{member}' },
    { sort: 'consumer', path: ['<@nestjs/common>.MiddlewareConsumer#', '$consumer.{apply,exclude,forRoutes}()'] },
    {
      sort: 'client',
      path: ['<@nestjs/microservices>.Client*#', '<@nestjs/microservices>.ClientProxyFactory.create()'],
    },
  ],
  publishes: [
    {
      call: '$client.{emit,send}',
      kind: 'message',
      channel: '{arg0|arg0.cmd}',
      category: 'queue_publish',
      payload: 'arg1',
    },
    { call: '<@nestjs/cqrs>.{CommandBus,QueryBus}#.execute', kind: 'cqrs', channel: '{arg0}', silent: true },
    { call: '<@nestjs/cqrs>.{EventBus,AggregateRoot}#.{publish,publishAll,apply}', kind: 'cqrs', channel: '{arg0}' },
  ],
  access: NEST_ACCESS,
  flows: INJECTION,
  prepare(feedback) {
    followParameters(feedback);
    followConfiguration(feedback);
    followContext(feedback);
  },
  scan(file) {
    for (const owner of file.classes) {
      const decorated = new DecoratedClass(file, NAME, owner);
      for (const scan of [scanHandlers, scanModule, scanController, scanResolver]) scan(file, decorated);
    }
    for (const scan of [scanApplications, scanStrategies, scanEmitters, scanImports, scanEndpoints]) scan(file);
  },
  join(found) {
    joinListeners(found);
    joinRoutes(found);
    joinResolvers(found);
  },
};
