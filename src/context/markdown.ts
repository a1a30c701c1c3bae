// Everything of one file stands under one heading, so that no path and no class name is printed twice.
import type { Declaration } from '../model/chains.ts';
import type { ContextFunction, WorkingContext } from '../model/context.ts';
import { counted } from '../model/plain-text.ts';
import type { CodeSymbol, SymbolId } from '../model/symbols.ts';
import { formatPicked } from './companions/markdown.ts';
import { hasCode } from './contract-text.ts';
import { gapLines } from './gap-lines.ts';
import { formatAbsent, formatTermLines } from './terms/report.ts';
import { codeBlock, codeSpan, escapeMarkdown, listSome, oneLine } from './text.ts';

const LONGEST_TITLE = 100;
const THROWS_OWN_ERROR = /, throws (?!(Type|Range)?Error\b)/;
const LONGEST_EFFECTS = 100;
/** Reasons that the source itself gives. */
const PLAIN_REASON = /^(matches |entry point$)/;

type Names = ReadonlyMap<SymbolId, string>;

export function formatContextAsMarkdown(context: WorkingContext): string {
  if (context.picked) return formatPicked(context);
  return [
    `# Context: ${escapeMarkdown(oneLine(context.operation, LONGEST_TITLE))}`.replace(/: $/, ''),
    summary(context),
    ...formatAbsent(context.search?.absent ?? []),
    ...formatFiles(context),
    ...section('Terms elsewhere', context.search ? formatTermLines(context.search) : []),
    ...section('Gaps', gapLines(context)),
    ...cutLines(context),
  ].join('\n\n');
}

function section(heading: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [[`## ${heading}`, ...lines].join('\n')];
}

function summary({ entryPoint, chain, cut, declarations, search }: WorkingContext): string {
  if (chain.length === 0 || !entryPoint) {
    if (cut.count > 0) return 'The budget is too small for any function.';
    const isFound = declarations.length > 0 || Boolean(search?.hits.length) || Boolean(search?.folded.length);
    return isFound ? 'No function matches this task.' : 'Nothing in the project matches this task.';
  }
  const rows = chain.some((fn) => !hasCode(fn)) ? ' A row is a function without its source: line, name(IN): OUT.' : '';
  return `Start at ${codeSpan(entryPoint.name)}.${rows}`;
}

/** The entry point comes first, then the files that have source, callers before callees. */
function formatFiles({ chain, declarations, entryPoint }: WorkingContext): string[] {
  const names = new Map(chain.map((fn) => [fn.id, fn.name]));
  const isStart = (fn: ContextFunction): boolean => fn.name === entryPoint?.name && fn.file === entryPoint.file;
  const shown = chain.filter(hasCode).sort((a, b) => Number(isStart(b)) - Number(isStart(a)));
  const rows = chain.filter((fn) => !hasCode(fn));
  return [...new Set([...shown, ...declarations, ...rows].map(({ file }) => file))].flatMap((file) => {
    const isHere = (symbol: CodeSymbol): boolean => symbol.file === file;
    const owner = commonestOwner(chain.filter(isHere));
    return section(formatFileHeading(file, owner), [
      ...shown.filter(isHere).map((fn) => formatSource(fn, names, owner)),
      ...declarations.filter(isHere).map(formatDeclaration),
      ...rows
        .filter(isHere)
        .sort((a, b) => a.startLine - b.startLine)
        .map((fn) => formatRow(fn, names, owner)),
    ]);
  });
}

export function formatFileHeading(file: string, owner: string): string {
  return owner === '' ? codeSpan(file) : `${codeSpan(file)} ${codeSpan(owner)}`;
}

/** The source says what a row would, so only what it cannot say is added. */
export function formatSource(fn: ContextFunction, names: Names, owner: string): string {
  const isWhole = fn.excerpt === undefined;
  const label = isWhole ? codeSpan(nameUnder(owner, fn)) : `${contractOf(fn, owner)} (excerpts)`;
  const notes = [
    `${linesOf(fn)} ${label}${PLAIN_REASON.test(fn.reason) ? '' : why(fn)}`,
    ...formatDoubts(fn, names),
    ...(isWhole && THROWS_OWN_ERROR.test(fn.out) ? [`OUT ${codeSpan(fn.out)}`] : []),
    ...(fn.doSource === 'static' ? [] : formatDo(fn.do, fn)),
  ];
  return `${notes.join(' ')}\n${codeBlock(fn.source ?? fn.excerpt ?? '', fn.file)}`;
}

export function formatRow(fn: ContextFunction, names: Names, owner: string): string {
  const row = `- ${fn.startLine} ${contractOf(fn, owner)}`;
  if (fn.isBrief) return row;
  const action = fn.doSource === 'static' ? oneLine((fn.effects ?? []).join(', '), LONGEST_EFFECTS) : fn.do;
  return [row + why(fn), ...formatDo(action, fn), ...formatDoubts(fn, names)].join(' ');
}

export function formatDeclaration(declaration: Declaration): string {
  return `${linesOf(declaration)}\n${codeBlock(declaration.source, declaration.file)}`;
}

function contractOf(fn: ContextFunction, owner: string): string {
  const isPlain = fn.out === '' || (fn.kind === 'constructor' && fn.out === owner);
  return codeSpan(`${nameUnder(owner, fn)}${fn.in}${isPlain ? '' : `: ${fn.out}`}`);
}

function why({ reason }: ContextFunction): string {
  return ` — ${escapeMarkdown(reason)}.`;
}

/** The class, object or function that it is a member of. */
export function ownerOf({ name }: CodeSymbol): string {
  return /^([\p{ID_Continue}$]+)\./u.exec(name)?.[1] ?? '';
}

/** One member is cheaper to name in full. */
function commonestOwner(functions: ContextFunction[]): string {
  const owners = functions.map(ownerOf).filter((owner) => owner !== '');
  const count = (owner: string): number => owners.filter((other) => other === owner).length;
  const [commonest = ''] = owners.toSorted((a, b) => count(b) - count(a));
  return count(commonest) > 1 ? commonest : '';
}

/** A member of what the heading names starts with its dot. */
function nameUnder(owner: string, fn: ContextFunction): string {
  return ownerOf(fn) === owner ? fn.name.slice(owner.length) : fn.name;
}

function formatDo(action: string, { doSource, isBrief }: ContextFunction): string[] {
  if (action === '' || isBrief) return [];
  return [`DO${doSource === 'doc' ? '' : ` (${escapeMarkdown(doSource)})`}: ${escapeMarkdown(action)}`];
}

function formatDoubts({ uncertainCalls = {} }: ContextFunction, names: Names): string[] {
  const calls = Object.entries(uncertainCalls).map(([id, doubt]) => `${codeSpan(names.get(id) ?? id)} (${doubt})`);
  return calls.length > 0 ? [`May call ${listSome(calls, 2)}.`] : [];
}

function linesOf({ startLine, endLine }: CodeSymbol): string {
  return endLine > startLine ? `${startLine}-${endLine}` : String(startLine);
}

function cutLines({ cut }: WorkingContext): string[] {
  if (cut.count === 0) return [];
  const first = cut.names.length > 0 ? `, first ${cut.names.map(codeSpan).join(', ')}` : '';
  return [`Left out: ${counted(cut.count, 'more function')}${first}.`];
}
