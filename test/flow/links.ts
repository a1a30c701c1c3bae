// Links in-memory facts, and describes all that was found with nothing in it that depends on earlier edits.
import { expect, onTestFinished, vi } from 'vitest';
import { Flow } from '../../src/flow/api.ts';
import { Linker } from '../../src/frameworks/link.ts';
import { extractProject } from '../compiler/support.ts';

const PROJECT = {
  apps: { nuxt: [], svelteKit: [], configs: new Map() },
  manifests: new Map([['', { dependencies: { express: '5' } }]]),
  documents: new Map(),
  rules: [],
  entries: [],
};

/** The facts of several versions of one project, from one compiler. */
export async function extractVersions(versions: Record<string, string>[]) {
  const sources = versions.flatMap((files, n) =>
    Object.entries(files).map(([path, text]) => [`version${n}/${path}`, text]),
  );
  const facts = await extractProject(Object.fromEntries(sources));
  const moved = (path: string) => ({
    ...JSON.parse(JSON.stringify(facts.get(path)).replaceAll(/version\d+\//g, '')),
    isTest: /\.test\.|__tests__/.test(path),
  });
  return versions.map((files, n) => new Map(Object.keys(files).map((path) => [path, moved(`version${n}/${path}`)])));
}

/** One kept linker in strict mode. `link` fails unless it finds just what a cold one does. */
export function checkedLinker() {
  vi.stubEnv('CHAIN_MAP_STRICT_REPLAY', '1');
  const graph = vi.spyOn(Flow.prototype, 'graph');
  onTestFinished(() => {
    graph.mockRestore();
    vi.unstubAllEnvs();
  });
  const described = (linker: Linker, files) => {
    const linked = linker.link(files, PROJECT, () => undefined);
    const flow = graph.mock.contexts.at(-1) as Flow;
    graph.mockClear();
    return { linked, lines: [...flow.during(() => valuesIn(flow.read)), ...linesOf(linked)] };
  };
  const kept = new Linker(true);
  return {
    kept,
    link: (facts: Iterable<{ path: string }>, message?: string) => {
      const files = [...facts].sort((a, b) => (a.path < b.path ? -1 : 1));
      const [warm, cold] = [described(kept, files), described(new Linker(false), files)];
      const at = cold.lines.findIndex((line, index) => line !== warm.lines[index]);
      expect([warm.lines[at], warm.lines.length], message).toEqual([cold.lines[at], cold.lines.length]);
      return warm.linked;
    },
  };
}

/** A line for each frame. Objects are numbered as they are met. */
function valuesIn(read): string[] {
  const numbers = new Map();
  const name = (value) =>
    value.text ?? `${value.kind} ${numbers.get(value) ?? numbers.set(value, numbers.size).get(value)}`;
  return read.files().flatMap((path) =>
    read.frames(path).map((frame) => {
      const cells = Array.from({ length: frame.fn.facts.slots }, (_, slot) => frame.slot(slot));
      return `${frame.fn.id}: ${cells.map(({ values, saturated }) => `${values.map(name)} ${saturated}`).join('; ')}`;
    }),
  );
}

function linesOf({ files, behaviour, warnings }): string[] {
  const places = new Map(files.flatMap(({ clones }) => clones).map(({ id, symbol }, n) => [id, `${symbol} ${n}`]));
  const placed = (value) => (typeof value === 'number' ? places.get(value) : value);
  const renumber = (key, value) => {
    if (!/^(?:id|to|clones?|handlers|listeners|middleware)$/.test(key)) return value;
    return Array.isArray(value) ? value.map(placed) : placed(value);
  };
  const parts = [...files.flatMap((file) => Object.values(file)), ...Object.values(behaviour), warnings];
  return parts.flat().map((part) => JSON.stringify(part, renumber));
}
