import type { Question, QuestionKind } from '../../model/interview.ts';
import type { Finding, Validation } from '../../model/outcome-graph.ts';
import { CHOICES } from './choices.ts';

const FAN_OUT = 'Is it meant to do nothing, does its effect lie outside the project, or is a link missing?';
const REQUEST = 'Is it dead code, does another server answer it, or is a link missing?';
const GAP = 'Is it run by an event, on a schedule or from outside, or is there another explanation?';

/** One for each finding that has no answer. The most serious come first. */
export function openQuestions(validation: Validation): Question[] {
  const open = <Item extends Finding>(findings: Item[]): Item[] => findings.filter(({ answered }) => !answered);
  const questions = [
    ...open(validation.orphan_entry_points).map((it) => ask('orphan', it, it.label, it.question)),
    ...open(validation.unreachable_outcomes).map((it) => ask('unreachable', it, it.label, it.question)),
    ...open(validation.graph_gaps).map((it) =>
      ask('gap', { ...it, observation: `${it.observation} ${it.likely_cause}` }, it.symbol, GAP),
    ),
    ...open(validation.incomplete_fan_outs).map((it) => ask('fan_out', it, `${it.event} → ${it.symbol}`, FAN_OUT)),
    ...open(validation.long_pathways).map((it) => ask('long', it, it.symbol, 'Is it meant to be this long?')),
    ...open(validation.unrouted_requests).map((it) => ask('request', it, it.label, REQUEST)),
  ];
  const ranks = new Map(validation.groups.flatMap(({ keys }, rank) => keys.map((key) => [key, rank])));
  const rankOf = ({ key }: Question): number => ranks.get(key) ?? 0;
  return [...new Map(questions.map((question) => [question.key, question])).values()].sort(
    (a, b) => rankOf(a) - rankOf(b),
  );
}

function ask(kind: QuestionKind, finding: Finding, label: string, question: string): Question {
  const { key, index_symbol_id: subject, file, line, observation } = finding;
  const choices = CHOICES[kind].map(({ link: _link, trigger: _trigger, ...choice }) => choice);
  return { key, kind, label, subject, file, line, observation, question, choices };
}
