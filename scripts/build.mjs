// Bundles the CLI and the library. Usage: node scripts/build.mjs [folder]
// A bundle starts much faster than hundreds of modules. The library's is split, to keep the compiler out of queries.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { buildScript, CLI_PACKAGES } from './cli-bundle.mjs';
import { compilerPlugin } from './compiler-plugin.mjs';
import { buildGrammars, GRAMMAR_FOLDER, GRAMMAR_PACKAGES } from './grammars.mjs';
import { buildPage, PAGE_PACKAGES } from './page.mjs';
import { buildParsers, PARSER_FOLDER } from './parsers.mjs';
import { buildVendor, vendorPlugin } from './vendor.mjs';

/** Every query or update loads these packages, which is much slower from node_modules than from the bundle. */
const INLINED = ['commander', 'ignore', 'typescript'];

/** An index made by other code than this is rebuilt. */
const INDEX_SOURCES = /^(model|workspace|compiler|flow|frameworks|store|indexing|outcomes)[\\/].*\.ts$/;

const outdir = process.argv[2] ?? 'dist';
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const page = await buildPage(PAGE_PACKAGES.map(licenceOf).join('\n\n'));

rmSync(outdir, { recursive: true, force: true });
const shared = {
  outdir,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  define: {
    BUILT_INDEX_VERSION: JSON.stringify(indexVersion()),
    BUILT_PAGE: JSON.stringify(JSON.stringify(page)),
    BUILT_GRAMMARS: JSON.stringify(GRAMMAR_FOLDER),
    BUILT_PARSERS: JSON.stringify(PARSER_FOLDER),
  },
  plugins: [compilerPlugin, vendorPlugin],
  logLevel: 'warning',
};
const modules = {
  ...shared,
  format: 'esm',
  // The inlined packages require Node's own modules, and an ES module has no `require`.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
};
const [parsers, vendor] = await Promise.all([
  buildParsers(outdir),
  buildVendor(outdir, modules.banner),
  buildScript(shared, { name: 'cli', launcher: 'src/cli/main.ts', entry: 'src/cli/program.ts', isCommonJs: true }),
  buildScript(shared, {
    name: 'index-worker',
    launcher: 'src/indexing/thread/launch.ts',
    entry: 'src/indexing/thread/worker.ts',
  }),
  build({ ...modules, entryPoints: { index: 'src/index.ts' }, splitting: true }),
  buildGrammars(outdir),
]);
// The docs give this name for running a checkout.
writeFileSync(path.join(outdir, 'cli.js'), "#!/usr/bin/env node\nimport './cli.cjs';\n", { mode: 0o755 });
writeFileSync(
  path.join(outdir, 'THIRD-PARTY-LICENSES.txt'),
  [...INLINED, ...CLI_PACKAGES, ...PAGE_PACKAGES, ...GRAMMAR_PACKAGES, ...packagesIn([...parsers, vendor])]
    .map(licenceOf)
    .join('\n\n'),
);

function indexVersion() {
  const hash = createHash('sha1').update(dependencies.typescript);
  const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => INDEX_SOURCES.test(file));
  for (const file of files.toSorted()) hash.update(readFileSync(path.join('src', file)));
  return hash.digest('hex');
}

/** The packages that went into some bundles, by their folder in node_modules. */
function packagesIn(results) {
  const inputs = results.flatMap(({ metafile }) =>
    Object.values(metafile.outputs).flatMap((it) => Object.keys(it.inputs)),
  );
  const folders = inputs.flatMap(
    (file) => /node_modules\/((?:.*node_modules\/)?(?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? [],
  );
  return [...new Set(folders)].sort((a, b) => (a < b ? -1 : 1));
}

function licenceOf(name) {
  const folder = path.join('node_modules', name);
  const files = readdirSync(folder).filter((entry) => /^(licen[cs]e|notice)/i.test(entry));
  return [name, ...files.map((file) => readFileSync(path.join(folder, file), 'utf8'))].join('\n\n');
}
