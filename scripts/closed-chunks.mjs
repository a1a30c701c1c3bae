// In a plain bundle every function is declared at the top, so V8 sets up all of them at each start, whatever the command.
// Here the program is split at each `import()`, and each chunk is a function that stays closed until it is needed.
import path from 'node:path';
import { build } from 'esbuild';

const IMPORT = /^import (?:([^";]+) from )?("[^"\n]+");$/gm;
const EXPORT = /^export (\{[^}]*\});$/m;

/**
 * Splits the one entry of esbuild's `options`, and gives the options that bundle its chunks, as CommonJS modules.
 * An import is read once, so no module may assign to what it has exported.
 */
export async function closedChunks(options) {
  const { outputFiles, metafile } = await build({
    ...options,
    format: 'esm',
    splitting: true,
    outExtension: { '.js': '.chunk.cjs' },
    write: false,
    metafile: true,
  });
  const files = new Map(outputFiles.map((file) => [file.path, file.text]));
  const chunks = new Map(Object.entries(metafile.outputs).map(([file, { imports }]) => [path.resolve(file), imports]));
  const plugin = {
    name: 'closed-chunks',
    setup(build) {
      build.onResolve({ filter: /./ }, ({ path: name }) => {
        const file = path.resolve(options.outdir, name);
        return files.has(file) ? { path: file } : { path: name, external: true };
      });
      build.onLoad({ filter: /./ }, ({ path: file }) => ({
        contents: toCommonJs(files.get(file), chunks.get(file)) + inlineMap(files.get(`${file}.map`)),
      }));
    },
  };
  const [name] = Object.keys(options.entryPoints);
  return { ...options, entryPoints: { [name]: `./${name}.chunk.cjs` }, format: 'cjs', plugins: [plugin] };
}

/** esbuild's own conversion would put a getter behind every name. This one keeps the lines, and so the source map. */
function toCommonJs(text, imports) {
  // Otherwise a string holds what looks like an import.
  if (text.match(IMPORT)?.length > imports.filter(({ kind }) => kind === 'import-statement').length)
    throw new Error(`Cannot tell the imports of a chunk:\n${text.match(IMPORT).join('\n')}`);
  return text
    .replace(IMPORT, (_, clause, from) => {
      const bindings = clause
        ?.replace('* as ', '')
        .replaceAll(' as ', ': ')
        .match(/\{[^}]*\}|[\w$]+/g);
      return bindings?.map((it) => `const ${it} = require(${from});`).join(' ') ?? `require(${from});`;
    })
    .replace(EXPORT, (_, names) => `module.exports = ${names.replace(/([\w$]+) as ([\w$]+)/g, '$2: $1')};`);
}

function inlineMap(map) {
  return map ? `\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString('base64')}` : '';
}
