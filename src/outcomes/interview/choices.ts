// What can be answered to each kind of question, and what each answer adds to the graph.
import type { EntryCategory } from '../../model/behaviour.ts';
import type { AnswerDetail, Choice, QuestionKind } from '../../model/interview.ts';

export interface ChoiceRule extends Choice {
  /** The given symbol is joined to the subject: as what the subject runs, or as what runs it. */
  link?: 'to' | 'from';
  /** Where no link is made, the given symbol, or else the subject, becomes an entry point. */
  trigger?: EntryCategory;
}

const required = (prompt: string): AnswerDetail => ({ prompt, required: true });
const optional = (prompt: string): AnswerDetail => ({ prompt, required: false });

const DEAD: ChoiceRule = { answer: 'dead_code', label: 'Dead code' };
const INTENDED: ChoiceRule = { answer: 'intended', label: 'It is meant to be so' };
const LEADS_NOWHERE: ChoiceRule[] = [
  { answer: 'external', label: 'External: its effect lies outside the project', note: optional('What is the effect?') },
  { answer: 'missing_link', label: 'Missing link', symbol: required('Which function does it run?'), link: 'to' },
];

export const CHOICES: Record<QuestionKind, ChoiceRule[]> = {
  orphan: [DEAD, ...LEADS_NOWHERE],
  unreachable: [
    DEAD,
    {
      answer: 'external_trigger',
      label: 'External trigger',
      symbol: optional('Which function is started, if not this one?'),
      note: required('What triggers it?'),
      trigger: 'message_consumer',
    },
    { answer: 'missing_link', label: 'Missing link', symbol: required('Which function runs it?'), link: 'from' },
  ],
  gap: [
    {
      answer: 'event_driven',
      label: 'Event-driven',
      symbol: optional('Which function emits the event, if the project does?'),
      note: required('Which event?'),
      link: 'from',
      trigger: 'message_consumer',
    },
    { answer: 'scheduled', label: 'Scheduled', note: required('On what schedule?'), trigger: 'cron_job' },
    { answer: 'external', label: 'Called from outside', note: required('By what?'), trigger: 'public_export' },
    { answer: 'explain', label: 'Something else: explain', note: required('Why is it there?') },
  ],
  fan_out: [INTENDED, ...LEADS_NOWHERE],
  long: [INTENDED],
  request: [DEAD, ...LEADS_NOWHERE],
};

/** A question's key starts with its kind. */
export function choicesFor(key: string): ChoiceRule[] {
  return Object.entries(CHOICES).find(([kind]) => key.startsWith(`${kind}:`))?.[1] ?? [];
}
