import { lostProperties, reorderedKeys, unchangeableCallers } from '../../compiler/editing/signature/callers.ts';
import { isUnchanged, orderOf } from '../../compiler/editing/signature/order.ts';
import { planSignature } from '../../compiler/editing/signature/plan.ts';
import { signatureIn, subjectOfSignature } from '../../compiler/editing/signature/subject.ts';
import type { Target } from '../../compiler/editing/targets.ts';
import type { OperationOf } from '../../model/edits.ts';
import { UnknownSymbolError, VerificationError } from '../../model/errors.ts';
import { configuredJsxFactories } from '../../workspace/jsx-settings.ts';
import { overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { refuseIfAny } from './problems.ts';
import type { Publication } from './publication.ts';
import { doubtsAboutSignature } from './signature-doubts.ts';
import { doubtsAboutLoading } from './signature-loads.ts';

export function changeSignature(draft: Draft, publication: Publication, operation: OperationOf<'signature'>): string {
  const target = targetOf(draft, operation.symbol);
  const refusal = `The parameters of ${target.id} cannot be changed.`;
  const subject = subjectOfSignature(draft.state, target, draft.imports, refusal);
  const order = orderOf(subject.signature, [...subject.trace.signatures.keys()], operation.parameters, refusal);
  if (isUnchanged(order)) throw new VerificationError(`${refusal} It has that list already.`);
  const { named, trace } = subject;
  const factories = configuredJsxFactories(draft.scan);
  const { edits, obstacles, gone, importing } = planSignature(subject, order, factories, refusal);
  const properties = lostProperties(subject, order, gone, draft.imports);
  refuseIfAny(`${refusal} These stand in the way:`, [
    ...trace.obstacles,
    ...unchangeableCallers(subject, order),
    ...obstacles,
    ...properties.uses,
  ]);

  const doubts = [...properties.doubts, ...doubtsAboutSignature(draft, subject, order, factories)];
  overrideOrRefuse(draft, refusal, doubts, operation.force ?? false);
  const broken = [
    ...[target, named].flatMap((it) => publication.brokenByDeleting(it, [])),
    ...trace.families.flatMap((family) => publication.brokenByRenaming(family)),
  ];
  publication.allowOrRefuse(refusal, broken, operation);
  // The checker guesses the parameters of unchecked JavaScript from their defaults and their number.
  draft.mayChangeTypes = true;
  draft.rearrange({ edits });
  overrideOrRefuse(draft, refusal, doubtsAboutLoading(draft, trace.state, importing), operation.force ?? false);
  draft.warnings.push(...reorderedKeys(subject, order));
  return `Change the parameters of ${target.id} to (${operation.parameters.join(', ')})`;
}

function targetOf(draft: Draft, selector: string): Target {
  const known = (it: string): Target | UnknownSymbolError => {
    try {
      return draft.target(it);
    } catch (error) {
      if (error instanceof UnknownSymbolError) return error;
      throw error;
    }
  };
  const own = known(selector);
  if (!(own instanceof UnknownSymbolError)) return own;
  const [, ownerName, name = ''] = /^(.+)\.([^.]+)$/.exec(selector) ?? [];
  const owner = ownerName === undefined ? own : known(ownerName);
  const member = owner instanceof UnknownSymbolError ? undefined : signatureIn(owner, name);
  if (member) return member;
  throw own;
}
