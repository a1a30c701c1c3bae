// Reads a task once, for all that is scored from it. A report's title and its whole text are ranked apart.
import type { IndexedDocument } from '../../store/search-index.ts';
import type { CodeReader } from '../code-reader.ts';
import { ProjectText } from '../terms/files.ts';
import { type Mentions, readMentions } from './mentions.ts';
import { findSpeakers, type Speaker } from './messages.ts';
import { gatherPool, type Pool } from './pool.ts';
import { queryOf } from './report-words.ts';
import { readPlaces } from './places.ts';
import { readReport } from './report.ts';
import { bestOfEach } from './text-scores.ts';
import { compoundsOf, scoreCompounds, scoreForms } from './spellings.ts';

export interface Reading {
  mentions: Mentions;
  /** By all of the task. */
  whole: Pool;
  /** By its first line. The same pool, if it has no other. */
  title: Pool;
  /** The functions worth scoring. */
  members: IndexedDocument[];
  speakers: Map<IndexedDocument, Speaker>;
  /** The task's names of several words. */
  compounds: Map<string, number>;
  byCompounds: Map<IndexedDocument, number>;
  byForms: Map<IndexedDocument, number>;
  /** By file, its strongest speaker. */
  speakingFiles: Map<string, number>;
}

const ISSUE_TEMPLATE = /^(?:\.github\/|\.gitlab\/|docs\/)?issue_templates?[./]/i;
const MOST_BY_COMPOUNDS = 30;

export function readTask(code: CodeReader, task: string): Reading {
  const files = new ProjectText(code);
  const report = readReport(task, () => files.matching(ISSUE_TEMPLATE).map(({ text }) => text));
  const hasBody = /\S/.test(report.prose + report.samples);
  const mentions = readMentions(code, report.text, hasBody ? report.title : undefined);
  const [title = '', prose = '', samples = ''] = [report.title, report.prose, report.samples].map(
    (text) => readPlaces(code, text).rest,
  );
  const said = { ...report, title, prose, samples };
  const whole = gatherPool(code, mentions, hasBody ? queryOf(code.store, said) : { text: mentions.text });
  const inTitle = hasBody ? readMentions(code, report.title) : undefined;
  const byTitle = inTitle ? gatherPool(code, inTitle, { text: inTitle.text }) : whole;

  const speakers = findSpeakers(code, files, whole.text.documents, report);
  const compounds = compoundsOf(said);
  const byCompounds = scoreCompounds(code, whole.text, compounds);
  const holders = [...byCompounds].sort((a, b) => b[1] - a[1] || (a[0].symbol < b[0].symbol ? -1 : 1));
  const found = [
    ...whole.members,
    ...byTitle.members,
    ...[...speakers.keys()].flatMap((speaker) =>
      speaker.role === 'function'
        ? speaker
        : (whole.text.functions.get(speaker.file) ?? []).slice(0, MOST_BY_COMPOUNDS),
    ),
    ...holders.slice(0, MOST_BY_COMPOUNDS).flatMap(([holder]) => (holder.role === 'function' ? holder : [])),
  ];
  const members = [...new Set(found.flatMap(({ number }) => whole.text.documents.get(number) ?? []))];
  return {
    mentions,
    whole,
    title: byTitle.text.hits.length > 0 ? byTitle : whole,
    members,
    speakers,
    compounds,
    byCompounds,
    byForms: scoreForms(code, whole.text, members),
    speakingFiles: bestOfEach([...speakers].map(([{ file }, { strength }]) => [file, strength])),
  };
}
