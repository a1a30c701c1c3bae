// Draws of operations on files. `kinds.mjs` describes their form.
import { basename, dirname } from 'node:path/posix';
import { importedFiles, repointedToCopy } from './imports.mjs';
import { MADE_UP } from './view.mjs';

const foldersOf = ({ sources }) => [...new Set(sources.map((file) => dirname(file)))];
const isWithin = (file, place) => `${file}/`.startsWith(`${place}/`);
const filesAt = (tree, place) => [...tree.keys()].filter((file) => isWithin(file, place));
const stillThere = (tree, place) => filesAt(tree, place).map((file) => `${file} is still there`);

/** Any source file, or folder below the top one, goes to another folder of sources. One time in four that is a new one. */
export const moveFile = {
  candidates: (view) =>
    [...view.sources, ...foldersOf(view).filter((it) => it.includes('/') && !MADE_UP.test(it))].map((id) => ({ id })),
  draw({ id: file }, view, random, n) {
    const outside = foldersOf(view).filter((it) => !isWithin(it, file));
    const free = outside.filter((it) => filesAt(view.tree, `${it}/${basename(file)}`).length === 0);
    const folder = free.length === 0 || random.chance(0.25) ? `${random.pick(outside)}/moved${n}` : random.pick(free);
    const to = `${folder}/${basename(file)}`;
    const expected = filesAt(view.tree, file).map((it) => to + it.slice(file.length));
    return {
      operation: { op: 'move', file, to },
      variant: view.tree.has(file) ? 'file' : 'folder',
      newIds: [to, ...expected],
      faultsIn: ({ tree }) => [
        ...stillThere(tree, file),
        ...expected.filter((it) => !tree.has(it)).map((it) => `${it} is missing`),
      ],
    };
  },
};

/** Any source file. Few are imported by nothing, so the importers of the others are first pointed at a copy. */
export const deleteFile = {
  candidates: ({ sources }) => sources.filter((file) => !MADE_UP.test(file)).map((id) => ({ id })),
  draw({ id: file }, view, _random, n) {
    const isImported = importedFiles(view.tree).has(file);
    return {
      operation: { op: 'delete', file },
      variant: isImported ? 'repointed' : 'unimported',
      prepared: isImported ? repointedToCopy(view.tree, file, `Copy${n}`) : undefined,
      faultsIn: ({ tree }) => stillThere(tree, file),
    };
  },
};

/** Any source file that is imported. The right answer is a refusal. */
export const deleteUsedFile = {
  candidates({ sources, tree }) {
    const imported = importedFiles(tree);
    return sources.filter((file) => imported.has(file)).map((id) => ({ id }));
  },
  draw: ({ id: file }) => ({
    operation: { op: 'delete', file },
    variant: 'imported',
    faultsIn: () => [`${file} is imported, and its deletion was not refused`],
  }),
};
