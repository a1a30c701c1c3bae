import type {
  BasicBlock,
  ControlFlow,
  ControlFlowDominators,
  ControlFlowLoops,
  ControlFlowPaths,
  ControlFlowView,
  ControlPath,
} from '../model/control-flow.ts';
import { counted } from '../model/plain-text.ts';
import { place, section } from './layout.ts';
import { oneLine, style } from './terminal.ts';

/** A long function's dominator tree is as deep as the function is long. */
const DEEPEST_INDENT = 30;

export function renderControlFlow(view: ControlFlowView): string[] {
  const { symbol, complexity, blocks, unreachable } = view;
  const size = counted(blocks.filter(({ kind }) => kind === 'code').length, 'block');
  const dead = unreachable.length > 0 ? `, ${style.caution(`${unreachable.length} unreachable`)}` : '';
  return [
    `${style.bold(oneLine(symbol.name))}  ${place(symbol.file, symbol.startLine)}`,
    `Complexity ${complexity}, ${size}${dead}`,
    ...detailsOf(view),
  ];
}

function detailsOf(view: ControlFlowView): string[] {
  if ('paths' in view) return pathLines(view);
  if ('dominators' in view) return dominatorLines(view);
  return 'loops' in view ? loopLines(view) : blockLines(view);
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

function pathLines(view: ControlFlowPaths): string[] {
  if (view.paths.length === 0) return ['', 'No path matches.'];
  const lines = view.paths.flatMap((path) => [`  ${path.id}  ${path.kind}`, ...turnsOf(view, path)]);
  const rest = view.truncated ? [style.dim('  and more; raise --limit to see them')] : [];
  return section(counted(view.paths.length, 'path'), [...lines, ...rest]);
}

/** The blocks of a path, then what decides it. */
function turnsOf(flow: ControlFlow, { blocks, edges }: ControlPath): string[] {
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
  return [style.dim(blocks.map((id) => nameOf(flow, id)).join(' → ')), ...turns].map((line) => `    ${line}`);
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

function loopLines(view: ControlFlowLoops): string[] {
  if (view.loops.length === 0) return ['', 'No loops.'];
  const names = (ids: number[]): string => [...new Set(ids)].map((id) => nameOf(view, id)).join(', ');
  const lines = view.loops.flatMap(({ header, blocks, exits, depth }) => {
    const leaves = exits.length > 0 ? `leaves to ${names(exits.map(({ to }) => to))}` : 'never left';
    return [summaryOf(view, header), `  blocks ${names(blocks)}; ${leaves}`].map(
      (line) => '  '.repeat(depth * 2 - 1) + line,
    );
  });
  return section(counted(view.loops.length, 'loop'), lines);
}
