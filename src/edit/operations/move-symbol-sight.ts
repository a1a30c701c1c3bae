// What counts on the place of a declaration without importing it: a package's users, frameworks and tools.
import { exportsIn, originOfExport } from '../../compiler/editing/imports/bound.ts';
import { arrivalsOf, type Cargo } from '../../compiler/editing/move/cargo.ts';
import { barrelsOf } from '../../compiler/editing/move/listings.ts';
import type { MovePlan } from '../../compiler/editing/move/plan.ts';
import { type LiveFile, problemAt, type ProjectState } from '../../compiler/editing/state.ts';
import { familyOfTarget, type Target } from '../../compiler/editing/targets.ts';
import { entryFiles } from '../../frameworks/libraries/package/published.ts';
import { Sources } from '../../frameworks/libraries/package/sources.ts';
import { FILE_ROUTE, LOADED_FILE, ROUTE_EXPORT } from '../../model/conventions.ts';
import type { Problem } from '../../model/edits.ts';
import { declarationsBeside, withoutExtension } from '../../model/extensions.ts';
import { folderOf } from '../../model/paths.ts';
import { moduleId } from '../../model/symbols.ts';
import type { HiddenUse } from '../../usage/index.ts';
import { conventionsOfName } from './conventions.ts';
import type { Draft } from './draft.ts';

/** Frameworks reject any other export from these. */
const CLOSED_FILE = /(?:^|\/)(?:\+(?:page|layout|server)\b[^/]*|app\/(?:.*\/)?(?:route|page|layout)\.\w+)$/;
/** A framework takes every file in these for a route, a step or a plugin. */
const SCANNED_FOLDER = /(?:^|\/)(?:pages|migrations|server\/(?:api|routes|middleware|plugins)|app\/routes)(?:\/|$)/;
const SERVER_FILE = /\.server\.\w+$|(?:^|\/)(?:\.server|lib\/server)\//;

/** The files that manifests name. */
export function entryFilesOf({ usage, state }: Draft, { published = false } = {}): string[] {
  const sources = new Sources([...state.texts.keys()]);
  return [...usage.layout.manifests]
    .filter(([, it]) => !published || (it.private !== true && it.name !== undefined))
    .flatMap(([folder, manifest]) => entryFiles(sources, folder, manifest));
}

/** Why the old file has to go on exporting the symbol, whatever its importers do. */
export function reasonToOffer(draft: Draft, target: Target, cargo: Cargo): Problem | undefined {
  const { file, entry } = target;
  if (entryFilesOf(draft, { published: true }).includes(file.path))
    return problemAt(file, entry.declaration, 'the package publishes that file');
  const beside = declarationsBeside(file.path) ?? '';
  if (draft.state.texts.has(beside)) return { file: beside, line: 1, message: 'this file declares its exports' };
  // What loads only a barrel finds the name there as before.
  const loads = new Set(hiddenUsesOf(draft, moduleId(file.path)).map(({ reason }) => reason));
  const unseen = hiddenUsesOf(draft, target.id).find(
    ({ needs, reason, by }) =>
      needs !== 'name only' && (loads.has(reason) || by === 'convention' || reason.includes(`"${target.name}"`)),
  );
  return unseen ? { ...unseen, message: unseen.reason } : conventionsOf(draft, target, cargo)[0];
}

export function isLoadedUnseen(draft: Draft, path: string): boolean {
  const isNamed = entryFilesOf(draft).includes(path) || hiddenUsesOf(draft, moduleId(path)).length > 0;
  return (
    isNamed || isConventional(draft, path) || draft.store.behaviour.entries().some((it) => it.symbol === moduleId(path))
  );
}

export function placeDoubts(draft: Draft, target: Target, cargo: Cargo, { needs }: MovePlan, to: LiveFile): Problem[] {
  const { path } = cargo.file;
  const folder = folderOf(to.path);
  const isScanned =
    draft.files.originOf(to.path) === undefined &&
    SCANNED_FOLDER.test(folder) &&
    [...draft.state.texts.keys()].some((it) => folderOf(it) === folder && isConventional(draft, it));
  const closed = 'a framework allows this file only the exports that it knows';
  const doubts: [boolean, string, string][] = [
    [needs.exports.length > 0 && CLOSED_FILE.test(path), path, `${closed}; move ${needs.exports.join(', ')} first`],
    [cargo.hasValue && CLOSED_FILE.test(to.path), to.path, closed],
    [isScanned, to.path, 'a framework loads every file in this folder, and would load this one'],
    [
      cargo.hasValue && SERVER_FILE.test(path) && !SERVER_FILE.test(to.path),
      path,
      `this file is kept from the browser, and ${to.path} is not`,
    ],
  ];
  return [
    ...conventionsOf(draft, target, cargo),
    ...doubts.flatMap(([holds, file, message]) => (holds ? { file, line: 1, message } : [])),
  ];
}

/** A new export also passes through each `export *` of its file, where it may meet a namesake or be published. */
export function barrelEffects(
  draft: Draft,
  after: ProjectState,
  cargo: Cargo,
  { needs }: MovePlan,
  to: LiveFile,
): Record<'clashes' | 'warnings', Problem[]> {
  const { state } = draft;
  const found = { clashes: [] as Problem[], warnings: [] as Problem[] };
  const published = entryFilesOf(draft, { published: true });
  for (const [start, names] of [
    [cargo.file.path, needs.exports],
    [to.path, arrivalsOf(cargo)],
  ] as const) {
    for (const path of names.length > 0 ? barrelsOf(state, draft.imports, start) : []) {
      for (const name of names) {
        const [old, now] = [state, after].map((it) => originOfExport(it, path, name));
        const isOwn = path !== start && exportsIn(state.file(path).source).some((it) => it.exported === name);
        if (old && !isOwn && old.path !== cargo.file.path && path !== start)
          found.clashes.push({
            file: path,
            line: 1,
            message: `this would export two things as "${name}"; rename one first`,
          });
        if (!old && now && published.includes(path))
          found.warnings.push({ file: path, line: 1, message: `the package now also publishes "${name}"` });
      }
    }
  }
  return found;
}

/** The imports that a new file would answer in the place of another, as `a.ts` does for `a/index.ts`. */
export function takenOver({ state, imports }: Draft, before: ProjectState, path: string): Problem[] {
  const stem = withoutExtension(path);
  const rivals = [...before.texts.keys()].filter((it) => [stem, `${stem}/index`].includes(withoutExtension(it)));
  return rivals.flatMap((rival) =>
    imports
      .importersOf(rival)
      .filter((it) => state.importsOf(it).includes(path))
      .map((file) => ({ file, line: 1, message: `this imports ${rival}, and would get ${path} in its place` })),
  );
}

function hiddenUsesOf(draft: Draft, id: string): HiddenUse[] {
  const symbol = draft.store.graph.symbol(draft.indexedId(id));
  return symbol ? draft.usage.of(symbol) : [];
}

function isConventional({ store }: Draft, path: string): boolean {
  return store.behaviour.conventional().includes(moduleId(path));
}

/** Where a framework looks for the export in this very file. */
function conventionsOf(draft: Draft, target: Target, { file, own, hasValue }: Cargo): Problem[] {
  const names = exportsIn(file.source).flatMap(({ local, exported }) =>
    own.includes(local ?? exported) ? exported : [],
  );
  const isRoute = FILE_ROUTE.test(file.path) || SCANNED_FOLDER.test(file.path);
  if (!hasValue || names.length === 0 || !(isRoute || LOADED_FILE.test(file.path))) return [];
  const isTaken = isConventional(draft, file.path) || CLOSED_FILE.test(file.path);
  const name = names.find(
    (it) => isTaken && (it === 'default' || ROUTE_EXPORT.test(it) || CLOSED_FILE.test(file.path)),
  );
  if (name)
    return [problemAt(file, target.entry.declaration, `a framework looks for the export "${name}" in this file`)];
  const family = familyOfTarget(draft.state, target, draft.imports);
  return family ? conventionsOfName(draft, family) : [];
}
