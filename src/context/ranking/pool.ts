// Gathers the few hundred functions worth scoring: good matches, their neighbours, and the rest of the best files.
import { moduleId, type SymbolId } from '../../model/symbols.ts';
import type { IndexedDocument } from '../../store/search-index.ts';
import type { CodeReader } from '../code-reader.ts';
import { describeEdge } from '../follow-calls.ts';
import type { Mentions } from './mentions.ts';
import { Neighbours } from './neighbours.ts';
import { findPrecedents, type Precedent } from './precedents.ts';
import { type Query, scoreText, type TextScores } from './text-scores.ts';

/** What a function gets from the good matches next to it, and the reason that the best of them gives. */
export interface Support {
  total: number;
  strongest: number;
  reason: string;
}

export interface Pool {
  members: IndexedDocument[];
  text: TextScores;
  mentions: Mentions;
  neighbours: Neighbours;
  /** A function's place, from 0, by its words, its file's words and its size. */
  places: Map<SymbolId, number>;
  fromCallers: Map<SymbolId, Support>;
  fromCallees: Map<SymbolId, Support>;
  /** By file: how well the files that import it match. */
  fromImporters: Map<string, number>;
  precedents: Map<string, Precedent>;
}

const MOST_MATCHES = 200;
const SEEDS = 20;
const WHOLE_FILES = { byWords: 4, byPrecedent: 6 };
const IMPORTING_FILES = 8;
const MOST_OF_A_FILE = 60;
const LEAST_SUPPORT = 0.1;
const FIRST_PASS = { file: 0.5, size: 0.08 };

export function gatherPool(code: CodeReader, mentions: Mentions, query: Query): Pool {
  const text = scoreText(code.store, query);
  const documents = new Map([...text.functions.values()].flat().map((document) => [document.symbol, document]));
  const matches = text.hits
    .filter(({ role }) => role === 'function')
    .map((hit) => ({
      hit,
      order:
        hit.score + FIRST_PASS.file * (text.files.get(hit.file) ?? 0) + FIRST_PASS.size * Math.log(hit.length + 50),
    }))
    .sort((a, b) => b.order - a.order)
    .map(({ hit }) => hit);
  const files = [...text.files].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));

  const neighbours = new Neighbours(code, documents);
  const seeds = new Map([
    ...matches.slice(0, SEEDS).map(({ symbol, score }) => [symbol, score] as const),
    ...mentions.functions.slice(0, SEEDS).map(({ symbol, relevance }) => [symbol.id, relevance] as const),
  ]);
  const support = supportOf(code, neighbours, seeds);
  const supported = [...support.fromCallers, ...support.fromCallees].filter(([, { total }]) => total > LEAST_SUPPORT);
  const precedents = findPrecedents(code.history.commits, text);
  const wholeFiles = [
    ...mentions.files,
    ...files.slice(0, WHOLE_FILES.byWords).map(([file]) => file),
    ...[...precedents.keys()].slice(0, WHOLE_FILES.byPrecedent),
  ];
  const ids = new Set([
    ...matches.slice(0, MOST_MATCHES).map(({ symbol }) => symbol),
    ...supported.map(([id]) => id),
    ...wholeFiles.flatMap((file) =>
      (text.functions.get(file) ?? []).slice(0, MOST_OF_A_FILE).map(({ symbol }) => symbol),
    ),
  ]);
  return {
    members: [...ids].sort().flatMap((id) => documents.get(id) ?? []),
    text,
    mentions,
    neighbours,
    places: new Map(matches.map(({ symbol }, place) => [symbol, place])),
    ...support,
    fromImporters: importedBy(code, files.slice(0, IMPORTING_FILES)),
    precedents,
  };
}

/** A call says less the more callers share its callee. */
function supportOf(
  code: CodeReader,
  neighbours: Neighbours,
  seeds: Map<SymbolId, number>,
): Pick<Pool, 'fromCallers' | 'fromCallees'> {
  const fromCallers = new Map<SymbolId, Support>();
  const fromCallees = new Map<SymbolId, Support>();
  for (const [id, score] of seeds) {
    const name = code.symbol(id)?.name ?? id;
    const lend = (to: Map<SymbolId, Support>, { symbol }: IndexedDocument, callee: SymbolId, reason: string): void => {
      const amount = score ** 3 / Math.sqrt(Math.max(1, code.callerCount(callee)));
      const before = to.get(symbol);
      const best = before && before.strongest >= amount ? before : { strongest: amount, reason };
      to.set(symbol, { ...best, total: (before?.total ?? 0) + amount });
    };
    for (const { document, edge } of neighbours.callees(id))
      lend(fromCallers, document, document.symbol, describeEdge(edge, name));
    for (const { document, edge } of neighbours.callers(id)) {
      lend(fromCallees, document, id, `${edge.via === 'guess' ? 'perhaps runs' : 'runs'} ${name}`);
    }
  }
  return { fromCallers, fromCallees };
}

function importedBy(code: CodeReader, files: [string, number][]): Map<string, number> {
  const scores = new Map<string, number>();
  for (const [file, score] of files) {
    for (const { to } of code.graph.edgesFrom(moduleId(file), ['import'])) {
      const imported = code.symbol(to)?.file;
      if (imported === undefined) continue;
      const share = score ** 3 / Math.sqrt(Math.max(1, code.graph.countEdgesTo(to)));
      scores.set(imported, Math.max(scores.get(imported) ?? 0, share));
    }
  }
  return scores;
}
