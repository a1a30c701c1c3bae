import type { UnusedCode } from '../analysis/unused/index.ts';
import type { BehaviourDiff } from '../model/behaviour-diff.ts';
import { diffReport } from '../sarif/diff.ts';
import { sarifLog } from '../sarif/log.ts';
import { unusedReport } from '../sarif/unused.ts';
import { requireText } from './arguments.ts';

/** SARIF 2.1.0, as JSON text. `root` is the project's, and `warnings` are added to the log's notifications. */
export function formatDiffAsSarif(diff: BehaviourDiff, root: string, warnings: string[] = []): string {
  requireText('root', root);
  return sarifLog(diffReport(diff), root, [...warnings, ...diff.warnings]);
}

/** SARIF 2.1.0, as JSON text. `root` is the project's, and `warnings` are added to the log's notifications. */
export function formatUnusedAsSarif(unused: UnusedCode, root: string, warnings: string[] = []): string {
  requireText('root', root);
  return sarifLog(unusedReport(unused), root, warnings);
}
