// Findings by cause, and the counts of what is no finding.
import { groupBy } from '../model/collections.ts';
import { CAUSE_ORDER, type Explanation, EXPLANATIONS, FINDING_CAUSES } from '../model/finding-causes.ts';
import type { EntryPoint, ExplainedGroup, FinalOutcome, Finding, FindingGroup } from '../model/outcome-graph.ts';

export function groupFindings(findings: Finding[]): FindingGroup[] {
  const byCause = groupBy(findings, ({ cause }) => cause);
  return CAUSE_ORDER.flatMap((cause) => {
    const group = byCause.get(cause);
    if (!group) return [];
    const unanswered = group.filter(({ answered }) => !answered).length;
    return { cause, ...FINDING_CAUSES[cause], unanswered, keys: group.map(({ key }) => key) };
  });
}

/** Each method returns no findings, for a rule to pass on. */
export class Explained {
  readonly #groups = new Map<string, ExplainedGroup>();

  entryPoint(reason: Explanation, { id }: EntryPoint): [] {
    this.#group(reason).entry_points.push(id);
    return [];
  }

  outcome(reason: Explanation, { id }: FinalOutcome): [] {
    this.#group(reason).final_outcomes.push(id);
    return [];
  }

  function(reason: Explanation): [] {
    this.#group(reason).function_count++;
    return [];
  }

  groups(): ExplainedGroup[] {
    return Object.keys(EXPLANATIONS).flatMap((reason) => this.#groups.get(reason) ?? []);
  }

  #group(reason: Explanation): ExplainedGroup {
    const title = EXPLANATIONS[reason];
    const group = this.#groups.get(reason) ?? {
      reason,
      title,
      entry_points: [],
      final_outcomes: [],
      function_count: 0,
    };
    this.#groups.set(reason, group);
    return group;
  }
}
