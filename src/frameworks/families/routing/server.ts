// How a built-in server framework is described, beyond the rows that users can write too.
import type { Path, RouteRule, Source, UseRule } from '../../../model/rules.ts';

export interface ServerRoute extends RouteRule {
  /** The handler, where `handlers` names only the middleware. */
  handler?: Source;
  /** A parameter is written `{id}`. */
  braces?: boolean;
  /** It has the path of the route that it is chained to, as `post` has in `app.get('/a', show).post(save)`. */
  chained?: boolean;
}

export interface ServerUse extends UseRule {
  /** A path is a whole pattern: `/admin` does not cover `/admin/users`. */
  wholePath?: boolean;
}

export interface ServerRules {
  /** The calls that may be given lists of handlers, which are then called with a request and a response. */
  registers?: Path[];
  /** The sorts whose values are one object at run time, such as a request. */
  shared?: string[];
  /** Calls that take the name of a shared sort's field: a setter with a value, and a getter. */
  fields?: { sort: string; set: Path; get?: Path }[];
  /** `router.param('id', load)` runs before each of the router's routes that has `:id` in its path. */
  parameter?: Path;
  /** Replaces its router's prefix by its argument. */
  prefix?: Path;
  /** A sort of routers that no row starts at. */
  router?: string;
  /** A request that a route or a mounted router passes on goes to whatever matches it next. */
  fallsThrough?: boolean;
  /** Makes middleware that runs its other arguments, except for the paths in its first. */
  except?: Path;
  /** Makes middleware that runs its arguments until one passes. */
  some?: Path;
  /** Handlers return the platform's `Response`. */
  webResponses?: boolean;
}
