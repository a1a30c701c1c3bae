// Which `.html` files are Angular's templates, and so are indexed.
import { posix } from 'node:path';
import { groupBy } from '../model/collections.ts';
import { isTemplate, isTypeScript } from '../model/extensions.ts';
import { baseName, folderOf } from '../model/paths.ts';
import type { Read } from './readings.ts';
import { readOptional } from './repository.ts';

export const ANGULAR = '@angular/core';
export const IMPORTS_ANGULAR = new RegExp(String.raw`\bfrom\s*['"]${ANGULAR}['"]`);

const TEMPLATE_URL = /\btemplateUrl['"]?\s*:\s*['"`]([^'"`\n]+)/g;

/**
 * Those that a script beside them, or in the folder above, names as its `templateUrl`. This runs before every query,
 * so unless a manifest has Angular it reads only a script that is named like a page beside it.
 */
export function findTemplates(root: string, files: string[], configs: string[], read: Read): Set<string> {
  const found = new Set<string>();
  const pages = files.filter(isTemplate);
  if (pages.length === 0) return found;
  const readFrom = <Value>(path: string, take: (text: string) => Value): Value =>
    read(() => take(readOptional(`${root}/${path}`) ?? ''), `${root}/${path}`);
  const scripts = groupBy(
    files.filter((path) => isTypeScript(path) && !path.includes('.spec.')),
    folderOf,
  );
  const searched = new Set<string>();
  function search(page: string, candidates: string[]): void {
    for (const script of candidates) {
      if (found.has(page)) return;
      if (searched.has(script)) continue;
      searched.add(script);
      for (const url of readFrom(script, templateUrlsIn)) found.add(posix.join(folderOf(script), url));
    }
  }
  const scriptsIn = (folder: string): string[] => scripts.get(folder) ?? [];
  for (const page of pages) {
    const namesakes = scriptsIn(folderOf(page)).filter((script) => stemOf(script) === stemOf(page));
    search(page, namesakes);
  }
  const others = pages.filter((page) => !found.has(page));
  const manifests = configs.filter((path) => baseName(path) === 'package.json');
  if (others.length > 0 && manifests.some((path) => readFrom(path, (text) => text.includes(ANGULAR)))) {
    for (const page of others) search(page, [folderOf(page), folderOf(folderOf(page))].flatMap(scriptsIn));
  }
  return new Set(pages.filter((page) => found.has(page)));
}

function templateUrlsIn(text: string): string[] {
  return text.includes(ANGULAR) ? Array.from(text.matchAll(TEMPLATE_URL), ([, url = '']) => url) : [];
}

function stemOf(path: string): string | undefined {
  return baseName(path).split('.')[0];
}
