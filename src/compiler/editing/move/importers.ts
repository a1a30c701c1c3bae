// Makes the files that take a moved name from its old module take it from the new one.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { literalText, nameText } from '../../lower/syntax.ts';
import { keyOfElement } from '../../names/scopes.ts';
import { dottedNames, isFromJsDoc, memberName, withWrappers } from '../../symbols/syntax.ts';
import { type BoundImport, exportsIn, fileAt, importsIn } from '../imports/bound.ts';
import { linesAfter } from '../imports/lines.ts';
import type { ImportWriter } from '../imports/writer.ts';
import { bindingAt, freshName, referencesIn, useOf } from '../scope/free-names.ts';
import { ancestorsOf } from '../sites.ts';
import type { LiveFile, ProjectState } from '../state.ts';
import { isWrittenAsCode, spanInFile } from '../written.ts';
import type { Route } from './move.ts';

/** How one load follows. `specifier` leads to the new module, and is undefined in that module itself. */
export type Redirect = (writer: ImportWriter, specifier: string | undefined) => void;

export interface Taken {
  literal: ts.StringLiteral;
  /** None, if the load cannot be rewritten and the old module has to go on offering the names. */
  redirect: Redirect | undefined;
  isStar: boolean;
}

/** The loads by which a file takes, or may take, one of the names. */
export function takenBy(state: ProjectState, file: LiveFile, route: Route): Taken[] {
  const literals = file.source.imports as ts.StringLiteral[];
  return literals
    .filter(({ text, parent }) => parent && fileAt(state, file.path, text) === route.from)
    .flatMap((literal): Taken[] => {
      const { parent } = literal;
      const isStar = parent.kind === SyntaxKind.ExportDeclaration && !(parent as ts.ExportDeclaration).exportClause;
      const found = redirectsOf(file, literal, route);
      return found ? found.map((redirect) => ({ literal, redirect, isStar })) : [{ literal, redirect: found, isStar }];
    });
}

function redirectsOf(file: LiveFile, literal: ts.StringLiteral, route: Route): Redirect[] | undefined {
  const statement = ancestorsOf(literal).at(-2);
  const { parent } = literal;
  if (parent.kind === SyntaxKind.ExportDeclaration) return passedOn(file, parent, route);
  if (parent.parent.kind === SyntaxKind.ImportType) {
    const { qualifier } = parent.parent as ts.ImportTypeNode;
    return qualifier && swapped(literal, [qualifier.getText().replace(/\..*/s, '')], { ...route, acts: false });
  }
  const bound = importsIn(file.source).filter(
    (it) =>
      it.statement === statement && it.specifier === literal.text && parent.kind !== SyntaxKind.JSImportDeclaration,
  );
  if (bound.length > 0) {
    const all = bound.map((it) => ofBinding(file, literal, it, route));
    return all.includes(undefined) ? undefined : all.flatMap((it) => it ?? []);
  }
  if (parent.kind === SyntaxKind.CallExpression) return ofValue(file, literal, route);
  const { importClause } = parent as ts.ImportDeclaration;
  if (!importClause) return [];
  const { elements } = (importClause.namedBindings ?? {}) as Partial<ts.NamedImports>;
  const names = elements?.map((it) => (it.propertyName ?? it.name).text);
  return names && !importClause.name ? swapped(literal, names, { ...route, acts: false }) : undefined;
}

function passedOn({ source }: LiveFile, statement: ts.Node, { names }: Route): Redirect[] | undefined {
  const all = exportsIn(source);
  const own = all.filter((it) => it.statement === statement);
  if (own.some(({ exported, from }) => from?.exported === '*' && exported !== '*')) return undefined;
  return own.flatMap(({ exported: local, from, node, isType }) => {
    const isStar = local === '*';
    const passed = [...names].filter(([name]) =>
      isStar ? name !== 'default' && !all.some((it) => it.exported === name) : name === from?.exported,
    );
    return passed.map(([name, now]): Redirect => (writer, specifier) => {
      if (!isStar) writer.remove(node);
      const given = { ...now, local: isStar ? name : local, isType: isType || now.isType };
      if (specifier !== undefined) writer.reexport({ ...given, specifier }, statement);
      else if (given.local !== now.exported) writer.export(now.local, given.local);
    });
  });
}

function ofBinding(file: LiveFile, literal: ts.Node, bound: BoundImport, route: Route): Redirect[] | undefined {
  const { exported, local, node, statement } = bound;
  if (exported === '*' || exported === '=' || (exported === 'default' && route.isCommonJs))
    return ofModuleObject(file, literal, bound, route);
  const now = route.names.get(exported);
  if (!now) return [];
  // The new file's own imports of it go by where they lead, through barrels too.
  const redirect: Redirect = (writer, specifier) => {
    if (specifier === undefined) return;
    writer.remove(node);
    writer.add({ local, specifier, exported: now.exported, isType: bound.isType }, statement);
  };
  return [redirect];
}

/** `old.name` becomes `name`, unless the whole object can come from the new module. */
function ofModuleObject(file: LiveFile, literal: ts.Node, bound: BoundImport, route: Route): Redirect[] | undefined {
  const members = membersTaken(file.source, bound.local);
  if (!members) return undefined;
  const moved = members.filter(({ name }) => route.names.has(name));
  if (moved.length === 0) return [];
  if (moved.some(({ node }) => !isWrittenAsCode(node) && !ancestorsOf(node).some(isFromJsDoc))) return undefined;
  const [swap] =
    swapped(
      literal,
      members.map(({ name }) => name),
      route,
    ) ?? [];
  const redirect: Redirect = (writer, specifier) => {
    if (swap && specifier !== undefined) return swap(writer, specifier);
    if (moved.length === members.length) writer.remove(bound.node);
    for (const [name, now] of route.names) {
      const uses = moved.filter((it) => it.name === name);
      const isHidden = uses.some(({ node }) => bindingAt(node, now.local, 'any'));
      const isGlobal = referencesIn([file.source]).some(({ node, binding }) => node.text === now.local && !binding);
      const isTaken = specifier !== undefined && (isHidden || isGlobal);
      const local = isTaken ? freshName(now.local, [file.source]) : now.local;
      for (const { node } of uses) writer.edit({ file: file.path, ...spanInFile(node), text: local });
      const isType = bound.isType || uses.every(({ isInType }) => isInType);
      if (uses.length > 0 && specifier !== undefined) writer.add({ ...now, local, specifier, isType }, bound.statement);
    }
  };
  const isCaptured = moved.some(({ node, name }) => bindingAt(node, route.names.get(name)?.local ?? '', 'any'));
  return [(writer, specifier) => (specifier === undefined && isCaptured ? undefined : redirect(writer, specifier))];
}

/** Undefined if the object is used as a whole, or changed. */
function membersTaken(scope: ts.Node, local: string): { node: ts.Node; name: string; isInType: boolean }[] | undefined {
  const declared = bindingAt(scope.kind === SyntaxKind.SourceFile ? scope : lastChildOf(scope), local, 'any');
  const uses = referencesIn([scope]).filter(
    ({ node, binding }) => node.text === local && binding?.declarations[0] === declared?.declarations[0],
  );
  const members = uses.flatMap(({ node: { parent: node }, isInType }) => {
    const name = node.kind === SyntaxKind.QualifiedName ? (node as ts.QualifiedName).right.text : memberName(node);
    return name === undefined || useOf(node) !== 'read' ? [] : { node, name, isInType };
  });
  return members.length === uses.length ? members : undefined;
}

function lastChildOf(node: ts.Node): ts.Node {
  let last = node;
  node.forEachChild((child) => void (last = child));
  return last;
}

/** A `require()` or an `import()` that is no plain import at the top of its file. */
function ofValue(file: LiveFile, literal: ts.Node, route: Route): Redirect[] | undefined {
  const call = literal.parent as ts.CallExpression;
  let value = withWrappers(call);
  if (value.parent.kind === SyntaxKind.AwaitExpression) value = withWrappers(value.parent);
  else if (call.expression.kind === SyntaxKind.ImportKeyword) {
    const then = memberName(value.parent) === 'then' ? (value.parent.parent as Partial<ts.CallExpression>) : undefined;
    const { parameters } = (then?.arguments?.[0] ?? {}) as Partial<ts.ArrowFunction>;
    if (parameters) return parameters[0] ? ofVariable(file, literal, parameters[0], route) : [];
    if (loadsComponent(value)) return swapped(literal, ['default'], route);
    if (value.parent.kind !== SyntaxKind.ExpressionStatement) return undefined;
  }
  const { parent } = value;
  if (parent.kind === SyntaxKind.ExpressionStatement) return [];
  const member = memberName(parent);
  if (member !== undefined) return useOf(parent) === 'read' ? swapped(literal, [member], route) : undefined;
  return parent.kind === SyntaxKind.VariableDeclaration ? ofVariable(file, literal, parent, route) : undefined;
}

function loadsComponent({ parent }: ts.Node): boolean {
  const { expression, name } = parent.parent as ts.Node & { expression?: ts.Node; name?: ts.Node };
  const user = nameText(name) ?? (expression && dottedNames(expression)?.at(-1));
  return (
    parent.kind === SyntaxKind.ArrowFunction && /^(?:lazy|dynamic|defineAsyncComponent|component)$/.test(user ?? '')
  );
}

function ofVariable(file: LiveFile, literal: ts.Node, variable: ts.Node, route: Route): Redirect[] | undefined {
  const { name, initializer, parent } = variable as ts.VariableDeclaration;
  const statement = variable.kind === SyntaxKind.Parameter ? undefined : parent.parent;
  if (name.kind === SyntaxKind.Identifier) {
    const isPlain = !statement || /^(?:const|let)\b/.test(statement.getText());
    const members = isPlain ? membersTaken(statement?.parent ?? parent, name.text) : undefined;
    return (
      members &&
      swapped(
        literal,
        members.map((it) => it.name),
        route,
      )
    );
  }
  const elements = [...name.elements];
  const keys = elements.flatMap((it) => keyOfElement(it) ?? []);
  if (keys.length < elements.length) return undefined;
  const whole = swapped(literal, keys, route);
  const moved = elements.filter((it) => route.names.has(keyOfElement(it) ?? ''));
  const isAlone = statement?.kind === SyntaxKind.VariableStatement && statement.getText().match(/=/g)?.length === 1;
  if (whole || !isAlone || !initializer || moved.length === elements.length || !keepsNames(keys, route)) return whole;
  const split: Redirect = (writer, specifier) => {
    if (specifier === undefined) return;
    const lead = statement.getText().replace(/\s*\{.*/s, '');
    const value = initializer.getText().replace(literalText(literal) ?? '', () => specifier);
    const line = `${lead} { ${moved.map((it) => it.getText()).join(', ')} } = ${value}${writer.dialect.semicolon}`;
    writer.remove(...moved);
    writer.edit(linesAfter(file, statement, [line]));
  };
  return [split];
}

/** Where all that is taken has moved, only the path changes. */
function swapped(literal: ts.Node, taken: string[], route: Route): Redirect[] | undefined {
  if (!taken.some((it) => route.names.has(it))) return [];
  if (route.acts || !taken.every((it) => route.names.has(it)) || !keepsNames(taken, route)) return undefined;
  const { start, end } = spanInFile(literal);
  const swap: Redirect = (writer, text) =>
    text === undefined ? undefined : writer.edit({ file: writer.file.path, start: start + 1, end: end - 1, text });
  return [swap];
}

function keepsNames(taken: string[], { names }: Route): boolean {
  return taken.every((it) => (names.get(it)?.exported ?? it) === it);
}
