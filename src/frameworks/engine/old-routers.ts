// Routers for the hooks that have not been converted. It goes with them.
import type { LibraryCall, Value } from '../../flow/api.ts';
import type { Registration, Route, Use } from '../families/routing/routers.ts';

export interface Router {
  id: string;
  prefixes: string[];
  routes: Route[];
  uses: Use[];
  mounts: (Registration & { parent: Router })[];
}

export class Routers {
  readonly delegates = new Map<LibraryCall, readonly Value[]>();
  readonly byKey = new Map<unknown, Router>();

  get(key: unknown): Router {
    const router = this.byKey.get(key) ?? {
      id: `old ${this.byKey.size}`,
      prefixes: [''],
      routes: [],
      uses: [],
      mounts: [],
    };
    this.byKey.set(key, router);
    return router;
  }
}
