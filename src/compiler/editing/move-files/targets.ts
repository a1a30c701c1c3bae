// What a written path leads to.
import { createRequire } from 'node:module';
import type picomatch from 'picomatch';
import { isAsset, withoutExtension } from '../../../model/extensions.ts';
import { folderOf } from '../../../model/paths.ts';
import { PackageSources } from '../../projects/package-sources.ts';
import { below, joinPath } from '../../projects/source-tree.ts';
import type { Layout } from '../layout.ts';
import type { Inventory } from './moves.ts';
import type { Base, PathReference } from './references.ts';

export interface PathTarget {
  base: Base;
  /** The path from the project's root. */
  place: string;
  /** None for a folder, or where nothing is there. */
  file?: string | undefined;
  /** `place` is what a build makes of `file`. */
  isBuilt?: boolean;
  /** `place` is `file`, and then the name of an export, as a host names a handler. */
  isHandler?: boolean;
}

const load: (id: 'picomatch') => typeof picomatch = createRequire(import.meta.url);

export function targetOf(layout: Layout, inventory: Inventory, reference: PathReference): PathTarget | undefined {
  const { text, bases, certainty, glob, isModule } = reference;
  const places = bases.map((base) => ({ base, place: joinPath(base.folder, text.slice(base.prefix.length)) }));
  // A plain word is too often the name of something else.
  const mayLeaveOut = glob === undefined && (isModule || certainty !== 'maybe' || text.includes('/'));
  for (const { base, place } of places) {
    const file = mayLeaveOut ? inventory.fileAt(place, isModule) : inventory.files.has(place) ? place : undefined;
    if (file !== undefined || inventory.isFolder(place)) return { base, place, file };
  }
  const sources = new PackageSources(layout.tree, layout.configs, layout.packages);
  for (const { base, place } of mayLeaveOut && text.includes('/') && !isAsset(text) ? places : []) {
    const file = place.startsWith('..') ? undefined : sources.sourceOfOutput(place);
    if (file !== undefined) return { base, place, file, isBuilt: true };
    const stem = place.replace(/\.\w+$/, '');
    const handled = withoutExtension(place) === place ? layout.tree.findFile(stem) : undefined;
    if (handled !== undefined) return { base, place, file: handled, isHandler: true };
  }
  return certainty === 'anchored' ? places[0] : undefined;
}

/** Says of a file what `glob`, written after `folder`, matches in it. An import may leave out the extension. */
export function matcherOf(folder: string, glob: string): (file: string) => string | undefined {
  const matches = load('picomatch')(glob, { dot: true, windows: false });
  return (file) => {
    const rest = below(folder, file);
    return rest && (matches(rest) || matches(withoutExtension(rest))) ? rest : undefined;
  };
}

/** The file that an import leads to, indexed or not. */
export function importedFile(layout: Layout, importer: string, specifier: string): string | undefined {
  return layout.resolver.fileOf(folderOf(importer), specifier);
}
