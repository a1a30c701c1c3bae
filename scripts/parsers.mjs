// Bundles the parts of the frameworks' compilers that src/compiler/components/parsers.ts loads.
import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

export const PARSER_FOLDER = 'parsers';

const MEMBERS = {
  '@angular/compiler': `parseTemplate, Parser, Lexer, ParseLocation, ParseSourceFile, ParseSourceSpan, ParsedEventType, ASTWithSource,
    ImplicitReceiver, Interpolation, PropertyRead, TmplAstElement, TmplAstLetDeclaration, TmplAstTemplate`,
  '@astrojs/compiler/sync': 'parse, convertToTSX',
  '@babel/parser': 'parse, parseExpression',
  '@jridgewell/trace-mapping': 'TraceMap, decodedMappings',
  '@vue/compiler-dom': 'parse, walkIdentifiers, extractIdentifiers',
  'svelte/compiler': 'parse',
};

/** Each is CommonJS, so that it can be loaded without waiting. Gives esbuild's results. */
export async function buildParsers(outdir) {
  const folder = path.join(outdir, PARSER_FOLDER);
  const results = await Promise.all(Object.keys(MEMBERS).map((name) => buildParser(name, folder)));
  // Astro's compiler looks for it in the folder above its own.
  copyFileSync('node_modules/@astrojs/compiler/dist/astro.wasm', path.join(folder, 'astro.wasm'));
  return results;
}

function buildParser(name, folder) {
  return build({
    stdin: { contents: `export { ${MEMBERS[name]} } from '${name}';`, resolveDir: '.' },
    outfile: path.join(folder, name.replace(/\W+/g, ''), 'index.cjs'),
    bundle: true,
    minify: true,
    metafile: true,
    platform: 'node',
    target: 'node20.19',
    define: { 'process.env.NODE_ENV': '"production"', 'import.meta.url': '__moduleUrl' },
    banner: { js: "const __moduleUrl = require('node:url').pathToFileURL(__filename).href;" },
    logLevel: 'warning',
  });
}
