// Prepares the compiler's JavaScript client for bundling.
import { pathToFileURL } from 'node:url';

/** The client finds its executable from this module's own place on disk, so the module has to stay there. */
const INSTALLED_LOCATOR = `
  import { createRequire } from 'node:module';
  const manifest = createRequire(import.meta.url).resolve('typescript/package.json');
  export default createRequire(manifest)('./lib/getExePath.js').default;
`;

export const compilerPlugin = {
  name: 'compiler',
  setup(build) {
    build.onLoad({ filter: /[\\/]typescript[\\/]lib[\\/]getExePath\.js$/ }, () => ({ contents: INSTALLED_LOCATOR }));
    build.onLoad({ filter: /[\\/]typescript[\\/]enums[\\/]\w+\.js$/ }, async ({ path: file }) => ({
      contents: asEnums(await import(pathToFileURL(file).href)),
      loader: 'ts',
    }));
  },
};

/**
 * The client's enums are published as objects, where each `case SyntaxKind.X` is a search of a hash table. Written as
 * TypeScript again, each member is replaced by its number.
 */
function asEnums(module) {
  const declarations = Object.entries(module).map(([name, object]) => {
    const members = Object.entries(object).filter(([key]) => Number.isNaN(Number(key)));
    return `export enum ${name} { ${members.map(([key, value]) => `${key} = ${JSON.stringify(value)}`).join(', ')} }`;
  });
  return declarations.join('\n');
}
