import type { ModelOptions } from '../annotate/model-client.ts';
import type { Plan } from '../model/plans.ts';
import type { Policy } from '../model/policies.ts';
import type { RunOptions } from '../model/progress.ts';
import type { Store } from '../store/store.ts';

export interface AgentOptions extends RunOptions {
  /** A plan, or the path of its file. The request is then only its summary, and may be empty. */
  plan?: Plan | string;
  /** Lets a model plan a request that is not understood. This sends source code to its API. */
  model?: boolean | ModelOptions;
  /** Writes the plan to this file, even if it is then refused. */
  save?: string;
  /** For "rename" and "delete": go ahead where the uses cannot be proved complete. */
  force?: boolean;
  /** For "rename" and "delete": go ahead where a package publishes the symbol. */
  breaking?: boolean;
  /** Checked besides those in the settings. */
  policies?: Policy[];
  /** For `run`: also commit the changed files, and no others, to git. */
  gitCommit?: boolean;
}

/** The project, as the phases see it. */
export interface Host {
  root: string;
  options: AgentOptions;
  /** Runs `query` on an index that is up to date. Queries do not nest. */
  read<Answer>(query: (store: Store) => Answer | Promise<Answer>): Promise<Answer>;
}
