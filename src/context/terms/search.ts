import type { TermSearch } from '../../model/terms.ts';
import type { CodeReader } from '../code-reader.ts';
import { absentFromTask, withNearest } from './absent.ts';
import { ProjectText } from './files.ts';
import { groupHits } from './group.ts';
import { parseTerms, secondReading, type Term } from './parse.ts';
import { type MatchedFile, scanFiles } from './scan.ts';

/** Every line of the project that holds one of `texts`. Identifiers of `task` are only checked for being there. */
export function searchTerms(code: CodeReader, texts: string[], task = ''): TermSearch {
  let terms = parseTerms(texts);
  const project = new ProjectText(code);
  const files = terms.length > 0 ? [...project] : [];
  let matched = scanFiles(files, terms, project.unsearched);
  const reread = terms.map((term) => (countOf(term, matched).lines === 0 && secondReading(term)) || term);
  if (reread.some((term) => !terms.includes(term))) matched = scanFiles(files, (terms = reread), project.unsearched);

  const counts = terms.map((term) => countOf(term, matched));
  const absent = [
    ...counts.filter(({ lines }) => lines === 0).map(({ term }) => term),
    ...absentFromTask(code, task, project),
  ];
  return {
    found: counts.filter(({ lines }) => lines > 0),
    absent: withNearest([...new Set(absent)], project),
    hits: groupHits(code, matched, files.length),
    unsearched: terms.length + absent.length > 0 ? [...new Set(project.unsearched)] : [],
  };
}

function countOf(term: Term, files: MatchedFile[]): TermSearch['found'][number] {
  const counts = files.map(
    ({ lines }) => lines.filter(({ matches }) => matches.some((match) => match.term === term)).length,
  );
  return {
    term: term.text,
    lines: counts.reduce((sum, count) => sum + count, 0),
    files: counts.filter(Boolean).length,
  };
}
