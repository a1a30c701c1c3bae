import { groupBy } from '../model/collections.ts';
import type { Gap, WorkingContext } from '../model/context.ts';
import { counted } from '../model/plain-text.ts';
import { placedReason } from '../model/sight.ts';
import { hasCode } from './contract-text.ts';
import { codeSpan, escapeMarkdown, listSome, oneLine } from './text.ts';

const LONGEST_GAP = 200;
const MOST_CHARS = 800;
const CHARS_PER_BUDGET_TOKEN = 0.5;
const ERROR_MARK = ' (error)';

type About = Pick<Gap, 'nodeId'>;

/** Functions with the same gap share a line, and unresolved calls, the commonest kind, share one between them. */
export function gapLines(context: WorkingContext): string[] {
  const names = new Map(context.chain.map((fn) => [fn.id, fn.name]));
  const nameOf = ({ nodeId }: About): string => codeSpan(names.get(nodeId) ?? nodeId);
  const isUnresolved = (gap: Gap): boolean => gap.type === 'unresolved_call';
  const gaps = touchingTheAnswer(context);
  const groups = groupBy(
    gaps.filter((gap) => !isUnresolved(gap)),
    (gap) => escapeMarkdown(oneLine(gap.description, LONGEST_GAP)) + (gap.severity === 'error' ? ERROR_MARK : ''),
  );
  const lines = [...groups].map(([text, group]) => `- ${listSome(group.map(nameOf), 3)}: ${text}`);
  const unresolved = gaps.filter(isUnresolved).map(nameOf);
  if (unresolved.length > 0) lines.push(`- ${listSome(unresolved, 2)}: may run code that is not listed`);
  const unseen = outOfSightLine(context, nameOf);

  // Gaps never take the room of the code that they are about.
  let room = Math.min(MOST_CHARS, context.budget * CHARS_PER_BUDGET_TOKEN);
  const errors = lines.filter((line) => line.endsWith(ERROR_MARK));
  const wanted = [...new Set([...errors, ...unseen, ...lines])];
  const kept = wanted.filter((line) => (room -= line.length + 1) >= 0);
  const rest = wanted.length - kept.length;
  return rest > 0 ? [...kept, `- ${counted(rest, kept.length > 0 ? 'more gap' : 'gap')} in the JSON output`] : kept;
}

/** A gap can mislead only about code that is on the page. A doubtful import matters only where the work starts. */
function touchingTheAnswer({ gaps, chain, entryPoint }: WorkingContext): Gap[] {
  const shown = new Map(chain.filter(hasCode).map((fn) => [fn.id, fn]));
  return gaps.filter(({ nodeId, type, severity }) => {
    const fn = shown.get(nodeId);
    if (!fn) return false;
    const isStart = fn.name === entryPoint?.name && fn.file === entryPoint.file;
    return isStart || type !== 'missing_dependency' || severity === 'error';
  });
}

/** The evidence is given for the most relevant function alone. */
function outOfSightLine({ outOfSight = [] }: WorkingContext, nameOf: (about: About) => string): string[] {
  const [first] = outOfSight;
  if (!first) return [];
  const others = [...new Set(outOfSight.filter(({ nodeId }) => nodeId !== first.nodeId).map(nameOf))];
  const evidence = escapeMarkdown(oneLine(placedReason(first), LONGEST_GAP));
  const more = others.length > 0 ? ` So may ${listSome(others, 1)}.` : '';
  return [`- ${nameOf(first)} may be run from out of sight (${evidence}).${more}`];
}
