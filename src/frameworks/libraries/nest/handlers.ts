// The methods that Nest calls other than for an HTTP request.
import type { Frame } from '../../../flow/core/frames.ts';
import type { ClassValue, Value } from '../../../flow/core/values.ts';
import type { EntryCategory } from '../../../model/behaviour.ts';
import type { Place, Recognition } from '../../engine/recognition.ts';
import { UNNAMED_JOB } from '../bull/jobs.ts';
import type { Annotation, Annotations } from './annotations.ts';
import {
  argumentsOf,
  cellOf,
  classesOf,
  fieldOf,
  frameOfMethod,
  libraryParents,
  listOf,
  methodsOf,
  nestExport,
  textsOf,
} from './values.ts';

const LIFECYCLE = [
  'onModuleInit',
  'onApplicationBootstrap',
  'onModuleDestroy',
  'beforeApplicationShutdown',
  'onApplicationShutdown',
];
/** The methods of Nest's interfaces, which it calls by name. */
const CALLED_BY_NAME =
  /^(?:canActivate|handleRequest|intercept|transform|catch|use|configure|validate|(?:de)?serializeUser|create\w*Options)$/;
const CQRS: Record<string, string> = { CommandHandler: 'execute', QueryHandler: 'execute', EventsHandler: 'handle' };
const INJECTED_EMITTERS = new Set(['eventemitter2', '@nestjs/event-emitter']);

interface Method extends Place {
  owner: ClassValue;
  name: string;
  body: Frame;
}

export class Handlers {
  private readonly cx: Recognition;
  private readonly annotations: Annotations;
  /** The emitter that Nest injects is known by its declared type alone. */
  private readonly emitters: unknown[];

  constructor(cx: Recognition, annotations: Annotations) {
    this.cx = cx;
    this.annotations = annotations;
    const subjects = cx.calls('events', '$emitter.{emit,emitAsync}').flatMap(({ subject }) => subject ?? []);
    this.emitters = subjects.filter(({ declared, value }) => declared && INJECTED_EMITTERS.has(value.package));
  }

  addClass(owner: ClassValue): void {
    this.addConventional(owner);
    if (owner.fact.abstract) return;
    for (const name of LIFECYCLE) this.addEntry(methodOf(owner, name), 'lifecycle_hook', name, 'lifecycle');
    for (const [name, annotation] of this.annotations.onMethods(owner)) {
      const method = methodOf(owner, name, annotation);
      if (method && annotation.target.parameter === undefined) this.addDecorated(method, annotation);
    }
    if (this.annotations.onClass(owner, 'WebSocketGateway').length > 0) {
      this.addEntry(methodOf(owner, 'afterInit'), 'lifecycle_hook', 'afterInit', 'gateways');
      this.addEntry(methodOf(owner, 'handleConnection'), 'websocket_handler', 'connection', 'gateways');
      this.addEntry(methodOf(owner, 'handleDisconnect'), 'websocket_handler', 'disconnect', 'gateways');
    }
    const isWorker = libraryParents(owner).some((parent) => nestExport(parent) === 'WorkerHost');
    if (isWorker) this.addJobs(methodOf(owner, 'process'), undefined);
    for (const [decorator, name] of Object.entries(CQRS)) {
      const handled = this.annotations.onClass(owner, decorator).flatMap(({ call }) => classesOf(argumentsOf(call)));
      this.subscribe(
        methodOf(owner, name),
        'cqrs',
        handled.map((each) => each.name),
      );
    }
  }

  private addConventional(owner: ClassValue): void {
    const decorated = new Set(this.annotations.onMethods(owner).map(([name]) => name));
    const called = [...methodsOf(owner)].filter(([name]) => decorated.has(name) || CALLED_BY_NAME.test(name));
    for (const id of [owner.id, owner.construct.fn.id, ...called.map(([, { fn }]) => fn.id)])
      this.cx.conventional.add(id);
  }

  private addDecorated(method: Method, { name, call }: Annotation): void {
    const first = listOf(call.args.cells[0]);
    const texts = textsOf(first);
    switch (name) {
      case 'Cron':
        return this.addEntry(method, 'cron_job', `cron ${texts[0] ?? scheduleName(first)}`, 'schedule');
      case 'Interval':
      case 'Timeout':
        return this.addEntry(method, 'timer', name.toLowerCase(), 'schedule');
      case 'SubscribeMessage':
        return this.addEntry(method, 'websocket_handler', `message ${texts.join(', ')}`, 'gateways');
      case 'OnEvent':
        return this.subscribe(method, 'event', this.emitters, texts);
      case 'Process': {
        const isNamed = first.some((value) => value.kind !== 'object' || cellOf(value, 'name'));
        return this.addJobs(method, isNamed ? textsOf([...first, ...fieldOf(first, 'name')]) : [UNNAMED_JOB]);
      }
      case 'MessagePattern':
      case 'EventPattern': {
        const patterns = textsOf([...first, ...fieldOf(first, 'cmd')]);
        this.subscribe(method, 'message', patterns);
        return this.addConsumer(method, `message ${patterns.join(', ') || method.name}`, 'microservices');
      }
      default:
    }
  }

  private addJobs(method: Method | undefined, keys: string[] | undefined): void {
    const [processor] = method ? this.annotations.onClass(method.owner, 'Processor') : [];
    if (!method || !processor) return;
    const first = listOf(processor.call.args.cells[0]);
    const queues = first.length > 0 ? textsOf([...first, ...fieldOf(first, 'name')]) : ['default'];
    this.subscribe(method, 'queue', queues, keys);
    this.addConsumer(
      method,
      `queue ${[queues[0] ?? method.owner.name, keys?.[0]].filter(Boolean).join(':')}`,
      'queues',
    );
  }

  private subscribe(method: Method | undefined, kind: string, channels: unknown[], keys?: string[]): void {
    if (!method || channels.length === 0) return;
    const { frame, line, body } = method;
    this.cx.subscribers.push({ frame, line, kind, channels, keys, frames: [body], rule: `nestjs/${kind}` });
  }

  private addConsumer(method: Method, label: string, rule: string): void {
    this.addEntry(method, 'message_consumer', label, rule, label);
  }

  private addEntry(
    method: Method | undefined,
    category: EntryCategory,
    trigger: string,
    rule: string,
    label?: string,
  ): void {
    if (!method) return;
    const { frame, line, owner, name, body } = method;
    const handler = { symbol: body.fn.id, frames: [body] };
    this.cx.addEntry({
      frame,
      line,
      category,
      label: label ?? `${owner.name}.${name}`,
      trigger,
      handler,
      rule: `nestjs/${rule}`,
    });
  }
}

function methodOf(owner: ClassValue, name: string, annotation?: Annotation): Method | undefined {
  const body = frameOfMethod(owner, name);
  const line = annotation?.site.fact.line ?? body?.fn.unit.facts.symbols[body.fn.facts.symbol]?.startLine;
  return body && { owner, name, body, frame: body, line: line ?? 1 };
}

function scheduleName([value]: Value[]): string {
  return nestExport(value)?.replace('CronExpression.', '') ?? 'schedule';
}
