// Which names some code uses, and what a name means at a place. It goes by the syntax, so it asks the compiler nothing.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { type Binding, type Meaning, Scope } from '../../names/scopes.ts';
import { isAssignment, isFunctionNode, withWrappers } from '../../symbols/syntax.ts';
import { descendantsOf } from '../sites.ts';

/** One use of a name. The name of a declaration is not one. */
export interface Reference {
  node: ts.Identifier;
  meaning: Meaning;
  /** None for a name that the file does not declare: a global, or one that a framework imports. */
  binding: Binding | undefined;
  reads: boolean;
  writes: boolean;
  /** Inside a type, as in `typeof value`, so that nothing of it is left when the code runs. */
  isInType: boolean;
}

export interface FreeName {
  name: string;
  meaning: Meaning;
  /** Of an import, the declaration is the whole statement. Of a pattern, it is the element. */
  binding: Binding | undefined;
  references: Reference[];
  isWritten: boolean;
  /** `import type` would do. */
  isOnlyInTypes: boolean;
}

/** The names that these nodes use but do not declare, in the order of first use. */
export function freeNames(nodes: readonly ts.Node[]): FreeName[] {
  const found = new Map<unknown, FreeName>();
  for (const reference of referencesIn(nodes)) {
    const { node, binding, meaning } = reference;
    if (binding?.declarations.every((it) => isWithin(it, nodes))) continue;
    const key = `${node.text} ${binding?.declarations[0]?.pos}`;
    const fresh = { name: node.text, meaning, binding, references: [], isWritten: false, isOnlyInTypes: true };
    const free = found.get(key) ?? fresh;
    found.set(key, free);
    free.references.push(reference);
    if (free.meaning !== meaning) free.meaning = 'any';
    free.isWritten ||= reference.writes;
    free.isOnlyInTypes &&= reference.isInType;
  }
  return [...found.values()];
}

/** In the order of the text. */
export function referencesIn(nodes: readonly ts.Node[]): Reference[] {
  return nodes
    .flatMap((node) => descendantsOf(node))
    .flatMap((node) => (node.kind === SyntaxKind.Identifier ? (referenceAt(node as ts.Identifier) ?? []) : []))
    .sort((a, b) => a.node.end - b.node.end);
}

/** What `name` would mean if it were written in the stead of `place`, or at the top of a source file. */
export function bindingAt(place: ts.Node, name: string, meaning: Meaning): Binding | undefined {
  let inner: ts.Node | undefined;
  for (let node: ts.Node | undefined = place; node; inner = node, node = node.parent) {
    if (node === place && node.kind !== SyntaxKind.SourceFile) continue;
    if (inner && isOutsideOwnScope(inner, node)) continue;
    for (const scope of scopesOf(node)) {
      const binding = meaning === 'any' ? scope.findAny(name) : scope.find(name, meaning);
      // Parameters and the return type do not see what the body declares.
      const body = isFunctionNode(node) && inner !== node.body ? node.body : undefined;
      if (binding && !(body && binding.declarations.every((it) => isWithin(it, [body])))) return binding;
    }
  }
  return undefined;
}

/** Whether a name of one file would mean at `place`, in the same file, what it means now. */
export function meansTheSameAt(place: ts.Node, { name, meaning, binding }: FreeName): boolean {
  return bindingAt(place, name, meaning)?.declarations[0] === binding?.declarations[0];
}

/** `wanted`, or else that with a number: a name that nothing in these nodes spells, so it can hide nothing there. */
export function freshName(wanted: string, nodes: readonly ts.Node[], taken: Iterable<string> = []): string {
  const spelled = new Set(taken);
  for (const node of nodes.flatMap((it) => descendantsOf(it))) {
    if (node.kind === SyntaxKind.Identifier && !isMemberName(node)) spelled.add((node as ts.Identifier).text);
  }
  let name = wanted;
  for (let count = 2; spelled.has(name); count++) name = `${wanted}${count}`;
  return name;
}

export function isWithin(node: ts.Node, roots: readonly ts.Node[]): boolean {
  for (let at: ts.Node | undefined = node; at; at = at.parent) if (roots.includes(at)) return true;
  return false;
}

type Parts = Partial<Record<'name' | 'propertyName' | 'label' | 'right' | 'qualifier' | 'tagName', ts.Node>>;

function isMemberName(node: ts.Node): boolean {
  const { kind, name } = node.parent as ts.Node & Parts;
  return name === node && (kind === SyntaxKind.PropertyAccessExpression || kind === SyntaxKind.PropertyAssignment);
}

function referenceAt(node: ts.Identifier): Reference | undefined {
  const meaning = meaningOf(node);
  if (!meaning) return undefined;
  const use = meaning === 'value' ? useOf(node) : 'read';
  const binding = bindingAt(node, node.text, meaning);
  return { node, meaning, binding, reads: use !== 'write', writes: use !== 'read', isInType: isInType(node) };
}

function meaningOf(node: ts.Identifier): Meaning | undefined {
  const parent = node.parent as ts.Node & Parts;
  switch (parent.kind) {
    case SyntaxKind.ShorthandPropertyAssignment:
      return 'value';
    case SyntaxKind.ExportSpecifier: {
      const isLocal = !(parent.parent.parent as ts.ExportDeclaration).moduleSpecifier;
      return isLocal && (parent.propertyName ?? parent.name) === node ? 'any' : undefined;
    }
    case SyntaxKind.ExportAssignment:
      return 'any';
    case SyntaxKind.JsxNamespacedName:
      return undefined;
    case SyntaxKind.TypeReference:
      return node.text === 'const' ? undefined : 'type';
    case SyntaxKind.QualifiedName: {
      let whole: ts.Node = parent;
      while (whole.kind === SyntaxKind.QualifiedName) whole = whole.parent;
      if (parent.right === node || whole.kind === SyntaxKind.ImportType) return undefined;
      return whole.kind === SyntaxKind.TypeQuery ? 'value' : 'any';
    }
    default:
  }
  if ([parent.name, parent.propertyName, parent.label, parent.qualifier].includes(node)) return undefined;
  if (parent.tagName === node && /^[a-z]|-/.test(node.text)) return undefined;
  if (!isImplemented(node)) return 'value';
  return parent.kind === SyntaxKind.ExpressionWithTypeArguments ? 'type' : 'any';
}

/** In an `implements`, or the `extends` of an interface, which are types that are parsed as expressions. */
function isImplemented(node: ts.Node): boolean {
  let at = node.parent;
  while (at.kind === SyntaxKind.PropertyAccessExpression) at = at.parent;
  if (at.kind !== SyntaxKind.ExpressionWithTypeArguments || at.parent.kind !== SyntaxKind.HeritageClause) return false;
  const clause = at.parent as ts.HeritageClause;
  return clause.token === SyntaxKind.ImplementsKeyword || clause.parent.kind === SyntaxKind.InterfaceDeclaration;
}

function isInType(node: ts.Node): boolean {
  for (let at: ts.Node | undefined = node.parent; at; at = at.parent) {
    if (at.kind >= SyntaxKind.FirstTypeNode && at.kind <= SyntaxKind.LastTypeNode) return true;
    if (at.kind === SyntaxKind.InterfaceDeclaration) return true;
  }
  return isImplemented(node);
}

/** What is done with a name or a property: `both` is `+=` or `++`. */
export function useOf(target: ts.Node): 'read' | 'write' | 'both' {
  const node = withWrappers(target);
  const { parent } = node;
  if (isAssignment(parent)) {
    if (parent.left !== node) return 'read';
    return parent.operatorToken.kind === SyntaxKind.EqualsToken ? 'write' : 'both';
  }
  switch (parent.kind) {
    case SyntaxKind.PrefixUnaryExpression:
    case SyntaxKind.PostfixUnaryExpression: {
      const { operator } = parent as ts.PrefixUnaryExpression;
      return operator === SyntaxKind.PlusPlusToken || operator === SyntaxKind.MinusMinusToken ? 'both' : 'read';
    }
    case SyntaxKind.ForInStatement:
    case SyntaxKind.ForOfStatement:
      return (parent as ts.ForOfStatement).initializer === node ? 'write' : 'read';
    case SyntaxKind.ShorthandPropertyAssignment:
      return (parent as Parts).name === node ? useOf(parent.parent) : 'read';
    case SyntaxKind.PropertyAssignment:
    case SyntaxKind.SpreadAssignment:
      return useOf(parent.parent);
    case SyntaxKind.SpreadElement:
    case SyntaxKind.ArrayLiteralExpression:
      return useOf(parent);
    default:
      return 'read';
  }
}

/** A computed name and a decorator run outside the function that they belong to. */
function isOutsideOwnScope(child: ts.Node, parent: ts.Node): boolean {
  return (
    isFunctionNode(parent) && (child.kind === SyntaxKind.ComputedPropertyName || child.kind === SyntaxKind.Decorator)
  );
}

const scopes = new WeakMap<ts.Node, Scope[]>();

/** Those that a node opens, innermost first. */
function scopesOf(node: ts.Node): Scope[] {
  const known = scopes.get(node);
  if (known) return known;
  // Only a scope with nothing around it marks its names as top-level.
  const open = (): Scope => (node.kind === SyntaxKind.SourceFile ? new Scope() : new Scope(new Scope()));
  const opened = [open()];
  declareAll(node, opened[0] as Scope);
  if (node.kind === SyntaxKind.FunctionExpression || node.kind === SyntaxKind.ClassExpression) {
    const own = open();
    own.declare((node as Parts).name, node, node.kind === SyntaxKind.ClassExpression ? 'any' : 'value');
    opened.push(own);
  }
  scopes.set(node, opened);
  return opened;
}

function declareAll(node: ts.Node, scope: Scope): void {
  const { typeParameters, parameters } = node as Partial<ts.FunctionDeclaration>;
  for (const it of typeParameters ?? []) scope.declare(it.name, it, 'type');
  for (const it of parameters ?? []) scope.declarePattern(it);
  const declareBody = (body: ts.Node): void => {
    scope.hoistVars(body);
    scope.declareStatements((body as ts.Block).statements);
  };
  if (isFunctionNode(node)) return node.body?.kind === SyntaxKind.Block ? declareBody(node.body) : undefined;
  switch (node.kind) {
    case SyntaxKind.SourceFile:
    case SyntaxKind.ModuleBlock:
      return declareBody(node);
    case SyntaxKind.Block:
      if (node.parent.kind === SyntaxKind.ClassStaticBlockDeclaration) return declareBody(node);
      return isFunctionNode(node.parent) ? undefined : scope.declareStatements((node as ts.Block).statements);
    case SyntaxKind.CaseBlock:
      return (node as ts.CaseBlock).clauses.forEach((it) => scope.declareStatements(it.statements));
    case SyntaxKind.ForStatement:
    case SyntaxKind.ForInStatement:
    case SyntaxKind.ForOfStatement:
      return scope.declareVariables((node as ts.ForStatement).initializer);
    case SyntaxKind.CatchClause: {
      const { variableDeclaration } = node as ts.CatchClause;
      return variableDeclaration && scope.declarePattern(variableDeclaration);
    }
    case SyntaxKind.EnumDeclaration:
      return (node as ts.EnumDeclaration).members.forEach((it) => scope.declare(it.name, it, 'value'));
    case SyntaxKind.MappedType:
      return declareTypeParameter(node, scope);
    case SyntaxKind.ConditionalType:
      for (const it of descendantsOf((node as ts.ConditionalTypeNode).extendsType)) {
        if (it.kind === SyntaxKind.InferType) declareTypeParameter(it, scope);
      }
      return;
    default:
  }
}

function declareTypeParameter(node: ts.Node, scope: Scope): void {
  const { typeParameter } = node as ts.InferTypeNode;
  scope.declare(typeParameter.name, typeParameter, 'type');
}
