// The project as it stands between two operations: its bytes, and the symbols and edges that the index lists.
import { TEST_FILE } from '../lib/projects.mjs';
import { nameOf, syntaxOf } from './syntax.mjs';
import { readTree } from './tree.mjs';

/** Every name that the benchmark makes up holds this, so that none is drawn in its turn. */
export const MADE_UP = /(Renamed|moved|added|extracted|Copy)\d+/;

export async function viewOf({ root, map, project }) {
  const tree = readTree(root);
  const graph = await map.graph.export();
  const isCode = (file) => /\.(ts|js|vue)$/.test(file) && !file.endsWith('.d.ts');
  const isSource = (file) => isCode(file) && project.sources.test(file) && !TEST_FILE.test(file);
  const symbols = graph.symbols.filter((it) => project.drawn.test(it.file) && it.kind !== 'module' && ownName(it));
  return {
    tree,
    graph,
    symbols,
    sourceSymbols: symbols.filter(({ file }) => isSource(file)),
    sources: [...tree.keys()].filter(isSource).sort((a, b) => (a < b ? -1 : 1)),
  };
}

export function ownName({ name }) {
  return /(?:^|\.)(?:[gs]et )?(#?[\w$]+)$/.exec(name)?.[1];
}

/** The declarations of that name which start within the symbol's lines, outermost first. */
export function declarationsOf({ tree }, symbol) {
  const isWithin = ({ loc }) => loc.start.line >= symbol.startLine && loc.start.line <= symbol.endLine;
  const name = ownName(symbol);
  return syntaxOf(tree, symbol.file).nodes.filter((node) => isWithin(node) && nameOf(node) === name);
}
