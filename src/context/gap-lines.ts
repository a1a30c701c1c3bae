import type { Gap, WorkingContext } from '../model/context.ts';
import { placedReason } from '../model/sight.ts';
import { hasCode } from './contract-text.ts';
import { codeSpan, counted, escapeMarkdown, listSome, oneLine } from './text.ts';

const LONGEST_GAP = 200;
const MOST_GAP_LINES = 5;
const TOKENS_PER_GAP_LINE = 500;

/** Functions with the same gap share a line, and unresolved calls, the commonest kind, share one between them. */
export function gapLines(context: WorkingContext): string[] {
  const names = new Map(context.chain.map((fn) => [fn.id, fn.name]));
  const nameOf = (gap: Gap): string => codeSpan(names.get(gap.nodeId) ?? gap.nodeId);
  const isUnresolved = (gap: Gap): boolean => gap.type === 'unresolved_call';
  const gaps = touchingTheAnswer(context);
  const groups = new Map<string, Gap[]>();
  for (const gap of gaps.filter((each) => !isUnresolved(each))) {
    const text = escapeMarkdown(oneLine(gap.description, LONGEST_GAP)) + (gap.severity === 'error' ? ' (error)' : '');
    groups.set(text, [...(groups.get(text) ?? []), gap]);
  }
  const limit = Math.min(MOST_GAP_LINES, Math.ceil(context.budget / TOKENS_PER_GAP_LINE));
  const lines = [...groups].slice(0, limit).map(([text, group]) => `- ${listSome(group.map(nameOf), 3)}: ${text}`);
  if (groups.size > limit) lines.push(`- ${counted(groups.size - limit, 'more gap')}, listed in the JSON output`);

  const unresolved = gaps.filter(isUnresolved).map(nameOf);
  if (unresolved.length > 0) lines.push(`- ${listSome(unresolved, 2)}: may run code that is not listed`);
  return [...lines, ...outOfSightLine(context)];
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

function outOfSightLine({ outOfSight: [first, ...others] = [] }: WorkingContext): string[] {
  if (!first) return [];
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  return [`- Out of sight: ${escapeMarkdown(oneLine(placedReason(first), LONGEST_GAP))}${more}`];
}
