import type { ShownPick } from '../../model/picks.ts';
import { lineFinder } from '../../model/plain-text.ts';
import type { CodeReader } from '../code-reader.ts';
import type { Target } from './resolve.ts';

const IMPORT = /^import\s([^;'"()]{1,4000}?)\bfrom\s*['"]([^'"\n]+)['"]/gm;
const REQUIRE = /^(?:const|let|var|import)\s([^;'"()=]{1,4000})=\s*require\(\s*['"]([^'"\n]+)['"]/gm;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
const COMMENT_LINE = /^\s*(?:\/\/|\/\*\*|\* ).*/gm;
const LAST_NAME = /[\p{ID_Continue}$]+(?=\s*(?:[,}]|$))/gu;
/** A name that is no property. A spread has three dots. */
const FREE_NAME = /(?<![\p{ID_Continue}$]|[^.]\.)[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;

/** The index keeps no names for an import, so they are read from its statement. */
export function importsUsedBy(code: CodeReader, { symbol, source, firstLine, lastLine }: Target): ShownPick['imports'] {
  const specifiers = new Set(code.imports(symbol.file).map(({ specifier }) => specifier));
  const text = code.linesOf(symbol.file, 1, 2 ** 31).join('\n');
  const used = new Set(source.replace(COMMENT_LINE, '').match(FREE_NAME));
  return [...text.matchAll(IMPORT), ...text.matchAll(REQUIRE)]
    .map(({ 1: clause = '', 2: from = '', index }) => ({
      from,
      names: (clause.replace(COMMENT, '').match(LAST_NAME) ?? []).filter((name) => used.has(name)),
      line: lineFinder(text)(index),
    }))
    .filter(
      ({ from, names, line }) => specifiers.has(from) && names.length > 0 && (line < firstLine || line > lastLine),
    );
}
