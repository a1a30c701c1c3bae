// Where a field describes data that comes from outside the program, or is mapped to something there.
import { isNewExpression, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { TypeFlags } from 'typescript/sync';
import type { Problem } from '../../../model/edits.ts';
import { calleeText, modifiersOf, nameText, unwrap } from '../../lower/syntax.ts';
import { dottedNames, isFunctionNode, memberName, oneLine, shorten } from '../../symbols/syntax.ts';
import type { Family } from '../family.ts';
import { isAmbient, ownerOf, roleOf } from '../roles.ts';
import { descendantsOf, holderOf, problemOf } from '../sites.ts';
import { type LiveFile, problemAt } from '../state.ts';
import { type Handlers, holds, holdsAsData, isStandard, labelOf, lastName } from './journeys.ts';
import { shapesOf } from './shapes.ts';
import { transfersIn } from './transfers.ts';
import { DESCRIBES_DATA, HOLDS, KEEPS_IN_MEMORY, MAPS_CLASS, PAYLOAD, RECEIVES, WIRES } from './words.ts';

export function mappedDeclarations({ sites, name }: Family): Problem[] {
  return sites
    .filter((site) => roleOf(site) === 'member')
    .flatMap((site) => {
      const decorator =
        decoratorNames(holderOf(site)).find((it) => !WIRES.test(it)) ??
        decoratorNames(ownerOf(site)).find((it) => MAPS_CLASS.test(it));
      if (decorator !== undefined) return problemOf(site, `@${decorator} may store, check or send it as "${name}"`);
      const { kind } = ownerOf(site);
      const isDescribed =
        isAmbient(site) && (kind === SyntaxKind.ClassDeclaration || kind === SyntaxKind.EnumDeclaration);
      return isDescribed ? problemOf(site, `this only describes a "${name}" that is set somewhere else`) : [];
    });
}

export function originsIn(family: Family, file: LiveFile, handlers: Handlers): Problem[] {
  const claims = descendantsOf(file.source).flatMap((node) => claimsOf(file, node, handlers));
  const types = claims.length > 0 ? file.project.checker.getTypeAtLocation(claims.map(({ node }) => node)) : [];
  const described = claims.filter((it, at) => holdsAsData(family, file, types[at]) && (it.isOutside?.(family) ?? true));
  const asserted = transfersIn(file).flatMap(({ value, type, slots }) => {
    const isUntyped = (type.flags & TypeFlags.AnyOrUnknown) !== 0;
    const source = isUntyped || /json|parse/i.test(calledName(value)) ? sourceOf(file, value) : undefined;
    if (!source || holds(family, file, type) || !slots().some((slot) => holdsAsData(family, file, slot))) return [];
    return [{ node: value, what: `is taken from ${shorten(oneLine(source), 40)}` }];
  });
  return [...described, ...asserted].map(({ node, what }) =>
    problemAt(file, node, `an object with "${family.name}" ${what}, so the name may be fixed outside the code`),
  );
}

/** A node whose type, if it has the field, says something about data outside. */
interface Claim {
  node: ts.Node;
  what: string;
  isOutside?: (family: Family) => boolean;
}

function claimsOf(file: LiveFile, node: ts.Node, handlers: Handlers): Claim[] {
  const { typeArguments = [] } = node as ts.CallExpression;
  switch (node.kind) {
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression:
    case SyntaxKind.TaggedTemplateExpression:
      return claimsOfCall(file, node as ts.CallExpression);
    case SyntaxKind.TypeReference:
    case SyntaxKind.ExpressionWithTypeArguments: {
      const name = typeArguments.length > 0 ? oneLine(node).replace(/<.*/s, '') : '';
      const isOutside = (family: Family): boolean => !isOwnType(family, file, node);
      return DESCRIBES_DATA.test(name)
        ? typeArguments.map((it) => ({ node: it, what: `is part of ${name}`, isOutside }))
        : [];
    }
    case SyntaxKind.PropertyDeclaration:
    case SyntaxKind.Parameter: {
      const decorator = decoratorNames(node).find((it) => !WIRES.test(it) && !/^(?:Input|Output|Prop)$/.test(it));
      if (decorator !== undefined) return [{ node, what: `is filled or stored by @${decorator}` }];
      const label =
        isFunctionNode(node.parent) && (node as ts.ParameterDeclaration).type && labelOf(handlers, file, node.parent);
      return label ? [{ node, what: `is the input of ${label}` }] : [];
    }
    default:
      return [];
  }
}

/** A generic function that gives such an object, and gets none, only asserts its type. */
function claimsOfCall(file: LiveFile, call: ts.CallExpression): Claim[] {
  const callee = call.expression ?? (call as ts.Node as ts.TaggedTemplateExpression).tag;
  const name = call.expression ? lastName(call) : calleeText(callee);
  const { typeArguments = [], arguments: args = [] } = call as Partial<ts.CallExpression>;
  const mayReceive = RECEIVES.test(name) || call.parent.kind === SyntaxKind.AwaitExpression;
  if (KEEPS_IN_MEMORY.test(name) || (typeArguments.length === 0 && !mayReceive)) return [];
  const { checker } = file.project;
  const isOutside = (family: Family): boolean => {
    const handle = checker.getResolvedSignature(call).declaration;
    if (isStandard(handle?.path)) return false;
    const isOwn = handle !== undefined && family.bindings.sites.state.pathOf(handle.path) !== undefined;
    // A class with no constructor has no signature to show whose it is.
    if (!handle && isNewExpression(call) && isOwnType(family, file, call)) return false;
    if (!isOwn && typeArguments.length > 0) return true;
    const fn = handle?.resolve(file.project) as ts.FunctionDeclaration | undefined;
    if (!fn?.typeParameters || !(mayReceive || /\bPromise<|\basync\b|\.(?:parse|json)\(/.test(fn.getText())))
      return false;
    const shapes = shapesOf(family.bindings, family.name, file.project);
    const receiver = memberName(callee) === undefined ? [] : [(callee as ts.PropertyAccessExpression).expression];
    const given = checker.getTypeAtLocation([callee, ...receiver, ...args]).slice(1);
    return !given.flatMap((it) => [it, ...shapes.signatureOf(it).slice(0, 1)]).some((it) => holds(family, file, it));
  };
  const what = `is asked of ${calleeText(callee)}`;
  return (typeArguments.length > 0 ? typeArguments : [call]).map((node) => ({ node, what, isOutside }));
}

function isOwnType({ bindings }: Family, { project: { checker } }: LiveFile, node: ts.Node): boolean {
  const type = checker.getTypeAtLocation(node);
  const declarations = (type.getAliasSymbol() ?? type.getSymbol())?.declarations ?? [];
  return (
    !(type.flags & TypeFlags.Any) && declarations.some(({ path }) => bindings.sites.state.pathOf(path) !== undefined)
  );
}

function awaited(written: ts.Node): ts.Node {
  const node = unwrap(written);
  return node.kind === SyntaxKind.AwaitExpression ? awaited((node as ts.AwaitExpression).expression) : node;
}

function calledName(value: ts.Node): string {
  const node = awaited(value);
  return node.kind === SyntaxKind.CallExpression ? lastName(node as ts.CallExpression) : '';
}

/** The call or the payload that an untyped value comes from, through members and variables. */
function sourceOf(file: LiveFile, written: ts.Node, steps = 0): ts.Node | undefined {
  const node = awaited(written);
  const next = (inner: ts.Node | undefined): ts.Node | undefined =>
    inner && steps < 6 ? sourceOf(file, inner, steps + 1) : undefined;
  const { expression } = node as ts.CallExpression;
  switch (node.kind) {
    case SyntaxKind.CallExpression: {
      const name = calledName(node);
      if (HOLDS.test(name))
        return (node as ts.CallExpression).arguments.some((it) => /\bjson\(|parse/.test(it.getText()))
          ? node
          : next(expression);
      return KEEPS_IN_MEMORY.test(name) || /^(?:Object|Reflect|Array)\./.test(calleeText(expression))
        ? undefined
        : node;
    }
    case SyntaxKind.PropertyAccessExpression:
    case SyntaxKind.ElementAccessExpression:
      return PAYLOAD.test(memberName(node) ?? '') && expression.kind !== SyntaxKind.ThisKeyword
        ? node
        : next(expression);
    case SyntaxKind.BinaryExpression:
      return next((node as ts.BinaryExpression).left) ?? next((node as ts.BinaryExpression).right);
    case SyntaxKind.ConditionalExpression:
      return next((node as ts.ConditionalExpression).whenTrue) ?? next((node as ts.ConditionalExpression).whenFalse);
    case SyntaxKind.Identifier: {
      let declaration = file.project.checker.getSymbolAtLocation(node)?.declarations[0]?.resolve(file.project) as
        | ts.Node
        | undefined;
      while (declaration?.kind === SyntaxKind.BindingElement) declaration = declaration.parent.parent;
      if (declaration?.kind === SyntaxKind.Parameter) return PAYLOAD.test(nameText(node) ?? '') ? node : undefined;
      return declaration?.getSourceFile() === file.source
        ? next((declaration as ts.VariableDeclaration).initializer)
        : undefined;
    }
    default:
      return undefined;
  }
}

function decoratorNames(node: ts.Node): string[] {
  return modifiersOf(node).flatMap((modifier) => {
    if (modifier.kind !== SyntaxKind.Decorator) return [];
    const { expression } = modifier as ts.Decorator;
    const callee =
      expression.kind === SyntaxKind.CallExpression ? (expression as ts.CallExpression).expression : expression;
    return dottedNames(callee)?.at(-1) ?? '';
  });
}
