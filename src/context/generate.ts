import type { Chain, ChainNode } from '../model/chains.ts';
import type { Review, WorkingContext } from '../model/context.ts';
import { ChainMapError } from '../model/errors.ts';
import type { OutOfSight } from '../model/sight.ts';
import type { CodeSymbol, SymbolId } from '../model/symbols.ts';
import { hasCode, signatureOf, toContextFunction } from './contract-text.ts';
import { layOut } from './layout.ts';
import { formatContextAsMarkdown } from './markdown.ts';
import { byFile, callersFirst } from './order.ts';
import { errorsFirst } from './revise.ts';
import { choosePicks, type Pick } from './select.ts';
import { reportBesideContext } from './terms/beside-context.ts';
import { oneLine } from './text.ts';

export const DEFAULT_BUDGET = 8000;
const CHARS_PER_TOKEN = 4;
/** Room for the title and for saying that nothing else fits. */
const SMALLEST_BUDGET = 200;
const TOKENS_PER_CUT_NAME = 2500;
const MOST_CUT_NAMES = 8;

export function requireBudget(budget: number): void {
  if (Number.isSafeInteger(budget) && budget >= SMALLEST_BUDGET) return;
  throw new ChainMapError(
    'invalid_argument',
    `The budget must be a whole number of tokens, ${SMALLEST_BUDGET} or more.`,
  );
}

/** Selects what fits in `budget` tokens. `outOfSight` says what else may run a function whose code is shown. */
export function generateWorkingContext(
  chain: Chain,
  review: Review,
  budget: number = DEFAULT_BUDGET,
  outOfSight: (shown: SymbolId) => OutOfSight[] = () => [],
): WorkingContext {
  requireBudget(budget);
  // One character is kept for the line end that follows the Markdown when it is printed.
  const chars = budget * CHARS_PER_TOKEN - 1;
  const contextOf = (kept: Pick[]): WorkingContext => {
    const context = assemble(chain, review, budget, kept);
    const shown = new Set(context.chain.filter(hasCode).map(({ id }) => id));
    const unseen = chain.nodes.flatMap(({ id }) =>
      shown.has(id) ? outOfSight(id).map((found) => ({ ...found, nodeId: id })) : [],
    );
    if (unseen.length > 0) context.outOfSight = unseen;
    if (chain.search) context.search = reportBesideContext(chain.search, context, chars);
    return { ...context, contextSize: formatContextAsMarkdown(context).length };
  };
  // Whatever is printed without any function is paid for first.
  const frame = contextOf([]);
  const picks = choosePicks(chain, chars - frame.contextSize);
  const withFirst = (count: number): WorkingContext => contextOf(picks.slice(0, count));

  const whole = withFirst(picks.length);
  if (whole.contextSize <= chars) return whole;

  // Each pick also changes the calls and gaps that are printed, so only the finished Markdown tells what fits.
  let best = frame;
  for (let fits = 0, tooMany = picks.length; tooMany - fits > 1;) {
    const count = (fits + tooMany) >> 1;
    const context = withFirst(count);
    if (context.contextSize <= chars) [best, fits] = [context, count];
    else tooMany = count;
  }
  return best;
}

function assemble(chain: Chain, review: Review, budget: number, kept: Pick[]): WorkingContext {
  const { functions, declarations, start, left } = layOut(chain, kept);
  const nodes = [...functions.keys()];
  const detailed = new Set(kept.flatMap((pick) => (pick.as === 'details' ? [pick.node] : [])));
  const ids = new Set(nodes.map(({ id }) => id));
  const cut = left.map(({ name }) => oneLine(name, 60));
  const gaps = errorsFirst(review.gaps.filter((gap) => ids.has(gap.nodeId)));
  return {
    operation: chain.operation,
    entryPoint: start ? describeEntry(start) : null,
    chain: callersFirst(byFile(nodes)).map((node) => ({
      ...toContextFunction(node, ids, !detailed.has(node)),
      ...functions.get(node),
    })),
    declarations: declarations.sort(byPlace),
    gaps,
    unresolvedCalls: nodes.reduce((count, node) => count + node.unresolved.length, 0),
    cut: {
      count: cut.length + chain.untraced,
      names: cut.slice(0, Math.min(MOST_CUT_NAMES, Math.floor(budget / TOKENS_PER_CUT_NAME))),
    },
    isComplete: gaps.every((gap) => gap.severity !== 'error'),
    budget,
    contextSize: 0,
  };
}

function describeEntry(node: ChainNode): WorkingContext['entryPoint'] {
  return { name: node.name, file: node.file, signature: signatureOf(node), description: node.annotation?.action ?? '' };
}

function byPlace(a: CodeSymbol, b: CodeSymbol): number {
  if (a.file === b.file) return a.startLine - b.startLine;
  return a.file < b.file ? -1 : 1;
}
