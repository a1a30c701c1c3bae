import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { NONE } from '../../model/flow-facts.ts';
import type { Expression } from '../../model/ordered-code.ts';
import { valueParameters } from '../lower/functions.ts';
import { modifiersOf } from '../lower/syntax.ts';
import type { Ordering } from './ordering.ts';

/** The solver knows the class. What its decorators and those of its methods are given is kept aside. */
export function orderClass(cx: Ordering, node: ts.ClassDeclaration | ts.ClassExpression): Expression {
  const methods = node.members.filter(({ kind }) => kind === SyntaxKind.MethodDeclaration) as ts.MethodDeclaration[];
  const decorated = [node, ...methods, ...methods.flatMap((method) => valueParameters(method))];
  for (const modifier of decorated.flatMap((it) => modifiersOf(it))) {
    const written = modifier.kind === SyntaxKind.Decorator ? (modifier as ts.Decorator).expression : undefined;
    if (written?.kind === SyntaxKind.CallExpression && (written as ts.CallExpression).arguments.length > 0)
      cx.decorators.push(cx.expression(written));
  }
  return { is: 'solved', v: cx.trace.literals.get(node) ?? NONE, text: 'class' };
}
