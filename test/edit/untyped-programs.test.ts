// Plain JavaScript, where no type check would catch a wrong result.
import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { openProject } from '../support/open.ts';
import { KEPT_EXTRACTS, REFUSED_EXTRACTS } from './untyped-extracts-support.ts';
import { KEPT, type Program, REFUSED } from './untyped-programs-support.ts';

function open(programs: Program[]) {
  const files = Object.fromEntries(programs.flatMap((it) => Object.entries(it.files)));
  return openProject({ 'package.json': '{ "private": true }', ...files }, { db: ':memory:' });
}

describe('refactorings of untyped programs', () => {
  it('refuses where a hidden caller, an override or changing state would tell', async () => {
    const programs = [...REFUSED, ...REFUSED_EXTRACTS];
    const map = await open(programs);
    for (const { edit, reason } of programs) {
      const verdict = await map.edit.verify(edit);
      expect(
        verdict.ok ? 'accepted' : [verdict, ...verdict.problems].map(({ message }) => message).join('\n'),
      ).toContain(reason);
    }
  });

  it.each([
    ['the order of getters, state, throws and pauses, and the object of a borrowed method', KEPT],
    ['what extracted lines can reach, their strictness, and how the lines around them are read', KEPT_EXTRACTS],
  ])('keeps %s', async (_, programs) => {
    const map = await open(programs);
    const mains = programs.flatMap(({ files }) => Object.keys(files).filter((it) => it.includes('/main.')));
    const outputs = () => mains.map((it) => execFileSync(process.execPath, [it], { cwd: map.root, encoding: 'utf8' }));
    const before = outputs();
    const { files } = await map.edit.apply(
      programs.map(({ edit }) => edit),
      { behaviour: false },
    );
    expect(files.map(({ path }) => path)).toEqual(expect.arrayContaining(mains));
    expect(outputs()).toEqual(before);
  });
});
