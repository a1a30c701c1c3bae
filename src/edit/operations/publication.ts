// What a package offers its users, whose code no edit can reach.
import type { Family } from '../../compiler/editing/family.ts';
import type { Problem } from '../../model/edits.ts';
import { declaredSymbols } from './conventions.ts';
import type { Draft } from './draft.ts';

export function publication(draft: Draft, family: Family): Problem[] {
  const { behaviour } = draft.store;
  const published = new Set(behaviour.entries().flatMap((it) => (it.category === 'public_export' ? [it.symbol] : [])));
  const message = `the package publishes "${family.name}", so its users are affected`;
  return declaredSymbols(draft, family)
    .filter(({ id }) => published.has(id))
    .map(({ file, startLine }) => ({ file, line: startLine, message }));
}
