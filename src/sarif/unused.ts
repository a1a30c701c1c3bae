import type { OutOfSight } from '../model/sight.ts';
import { type CodeSymbol, outermost, type SymbolId } from '../model/symbols.ts';
import { quote, type Report, type Result, type Rule } from './report.ts';

interface Unused {
  unused: CodeSymbol[];
  uncertain: (CodeSymbol & { reason: string })[];
  outOfSight: OutOfSight[];
  onlyInTests?: SymbolId[];
}

const RULES = {
  unused_code: {
    title: 'Unused code',
    description: 'Nothing that runs uses this code. A file or a class stands for all that is in it.',
    help: 'Remove it with `chain-map delete`. If something outside the project runs it, name it with `--entry`.',
    level: 'warning',
  },
  possibly_unused: {
    title: 'Code with no known use',
    description: 'No use of this code was found, but one may be out of sight.',
    help: 'Do not delete it on this evidence alone. The message says what may use it.',
    level: 'note',
  },
} satisfies Record<string, Rule>;

export function unusedReport({ unused, uncertain, outOfSight, onlyInTests }: Unused): Report {
  const tested = new Set(onlyInTests);
  const results = [
    ...outermost(unused).map((it) =>
      resultOf('unused_code', it, tested.has(it.id) ? 'is used only by tests or stories' : 'is not used'),
    ),
    ...uncertain.map((it) =>
      resultOf('possibly_unused', it, 'may be unused', `No use is known, but there is a doubt: ${quote(it.reason)}`),
    ),
  ];
  return { category: onlyInTests ? 'unused-production' : 'unused', rules: RULES, results, outOfSight };
}

function resultOf(rule: keyof typeof RULES, symbol: CodeSymbol, verdict: string, ...details: string[]): Result {
  const { name, kind, file, startLine: line } = symbol;
  const what = kind === 'module' ? `The file ${quote(file)}` : `The ${kind} ${quote(name)}`;
  return {
    rule,
    level: RULES[rule].level,
    sentences: [`${what} ${verdict}`, ...details],
    place: { file, line },
    related: [],
    identity: [symbol.id],
    isUncertain: rule === 'possibly_unused',
  };
}
