// Whether a declaration can be inlined, and how each of its uses is rewritten.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { isComponent } from '../../../model/extensions.ts';
import { modifiersOf, unwrap } from '../../lower/syntax.ts';
import { dottedNames, isAssignment, isFunctionNode, loadedPath, memberName } from '../../symbols/syntax.ts';
import type { Family } from '../family.ts';
import { directiveOf } from '../imports/lines.ts';
import { roleOf } from '../roles.ts';
import { isAssigned, isPlainVar, isReference } from '../scope/variables.ts';
import { isWithin } from '../scope/free-names.ts';
import { problemOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import { describe, type Place } from '../uses.ts';
import { type Callee, functionIn } from './callee.ts';
import { computedOf, rewriteComputedUse } from './computed.ts';
import { constantOf, rewriteConstantUse } from './constants.ts';
import { rewriteFunctionUse } from './functions.ts';
import type { Rewrite, Use } from './use.ts';

export interface Found {
  file: LiveFile;
  declaration: ts.Node;
  overloads?: ts.Node[] | undefined;
  /** A local constant has none. */
  family?: Family | undefined;
  uses: Place[];
}

export interface Subject {
  home: LiveFile;
  /** The code that is copied. */
  root: ts.Node;
  /** Each with the namespace or the object that it is read from. */
  uses: Place[];
  rewrite(use: Use): Rewrite;
}

/** The subject, or why there can be none. */
export function subjectOf(found: Found): Subject | Problem[] {
  const { file, declaration, family } = found;
  const isMethod = family?.isMember ?? false;
  const uses = found.uses.map((it) => ({ file: it.file, node: wholeUse(it.node) }));
  const written = isAssignment(declaration)
    ? declaration.right
    : (declaration as Partial<ts.VariableDeclaration>).initializer;
  const callee = functionIn(written ? unwrap(written) : declaration);
  const reasons = callee ? faultsOfFunction(found, callee) : faultsOfConstant(found);
  const problems = [
    ...reasons.map((reason) => describe({ file, node: declaration }, reason)),
    ...uses.flatMap((use) => faultsOfUse(use, declaration, isMethod).map((reason) => describe(use, reason))),
    ...(family?.isMember ? otherDeclarations(family, found) : []),
  ];
  if (problems.length > 0) return problems;
  if (callee)
    return { home: file, root: declaration, uses, rewrite: (use) => rewriteFunctionUse(callee, use, isMethod) };
  const computed = written && computedOf(file, written, uses);
  if (computed) return { home: file, root: declaration, uses, rewrite: (use) => rewriteComputedUse(computed, use) };
  const constant = constantOf(file, declaration as ts.VariableDeclaration, written ?? declaration, uses);
  return { home: file, root: declaration, uses, rewrite: (use) => rewriteConstantUse(constant, use) };
}

function wholeUse(node: ts.Node): ts.Node {
  const parent = node.parent as ts.Node & { expression?: ts.Node };
  return memberName(parent) !== undefined && parent.expression !== node ? parent : node;
}

function faultsOfUse({ node }: Place, declaration: ts.Node, isMethod: boolean): string[] {
  if (isWithin(node, [declaration])) return ['it uses itself'];
  if (isAssigned(node)) return ['it is assigned here'];
  if (node.kind === SyntaxKind.Identifier && isReference(node)) return [];
  if (memberName(node) === undefined) return ['it is named here in a way that code cannot replace'];
  const { expression } = node as ts.PropertyAccessExpression;
  const isPlain =
    dottedNames(expression) !== undefined || (loadedPath(expression) && !/\bawait\b/.test(expression.getText()));
  return isMethod || isPlain ? [] : ['it is read from a module that is loaded here'];
}

function faultsOfFunction({ file, overloads = [], uses }: Found, { node, body, references }: Callee): string[] {
  const { Constructor, GetAccessor, SetAccessor, FunctionExpression, Decorator } = SyntaxKind;
  const typeOf = (it: ts.Node): string | undefined => (it as ts.FunctionDeclaration).type?.getText();
  const statements = body.kind === SyntaxKind.Block ? (body as ts.Block).statements : [];
  const directive = statements[0] && directiveOf(statements[0]);
  const isRemote =
    file.source.statements.some((it) => directiveOf(it) === 'use server') && uses.some((it) => it.file !== file);
  const faults = {
    'it is a constructor or an accessor': [Constructor, GetAccessor, SetAccessor].includes(node.kind),
    'it uses itself': node.kind === FunctionExpression && references.some((it) => it.binding?.declarations[0] === node),
    'a decorator may change what it does': [node, node.parent].some(
      (it) =>
        !isFunctionNode(it) === (it.kind === SyntaxKind.PropertyDeclaration) &&
        modifiersOf(it).some(({ kind }) => kind === Decorator),
    ),
    'its overloads give its callers other types than its body does': overloads.some(
      (it) => typeOf(it) !== typeOf(node),
    ),
    [`its "${directive}" would apply to other code, or to none`]: directive !== undefined,
    'it runs on the server, wherever it is called from': isRemote,
  };
  return Object.entries(faults).flatMap(([reason, holds]) => (holds ? [reason] : []));
}

function faultsOfConstant({ file, declaration }: Found): string[] {
  const { initializer, name, parent } = declaration as ts.VariableDeclaration;
  if (declaration.kind === SyntaxKind.BindingElement)
    return ['it is one part of a destructuring; declare it by itself first'];
  if (declaration.kind !== SyntaxKind.VariableDeclaration || name.kind !== SyntaxKind.Identifier || !initializer)
    return ['only a function, a method or a variable with a value can be inlined'];
  if (parent.parent.kind !== SyntaxKind.VariableStatement || parent.flags & NodeFlags.Using)
    return ['its declaration does more than give it a value'];
  if ((parent.flags & NodeFlags.BlockScoped) === 0 && !isPlainVar(declaration))
    return ['this "var" may be read where it has not been given its value'];
  const isMacro = /^(?:\$\w+|define[A-Z]\w*|withDefaults)\b/.test(initializer.getText());
  if (isComponent(file.path) && (isMacro || !(parent.flags & NodeFlags.Const)))
    return ['it is part of the state of a component, and has to stay declared'];
  return /\.svelte\.\w+$/.test(file.path) && isMacro ? ['it is reactive state, and has to stay declared'] : [];
}

/** A call may run one of these in its stead. */
function otherDeclarations({ sites }: Family, { declaration, overloads = [] }: Found): Problem[] {
  return sites
    .filter(
      (site) =>
        !site.inComment &&
        ['member', 'key'].includes(roleOf(site)) &&
        !isWithin(site.node, [declaration, ...overloads]),
    )
    .map((site) => problemOf(site, `"${site.name}" is also declared here, so a call may run other code`));
}
