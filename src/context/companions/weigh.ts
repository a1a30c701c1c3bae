// How likely each lead is to change with the pick.
import { posix } from 'node:path';
import { groupBy } from '../../model/collections.ts';
import type { Relation } from '../../model/picks.ts';
import { isFunctionKind } from '../../model/symbols.ts';
import { keywordsOf } from '../../model/words.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { CodeReader } from '../code-reader.ts';
import { type Lead, leadsOf, stemOf } from './leads.ts';

/** Log-odds, fitted by `bench/companions.mjs --fit`. */
export const WEIGHTS = {
  base: -4.63,
  caller: 0.17,
  counterpart: -0.4,
  implementation: -0.72,
  namesake: -0.4,
  callee: 0.22,
  sameFile: 2.33,
  sameFolder: 0.7,
  history: 0.58,
  likeness: 1.01,
  task: 2.4,
  crowd: -0.31,
  fileCrowd: -0.75,
  nearness: 0.87,
  rareWords: 3.89,
};

export interface WeighedLead extends Lead {
  signals: Record<keyof typeof WEIGHTS, number>;
  chance: number;
}

const NEAR_COPY = 0.65;
const FEWEST_COPIED_PAIRS = 12;
/** A larger commit is a sweep, and ties none of its files to another. */
const MOST_COMMIT_FILES = 12;
/** So that one commit in common is not taken for a habit. */
const DOUBT_COMMITS = 3;
const NEAR_LINES = 30;
const STEM_LETTERS = 5;
/** Each costs a file's reading. The nearest are weighed. */
const MOST_OF_A_RELATION = 120;

/** Each symbol once, the likeliest first. `words` are those of the task and its terms. */
export function weighLeads(code: CodeReader, pick: StoredSymbol, words: string): { leads: WeighedLead[]; all: Lead[] } {
  const all = leadsOf(code, pick);
  const history = changedWith(code, pick.file);
  const closeness = ({ symbol: { file } }: Lead): number => (file === pick.file ? 1 : (history.get(file) ?? 0));
  const byRelation = groupBy(all, (lead) => lead.relation);
  const kept = new Set(
    [...byRelation.values()].flatMap((group) =>
      group.toSorted((a, b) => closeness(b) - closeness(a)).slice(0, MOST_OF_A_RELATION),
    ),
  );
  const bySymbol = groupBy(
    all.filter((lead) => kept.has(lead)),
    ({ symbol }) => symbol.id,
  );

  const groups = [...bySymbol.values()] as [Lead, ...Lead[]][];
  const texts = groups.map(([{ symbol }]) => (isFunctionKind(symbol.kind) ? code.sourceOf(symbol) : ''));
  const matches = taskMatches(words, texts);
  const rareWords = rareWordsShared(code.sourceOf(pick), texts);
  const inFile = groups.filter(([{ symbol }]) => symbol.file === pick.file).length;
  const ownPairs = pairsOf(code.sourceOf(pick));
  const leads = groups.map((group, at): WeighedLead => {
    const [lead] = group;
    const { file } = lead.symbol;
    const text = texts[at] ?? '';
    const is = (relation: Relation): number => Number(group.some((each) => each.relation === relation));
    const signals = {
      base: 1,
      caller: is('caller'),
      counterpart: is('counterpart'),
      implementation: is('implementation'),
      namesake: is('namesake'),
      callee: is('callee'),
      sameFile: Number(file === pick.file),
      sameFolder: Number(posix.dirname(file) === posix.dirname(pick.file)),
      history: Math.sqrt(history.get(file) ?? 0),
      likeness: overlap(ownPairs, pairsOf(text)),
      task: matches[at] ?? 0,
      crowd: lead.relation === 'neighbour' ? 0 : Math.log(byRelation.get(lead.relation)?.length ?? 1),
      fileCrowd: file === pick.file ? Math.log(inFile) : 0,
      nearness: file === pick.file ? NEAR_LINES / (NEAR_LINES + linesBetween(pick, lead.symbol)) : 0,
      rareWords: rareWords[at] ?? 0,
    };
    const odds = Object.entries(WEIGHTS).reduce((sum, [name, w]) => sum + w * signals[name as keyof typeof WEIGHTS], 0);
    const isCopy = signals.likeness >= NEAR_COPY && ownPairs.size >= FEWEST_COPIED_PAIRS;
    // A near copy, or the same name in the file for another platform.
    const isTwin = isCopy || (signals.namesake === 1 && file !== pick.file && stemOf(file) === stemOf(pick.file));
    const relation = isTwin && (lead.relation === 'neighbour' || lead.relation === 'namesake') ? 'twin' : lead.relation;
    return { ...lead, relation, signals, chance: 1 / (1 + Math.exp(-odds)) };
  });
  return { leads: leads.sort((a, b) => b.chance - a.chance), all };
}

/** For each other file, the share of this file's commits that changed it too. */
export function changedWith(code: CodeReader, file: string): Map<string, number> {
  const commits = code.history.commits.filter(({ files }) => files.length <= MOST_COMMIT_FILES && files.includes(file));
  const shares = new Map<string, number>();
  for (const other of commits.flatMap(({ files }) => files)) {
    if (other !== file) shares.set(other, (shares.get(other) ?? 0) + 1 / (commits.length + DOUBT_COMMITS));
  }
  return shares;
}

/** From 0 to 1 for each text. A word counts for more the fewer of the texts hold it. */
function taskMatches(words: string, texts: string[]): number[] {
  const lowered = texts.map((text) => text.toLowerCase());
  const stems = new Set(keywordsOf(words).map((word) => word.toLowerCase().slice(0, STEM_LETTERS)));
  const weighted = [...stems].flatMap((stem) => {
    const holders = lowered.filter((text) => text.includes(stem)).length;
    return holders > 0 ? { stem, weight: Math.log((texts.length + 1) / holders) } : [];
  });
  const total = weighted.reduce((sum, { weight }) => sum + weight, 1);
  return lowered.map((text) => weighted.reduce((sum, it) => sum + (text.includes(it.stem) ? it.weight : 0), 0) / total);
}

/** From 0 to 1 for each text: the words of `own` that it holds, each divided among all the texts that hold it. */
function rareWordsShared(own: string, texts: string[]): number[] {
  const sets = texts.map((text) => new Set(wordsOf(text)));
  const words = [...new Set(wordsOf(own))].map((word) => ({
    word,
    holders: sets.filter((set) => set.has(word)).length,
  }));
  const shareOf = (set: Set<string>): number =>
    words.reduce((sum, it) => sum + (set.has(it.word) ? 1 / it.holders : 0), 0);
  return sets.map((set) => Math.sqrt(shareOf(set) / Math.max(1, words.length)));
}

function linesBetween(a: StoredSymbol, b: StoredSymbol): number {
  return Math.max(0, a.startLine - b.endLine, b.startLine - a.endLine);
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{ID_Continue}$]+/gu) ?? [];
}

/** Each two words that follow one another. */
function pairsOf(text: string): Set<string> {
  const words = wordsOf(text);
  return new Set(words.slice(1).map((word, at) => `${words[at]} ${word}`));
}

function overlap(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((pair) => b.has(pair)).length;
  return (2 * shared) / Math.max(1, a.size + b.size);
}
