// Blocks under construction, and where a jump or an exception goes from the code being read.
import type * as ts from 'typescript/ast';
import type { BlockEdgeKind, BlockStep } from '../../model/control-flow.ts';
import { translationOf } from '../components/translation.ts';
import { lineAt, oneLine, shorten, startOf } from '../symbols/syntax.ts';

const STEP_LENGTH = 80;
/** A `finally` inside a `finally` multiplies the copies of its code. */
const MAX_BLOCKS = 200_000;

export interface Draft {
  steps: BlockStep[];
  edges: Map<BlockEdgeKind, Draft>;
  /** Known by the time a block is entered, since only a loop's own body jumps backwards. */
  isReached: boolean;
  guard?: Guard;
}

/** The code that a `catch` or a `finally` watches over. */
export interface Guard {
  outer: Guard | undefined;
  /** Where an exception goes. */
  handler: Draft;
  /** A `finally` has these: where its copy starts, for each jump that passes through it. */
  detours?: Map<Jump, Draft>;
}

export interface Jump {
  kind: 'break' | 'continue' | 'return';
  target: Draft;
  /** The guard around the target. */
  guard: Guard | undefined;
}

/** A loop, a `switch` or a labelled statement. */
export interface JumpScope {
  labels: string[];
  /** A `break` that names no label may leave it. */
  isBreakable: boolean;
  break: Jump;
  continue?: Jump;
}

export function newBlock(): Draft {
  return { steps: [], edges: new Map(), isReached: false };
}

export class Builder {
  readonly entry: Draft = { ...newBlock(), isReached: true };
  readonly exit = newBlock();
  readonly errorExit = newBlock();
  readonly returning: Jump = { kind: 'return', target: this.exit, guard: undefined };
  /** In the order they were entered, so that only the edges back to a loop's header point backwards. */
  readonly code: Draft[] = [];
  readonly scopes: JumpScope[] = [];
  guard: Guard | undefined;
  current = this.entry;

  step(kind: BlockStep['kind'], node: ts.Node, text = asWritten(node)): void {
    this.current.steps.push({
      kind,
      line: lineAt(node.getSourceFile(), startOf(node)),
      text: shorten(text, STEP_LENGTH),
    });
  }

  link(kind: BlockEdgeKind, target: Draft): void {
    this.current.edges.set(kind, target);
    target.isReached ||= this.current.isReached;
  }

  enter(block: Draft): void {
    if (this.code.push(block) > MAX_BLOCKS) throw new RangeError('Too many blocks');
    block.guard = this.guard;
    this.current = block;
  }

  /** Ends the current block and carries on in another. */
  advance(block = newBlock(), kind: BlockEdgeKind = 'next'): Draft {
    this.link(kind, block);
    this.enter(block);
    return block;
  }

  /** Outside a `try` nearly every block could throw, and an edge for each would say nothing. */
  mayThrow(): void {
    if (this.guard) this.link('exception', this.guard.handler);
  }

  raise(kind: 'throw' | 'rethrow'): void {
    this.link(kind, this.guard?.handler ?? this.errorExit);
  }

  jumpTo(kind: Jump['kind'], target: Draft): Jump {
    return { kind, target, guard: this.guard };
  }

  jump(jump: Jump): void {
    const detours = this.detoursOf(jump);
    const target = detours ? (detours.get(jump) ?? newBlock()) : jump.target;
    detours?.set(jump, target);
    this.link(jump.kind, target);
  }

  /** Of the first `finally` that a jump from here has to pass through. */
  detoursOf(jump: Jump): Guard['detours'] {
    for (let guard = this.guard; guard && guard !== jump.guard; guard = guard.outer) {
      if (guard.detours) return guard.detours;
    }
    return undefined;
  }

  within(scope: JumpScope, read: () => void): void {
    this.scopes.push(scope);
    read();
    this.scopes.pop();
  }
}

/** What a translation has changed is shown as the line that it stands on. */
function asWritten(node: ts.Node): string {
  const translation = translationOf(node.getSourceFile());
  const start = startOf(node);
  if (!translation || translation.originalSpans({ start, end: node.end }).length > 0) return oneLine(node);
  const line = translation.lineAt(translation.originalOffset(start));
  return (
    translation.original
      .split(/\r\n?|\n/, line)
      .at(-1)
      ?.trim() ?? ''
  );
}
