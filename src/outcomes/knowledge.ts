import type { UserKnowledge } from '../model/outcome-graph.ts';
import { loadAnswers } from './interview/answers-file.ts';
import { withCurrentKeys } from './interview/redacted-keys.ts';

/** What the user has said about the project at `root`. */
export async function loadKnowledge(root: string): Promise<UserKnowledge> {
  const answers = await loadAnswers(root);
  // Several answers may give the same link or trigger.
  const distinct = <Item>(items: (Item | undefined)[]): Item[] => [
    ...new Map(items.filter((item) => item !== undefined).map((item) => [JSON.stringify(item), item])).values(),
  ];
  return {
    links: distinct(Array.from(answers.values(), ({ link }) => link)),
    triggers: distinct(Array.from(answers.values(), ({ trigger }) => trigger)),
    answered: new Set(withCurrentKeys(answers).keys()),
  };
}
