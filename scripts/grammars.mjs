// Bundles the SQL grammars that src/frameworks/families/tables/sql/parse.ts loads. Their package installs 89 MB, of which these are 1.
import path from 'node:path';
import { build } from 'esbuild';

export const GRAMMAR_PACKAGES = ['node-sql-parser', 'big-integer'];
export const GRAMMAR_FOLDER = 'grammars';

const DIALECTS = ['postgresql', 'mysql', 'sqlite'];

/** Each is CommonJS and a file of its own, so that the linker can load it when it first meets SQL, without waiting. */
export async function buildGrammars(outdir) {
  await build({
    entryPoints: Object.fromEntries(DIALECTS.map((name) => [name, `node-sql-parser/build/${name}.js`])),
    outdir: path.join(outdir, GRAMMAR_FOLDER),
    outExtension: { '.js': '.cjs' },
    bundle: true,
    minify: true,
    platform: 'node',
    logLevel: 'warning',
  });
}
