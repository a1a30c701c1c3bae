// What the frameworks' rules make of files by their paths alone, which can be asked before a file is there.
import type { ProjectInfo } from '../../../model/rules.ts';
import type { Library } from '../../engine/library.ts';
import { folderAt, rootsOf } from './applications.ts';
import { namedFiles } from './plan.ts';
import type { RouteFile } from './rows.ts';

export interface PlacedFile extends RouteFile {
  library: string;
}

/** By path. A file that gets its role from a list or from its content is not among them. */
export function placedFiles(libraries: Library[], project: ProjectInfo, paths: string[]): Map<string, PlacedFile> {
  const found = libraries.flatMap(({ name, fileRouting: routing }) =>
    routing
      ? rootsOf(routing, project, paths)
          .flatMap((root) => namedFiles(routing, folderAt(root, routing, project, paths)))
          .map((file) => ({ ...file, library: name }))
      : [],
  );
  return new Map(found.toReversed().map((file) => [file.path, file]));
}
