// Whether reading a property may run a getter that has an effect.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { SymbolFlags } from 'typescript/sync';
import { addTo } from '../../../model/collections.ts';
import { isDeclaration } from '../../../model/extensions.ts';
import { nameText } from '../../lower/syntax.ts';
import { effectIn } from '../../names/effects.ts';
import { memberName } from '../../symbols/syntax.ts';
import { descendantsOf, nameOf } from '../sites.ts';
import type { LiveFile, ProjectState } from '../state.ts';

/** `read` is a member access, or an element of an object pattern. Where no type says which member it is, its name does. */
export function runsGetter({ project, state }: LiveFile, read: ts.Node): boolean {
  const isDotted = read.kind === SyntaxKind.PropertyAccessExpression;
  const symbol = isDotted ? project.checker.getSymbolAtLocation(read) : undefined;
  if (symbol) {
    const handles = symbol.flags & SymbolFlags.GetAccessor ? symbol.declarations : [];
    return handles.some((it) => !isDeclaration(it.path) && isActingGetter(it.resolve()));
  }
  const { kind, propertyName, name } = read as ts.BindingElement;
  const key = kind === SyntaxKind.BindingElement ? nameText(propertyName ?? name) : memberName(read);
  const paths = key === undefined ? [] : (filesWithGetters(state).get(key) ?? []);
  return paths.some((path) =>
    descendantsOf(state.file(path).source).some(
      (it) => it.kind === SyntaxKind.GetAccessor && nameText(nameOf(it)) === key && isActingGetter(it),
    ),
  );
}

function isActingGetter(node: ts.Node | undefined): boolean {
  const body = (node as ts.GetAccessorDeclaration | undefined)?.body;
  return body !== undefined && effectIn(body, body.getSourceFile()) !== undefined;
}

const getterFiles = new WeakMap<ProjectState, Map<string, string[]>>();

/** By name, and from the text alone. */
function filesWithGetters(state: ProjectState): Map<string, string[]> {
  const known = getterFiles.get(state);
  if (known) return known;
  const found = new Map<string, string[]>();
  for (const [path, text] of state.texts) {
    for (const [, name = ''] of text.matchAll(/\bget\s+([\w$]+)\s*\(/g)) addTo(found, name, path);
  }
  getterFiles.set(state, found);
  return found;
}
