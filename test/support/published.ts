import { readFileSync } from 'node:fs';
import { behaviourOf } from './behaviour.ts';

/** No library has a method whose name ends like this. */
const INVENTED = 'Unheard';

export interface Probe {
  /** The imports and clients that the calls use. */
  head: string;
  /** For each type in the library's list, code that calls one of its methods, written as `METHOD`. */
  calls: Record<string, string>;
  /** Methods that change nothing, and that the rules cover only by a wildcard or as any step of a chain. */
  harmless?: string;
  files?: Record<string, string>;
}

/**
 * Calls each method listed in frameworks/published/<library>.json, and gives those that the rules do not know: `Type.method`.
 * A method is known if its call is not reported as unmodelled, and is treated differently from a call of an invented method
 * that starts with the same name. So no wildcard vouches for a method that a new version adds.
 */
export async function unknownMethods(library: string, { head, calls, harmless = '', files }: Probe) {
  const list = readFileSync(new URL(`../frameworks/published/${library}.json`, import.meta.url), 'utf8');
  const types: Record<string, { methods: string[] }> = JSON.parse(list).types;
  const methods = Object.entries(types).flatMap(([type, it]) => it.methods.map((name) => ({ type, name })));
  const routes = methods.flatMap(({ type, name }) =>
    [name, name + INVENTED].map((called) => {
      const code = calls[type]?.replaceAll(/\.?METHOD/g, (it) =>
        called.includes('-') ? `['${called}']` : it.replace('METHOD', () => called),
      );
      if (code === undefined) throw new Error(`No call is given for ${type} of ${library}.`);
      return `app.get('/${type}/${called}', async () => { ${code}; });`;
    }),
  );
  const app = [`import express from 'express';`, head, 'const app = express();', ...routes].join('\n');
  const { graph, leads } = await behaviourOf({ ...files, 'app.ts': app });
  const entries = new Map(graph.entry_points.map((entry) => [entry.label, entry]));
  const answerTo = (type: string, name: string) => {
    const label = `GET /${type}/${name}`;
    const entry = entries.get(label);
    if (!entry || entry.unmodelled_packages.length + entry.unresolved_call_count > 0) return 'unseen';
    return JSON.stringify([leads[label], entry.tables_read]).replaceAll(INVENTED, '');
  };
  const listed = new Set(harmless.split(/\s+/));
  return methods
    .filter(({ type, name }) => {
      const answer = answerTo(type, name);
      return answer === 'unseen' || (answer === answerTo(type, name + INVENTED) && !listed.has(name));
    })
    .map(({ type, name }) => `${type}.${name}`);
}
