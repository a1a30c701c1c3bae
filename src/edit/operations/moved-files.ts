// Which files a move takes, and where each goes.
import fs from 'node:fs';
import path from 'node:path';
import { joinPath } from '../../compiler/projects/source-tree.ts';
import type { Problem } from '../../model/edits.ts';
import { ChainMapError, VerificationError } from '../../model/errors.ts';
import {
  declarationsBeside,
  frameworkOf,
  hasSourceExtension,
  isDeclaration,
  withoutExtension,
} from '../../model/extensions.ts';
import { alternativesOf } from '../../model/facts.ts';
import { baseName, folderOf, isInside } from '../../model/paths.ts';
import { isToolFolder } from '../../workspace/file-kinds.ts';
import type { Draft } from './draft.ts';

export interface MovedFiles {
  from: string;
  to: string;
  isFolder: boolean;
  files: Map<string, string>;
  /** What is in the folder, and cannot be moved with it. */
  staying: Problem[];
}

export function movedFiles(draft: Draft, written: string, target: string): MovedFiles {
  const from = locateItself(draft, written);
  const isFolder = !draft.files.exists(from);
  const inside = isFolder ? entriesUnder(draft, from) : undefined;
  if (inside?.files.length === 0) throw new ChainMapError('invalid_argument', `There is no file at ${written}.`);
  const to = destination(draft, from, target);
  if (isInside(to, from) && isFolder)
    throw new ChainMapError('invalid_argument', `${from} cannot be moved into itself.`);
  if (
    !isFolder &&
    (hasSourceExtension(from) !== hasSourceExtension(to) ||
      frameworkOf(from) !== frameworkOf(to) ||
      isDeclaration(from) !== isDeclaration(to))
  ) {
    const hint = `To move it into a folder, end the path with "/".`;
    throw new ChainMapError('invalid_argument', `${to} would be another kind of file than ${from}. ${hint}`);
  }
  const files = new Map(
    inside ? inside.files.map((it) => [it, to + it.slice(from.length)]) : withCompanions(draft, from, to),
  );
  const taken = [...files.values()].find((it) => draft.files.exists(it));
  if (taken !== undefined)
    throw new VerificationError(`${from} cannot be moved: ${taken} exists. Delete it first, or choose another path.`);
  return { from, to, isFolder, files, staying: inside?.staying ?? [] };
}

/** `locate` follows links, and what a link leads to is not what was named. */
export function locateItself(draft: Draft, written: string): string {
  const located = draft.files.locate(written);
  if (statsAt(draft, written.replace(/[\\/]+$/, ''))?.isSymbolicLink()) {
    throw new VerificationError(`${written} is a link to ${located}. Name that, or change the link by hand.`);
  }
  return located;
}

/** The links that would lead nowhere without these files and folders. */
export function linksTo(draft: Draft, places: string[]): Problem[] {
  const { root, skipped, otherFiles } = draft.scan;
  return [...skipped.map((it) => it.path.replace(/\/$/, '')), ...otherFiles].flatMap((link) => {
    if (!statsAt(draft, link)?.isSymbolicLink()) return [];
    const absolute = path.resolve(root, folderOf(link), fs.readlinkSync(path.join(root, link)));
    const target = path.relative(root, absolute).replaceAll(path.sep, '/');
    const isLost = places.some((it) => target === it || isInside(target, it));
    return isLost ? { file: link, line: 1, message: `this link to ${target} would lead nowhere` } : [];
  });
}

function destination(draft: Draft, from: string, target: string): string {
  const isRoot = path.resolve(draft.scan.root, target) === path.resolve(draft.scan.root);
  const place = isRoot ? '' : draft.files.locate(target);
  if (
    place === from &&
    baseName(target) !== baseName(from) &&
    baseName(target).toLowerCase() === baseName(from).toLowerCase()
  ) {
    throw new VerificationError(
      `This disk takes ${target} for ${from}. Move it to another name first, apply that, and move it again.`,
    );
  }
  const isInto = isRoot || /[\\/]$/.test(target) || (place !== from && isFolderNow(draft, place));
  const to = isInto ? path.posix.join(place, baseName(from)) : place;
  if (to === from) throw new ChainMapError('invalid_argument', `${from} is there already.`);
  if (/['"`?#*\p{Cc}]|\$\{/u.test(to))
    throw new ChainMapError('invalid_argument', `${JSON.stringify(to)} has a character that an import cannot hold.`);
  return to;
}

function isFolderNow(draft: Draft, folder: string): boolean {
  const changed = [...draft.files.presence].filter(([file]) => isInside(file, folder));
  return changed.length > 0
    ? entriesUnder(draft, folder).files.length > 0
    : (statsAt(draft, folder)?.isDirectory() ?? false);
}

/** Ignored files too, as earlier operations have left them. */
function entriesUnder(draft: Draft, top: string): { files: string[]; staying: Problem[] } {
  const { presence } = draft.files;
  const files = new Set([...presence.keys()].filter((file) => isInside(file, top)));
  const staying: Problem[] = [];
  const folders = statsAt(draft, top)?.isDirectory() ? [top] : [];
  for (const folder of folders) {
    for (const entry of fs.readdirSync(path.join(draft.scan.root, folder), { withFileTypes: true })) {
      const file = `${folder}/${entry.name}`;
      const kind = isToolFolder(entry.name) ? "a tool's own" : entry.isSymbolicLink() ? 'a link' : 'no plain file';
      if (entry.isFile() && !isToolFolder(entry.name)) files.add(file);
      else if (entry.isDirectory() && !isToolFolder(entry.name)) folders.push(file);
      else staying.push({ file, line: 1, message: `this is ${kind}, and would stay where it is` });
    }
  }
  return { files: [...files].filter((file) => presence.get(file) ?? true).sort(), staying };
}

/** What is found by its name beside a file: declarations, the versions for other platforms, mocks and snapshots. */
function withCompanions(draft: Draft, from: string, to: string): [string, string][] {
  const [folder, newFolder] = [folderOf(from), folderOf(to)];
  const snapshots = (file: string): string => joinPath(folderOf(file), '__snapshots__', `${baseName(file)}.snap`);
  const [stem, newStem, twins] = familyOf(draft, from, to);
  const pairs: [string, string][] = [
    [snapshots(from), snapshots(to)],
    ...entriesUnder(draft, `${from}-snapshots`).files.map((it): [string, string] => [it, to + it.slice(from.length)]),
    ...twins.flatMap((twin) =>
      ['', '__mocks__']
        .filter((it) => twin.startsWith(joinPath(folder, it, `${stem}.`)))
        .map((it): [string, string] => [twin, joinPath(newFolder, it, newStem + baseName(twin).slice(stem.length))]),
    ),
  ];
  const moved = new Map([...pairs.filter(([it]) => draft.files.exists(it)), [from, to]]);
  for (const [script, place] of moved) {
    const [types, newTypes] = [declarationsBeside(script), declarationsBeside(place)];
    if (types !== undefined && newTypes !== undefined && draft.files.exists(types) && !moved.has(types))
      moved.set(types, newTypes);
  }
  return [...moved];
}

/** The name that imports give a file, its new one, and every file that such an import may load. */
function familyOf({ state }: Draft, from: string, to: string): [stem: string, newStem: string, files: string[]] {
  const [own, next] = [from, to].map((it) => baseName(withoutExtension(it))) as [string, string];
  const filesOf = (stem: string): string[] => {
    const target = state.resolve(from, `./${stem}`);
    const files = target.kind === 'file' ? [target.file, ...alternativesOf(target)] : [];
    return files.some((it) => it === from || state.layout.tree.typesOf(it) === from) ? files : [];
  };
  const platform = path.posix.extname(own);
  const [plain, newPlain] = [own, next].map((it) => it.slice(0, -platform.length)) as [string, string];
  const platforms = platform !== '' && next.endsWith(platform) ? filesOf(plain) : [];
  return platforms.length > 0 ? [plain, newPlain, platforms] : [own, next, filesOf(own)];
}

function statsAt({ scan }: Draft, file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path.resolve(scan.root, file));
  } catch {
    return undefined;
  }
}
