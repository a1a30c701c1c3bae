// Why something does not add up. A cause makes it a finding; an explanation makes it only a number.

/** The most serious first. */
export const FINDING_CAUSES = {
  no_route: {
    title: 'Requests that fit no route',
    advice: 'Correct the URL or add the route. If another server answers it, say so in `chain-map interview`.',
  },
  unseen_trigger: {
    title: 'Effects whose trigger is out of sight',
    advice: 'Other answers miss these. Name the trigger in `chain-map interview`, or add a rule for it.',
  },
  unseen_effect: {
    title: 'Routes and jobs whose effect is out of sight',
    advice: 'Add a rule for what they call, or name the effect in `chain-map interview`.',
  },
  no_effect: {
    title: 'Routes and jobs that do nothing',
    advice: 'Finish or remove them.',
  },
  dead_code: {
    title: 'Effects that nothing in sight runs',
    advice: 'Restore the lost call, or remove it with `chain-map delete`, which looks for hidden uses first.',
  },
  only_tests: {
    title: 'Effects that only tests run',
    advice: 'Call them from the application, or move them to the tests.',
  },
  idle_listener: {
    title: 'Listeners with no outcome',
    advice: 'Remove them, or say in `chain-map interview` that they are meant to be so.',
  },
  long_pathway: {
    title: 'Pathways over 30 steps',
    advice: 'Check each for a false link with `--entry` and `--verbose`.',
  },
} as const;

export type FindingCause = keyof typeof FINDING_CAUSES;

export const CAUSE_ORDER = Object.keys(FINDING_CAUSES) as FindingCause[];

export const EXPLANATIONS = {
  start_up: 'Run at start-up, or as a class is made',
  script: 'Run by scripts, seeds and migrations',
  test: 'In tests, or only for them',
  unused: 'Dead, with no effect; `chain-map unused` lists it',
  local: 'No effect in sight but on the screen, memory or a log',
} as const;

export type Explanation = keyof typeof EXPLANATIONS;
