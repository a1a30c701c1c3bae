// A page's check may be in a server component that it renders. Such a component is an async function.
import type { Site } from '../../../flow/api.ts';
import { memberName } from '../../engine/calls.ts';
import { ALWAYS } from './conditions.ts';
import type { Machine } from './machine.ts';
import { awaited } from './promises.ts';
import { data } from './values.ts';
import type { Scope } from './values.ts';

/** They show whatever they are given. */
const PLAIN = /^(?:Suspense|Fragment)$/;

/** Runs the server components among the calls `sites` that may get at credentials. */
export function render(m: Machine, scope: Scope, sites: number[]): void {
  const all = sites.flatMap((number) => m.world.siteOf(scope, number) ?? []);
  for (const site of m.quiet ? [] : all) {
    const frames = m.flow.targets(site).map(({ frame }) => frame);
    const [frame] = frames;
    if (frames.length !== 1 || !frame?.closure || !frame.fn.facts.async || !m.world.reachesSource(frame)) continue;
    // Another server component is rendered beside it, and a library's may leave it out.
    const isAll = all.every((other) => other === site || isIdle(m, other));
    const component = m.statics.valueOf([frame.closure]);
    const yes = isAll ? ALWAYS : m.doubt(`${site.fact.text} is only a part of the page`);
    m.branch({ yes }, () => awaited(m, m.call(component, [data()], site)));
  }
}

function isIdle(m: Machine, site: Site): boolean {
  const isPlain = m.world.calleesAt(site).every((callee) => PLAIN.test(memberName(callee)));
  return isPlain && m.flow.targets(site).every(({ frame }) => !frame.fn.facts.async);
}
