import { addTo } from '../../model/collections.ts';
import { isFunctionKind } from '../../model/symbols.ts';
import type { TermHit, TermSearch } from '../../model/terms.ts';
import type { CodeReader } from '../code-reader.ts';
import type { Candidate } from '../follow-calls.ts';
import { oneLine } from '../text.ts';

/** A term in more functions than this is common, and puts only its best few first. */
const MOST_HOLDERS = 30;
const FIRST_OF_COMMON = 10;
/** Against the best hit's 1: what the task's own ranking adds. */
const TASK_SHARE = 0.6;
/** Holders lie between this and 1, and all other functions below it. */
const LEAST_HOLDER = 0.7;
const OTHERS = 0.68;
const REASON_TERMS = 2;

/** `ranked`, with the functions that hold a term put first. Each of those has its best matching `line`. */
export function holdersFirst(code: CodeReader, { hits }: TermSearch, ranked: Candidate[]): Candidate[] {
  const byId = new Map(ranked.map((candidate) => [candidate.symbol.id, candidate]));
  const functions = hits.flatMap((hit) => {
    if (!hit.symbol || !isFunctionKind(hit.symbol.kind)) return [];
    return [{ hit, id: hit.symbol.id, score: hit.score + TASK_SHARE * (byId.get(hit.symbol.id)?.relevance ?? 0) ** 2 }];
  });
  functions.sort((a, b) => b.score - a.score);
  const leading = leadingHits(functions.map(({ hit }) => hit));
  const best = functions[0]?.score ?? 1;
  const holders = functions.flatMap(({ hit, id, score }): Candidate[] => {
    const symbol = leading.has(hit) && code.symbol(id);
    if (!symbol) return [];
    const known = byId.get(id);
    byId.delete(id);
    const reason = `holds ${hit.terms
      .slice(0, REASON_TERMS)
      .map((term) => oneLine(term, 40))
      .join(', ')}`;
    const relevance = LEAST_HOLDER + ((1 - LEAST_HOLDER) * score) / best;
    return [{ ...known, symbol, relevance, reason, line: known?.line ?? hit.lines[0]?.line }];
  });
  if (holders.length === 0) return ranked;
  return [...holders, ...[...byId.values()].map((other) => ({ ...other, relevance: other.relevance * OTHERS }))];
}

function leadingHits(hits: TermHit[]): Set<TermHit> {
  const byTerm = new Map<string, TermHit[]>();
  for (const hit of hits) for (const term of hit.terms) addTo(byTerm, term, hit);
  return new Set(
    [...byTerm.values()].flatMap((own) => (own.length > MOST_HOLDERS ? own.slice(0, FIRST_OF_COMMON) : own)),
  );
}
