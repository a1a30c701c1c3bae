// What a site does with its name, from the syntax alone.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { hasModifier } from '../lower/syntax.ts';
import { rootDeclaration } from '../symbols/declarations.ts';
import { isParameterProperty } from '../symbols/fields.ts';
import { afterExports, dottedNames, isAssignment, loadedPath, withWrappers } from '../symbols/syntax.ts';
import { holderOf, isString, nameOf, type Site } from './sites.ts';
import { isScript } from './state.ts';

export type Role =
  /** `a.name`, `a['name']` */
  | 'access'
  /** `const { name: x } = a`, `({ name: x } = a)` */
  | 'pattern'
  /** Of an object literal, or a JSX attribute. */
  | 'key'
  /** Declared in a class, an enum, an interface or a type literal. */
  | 'member'
  /** The `name` of `import { name as x }` or `export { name as x }`. */
  | 'specified'
  | 'string'
  | 'lexical';

export function roleOf(site: Site): Role {
  const { node, half } = site;
  const holder = holderOf(site);
  const isOwnName = nameOf(holder) === node;
  const isLeft = half === 'left' || (half === 'whole' && (holder as ts.BindingElement).propertyName === node);
  switch (holder.kind) {
    case SyntaxKind.PropertyAccessExpression:
      return isOwnName ? 'access' : 'lexical';
    case SyntaxKind.ElementAccessExpression:
      if (isOwnName && isString(node)) return 'access';
      break;
    case SyntaxKind.BindingElement:
      if (isLeft || holder !== node.parent) return 'pattern';
      break;
    case SyntaxKind.ImportSpecifier:
    case SyntaxKind.ExportSpecifier:
      return isLeft ? 'specified' : 'lexical';
    case SyntaxKind.Parameter:
      if (isOwnName && isParameterProperty(holder)) return 'member';
      break;
    case SyntaxKind.JsxAttribute:
      if (isOwnName) return 'key';
      break;
    default:
      if (!MEMBERS.has(holder.kind) || !isOwnName || half === 'right') break;
      if (node.parent.kind === SyntaxKind.ComputedPropertyName && !isString(node)) break;
      if (holder.parent.kind !== SyntaxKind.ObjectLiteralExpression) return 'member';
      return isAssignedTo(holder.parent) ? 'pattern' : 'key';
  }
  return isString(node) ? 'string' : 'lexical';
}

const MEMBERS = new Set([
  SyntaxKind.PropertyAssignment,
  SyntaxKind.ShorthandPropertyAssignment,
  SyntaxKind.PropertyDeclaration,
  SyntaxKind.PropertySignature,
  SyntaxKind.EnumMember,
  SyntaxKind.MethodDeclaration,
  SyntaxKind.MethodSignature,
  SyntaxKind.GetAccessor,
  SyntaxKind.SetAccessor,
]);

function isAssignedTo(literal: ts.Node): boolean {
  const { parent } = literal;
  if (isAssignment(parent)) return parent.left === literal;
  if (parent.kind === SyntaxKind.ForOfStatement) return (parent as ts.ForOfStatement).initializer === literal;
  if (parent.kind === SyntaxKind.PropertyAssignment) return isAssignedTo(parent.parent);
  return parent.kind === SyntaxKind.ArrayLiteralExpression && isAssignedTo(parent);
}

/** The class, interface, type literal or object literal that a `member` or `key` is in. */
export function ownerOf(site: Site): ts.Node {
  const holder = holderOf(site);
  return holder.kind === SyntaxKind.Parameter ? holder.parent.parent : holder.parent;
}

/** The key in `module.exports = { name }`, or the name in `exports.name = …`. */
export function isCommonJsExport(site: Site): boolean {
  const role = roleOf(site);
  if (role !== 'key' && role !== 'access') return false;
  const written = withWrappers(role === 'key' ? ownerOf(site) : holderOf(site));
  const { parent } = written;
  if (!isAssignment(parent) || (parent.left === written) !== (role === 'access')) return false;
  return afterExports(dottedNames(parent.left))?.length === (role === 'key' ? 0 : 1);
}

/** A variable or binding element that takes its value from `require()`. */
export function isRequired(declaration: ts.Node): boolean {
  const root = rootDeclaration(declaration) as ts.VariableDeclaration;
  if (root.kind !== SyntaxKind.VariableDeclaration || root.initializer?.kind === SyntaxKind.AwaitExpression)
    return false;
  return loadedPath(root.initializer) !== undefined;
}

/** The statement that a `lexical` site is declared by, if it is a declaration's name. */
export function statementDeclaring(site: Site): ts.Node | undefined {
  const holder = holderOf(site);
  if (roleOf(site) !== 'lexical' || nameOf(holder) !== site.node) return undefined;
  const root = rootDeclaration(holder);
  const statement = root.kind === SyntaxKind.VariableDeclaration ? root.parent.parent : root;
  const around = statement.parent.kind;
  return around === SyntaxKind.SourceFile || around === SyntaxKind.ModuleBlock ? statement : undefined;
}

/** Whether the site makes its name one of its file's exports. */
export function isExport(site: Site): boolean {
  const { kind } = holderOf(site);
  if (kind === SyntaxKind.ExportSpecifier) return roleOf(site) === 'lexical';
  if (kind === SyntaxKind.JSTypeAliasDeclaration || isCommonJsExport(site)) return true;
  const statement = statementDeclaring(site);
  if (statement?.parent.kind !== SyntaxKind.SourceFile) return false;
  return hasModifier(statement, SyntaxKind.ExportKeyword) && !hasModifier(statement, SyntaxKind.DefaultKeyword);
}

/** A declaration that has no code behind it here: one with `declare`, or in a `.d.ts` file. */
export function isAmbient(site: Site): boolean {
  return (holderOf(site).flags & NodeFlags.Ambient) !== 0 || site.file.source.isDeclarationFile;
}

export function isSignature(site: Site): boolean {
  const { kind } = holderOf(site);
  return kind === SyntaxKind.MethodSignature || kind === SyntaxKind.PropertySignature;
}

export function declaresValue(site: Site): boolean {
  const kind = statementDeclaring(site)?.kind;
  const { VariableStatement, FunctionDeclaration, ClassDeclaration, EnumDeclaration } = SyntaxKind;
  return (
    kind === VariableStatement || kind === FunctionDeclaration || kind === ClassDeclaration || kind === EnumDeclaration
  );
}

/** A variable, function or class at the top of a file that is no module. */
export function isScriptValue(site: Site): boolean {
  const isTop = statementDeclaring(site)?.parent.kind === SyntaxKind.SourceFile;
  return isTop && isScript(site.file.source) && declaresValue(site) && !isAmbient(site);
}
