import type { BehaviourDiff } from '../index.ts';
import { checkSummary, codeSummary, headline, type Statement, statementsByHeading } from '../model/diff-sentences.ts';
import { place, section, shortTable } from './layout.ts';
import { limitOf, restNote, shortList, someLines, withHint } from './limits.ts';
import { oneLine, style } from './terminal.ts';

const NAMES_SHOWN = 4;
const STATEMENTS_SHOWN = 20;
const DETAILS_SHOWN = 12;
const ROWS_SHOWN = 8;

export function renderDiff(diff: BehaviourDiff, verbose: boolean): string[] {
  const wording = { code: oneLine, limit: limitOf(verbose, NAMES_SHOWN) };
  const rows = limitOf(verbose, ROWS_SHOWN);
  const { entries, tests } = diff.affected;
  const entryRows = entries.map(({ label, file, line }) => [label, place(file, line)]);
  const testRows = tests.map((file) => [file]);
  const paragraph = (text: string | undefined): string[] => (text === undefined ? [] : ['', text]);
  const warningOf = (text: string): string => style.caution(`warning: ${oneLine(text)}`);
  const lines = [
    headline(diff, wording),
    ...shortList(diff.warnings, rows, (shown) => shown.map(warningOf), ''),
    ...statementsByHeading(diff, wording).flatMap(([heading, statements]) =>
      section(heading, someStatements(statements, verbose)),
    ),
    ...paragraph(codeSummary(diff)),
    ...section('Entry points affected', shortTable(entryRows, rows)),
    ...section('Tests affected', shortTable(testRows, rows)),
    ...paragraph(checkSummary(diff, wording)),
  ];
  return withHint(lines, verbose);
}

/** Those that fail the check have room of their own, so that others never hide them. */
function someStatements(statements: Statement[], verbose: boolean): string[] {
  const failing = new Set(statements.filter(({ fails }) => fails).slice(0, limitOf(verbose)));
  const shown = statements.filter((it, index) => failing.has(it) || index < limitOf(verbose, STATEMENTS_SHOWN));
  const lines = shown.flatMap(({ text, place: at, details, fails }) => [
    `  ${fails ? style.caution('FAIL ') : ''}${text}  ${place(at.file, at.line)}`,
    ...someLines(details, limitOf(verbose, DETAILS_SHOWN), '').map((detail) => `    ${detail}`),
  ]);
  const rest = statements.length - shown.length;
  return rest === 0 ? lines : [...lines, style.dim(`  ${restNote(rest)}`)];
}
