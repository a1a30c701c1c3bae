// Decodes syntax trees by the client's private format. Such a shortcut is kept only if it is worth 5% of a first index.
// This one saved 0.6 s of CPU on zod, or 6%: builds with and without it took turns at each file in one process, in
// three runs. After an upgrade of the compiler, test/compiler/client/ shows whether decoded trees still equal the
// public client's.
import { isAscii } from 'node:buffer';
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import {
  childProperties,
  KIND_NODE_LIST,
  NODE_LEN,
  NODE_OFFSET_DATA,
  NODE_OFFSET_END,
  NODE_OFFSET_FLAGS,
  NODE_OFFSET_PARENT,
  NODE_OFFSET_POS,
  RemoteSourceFile,
  Wtf8Decoder,
} from './internals.ts';
import { type Header, type Tree, TreeNode } from './tree-node.ts';

/** As a signed number, which V8 stores more cheaply. */
const LIST = (KIND_NODE_LIST | 0) as SyntaxKind;
/** The low bits of a node's data say which of its kind's properties are present. */
const CHILD_MASK = 0xff;
/** The top bits say what the rest is, which the kind tells as well. */
const DATA_MASK = 0x3fffffff;
const ROLES = Array.from({ length: SyntaxKind.Count }, (_, kind) => childProperties[kind as SyntaxKind] ?? []);

const BEYOND_ASCII = /[\x80-\xff]/;

const decoder = new Wtf8Decoder();

/** Builds every node of a file that the compiler has encoded: a row for each, parents first. */
export function decodeTree(bytes: Uint8Array): ts.SourceFile {
  const header = new RemoteSourceFile(bytes, decoder) as unknown as Header;
  sliceStrings(header);
  const { view } = header;
  const tree: Tree = { header, root: undefined, lineStarts: undefined };
  const count = header.nodes.length;
  const nodes = Array<TreeNode | undefined>(count).fill(undefined);
  const lastChildren = new Int32Array(count);
  const rolesLeft = new Uint8Array(count);
  for (let index = 1, row = header._offsetNodes + NODE_LEN; index < count; index++, row += NODE_LEN) {
    const kind = view.getInt32(row, true) as SyntaxKind;
    const above = view.getInt32(row + NODE_OFFSET_PARENT, true);
    const holder = nodes[above];
    if (kind === SyntaxKind.JSDoc || (holder === undefined && index > 1)) continue;
    const node = new TreeNode(kind, index, tree, holder?.items ? holder.parent : holder);
    fill(node, view, row);
    nodes[index] = node;
    rolesLeft[index] = node.data & CHILD_MASK;
    if (holder === undefined) tree.root = node;
    else if (holder.items) holder.items.push(node);
    else {
      // A node whose data is not a mask has all its properties.
      const left = holder.kind === SyntaxKind.SourceFile ? (holder.first ? 2 : 1) : (rolesLeft[above] as number);
      node.role = ROLES[holder.kind]?.[31 - Math.clz32(left & -left)] ?? '';
      if (isFullSignature(node, holder)) node.role = 'fullSignature';
      else rolesLeft[above] = left & (left - 1);
      const previous = nodes[lastChildren[above] as number];
      if (previous) previous.next = node;
      else holder.first = node;
      lastChildren[above] = index;
    }
  }
  return tree.root as unknown as ts.SourceFile;
}

/** The client decodes each string from its bytes, at many times the cost of cutting it from one decoded table. */
function sliceStrings(header: Header): void {
  const { view, _offsetStringTable: start, _offsetExtendedData: end, _offsetStringTableOffsets: offsets } = header;
  const bytes = Buffer.from(view.buffer, view.byteOffset + start, end - start);
  const table = bytes.toString('latin1');
  const isPlain = isAscii(bytes);
  const decode = header.getString.bind(header);
  header.getString = (index) => {
    const at = offsets + index * 4;
    const text = table.slice(view.getUint32(at, true), view.getUint32(at + 4, true));
    return isPlain || !BEYOND_ASCII.test(text) ? text : decode(index);
  };
}

/** The type that a `@type` comment gives a function is encoded before its body, with no bit in the mask. */
function isFullSignature({ role, flags }: TreeNode, holder: TreeNode): boolean {
  const isMisplaced = role === 'body' || role === 'equalsGreaterThanToken';
  return isMisplaced && (flags & NodeFlags.Reparsed) !== 0 && holder.kind !== SyntaxKind.ModuleDeclaration;
}

function fill(node: TreeNode, view: DataView, row: number): void {
  node.pos = view.getInt32(row + NODE_OFFSET_POS, true);
  node.end = view.getInt32(row + NODE_OFFSET_END, true);
  node.flags = view.getInt32(row + NODE_OFFSET_FLAGS, true);
  node.data = view.getInt32(row + NODE_OFFSET_DATA, true) & DATA_MASK;
  if (node.kind === LIST) node.items = [];
}
