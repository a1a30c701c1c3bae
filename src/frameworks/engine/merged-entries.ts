// Clones of one registration are one entry, which may run any of their handlers.
import type { Access, Entry } from '../../model/behaviour.ts';
import { perObject } from '../../model/collections.ts';

const EASIEST_FIRST = ['none', 'optional', 'unknown', 'required'];

const keyOf = perObject(({ category, label, file, line, symbol }: Entry) =>
  JSON.stringify([category, label, file, line, symbol]),
);

export function mergeEntries(entries: readonly Entry[]): Entry[] {
  const merged = new Map<string, Entry>();
  for (const entry of entries) {
    const key = keyOf(entry);
    const known = merged.get(key);
    merged.set(key, known ? eitherOf(known, entry) : entry);
  }
  return [...merged.values()];
}

/** A stranger takes the easier way. */
function eitherOf(first: Entry, second: Entry): Entry {
  const harder =
    EASIEST_FIRST.indexOf(first.authentication) - EASIEST_FIRST.indexOf(second.authentication) ||
    Number(entersHandler(second)) - Number(entersHandler(first));
  const [easier, other] = harder > 0 ? [second, first] : [first, second];
  const entry = { ...easier, handlers: [...new Set([...first.handlers, ...second.handlers])] };
  if (easier.access && other.access && entersHandler(other)) entry.access = closedInBoth(easier.access, other.access);
  return entry;
}

function entersHandler({ access, middleware }: Entry): boolean {
  return access !== undefined && access.entered > middleware.length;
}

function closedInBoth(access: Access, other: Access): Access {
  const among = (own: Access['closed'], others: Access['closed']): Access['closed'] =>
    own.flatMap(([clone, lines]): Access['closed'] => {
      const both = lines.filter((line) => others.some(([id, theirs]) => id === clone && theirs.includes(line)));
      return both.length > 0 ? [[clone, both]] : [];
    });
  return {
    ...access,
    followed: access.followed.filter((id) => other.followed.includes(id)),
    closed: among(access.closed, other.closed),
    unsure: [...among(access.unsure, [...other.closed, ...other.unsure]), ...among(access.closed, other.unsure)],
  };
}
