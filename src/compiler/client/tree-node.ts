import { SyntaxKind } from 'typescript/ast';
import { RemoteNode, type RemoteSourceFile } from './internals.ts';

/** The client's view of a file's bytes, with the members that its declarations hide. */
export interface Header extends Pick<RemoteSourceFile, keyof RemoteSourceFile> {
  handleFileKey: string;
  view: DataView;
  getString(index: number): string;
}

/** What the nodes of one file share. */
export interface Tree {
  header: Header;
  root: TreeNode | undefined;
  lineStarts: readonly number[] | undefined;
}

const OTHER_LINE_BREAK = /\r(?!\n)|[\u2028\u2029]/;

const WHOLE_FILE = [
  'externalModuleIndicator',
  'isDeclarationFile',
  'referencedFiles',
  'typeReferenceDirectives',
  'libReferenceDirectives',
] as const;

/**
 * Stands for the client's node wherever a file is reduced to facts. That one reads its bytes again at every access, and
 * its lists are slow arrays. All of these have one shape, and they leave out the nodes of doc comments.
 */
export class TreeNode {
  // Declared only, since V8 would first define each real field and then assign it.
  declare readonly kind: SyntaxKind;
  declare readonly index: number;
  declare readonly tree: Tree;
  declare readonly parent: TreeNode | undefined;
  declare pos: number;
  declare end: number;
  declare flags: number;
  declare data: number;
  /** The property of its parent that holds it. */
  declare role: string;
  declare first: TreeNode | undefined;
  declare next: TreeNode | undefined;
  /** Only in a node that stands for a list. */
  declare items: TreeNode[] | undefined;
  declare private decoded: string | undefined;
  /** The client's accessor for `text`, which decodes the bytes each time. */
  declare private readonly encodedText: string | undefined;

  constructor(kind: SyntaxKind, index: number, tree: Tree, parent: TreeNode | undefined) {
    this.kind = kind;
    this.index = index;
    this.tree = tree;
    this.parent = parent;
    this.pos = this.end = this.flags = this.data = 0;
    this.role = '';
    this.first = this.next = this.items = this.decoded = undefined;
  }

  get text(): string | undefined {
    return (this.decoded ??= this.kind === SyntaxKind.SourceFile ? this.tree.header.text : this.encodedText);
  }

  forEachChild<Result>(visit: (child: TreeNode) => Result): Result | undefined {
    for (let child = this.first; child !== undefined; child = child.next) {
      const { items } = child;
      if (items === undefined) {
        const result = visit(child);
        if (result) return result;
        continue;
      }
      for (let at = 0; at < items.length; at++) {
        const result = visit(items[at] as TreeNode);
        if (result) return result;
      }
    }
    return undefined;
  }

  getSourceFile(): TreeNode | undefined {
    return this.tree.root;
  }

  getFullText(): string | undefined {
    return this.tree.root?.text?.substring(this.pos, this.end);
  }

  getLineStarts(): readonly number[] {
    return (this.tree.lineStarts ??= lineStartsOf(this.tree.header));
  }

  // The client's accessors, such as `body` and `operator`, need only `kind`, `data` and the four members below.

  get sourceFile(): Header {
    return this.tree.header;
  }

  get view(): DataView {
    return this.tree.header.view;
  }

  getString(index: number): string {
    return this.tree.header.getString(index);
  }

  getNamedChild(role: string): TreeNode | TreeNode[] | undefined {
    for (let child = this.first; child !== undefined; child = child.next) {
      if (child.role === role) return child.items ?? child;
    }
    return undefined;
  }
}

/** The client looks at every character. */
function lineStartsOf(header: Header): readonly number[] {
  const text = header.text ?? '';
  if (OTHER_LINE_BREAK.test(text)) return header.getLineStarts();
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

for (const [name, accessor] of Object.entries(Object.getOwnPropertyDescriptors(RemoteNode.prototype))) {
  if (!('get' in accessor) || name === 'flags' || name === 'sourceFile') continue;
  Object.defineProperty(TreeNode.prototype, name === 'text' ? 'encodedText' : name, accessor);
}
for (const name of WHOLE_FILE) {
  Object.defineProperty(TreeNode.prototype, name, {
    get(this: TreeNode) {
      return this.tree.header[name];
    },
  });
}
