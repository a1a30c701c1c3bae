// A class stands for its constructor, which `super`, `new this` and heirs without one of their own call too.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { calleeText, hasModifier, modifiersOf, nameText, unwrap } from '../../lower/syntax.ts';
import { memberName, oneLine, withWrappers } from '../../symbols/syntax.ts';
import { ancestorsOf, descendantsOf, nameOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import { contextOf } from './contexts.ts';
import { parametersOf, type Signature } from './order.ts';
import { Trace } from './trace.ts';

/** An injector gives such a class what the types and the decorators of its parameters ask for, in any order. */
const INJECTED =
  /^(?:[iI]njectable|autoInjectable|Controller|Component|Directive|Pipe|Resolver|Service|singleton|(?:Ng)?Module|WebSocketGateway|Processor|Catch|\w+Handler)$/;
/** These list what to inject by position. */
const LISTS_DEPENDENCIES = /^(?:\$?inject|parameters|deps)$/;

export function isClass(node: ts.Node): node is ts.ClassDeclaration {
  return node.kind === SyntaxKind.ClassDeclaration || node.kind === SyntaxKind.ClassExpression;
}

export function constructorsOf({ members }: ts.ClassDeclaration): Signature[] {
  return members.filter(({ kind }) => kind === SyntaxKind.Constructor) as ts.Node[] as Signature[];
}

export function decoratorNames(node: ts.Node): string[] {
  return modifiersOf(node)
    .filter(({ kind }) => kind === SyntaxKind.Decorator)
    .map((it) => (it as ts.Decorator).expression)
    .map((it) => calleeText(it.kind === SyntaxKind.CallExpression ? (it as ts.CallExpression).expression : it, 1));
}

export function isInjected(constructor: Signature): boolean {
  if (constructor.kind !== SyntaxKind.Constructor) return false;
  const parameters = parametersOf(constructor);
  if (parameters.length > 0 && parameters.every((it) => decoratorNames(it).length > 0)) return true;
  return decoratorNames(constructor.parent).some((it) => INJECTED.test(it)) && parameters.every((it) => it.type);
}

/** Whether a class is named beside the list of what to give it, as in `{ useClass: A, deps: [B] }`. */
export function isBesideDependencies(node: ts.Node): boolean {
  const { kind, properties } = node.parent.parent as ts.ObjectLiteralExpression;
  return kind === SyntaxKind.ObjectLiteralExpression && properties.some(listsDependencies);
}

function listsDependencies(member: ts.Node): boolean {
  return LISTS_DEPENDENCIES.test(nameText(nameOf(member)) ?? '');
}

export class ConstructorTrace extends Trace {
  readonly #classes = new Set<ts.Node>();

  protected override declared(file: LiveFile, node: ts.Node): void {
    if (!isClass(node) || this.#classes.has(node)) return;
    this.#classes.add(node);
    for (const constructor of constructorsOf(node)) this.addSignature(file, constructor);
    for (const member of node.members.filter(
      (it) => hasModifier(it, SyntaxKind.StaticKeyword) && listsDependencies(it),
    ))
      this.refuse(file, member, `this lists the arguments of ${this.name} by position`);
    for (const it of selvesIn(node)) this.used(file, it);
    this.#inBases(file, node);
    const name = nameOf(node);
    if (name && node.kind !== SyntaxKind.ClassDeclaration) this.follow(file, name);
  }

  protected override used(file: LiveFile, node: ts.Node): void {
    const { parent } = withWrappers(node);
    if (LISTS_DEPENDENCIES.test(memberName(parent) ?? ''))
      return this.refuse(file, node, `this lists the arguments of ${this.name} by position`);
    if (parent.kind !== SyntaxKind.ExpressionWithTypeArguments) return super.used(file, node);
    const { token, parent: heir } = parent.parent as ts.HeritageClause;
    if (parent.parent.kind !== SyntaxKind.HeritageClause) return super.used(file, parent);
    if (token === SyntaxKind.ExtendsKeyword && isClass(heir)) this.#heir(file, heir);
  }

  #heir(file: LiveFile, heir: ts.ClassDeclaration): void {
    const constructors = constructorsOf(heir);
    for (const node of constructors.flatMap(descendantsOf) as ts.CallExpression[]) {
      const isSuper = node.kind === SyntaxKind.CallExpression && node.expression.kind === SyntaxKind.SuperKeyword;
      if (isSuper && ancestorsOf(node).find(isClass) === heir)
        this.calls.set(node, { file, node, holder: node, skipped: 0 });
    }
    if (constructors.length > 0) {
      const inherited = [...this.#classes].flatMap(selvesIn).some((it) => contextOf(file, it).is === 'call');
      if (inherited)
        this.refuse(file, heir, `${this.name} constructs "this", which may be this class, with another list`);
      return;
    }
    this.declared(file, heir);
    const isStatement = (heir as ts.Node).kind === SyntaxKind.ClassDeclaration;
    if (!isStatement) super.used(file, heir);
    else if (heir.name) this.follow(file, heir.name);
    else this.escape(file, heir, 'is inherited by a class without a name');
  }

  /** A base that constructs `this` does so for all its heirs alike. */
  #inBases(file: LiveFile, node: ts.ClassDeclaration): void {
    const clause = node.heritageClauses?.find(({ token }) => token === SyntaxKind.ExtendsKeyword);
    const written = clause?.types[0];
    const handles = written ? (file.project.checker.getTypeAtLocation(written).getSymbol()?.declarations ?? []) : [];
    for (const handle of handles) {
      const path = this.state.pathOf(handle.path);
      const base = path === undefined ? undefined : handle.resolve();
      if (path === undefined || !base || !isClass(base) || this.#classes.has(base) || base === node) continue;
      const home = this.state.file(path);
      for (const it of selvesIn(base).filter((self) => contextOf(home, self).is !== 'harmless'))
        this.escape(home, it, `may be constructed through ${oneLine(it)}`);
      this.#inBases(home, base);
    }
  }
}

/** The expressions in a class that give the class: `this.constructor`, `new.target`, and `this` in what is static. */
function selvesIn(owner: ts.Node): ts.Node[] {
  return descendantsOf(owner).filter((node) => {
    if (node.kind === SyntaxKind.MetaProperty) return oneLine(node) === 'new.target';
    if (memberName(node) === 'constructor')
      return unwrap((node as ts.PropertyAccessExpression).expression).kind === SyntaxKind.ThisKeyword;
    if (node.kind !== SyntaxKind.ThisKeyword) return false;
    const member = ancestorsOf(node).find((it) => OWN_THIS.has(it.kind));
    return (
      member?.parent === owner &&
      (hasModifier(member, SyntaxKind.StaticKeyword) || member.kind === SyntaxKind.ClassStaticBlockDeclaration)
    );
  });
}

const OWN_THIS = new Set([
  SyntaxKind.FunctionDeclaration,
  SyntaxKind.FunctionExpression,
  SyntaxKind.MethodDeclaration,
  SyntaxKind.Constructor,
  SyntaxKind.GetAccessor,
  SyntaxKind.SetAccessor,
  SyntaxKind.PropertyDeclaration,
  SyntaxKind.ClassStaticBlockDeclaration,
]);
