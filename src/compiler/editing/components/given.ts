// The checker takes a component for `any`, so what a parent gives it is held against the props' type here.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { nameText, unwrap } from '../../lower/syntax.ts';
import { nameOf } from '../sites.ts';
import type { LiveFile, ProjectState } from '../state.ts';
import { componentOfTag, typesOfProps } from './meanings.ts';
import { childrenOf, type Element, elementsIn } from './syntax.ts';

/** The attributes whose value does not have the type of their prop. */
export function misfitAttributes(state: ProjectState, file: LiveFile): ts.Node[] {
  return elementsIn(file).flatMap((element) => misfitsOf(state, file, element));
}

function misfitsOf(state: ProjectState, file: LiveFile, { tag, attributes }: Element): ts.Node[] {
  const path = componentOfTag(state, file, tag);
  const child = path === undefined ? undefined : state.file(path);
  const [written] = child?.project === file.project ? typesOfProps(child) : [];
  if (!written) return [];
  const { checker } = file.project;
  const props = checker.getTypeAtLocation(written);
  return childrenOf(attributes).filter((attribute) => {
    const [name, value] = [nameText(nameOf(attribute)), valueOf(attribute)];
    const prop = name !== undefined && value && checker.getPropertyOfType(props, name);
    const expected = prop && checker.getTypeOfSymbol(prop);
    return expected && !checker.isTypeAssignableTo(checker.getTypeAtLocation(value), expected);
  });
}

/** Text has no members to rename. */
function valueOf(attribute: ts.Node): ts.Node | undefined {
  const { initializer } = attribute as { initializer?: ts.Node };
  const value =
    initializer?.kind === SyntaxKind.JsxExpression ? (initializer as ts.JsxExpression).expression : initializer;
  return value?.kind === SyntaxKind.StringLiteral ? undefined : value && unwrap(value);
}
