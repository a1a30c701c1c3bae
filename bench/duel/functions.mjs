// The outermost functions of a file. The parser is not chain-map's, so neither arm has a say in the answers.
import { parseAst } from 'vitest/node';

const FUNCTION = /^(FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/;
const HOLDER = /^(VariableDeclarator|Property|PropertyDefinition|MethodDefinition|ClassDeclaration)$/;

/**
 * A function goes by the variables, classes and properties that hold it, also through calls such as `memo(...)`. It has
 * no `name` if nothing holds it, or if it shares its holder. `inner` has the names of the functions in it.
 */
export function functionsOf(file, source) {
  const lang = /\.[cm]?ts$/.test(file) ? 'ts' : 'tsx';
  const lineAt = (offset) => source.slice(0, offset).split('\n').length;
  const found = [...outermost(parseAst(source, { lang }), [])].map(({ node, holders }) => {
    const named = node.type === 'FunctionDeclaration' ? [...holders, node] : holders;
    return {
      file,
      name: named.map(nameOf).join('.'),
      startLine: lineAt((named.at(-1) ?? node).start),
      endLine: lineAt(node.end - 1),
      text: source.slice(node.start, node.end),
      inner: [...innerNames(node.body)],
    };
  });
  const isShared = (fn) => found.some((other) => other !== fn && other.name === fn.name);
  return found.map((fn) => (isShared(fn) ? { ...fn, name: '' } : fn));
}

function* outermost(node, holders) {
  if (FUNCTION.test(node.type)) return yield { node, holders };
  for (const child of childrenOf(node)) yield* outermost(child, HOLDER.test(node.type) ? [...holders, node] : holders);
}

function* innerNames(node) {
  const value = node.init ?? node.value;
  const isHeld = HOLDER.test(node.type) && [value, ...(value?.arguments ?? [])].some((it) => FUNCTION.test(it?.type));
  if (isHeld || node.type === 'FunctionDeclaration') yield nameOf(node);
  for (const child of childrenOf(node)) yield* innerNames(child);
}

function childrenOf(node) {
  return Object.values(node)
    .flat()
    .filter((child) => child?.type);
}

function nameOf(node) {
  const id = node.key ?? node.id;
  return id?.name ?? id?.value ?? 'default';
}
