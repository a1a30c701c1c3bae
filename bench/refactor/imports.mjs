// Who imports a file, found by the text of the imports alone.
import path from 'node:path';

const CODE = /\.([cm]?[jt]sx?|vue)$/;
const IMPORT = /((?:\bfrom|\bimport|\b(?:import|require|require\.resolve|requireActual|mock)\()\s*['"])([^'"\n]+)/g;
const ENDINGS = ['', '.ts', '.js', '/index.ts', '/index.js'];

/** A path that is not relative is taken from the root, as the alias `src/` is. */
function resolve(tree, importer, specifier) {
  const base = path.posix.join(specifier.startsWith('.') ? path.posix.dirname(importer) : '', specifier);
  const ending = ENDINGS.find((it) => tree.has(path.posix.normalize(base + it)));
  return ending === undefined ? {} : { file: path.posix.normalize(base + ending), ending };
}

const codeIn = (tree) => [...tree].filter(([file]) => CODE.test(file));

export function importedFiles(tree) {
  const targetsOf = ([importer, text]) => [...text.matchAll(IMPORT)].map((it) => resolve(tree, importer, it[2]).file);
  return new Set(codeIn(tree).flatMap(targetsOf));
}

/** The tree with a copy of `file` beside it, which every import of it now names. */
export function repointedToCopy(tree, file, suffix) {
  const withSuffix = (name) => name.replace(/(\.(?:[jt]s|vue))?$/, `${suffix}$1`);
  const result = new Map(tree).set(withSuffix(file), tree.get(file));
  for (const [importer, text] of codeIn(result)) {
    const repoint = (whole, opening, specifier) => {
      const target = resolve(tree, importer, specifier);
      if (target.file !== file) return whole;
      return opening + withSuffix(target.ending.startsWith('/') ? specifier.replace(/\/?$/, '/index') : specifier);
    };
    if (importer !== file) result.set(importer, text.replace(IMPORT, repoint));
  }
  return result;
}
