import { hasSourceExtension } from '../model/extensions.ts';
import { type CataloguedEntry, catalogueEntries, isRoute } from '../outcomes/catalogue.ts';
import type { CodeReader } from './code-reader.ts';
import { followFrom, type Reached } from './follow-calls.ts';

/** Against the handler's 1. */
const MIDDLEWARE_RELEVANCE = 0.5;

/** `POST /api/orders`, `/api/orders`, or the label of a server action. An absolute path to a source file is none. */
export function looksLikeRoute(text: string): boolean {
  return (
    /^(?:[A-Za-z]+ +\/\S*|ACTION \S+)$/.test(text) ||
    (/^\/\S*$/.test(text) && !text.split(':').some(hasSourceExtension))
  );
}

export function routesOf(code: CodeReader): CataloguedEntry[] {
  return catalogueEntries(code.store).filter(({ point }) => isRoute(point));
}

/** The handlers first, then the wrappers and middleware, each only as these routes use it, and all that they lead to. */
export function followRoutes(
  code: CodeReader,
  routes: CataloguedEntry[],
  isWithin: (file: string) => boolean,
): Reached[] {
  const starts = new Map<string, Reached>();
  const start = (id: string, relevance: number, reason: string): void => {
    const symbol = code.symbol(id);
    if (symbol && !starts.has(id)) starts.set(id, { symbol, relevance, reason, depth: 0, runs: [] });
  };
  for (const { point } of routes) start(point.index_symbol_id, 1, `handles ${point.label}`);
  for (const { point, handlers, middleware } of routes) {
    for (const clone of middleware)
      start(code.graph.clone(clone).symbol, MIDDLEWARE_RELEVANCE, `runs before ${point.label}`);
    for (const clone of handlers)
      start(code.graph.clone(clone).symbol, MIDDLEWARE_RELEVANCE, `runs for ${point.label}`);
  }
  const clones = routes.flatMap(({ handlers, middleware }) => [...handlers, ...middleware]);
  return followFrom(code, [...starts.values()], isWithin, clones);
}
