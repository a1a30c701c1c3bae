// A behaviour diff as a pull request comment. All text from the project is in code spans, where it cannot become a
// link, a mention or HTML.
import type { BehaviourDiff } from '../index.ts';
import { CHANGE_KINDS } from '../model/behaviour-diff.ts';
import { codeSpan, grouped } from '../model/plain-text.ts';
import { checkSummary, codeSummary, headline, type Statement, statementsByHeading } from '../model/diff-sentences.ts';
import { oneLine, plainText } from './terminal.ts';

/** Lets a workflow find its earlier comment. */
const MARKER = '<!-- chain-map diff -->';
const NAMES_SHOWN = 6;
const DETAILS_SHOWN = 12;
/** There is a list for each kind of change, and three more. With the sentences, they fit GitHub's 65,536 characters. */
const LIST_CHARACTERS = 60_000 / (CHANGE_KINDS.length + 3);
const LONGEST_SPAN = 200;

export function renderDiffMarkdown(diff: BehaviourDiff): string[] {
  const wording = { code, limit: NAMES_SHOWN };
  const { entries, tests } = diff.affected;
  const check = checkSummary(diff, wording);
  const blocks = [
    `${MARKER}\n### Behaviour diff`,
    headline(diff, wording),
    check && `**${check}**`,
    list(diff.warnings.map((warning) => `Warning: ${code(warning)}`)),
    ...statementsByHeading(diff, wording).map(([heading, statements]) => {
      const failingFirst = statements.toSorted((a, b) => Number(b.fails) - Number(a.fails));
      return `#### ${heading}\n\n${list(failingFirst.map(item))}`;
    }),
    codeSummary(diff),
    folded('Entry points affected', [...new Set(entries.map(({ label }) => code(label)))]),
    folded('Tests affected', tests.map(code)),
  ];
  return [blocks.filter(Boolean).join('\n\n')];
}

function item({ text, place, details, fails }: Statement): string {
  const head = `${fails ? '**Fails the check:** ' : ''}${text} (${code(`${place.file}:${place.line}`)})`;
  const rest = details.length > DETAILS_SHOWN ? [`and ${grouped(details.length - DETAILS_SHOWN)} more`] : [];
  return [head, ...details.slice(0, DETAILS_SHOWN), ...rest].join('\n  - ');
}

function folded(summary: string, items: string[]): string {
  return items.length === 0 ? '' : `<details><summary>${summary}</summary>\n\n${list(items)}\n\n</details>`;
}

function list(items: string[]): string {
  let room = LIST_CHARACTERS;
  const shown: string[] = [];
  for (const text of items) {
    if (text.length + 3 > room) continue;
    room -= text.length + 3;
    shown.push(text);
  }
  if (shown.length < items.length) shown.push(`and ${grouped(items.length - shown.length)} more`);
  return shown.map((text) => `- ${text}`).join('\n');
}

function code(text: string): string {
  return codeSpan(oneLine(plainText(text)), LONGEST_SPAN);
}
