// Tells a field's reads from its writes.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import type { FieldUse } from '../../../model/fields.ts';
import { moduleId } from '../../../model/symbols.ts';
import { isRead } from '../../field-facts.ts';
import { usageOf } from '../../names/usage.ts';
import { withWrappers } from '../../symbols/syntax.ts';
import { symbolTableOf } from '../../symbols/table.ts';
import type { Family } from '../family.ts';
import { roleOf } from '../roles.ts';
import { ancestorsOf, holderOf, problemOf, type Site } from '../sites.ts';

export function usesOfField({ sites }: Family): FieldUse[] {
  return sites.flatMap((site) => {
    const { source, path } = site.file;
    const table = symbolTableOf(source, path);
    const [around = 0] = ancestorsOf(site.node).flatMap((node) => table.startedBy(node) ?? []);
    const place = { from: table.entries[around]?.id ?? moduleId(path), line: problemOf(site, '').line };
    return accessesAt(site).map((via) => ({ ...place, via }));
  });
}

/** Properties of the same name, on values whose type is unknown or lacks it. */
export function namesakesOfUnknownType({ strangers, bindings }: Family): Problem[] {
  return strangers
    .filter((site) => !site.inComment && ['access', 'pattern'].includes(roleOf(site)))
    .filter((site) => bindings.meaningOf(site).length === 0)
    .map((site) => problemOf(site, `"${site.name}" is used on a value whose type does not declare it`));
}

/** `crate.kilos += 1` does both. A declaration writes if it gives a value. */
export function accessesAt(site: Site): FieldUse['via'][] {
  const holder = holderOf(site);
  if (site.inComment) return [];
  switch (roleOf(site)) {
    case 'access': {
      const writes = usageOf(withWrappers(holder)) === 'write';
      return [...(isRead(holder) ? ['read' as const] : []), ...(writes ? ['write' as const] : [])];
    }
    case 'key':
      return ['write'];
    case 'member': {
      const hasValue = holder.kind === SyntaxKind.PropertyDeclaration && (holder as ts.PropertyDeclaration).initializer;
      return hasValue || holder.kind === SyntaxKind.Parameter ? ['write'] : [];
    }
    case 'string':
      return [holder.kind === SyntaxKind.LiteralType ? 'type' : 'read'];
    case 'lexical':
      if (holder.kind === SyntaxKind.QualifiedName) return ['type'];
      // Any other is the constructor's parameter, and not the field that it fills.
      return ancestorsOf(holder).some(({ kind }) => kind === SyntaxKind.Constructor) ? [] : ['read'];
    default:
      return ['read'];
  }
}
