// Measures what speaks for a function beside its words. `weights.ts` says what each cue is and how much it counts.
import { wordsOf } from '../../model/words.ts';
import type { IndexedDocument } from '../../store/search-index.ts';
import type { Reading } from './reading.ts';
import type { Cues } from './weights.ts';

/** Only near the root: an application may well have a feature in `src/features/docs/`. */
const ASIDE =
  /^(?:(?:packages|apps)\/[^/]+\/)?(example|demo|sample|doc|bench|benchmark|storybook|playground|script|vendor|third[-_]party)s?\/|[./](stor)ies[./]/i;

export function cuesOf(reading: Reading, document: IndexedDocument): Cues {
  const { file } = document;
  const { title, whole } = reading;
  const isReport = title !== whole;
  const id = /([^/.]+-[^/.]+)(?:\/index)?\.[^/]+$/.exec(file)?.[1] ?? '';
  const aside = ASIDE.exec(file)?.slice(1).find(Boolean)?.toLowerCase();
  return {
    says: reading.speakers.get(document)?.strength ?? 0,
    fileSays: reading.speakingFiles.get(file) ?? 0,
    fileNamed: Number(reading.mentions.files.has(file)),
    fileIsId: reading.mentions.text.includes(id) ? (reading.compounds.get(wordsOf(id).join(' ')) ?? 0) : 0,
    compounds: Math.log1p(reading.byCompounds.get(document) ?? 0),
    forms: reading.byForms.get(document) ?? 0,
    isAside: Number(isReport && aside !== undefined && !title.text.words.some(({ text }) => text.startsWith(aside))),
  };
}
