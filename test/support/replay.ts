import { expect, onTestFinished, vi } from 'vitest';
import { Linker } from '../../src/frameworks/link.ts';
import type { LinkedGraph } from '../../src/model/edges.ts';
import { behaviourOf } from './behaviour.ts';

type LinkInput = Parameters<Linker['link']>;

/** It imports every package of the project, so that removing another file leaves the same rules in use. */
const ANCHOR = 'packages.ts';

/**
 * Removes and restores each file under one kept linker, which must replay what that reaches and answer as a new one
 * does. Returns the outcomes of each entry in the whole project.
 */
export async function expectReplayable(sources: Record<string, string>) {
  const imports = [
    ...Object.values(sources)
      .join()
      .matchAll(/from ('[^.'][^']*')/g),
  ];
  const anchor = imports.map(([, name], index) => `export * as p${index} from ${name};`).join('\n');
  const { leads, input } = await indexed({ ...sources, [ANCHOR]: anchor });
  const [files, ...rest] = input;
  vi.stubEnv('CHAIN_MAP_STRICT_REPLAY', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const kept = new Linker(true);
  const whole = summaryOf(kept.link(...input));
  for (const path of Object.keys(sources)) {
    const others = files.filter((file) => file.path !== path);
    const fresh = summaryOf(new Linker(false).link(others, ...rest));
    expect(summaryOf(kept.link(others, ...rest)), `without ${path}`).toEqual(fresh);
    expect(kept.replayed, `without ${path}`).not.toContain(ANCHOR);
    expect(summaryOf(kept.link(...input)), `with ${path} again`).toEqual(whole);
    expect(kept.replayed, `with ${path} again`).not.toContain(ANCHOR);
  }
  return leads;
}

/** Indexes a project, and keeps what the linker was given. */
async function indexed(sources: Record<string, string>) {
  let input: LinkInput | undefined;
  const spy = vi.spyOn(Linker.prototype, 'link').mockImplementation(function (this: Linker, files, project, read) {
    spy.mockRestore();
    const code = new Map(files.map(({ path }) => [path, read(path)]));
    input = [files, project, (path) => code.get(path)];
    return this.link(files, project, read);
  });
  const { leads } = await behaviourOf(sources).finally(() => spy.mockRestore());
  if (!input) throw new Error('Nothing was linked.');
  return { leads, input };
}

/** With no clone's number in it, since those depend on earlier edits. */
function summaryOf({ files, behaviour }: LinkedGraph) {
  const clones = files.flatMap((file) => file.clones);
  const symbols = new Map(clones.map(({ id, symbol }) => [id, symbol]));
  return {
    clones: clones.map(({ symbol, edges }) => [symbol, ...edges.map(({ to }) => symbols.get(to))].join(' ')).sort(),
    unresolved: files.flatMap(({ unresolved }) => unresolved),
    entries: behaviour.entries.map(({ label }) => label),
    effects: behaviour.effects.map((effect) => ({ ...effect, clone: symbols.get(effect.clone) })),
    unmatched: behaviour.unmatched,
  };
}
