// Commit subjects are in the words that people use for tasks, so they lead to files whose code uses other words.
import { addTo, compareText } from '../../model/collections.ts';
import { isChangeWord } from '../../model/words.ts';
import type { PastCommit } from '../../store/history.ts';
import { CHANGE_WORD, type TextScores, type WeighedWord } from './text-scores.ts';

/** What earlier commits say for one file. */
export interface Precedent {
  /** The commit most like the task, and how like it, from 0 to 1. */
  commit: string;
  likeness: number;
  /** The weight of the task's words in the subjects of the file's commits. */
  words: number;
}

/** A file that is changed all the time has met every word, and needs to meet one more often. */
const CHANCE = { base: 0.5, perCommit: 0.05 };

/** By file, the best precedent first. */
export function findPrecedents(history: PastCommit[], { words, functions }: TextScores): Map<string, Precedent> {
  const commits = history
    .map((commit) => ({ ...commit, files: commit.files.filter((file) => functions.has(file)) }))
    .filter(({ files }) => files.length > 0);
  const holders = new Map<string, PastCommit[]>();
  for (const commit of commits) for (const stem of commit.stems) addTo(holders, stem, commit);

  const precedents = new Map<string, Precedent>();
  for (const [{ id, files }, cosine] of likeCommits(words, holders, commits.length)) {
    const likeness = cosine / files.length ** 0.25;
    for (const file of files) {
      if (likeness > (precedents.get(file)?.likeness ?? 0)) precedents.set(file, { commit: id, likeness, words: 0 });
    }
  }
  const activity = countByFile(commits, 1);
  for (const { stem, weight } of words) {
    for (const [file, count] of countByFile(holders.get(stem) ?? [], 0.5)) {
      const precedent = precedents.get(file);
      const chance = CHANCE.base + CHANCE.perCommit * (activity.get(file) ?? 0);
      if (precedent) precedent.words += (weight * count) / (count + chance);
    }
  }
  return new Map([...precedents].sort((a, b) => b[1].likeness - a[1].likeness || compareText(a[0], b[0])));
}

/** The cosine between the task and each subject that shares a word with it. Rare words count most. */
function likeCommits(words: WeighedWord[], holders: Map<string, PastCommit[]>, all: number): [PastCommit, number][] {
  const rarity = (stem: string): number => Math.log(1 + all / ((holders.get(stem)?.length ?? 0) + 1));
  const weightOf = ({ stem, text, emphasis }: WeighedWord): number =>
    emphasis * rarity(stem) * (isChangeWord(text) ? CHANGE_WORD : 1);
  const shared = new Map<PastCommit, number>();
  for (const word of words) {
    const product = weightOf(word) * rarity(word.stem);
    for (const commit of holders.get(word.stem) ?? []) shared.set(commit, (shared.get(commit) ?? 0) + product);
  }
  const length = Math.hypot(...words.map(weightOf));
  return Array.from(shared, ([commit, sum]) => [commit, sum / (length * Math.hypot(...commit.stems.map(rarity)))]);
}

/** A commit counts for one over its number of files, to this power. */
function countByFile(commits: PastCommit[], power: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { files } of commits) {
    for (const file of files) counts.set(file, (counts.get(file) ?? 0) + files.length ** -power);
  }
  return counts;
}
