import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';

const DB = `import { Pool } from 'pg';\nconst db = new Pool();\n`;
const write = (table: string) => `db.query('INSERT INTO ${table} (n) VALUES (1)')`;
const inserts = (...tables: string[]) => tables.map((table) => `data_mutation ${table} INSERT`);
const RETURNS = 'http_response return';

test('a path is made of the global prefix, version, module, controller and method', async () => {
  const { entries } = await behaviourOf({
    'src/main.ts': `
      import { Module, RequestMethod, VersioningType } from '@nestjs/common';
      import { ConfigService, registerAs } from '@nestjs/config';
      import { NestFactory, RouterModule } from '@nestjs/core';
      import { Cats, Health, Owls, Stats } from './controllers';
      export const settings = registerAs('app', () => ({ prefix: process.env.PREFIX || 'api' }));
      @Module({ controllers: [Stats] }) class StatsModule {}
      @Module({
        imports: [StatsModule, RouterModule.register([{ path: 'admin', children: [{ path: 'ops', module: StatsModule }] }])],
        controllers: [Cats, Health, Owls],
      })
      class AppModule {}
      async function start() {
        const app = await NestFactory.create(AppModule);
        const exclude = ['files/{*rest}', { path: 'health', method: RequestMethod.GET }];
        app.setGlobalPrefix(app.get(ConfigService).get('app.prefix'), { exclude });
        app.enableVersioning({ type: VersioningType.URI, defaultVersion: '1' });
      }
      start();`,
    'src/controllers.ts': `
      import { All, applyDecorators, Controller, Delete, Get, HttpCode, Post, Version, VERSION_NEUTRAL } from '@nestjs/common';
      import { Get as Lookalike } from 'other-framework';
      const Create = (path: string) => applyDecorators(Post(path), HttpCode(201));
      @Controller('cats') export class Cats {
        @Get([':id', 'by-name/:name?']) one() {}
        @Version(['2', '3']) @Get() all() {}
        @Create('adopt') adopt() {}
        @Create('webhook') hook() {}
        @Lookalike('no') no() {}
      }
      @Controller({ version: VERSION_NEUTRAL }) export class Health {
        @Get('health') check() {}
        @Post('health') report() {}
        @All('files/*path') files() {}
      }
      @Controller('base') abstract class Crud { @Delete(':id') remove() {} @Get() list() {} }
      @Controller('owls') export class Owls extends Crud { list() {} }
      @Controller('stats') export class Stats { @Get() read() {} }`,
    'src/forgotten.ts': `
      import { Controller, Get } from '@nestjs/common';
      @Controller('forgotten') export class Forgotten { @Get() read() {} }`,
  });
  expect(entries).toEqual([
    'http_route ALL /files/*',
    'http_route DELETE /api/v1/owls/:id',
    'http_route GET /api/v1/admin/ops/stats',
    'http_route GET /api/v1/cats/:id',
    'http_route GET /api/v1/cats/by-name',
    'http_route GET /api/v1/cats/by-name/:name',
    'http_route GET /api/v2/cats',
    'http_route GET /api/v3/cats',
    'http_route GET /health',
    'http_route POST /api/health',
    'http_route POST /api/v1/cats/adopt',
    'webhook_receiver POST /api/v1/cats/webhook',
  ]);
});

test('middleware, guards, strategies, interceptors and pipes run for the routes that they are bound to', async () => {
  const { leads, graph } = await behaviourOf({
    'src/main.ts': `${DB}
      import { applyDecorators, Body, Controller, Get, Injectable, MiddlewareConsumer, Module, Post } from '@nestjs/common';
      import { SetMetadata, UseGuards, UseInterceptors } from '@nestjs/common';
      import { APP_GUARD, NestFactory, Reflector } from '@nestjs/core';
      import { AuthGuard, PassportStrategy } from '@nestjs/passport';
      import { Strategy } from 'passport-jwt';
      @Injectable() class Jwt extends PassportStrategy(Strategy) { validate() { return ${write('logins')}; } }
      @Injectable() class Refresh extends PassportStrategy(Strategy, 'refresh') { validate() { return ${write('refreshes')}; } }
      @Injectable() class JwtGuard extends AuthGuard('jwt') {
        constructor(private reflector: Reflector) { super(); }
        canActivate(context) { return this.reflector.get('isPublic', context.getHandler()) || super.canActivate(context); }
      }
      @Injectable() class Lenient extends AuthGuard('refresh') { handleRequest(error, user) { return user; } }
      @Injectable() class Audit { intercept(context, next) { ${write('audits')}; return next.handle(); } }
      @Injectable() class Lookup { transform() { ${write('lookups')}; } }
      @Injectable() class Visits { use(req, res, next) { ${write('visits')}; next(); } }
      const Public = () => SetMetadata('isPublic', true);
      const Refreshing = () => applyDecorators(Public(), UseGuards(AuthGuard('refresh')));
      @Controller('a') class A {
        @Post() @UseInterceptors(Audit) create(@Body(Lookup) body) {}
        @Public() @Get('open') open() {}
        @Public() @UseGuards(Lenient) @Get('either') either() {}
      }
      @Controller('b') class B { @Refreshing() @Post() refresh() {} }
      @Module({ controllers: [A, B], providers: [Jwt, Refresh, { provide: APP_GUARD, useClass: JwtGuard }] })
      class AppModule {
        configure(consumer: MiddlewareConsumer) { consumer.apply(Visits).exclude('a/open').forRoutes('a'); }
      }
      NestFactory.create(AppModule);`,
  });
  expect(leads).toEqual({
    'POST /a': [...inserts('audits', 'logins', 'lookups', 'visits'), RETURNS],
    'GET /a/open': [RETURNS],
    'GET /a/either': [...inserts('refreshes', 'visits'), RETURNS],
    'POST /b': [...inserts('refreshes'), RETURNS],
  });
  expect(Object.fromEntries(graph.entry_points.map((entry) => [entry.label, entry.authentication]))).toEqual({
    'POST /a': 'required',
    'GET /a/open': 'none',
    'GET /a/either': 'optional',
    'POST /b': 'required',
  });
});

test('a token gives its provider, and no other implementation', async () => {
  const { leads } = await behaviourOf({
    'src/main.ts': `${DB}
      import { Controller, forwardRef, Inject, Injectable, Module, Post } from '@nestjs/common';
      abstract class Store { abstract put(): unknown; }
      @Injectable() class Disk extends Store { put() { ${write('disk')}; } }
      @Injectable() class Cloud extends Store { put() { ${write('cloud')}; } }
      @Injectable() class Tape extends Store { put() { ${write('tape')}; } }
      const BACKUPS = Symbol('backups');
      class Crud { constructor(private store) {} @Post() create() { this.store.put(); } }
      @Controller('x') class X extends Crud { constructor(store: Store) { super(store); } }
      @Controller('y') class Y extends Crud { constructor(@Inject(forwardRef(() => Tape)) store) { super(store); } }
      @Controller() class C {
        @Inject('alias') alias;
        constructor(@Inject(BACKUPS) private backups: Store[], @Inject('value') private value) {}
        @Post('factory') factory() { for (const backup of this.backups) backup.put(); }
        @Post('value') plain() { this.value.put(); }
        @Post('existing') existing() { this.alias.put(); }
      }
      @Module({}) class Dynamic {
        static register() { return { module: Dynamic, providers: [{ provide: 'value', useValue: { put: () => ${write('value')} } }] }; }
      }
      @Module({
        imports: [Dynamic.register()],
        controllers: [C, X, Y],
        providers: [
          Cloud, Tape,
          { provide: Store, useClass: Disk },
          { provide: 'alias', useExisting: Cloud },
          { provide: BACKUPS, inject: [Cloud, Tape], useFactory: (cloud, tape) => [cloud, tape] },
        ],
      })
      export class AppModule {}`,
  });
  expect(leads).toEqual({
    'POST /x': [...inserts('disk'), RETURNS],
    'POST /y': [...inserts('tape'), RETURNS],
    'POST /factory': [...inserts('cloud', 'tape'), RETURNS],
    'POST /value': [...inserts('value'), RETURNS],
    'POST /existing': [...inserts('cloud'), RETURNS],
  });
});

test('events, queues, messages and commands reach their own handlers', async () => {
  const { leads, entries } = await behaviourOf({
    'src/app.ts': `${DB}
      import { Controller, Inject, Injectable, Post } from '@nestjs/common';
      import { InjectQueue, Process, Processor } from '@nestjs/bull';
      import * as mq from '@nestjs/bullmq';
      import { CommandBus, CommandHandler } from '@nestjs/cqrs';
      import { EventEmitter2, OnEvent } from '@nestjs/event-emitter';
      import { ClientProxy, MessagePattern } from '@nestjs/microservices';
      import { Cron } from '@nestjs/schedule';
      import { SubscribeMessage, WebSocketGateway } from '@nestjs/websockets';
      import { Queue } from 'bull';
      class Ship {}
      class Sink {}
      @Controller() export class C {
        constructor(
          private events: EventEmitter2,
          @InjectQueue('mail') private mail: Queue,
          @mq.InjectQueue('video') private video,
          @Inject('MATH') private math: ClientProxy,
          private commands: CommandBus,
        ) {}
        @Post('event') event() { this.events.emit('order.paid'); }
        @Post('job') job() { this.mail.add('welcome', {}); }
        @Post('worker') worker() { this.video.add('cut', {}); }
        @Post('message') message() { this.math.send({ cmd: 'sum' }, []); }
        @Post('command') command() { this.commands.execute(new Ship()); }
        @MessagePattern({ cmd: 'sum' }) sum() { ${write('sums')}; }
      }
      @Injectable() export class Listeners {
        @OnEvent('order.*') any() { ${write('orders')}; }
        @OnEvent('user.left') other() { ${write('users')}; }
        @Cron('0 * * * *') hourly() {}
        onModuleInit() {}
      }
      @Processor('mail') export class Mail {
        @Process('welcome') welcome() { ${write('welcomes')}; }
        @Process({ name: 'bye' }) bye() { ${write('byes')}; }
      }
      @mq.Processor('video') export class Video extends mq.WorkerHost { process() { ${write('videos')}; } }
      @CommandHandler(Ship) export class Shipper { execute() { ${write('ships')}; } }
      @CommandHandler(Sink) export class Sinker { execute() { ${write('wrecks')}; } }
      @WebSocketGateway() export class Chat { @SubscribeMessage('say') say() {} }
      export class Plain { onModuleInit() {} }`,
  });
  expect(entries.filter((entry) => !entry.startsWith('http_route'))).toEqual([
    'cron_job Listeners.hourly',
    'lifecycle_hook Listeners.onModuleInit',
    'message_consumer message sum',
    'message_consumer queue mail:bye',
    'message_consumer queue mail:welcome',
    'message_consumer queue video',
    'websocket_handler Chat.say',
  ]);
  expect(Object.fromEntries(Object.entries(leads).filter(([label]) => label.startsWith('POST')))).toEqual({
    'POST /event': [...inserts('orders'), RETURNS],
    'POST /job': [...inserts('welcomes'), RETURNS, 'queue_publish mail welcome'],
    'POST /worker': [...inserts('videos'), RETURNS, 'queue_publish video cut'],
    'POST /message': [...inserts('sums'), RETURNS, 'queue_publish sum'],
    'POST /command': [...inserts('ships'), RETURNS],
  });
});

test("a middleware's next is not an unresolved call, whatever its type", async () => {
  const { graph } = await behaviourOf({
    'app.ts': `import { Controller, Get, Module, type MiddlewareConsumer } from '@nestjs/common';
      import { NestFactory } from '@nestjs/core';
      class Tenant { use(req: { hook: () => void }, res: unknown, next: () => void) {
        const { hook } = req;
        hook();
        next();
        setTimeout(() => next());
      } }
      @Controller('a') class A { @Get() list() {} }
      @Module({ controllers: [A] })
      class App { configure(consumer: MiddlewareConsumer) { consumer.apply(Tenant).forRoutes('*'); } }
      NestFactory.create(App);`,
  });
  expect(graph.unresolved_calls.map(({ callee }) => callee)).toEqual(['hook']);
});

test('composed decorators inject, guard and schedule, and a subclass runs what it inherits with its own providers', async () => {
  const { leads, graph } = await behaviourOf({
    'src/app.ts': `${DB}
      import { applyDecorators, Controller, Get, Header, Inject, Injectable, mixin, Module, UseGuards } from '@nestjs/common';
      import { Process, Processor } from '@nestjs/bull';
      import { Cron, CronExpression, Interval } from '@nestjs/schedule';
      import { QUEUE } from '@acme/names';
      class Audit { canActivate() { ${write('audits')}; } }
      const Audited = () => (target, key, descriptor) => { UseGuards(mixin(Audit))(target, key, descriptor); };
      const Read = (path: string) =>
        applyDecorators(${Array.from({ length: 8 }, (_, n) => `Header('h${n}', '')`).join(', ')}, Audited(), Get(path));
      const Hourly = () => applyDecorators(Cron(CronExpression.EVERY_HOUR));
      function Store(name: string) { return (target, key, index) => { Inject(name)(target, key, index); }; }
      class Sweeper { constructor(private store) {} @Hourly() sweep() { this.store.put(); } }
      @Controller('disk') class Disk extends Sweeper { constructor(@Store('disk') store) { super(store); } }
      @Controller('tape') class Tape extends Sweeper {
        constructor(@Store('tape') store) { super(store); }
        @Read('state') state() {}
      }
      @Injectable() class Clock { @Interval(5) tick() {} }
      @Processor(QUEUE) class Foreign { @Process() run() {} }
      @Processor() class Plain { @Process() run() {} }
      @Module({ controllers: [Disk, Tape], providers: [
        { provide: 'disk', useValue: { put: () => ${write('disk')} } },
        { provide: 'tape', useValue: { put: () => ${write('tape')} } },
      ] }) export class App {}`,
  });
  expect(leads['Disk.sweep']).toEqual(inserts('disk'));
  expect(leads['Tape.sweep']).toEqual(inserts('tape'));
  expect(leads['GET /tape/state']).toEqual([...inserts('audits'), RETURNS]);
  expect(
    graph.entry_points.map(({ label, trigger, middleware }) => [label, trigger, ...middleware].join(' | ')).sort(),
  ).toEqual([
    'Clock.tick | interval',
    'Disk.sweep | cron EVERY_HOUR',
    'GET /tape/state | HTTP GET | Audit',
    'Sweeper.sweep | cron EVERY_HOUR',
    'Tape.sweep | cron EVERY_HOUR',
    'queue Foreign | queue Foreign',
    'queue default | queue default',
  ]);
});
