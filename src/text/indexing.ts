import type { CallCounts, IndexReport, SkippedFile, Stats } from '../index.ts';
import { counted, grouped, someOf } from '../model/plain-text.ts';
import { section, shortTable, table } from './layout.ts';
import { limitOf, withHint } from './limits.ts';
import { style } from './terminal.ts';

const SKIPPED_NAMED = 2;
const PACKAGES_NAMED = 6;

export function renderIndexReport(report: IndexReport, verbose: boolean): string[] {
  const { updated, files, symbols, calls, skipped, durationMs } = report;
  const removed = files.removed > 0 ? `, removed ${grouped(files.removed)}` : '';
  const work = `Read ${counted(files.read, 'file')}${removed} in ${(durationMs / 1000).toFixed(1)} s.`;
  const skippedRows = verbose ? skipped.map(({ path, reason }) => [path, reason]) : rowsByReason(skipped);
  return [
    `${updated ? work : 'Up to date.'} The index holds ${counted(files.total, 'file')} and ${counted(symbols, 'symbol')}.`,
    files.total === 0 ? 'No TypeScript or JavaScript source was found.' : `Calls: ${describeCalls(calls)}.`,
    ...section(`Skipped ${grouped(skipped.length)}`, withHint(shortTable(skippedRows, limitOf(verbose)), verbose)),
  ];
}

export function renderStats(stats: Stats): string[] {
  const { files, testFiles, skippedFiles, packages } = stats;
  const named = packages.slice(0, PACKAGES_NAMED).map(({ name }) => name);
  const rest = packages.length > named.length ? ', …' : '';
  const rows: [label: string, amount: number, note?: string][] = [
    ['Files', files, `${grouped(testFiles)} of them tests; ${grouped(skippedFiles)} skipped`],
    ['Symbols', stats.symbols],
    [
      'Functions',
      stats.functions,
      stats.unannotated > 0 ? `${grouped(stats.unannotated)} that \`annotate\` would describe` : '',
    ],
    ['Edges', stats.edges],
    ['Calls', totalCalls(stats.calls), describeCalls(stats.calls)],
    ['Packages', packages.length, named.join(', ') + rest],
    ['Frameworks', stats.frameworks.length, stats.frameworks.join(', ')],
    ['Entry points', stats.entryPoints],
    ['Outcomes', stats.outcomes],
    ['Chains', stats.chains, stats.staleChains > 0 ? `${grouped(stats.staleChains)} stale` : ''],
    ['Warnings', stats.warnings, stats.warnings > 0 ? '`chain-map index` lists them' : ''],
  ];
  const width = Math.max(...rows.map(([, amount]) => grouped(amount).length));
  return table(rows.map(([label, amount, note]) => [label, grouped(amount).padStart(width), style.dim(note ?? '')]));
}

function totalCalls({ project, library, builtIn, unresolved }: CallCounts): number {
  return project + library + builtIn + unresolved;
}

function describeCalls(calls: CallCounts): string {
  const total = totalCalls(calls);
  if (total === 0) return 'none outside tests';
  // Rounded down, so that 100% means all.
  const percent = Math.floor((1000 * (total - calls.unresolved)) / total) / 10;
  const parts = `${grouped(calls.project)} in the project, ${grouped(calls.library)} to libraries, ${grouped(calls.builtIn)} built in`;
  return `${percent}% resolved (${parts}), ${grouped(calls.unresolved)} unresolved`;
}

function rowsByReason(skipped: SkippedFile[]): string[][] {
  const reasons = [...new Set(skipped.map((file) => file.reason))].sort();
  return reasons.map((reason) => {
    const paths = skipped.filter((file) => file.reason === reason).map((file) => file.path);
    return [reason, someOf(paths, SKIPPED_NAMED)];
  });
}
