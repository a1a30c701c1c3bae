// The arithmetic that benchmarks share, and how they print a figure.

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const percentile = (values, rank) => values.toSorted((a, b) => a - b)[Math.floor((values.length * rank) / 100)];
export const median = (values) => percentile(values, 50);

/** The share of `items` that pass `test`, or 0 if there are none. */
export const share = (items, test) => (items.length === 0 ? 0 : items.filter(test).length / items.length);

/** Makes one record out of several with the same keys, by giving `combine` each key's values. */
export function byKey(records, combine) {
  return Object.fromEntries(Object.keys(records[0]).map((key) => [key, combine(records.map((it) => it[key]))]));
}

export function describe(figures) {
  const text = (value) => value.toFixed(value >= 100 || Number.isInteger(value) ? 0 : value >= 10 ? 1 : 3);
  return Object.entries(figures)
    .map(([name, value]) => `${name} ${text(value)}`)
    .join(', ');
}

/** How many milliseconds `work` takes. */
export async function timed(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}
