// How to tell that the installed packages have changed, without reading them before every query.
import fs from 'node:fs';
import path from 'node:path';
import { readOptional } from './repository.ts';

/**
 * What npm, Yarn and pnpm rewrite on every install, and the folders in which pnpm, Bun and Deno keep every version. One
 * may be left over from another package manager, so none of them is trusted alone.
 */
const RECORDS = new Set('.package-lock.json .yarn-state.yml .yarn-integrity .modules.yaml .pnpm .bun .deno'.split(' '));

/** Bun's usual layout has no record. There only the folder that holds a replaced package shows it: a scope's, or this one. */
export function installStamps(root: string, folder: string): string[] {
  const names = namesIn(path.join(root, folder)).filter((name) => RECORDS.has(name) || name.startsWith('@'));
  return [folder, ...names.map((name) => `${folder}/${name}`)];
}

/** The name and version of each package in one of those folders. The caches that tools keep beside them do not count. */
export function installedPackages(folder: string): string[] {
  const names = namesIn(folder).filter((name) => !name.startsWith('.'));
  return names.sort().map((name) => {
    const manifest = readOptional(path.join(folder, name, 'package.json')) ?? '';
    return `${name} ${/"version"\s*:\s*"([^"]*)"/.exec(manifest)?.[1] ?? ''}`;
  });
}

/** Empty for a folder that cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}
