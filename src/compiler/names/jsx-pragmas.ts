// The comments that choose what a file's JSX compiles to.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';

const PRAGMA = /(?:\/\/|\/\*|^[ \t]*\*|[ \t])[ \t*]*@jsx(?:Frag)?[ \t]+([\w$]+(?:\.[\w$]+)*)/gim;

/** Babel takes them from any comment of the file, so they are looked for everywhere. */
export function jsxPragmas(text: string): { names: string[]; offset: number }[] {
  if (!text.includes('@jsx')) return [];
  return [...text.matchAll(PRAGMA)].map(({ 1: name = '', index }) => ({ names: name.split('.'), offset: index }));
}

export function opensJsx({ kind }: ts.Node): boolean {
  return (
    kind === SyntaxKind.JsxOpeningElement ||
    kind === SyntaxKind.JsxSelfClosingElement ||
    kind === SyntaxKind.JsxOpeningFragment
  );
}
