import {
  decorated,
  followsByItself,
  lostProperties,
  suitsOldCallers,
  unchangeableCallers,
  withPossibleCalls,
} from '../../compiler/editing/signature/callers.ts';
import { isUnchanged, orderOf } from '../../compiler/editing/signature/order.ts';
import { planSignature } from '../../compiler/editing/signature/plan.ts';
import { listedValues } from '../../compiler/editing/signature/shapes.ts';
import { type Subject, subjectOfSignature } from '../../compiler/editing/signature/subject.ts';
import type { OperationOf, Problem } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';
import { configuredJsxFactories, type JsxFactory } from '../../workspace/jsx-settings.ts';
import { doubtsFromBrokenConfigs } from './broken-configs.ts';
import { doubtsAboutDeleting, overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { outOfSightOfRename } from './out-of-sight.ts';
import { refuseIfAny } from './problems.ts';
import type { Publication } from './publication.ts';
import { doubtsAboutDefault, doubtsFromTwins } from './twins.ts';
import { unwrittenUses } from './unwritten.ts';

export function changeSignature(draft: Draft, publication: Publication, operation: OperationOf<'signature'>): string {
  const target = draft.target(operation.symbol);
  const refusal = `The parameters of ${target.id} cannot be changed.`;
  const subject = subjectOfSignature(draft.state, target, draft.imports, refusal);
  const order = orderOf(subject.signature, operation.parameters, refusal);
  if (isUnchanged(order)) throw new VerificationError(`${refusal} It has that list already.`);
  const { named, trace } = subject;
  const factories = configuredJsxFactories(draft.scan);
  const { edits, obstacles, gone } = planSignature(subject, order, factories, refusal);
  const properties = lostProperties(subject, order, gone, draft.imports);
  refuseIfAny(`${refusal} These stand in the way:`, [
    ...trace.obstacles,
    ...unchangeableCallers(subject, order),
    ...obstacles,
    ...properties.uses,
  ]);

  const isNoticed = !suitsOldCallers(subject, order) && !followsByItself(subject, order);
  const doubts = [
    ...properties.doubts,
    ...(isNoticed ? unseenCallers(draft, subject, factories) : []),
    ...trace.families.flatMap((family) => doubtsFromTwins(draft, family)),
    ...doubtsAboutDefault(draft, named, trace.families),
  ];
  overrideOrRefuse(draft, refusal, doubts, operation.force ?? false);
  const broken = [
    ...[target, named].flatMap((it) => publication.brokenByDeleting(it, [])),
    ...trace.families.flatMap((family) => publication.brokenByRenaming(family)),
  ];
  publication.allowOrRefuse(refusal, broken, operation);
  // The checker guesses the parameters of unchecked JavaScript from their defaults and their number.
  draft.mayChangeTypes = true;
  draft.rearrange({ edits });
  return `Change the parameters of ${target.id} to (${operation.parameters.join(', ')})`;
}

function unseenCallers(draft: Draft, subject: Subject, factories: JsxFactory[]): Problem[] {
  const families = subject.trace.families.map(withPossibleCalls);
  return [
    // Whatever would miss it if it went is a caller.
    ...doubtsAboutDeleting(draft, subject.named, families),
    ...families.flatMap((family) => outOfSightOfRename(draft, family)),
    ...decorated(subject),
    ...families.flatMap((family) => [
      ...unwrittenUses(draft, family, factories),
      ...listedValues(family, draft.imports),
      ...doubtsFromBrokenConfigs(draft, family),
    ]),
  ];
}
