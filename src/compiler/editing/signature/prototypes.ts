// The checker knows no instances of a constructor function, so it ties no call to `P.prototype.go = function () {}`.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { unwrap } from '../../lower/syntax.ts';
import { isAssignment, isFunctionNode, memberName } from '../../symbols/syntax.ts';
import type { Family } from '../family.ts';
import { roleOf } from '../roles.ts';
import { bindingAt } from '../scope/free-names.ts';
import { isSteady } from '../scope/variables.ts';
import { ancestorsOf, holderOf, nameOf, type Site } from '../sites.ts';
import type { LiveFile } from '../state.ts';

/** Makes those uses the family's own, and returns them. */
export function adoptInstanceUses(family: Family): Site[] {
  const uses = usesOnInstances(family);
  family.sites = [...family.sites, ...uses];
  family.strangers = family.strangers.filter((it) => !uses.includes(it));
  return uses;
}

/** The namesakes whose object is plainly made by that function. None if another method of the name may override it. */
function usesOnInstances({ sites, strangers, bindings }: Family): Site[] {
  const makerAt = (site: Site): string | undefined => {
    const maker = roleOf(site) === 'access' ? makerOf(site.file, objectOf(holderOf(site))) : undefined;
    const [handle] = (maker && site.file.project.checker.getTypeAtLocation(maker).getSymbol()?.declarations) ?? [];
    return handle && bindings.sites.keyOf(handle);
  };
  const makers = sites.filter((it) => isAssigned(it) && prototypeOwner(objectOf(holderOf(it)))).map(makerAt);
  const [maker] = makers;
  const isRival = (site: Site): boolean => isAssigned(site) || ['member', 'key'].includes(roleOf(site));
  if (maker === undefined || strangers.some(isRival)) return [];
  return strangers.filter((site) => !site.inComment && makerAt(site) === maker);
}

function isAssigned(site: Site): boolean {
  const holder = holderOf(site);
  return roleOf(site) === 'access' && isAssignment(holder.parent) && holder.parent.left === holder;
}

function objectOf(access: ts.Node): ts.Node {
  return unwrap((access as ts.PropertyAccessExpression).expression);
}

/** The `P` of `P.prototype`. */
function prototypeOwner(node: ts.Node): ts.Node | undefined {
  return memberName(node) === 'prototype' ? objectOf(node) : undefined;
}

/** The expression that names the function whose prototype the object has. */
function makerOf(file: LiveFile, object: ts.Node): ts.Node | undefined {
  switch (object.kind) {
    case SyntaxKind.NewExpression:
      return objectOf(object);
    case SyntaxKind.ThisKeyword:
      return makerOfThis(object);
    case SyntaxKind.Identifier: {
      const [declaration] = bindingAt(object, (object as ts.Identifier).text, 'value')?.declarations ?? [];
      const isVariable = declaration?.kind === SyntaxKind.VariableDeclaration && isSteady(file, object);
      const written = isVariable ? (declaration as ts.VariableDeclaration).initializer : undefined;
      const value = written && unwrap(written);
      return value && value.kind !== SyntaxKind.Identifier ? makerOf(file, value) : undefined;
    }
    default:
      return prototypeOwner(object);
  }
}

function makerOfThis(self: ts.Node): ts.Node | undefined {
  const owner = ancestorsOf(self).find((it) => isFunctionNode(it) && it.kind !== SyntaxKind.ArrowFunction);
  if (!owner) return undefined;
  if (owner.kind === SyntaxKind.FunctionDeclaration) return nameOf(owner);
  const target = isAssignment(owner.parent) ? unwrap(owner.parent.left) : undefined;
  return target && memberName(target) !== undefined ? prototypeOwner(objectOf(target)) : undefined;
}
