import { posix } from 'node:path';
import { readOptional } from '../../workspace/repository.ts';
import type { Packages } from './packages.ts';
import type { SourceTree } from './source-tree.ts';

/** This release turned `strict` on by default, and changed the defaults of `target`, `module` and `types`. */
const NEW_DEFAULTS_FROM = 6;

/** Whether the TypeScript that `folder` uses is older than that. A project that names no version gets the newest. */
export function hasOldDefaults(tree: SourceTree, packages: Packages, folder: string): boolean {
  const range = packages.rangeOf(folder, 'typescript');
  const major = installedMajor(tree.absolute(folder)) ?? (range === undefined ? undefined : highestMajor(range));
  return major !== undefined && major < NEW_DEFAULTS_FROM;
}

function installedMajor(directory: string): number | undefined {
  const manifest = readOptional(`${directory}/node_modules/typescript/package.json`) ?? '';
  const major = /"version"\s*:\s*"(\d+)/.exec(manifest)?.[1];
  if (major !== undefined) return Number(major);
  const parent = posix.dirname(directory);
  return parent === directory || parent === '.' ? undefined : installedMajor(parent);
}

/** Of the release that an install would choose. A range with no upper end, or a tag, has none. */
function highestMajor(range: string): number | undefined {
  const majors = range
    .replace(/^.*@(?:npm(?::|%3A))?/, '')
    .split('||')
    .map((part) => {
      const [, below, minor] = /<\s*(\d+)((?:\.\d+)*)/.exec(part) ?? [];
      if (below !== undefined) return Number(below) - (/[1-9]/.test(minor ?? '') ? 0 : 1);
      return Number(/^(?:.* - |[\s^~=v<]*)(\d+)/.exec(part)?.[1] ?? Infinity);
    });
  const highest = Math.max(...majors);
  return Number.isFinite(highest) ? highest : undefined;
}
