import { AFTER_HANDLER } from '../../families/routing/router-rows.ts';

export const VERBS = '{get,post,put,patch,delete,head,options,connect,all}';

/** The hooks of a request by their names as options, in the order in which they run. */
export const PHASES = new Map([
  ['request', 0],
  ['parse', 1],
  ['transform', 2],
  ['derive', 2],
  ['beforeHandle', 3],
  ['resolve', 3],
  ['afterHandle', AFTER_HANDLER],
  ['mapResponse', AFTER_HANDLER + 1],
  ['afterResponse', AFTER_HANDLER + 2],
]);

/** The methods that add those hooks. */
export const HOOKS =
  '{on,onRequest,onParse,onTransform,derive,mapDerive,onBeforeHandle,resolve,mapResolve,onAfterHandle,mapResponse,onAfterResponse}';
export const SOCKET_EVENTS = ['open', 'message', 'close', 'drain', 'ping', 'pong'];

/** `beforeHandle` for `onBeforeHandle`, and `derive` for `mapDerive`. */
export function hookName(method: string): string {
  return PHASES.has(method) ? method : method.replace(/^(?:on|map)(\w)/, (_, first: string) => first.toLowerCase());
}
