// What the names in a Vue template mean, as far as the file's scripts tell.
import type { ExportDefaultDeclaration, Node, Program } from '@babel/types';
import { pascalCase } from '../../../model/plain-text.ts';
import { parser } from '../parsers.ts';

export interface Bindings {
  /** The scripts' top-level values that the template sees. */
  declared: Set<string>;
  /** Where any other name is found: on the instance, or only if it is one of the props. */
  instance: 'all' | 'props';
  props: Set<string>;
  /** False if the props' type comes from elsewhere, so that there may be more. */
  knowsAllProps: boolean;
  /** The `components` option in PascalCase, each with the name of its value if that is one. */
  registered: Map<string, string | undefined>;
}

export function defaultExportOf({ body }: Program): ExportDefaultDeclaration | undefined {
  return body.find((statement) => statement.type === 'ExportDefaultDeclaration');
}

export function bindingsOf(setup: Program | undefined, plain: Program | undefined, hasOptions: boolean): Bindings {
  const statements = [...(plain?.body ?? []), ...(setup?.body ?? [])].map(withoutExport);
  const bindings: Bindings = {
    declared: new Set(setup ? statements.flatMap(declaredNames) : []),
    instance: hasOptions && !setup ? 'all' : 'props',
    props: new Set(),
    knowsAllProps: !hasOptions,
    registered: new Map(plain && registeredIn(defaultExportOf(plain)?.declaration)),
  };
  for (const value of statements.flatMap(valuesOf)) {
    const declaration = propsDeclaredBy(value);
    if (declaration) addProps(bindings, declaration, statements, new Set());
  }
  return bindings;
}

function withoutExport(statement: Node): Node {
  return (statement.type === 'ExportNamedDeclaration' && statement.declaration) || statement;
}

function declaredNames(node: Node): string[] {
  if (node.type === 'ImportDeclaration') {
    const values = node.specifiers.filter((it) => it.type !== 'ImportSpecifier' || it.importKind !== 'type');
    return node.importKind === 'type' ? [] : values.map(({ local }) => local.name);
  }
  if (node.type === 'VariableDeclaration') {
    const { extractIdentifiers } = parser('@vue/compiler-dom');
    return node.declarations.flatMap(({ id }) => extractIdentifiers(id).map(({ name }) => name));
  }
  const isValue =
    node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration' || node.type === 'TSEnumDeclaration';
  return isValue && node.id ? [node.id.name] : [];
}

function valuesOf(node: Node): Node[] {
  if (node.type === 'ExpressionStatement') return [node.expression];
  return node.type === 'VariableDeclaration' ? node.declarations.flatMap(({ init }) => init ?? []) : [];
}

/** The type, the object or the array that lists them. */
function propsDeclaredBy(node: Node | undefined): Node | undefined {
  if (node?.type !== 'CallExpression' || node.callee.type !== 'Identifier') return undefined;
  const [first] = node.arguments;
  if (node.callee.name === 'defineModel') return first?.type === 'StringLiteral' ? first : MODEL_VALUE;
  if (node.callee.name === 'defineProps') return node.typeParameters?.params[0] ?? first;
  return propsDeclaredBy(first);
}

const MODEL_VALUE: Node = { type: 'StringLiteral', value: 'modelValue' };

function addProps(bindings: Bindings, node: Node, statements: Node[], seen: Set<Node>): void {
  if (seen.has(node)) return;
  seen.add(node);
  const name = node.type === 'StringLiteral' ? node.value : keyOf(node);
  if (name !== undefined) return void bindings.props.add(name);
  const parts = partsOf(node, statements);
  if (!parts) bindings.knowsAllProps = false;
  for (const part of parts ?? []) addProps(bindings, part, statements, seen);
}

function partsOf(node: Node, statements: Node[]): Node[] | undefined {
  switch (node.type) {
    case 'ObjectExpression':
      return node.properties;
    case 'ArrayExpression':
      return node.elements.filter((it) => it !== null);
    case 'TSTypeLiteral':
      return node.members;
    case 'TSIntersectionType':
    case 'TSUnionType':
      return node.types;
    case 'TSInterfaceDeclaration':
      return [...node.body.body, ...(node.extends ?? [])];
    case 'TSTypeAliasDeclaration':
      return [node.typeAnnotation];
    case 'TSTypeReference': {
      const name = node.typeName.type === 'Identifier' ? node.typeName.name : undefined;
      const declared = statements.filter((it) => 'id' in it && it.id?.type === 'Identifier' && it.id.name === name);
      return declared.length > 0 ? declared : undefined;
    }
    default:
      return undefined;
  }
}

function keyOf(node: Node): string | undefined {
  if (!('key' in node) || ('computed' in node && node.computed)) return undefined;
  if (node.key.type === 'Identifier') return node.key.name;
  return node.key.type === 'StringLiteral' ? node.key.value : undefined;
}

function registeredIn(options: Node | undefined): [string, string | undefined][] {
  if (options?.type === 'CallExpression') return registeredIn(options.arguments[0]);
  if (options?.type === 'ClassDeclaration')
    return (options.decorators ?? []).flatMap((it) => registeredIn(it.expression));
  if (options?.type !== 'ObjectExpression') return [];
  const components = options.properties.find((it) => keyOf(it) === 'components');
  if (components?.type !== 'ObjectProperty' || components.value.type !== 'ObjectExpression') return [];
  return components.value.properties.flatMap((property): [string, string | undefined][] => {
    const key = keyOf(property);
    const value =
      property.type === 'ObjectProperty' && property.value.type === 'Identifier' ? property.value : undefined;
    return key === undefined ? [] : [[pascalCase(key), value?.name]];
  });
}
