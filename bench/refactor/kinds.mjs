// What is asked of each operation. No rule here consults the product's verdict.
//
// `candidates(view)` lists what could be asked, each with an `id` that stays the same from draw to draw.
// `draw(candidate, view, random, n)` gives the `operation`, its `variant`, and `faultsIn(viewAfter)`, which says if it was not done.
// `limit` is the share that may be refused.
import { deleteFile, deleteUsedFile, moveFile } from './kinds-of-files.mjs';
import { extract, inline, move, rename, signature } from './kinds-of-symbols.mjs';

export const KINDS = {
  rename: { ...rename, limit: 0.15 },
  move: { ...move, limit: 0.15 },
  'move-file': { ...moveFile, limit: 0.15 },
  signature: { ...signature, limit: 0.35 },
  inline: { ...inline, limit: 0.35 },
  extract: { ...extract, limit: 0.35 },
  delete: { ...deleteFile, limit: 0.35 },
  'delete-used': { ...deleteUsedFile, limit: 1 },
};
