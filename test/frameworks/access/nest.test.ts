import { expect, test } from 'vitest';
import { verdictsOf } from '../../support/verdicts.ts';

const IMPORTS = `
  import { applyDecorators, Controller, createParamDecorator, ForbiddenException, Get, Headers, Inject, Injectable, MiddlewareConsumer, Module, Post, Req, Res,
    Session, SetMetadata, UnauthorizedException, UseGuards, UseInterceptors } from '@nestjs/common';
  import { APP_GUARD, NestFactory, Reflector, REQUEST } from '@nestjs/core';
  import { JwtService } from '@nestjs/jwt';
  import { AuthGuard, PassportStrategy } from '@nestjs/passport';
  import { ThrottlerGuard } from '@nestjs/throttler';`;

test('a global guard goes by the value of the metadata that it reads, whatever that is called', async () => {
  const verdicts = await verdictsOf({
    'main.ts': `${IMPORTS}
      const KEY = 'lobby';
      const Lobby = (value = true) => SetMetadata(KEY, value);
      const Public = () => SetMetadata('isPublic', true);
      const Door = Reflector.createDecorator<string>();
      const LobbyPage = (path: string) => applyDecorators(Get(path), Lobby());
      @Injectable() class Gate extends AuthGuard('jwt') {
        constructor(private reflector: Reflector) { super(); }
        canActivate(context) {
          if (this.reflector.getAllAndOverride(KEY, [context.getHandler(), context.getClass()])) return true;
          if (this.reflector.get(Door, context.getHandler()) === 'ajar') return true;
          return super.canActivate(context);
        }
      }
      @Controller() class Rooms {
        @Get('plain') plain() {}
        @Lobby() @Get('marked') marked() {}
        @LobbyPage('composed') composed() {}
        @Public() @Get('unread') unread() {}
        @Door('ajar') @Get('ajar') ajar() {}
        @Door('shut') @Get('shut') shut() {}
      }
      @Lobby() @Controller() class Hall {
        @Get('inherited') inherited() {}
        @Lobby(false) @Get('overridden') overridden() {}
      }
      @Door('ajar') @Controller() class Yard { @Get('class-unread') list() {} }
      @Module({ controllers: [Rooms, Hall, Yard], providers: [{ provide: APP_GUARD, useClass: Gate }] }) class App {}
      NestFactory.create(App);`,
  });
  expect(verdicts).toEqual({
    required: 'class-unread overridden plain shut unread',
    none: 'ajar composed inherited marked',
  });
});

test('guards, interceptors, middleware and parameters are followed', async () => {
  const verdicts = await verdictsOf({
    'main.ts': `${IMPORTS}
      import { Strategy as Local } from 'passport-local';
      import { Strategy as Anonymous } from 'passport-anonymous';
      import { VendorInterceptor } from 'vendor-shapes';
      import { VendorGuard } from 'vendor-guards';
      class Password extends PassportStrategy(Local, 'password') { validate(name) { return { name }; } }
      class Guest extends PassportStrategy(Anonymous, 'guest') {}
      class Bare extends AuthGuard('jwt') {}
      class Lenient extends AuthGuard('jwt') { handleRequest(error, user) { return user || null; } }
      class Strict extends AuthGuard('jwt') {
        handleRequest(error, user) { if (error || !user) throw error || new UnauthorizedException(); return user; }
      }
      class Deferring extends AuthGuard('jwt') { handleRequest(...args) { return super.handleRequest(...args); } }
      class Swallowing extends AuthGuard('jwt') {
        async canActivate(context) { try { await super.canActivate(context); } catch {} return true; }
      }
      class Limit extends ThrottlerGuard {}
      class AuthenticatedGuard { canActivate() { return true; } }
      class HasUser { canActivate(context) { return Boolean(context.switchToHttp().getRequest().user); } }
      class Token {
        constructor(private jwt: JwtService) {}
        async canActivate(context) {
          const request = context.switchToHttp().getRequest();
          try { request.user = await this.jwt.verifyAsync(request.headers.authorization?.split(' ')[1]); }
          catch { throw new UnauthorizedException(); }
          return true;
        }
      }
      class Bypassed {
        canActivate(context) {
          return process.env.OPEN === 'yes' || context.switchToHttp().getRequest().session.userId !== undefined;
        }
      }
      class Checking {
        intercept(context, next) {
          if (!context.switchToHttp().getRequest().user) throw new ForbiddenException();
          return next.handle();
        }
      }
      class Timing { intercept(context, next) { return next.handle().pipe(); } }
      class Keyed { use(req, res, next) { if (req.headers['x-api-key']) next(); else res.status(401).end(); } }
      const Viewer = createParamDecorator((_, context) => context.switchToHttp().getRequest().user);
      const Member = createParamDecorator((data, context) => {
        const { user } = context.switchToHttp().getRequest();
        if (!user && !data?.optional) throw new UnauthorizedException();
        return user;
      });
      @Controller() class Pages {
        @UseGuards(AuthGuard('jwt')) @Get('direct') direct() {}
        @UseGuards(Bare) @Get('bare') bare() {}
        @UseGuards(Lenient) @Get('lenient') lenient() {}
        @UseGuards(Lenient, HasUser) @Get('then-user') thenUser() {}
        @UseGuards(Strict) @Get('strict') strict() {}
        @UseGuards(Deferring) @Get('deferring') deferring() {}
        @UseGuards(Swallowing) @Get('swallowing') swallowing() {}
        @UseGuards(AuthGuard('password')) @Post('sign-in') signIn(@Req() request) { return request.user.name; }
        @UseGuards(AuthGuard(['jwt', 'guest'])) @Get('guest') guest() {}
        @UseGuards(Limit, ThrottlerGuard) @Get('limited') limited() {}
        @UseGuards(AuthenticatedGuard) @Get('named') named() {}
        @UseGuards(Token) @Get('token') token() {}
        @UseGuards(Bypassed) @Get('bypassed') bypassed() {}
        @UseGuards(VendorGuard) @Get('vendor') vendor() {}
        @UseInterceptors(Checking) @Get('intercepted') intercepted() {}
        @UseInterceptors(Timing, VendorInterceptor) @Get('timed') timed() {}
        @Get('viewer') viewer(@Viewer() user) { return user ? 'back' : 'welcome'; }
        @Get('viewer-checked') checked(@Viewer() user) { if (!user) throw new UnauthorizedException(); }
        @Get('member') member(@Member() user) {}
        @Get('maybe-member') maybe(@Member({ optional: true }) user) {}
        @Get('header') header(@Headers('authorization') value) { if (!value) throw new UnauthorizedException(); }
        @Get('language') language(@Headers('accept-language') value) { if (!value) throw new ForbiddenException(); }
        @Get('session') session(@Session() session, @Res() res) { return session.userId ? res.send() : res.sendStatus(401); }
      }
      @Controller('scoped') class Scoped {
        constructor(@Inject(REQUEST) private request) {}
        @Get() list() { if (!this.request.user) throw new UnauthorizedException(); }
      }
      @Controller('keyed') class Keys { @Get() list() {} }
      @Module({ controllers: [Pages, Keys, Scoped], providers: [Password, Guest] })
      class App { configure(consumer: MiddlewareConsumer) { consumer.apply(Keyed).forRoutes(Keys); } }
      NestFactory.create(App);`,
  });
  expect(verdicts).toEqual({
    required:
      'bare deferring direct header intercepted keyed member scoped session strict then-user token viewer-checked',
    optional: 'guest lenient maybe-member swallowing viewer',
    none: 'language limited named sign-in timed',
    unknown: 'bypassed vendor',
  });
});

test('resolvers get the request through their context', async () => {
  const verdicts = await verdictsOf({
    'main.ts': `${IMPORTS}
      import { Context, GqlExecutionContext, GraphQLModule, Query, Resolver } from '@nestjs/graphql';
      class Gate extends AuthGuard('jwt') { getRequest(context) { return GqlExecutionContext.create(context).getContext().req; } }
      class HasViewer { canActivate(context) { return !!GqlExecutionContext.create(context).getContext().viewer; } }
      class HttpOnly { canActivate(context) { return context.getType() === 'graphql' || !!context.getArgs()[0].user; } }
      @Resolver() class Fields {
        @UseGuards(Gate) @Query(() => String) gated() {}
        @UseGuards(HasViewer) @Query(() => String) viewed() {}
        @UseGuards(HttpOnly) @Query(() => String) skipped() {}
        @Query(() => String) inline(@Context('req') req) { if (!req.user) throw new UnauthorizedException(); }
        @Query(() => String) open() {}
      }
      @Module({ imports: [GraphQLModule.forRoot({ context: ({ req }) => ({ req, viewer: req.user }) })], providers: [Fields] })
      class App {}
      NestFactory.create(App);`,
  });
  expect(verdicts.required).toBe('gated inline viewed');
  expect(verdicts.unknown).toBeUndefined();
});
