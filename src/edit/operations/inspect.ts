import { referencesTo } from '../../compiler/editing/uses.ts';
import type { Draft } from './draft.ts';
import { symbolOrField } from './fields.ts';
import { sortProblems } from './problems.ts';

export function inspect(draft: Draft, selector: string): string {
  const target = symbolOrField(draft, selector);
  const places = referencesTo(draft.state, target, draft.imports).map((it) => ({ ...it, message: '' }));
  draft.inspections.push({
    id: target.id,
    source: draft.files.textOf(target.file.path).slice(target.start, target.end),
    references: sortProblems(places).map(({ file, line }) => ({ file, line })),
  });
  return `Inspect ${target.id}`;
}
