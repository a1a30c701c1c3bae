// The methods that Nest calls other than for an HTTP request.
import type { DecoratedClass } from '../../engine/decorated-class.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { SUBSCRIBERS } from '../../families/channels/ends.ts';
import { addMethods } from '../../families/injection/methods.ts';
import type { MethodRule } from '../../families/injection/methods.ts';
import { NEST } from './values.ts';

const LIFECYCLE = 'onModuleInit onApplicationBootstrap onModuleDestroy beforeApplicationShutdown onApplicationShutdown';
const GATEWAY = `${NEST}.WebSocketGateway`;
const SCHEDULED = { rule: 'nestjs/schedule', category: 'timer' } as const;
const SOCKET = { rule: 'nestjs/gateways', category: 'websocket_handler' } as const;
const CONSUMER = { rule: 'nestjs/queues', category: 'message_consumer' } as const;
const QUEUE = { rule: 'nestjs/queue', kind: 'queue', channel: '{arg0|arg0.name|=default}' };
const CQRS = { rule: 'nestjs/cqrs', kind: 'cqrs', channel: '{arg0..}' };
const EVENT = { rule: 'nestjs/event', kind: 'event', channel: 'the injected emitter', key: '{arg0}' };

const METHODS: MethodRule[] = [
  ...LIFECYCLE.split(' ').map((method) => ({
    call: `${NEST}.*`,
    method,
    entry: { rule: 'nestjs/lifecycle', category: 'lifecycle_hook' as const, trigger: method },
  })),
  { call: `${NEST}.Cron`, entry: { ...SCHEDULED, category: 'cron_job', trigger: 'cron {arg0|=schedule}' } },
  { call: `${NEST}.Interval`, entry: { ...SCHEDULED, trigger: 'interval' } },
  { call: `${NEST}.Timeout`, entry: { ...SCHEDULED, trigger: 'timeout' } },
  { call: `${NEST}.SubscribeMessage`, entry: { ...SOCKET, trigger: 'message {arg0|=}' } },
  { call: GATEWAY, method: 'afterInit', entry: { ...SOCKET, category: 'lifecycle_hook', trigger: 'afterInit' } },
  { call: GATEWAY, method: 'handleConnection', entry: { ...SOCKET, trigger: 'connection' } },
  { call: GATEWAY, method: 'handleDisconnect', entry: { ...SOCKET, trigger: 'disconnect' } },
  { call: `${NEST}.OnEvent`, hears: EVENT },
  // A job without a name goes only to the processor without one.
  { call: `${NEST}.Process`, entry: CONSUMER, hears: { ...QUEUE, on: `${NEST}.Processor`, key: '{arg0|arg0.name|=}' } },
  { call: '<@nestjs/bullmq>.Processor', method: 'process', entry: CONSUMER, hears: QUEUE },
  {
    call: `${NEST}.{MessagePattern,EventPattern}`,
    entry: { ...CONSUMER, rule: 'nestjs/microservices' },
    hears: { rule: 'nestjs/message', kind: 'message', channel: '{arg0|arg0.cmd}' },
  },
  { call: `${NEST}.{CommandHandler,QueryHandler}`, method: 'execute', hears: CQRS },
  { call: `${NEST}.EventsHandler`, method: 'handle', hears: CQRS },
];

/** The methods of Nest's interfaces, which it calls by name. */
const CALLED_BY_NAME =
  /^(?:canActivate|handleRequest|intercept|transform|catch|use|configure|validate|(?:de)?serializeUser|create\w*Options)$/;
const EMITTER_PACKAGES = new Set(['eventemitter2', '@nestjs/event-emitter']);
const EMITTERS = rowKind<string>('nestjs/emitters');

export function scanHandlers(file: FileScan, decorated: DecoratedClass): void {
  const { owner, methods } = decorated;
  const marked = new Set(decorated.all(`${NEST}.*`).map(({ applied }) => applied.target.member));
  if (marked.size === 0) return;
  const called = [...methods].filter(([name]) => marked.has(name) || CALLED_BY_NAME.test(name));
  for (const { id } of [owner, owner.construct.fn, ...called.map(([, { fn }]) => fn)]) file.keep(id);
  addMethods(file, decorated, METHODS);
}

/** The emitter that Nest injects is known by its declared type alone. */
export function scanEmitters(file: FileScan): void {
  for (const { subject } of file.calls('events', '$emitter.{emit,emitAsync}'))
    if (subject?.declared && EMITTER_PACKAGES.has(subject.value.package)) file.emit(EMITTERS, file.idOf(subject));
}

export function joinListeners(found: Join): void {
  const holders = [...new Set(found.rows(EMITTERS))];
  const listeners = found.rows(SUBSCRIBERS).filter(({ rule }) => rule === EVENT.rule);
  found.remove(SUBSCRIBERS, ({ rule }) => rule === EVENT.rule);
  for (const listener of listeners) found.emit(SUBSCRIBERS, { ...listener, names: [], holders });
}
