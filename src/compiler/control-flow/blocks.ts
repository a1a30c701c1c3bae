import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { BlockGraph } from '../../model/control-flow.ts';
import { NoControlFlowError } from '../../model/errors.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { type FileText, mapParsed } from '../client/parse.ts';
import { isFunctionNode } from '../symbols/syntax.ts';
import { symbolTableOf } from '../symbols/table.ts';
import { Builder } from './builder.ts';
import { complexityOf } from './complexity.ts';
import { bindWithDefault, run } from './expressions.ts';
import { statement } from './statements.ts';
import { tidy } from './tidy.ts';

export interface FunctionBlocks extends BlockGraph {
  complexity: number;
}

/** The blocks of a function, or of a file's top-level code. Nothing, where the text has no such symbol. */
export function readBlocks(root: string, file: FileText, id: SymbolId): FunctionBlocks | undefined {
  const [found] = mapParsed(root, [file], (source, { path }) => {
    const node = symbolTableOf(source, path).entries.find((symbol) => symbol.id === id)?.node;
    try {
      return node && { ...blocksOf(node), complexity: complexityOf(node) };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new NoControlFlowError(id, 'it is too large or too deeply nested');
    }
  });
  return found;
}

export function blocksOf(unit: ts.Node): BlockGraph {
  const cx = new Builder();
  cx.advance();
  if (!isFunctionNode(unit)) statement(cx, unit);
  else {
    for (const { name, initializer } of unit.parameters) bindWithDefault(cx, name, initializer);
    if (unit.body?.kind === SyntaxKind.Block) statement(cx, unit.body);
    else if (unit.body) run(cx, unit.body);
  }
  cx.link('next', cx.exit);
  return tidy(cx);
}
