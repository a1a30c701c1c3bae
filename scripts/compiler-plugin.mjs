// Prepares the compiler's JavaScript client for bundling.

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
  },
};
