import type { Declaration } from '../model/chains.ts';
import type { ContextFunction, Gap, WorkingContext } from '../model/context.ts';
import type { CodeSymbol, SymbolId } from '../model/symbols.ts';
import { formatPicked } from './companions/markdown.ts';
import { codeBlock, codeSpan, counted, escapeMarkdown, listSome, oneLine } from './text.ts';

const LONGEST_TITLE = 100;
const THROWS_OWN_ERROR = /, throws (?!(Type|Range)?Error\b)/;
const LONGEST_EFFECTS = 100;
const LONGEST_GAP = 200;
const MOST_GAP_LINES = 8;
const TOKENS_PER_GAP_LINE = 500;

type Names = ReadonlyMap<SymbolId, string>;

export function formatContextAsMarkdown(context: WorkingContext): string {
  if (context.picked) return formatPicked(context);
  const names = new Map(context.chain.map((fn) => [fn.id, fn.name]));
  const isShown = (fn: ContextFunction): boolean => (fn.source ?? fn.excerpt) !== undefined;
  const rows = formatRows(
    context.chain.filter((fn) => !isShown(fn)),
    names,
  );
  return [
    `# Context: ${escapeMarkdown(oneLine(context.operation, LONGEST_TITLE))}`,
    summary(context),
    ...section(
      'Source',
      context.chain.filter(isShown).map((fn, index, all) => formatSource(fn, names, all[index - 1]?.file === fn.file)),
      '\n\n',
    ),
    ...section('Types and values', context.declarations.map(formatDeclaration), '\n\n'),
    ...section('Other functions: line, name(IN): OUT', rows, '\n\n'),
    ...section('Gaps', gapLines(context, names), '\n'),
    ...section('Left out', cutLines(context), '\n'),
  ].join('\n\n');
}

function section(heading: string, parts: string[], separator: string): string[] {
  return parts.length === 0 ? [] : [`## ${heading}`, parts.join(separator)];
}

function summary({ entryPoint, chain, cut, declarations }: WorkingContext): string {
  if (chain.length === 0 || !entryPoint) {
    if (cut.count > 0) return 'The budget is too small for any function.';
    return declarations.length > 0 ? 'No function matches this task.' : 'Nothing in the project matches this task.';
  }
  const whole = chain.filter((fn) => fn.source !== undefined).length;
  const start = `Start at ${codeSpan(entryPoint.name)} in ${codeSpan(entryPoint.file)}.`;
  return `${start} ${counted(chain.length, 'function')}, ${whole} shown whole; callers come before callees.`;
}

/** The source says what a row would, so only what it cannot say is added. */
export function formatSource(fn: ContextFunction, names: Names, isSameFile = false): string {
  const notes = [
    `Why: ${escapeMarkdown(fn.reason)}.`,
    ...formatDoubts(fn, names),
    ...(fn.excerpt !== undefined ? [`Only part is shown. IN ${codeSpan(fn.in)} OUT ${codeSpan(fn.out)}`] : []),
    ...(fn.excerpt === undefined && THROWS_OWN_ERROR.test(fn.out) ? [`OUT ${codeSpan(fn.out)}`] : []),
    ...(fn.doSource === 'static' ? [] : formatDo(fn.do, fn)),
  ];
  const where = isSameFile ? `same file, ${linesOf(fn)}` : place(fn);
  return `### ${codeSpan(fn.name)} ${where}\n${notes.join(' ')}\n${codeBlock(fn.source ?? fn.excerpt ?? '', fn.file)}`;
}

/** Rows are the cheap way to be in a context, so what those of one file share is said once, above them. */
function formatRows(rows: ContextFunction[], names: Names): string[] {
  const groups = new Map<string, ContextFunction[]>();
  for (const fn of rows) {
    const heading = formatRowHeading(fn);
    groups.set(heading, [...(groups.get(heading) ?? []), fn]);
  }
  return [...groups].map(([heading, group]) => {
    const ordered = group.toSorted((a, b) => a.startLine - b.startLine);
    const why = (fn: ContextFunction): string => ` — ${escapeMarkdown(fn.reason)}`;
    const reasons = ordered.map(why);
    const count = (reason: string): number => reasons.filter((other) => other === reason).length;
    const [usual] = reasons.toSorted((a, b) => count(b) - count(a));
    const lines = ordered.map((fn) => formatRow(fn, names, why(fn) === usual ? '' : why(fn)));
    return [heading + usual, ...lines].join('\n');
  });
}

export function formatRowHeading(fn: ContextFunction): string {
  return codeSpan(fn.file) + (ownerOf(fn) === '' ? '' : ` ${codeSpan(ownerOf(fn))}`);
}

export function formatRow(fn: ContextFunction, names: Names, why = ''): string {
  const name = fn.name.slice(ownerOf(fn) === '' ? 0 : ownerOf(fn).length + 1);
  const action = fn.doSource === 'static' ? (fn.effects ?? []).join(', ') : fn.do;
  return [
    `- ${fn.startLine} ${codeSpan(`${name}${fn.in}: ${fn.out}`)}${why}`,
    ...formatDo(oneLine(action, fn.doSource === 'static' ? LONGEST_EFFECTS : Infinity), fn),
    ...(fn.isBrief ? [] : formatDoubts(fn, names)),
  ].join(' ');
}

function ownerOf({ name }: ContextFunction): string {
  return /^([\p{ID_Continue}$]+)\./u.exec(name)?.[1] ?? '';
}

export function formatDeclaration(declaration: Declaration): string {
  return `${place(declaration)}\n${codeBlock(declaration.source, declaration.file)}`;
}

function formatDo(action: string, { doSource, isBrief }: ContextFunction): string[] {
  if (action === '' || isBrief) return [];
  return [`DO${doSource === 'doc' ? '' : ` (${escapeMarkdown(doSource)})`}: ${escapeMarkdown(action)}`];
}

function formatDoubts({ uncertainCalls = {} }: ContextFunction, names: Names): string[] {
  const calls = Object.entries(uncertainCalls).map(([id, doubt]) => `${codeSpan(names.get(id) ?? id)} (${doubt})`);
  return calls.length > 0 ? [`May call ${listSome(calls, 2)}.`] : [];
}

function place(symbol: CodeSymbol): string {
  return codeSpan(`${symbol.file}:${linesOf(symbol)}`);
}

function linesOf({ startLine, endLine }: CodeSymbol): string {
  return endLine > startLine ? `${startLine}-${endLine}` : String(startLine);
}

/** Functions with the same gap share a line, and unresolved calls, the commonest kind, share one between them. */
function gapLines({ gaps, budget, unresolvedCalls }: WorkingContext, names: Names): string[] {
  const nameOf = (gap: Gap): string => codeSpan(names.get(gap.nodeId) ?? gap.nodeId);
  const isUnresolved = (gap: Gap): boolean => gap.type === 'unresolved_call';
  const groups = new Map<string, Gap[]>();
  for (const gap of gaps.filter((each) => !isUnresolved(each))) {
    const text = escapeMarkdown(oneLine(gap.description, LONGEST_GAP)) + (gap.severity === 'error' ? ' (error)' : '');
    groups.set(text, [...(groups.get(text) ?? []), gap]);
  }
  const limit = Math.min(MOST_GAP_LINES, Math.ceil(budget / TOKENS_PER_GAP_LINE));
  const lines = [...groups].slice(0, limit).map(([text, group]) => `- ${listSome(group.map(nameOf), 3)}: ${text}`);
  if (groups.size > limit) lines.push(`- ${counted(groups.size - limit, 'more gap')}, listed in the JSON output`);

  const unresolved = gaps.filter(isUnresolved).map(nameOf);
  if (unresolved.length > 0) {
    const count = unresolvedCalls > 0 ? ` (${counted(unresolvedCalls, 'unresolved call')} in this context)` : '';
    lines.push(`- ${listSome(unresolved)}: may run code that is not listed${count}`);
  }
  return lines;
}

function cutLines({ cut }: WorkingContext): string[] {
  if (cut.count === 0) return [];
  const first = cut.names.length > 0 ? `, first ${cut.names.map(codeSpan).join(', ')}` : '';
  return [`${counted(cut.count, 'more function')} did not fit${first}.`];
}
