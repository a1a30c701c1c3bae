// Where each adapter serves its router: on its own, or inside Express, Koa, Fastify, Hono or a Next.js route.
import type { LibraryCall } from '../../../flow/core/frames.ts';
import type { Value } from '../../../flow/core/values.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { joinPaths } from '../../families/routing/labels.ts';
import { registrationOf } from '../../families/routing/routers.ts';
import type { Registration, Route, Router } from '../../families/routing/routers.ts';
import { ADAPTERS } from './context.ts';

export interface Served {
  router: Router;
  /** The tRPC routers that it serves. */
  values: readonly Value[];
}

/** The end of a host's path that stands for the procedure's name. */
const NAME_PART = /(?:\/:\w+[*+]?|\/?\*\w*|\{\/\*\w*\})$/;

export function servedRouters(cx: Recognition): Served[] {
  const hosts = [...cx.routers.all()];
  const served: Served[] = [];
  const serve = (call: LibraryCall, at: Registration, options: string): Router => {
    const router = cx.routers.get(call);
    const values = cx.read.values({ call }, `${options}.createContext`);
    if (values.length > 0) router.uses.push({ ...at, path: '', values, anyOrder: true });
    served.push({ router, values: cx.read.values({ call }, `${options}.router`) });
    return router;
  };
  for (const match of cx.calls('trpc', ADAPTERS)) {
    const router = serve(match.call, registrationOf(match, ''), 'arg0');
    for (const host of hosts) mountOn(cx, host, router, match.call);
    if (router.mounts.length === 0) router.prefixes = cx.read.texts(match, '{arg0.endpoint|arg0.basePath|=}');
  }
  for (const parent of hosts) {
    for (const guest of parent.guests) {
      const call =
        guest.values.some((value) => value.kind === 'library' && value.package === '@trpc/server') &&
        guest.site?.library;
      if (call) serve(call, guest, 'arg1.trpcOptions').mounts.push({ ...guest, parent });
    }
  }
  return served;
}

/** Replaces the host's middleware or routes that are the adapter by a mount of its procedures. */
function mountOn(cx: Recognition, parent: Router, router: Router, adapter: LibraryCall): void {
  const isAdapter = (values: readonly Value[]): boolean =>
    values.some((value) => value === adapter.result) ||
    (cx.handler(values)?.frames ?? []).some((frame) =>
      frame.sites.some(
        ({ library }) => library === adapter || library?.callees.some((callee) => callee === adapter.result),
      ),
    );
  const serves = ({ steps }: Route): boolean => isAdapter(steps.at(-1) ?? []);
  const uses = parent.uses.filter(({ values }) => isAdapter(values));
  for (const { frame, line, site, path } of [...uses, ...parent.routes.filter(serves)]) {
    const mount = { frame, line, site, parent, path: joinPaths(path).replace(NAME_PART, '') };
    if (!router.mounts.some((other) => other.parent === parent && other.path === mount.path)) router.mounts.push(mount);
  }
  parent.uses = parent.uses.filter((use) => !uses.includes(use));
  parent.routes = parent.routes.filter((route) => !serves(route));
}
