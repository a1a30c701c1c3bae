import type { AgentResult, AgentStatus, CheckedPlan, Observation, PlanStep } from '../index.ts';
import { counted, someOf } from '../model/plain-text.ts';
import { nameOfId } from '../model/symbols.ts';
import { place, section, shortTable, table } from './layout.ts';
import { HOW_TO_SEE_ALL, limitOf, shortList, withHint } from './limits.ts';
import { renderOutOfSight } from './out-of-sight.ts';
import { oneLine, style } from './terminal.ts';

const LISTED_ROWS = 15;
const NAMES_SHOWN = 5;
/** A check's detail may name every file of a change. */
const LONGEST_DETAIL = 500;

export function renderAgentResult(result: AgentResult, verbose: boolean | undefined): string[] {
  const { observe, constrain, plan, verify } = result;
  const limit = limitOf(verbose, LISTED_ROWS);
  if (!plan) return renderAnswer(observe, verbose);
  const list = (heading: string, rows: string[][]): string[] => section(heading, shortTable(rows, limit));
  const checks = (verify?.checks ?? []).map(({ name, status, detail }) => {
    const isLong = detail.length > limitOf(verbose, LONGEST_DETAIL);
    const shown = isLong ? `${detail.slice(0, LONGEST_DETAIL)}…${HOW_TO_SEE_ALL}` : detail;
    return [name, status === 'passed' ? status : style.caution(status.replace('_', ' ')), style.dim(shown)];
  });
  return [
    style.bold(oneLine(plan.summary)),
    ...list(counted(plan.steps.length, 'step'), plan.steps.map(stepCells)),
    ...plan.inspections.flatMap(({ id, source, references }) =>
      section(oneLine(id), [
        source,
        ...shortTable(
          references.map(({ file, line }) => ['used at', place(file, line)]),
          limit,
        ),
      ]),
    ),
    ...(plan.diff === '' ? [] : ['', plan.diff.replace(/\n$/, '')]),
    ...list('Outcomes that may change', outcomeRows(plan)),
    ...list(
      counted(plan.conflicts.length, 'conflict'),
      plan.conflicts.map((it) => [place(it.file, it.line), it.message]),
    ),
    ...section(
      'Impact',
      plan.diff === '' ? [] : withHint(table(impactRows(plan, limitOf(verbose, NAMES_SHOWN)), '  '), verbose),
    ),
    ...section('Policies kept', constrain ? [`  ${oneLine(constrain.policies.join(', '))}`] : []),
    ...section('Checks', table(checks, '  ')),
    '',
    ...(plan.savedTo === undefined ? [] : [`The plan is in ${oneLine(plan.savedTo)}, which --plan replays.`]),
    closingLine(result, plan),
  ];
}

export function renderAgentStatus({ policies, testCommand, transactions }: AgentStatus, verbose?: boolean): string[] {
  const linesOf = ({ id, status, appliedAt, summary, files }: AgentStatus['transactions'][number]): string[] => [
    `  ${id}  ${status}  ${style.dim(appliedAt)}  ${oneLine(summary)}`,
    ...shortTable(
      files.map((file) => [file]),
      limitOf(verbose, NAMES_SHOWN),
      '    ',
    ),
  ];
  const rows = shortList(transactions, limitOf(verbose, LISTED_ROWS), (shown) => shown.flatMap(linesOf));
  return [
    ...table([
      ['Policies', policies.join(', ')],
      ['Tests', testCommand ?? style.caution('none would be run')],
    ]),
    ...(rows.length > 0
      ? section(`${counted(transactions.length, 'change')}, newest first`, rows)
      : ['', 'No changes yet.']),
  ];
}

function renderAnswer(
  { intent, symbols, references, unresolved, outOfSight }: Observation,
  verbose: boolean | undefined,
): string[] {
  const limit = limitOf(verbose, LISTED_ROWS);
  const firstSites = new Map(references.toReversed().map((site) => [site.from, site]));
  const isCalls = intent.kind === 'callers' || intent.kind === 'callees';
  const rows = symbols.map(({ id, name, kind, file, startLine }) => {
    const site = intent.kind === 'callers' ? firstSites.get(id) : undefined;
    return [name, style.dim(kind), place(file, site?.line ?? startLine)];
  });
  const uses = isCalls
    ? []
    : references.map(({ from, file, line }) => [from.slice(file.length + 2), place(file, line)]);
  const doubts = unresolved.map(({ file, line, message }) => [message, place(file, line)]);
  return [
    style.bold(oneLine(answerHeading(intent, symbols.length))),
    ...shortTable(rows, limitOf(verbose)),
    ...section(counted(uses.length, 'use'), shortTable(uses, limit)),
    ...section(`${counted(doubts.length, 'unresolved call')}, which may belong here`, shortTable(doubts, limit)),
    ...renderOutOfSight(outOfSight, verbose),
  ];
}

function answerHeading(intent: Observation['intent'], amount: number): string {
  if (intent.kind === 'callers') return `${counted(amount, 'caller')} of ${intent.symbol}`;
  if (intent.kind === 'callees') return `${counted(amount, 'function')} called by ${intent.symbol}`;
  if (intent.kind === 'all') return counted(amount, intent.of === 'classes' ? 'class' : 'function', intent.of);
  const wanted = 'words' in intent ? intent.words : 'symbol' in intent ? intent.symbol : '';
  return `${counted(amount, 'match', 'matches')} for "${wanted}"`;
}

function stepCells(step: PlanStep): string[] {
  const override = ('force' in step && step.force && 'forced') || ('breaking' in step && step.breaking && 'breaking');
  const forced = override ? style.caution(` (${override})`) : '';
  return [step.op, `${'file' in step ? step.file : step.symbol}${resultOf(step)}${forced}`];
}

function resultOf(step: PlanStep): string {
  if (step.op === 'signature') return ` to (${step.parameters.join(', ')})`;
  if (step.op === 'extract') return `:${step.startLine}-${step.endLine} as ${step.name}`;
  return 'to' in step ? ` to ${step.to}` : '';
}

function outcomeRows({ outcomeChanges = [] }: CheckedPlan): string[][] {
  return outcomeChanges.flatMap(({ entry, gains = [], loses = [] }) => [
    ...gains.map((outcome) => [entry, 'gains', outcome]),
    ...loses.map((outcome) => [entry, 'loses', outcome]),
  ]);
}

function impactRows({ impact }: CheckedPlan, limit: number): string[][] {
  const row = (noun: string, items: string[]): string[] => [counted(items.length, noun), someOf(items, limit)];
  const names = impact.symbols.map((id) => nameOfId(id));
  return [
    row('file', impact.files),
    row('symbol', names),
    row('entry point', impact.entryPoints),
    row('test file', impact.tests),
  ];
}

function closingLine({ status, commit }: AgentResult, { rollback }: CheckedPlan): string {
  if (status === 'unchanged') return 'There is nothing to change.';
  const files = counted(rollback.length, 'file');
  if (!commit)
    return `Nothing was written. \`agent run\` would change ${files}, and take it all back if a check fails.`;
  const git = commit.gitCommit === undefined ? '' : ` Committed to git as ${commit.gitCommit.slice(0, 10)}.`;
  return `Changed ${files} as ${commit.transaction.id}, which \`undo\` reverts.${git}`;
}
