// Middleware that also runs outside the router that it was added to.
import { addTo } from '../../../model/collections.ts';
import { joinPaths, plainPaths } from './labels.ts';
import { compareOrder, justAfter } from './order.ts';
import type { MountRow, PromotionRow, UseRow } from './router-rows.ts';
import type { Router } from './tree.ts';

/** Adds to each router the middleware that reaches it from the routers mounted on it. */
export function spreadUses(routers: Router[], promotions: readonly PromotionRow[]): void {
  const children = new Map<string, [Router, MountRow][]>();
  for (const child of routers) for (const mount of servedAt(child)) addTo(children, mount.router, [child, mount]);
  const done = new Set<Router>();
  const complete = (router: Router): void => {
    if (done.has(router)) return;
    done.add(router);
    for (const [child, mount] of children.get(router.id) ?? []) {
      complete(child);
      router.uses.push(...child.uses.flatMap((use) => lifted(use, child, mount)));
    }
    for (const promotion of promotions.filter((it) => it.router === router.id))
      router.uses = router.uses.map((use) => promoted(use, promotion));
  };
  routers.forEach(complete);
}

/** `new Hono().basePath('/a')` is served where it is mounted, and not also through the router that it was made from. */
export function servedAt({ id, mounts }: Router): MountRow[] {
  const all = mounts.filter(({ router }) => router !== id);
  return all.some(({ derived }) => !derived) ? all.filter(({ derived }) => !derived) : all;
}

function lifted(use: UseRow, child: Router, mount: MountRow): UseRow[] {
  const { router, position, scope } = mount;
  const outside = { ...use, router, position: justAfter(position), alone: undefined, isLifted: true };
  if (scope === 'shared') return [outside];
  if (use.reach === undefined || (scope === 'sealed' && !use.anyOrder)) return [];
  if (use.reach !== 'path') return [{ ...outside, reach: use.reach === 'all' ? 'all' : undefined }];
  // What ends a request leaves nothing for later routers, and a pattern has no meaning under another prefix.
  if (use.alone?.endpoint || (use.covers !== 'under' && use.covers !== 'exact')) return [];
  const starts = plainPaths(mount.path).flatMap((at) =>
    child.prefixes.flatMap(plainPaths).map((it) => joinPaths(at, it)),
  );
  return starts.map((start) => ({ ...outside, path: joinPaths(start, use.path), base: use.base ?? mount.base }));
}

function promoted(use: UseRow, promotion: PromotionRow): UseRow {
  return use.reach !== 'all' && compareOrder(use, promotion) < 0 ? { ...use, reach: promotion.reach } : use;
}
