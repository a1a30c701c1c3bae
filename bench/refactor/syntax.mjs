// Reads code with Babel, so that what is drawn, and whether it was done, does not rest on the product's parser.
import { parse } from '@babel/parser';
import { isFunction, traverseFast } from '@babel/types';

const parsed = new Map();

export const isComponent = (file) => file.endsWith('.vue');

/** `text` is the code that the offsets are of. Of a component, only the scripts are left in it. */
export function syntaxOf(tree, file) {
  const bytes = tree.get(file) ?? '';
  if (parsed.get(file)?.bytes !== bytes) {
    const whole = Buffer.from(bytes, 'latin1').toString();
    const text = isComponent(file) ? scriptsOf(whole) : whole;
    const plugins = file.endsWith('.js') ? [] : ['typescript'];
    const { program } = parse(text, { sourceType: 'unambiguous', errorRecovery: true, plugins });
    parsed.set(file, { bytes, text, program, nodes: nodesIn(program) });
  }
  return parsed.get(file);
}

function scriptsOf(text) {
  const parts = text.split(/(?<=<script\b[^>]*>)([^]*?)(?=<\/script>)/);
  return parts.map((part, index) => (index % 2 === 1 ? part : part.replace(/[^\n]/g, ' '))).join('');
}

export function nodesIn(root) {
  const nodes = [];
  traverseFast(root, (node) => void nodes.push(node));
  return nodes;
}

/** The name that a file declares a function, class, type, member or variable by. */
export function nameOf(node) {
  const id = node.id ?? (node.computed ? undefined : node.key);
  return id?.type === 'PrivateName' ? `#${id.id.name}` : id?.name;
}

/** The function that a declaration is, or holds. */
export function functionOf(node) {
  return [node, node.init, node.value].find((it) => isFunction(it));
}

/** `const a = require('a')` is an import. */
export function isRequire(node) {
  return node?.callee?.name === 'require' || (node?.type === 'MemberExpression' && isRequire(node.object));
}

export function topLevelNames({ program }) {
  return program.body
    .map((statement) => statement.declaration ?? statement)
    .flatMap((it) => it.declarations ?? (it.type.endsWith('Declaration') ? [it] : []))
    .filter((it) => !isRequire(it.init))
    .flatMap((it) => nameOf(it) ?? []);
}

/** Has no `name` if it is destructured. */
export function parameterOf(node) {
  const { parameter: inner = node } = node;
  return {
    name: (inner.left ?? inner.argument ?? inner).name,
    isRest: inner.type === 'RestElement',
    isOptional: inner.type === 'AssignmentPattern' || inner.optional === true,
    isField: inner !== node,
  };
}

export const parametersOf = ({ params }) => params.map(parameterOf).filter(({ name }) => name !== 'this');

/** Each list of statements that lies inside a function. */
export function blocksInFunctions({ nodes }) {
  const inside = new Set(nodes.filter((it) => isFunction(it)).flatMap((it) => nodesIn(it.body)));
  return [...inside].flatMap((it) =>
    it.type === 'BlockStatement' ? [it.body] : it.type === 'SwitchCase' ? [it.consequent] : [],
  );
}

/** Whether the lines from `first` to `last` hold no other code. */
export function fillsItsLines({ text }, first, last) {
  const before = text.slice(first.start - first.loc.start.column, first.start);
  return before.trim() === '' && /^[ \t]*(\/\/|\r?\n|$)/.test(text.slice(last.end));
}
