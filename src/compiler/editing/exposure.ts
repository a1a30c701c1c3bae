// Whose members a family is, as seen from outside the code that declares them.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { SymbolId } from '../../model/symbols.ts';
import { hasModifier } from '../lower/syntax.ts';
import { isFunctionNode } from '../symbols/syntax.ts';
import { symbolTableOf } from '../symbols/table.ts';
import type { Family } from './family.ts';
import { ownerOf, roleOf } from './roles.ts';
import { ancestorsOf, holderOf, type Site } from './sites.ts';

/** Each declaration of the member, with the symbol whose users can see it. */
export function exposedMembers({ sites }: Family): { site: Site; owner: SymbolId }[] {
  return sites.flatMap((site) => {
    const isDeclared = !site.inComment && ['member', 'key'].includes(roleOf(site));
    const owner = isDeclared && !site.name.startsWith('#') ? exposingSymbol(site) : undefined;
    return owner === undefined ? [] : [{ site, owner }];
  });
}

function exposingSymbol(site: Site): SymbolId | undefined {
  const table = symbolTableOf(site.file.source, site.file.path);
  const around = [ownerOf(site), ...ancestorsOf(ownerOf(site))];
  const end = around.findIndex((node) => table.startedBy(node) !== undefined);
  const [way, outer] = [[holderOf(site), ...around.slice(0, end)], around[end]];
  if (!outer || way.some((node) => hasModifier(node, SyntaxKind.PrivateKeyword))) return undefined;
  const has = (kind: SyntaxKind): boolean => way.some((node) => node.kind === kind);
  // A function shows only its signature, and what it returns.
  const isInternal = isFunctionNode(outer) && has(SyntaxKind.Block) && !has(SyntaxKind.ReturnStatement);
  return isInternal || way.some(isJsx) ? undefined : table.entries[table.startedBy(outer) ?? 0]?.id;
}

function isJsx({ kind }: ts.Node): boolean {
  return kind === SyntaxKind.JsxAttributes;
}
