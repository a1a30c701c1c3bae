import type * as ts from 'typescript/ast';
import type { FunctionPrint } from '../model/changes.ts';
import { isFunctionKind } from '../model/symbols.ts';
import { type FileText, mapParsed } from './client/parse.ts';
import { Fingerprints } from './symbols/fingerprint.ts';
import { lineAt, startOf } from './symbols/syntax.ts';
import { symbolTableOf } from './symbols/table.ts';

/** The ids and body hashes of the functions in some texts. */
export function functionPrints(root: string, files: FileText[]): FunctionPrint[][] {
  return mapParsed(root, files, printsOf);
}

function printsOf(source: ts.SourceFile, { path }: FileText): FunctionPrint[] {
  try {
    const table = symbolTableOf(source, path);
    const fingerprints = new Fingerprints(source, path, table);
    return table.entries
      .filter(({ kind }) => isFunctionKind(kind))
      .map(({ id, node }) => ({ id, line: lineAt(source, startOf(node)), bodyHash: fingerprints.hash(node) }));
  } catch (error) {
    // The index holds no function of a file that is nested too deeply either.
    if (error instanceof RangeError) return [];
    throw error;
  }
}
