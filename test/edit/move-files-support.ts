import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { open } from './operations-support.ts';

type Files = Record<string, string>;

export const move = (file: string, to: string, more = {}) => ({ op: 'move' as const, file, to, ...more });
export const remove = (file: string, more = {}) => ({ op: 'delete' as const, file, ...more });
export const manifest = (fields = {}) => JSON.stringify({ name: 'shop', private: true, ...fields });
const side = (text: string, which: string) => text.replace(/«([^|»]*)\|([^»]*)»/g, which);
export const sideOf = (files: Files, which: string) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [side(name, which), side(text, which)]));
const run = (root: string, file: string) => execFileSync(process.execPath, [file], { cwd: root, encoding: 'utf8' });

export function treeOf(root: string) {
  const entries = fs.readdirSync(root, { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  const names = entries.map((it) => path.relative(root, path.join(it.parentPath, it.name)).replaceAll('\\', '/'));
  const own = names.filter((it) => !/^\.(?:git|chain-map)\//.test(it));
  return Object.fromEntries(own.map((name) => [name, fs.readFileSync(path.join(root, name), 'utf8')]));
}

/** `«a|b»` may be in a file's name too. `main` has to print the same before and after. */
export async function expectMove(files: Files, operations: ReturnType<typeof move | typeof remove>[], main?: string) {
  const map = await open(sideOf(files, '$1'));
  const printed = main && run(map.root, side(main, '$1'));
  const applied = await map.edit.apply(operations, { behaviour: false });
  expect(treeOf(map.root)).toEqual(sideOf(files, '$2'));
  expect(main && run(map.root, side(main, '$2'))).toBe(printed);
  return { map, applied };
}
