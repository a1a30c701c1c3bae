// A route's label: its method, and the full path that a client calls.
import { HOLE } from '../../../flow/api.ts';
import type { Authentication } from '../../../model/behaviour.ts';
import type { SymbolId } from '../../../model/symbols.ts';

/** Beyond the usual ones, as frameworks name their shorthands: QUERY, WebDAV's, and a few more that Node accepts. */
export const RARE_VERBS =
  'query,search,trace,propfind,proppatch,mkcol,mkcalendar,copy,move,lock,unlock,report,purge,link,unlink,merge';
const METHODS = new Set(`get,post,put,patch,delete,head,options,connect,all,${RARE_VERBS}`.toUpperCase().split(','));

const UNKNOWN_BASE = new RegExp(`^${HOLE}+`);

export function httpMethod(written: string): string | undefined {
  const method = written.toUpperCase();
  if (method === 'DEL') return 'DELETE';
  return METHODS.has(method) ? method : undefined;
}

export function joinPaths(...parts: string[]): string {
  return `/${parts.join('/')}`.replaceAll(/\/\/+/g, '/').replace(/(?<=.)\/$/s, '');
}

export function depthOf(path: string): number {
  return path.split('/').filter((segment) => segment !== '').length;
}

/** The paths that a pattern stands for, with `:name` and `*` only. An optional part gives two. */
export function expandPath(pattern: string): string[] {
  const plain = pattern
    .replace(UNKNOWN_BASE, '')
    .replaceAll(HOLE, '*')
    .replace(/(:\w+)(?:\((?:[^()]|\([^()]*\))*\)|\{[^{}/:]+\})/g, '$1')
    .replace(/\*\*(?::\w+)?|\(\.\*\)|\{\*\w*\}|:\w+[*+]|\*\w+/g, '*');
  const optional = /\/:\w+\?|\{[^{}]*\}/.exec(plain);
  if (!optional) return [joinPaths(plain)];
  const [before, after] = [plain.slice(0, optional.index), plain.slice(optional.index + optional[0].length)];
  return [...expandPath(before + after), ...expandPath(before + optional[0].replace(/[?{}]/g, '') + after)];
}

/** The paths that a mount or a prefix stands for. An unknown start is a base path, which is taken to be empty. */
export function plainPaths(written: string): string[] {
  const path = written.replace(UNKNOWN_BASE, '');
  return path.includes('{') ? expandPath(path) : [path];
}

/** Whether `path` is `prefix`, or continues it with more segments. */
export function isUnder(path: string, prefix: string): boolean {
  // Most middleware is for every path.
  if (prefix === '' || prefix === '/') return true;
  const segments = joinPaths(path).split('/');
  const fits = (wanted: string, i: number): boolean =>
    wanted === '' ||
    wanted === segments[i] ||
    /^(?:\*|\(\.\*\))/.test(wanted) ||
    (wanted.startsWith(':') && !!segments[i]);
  return joinPaths(prefix).split('/').every(fits);
}

export function isWebhook(method: string, path: string, authentication?: Authentication): boolean {
  // A sender of webhooks has no session, so routes that need one manage webhooks, as `/webhooks/:id/retry` does.
  if ((method !== 'POST' && method !== 'ALL') || authentication === 'required') return false;
  if (/(?:^|[/_.-])(?:webhook(?:\/:?[\w-]+)*|webhooks\/[\w-]+)$/i.test(path)) return true;
  return authentication === 'none' && /[/_.-]webhooks(?:\/:\w+)?$|\/hooks[/.][\w-]+$/i.test(path);
}

/** What a person calls a middleware: the factory that returned it, or its file if it is the default export. */
export function middlewareName(id: SymbolId): string {
  const [file = '', symbol = ''] = id.split(/::(.*)/s);
  const name = symbol.replace(/\.<(?:returned function|server callback)>.*/, '');
  return name === 'default' ? (/([^/]+?)(?:\/index)?\.\w+$/.exec(file)?.[1] ?? name) : name;
}
