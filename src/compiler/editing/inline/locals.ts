// A variable inside a function is no symbol, so it is found from the syntax.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { lineAt, startOf } from '../../symbols/syntax.ts';
import { symbolTableOf } from '../../symbols/table.ts';
import { removalEdits, widen } from '../removal.ts';
import { functionAround } from '../scope/variables.ts';
import { referencesIn } from '../scope/free-names.ts';
import { descendantsOf } from '../sites.ts';
import type { LiveFile, TextEdit } from '../state.ts';
import { spanInFile } from '../written.ts';
import type { Found } from './subject.ts';

export interface Local extends Found {
  name: string;
  line: number;
  /** In the file's own text. */
  start: number;
  removal(): TextEdit[];
}

/** In source order. */
export function localsIn(
  file: LiveFile,
  isWanted: (local: Pick<Local, 'name' | 'line' | 'start'>) => boolean,
): Local[] {
  const symbols = new Set(symbolTableOf(file.source, file.path).entries.map(({ declaration }) => declaration));
  const variables = descendantsOf(file.source).filter(
    (it) => it.kind === SyntaxKind.VariableDeclaration && !symbols.has(it),
  );
  return (variables as ts.VariableDeclaration[])
    .filter(({ name }) => name.kind === SyntaxKind.Identifier)
    .map((it) => ({
      declaration: it,
      name: it.name.getText(),
      line: lineAt(file.source, startOf(it)),
      start: spanInFile(it).start,
    }))
    .filter(isWanted)
    .sort((a, b) => a.start - b.start)
    .map((local) => ({
      ...local,
      file,
      uses: referencesIn([functionAround(local.declaration)])
        .filter(({ binding }) => binding?.declarations.includes(local.declaration))
        .map(({ node }) => ({ file, node })),
      removal: () => removalEdits(file, widen([local.declaration])),
    }));
}
