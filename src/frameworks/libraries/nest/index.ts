// Checked against the types of @nestjs/common 12.7.2 and its companions.
// Decorators say most of it, and they are read in ../nest.
import type { Library } from '../../engine/library.ts';
import { Annotations } from './annotations.ts';
import { addControllers } from './controllers.ts';
import { Handlers } from './handlers.ts';
import { Providers } from './providers.ts';

const PACKAGES =
  'common core config jwt passport schedule websockets platform-* swagger mapped-types throttler bull bullmq';

export const nestjs: Library = {
  name: 'nestjs',
  packages: [...PACKAGES.split(' ').map((name) => `@nestjs/${name}`), 'reflect-metadata'],
  sorts: [
    { sort: 'consumer', path: ['<@nestjs/common>.MiddlewareConsumer#', '$consumer.{apply,exclude,forRoutes}()'] },
    {
      sort: 'client',
      path: ['<@nestjs/microservices>.Client*#', '<@nestjs/microservices>.ClientProxyFactory.create()'],
    },
  ],
  auth: [
    {
      call: ['<@nestjs/jwt>.JwtService#.verify*', '<@nestjs/common>.UnauthorizedException'],
      authentication: 'required',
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
  prepare(solver, feedback) {
    const providers = new Providers(solver);
    feedback.onAnyCall((call, callee, record) => providers.onCall(call, callee, record));
  },
  recognise(cx) {
    const annotations = new Annotations(cx.solver);
    const classes = annotations.classes(cx.solver.classes.filter(({ construct }) => !construct.environment.forTests));
    const handlers = new Handlers(cx, annotations);
    for (const owner of classes) handlers.addClass(owner);
    addControllers(cx, annotations, classes);
  },
};
