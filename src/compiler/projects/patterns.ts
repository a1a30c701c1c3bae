/**
 * What a table of `paths`, `exports` or `imports` offers for `name`, with `*` filled in. An exact key wins, and then
 * the pattern with the longest prefix.
 */
export function lookUp(
  table: Record<string, unknown>,
  name: string,
  conditions: ReadonlySet<string> = new Set(),
): Offer | undefined {
  const key = Object.hasOwn(table, name)
    ? name
    : Object.keys(table)
        .filter((pattern) => wildcardOf(pattern, name) !== undefined)
        .sort((a, b) => b.indexOf('*') - a.indexOf('*') || b.length - a.length)[0];
  if (key === undefined) return undefined;
  const fill = (target: string): string =>
    key === name ? target : target.replaceAll('*', () => wildcardOf(key, name) ?? '');
  const active = activeTargets(table[key], conditions).map(fill);
  return { key, active, targets: [...new Set([...active, ...targetsOf(table[key]).map(fill)])] };
}

export interface Offer {
  key: string;
  /** Under the conditions that hold, in the order in which they are tried. */
  active: string[];
  /** Those, and then the targets under every other condition. */
  targets: string[];
}

/** Such a condition leads to what the other targets are built from. */
const SOURCE_CONDITION = /(?:^|[/:_-])(?:source|src)$/;

function activeTargets(value: unknown, conditions: ReadonlySet<string>): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap((it) => activeTargets(it, conditions));
  const holding = Object.entries(asRecord(value)).filter(
    ([name]) => name === 'default' || conditions.has(name) || SOURCE_CONDITION.test(name),
  );
  const blocked = holding.findIndex(([, nested]) => nested === null);
  return holding.slice(0, blocked < 0 ? undefined : blocked).flatMap(([, it]) => activeTargets(it, conditions));
}

const OTHER_PLATFORMS: ReadonlySet<string> = new Set([
  'browser',
  'react-native',
  'react-server',
  'deno',
  'bun',
  'worker',
  'workerd',
  'edge-light',
]);

/** Every target under every condition, since any of them may be the one that leads to a source. Node's come first. */
export function targetsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap(targetsOf);
  return Object.entries(asRecord(value))
    .sort(([a], [b]) => Number(OTHER_PLATFORMS.has(a)) - Number(OTHER_PLATFORMS.has(b)))
    .flatMap(([, nested]) => targetsOf(nested));
}

/** The fields of a JSON object. Anything else has none. */
export function asRecord(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? { ...value } : {};
}

/** What the `*` of `pattern` stands for in `name`. */
export function wildcardOf(pattern: string, name: string): string | undefined {
  const star = pattern.indexOf('*');
  if (star < 0 || name.length < pattern.length - 1) return undefined;
  const suffix = pattern.slice(star + 1);
  const matches = name.startsWith(pattern.slice(0, star)) && name.endsWith(suffix);
  return matches ? name.slice(star, name.length - suffix.length) : undefined;
}
