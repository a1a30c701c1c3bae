import type * as ts from 'typescript/ast';
import { API } from 'typescript/sync';
import { codeFileOf, translate } from '../components/translate.ts';
import { withTranslation } from '../components/translation.ts';
import { decodeTree } from './decode-tree.ts';
import { guarded } from './process.ts';
import type { Header } from './tree-node.ts';

export interface FileText {
  path: string;
  text: string;
}

/** It only parses, so it needs no program and is quick. */
export class Parser {
  readonly #root: string;
  readonly #api: API;
  readonly #isShared: boolean;

  /** Without `api` it starts a process of its own. */
  constructor(root: string, api?: API) {
    this.#root = root;
    this.#isShared = api !== undefined;
    this.#api = api ?? guarded(() => new API({ cwd: root }));
  }

  /** Gives the very tree that facts are made from. The public client's loses the body of a function with a `@type`. */
  parse({ path, text }: FileText): ts.SourceFile {
    const translation = translate(path, text);
    const name = codeFileOf(`${this.#root}/${path}`, translation);
    const parsed = guarded(() => this.#api.createSourceFile(name, translation?.code ?? text));
    const { view } = parsed.sourceFile as unknown as Header;
    if (this.#isShared) guarded(() => parsed.dispose());
    return withTranslation(decodeTree(new Uint8Array(view.buffer, view.byteOffset, view.byteLength)), translation);
  }

  close(): void {
    if (!this.#isShared) guarded(() => this.#api.close());
  }
}

/** What `read` makes of each text's syntax tree. */
export function mapParsed<Result>(
  root: string,
  files: FileText[],
  read: (source: ts.SourceFile, file: FileText) => Result,
): Result[] {
  if (files.length === 0) return [];
  const parser = new Parser(root);
  try {
    return files.map((file) => read(parser.parse(file), file));
  } finally {
    parser.close();
  }
}
