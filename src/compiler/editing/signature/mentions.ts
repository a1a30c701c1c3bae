// Uses of a function that are no plain expressions: in a type, and as the default export of a module that is loaded.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { literalText, nameText } from '../../lower/syntax.ts';
import { loadedSpecifier, memberName, withWrappers } from '../../symbols/syntax.ts';
import { descendantsOf, nameOf } from '../sites.ts';

/** Whether a type depends on the `whole` list, or on none of it; or else the position that it picks. None outside types. */
export function inType(node: ts.Node): 'harmless' | 'whole' | ts.Node | undefined {
  const { parent } = node;
  switch (parent.kind) {
    case SyntaxKind.TypeQuery:
      return takenBy(parent);
    case SyntaxKind.ImportType:
      return (parent as ts.ImportTypeNode).isTypeOf ? takenBy(parent) : 'harmless';
    case SyntaxKind.LiteralType:
      return parent.parent.kind === SyntaxKind.IndexedAccessType ? takenBy(parent.parent) : 'harmless';
    case SyntaxKind.TypeReference:
    case SyntaxKind.QualifiedName:
      return 'harmless';
    default:
      return undefined;
  }
}

function takenBy(type: ts.Node): 'harmless' | 'whole' | ts.Node {
  const { parent } = type;
  if (parent.kind === SyntaxKind.ParenthesizedType) return takenBy(parent);
  if (parent.kind === SyntaxKind.IndexedAccessType) return 'harmless';
  const utility = parent.kind === SyntaxKind.TypeReference ? nameText((parent as ts.TypeReferenceNode).typeName) : '';
  if (utility === 'ReturnType' || utility === 'InstanceType') return 'harmless';
  if (utility === 'NonNullable') return takenBy(parent);
  const picks =
    /^(?:Constructor)?Parameters$/.test(utility ?? '') && parent.parent.kind === SyntaxKind.IndexedAccessType;
  const index = picks
    ? ((parent.parent as ts.IndexedAccessTypeNode).indexType as ts.LiteralTypeNode).literal
    : undefined;
  return index && /^\d+$/.test(literalText(index) ?? '') ? index : 'whole';
}

/** The names and the expressions that have the default export which `load` reaches. None if it is no such node. */
export function defaultTakenFrom(load: ts.Node): { names: ts.Node[]; values: ts.Node[] } | undefined {
  switch (load.kind) {
    case SyntaxKind.ImportSpecifier:
    case SyntaxKind.ExportSpecifier: {
      const { name } = load as ts.ImportSpecifier;
      return name.text === 'default' ? undefined : { names: [name], values: [] };
    }
    case SyntaxKind.ExternalModuleReference:
      return { names: [(load.parent as ts.ImportEqualsDeclaration).name], values: [] };
    case SyntaxKind.NamespaceImport:
      return { names: [], values: defaultsOf(load) };
    default:
      return loadedSpecifier(load) === undefined ? undefined : fromCall(load as ts.CallExpression);
  }
}

function defaultsOf(declaration: ts.Node): ts.Node[] {
  const name = nameText(nameOf(declaration));
  return descendantsOf(declaration.getSourceFile()).filter(
    (it) => memberName(it) === 'default' && nameText((it as ts.PropertyAccessExpression).expression) === name,
  );
}

function fromCall(call: ts.CallExpression): { names: ts.Node[]; values: ts.Node[] } {
  const isAwaited = call.parent.kind === SyntaxKind.AwaitExpression;
  const { parent } = withWrappers(isAwaited ? call.parent : call);
  if (memberName(parent) === 'default') return { names: [], values: [parent] };
  const name = parent.kind === SyntaxKind.VariableDeclaration ? nameOf(parent) : undefined;
  if (name?.kind === SyntaxKind.ObjectBindingPattern) {
    const elements = [...(name as ts.ObjectBindingPattern).elements];
    return { names: elements.flatMap((it) => (nameText(it.propertyName) === 'default' && it.name) || []), values: [] };
  }
  if (!isAwaited) return { names: [], values: [call] };
  return { names: [], values: name ? defaultsOf(parent) : memberName(parent) === undefined ? [call] : [] };
}
