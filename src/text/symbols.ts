import type { Contract, FoundSymbols, Parameter, SearchResults, SymbolDetails } from '../index.ts';
import { place, shortTable, table } from './layout.ts';
import { limitOf, LINES_SHOWN, someLines } from './limits.ts';
import { oneLine, style } from './terminal.ts';
import { renderCallees, renderCallers } from './calls.ts';

export function renderFound({ symbols, suggestions }: FoundSymbols, verbose: boolean | undefined): string[] {
  if (symbols.length > 0) {
    const rows = symbols.map(({ name, kind, file, startLine }) => [name, style.dim(kind), place(file, startLine)]);
    return shortTable(rows, limitOf(verbose), '');
  }
  if (suggestions.length === 0) return ['Nothing matches.'];
  return ['Nothing matches. Did you mean:', ...suggestions.map((id) => `  ${oneLine(id)}`)];
}

export function renderHits({ hits }: SearchResults): string[] {
  if (hits.length === 0) return ['Nothing matches.'];
  return table(
    hits.map((hit) => [hit.name, style.dim(hit.kind), place(hit.file, hit.line ?? hit.startLine), hit.text ?? '']),
  );
}

export function renderDetails(details: SymbolDetails, verbose: boolean | undefined): string[] {
  const { symbol, contract, description, source, incoming, outgoing } = details;
  const origin = description && description.source !== 'doc' ? ` ${style.dim(`(${description.source})`)}` : '';
  const summary = [
    ...labelled('IN', contract ? someLines(describeParameters(contract.parameters), limitOf(verbose), '') : []),
    ...labelled('DO', description ? (description.text + origin).split(/\r?\n/) : []),
    ...labelled('OUT', contract ? describeResult(contract) : []),
  ];
  const width = String(symbol.endLine).length;
  const numbered = source
    .split('\n')
    .map((line, offset) => `${style.dim(String(symbol.startLine + offset).padStart(width))}  ${line}`.trimEnd());
  const isData = ['interface', 'type', 'enum', 'namespace', 'variable', 'field'].includes(symbol.kind);
  return [
    `${style.bold(oneLine(symbol.id))}  ${symbol.kind}  ${place(symbol.file, symbol.startLine)}`,
    ...(summary.length > 0 ? ['', ...summary] : []),
    '',
    ...someLines(numbered, limitOf(verbose, LINES_SHOWN), ' '.repeat(width + 2)),
    ...(isData && incoming.callers.length + incoming.outOfSight.length === 0 ? [] : renderCallers(incoming, verbose)),
    ...(isData && outgoing.callees.length === 0 ? [] : renderCallees(outgoing, verbose)),
  ];
}

function labelled(label: string, lines: string[]): string[] {
  return lines.map((line, index) => `${style.bold((index === 0 ? label : '').padEnd(3))}  ${line}`.trimEnd());
}

function describeParameters(parameters: Parameter[]): string[] {
  if (parameters.length === 0) return ['nothing'];
  return table(
    parameters.map(({ name, type, optional, rest, default: value, doc }) => {
      const mark = optional && !rest && value === undefined ? '?' : '';
      const written = `${rest ? '...' : ''}${name}${mark}${type ? `: ${type}` : ''}${value ? ` = ${value}` : ''}`;
      return [written, style.dim(doc ?? '')];
    }),
  );
}

function describeResult({ returnType, returnDoc, async, throws }: Contract): string[] {
  const returned = table([[returnType ?? (async ? 'Promise' : 'unknown'), style.dim(returnDoc ?? '')]]);
  return throws.length > 0 ? [...returned, `throws ${throws.join(', ')}`] : returned;
}
