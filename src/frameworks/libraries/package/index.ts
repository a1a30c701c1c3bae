// The ways in that package.json and the settings declare. https://docs.npmjs.com/cli/configuring-npm/package-json
// Recognised: each `bin` as a command; a library's exports as entry points. Files named in `scripts` count as used.
// Not recognised: scripts as entry points.
import type { Library } from '../../engine/library.ts';
import { pinDeployed, scanDeployable } from './deployed.ts';
import { scanHandedOut } from './handed-out.ts';
import { addListed, scanListed } from './listed.ts';
import { addDeclared, findDeclared, packageOf, scanDeclared } from './manifests.ts';
import type { Declared } from './manifests.ts';
import { describesLibrary } from './published.ts';

export const manifests: Library<Declared> = {
  name: 'package',
  always: true,
  prepare: findDeclared,
  scan(file, declared) {
    scanHandedOut(file);
    scanDeclared(file, declared);
    scanListed(file);
    scanDeployable(file);
  },
  scanTest: scanListed,
  finish(found) {
    const { project } = found;
    addDeclared(found);
    addListed(found);
    pinDeployed(found, (file) => describesLibrary(project.manifests.get(packageOf(project, file)) ?? {}));
  },
};
