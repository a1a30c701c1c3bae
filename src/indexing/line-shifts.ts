// Recognises the edits that linking cannot see, such as to a comment, the layout, or a number that no request meets.
import type { FileFacts } from '../model/facts.ts';
import { Load, OP, Store } from '../model/fact-fields.ts';
import { type Fact, Op } from '../model/flow-facts.ts';
import type { OrderedCode } from '../model/ordered-code.ts';
import type { LineMap } from '../store/line-mover.ts';

/** Rules write these lines for "nowhere" and "the top of the file", so they must stay where they are. */
const FIXED_LINES = [0, 1];

/**
 * Where the lines of each changed file have gone, if linking would otherwise give the same graph. The linker only copies
 * and compares lines, so it is enough that all else it reads is equal, and that lines keep their order and stay apart.
 */
export function findLineShifts(
  stored: Map<string, FileFacts>,
  changed: FileFacts[],
  codeOf: (file: FileFacts) => [before: OrderedCode | undefined, after: OrderedCode | undefined],
): Map<string, LineMap> | undefined {
  const shifts = new Map<string, LineMap>();
  for (const file of changed) {
    const old = stored.get(file.path);
    if (!old) return undefined;
    const [oldCode, code] = codeOf(file);
    const [before, after] = [linkInputOf(old, oldCode), linkInputOf(file, code)];
    const moved = before.shape === after.shape ? movedLines(before.lines, after.lines) : undefined;
    if (!moved) return undefined;
    if (moved.size > 0) shifts.set(file.path, moved);
  }
  return shifts;
}

/** Takes out what the linker is known not to read, so that a new kind of fact counts until it is listed here. */
function linkInputOf(file: FileFacts, code: OrderedCode | undefined): { shape: string; lines: number[] } {
  const lines = [...FIXED_LINES];
  const take = (line: number): number => lines.push(line);
  const withoutLine = <Item extends { line: number }>(item: Item): Item => ({ ...item, line: take(item.line) });
  const factWithoutLine = (fact: Fact): unknown[] => {
    if (fact[OP] === Op.Load) return fact.with(Load.line, take(fact[Load.line]));
    return fact[OP] === Op.Store ? fact.with(Store.line, take(fact[Store.line])) : fact;
  };
  const { names, flow } = file;
  const shape = JSON.stringify({
    ...file,
    code: code && { ...code, lines: code.lines.map((line) => take(line)) },
    mentions: undefined,
    fields: undefined,
    properties: undefined,
    surface: undefined,
    warnings: undefined,
    symbols: file.symbols.map(({ start: _start, end: _end, bodyHash: _hash, doc: _doc, docLine: _at, ...symbol }) => ({
      ...symbol,
      startLine: take(symbol.startLine),
      endLine: take(symbol.endLine),
    })),
    imports: file.imports.map(withoutLine),
    names: { ...names, references: names.references.map(([from, to, line, ...rest]) => [from, to, take(line), rest]) },
    flow: {
      ...flow,
      functions: flow.functions.map((fn) => ({
        ...fn,
        facts: fn.facts.map(factWithoutLine),
        calls: fn.calls.map(withoutLine),
      })),
    },
  });
  return { shape, lines };
}

/** Undefined if a line was split, or two were joined or swapped. */
function movedLines(before: number[], after: number[]): LineMap | undefined {
  const map = new Map(before.map((line, index) => [line, after[index] ?? line]));
  if (before.some((line, index) => map.get(line) !== after[index])) return undefined;
  const pairs = [...map].sort(([a], [b]) => a - b);
  if (pairs.some(([, line], index) => line <= (pairs[index - 1]?.[1] ?? -1))) return undefined;
  return new Map(pairs.filter(([from, to]) => from !== to));
}
