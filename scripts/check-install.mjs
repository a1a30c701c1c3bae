// npm prepares a global install from git without the dev dependencies, so the build would fail with a missing module.
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  console.error(`chain-map cannot be built without its dev dependencies. In a clone, run "npm ci".
npm leaves them out of a global install from git, so install the packed repository instead:

  npm pack git+<repository URL>
  npm install -g ./chain-map-<version>.tgz
`);
  process.exitCode = 1;
}
