// Which libraries' rules apply to a project.
import { isEqual } from '../flow/api.ts';
import type { LibraryNames } from '../flow/api.ts';
import { addTo, perObject } from '../model/collections.ts';
import type { FileFacts } from '../model/facts.ts';
import type { ProjectInfo } from '../model/rules.ts';
import { checkRules, packagesOf, rootsOf } from './engine/check.ts';
import type { Library } from './engine/library.ts';
import { BUILT_IN } from './libraries/index.ts';

export interface Selection {
  libraries: Library[];
  /** Of the packages that the project imports, those that some library covers. */
  librariesByPackage: Map<string, Library[]>;
}

const coverageOf = perObject((library: Library) => ({
  packages: packagesOf(library),
  sorts: new Set(rootsOf(library).flatMap((root) => (root.kind === 'sort' ? root.sort : []))),
}));

/** Chooses again only if the project, its paths or the packages that it imports have changed. */
export class Selector {
  private last:
    | { project: ProjectInfo; paths: string[]; imported: Map<string, string>; selection: Selection }
    | undefined;

  select(files: FileFacts[], project: ProjectInfo): Selection {
    const { last } = this;
    const [paths, imported] = [files.map(({ path }) => path), importedPackages(files)];
    const isAlike =
      last?.project === project &&
      isEqual(last.paths, paths) &&
      last.imported.size === imported.size &&
      [...imported].every(([specifier, name]) => last.imported.get(specifier) === name);
    if (isAlike) return last.selection;
    this.last = { project, paths, imported, selection: selectLibraries(project, paths, [...imported]) };
    return this.last.selection;
  }
}

function selectLibraries(
  project: ProjectInfo,
  paths: string[],
  imported: [specifier: string, name: string][],
): Selection {
  const own = project.rules;
  const all: Library[] = [...BUILT_IN, ...own];
  for (const library of own) checkRules(library, all);
  const librariesByPackage = new Map<string, Library[]>();
  const chosen = new Set<Library>();
  for (const library of all) {
    const pattern = coverageOf(library).packages;
    // A library that can tell when it is there is not chosen for its global names alone.
    const candidates = library.impliedPackages ? imported.filter(([specifier]) => specifier !== 'global') : imported;
    const covered = candidates.filter(([specifier, name]) => pattern.test(specifier) || pattern.test(name));
    const names = new Set([...covered.map(([, it]) => it), ...(library.impliedPackages?.(project, paths) ?? [])]);
    for (const name of names) addTo(librariesByPackage, name, library);
    if (names.size > 0 || library.always || own.includes(library)) chosen.add(library);
  }
  // A library's rules may start at another's sorts.
  for (const library of chosen) {
    for (const sort of coverageOf(library).sorts) {
      for (const other of all) if (sort.startsWith(`${other.name}:`)) chosen.add(other);
    }
  }
  return { libraries: all.filter((library) => chosen.has(library)), librariesByPackage };
}

/** They go by name alone, wherever the function comes from, so every library counts. */
export function libraryNames(): LibraryNames {
  return {
    returnsHandle: new Set(BUILT_IN.flatMap(({ returnsHandle = [] }) => returnsHandle)),
    keepsElements: new Set(BUILT_IN.flatMap(({ keepsElements = [] }) => keepsElements)),
    runsArgument: new Set(BUILT_IN.flatMap(({ runsArgument = [] }) => runsArgument)),
  };
}

/** The package of each specifier. */
function importedPackages(files: FileFacts[]): Map<string, string> {
  const packages = new Map([['global', 'global']]);
  for (const { imports } of files) {
    for (const { specifier, target } of imports)
      if (target.kind !== 'file') packages.set(specifier, target.kind === 'package' ? target.name : specifier);
  }
  return packages;
}
