import { planDeletion } from '../../compiler/editing/deletion.ts';
import type { Family } from '../../compiler/editing/family.ts';
import { copiesOfModule } from '../../compiler/editing/module-objects.ts';
import { symbolsWithin, type Target } from '../../compiler/editing/targets.ts';
import type { OperationOf, Overrides, Problem } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';
import { configuredJsxFactories } from '../../workspace/jsx-settings.ts';
import { doubtsFromBrokenConfigs } from './broken-configs.ts';
import { doubtsAboutDeleting, overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { refuseIfAny } from './problems.ts';
import type { Publication } from './publication.ts';
import { unwrittenUses } from './unwritten.ts';
import { doubtsAboutDefault, doubtsFromTwins } from './twins.ts';

/** The symbols go together, so a use of one by another is no obstacle. */
export function deleteSymbols(
  draft: Draft,
  publication: Publication,
  operations: OperationOf<'delete', 'symbol'>[],
): string {
  const targets = operations.map(({ symbol }) => draft.target(symbol));
  const module = targets.find(({ entry }) => entry.kind === 'module');
  if (module) throw new VerificationError(`${module.id} cannot be deleted: it is a whole file.`);
  const ids = [...new Set(targets.map(({ id }) => id))].join(', ');
  const factories = configuredJsxFactories(draft.scan);
  const deletion = planDeletion(draft.state, targets, draft.imports, factories);
  refuseIfAny(`${ids} cannot be deleted:`, deletion.obstacles);
  for (const [index, target] of targets.entries()) {
    const [families = [], effects] = [deletion.families[index], deletion.effects[index]];
    const removal = { target, families, refusal: `${target.id} cannot be deleted.`, effects, covers: deletion.covers };
    allowRemoval(draft, publication, removal, operations[index] ?? {});
  }
  draft.recordDeleted(targets.flatMap(symbolsWithin));
  draft.warnings.push(...deletion.warnings);
  draft.apply(deletion.edits, { isRename: false });
  return `Delete ${ids}`;
}

interface Removal {
  target: Target;
  families: Family[];
  refusal: string;
  effects?: Problem[] | undefined;
  /** Doubts that the operation has answered. */
  settled?: Problem[];
  /** Whether something that was found at this place goes too. */
  covers?: (problem: Problem) => boolean;
}

/** Refuses if the symbol may have uses that are not proved, or is published, unless the operation overrides that. */
export function allowRemoval(draft: Draft, publication: Publication, removal: Removal, overrides: Overrides): void {
  const { target, families, refusal, effects = [], settled = [], covers = () => false } = removal;
  const factories = configuredJsxFactories(draft.scan);
  const doubts = [
    ...doubtsAboutDeleting(draft, target, families).filter((it) => it.isOwn || !covers(it)),
    ...families.flatMap((family) => unwrittenUses(draft, family, factories)),
    ...families.flatMap((family) => copiesOfModule(family, draft.imports)),
    ...effects,
    ...families.flatMap((family) => doubtsFromTwins(draft, family)).filter((it) => !covers(it)),
    ...families.flatMap((family) => doubtsFromBrokenConfigs(draft, family)),
    ...doubtsAboutDefault(draft, target, families),
  ];
  const open = doubts.filter(({ message }) => !settled.some((it) => it.message === message));
  overrideOrRefuse(draft, refusal, open, overrides.force ?? false);
  publication.allowOrRefuse(refusal, publication.brokenByDeleting(target, families), overrides);
}
