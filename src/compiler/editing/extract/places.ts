// Where the new function may be declared, best first.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { frameworkOf } from '../../../model/extensions.ts';
import { hasModifier, isFunctionLiteral, nameText } from '../../lower/syntax.ts';
import { isFunctionNode, memberName, withWrappers } from '../../symbols/syntax.ts';
import { isWithin, meansTheSameAt, referencesIn } from '../scope/free-names.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import { spanInFile } from '../written.ts';
import { containerOf, receiverScopeOf } from './control.ts';
import { type Input, inputOf } from './inputs.ts';
import { memberAround, type Surroundings } from './methods.ts';
import { type Declared, liftedFrom } from './outputs.ts';
import { isStatement, siblingsOf } from './range.ts';
import type { Region } from './region.ts';
import { accessOn } from './spelled.ts';

export interface Place {
  /** One that is `nested` stands just before its call, and shares the variables there. */
  kind: 'function' | 'method' | 'nested';
  /** The statement or member that it stands next to. */
  anchor: ts.Node;
  inputs: Input[];
  /** Those that the code names and the place does not have. */
  typeParameters: ts.Node[];
}

/** A function that is given to one of these is sent away as text, or moved, so it cannot call its neighbours. */
const ISOLATES = /^(?:evaluate\w*|\$\$?eval|execute(?:Async)?(?:Script)?|addInitScript|waitForFunction|mock|hoisted)$/;
const LIFTED = /^(?:define(?:Props|Emits|Options|Model|Page|PageMeta|RouteRules)|withDefaults)$/;

export function placesFor(around: Surroundings, region: Region, declared: Declared[], name: string): Place[] {
  const { top, usesThis, usesCall, usesPrivateNames } = region;
  const mayLeave = !usesCall && liftedFrom(region, declared).names.every((it) => it.isIdle) && !isConfined(region);
  const anchors: [Place['kind'], ts.Node | false | undefined][] = [
    ['function', mayLeave && !usesThis && !usesPrivateNames && top],
    ['method', mayLeave && usesThis && memberAround(around, region, name)],
    ['nested', nestedAnchor(region)],
  ];
  return anchors.flatMap(([kind, anchor]) => (anchor && placeAt(region, kind, anchor)) || []);
}

export function isStatic(member: ts.Node): boolean {
  return member.kind === SyntaxKind.ClassStaticBlockDeclaration || hasModifier(member, SyntaxKind.StaticKeyword);
}

/** `$:` finds what it depends on in its own text. */
export function isReactive(statement: ts.Node, { text, file }: Region): boolean {
  const { start } = spanInFile(statement);
  const line = text.slice(text.lastIndexOf('\n', start) + 1, start + 2);
  return frameworkOf(file.path) === 'svelte' && /^\s*\$:/.test(line);
}

/** The call of a macro whose arguments have this node. Vue lifts them out of the script. */
export function macroAround({ first, file }: Pick<Region, 'first' | 'file'>): ts.Node | undefined {
  const isMacro = (it: ts.Node): boolean =>
    it.kind === SyntaxKind.CallExpression && LIFTED.test(nameText((it as ts.CallExpression).expression) ?? '');
  return frameworkOf(file.path) === 'vue' ? ancestorsOf(first).find(isMacro) : undefined;
}

export function isDirective(statement: ts.Node): boolean {
  return (
    (statement as ts.ExpressionStatement).expression?.kind === SyntaxKind.StringLiteral &&
    statement.kind === SyntaxKind.ExpressionStatement
  );
}

export function directivesOf(node: ts.Node): string[] {
  const body = isFunctionNode(node) ? node.body : node.kind === SyntaxKind.SourceFile ? node : undefined;
  const statements = [...((body as Partial<ts.Block> | undefined)?.statements ?? [])];
  return statements.filter(isDirective).flatMap((it) => nameText((it as ts.ExpressionStatement).expression) ?? []);
}

function placeAt(region: Region, kind: Place['kind'], anchor: ts.Node): Place | undefined {
  const place: Place = { kind, anchor, inputs: [], typeParameters: [] };
  for (const free of region.free) {
    const { binding, meaning } = free;
    const [declaration] = binding?.declarations ?? [];
    if (declaration?.kind === SyntaxKind.TypeParameter) {
      if (!hasTypeParameter(place, declaration)) place.typeParameters.push(declaration);
      continue;
    }
    if (declaration && isUnfinishedClass(region, declaration) && !isWithin(anchor.parent, [declaration]))
      return undefined;
    if (meansTheSameAt(anchor, free)) continue;
    const input = binding && meaning === 'value' ? inputOf(region, free, binding) : undefined;
    if (!input) return undefined;
    place.inputs.push(input);
  }
  return place;
}

/** While its static members are set up, a class has its name only inside its own body. */
function isUnfinishedClass({ first }: Region, declaration: ts.Node): boolean {
  if (declaration.kind !== SyntaxKind.ClassDeclaration || !isWithin(first, [declaration])) return false;
  const { members, name } = declaration as ts.ClassDeclaration;
  const isSelf = (it: ts.Node): boolean =>
    it.kind === SyntaxKind.ThisKeyword || (it.kind === SyntaxKind.Identifier && nameText(it) === name?.text);
  return members.some((member) => {
    const { initializer } = member as Partial<ts.PropertyDeclaration>;
    const code = member.kind === SyntaxKind.ClassStaticBlockDeclaration ? member : initializer;
    return code && isStatic(member) && !isFunctionLiteral(code) && descendantsOf(code).some(isSelf);
  });
}

export function hasTypeParameter({ kind, anchor }: Place, { parent }: ts.Node): boolean {
  const isOutOfStatic = kind === 'method' && isStatic(anchor) && parent === anchor.parent;
  return parent !== anchor && isWithin(anchor, [parent]) && !isOutOfStatic;
}

function nestedAnchor(region: Region): ts.Node | undefined {
  const { first, isExpression, isGenerator, usesCall, usesSuper } = region;
  // Only an arrow shares these, and an arrow cannot yield.
  if (isGenerator && (usesCall || usesSuper)) return undefined;
  if (!isExpression) return first;
  const statement = ancestorsOf(first).find((it) => isStatement(it) && siblingsOf(it));
  // A declared function may be called before a constant above it has its value.
  if (!statement || statement.kind === SyntaxKind.FunctionDeclaration || isReactive(statement, region))
    return undefined;
  const macro = macroAround(region);
  if (macro && !isWithin(statement, [macro])) return undefined;
  const needsReceiver = region.usesThis || usesCall || region.usesPrivateNames;
  return needsReceiver && receiverScopeOf(statement) !== receiverScopeOf(first) ? undefined : statement;
}

/** Its source text is taken, to run where it has no neighbours. */
function isMadeText({ file }: Region, callable: ts.Node): boolean {
  const holders = [callable, callable.parent];
  const names = referencesIn([file.source]).filter((it) =>
    it.binding?.declarations.some((own) => holders.includes(own)),
  );
  return [callable, ...names.map((it) => it.node)].some((use) => {
    const [{ parent }, access] = [withWrappers(use), accessOn(use)];
    if (access) return memberName(access) === 'toString';
    if (parent.kind === SyntaxKind.CallExpression)
      return nameText((parent as ts.CallExpression).expression) === 'String';
    const isJoined = (parent as Partial<ts.BinaryExpression>).operatorToken?.kind === SyntaxKind.PlusToken;
    return (
      isJoined ||
      (parent.kind === SyntaxKind.TemplateSpan && parent.parent.parent.kind !== SyntaxKind.TaggedTemplateExpression)
    );
  });
}

function isConfined(region: Region): boolean {
  const { first, top, free } = region;
  if (isReactive(top, region) || macroAround(region)) return true;
  // Astro lifts exports out of the component, away from the rest of its script.
  if (frameworkOf(region.file.path) === 'astro' && hasModifier(top, SyntaxKind.ExportKeyword)) return true;
  // Outside strict mode, a function in a block is also a variable of the function around it.
  const unbound = new Set(free.filter((it) => !it.binding).map((it) => it.name));
  const leaks = (it: ts.Node): boolean =>
    it.kind === SyntaxKind.FunctionDeclaration &&
    unbound.has(nameText((it as ts.FunctionDeclaration).name) ?? '') &&
    isWithin(first, [containerOf(it)]);
  if (descendantsOf(top).some(leaks)) return true;
  return ancestorsOf(first).some((node) => {
    if (!isFunctionNode(node)) return node.kind === SyntaxKind.WithStatement;
    if (isMadeText(region, node)) return true;
    const callee = node.parent.kind === SyntaxKind.CallExpression && (node.parent as ts.CallExpression).expression;
    return (callee && ISOLATES.test(memberName(callee) ?? '')) || directivesOf(node).some((it) => it !== 'use strict');
  });
}
