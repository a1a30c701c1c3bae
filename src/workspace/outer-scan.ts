// The repository around a project that is only one of its folders.
import path from 'node:path';
import { defaultSettings } from '../model/settings.ts';
import { enclosingFolders, isRepositoryTop } from './repository.ts';
import { isWorkspaceRoot } from './root.ts';
import { type FileStat, scanWorkspace, type WorkspaceScan } from './scan.ts';

/** The workspace that `root` is a member of, else the top of its repository. Undefined if `root` is that top. */
export function outerRootOf(root: string): string | undefined {
  const above = enclosingFolders(root).slice(1);
  return above.find(isWorkspaceRoot) ?? above.find(isRepositoryTop);
}

/** The folders beside a scratch copy of the project are links to the user's own, so those are followed. */
export async function scanAround(outerRoot: string, root: string): Promise<WorkspaceScan> {
  const scan = await scanWorkspace(outerRoot, defaultSettings());
  const above = new Set(enclosingFolders(root).slice(1));
  for (const { path: folder, reason } of scan.skipped) {
    const absolute = path.join(outerRoot, folder);
    if (reason !== 'symbolic link' || !folder.endsWith('/') || !above.has(path.dirname(absolute))) continue;
    const { files, configFiles } = await scanWorkspace(absolute, defaultSettings());
    const inFolder = <File extends FileStat>(file: File): File[] =>
      file.path.startsWith('../') ? [] : [{ ...file, path: folder + file.path }];
    scan.files.push(...files.flatMap(inFolder));
    scan.configFiles.push(...configFiles.flatMap(inFolder));
  }
  return scan;
}
