// The JavaScript nodes that Svelte's parser gives, and the stores that they read.
import type { Span } from '../translation.ts';
import type { Rewrite, Writer } from '../writer.ts';

/** Every node has offsets, though its declared type has none. */
interface Node extends Span {
  type: string;
  [field: string]: unknown;
}

const RUNE = /^\$(?:state|derived|effect|props|bindable|inspect|host)$/;
const STORE = /^\$[^$]/;
const NAMES_A_MEMBER = new Set(['key', 'property', 'label']);
const NOT_CODE = new Set([
  'loc',
  'leadingComments',
  'trailingComments',
  'typeAnnotation',
  'typeArguments',
  'returnType',
]);

export function spanOf(node: object): Span {
  const { start, end } = node as Span;
  return { start, end };
}

/** The identifiers that a pattern binds or assigns. */
export function namesIn(pattern: unknown): (Span & { name: string })[] {
  return nodesIn(pattern).flatMap((node) => {
    if (node.type === 'Identifier') {
      const name = String(node.name);
      return [{ name, start: node.start, end: node.start + name.length }];
    }
    return namesIn(node.properties ?? node.elements ?? node.left ?? node.argument ?? node.value);
  });
}

/**
 * `$count` is `count.subscribe.$value`. The rules keep the value there since a custom store passes on `subscribe`, and
 * may pass on nothing else.
 */
export function storeRewrites(out: Writer, root: object): Rewrite[] {
  const { start, end } = spanOf(root);
  if (!out.text.slice(start, end).includes('$')) return [];
  const rewrites: Rewrite[] = [];
  function visit(node: Node, parents: Node[], hidden: string[]): void {
    if (node.type === 'Identifier') {
      const rewrite = hidden.includes(String(node.name)) ? undefined : rewriteOf(out, node, parents);
      return void (rewrite && rewrites.push(rewrite));
    }
    const declarators = nodesIn(node.body).flatMap((statement) => nodesIn(statement.declarations));
    const declared = namesIn([...nodesIn(node.params), ...declarators.map(({ id }) => id)]).map(({ name }) => name);
    const inner = [...hidden, ...declared.filter((name) => name.startsWith('$'))];
    for (const [field, children] of Object.entries(node)) {
      if (NOT_CODE.has(field) || (NAMES_A_MEMBER.has(field) && !node.computed) || node.type === 'ImportDeclaration')
        continue;
      for (const child of nodesIn(children)) visit(child, [node, ...parents.slice(0, 1)], inner);
    }
  }
  visit(root as Node, [], []);
  return rewrites;
}

function rewriteOf(out: Writer, node: Node, [parent, outer]: Node[]): Rewrite | undefined {
  const name = String(node.name);
  const span = { start: node.start, end: node.start + name.length };
  if (name === '$$restProps') return { ...span, write: () => out.add('$$props') };
  const isCalled = parent?.callee === node || (parent?.object === node && outer?.callee === parent);
  const isRune = RUNE.test(name) && isCalled && (parent?.callee === node || isRuneMember(parent));
  if (!STORE.test(name) || isRune) return undefined;
  const write = (): void => {
    if (parent?.shorthand) out.shorthand(span, ': ').copy(span).add(': ');
    out.copy({ start: span.start + 1, end: span.end }).add('.subscribe.$value');
  };
  return { ...span, write };
}

function isRuneMember(member: Node | undefined): boolean {
  const name = String(nodesIn(member?.property)[0]?.name);
  return /^(?:raw|snapshot|eager|by|pre|root|tracking|pending|id|trace)$/.test(name);
}

function nodesIn(value: unknown): Node[] {
  if (Array.isArray(value)) return value.flatMap(nodesIn);
  return typeof value === 'object' && value !== null && 'type' in value ? [value as Node] : [];
}
