import { distinct } from '../model/collections.ts';
import type { UserKnowledge } from '../model/outcome-graph.ts';
import { loadAnswers } from './interview/answers-file.ts';
import { withCurrentKeys } from './interview/redacted-keys.ts';

/** What the user has said about the project at `root`. */
export async function loadKnowledge(root: string): Promise<UserKnowledge> {
  const answers = await loadAnswers(root);
  // Several answers may give the same link or trigger.
  const given = [...answers.values()];
  return {
    links: distinct(
      given.flatMap(({ link }) => link ?? []),
      JSON.stringify,
    ),
    triggers: distinct(
      given.flatMap(({ trigger }) => trigger ?? []),
      JSON.stringify,
    ),
    answered: new Set(withCurrentKeys(answers).keys()),
  };
}
