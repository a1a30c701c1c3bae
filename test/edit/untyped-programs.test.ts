// Plain JavaScript, where no type check would catch a wrong result.
import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { openProject } from '../support/open.ts';
import { KEPT, type Program, REFUSED } from './untyped-programs-support.ts';

function open(programs: Program[]) {
  const files = Object.fromEntries(programs.flatMap((it) => Object.entries(it.files)));
  return openProject({ 'package.json': '{ "private": true }', ...files }, { db: ':memory:' });
}

describe('refactorings of untyped programs', () => {
  it('refuses where a hidden caller, an override or changing state would tell', async () => {
    const map = await open(REFUSED);
    for (const { edit, reason } of REFUSED) {
      const verdict = await map.edit.verify(edit);
      expect(verdict.ok ? 'accepted' : verdict.problems.map(({ message }) => message).join('\n')).toContain(reason);
    }
  });

  it('keeps the order of getters, state, throws and pauses, and the object of a borrowed method', async () => {
    const map = await open(KEPT);
    const mains = KEPT.flatMap(({ files }) => Object.keys(files).filter((it) => it.includes('/main.')));
    const outputs = () => mains.map((it) => execFileSync(process.execPath, [it], { cwd: map.root, encoding: 'utf8' }));
    const before = outputs();
    const { files } = await map.edit.apply(
      KEPT.map(({ edit }) => edit),
      { behaviour: false },
    );
    expect(files.map(({ path }) => path)).toEqual(expect.arrayContaining(mains));
    expect(outputs()).toEqual(before);
  });
});
