// Windows refuses to replace a file that another program has open. No test machine is sure to, so its answer is staged.
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { applyChanges } from '../../src/edit/transaction/index.ts';
import { makeProject } from '../support/project.ts';
import { AFTER, BEFORE, CHANGES, files, treeOf } from './faults/sample.ts';

function holdOpen(name: string, refusals: number, meanwhile?: (file: fs.PathLike) => void) {
  const { renameSync } = fs;
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  const rename = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (!String(to).endsWith(name) || refusals-- <= 0) return renameSync(from, to);
    if (refusals === 0) meanwhile?.(to);
    throw Object.assign(new Error('EPERM: operation not permitted'), { code: 'EPERM', syscall: 'rename' });
  });
  onTestFinished(() => [platform, rename].forEach((spy) => spy.mockRestore()));
}

test.each(['z.txt', '.applied'])('a change waits while %s is held open', async (name) => {
  const root = makeProject(files(BEFORE));
  holdOpen(name, 4);
  await applyChanges(root, 'Shout', CHANGES);
  expect(treeOf(root)).toEqual(AFTER);
});

test('what the other program saves meanwhile is not overwritten', async () => {
  const root = makeProject(files(BEFORE));
  holdOpen('z.txt', 3, (file) => fs.writeFileSync(file, 'saved'));
  await expect(applyChanges(root, 'Shout', CHANGES)).rejects.toThrow('z.txt changed');
  expect(treeOf(root)).toEqual({ ...BEFORE, 'z.txt': 'saved' });
});
