import type { Family } from '../../compiler/editing/family.ts';
import { usesByJsx } from '../../compiler/editing/jsx-uses.ts';
import { changedMeanings, faultOfName, isIdentifier, renameEdits } from '../../compiler/editing/renaming.ts';
import type { ProjectState } from '../../compiler/editing/state.ts';
import { familyOfTarget, symbolsIn } from '../../compiler/editing/targets.ts';
import type { EditOperation } from '../../model/edits.ts';
import { VerificationError } from '../../model/errors.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { configuredJsxFactories } from '../../workspace/jsx-settings.ts';
import { doubtsFromBrokenConfigs } from './broken-configs.ts';
import { doubtsAboutRenaming, overrideOrRefuse, warningsAboutRenaming } from './doubts.ts';
import type { Draft } from './draft.ts';
import { refuseIfAny } from './problems.ts';
import type { Publication } from './publication.ts';
import { unwrittenUses } from './unwritten.ts';
import { doubtsFromTwins, withTwins } from './twins.ts';

export function rename(draft: Draft, publication: Publication, operation: EditOperation & { op: 'rename' }): string {
  const { symbol, to: wanted, force = false } = operation;
  const target = draft.target(symbol);
  const to = target.name?.startsWith('#') && !wanted.startsWith('#') ? `#${wanted}` : wanted;
  const refusal = `${target.id} cannot be renamed to ${JSON.stringify(to)}.`;
  if (!isIdentifier(to)) throw new VerificationError(`${refusal} That is not an identifier.`);
  if (to === target.name) throw new VerificationError(`${refusal} It has that name already.`);
  const own = familyOfTarget(draft.state, target, draft.imports, [to]);
  if (!own) throw new VerificationError(`${refusal} It has no name of its own.`);
  const family = withTwins(draft, own);
  const fault = faultOfName(family, to);
  if (fault) throw new VerificationError(`${refusal} ${fault}`);

  const factories = configuredJsxFactories(draft.scan);
  const doubts = [
    ...doubtsAboutRenaming(draft, family, to),
    ...unwrittenUses(draft, family, factories),
    ...usesByJsx(family, factories, to),
    ...doubtsFromTwins(draft, family),
    ...doubtsFromBrokenConfigs(draft, family),
  ];
  draft.warnings.push(...warningsAboutRenaming(draft, family));
  const broken = publication.brokenByRenaming(family);
  const before = draft.state;
  draft.apply(renameEdits(family, to), { isRename: true });
  // Doubts come second: nobody should be told to force what would then be refused.
  const isForeign = family.foreign.length > 0;
  if (!isForeign) refuseIfAny(`${refusal} Names would change their meaning:`, changedMeanings(family, to, draft.state));
  overrideOrRefuse(draft, refusal, doubts, force);
  publication.allowOrRefuse(refusal, broken, operation);
  draft.newNames.push([family.name, to]);
  recordNewIds(draft, before, family);
  return `Rename ${target.id} to ${to}`;
}

/** A rename adds and removes no symbol, so the two lists of a file line up. */
function recordNewIds(draft: Draft, before: ProjectState, { sites }: Family): void {
  const changed = new Map<SymbolId, SymbolId>();
  for (const path of new Set(sites.map((site) => site.file.path))) {
    const now = symbolsIn(draft.state, path);
    for (const [index, { id }] of symbolsIn(before, path).entries()) {
      const next = now[index]?.id ?? id;
      if (next !== id) changed.set(draft.indexedId(id), next);
    }
  }
  for (const [id, next] of changed) {
    if (id === next) draft.renamed.delete(id);
    else draft.renamed.set(id, next);
  }
}
