import type {
  BasicBlock,
  ControlFlow,
  ControlFlowDominators,
  ControlFlowLoops,
  ControlFlowPaths,
  ControlFlowView,
  ControlPath,
  NaturalLoop,
} from '../model/control-flow.ts';
import { counted, grouped, someOf } from '../model/plain-text.ts';
import { place, section } from './layout.ts';
import { limitOf, LINES_SHOWN, shortList, someLines, withHint } from './limits.ts';
import { oneLine, style } from './terminal.ts';

/** A long function's dominator tree is as deep as the function is long. */
const DEEPEST_INDENT = 30;
const PATHS_SHOWN = 20;

/** `pathLimit` is how many paths the user asked for. */
export function renderControlFlow(view: ControlFlowView, verbose: boolean, pathLimit = PATHS_SHOWN): string[] {
  const { symbol, complexity, blocks, unreachable } = view;
  const size = counted(blocks.filter(({ kind }) => kind === 'code').length, 'block');
  const dead = unreachable.length > 0 ? `, ${style.caution(`${unreachable.length} unreachable`)}` : '';
  return [
    `${style.bold(oneLine(symbol.name))}  ${place(symbol.file, symbol.startLine)}`,
    `Complexity ${complexity}, ${size}${dead}`,
    ...('paths' in view ? pathLines(view, limitOf(verbose, pathLimit), verbose) : detailsOf(view, verbose)),
  ];
}

function detailsOf(view: ControlFlowView, verbose: boolean): string[] {
  if ('loops' in view) return loopLines(view, verbose);
  return someLines('dominators' in view ? dominatorLines(view) : blockLines(view), limitOf(verbose, LINES_SHOWN));
}

function nameOf({ blocks }: ControlFlow, id: number): string {
  const kind = blocks[id]?.kind ?? 'code';
  return kind === 'code' ? `B${id}` : kind.replace('_', ' ');
}

function stepText({ kind, text }: BasicBlock['steps'][number]): string {
  return `${oneLine(text)}${kind === 'test' ? ' ?' : ''}`;
}

/** A block's name and first step. */
function summaryOf(flow: ControlFlow, id: number): string {
  const first = flow.blocks[id]?.steps[0];
  return first ? `B${id}  ${style.dim(`line ${first.line}`)}  ${stepText(first)}` : nameOf(flow, id);
}

function blockLines(flow: ControlFlow): string[] {
  const ways = flow.blocks.map((): string[] => []);
  for (const { from, to, kind } of flow.edges)
    ways[from]?.push(`${kind === 'next' ? '' : `${kind} `}→ ${nameOf(flow, to)}`);
  const dead = new Set(flow.unreachable);
  const width = String(flow.symbol.endLine).length;
  const lines = flow.blocks
    .filter(({ kind }) => kind === 'code')
    .flatMap(({ id, steps }) => [
      `${style.bold(`B${id}`)}${dead.has(id) ? `  ${style.caution('unreachable')}` : ''}`,
      ...steps.map((step) => `  ${style.dim(String(step.line).padStart(width))}  ${stepText(step)}`),
      ...(ways[id]?.length ? [`  ${' '.repeat(width)}  ${ways[id].join(', ')}`] : []),
    ]);
  return lines.length > 0 ? ['', ...lines] : [];
}

function pathLines(view: ControlFlowPaths, limit: number, verbose: boolean): string[] {
  if (view.paths.length === 0) return ['', 'No path matches.'];
  const lines = shortList(view.paths, limit, (shown) =>
    shown.flatMap((path) => [`  ${path.id}  ${path.kind}`, ...turnsOf(view, path, limitOf(verbose))]),
  );
  const rest = view.truncated ? [style.dim('  and more; raise --limit to see them')] : [];
  return section(counted(view.paths.length, 'path'), withHint([...lines, ...rest], verbose));
}

/** The blocks of a path, then what decides it. */
function turnsOf(flow: ControlFlow, { blocks, edges }: ControlPath, limit: number): string[] {
  const turns = edges.flatMap((kind, position) => {
    const steps = flow.blocks[blocks[position] ?? 0]?.steps ?? [];
    const [first, last] = [steps[0], steps.at(-1)];
    if (!first || !last) return [];
    if (kind === 'exception') {
      return [`exception in ${first.line === last.line ? `line ${last.line}` : `lines ${first.line}-${last.line}`}`];
    }
    if (last.kind === 'test') return [`line ${last.line}: ${stepText(last)} ${kind}`];
    // A `finally` passes a `return` on, but is not where it was made.
    const leaves = kind === 'throw' || (kind === 'return' && /^return\b/.test(last.text));
    if (kind === 'return' && last.kind === 'suspend') return [`line ${last.line}: generator closed`];
    return leaves ? [`line ${last.line}: ${stepText(last)}`] : [];
  });
  const names = blocks.slice(0, limit).map((id) => nameOf(flow, id));
  const rest = blocks.length > limit ? [`(${grouped(blocks.length - limit)} more)`] : [];
  return [style.dim([...names, ...rest].join(' → ')), ...someLines(turns, limit, '')].map((line) => `    ${line}`);
}

function dominatorLines(view: ControlFlowDominators): string[] {
  const children = view.blocks.map((): number[] => []);
  for (const { block, immediate } of view.dominators) if (immediate !== null) children[immediate]?.push(block);
  const lines: string[] = [];
  const pending = [{ block: 0, depth: 1 }];
  for (let top = pending.pop(); top; top = pending.pop()) {
    const { block, depth } = top;
    const indent = '  '.repeat(Math.min(depth, DEEPEST_INDENT)) + (depth > DEEPEST_INDENT ? `[${depth}] ` : '');
    lines.push(indent + summaryOf(view, block));
    for (const child of children[block]?.toReversed() ?? []) pending.push({ block: child, depth: depth + 1 });
  }
  return section('Dominator tree', lines);
}

function loopLines(view: ControlFlowLoops, verbose: boolean): string[] {
  if (view.loops.length === 0) return ['', 'No loops.'];
  const names = (ids: number[]): string =>
    someOf(
      [...new Set(ids)].map((id) => nameOf(view, id)),
      limitOf(verbose),
    );
  const linesOf = ({ header, blocks, exits, depth }: NaturalLoop): string[] => {
    const leaves = exits.length > 0 ? `leaves to ${names(exits.map(({ to }) => to))}` : 'never left';
    return [summaryOf(view, header), `  blocks ${names(blocks)}; ${leaves}`].map(
      (line) => '  '.repeat(depth * 2 - 1) + line,
    );
  };
  const lines = shortList(view.loops, limitOf(verbose), (shown) => shown.flatMap(linesOf));
  return section(counted(view.loops.length, 'loop'), withHint(lines, verbose));
}
