// The command line and the worker, each as one script, which src/launch/cached-script.ts can run from V8's code cache.
// An ES module cannot be.
import { isAscii } from 'node:buffer';
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { closedChunks } from './closed-chunks.mjs';

export const CLI_PACKAGES = [
  'fastest-levenshtein',
  'inflection',
  'node-gyp-build',
  'p-limit',
  'picomatch',
  'scule',
  'yocto-queue',
];

const require = createRequire(import.meta.url);
const SQLITE = '@photostructure/sqlite';

/** Each takes several milliseconds to load, and a query calls none of them. Only their plain functions can be imported. */
const SLOW_BUILT_INS = /^node:(child_process|crypto|zlib)$/;

/** The package's own entry adds nothing that the store uses, and takes longer to load than its binary does. */
const SQLITE_BINDING = `
  import path from 'node:path';
  import loadBinding from 'node-gyp-build';
  export const { DatabaseSync } = loadBinding(path.dirname(path.dirname(require.resolve('${SQLITE}'))));
`;

/** A query is over so soon that starting Node's loader of ES modules would show. */
const COMMON_JS = {
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  banner: { js: '"use strict"; const __moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
  define: { 'import.meta.url': '__moduleUrl' },
};

const quickStartPlugin = {
  name: 'quick-start',
  setup(build) {
    build.onResolve({ filter: SLOW_BUILT_INS }, ({ path: name, namespace }) =>
      namespace === 'on-first-call' ? { path: name, external: true } : { path: name, namespace: 'on-first-call' },
    );
    build.onLoad({ filter: /./, namespace: 'on-first-call' }, ({ path: name }) => ({ contents: forwarders(name) }));
    build.onResolve({ filter: new RegExp(`^${SQLITE}$`), namespace: 'file' }, () => ({
      path: SQLITE,
      namespace: 'binding',
    }));
    build.onLoad({ filter: /./, namespace: 'binding' }, () => ({
      contents: SQLITE_BINDING,
      resolveDir: path.dirname(require.resolve(SQLITE)),
    }));
  },
};

/** Builds `name-bundle.cjs`, and `name.js` or `name.cjs`, which launches it. `shared` are options for every bundle. */
export async function buildScript(shared, { name, launcher, entry, isCommonJs = false }) {
  await build(await scriptOptions(shared, { [`${name}-bundle`]: entry }));
  const script = readFileSync(path.join(shared.outdir, `${name}-bundle.cjs`));
  if (!isAscii(script)) throw new Error(`${entry} must bundle to ASCII: use \\u escapes in regular expressions.`);
  const format = isCommonJs ? COMMON_JS : { format: 'esm', define: {} };
  await build({
    ...shared,
    entryPoints: { [name]: launcher },
    ...format,
    define: { ...format.define, BUILT_BUNDLE_HASH: JSON.stringify(hash('sha1', script).slice(0, 12)) },
  });
}

async function scriptOptions(shared, entryPoints) {
  const chunks = await closedChunks({
    ...shared,
    entryPoints,
    // A script cannot reach the default export of an ES module outside it.
    external: shared.external.filter((name) => !CLI_PACKAGES.includes(name)),
    define: { ...shared.define, 'import.meta.url': '__moduleUrl' },
    plugins: [...shared.plugins, quickStartPlugin],
  });
  return {
    ...chunks,
    outExtension: { '.js': '.cjs' },
    // Every run reads all of the text. Names are kept, for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
    // A script from the code cache cannot use `import()`, and `require` loads ES modules too.
    supported: { 'dynamic-import': false },
    // With this the whole file is the function that the launcher calls.
    banner: { js: '(function (module, require, __moduleUrl) { "use strict";' },
    footer: { js: '})' },
  };
}

function forwarders(name) {
  const members = Object.entries(require(name)).filter(
    ([key, value]) => /^[a-z]/.test(key) && value instanceof Function,
  );
  return members
    .map(([key]) => `export function ${key}(...args) { return require('${name}').${key}(...args); }`)
    .join('\n');
}
