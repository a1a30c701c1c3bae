// The files that each package.json offers, runs or leaves to a tool.
import type { SharedList } from '../../../flow/api.ts';
import type { ProjectInfo } from '../../../model/rules.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { ENTRIES, rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { ApiEntries, exportedApi, loadedFile } from './api.ts';
import type { ApiFunction, LoadedFile } from './api.ts';
import { describesLibrary, entryFiles, type Manifest, writtenEntries } from './published.ts';
import { Sources, stringsIn } from './sources.ts';

const SCRIPT_WORD = /[^\s"'=;&|()]+/g;
const TOOL_FILE =
  /(?:^|\/)(?:(?:\.[^/]+|migrations|seeds|seeders)\/|\.[^/]+$|(?:knex|gulp|grunt|plop|danger)file\.[^/]+$)|\.(?:stories|story|bench)\.\w+$/i;
/** Among sources, `app.config.ts` is ordinary code. */
const TOOL_CONFIG = /^(?!(?:.*\/)?src\/).*[.-](?:config|conf|preset|workspace)\.(?:[\w-]+\.)?\w+$/;

/** What names a file. `order` is its place among all that the manifests say. */
interface Mention {
  order: number;
  /** The folder of the package that offers its exports. */
  exportedBy?: string;
  command?: string;
}

export type Declared = (file: string) => readonly Mention[];

const DECLARED = rowKind<Mention & { loaded: LoadedFile; api: ApiFunction[] }>('package/declared');
/** The folders of the packages that another package of the project imports. */
const IMPORTED = rowKind<string>('package/imported');

/** Each file has a list of its own, so a new file outdates only the scans of those that it displaces. */
export function findDeclared({ project, flow }: Feedback): Declared {
  const mentionsOf = (file: string): SharedList<Mention> => flow.shared('package/mentions', file);
  flow.whenLaidOut(() => {
    const paths = flow.read.files().filter((path) => !flow.read.unit(path)?.isTest);
    visitMentions(project, paths, (file, mention) => mentionsOf(file).add(mention));
  });
  return (file) => mentionsOf(file).items;
}

function visitMentions(
  { manifests }: ProjectInfo,
  paths: string[],
  visit: (file: string, mention: Mention) => void,
): void {
  const sources = new Sources(paths);
  let order = 0;
  const add = (files: string[], mention: Omit<Mention, 'order'> = {}): void => {
    for (const file of files) visit(file, { ...mention, order: order++ });
  };
  for (const [folder, manifest] of manifests) {
    const behind = (written: string[]): string[] => written.flatMap((it) => sources.behind(folder, it));
    const isOffered = writtenEntries(manifest).length > 0 || manifest.private !== true;
    add(entryFiles(sources, folder, manifest), isOffered ? { exportedBy: folder } : {});
    for (const [command, written] of binariesOf(manifest)) add(behind(stringsIn(written)), { command });
    const words = stringsIn(manifest.scripts).flatMap((script) => script.match(SCRIPT_WORD) ?? []);
    add(behind(words.filter((word) => /[./]/.test(word) && !word.includes('*'))));
  }
  for (const path of paths) if (TOOL_FILE.test(path) || TOOL_CONFIG.test(path)) visit(path, { order });
}

function binariesOf({ name, bin }: Manifest): [command: string, written: unknown][] {
  if (typeof bin === 'object' && bin !== null) return Object.entries(bin);
  return [[typeof name === 'string' ? name.replace(/^@.*\//, '') : 'bin', bin]];
}

/** The folder of the package that a file is in. */
export function packageOf({ manifests }: ProjectInfo, file: string): string {
  for (let end = file.lastIndexOf('/'); end > 0; end = file.lastIndexOf('/', end - 1)) {
    if (manifests.has(file.slice(0, end))) return file.slice(0, end);
  }
  return '';
}

export function scanDeclared(file: FileScan, declared: Declared): void {
  const { project, path, unit } = file;
  const mentions = declared(path);
  if (mentions.length > 0) {
    const loaded = loadedFile(file);
    const api = mentions.some(({ exportedBy }) => exportedBy !== undefined) ? exportedApi(file) : [];
    for (const mention of mentions) file.emit(DECLARED, { ...mention, loaded, api });
  }
  if (project.manifests.size < 2) return;
  const files = [...unit.imports.values()].flatMap((target) => (target.kind === 'file' ? target.file : []));
  const folders = new Set(files.map((imported) => packageOf(project, imported)));
  folders.delete(packageOf(project, path));
  for (const folder of folders) file.emit(IMPORTED, folder);
}

export function addDeclared(found: Join): void {
  const { project } = found;
  const routes = found.rows(ENTRIES).filter(({ category }) => category === 'http_route');
  const serving = new Set(routes.map(({ file }) => packageOf(project, file)));
  const imported = new Set(found.rows(IMPORTED));
  const entries = new ApiEntries(found);
  for (const { loaded, api, exportedBy, command } of found.rows(DECLARED).toSorted((a, b) => a.order - b.order)) {
    entries.keep(loaded);
    if (command !== undefined) entries.addProgram(loaded, command, 'package/bin');
    if (exportedBy === undefined) continue;
    const manifest = project.manifests.get(exportedBy) ?? {};
    const isPrivate = manifest.private === true;
    const isApplication = serving.has(exportedBy) && (isPrivate || !describesLibrary(manifest));
    if (isApplication || (isPrivate && imported.has(exportedBy))) continue;
    const name = typeof manifest.name === 'string' ? manifest.name : 'the package';
    entries.addFunctions(api, `Called by users of ${name}`, 'package/export');
  }
}
