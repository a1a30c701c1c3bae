// Bundles the packages that install many times more than chain-map uses of them. They stay apart from its own bundles,
// since few commands load them.
import path from 'node:path';
import { build } from 'esbuild';

const FOLDER = 'vendor';

/** What src/ imports of each. */
const MEMBERS = {
  '@anthropic-ai/sdk': 'Anthropic',
  '@modelcontextprotocol/server': 'McpServer',
  '@modelcontextprotocol/server/stdio': 'serveStdio',
  zod: 'z',
};

const fileOf = (name) => name.replace(/\W+/g, '');

/** Points imports of them at their bundles. */
export const vendorPlugin = {
  name: 'vendor',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(?:${Object.keys(MEMBERS).join('|')})$`) }, ({ path: name }) => ({
      path: `./${FOLDER}/${fileOf(name)}.js`,
      external: true,
    }));
  },
};

const entryPlugin = {
  name: 'vendor-entries',
  setup(build) {
    build.onResolve({ filter: /^members:/ }, ({ path: entry }) => ({
      path: entry.split(':')[1],
      namespace: 'members',
    }));
    build.onLoad({ filter: /./, namespace: 'members' }, ({ path: name }) => ({
      contents: `export { ${MEMBERS[name]} } from '${name}';`,
      resolveDir: '.',
    }));
  },
};

/** They are split, so that the MCP server and the tools' schemas share one zod. Gives esbuild's result. */
export function buildVendor(outdir, banner) {
  return build({
    entryPoints: Object.fromEntries(Object.keys(MEMBERS).map((name) => [fileOf(name), `members:${name}`])),
    outdir: path.join(outdir, FOLDER),
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    minifyWhitespace: true,
    metafile: true,
    banner,
    plugins: [entryPlugin],
    logLevel: 'warning',
  });
}
