// Constant strings, which name fields, routes, events and tables.
import { gather } from '../../model/collections.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { Wait } from '../core/timing.ts';

/** Stands in a string for a part that is known only at run time. */
export const HOLE = '\u0000';

const MAX_LENGTH = 4000;
const MAX_COMBINATIONS = 16;
const SQL_START =
  /^\s*(?:--.*\n\s*)*(?:(?:select|insert|update|delete|with|truncate)\s|(?:replace|merge)\s+into\s|(?:create|alter|drop)\s+(?:\w+\s+)?(?:table|index|view)\s|begin(?:\s+\w+)?\s*;)/i;

export function isSql(text: string): boolean {
  return SQL_START.test(text);
}

/** `to` holds each way of joining one string from every part. */
export function concat(s: Solver, parts: (Cell | undefined)[], to: Cell | undefined): void {
  if (!to) return;
  let hasHoles = false;
  const join = (): void => {
    if (to.saturated) return;
    for (const text of combinations(parts, hasHoles)) s.net.add(to, s.string(text));
  };
  // A part that is built from the result, as in `path = path + name`, is joined once and not for ever.
  let joins = 0;
  for (const part of parts) {
    s.net.watch(part, (value) => {
      if (value.kind === 'string' && !part?.isConstant && joins++ < MAX_COMBINATIONS) join();
    });
  }
  join();
  if (s.inTests) return;
  const fillHoles = (): void => {
    hasHoles = true;
    if (to.values.length === 0) join();
  };
  s.later(Wait.Texts, fillHoles, undefined);
}

function combinations(parts: (Cell | undefined)[], withHoles: boolean): string[] {
  if (!withHoles && parts.some((part) => !part || part.values.length === 0)) return [];
  let texts = [''];
  for (const part of parts) {
    const endings: string[] = [];
    for (const value of part?.values ?? []) if (value.kind === 'string') endings.push(value.text);
    if (endings.length === 0 && !withHoles) return [];
    if (endings.length === 0) endings.push(HOLE);
    texts = gather(texts, (start) => endings.map((ending) => start + ending)).slice(0, MAX_COMBINATIONS);
  }
  return texts.filter((text) => text.length <= MAX_LENGTH && text.replaceAll(HOLE, '') !== '');
}
