import type { BehaviourDiff } from '../index.ts';
import { grouped } from '../model/plain-text.ts';
import { checkSummary, codeSummary, headline, type Statement, statementsByHeading } from '../model/diff-sentences.ts';
import { place, section, shortTable } from './layout.ts';
import { oneLine, style } from './terminal.ts';

const NAMES_SHOWN = 4;
const STATEMENTS_SHOWN = 20;
const ROWS_SHOWN = 8;

export function renderDiff(diff: BehaviourDiff, verbose: boolean): string[] {
  const wording = { code: oneLine, limit: verbose ? Infinity : NAMES_SHOWN };
  const rows = verbose ? Infinity : ROWS_SHOWN;
  const { entries, tests } = diff.affected;
  const entryRows = entries.map(({ label, file, line }) => [label, place(file, line)]);
  const testRows = tests.map((file) => [file]);
  const paragraph = (text: string | undefined): string[] => (text === undefined ? [] : ['', text]);
  return [
    headline(diff, wording),
    ...diff.warnings.map((warning) => style.caution(`warning: ${oneLine(warning)}`)),
    ...statementsByHeading(diff, wording).flatMap(([heading, statements]) =>
      section(heading, someStatements(statements, verbose ? Infinity : STATEMENTS_SHOWN)),
    ),
    ...paragraph(codeSummary(diff)),
    ...section('Entry points affected', shortTable(entryRows, rows)),
    ...section('Tests affected', shortTable(testRows, rows)),
    ...paragraph(checkSummary(diff, wording)),
  ];
}

/** One that fails the check is always shown. */
function someStatements(statements: Statement[], limit: number): string[] {
  const shown = statements.filter(({ fails }, index) => fails || index < limit);
  const lines = shown.flatMap(({ text, place: at, details, fails }) => [
    `  ${fails ? style.caution('FAIL ') : ''}${text}  ${place(at.file, at.line)}`,
    ...details.map((detail) => `    ${detail}`),
  ]);
  const rest = statements.length - shown.length;
  return rest === 0 ? lines : [...lines, style.dim(`  and ${grouped(rest)} more; --verbose lists all`)];
}
