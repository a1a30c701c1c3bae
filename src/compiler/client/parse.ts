import type * as ts from 'typescript/ast';
import { API } from 'typescript/sync';
import { codeFileOf, translate } from '../components/translate.ts';
import { withTranslation } from '../components/translation.ts';
import { guarded } from './process.ts';

export interface FileText {
  path: string;
  text: string;
}

/** What `read` makes of each text's syntax tree. It only parses, so it needs no program and is quick. */
export function mapParsed<Result>(
  root: string,
  files: FileText[],
  read: (source: ts.SourceFile, file: FileText) => Result,
): Result[] {
  if (files.length === 0) return [];
  const api = guarded(() => new API({ cwd: root }));
  try {
    return files.map((file) => {
      const translation = translate(file.path, file.text);
      const name = codeFileOf(`${root}/${file.path}`, translation);
      const { sourceFile } = guarded(() => api.createSourceFile(name, translation?.code ?? file.text));
      return read(withTranslation(sourceFile, translation), file);
    });
  } finally {
    guarded(() => api.close());
  }
}
