import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { makeProject, writeFiles } from '../support/project.ts';

export const git = (cwd: string, ...args: string[]) =>
  execFileSync(
    'git',
    ['-c', 'user.name=T', '-c', 'user.email=t@example.invalid', '-c', 'protocol.file.allow=always', ...args],
    {
      cwd,
      encoding: 'utf8',
      stdio: 'pipe',
    },
  );

export function commitAll(root: string) {
  git(root, 'add', '--all', '--force');
  git(root, 'commit', '--message', 'Work');
}

export function makeRepository(files: Parameters<typeof makeProject>[0]) {
  const root = makeProject(files);
  git(root, 'init');
  git(root, 'config', 'core.autocrlf', 'false');
  commitAll(root);
  return root;
}

export function addWorktree(root: string, name = 'side') {
  const folder = path.join(makeProject({}), name);
  git(root, 'worktree', 'add', '--detach', folder);
  return folder;
}

/** Every file under `folder`, with its bytes. */
export function filesUnder(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(folder, name))]));
}

export const SHOP = {
  'package.json': '{ "private": true }',
  'shop.ts': 'function tax() {}\nexport function buy() { tax(); }\nexport function sell() { tax(); }\n',
};

/** Puts in `root` what the first release left in `SHOP`: the fixture has a README. */
export function leaveFirstRelease(root: string, fixture: 'buyer' | 'seller') {
  const stored = filesUnder(path.join(import.meta.dirname, '../fixtures/stored-1-killed', fixture));
  const placed = Object.entries(stored).map(([name, bytes]) => [
    name === 'shop.ts.txt' ? 'shop.ts' : `.chain-map/${name}`,
    bytes,
  ]);
  writeFiles(root, { ...Object.fromEntries(placed), '.chain-map/.gitignore': '*\n' });
}
