import { expect } from 'vitest';
import { behaviourOf } from './behaviour.ts';

/** Makes a route of each case's code, and expects what it does: its outcomes, `read table`, and `unmodelled package`. */
export async function expectEffects(head: string, cases: Record<string, string>, files: Record<string, string> = {}) {
  const codes = Object.keys(cases);
  const routes = codes.map((code, index) => `app.get('/${index}', async (req) => { ${code}; });`);
  const app = [`import express from 'express';`, head, 'const app = express();', ...routes].join('\n');
  const found = await behaviourOf({ ...files, 'src/app.ts': app });
  const effects = codes.map((code, index) => {
    const entry = found.graph.entry_points.find(({ label }) => label === `GET /${index}`);
    if (!entry) return [code, 'no route'];
    const all = [
      ...(found.leads[entry.label] ?? []).map((outcome) => outcome.replace('data_mutation ', '')),
      ...entry.tables_read.map((table) => `read ${table}`).sort(),
      ...entry.unmodelled_packages.map((name) => `unmodelled ${name}`),
    ];
    return [code, all.join(', ')];
  });
  expect(Object.fromEntries(effects)).toEqual(cases);
  return found;
}
