// Uses in the project's own code that the checker does not tie to the name: by JSX, and by test doubles.
import { usesByDoubles } from '../../compiler/editing/doubles.ts';
import type { Family } from '../../compiler/editing/family.ts';
import { usesByJsx } from '../../compiler/editing/jsx-uses.ts';
import type { Problem } from '../../model/edits.ts';
import type { JsxFactory } from '../../workspace/jsx-settings.ts';
import type { Draft } from './draft.ts';

export function unwrittenUses(draft: Draft, family: Family, factories: JsxFactory[]): Problem[] {
  const tests = new Set(draft.scan.files.filter(({ isTest }) => isTest).map(({ path }) => path));
  return [...usesByJsx(family, factories), ...usesByDoubles(family, draft.imports, tests)];
}
