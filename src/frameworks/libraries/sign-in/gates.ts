// What the middleware of sign-in libraries has in common: paths that it leaves open, and a redirect for the others.
import { ALWAYS, NEVER } from '../../families/access/conditions.ts';
import type { When } from '../../families/access/conditions.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { itemsOf } from '../../families/access/members.ts';
import type { Does } from '../../families/access/rules.ts';
import { agreed } from '../../families/access/texts.ts';
import { isNullish, native, object, plain, textOf } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { matchesAny } from '../../families/routing/coverage.ts';

/** The paths on which the route matches one of the `patterns`, which are written as for a matcher of Next.js. */
export function isAt(call: Invocation, patterns: Val): When {
  const { m } = call;
  const path = textOf(m.shape('pathBelow', call));
  const matches = (pattern: Val): When => {
    const items = itemsOf(pattern);
    if (items) return items.reduce((any, item) => m.sets.or(any, isAt(call, item)), NEVER);
    if (isNullish(pattern)) return NEVER;
    if (pattern.kind !== 'plain' || path === undefined) return m.doubt('depends on a list of paths that is not known');
    const { value } = pattern;
    return agreed(m, [path], ([it = '']) =>
      value instanceof RegExp ? it.search(value) >= 0 : matchesAny([String(value)], it),
    );
  };
  return m.alternatives(patterns).reduce((any, [when, it]) => m.sets.or(any, m.sets.and(when, matches(it))), NEVER);
}

export function toSignIn({ m, text }: Invocation): Val {
  return m.see(object({ answer: plain(307), cause: `${text} finds no session` }));
}

/** Gives what `open` does on those paths, and otherwise a redirect. */
export function gate(call: Invocation, isOpen: When, open: () => Val): Val {
  return isOpen === ALWAYS ? open() : call.m.branch({ yes: isOpen }, open, () => toSignIn(call));
}

/** Middleware whose result is what `run` gives. */
export function running(run: (call: Invocation) => Val): Does {
  return { runs: { fn: (call) => native(() => run(call)), with: [] } };
}
