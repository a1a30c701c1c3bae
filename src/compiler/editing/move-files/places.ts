// Expressions that give a place in the project: `__dirname`, `import.meta.url`, and what is built on them.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { folderOf } from '../../../model/paths.ts';
import { unwrap } from '../../lower/syntax.ts';
import { joinPath } from '../../projects/source-tree.ts';
import { isString } from '../sites.ts';

export interface Place {
  path: string;
  /** It is the file itself or its folder. Any other has a literal, which is rewritten to keep it where it is. */
  is: 'file' | 'folder' | 'fixed';
}

const JOINER = /^(?:(?:\w*[pP]ath\w*|posix|require\(['"][\w:]*path['"]\))\.(?:posix\.)?)?(?:join|resolve)$/;
const SAME_PLACE = /(?:^|\.)(?:fileURLToPath|pathToFileURL|fromFileUrl|normalize|realpathSync)$/;
const MAX_DEPTH = 12;

export function textOf(node: ts.Node): string {
  const code = node.getSourceFile().text.slice(Math.max(node.pos, 0), node.end);
  return code.replace(/\/\*[^]*?\*\/|\/\/.*|\s+/g, '');
}

export function calleeOf(node: ts.Node): string | undefined {
  const isCall = node.kind === SyntaxKind.CallExpression || node.kind === SyntaxKind.NewExpression;
  return isCall ? textOf((node as ts.CallExpression).expression) : undefined;
}

export function argumentsOf(call: ts.Node): ts.Node[] {
  return [...((call as ts.NewExpression).arguments ?? [])];
}

export function isJoin(node: ts.Node): boolean {
  return JOINER.test(calleeOf(node) ?? '');
}

export class Places {
  readonly #file: string;
  readonly #home: string;
  /** Only a name that the file declares once can be followed without its scope. */
  readonly #constants = new Map<string, ts.Node | undefined>();

  constructor(file: string, home: string, nodes: ts.Node[]) {
    this.#file = file;
    this.#home = home;
    for (const node of nodes) {
      if (node.kind !== SyntaxKind.VariableDeclaration && node.kind !== SyntaxKind.Parameter) continue;
      const { name, initializer } = node as ts.VariableDeclaration;
      if (name?.kind !== SyntaxKind.Identifier) continue;
      const isOnly = !this.#constants.has(name.text) && node.kind === SyntaxKind.VariableDeclaration;
      this.#constants.set(name.text, isOnly ? initializer : undefined);
    }
  }

  of(written: ts.Node | undefined, depth = 0): Place | undefined {
    if (!written || depth > MAX_DEPTH) return undefined;
    const node = unwrap(written);
    if (node.kind === SyntaxKind.Identifier) {
      const { text } = node as ts.Identifier;
      return this.of(this.#constants.get(text), depth + 1) ?? this.#named(text);
    }
    if (node.kind === SyntaxKind.PropertyAccessExpression) {
      const { expression, name } = node as ts.PropertyAccessExpression;
      if (expression.kind === SyntaxKind.MetaProperty) return this.#named(`meta.${name.text}`);
      return name.text === 'pathname' || name.text === 'href' ? this.of(expression, depth + 1) : undefined;
    }
    const callee = calleeOf(node);
    return callee === undefined ? undefined : this.#ofCall(node, callee, depth + 1);
  }

  #named(name: string): Place | undefined {
    if (['__dirname', 'meta.dirname', 'meta.dir'].includes(name)) return this.#ownFolder();
    return ['__filename', 'meta.url', 'meta.filename'].includes(name) ? { path: this.#file, is: 'file' } : undefined;
  }

  #ofCall(call: ts.Node, callee: string, depth: number): Place | undefined {
    const [first, ...rest] = argumentsOf(call);
    if (callee === 'process.cwd') return { path: this.#home, is: 'fixed' };
    if (SAME_PLACE.test(callee)) return this.of(first, depth);
    if (/(?:^|\.)dirname$/.test(callee)) return this.of(first, depth)?.is === 'file' ? this.#ownFolder() : undefined;
    if (callee === 'URL' && rest.length === 0) return this.of(first, depth);
    if (callee === 'URL') {
      if (!first || !isString(first) || this.of(rest[0], depth)?.is !== 'file') return undefined;
      return { path: joinPath(folderOf(this.#file), (first as ts.StringLiteral).text), is: 'fixed' };
    }
    const start = isJoin(call) && rest.every(isString) ? this.of(first, depth) : undefined;
    if (!start || rest.length === 0) return start;
    return { path: joinPath(start.path, ...rest.map((it) => (it as ts.StringLiteral).text)), is: 'fixed' };
  }

  #ownFolder(): Place {
    return { path: folderOf(this.#file), is: 'folder' };
  }
}
