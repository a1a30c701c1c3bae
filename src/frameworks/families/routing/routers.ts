// Routers as they are registered, before their routes' full paths are known.
import type { Frame, LibraryCall, Site } from '../../../flow/core/frames.ts';
import type { Value } from '../../../flow/core/values.ts';
import type { Match } from '../../engine/calls.ts';

/** Something done to a router, at a place. */
export interface Registration {
  frame: Frame;
  line: number;
  /** Where its functions were handed over. */
  site?: Site | undefined;
  path: string;
}

export interface Route extends Registration {
  method: string;
  /** The last is the handler. Each holds the alternatives for one position. */
  steps: (readonly Value[])[];
  /** The phase of each step before the handler. */
  phases?: number[];
  rule: string;
}

export interface Use extends Registration {
  values: readonly Value[];
  anyOrder: boolean;
  /** All middleware of an earlier phase runs first, wherever it is registered. */
  phase?: number;
  /** Whether it runs for a route's path. By default it does for every path under its own. */
  covers?: (path: string) => boolean;
  /** It may also be what answers the request. Set to the rule that found it. */
  mayAnswer?: string;
}

export interface Mount extends Registration {
  parent: Router;
  /** The router was made from its parent, as by `basePath`. */
  derived?: boolean;
}

export interface Router {
  prefixes: string[];
  routes: Route[];
  uses: Use[];
  mounts: Mount[];
  /** Plugins registered on it, for other libraries' rules to find their own among. */
  guests: (Registration & { values: readonly Value[] })[];
}

export class Routers {
  /** The project's functions that a library's middleware runs, by the call that made the middleware. */
  readonly delegates = new Map<LibraryCall, readonly Value[]>();
  private readonly byKey = new Map<unknown, Router>();

  /** `key` is a `Subject`, or anything else that identifies a router. `init` runs when it is first asked for. */
  get(key: unknown, init?: (router: Router) => void): Router {
    let router = this.byKey.get(key);
    if (!router) {
      this.byKey.set(key, (router = { prefixes: [''], routes: [], uses: [], mounts: [], guests: [] }));
      init?.(router);
    }
    return router;
  }

  all(): Iterable<Router> {
    return this.byKey.values();
  }
}

export function registrationOf({ frame, line, call }: Match, path: string): Registration {
  return { frame, line, site: call.site, path };
}
