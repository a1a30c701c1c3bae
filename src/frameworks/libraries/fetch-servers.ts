// Checked against the types of bun-types 1.4.5, @types/deno 2.7.0.
// Servers that the runtime itself offers: `Bun.serve`, `Deno.serve`, and a default export with `fetch`.
// Recognised: `routes`, `fetch`, `websocket`, a default export with `fetch`; `Deno.cron`; Supabase's edge functions, as
// `/functions/v1/name`.
// Not recognised: Fresh.
import type { Closure, Value } from '../../flow/api.ts';
import type { FileScan } from '../engine/file-scan.ts';
import { EFFECTS, rowKind } from '../engine/findings.ts';
import type { EffectRow } from '../engine/findings.ts';
import type { Library } from '../engine/library.ts';
import type { Runs } from '../families/access/task.ts';
import { addBareHandler, SERVES_BARE } from '../families/routing/bare/index.ts';
import { httpMethod } from '../families/routing/labels.ts';
import { firstLine, WEB_RESPONSES, webResponse } from '../families/routing/responses.ts';
import { addRoute, registrationOf } from '../families/routing/routers.ts';
import type { Registration } from '../families/routing/routers.ts';
import { SERVE_ACCESS } from './access/fetch-handlers.ts';
import { isWorker } from './cloudflare/wrangler.ts';

const NAME = 'serve';
const BUN = ['<bun>.serve', '<global>.Bun.serve'];
const DENO = ['<global>.Deno.serve', '<{https://deno.land/std*/http/*,std/http/*,std/server,$std/http/*}>.serve'];
const SOCKET_EVENTS = ['open', 'message', 'close', 'drain', 'ping', 'pong'];
const EDGE_FUNCTION = /(?:^|\/)supabase\/functions\/([^/_][^/]*)\//;
const RESPONSES = rowKind<EffectRow>('serve/responses');

export const fetchServers: Library = {
  name: NAME,
  sorts: [
    { sort: 'socket', path: ['<bun>.ServerWebSocket#', '<global>.Bun.ServerWebSocket#'] },
    { sort: 'socket', path: BUN.flatMap((serve) => SOCKET_EVENTS.map((event) => `${serve}@${event}:0`)) },
    { sort: 'server', path: BUN.flatMap((serve) => [`${serve}()`, `${serve}@1`]) },
    { sort: 'ws:socket', path: ['<global>.Deno.upgradeWebSocket().socket', '<global>.WebSocketPair().{0,1}'] },
  ],
  effects: [
    {
      call: ['$socket.{send,sendText,sendBinary,publish,publishText,publishBinary}', '$server.publish'],
      category: 'websocket_send',
      operation: '{member}',
    },
  ],
  harmless: [
    '$socket.{subscribe,unsubscribe,isSubscribed,cork}',
    '$server.{upgrade,requestIP,timeout,stop,reload,subscriberCount,ref,unref}',
  ],
  access: SERVE_ACCESS,
  scan(file) {
    for (const match of file.calls(NAME, BUN))
      addServer(file, file.read.values(match, 'arg0'), registrationOf(match, '*'));
    for (const match of file.calls(NAME, DENO)) {
      const steps = [file.read.values(match, ['arg0..1', 'arg0.handler'])];
      addBareHandler(
        file,
        file.path,
        { ...registrationOf(match, servedPath(file)), steps, rule: 'serve/deno' },
        'request',
      );
    }
    scanDefaultExport(file);
    for (const match of file.calls(NAME, WEB_RESPONSES))
      for (const effect of webResponse(file, match, NAME)) file.emit(RESPONSES, effect);
  },
  join(found) {
    if (found.rows(SERVES_BARE).length > 0) for (const effect of found.rows(RESPONSES)) found.emit(EFFECTS, effect);
  },
};

function servedPath({ path }: FileScan): string {
  const [, name] = EDGE_FUNCTION.exec(path) ?? [];
  return name === undefined ? '*' : `/functions/v1/${name}`;
}

/** Bun and Deno serve the default export of the file that they are started with, which no code then imports. */
function scanDefaultExport(file: FileScan): void {
  const { flow, module } = file;
  const options = flow.field(module.exports, 'default').filter(({ kind }) => kind === 'object');
  const [handler] = options.flatMap((it) => flow.field(it, 'fetch')).flatMap((it) => flow.closures(it));
  if (!handler || flow.ownField(module.exports, 'default')?.read || isWorker(file)) return;
  if (!takesRequest(handler) && !options.some((it) => flow.fieldNames(it).includes('port'))) return;
  const line = handler.fn.unit === file.unit ? firstLine(handler) : 1;
  addServer(file, options, { frame: module.frame, line, path: servedPath(file) });
}

function takesRequest({ fn }: Closure): boolean {
  return /^_?req(?:uest)?$/.test(fn.symbol?.contract?.parameters?.[0]?.name ?? '');
}

function addServer(file: FileScan, options: readonly Value[], at: Registration): void {
  const { flow } = file;
  const fieldOf = (holders: readonly Value[], name: string): Value[] =>
    holders.flatMap((holder) => (holder.kind === 'object' ? flow.field(holder, name) : []));
  for (const table of [...fieldOf(options, 'routes'), ...fieldOf(options, 'static')]) {
    for (const path of flow.fieldNames(table)) addTableRoutes(file, flow.field(table, path), { ...at, path });
  }
  addBareHandler(file, file.path, { ...at, steps: [fieldOf(options, 'fetch')], rule: 'serve/fetch' }, 'request');
  const addEntry = (
    values: Value[],
    entry: { category: 'websocket_handler' | 'lifecycle_hook'; label: string },
  ): void => {
    const handler = file.handler(values, at.site);
    if (handler) file.addEntry({ ...placeOf(file, values, at), ...entry, handler, rule: 'serve/handler' });
  };
  for (const event of SOCKET_EVENTS)
    addEntry(fieldOf(fieldOf(options, 'websocket'), event), { category: 'websocket_handler', label: `ws ${event}` });
  addEntry(fieldOf(options, 'error'), { category: 'lifecycle_hook', label: 'bun error' });
}

/** A path's value is a handler, an object of handlers by method, or a fixed response, page or folder. */
function addTableRoutes(file: FileScan, values: readonly Value[], at: Registration): void {
  const { flow } = file;
  const add = (method: string, handler: readonly Value[], runs?: Partial<Runs>): void =>
    addRoute(file, file.path, { ...placeOf(file, handler, at), method, steps: [handler], runs, rule: 'serve/route' });
  file.emit(SERVES_BARE, true);
  const tables = values.filter((it) => it.kind === 'object' && !flow.fieldNames(it).includes('dir'));
  for (const table of tables)
    for (const method of flow.fieldNames(table).filter(httpMethod)) add(method, flow.field(table, method));
  // `false` leaves the path to `fetch`, and a router's own `fetch` has routes of its own.
  const isLeft = values.some(
    (it) => it.kind === 'string' || (it.kind === 'library' && it.path.kind === 'member' && it.path.name === 'fetch'),
  );
  if (tables.length > 0 || isLeft) return;
  if (!file.handlerAt(values, at.site)) return add('GET', values, { says: 'none' });
  addBareHandler(file, file.path, { ...placeOf(file, values, at), steps: [values], rule: 'serve/route' }, 'request');
}

/** One call registers them all, so each goes by where its function is written. */
function placeOf({ flow, unit }: FileScan, values: readonly Value[], at: Registration): Registration {
  const own = values.flatMap((value) => flow.closures(value)).find(({ fn }) => fn.unit === unit);
  return own ? { ...at, line: firstLine(own) } : at;
}
