// The entry points of a worker's main module, and of the classes that it exports.
import type { ClassValue, Value } from '../../../flow/api.ts';
import type { EntryCategory } from '../../../model/behaviour.ts';
import type { FileScan, Handler } from '../../engine/file-scan.ts';
import { subscribe } from '../../families/channels/ends.ts';
import { addBareHandler } from '../../families/routing/bare/index.ts';
import { pinExport, placeOf } from '../../families/routing/deployed.ts';
import { registrationOf } from '../../families/routing/routers.ts';
import { exportedBy } from './runtime.ts';
import { workersOf } from './wrangler.ts';
import type { Worker } from './wrangler.ts';

export const QUEUE = 'cloudflare queue';
const RULE = 'cloudflare/handler';

/** What the runtime calls on a Durable Object. Its `fetch` and other methods are reached through a stub. */
const OBJECT_EVENTS: [method: string, category: EntryCategory][] = [
  ['alarm', 'timer'],
  ['webSocketMessage', 'websocket_handler'],
  ['webSocketClose', 'websocket_handler'],
  ['webSocketError', 'websocket_handler'],
];

export function scanWorker(file: FileScan): void {
  const { flow, path, module } = file;
  for (const worker of file.derived(workersOf).filter(({ main }) => main === path)) {
    pinExport(file, path, 'default', '');
    addHandlers(file, worker);
    for (const name of flow.fieldNames(module.exports)) {
      for (const value of exportedBy(flow, path, name)) if (value.kind === 'class') addClass(file, worker, name, value);
    }
  }
}

function addHandlers(file: FileScan, { main = '', crons, queues }: Worker): void {
  const { flow } = file;
  const owners = exportedBy(flow, main, 'default');
  const named = (name: string): Value[] => [
    ...owners.flatMap((it) => (it.kind === 'library' ? [] : flow.field(it.kind === 'class' ? it.prototype : it, name))),
    ...listeners(file, name).flatMap((match) => file.read.values(match, 'arg1')),
  ];
  const add = (name: string, category: EntryCategory, labels: string[], trigger?: string): Handler | undefined => {
    const values = named(name);
    const handler = file.handler(values, listeners(file, name)[0]?.call.site);
    if (!handler) return undefined;
    for (const label of labels)
      file.addEntry({ ...placeOf(file, values), category, label, trigger, handler, rule: RULE });
    return handler;
  };
  const [listener] = listeners(file, 'fetch');
  const at = listener ? registrationOf(listener, '*') : { ...placeOf(file, named('fetch')), path: '*' };
  const runs = { protocol: listener && 'cloudflare:listener' };
  addBareHandler(file, main, { ...at, steps: [named('fetch')], runs, rule: RULE }, listener ? 'context' : 'request');
  add(
    'scheduled',
    'cron_job',
    crons.length > 0 ? crons.map((cron) => `cron ${cron}`) : ['worker scheduled'],
    'schedule',
  );
  add('email', 'message_consumer', ['worker email']);
  add('tail', 'message_consumer', ['worker tail']);
  const consumer = add(
    'queue',
    'message_consumer',
    queues.length > 0 ? queues.map((it) => `queue ${it}`) : ['worker queue'],
  );
  const end = { ...placeOf(file, named('queue')), kind: QUEUE, channels: queues, keys: undefined, rule: RULE };
  if (consumer) subscribe(file, { ...end, frames: consumer.frames });
}

/** In the older service worker format, handlers are listeners of the global object. */
function listeners(file: FileScan, event: string): ReturnType<FileScan['calls']> {
  return file.calls('cloudflare', '<global>.addEventListener', { when: { '{arg0}': `^${event}$` } });
}

function addClass(file: FileScan, { config, bindings }: Worker, name: string, owner: ClassValue): void {
  const methods = file.flow.methods(owner);
  const reason = `${config} deploys the export "${name}" of ${file.path}`;
  pinExport(file, file.path, name, reason);
  const isWorkflow = bindings.some(({ kind, target }) => kind === 'workflow' && target === name);
  const events: typeof OBJECT_EVENTS = isWorkflow ? [['run', 'message_consumer']] : OBJECT_EVENTS;
  for (const [method, category] of events) {
    const values = [methods.get(method) ?? []].flat();
    const handler = file.handler(values);
    if (handler) file.addEntry({ ...placeOf(file, values), category, label: `${name}.${method}`, handler, rule: RULE });
  }
  // Any worker of the account may be bound to the class, and call its methods by name.
  const isServed = name === 'default' || file.flow.libraryBases(owner).length > 0;
  for (const [method, { fn }] of methods) {
    const isCalled = method === 'fetch' || events.some(([event]) => event === method);
    if (isCalled || (isServed && isPublic(method))) file.pin(fn.id, reason);
  }
}

function isPublic(method: string): boolean {
  return method !== 'constructor' && !method.startsWith('#');
}
