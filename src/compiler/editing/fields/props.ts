// A template gives a component its props by a call whose signature says nothing of their types.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Type } from 'typescript/sync';
import { nameText } from '../../lower/syntax.ts';
import { componentOfTag, typesOfProps } from '../components/meanings.ts';
import { elementAround } from '../components/syntax.ts';
import { nameOf } from '../sites.ts';
import type { LiveFile, ProjectState } from '../state.ts';

/** Whether every attribute that `holds` goes to a prop of the project's own component whose declared type does too. */
export function givesTypedProps(
  state: ProjectState,
  file: LiveFile,
  attributes: ts.Node,
  holds: (file: LiveFile, type: Type) => boolean,
): boolean {
  const element = attributes.kind === SyntaxKind.ObjectLiteralExpression ? elementAround(attributes) : undefined;
  const path = element && componentOfTag(state, file, element.tag);
  if (path === undefined) return false;
  const home = state.file(path);
  const { checker } = home.project;
  const isTyped = (name: string | undefined): boolean =>
    typesOfProps(home).some((node) => {
      const prop = name === undefined ? undefined : checker.getPropertyOfType(checker.getTypeAtLocation(node), name);
      return prop !== undefined && holds(home, checker.getTypeOfSymbol(prop));
    });
  const given = [...(attributes as ts.ObjectLiteralExpression).properties].filter((it) =>
    holds(file, file.project.checker.getTypeAtLocation(nameOf(it) ?? (it as ts.SpreadAssignment).expression)),
  );
  return given.length > 0 && given.every((it) => isTyped(nameText(nameOf(it))));
}
