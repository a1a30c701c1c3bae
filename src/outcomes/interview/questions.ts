import { groupBy } from '../../model/collections.ts';
import type { Question, QuestionKind } from '../../model/interview.ts';
import type { Finding, GraphGap, Validation } from '../../model/outcome-graph.ts';
import type { GraphReader } from '../../store/graph-reader.ts';
import { CHOICES } from './choices.ts';

const FAN_OUT = 'Is it meant to do nothing, does its effect lie outside the project, or is a link missing?';
const REQUEST = 'Is it dead code, does another server answer it, or is a link missing?';
const GAP = 'Is it run by an event, on a schedule or from outside, or is there another explanation?';

/** One for each finding that has no answer, except that gaps with one origin share a question. The most serious come first. */
export function openQuestions(reader: GraphReader, validation: Validation): Question[] {
  const open = <Item extends Finding>(findings: Item[]): Item[] => findings.filter(({ answered }) => !answered);
  const questions = [
    ...open(validation.orphan_entry_points).map((it) => ask('orphan', it, it.label, it.question)),
    ...open(validation.unreachable_outcomes).map((it) => ask('unreachable', it, it.label, it.question)),
    ...gapQuestions(reader, open(validation.graph_gaps)),
    ...open(validation.incomplete_fan_outs).map((it) => ask('fan_out', it, `${it.event} → ${it.symbol}`, FAN_OUT)),
    ...open(validation.long_pathways).map((it) => ask('long', it, it.symbol, 'Is it meant to be this long?')),
    ...open(validation.unrouted_requests).map((it) => ask('request', it, it.label, REQUEST)),
  ];
  const ranks = new Map(validation.groups.flatMap(({ keys }, rank) => keys.map((key) => [key, rank])));
  for (const { key, origin } of validation.graph_gaps) ranks.set(`gap:${origin}`, ranks.get(key) ?? 0);
  const rankOf = ({ key }: Question): number => ranks.get(key) ?? 0;
  return [...new Map(questions.map((question) => [question.key, question])).values()].sort(
    (a, b) => rankOf(a) - rankOf(b),
  );
}

function ask(
  kind: QuestionKind,
  finding: Omit<Finding, 'symbol' | 'answered' | 'cause'>,
  label: string,
  question: string,
): Question {
  const { key, index_symbol_id: subject, file, line, observation } = finding;
  const choices = CHOICES[kind].map(({ link: _link, trigger: _trigger, ...choice }) => choice);
  return { key, kind, label, subject, file, line, observation, question, choices };
}

function gapQuestions(reader: GraphReader, gaps: GraphGap[]): Question[] {
  const byOrigin = groupBy(gaps, (gap) => gap.origin);
  return [...byOrigin].flatMap(([id, [first, ...others]]) => {
    const origin = reader.symbol(id);
    if (!first || !origin) return [];
    const likewise = others.length > 0 ? `The same goes for ${others.length} more.` : '';
    const observation = [first.observation, likewise, first.likely_cause].filter(Boolean).join(' ');
    const finding = { key: `gap:${id}`, index_symbol_id: id, file: origin.file, line: origin.startLine, observation };
    return ask('gap', finding, origin.name, GAP);
  });
}
