import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { open } from './operations-support.ts';

export const move = (symbol: string, to: string) => ({ op: 'move' as const, symbol, to });
export const ESM = { 'package.json': '{ "private": true, "type": "module" }' };

/** Applies the moves, and sees that `main.js` prints what it did. */
export async function runBoth(files: Record<string, string>, ...moves: ReturnType<typeof move>[]) {
  const map = await open(files);
  const run = () => execFileSync(process.execPath, ['main.js'], { cwd: map.root, encoding: 'utf8' });
  const before = run();
  const applied = await map.edit.apply(moves, { behaviour: false });
  expect(run()).toBe(before);
  const read = (name: string) =>
    fs.existsSync(path.join(map.root, name)) ? fs.readFileSync(path.join(map.root, name), 'utf8') : undefined;
  return { read, ...applied, notes: applied.warnings.map(({ message }) => message) };
}
