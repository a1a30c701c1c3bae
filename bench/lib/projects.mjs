// The real projects that are measured, and throwaway copies of them. Only `copyInstalled` gives one its dependencies.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { git, run } from './programs.mjs';
import { scratchFolder, scratchFolderIn, writeFiles } from './scratch.mjs';

/** Holds the git clones that the user made, and what is downloaded from npm. */
export const PROJECTS_FOLDER = path.resolve(process.env.BENCH_PROJECTS ?? path.join(os.tmpdir(), 'chain-map-projects'));

/** The labels describe these very versions. A library is measured on its `sources` alone. */
const PROJECTS = {
  effect: { npm: 'effect@3.18.4', sources: ['src'] },
  fastify: { npm: 'fastify@5.6.1', sources: ['fastify.js', 'lib'] },
  inversify: { github: 'inversify/InversifyJS', commit: '5d3d62afc30a956a0589d4871bf98f07002d53f9', sources: ['src'] },
  'query-core': { npm: '@tanstack/query-core@5.51.1', sources: ['src'] },
  rxjs: { npm: 'rxjs@7.8.2', sources: ['src'] },
  zod: { npm: 'zod@4.1.12', sources: ['src'] },
  'express-boilerplate': {
    github: 'hagopj13/node-express-boilerplate',
    commit: '179ae84efec61b14206d0305d941daed6c6d07f9',
  },
  'fastify-demo': { github: 'fastify/demo', commit: '1f50cc1dc6c22c27da937eb96a0ce048ebab23a9' },
  ghostfolio: { github: 'ghostfolio/ghostfolio', commit: '0efadd7c8c374ee363818fa7a9c7b13f478d55f1' },
  nocobase: { github: 'nocobase/nocobase', commit: '916a11c0d44cf7c30048fe3e3f488f54ba07d685' },
  umami: { github: 'umami-software/umami', commit: 'c0ea3aefbee7a3429ee2f824b06dc4a9dbe0b7e1' },
  excalidraw: { github: 'excalidraw/excalidraw', commit: '4872083c044491b6d5c96ae134a75464f96d6831' },
  docmost: { github: 'docmost/docmost', commit: '549cf7c0053bb4f4c3c4e08d588b1f0c69297daf' },
  fiddle: { github: 'electron/fiddle', commit: '9ca8f1ab1d783a835078c49c8a7009e82a10c6e4' },
  'epic-stack': { github: 'epicweb-dev/epic-stack', commit: 'f64d690722d8260a055bb63b042de877ab3f6a18' },
  'wg-easy': { github: 'wg-easy/wg-easy', commit: 'bc05e0eac15d894b642a1c0ab44d4c89de64e7da' },
  'ai-chatbot': { github: 'vercel/ai-chatbot', commit: '9d5d8a3ea7968522a37ab1cc145a6c0ef8a9dd2e' },
  'chat-ui': { github: 'huggingface/chat-ui', commit: 'c100c162fcc3e2347a5b716a4f8b79ea8ead25b2' },
  'grimoire-react': { github: 'goniszewski/grimoire', commit: '4620135dc7c3fe664d1b4bdca9ec7c7cfc3007ff' },
  proshop: { github: 'bradtraversy/proshop-v2', commit: '63b0b9a3bd95523387a1f8cf369ab66f4c12021c' },
  hoppscotch: { github: 'hoppscotch/hoppscotch', commit: 'afc2cf181c16e56647b099e5d18cfe55710c6cdd' },
  outline: { github: 'outline/outline', commit: 'c316c2bbb73c2bffb7c352340c3d3f5390d19f16' },
  // These gave the README's figures before any rule was mended on them. Whoever mends one moves its labels out of `unseen`.
  flame: { github: 'pawelmalak/flame', commit: '3e03c25138df4321143c4fbd1a99468ff375ebb2' },
  grimoire: { github: 'goniszewski/grimoire', commit: 'ebbf6d39514af907b5a68e0e7db50e44021a5283' },
  'pingvin-share': { github: 'stonith404/pingvin-share', commit: '4f9a502e40360a062ced981010566744e05a1c33' },
  'pingvin-share-2024': { github: 'stonith404/pingvin-share', commit: '63842cd0cc38082724fed2574c34aca243364a29' },
  'saas-starter-kit': { github: 'boxyhq/saas-starter-kit', commit: 'abc9b686823cbfb4973c79bc36fea37a3244be6c' },
  'saas-starter-kit-2024': { github: 'boxyhq/saas-starter-kit', commit: 'd1024d9de25dff8013e4127855a109af78ce1dad' },
  postcss: { github: 'postcss/postcss', commit: '8f3784702ecb4c5fdbdccf82d9c033a450aa08d5', sources: ['lib'] },
  superstruct: {
    github: 'ianstormtaylor/superstruct',
    commit: 'e414c8afd3b69f6bc0173b8ee25f71d8e5694f01',
    sources: ['src'],
  },
};

const NPM_FLAGS = ['--ignore-scripts', '--no-audit', '--no-fund'];
const VITEST = ['node_modules/vitest/vitest.mjs', 'run', '--coverage.enabled=false', '--pool=threads'];
const JEST = ['node_modules/jest/bin/jest.js', '--runInBand', '--cacheDirectory=node_modules/.cache/jest'];
const TSC = ['node_modules/typescript/bin/tsc', '--noEmit'];

/**
 * Projects that judge an edit by their own checks. `checks` and `test` are arguments of node, and `report` is the format that
 * `test` prints. Edits are drawn from the files that match `drawn`. Those that match `sources` and are no tests are the product.
 */
export const INSTALLED_PROJECTS = {
  'vue3-realworld': {
    github: 'mutoe/vue3-realworld-example-app',
    commit: '6dbfbe9d03df96e7c264ea55674529550a2664cc',
    sources: /^src\//,
    drawn: /^src\//,
    install: [['npx', '--yes', 'pnpm@9.15.9', 'install', '--frozen-lockfile', '--ignore-scripts']],
    checks: [['node_modules/vue-tsc/bin/vue-tsc.js', '--noEmit']],
    test: [...VITEST, '--testTimeout=60000', '--reporter=json'],
    report: 'jest',
  },
  liquidjs: {
    github: 'harttle/liquidjs',
    commit: '8bfb6428ae7a1cb414a77acec30d26dfd28af9e2',
    sources: /^src\//,
    drawn: /^(src|test\/(integration|stub))\//,
    install: [['npm', 'ci', ...NPM_FLAGS]],
    checks: [TSC, [...TSC, '--project', 'test']],
    // The checks have seen the types already. The end-to-end tests need a bundle and a socket.
    test: [
      ...JEST,
      '--transform={"[.]ts$":["ts-jest",{"isolatedModules":true}]}',
      '--testPathIgnorePatterns=/test/e2e/|/demo/|/node_modules/',
      '--testTimeout=60000',
      '--json',
    ],
    report: 'jest',
  },
  'enhanced-resolve': {
    github: 'webpack/enhanced-resolve',
    commit: 'af82f5ac84d64997c730a2b175d23c229ece21b4',
    sources: /^lib\//,
    drawn: /^(lib\/|test\/[^/]+$)/,
    // `tooling` comes from GitHub over SSH, and only writes `types.d.ts`.
    install: [
      ['npm', 'pkg', 'delete', 'devDependencies.tooling'],
      ['npm', 'install', ...NPM_FLAGS],
    ],
    checks: [TSC],
    // The files that its `scripts/test.js` runs, in one process instead of one each.
    test: [
      '--test-reporter=tap',
      '--eval=for (const it of fs.readdirSync("test")) if (it.endsWith(".test.js")) require(`./test/${it}`)',
    ],
    report: 'tap',
  },
};

export const TEST_FILE = /(^|\/)(tests?|__tests__|benchmarks)(\/|$)|\.(test|test-d|spec)\./;

/** A copy of one of the projects above, or of a folder. `leaveOut` matches paths among a library's sources. */
export function copyProject(nameOrFolder, leaveOut) {
  if (!Object.hasOwn(PROJECTS, nameOrFolder)) return copyFolder(nameOrFolder);
  const project = PROJECTS[nameOrFolder];
  const whole = project.npm ? unpack(project.npm) : checkOut(project);
  return project.sources ? copySources(whole, project.sources, leaveOut) : whole;
}

/** The copy's packages are hard links to one installation, so it is cheap, and a relative link stays within it. */
export function copyInstalled(name) {
  const project = INSTALLED_PROJECTS[name];
  const installed = installationOf(name);
  if (!fs.existsSync(installed)) install(project, installed);
  // Tests may rely on the name of the project's folder.
  const root = checkOut(project, path.join(scratchFolderIn(PROJECTS_FOLDER), name));
  run(['cp', '-al', path.join(installed, 'node_modules'), root]);
  return root;
}

export function installationOf(name) {
  return path.join(PROJECTS_FOLDER, `${name}@${INSTALLED_PROJECTS[name].commit.slice(0, 7)}`);
}

function install(project, installed) {
  const root = checkOut(project, scratchFolderIn(PROJECTS_FOLDER));
  for (const command of project.install) run(command, root);
  fs.renameSync(root, installed);
}

function copyFolder(folder) {
  if (!fs.existsSync(folder))
    throw new Error(`${folder} is not a folder, nor one of ${Object.keys(PROJECTS).join(', ')}.`);
  const root = scratchFolder();
  const filter = (file) => !['.git', '.chain-map'].includes(path.basename(file));
  fs.cpSync(fs.realpathSync(folder), root, { recursive: true, verbatimSymlinks: true, filter });
  return root;
}

function unpack(spec) {
  const tarball = path.join(PROJECTS_FOLDER, `${spec.replace('/', '+')}.tgz`);
  if (!fs.existsSync(tarball)) {
    fs.mkdirSync(PROJECTS_FOLDER, { recursive: true });
    const packed = run(['npm', 'pack', spec, '--loglevel=error'], PROJECTS_FOLDER).trim();
    fs.renameSync(path.join(PROJECTS_FOLDER, packed), tarball);
  }
  const root = scratchFolder();
  run(['tar', 'xzf', tarball, '--strip-components=1'], root);
  return root;
}

/** The copy borrows the clone's objects and none of its branches, so its history ends at the commit. */
function checkOut({ github, commit }, root = scratchFolder()) {
  const clone = path.join(PROJECTS_FOLDER, github.replace('/', '+'));
  if (!fs.existsSync(clone)) {
    throw new Error(`Clone it first, or set BENCH_PROJECTS: git clone --bare https://github.com/${github} ${clone}`);
  }
  fs.mkdirSync(root, { recursive: true });
  git(root, 'init', '--quiet');
  writeFiles(root, { '.git/objects/info/alternates': `${git(clone, 'rev-parse', '--absolute-git-dir')}/objects\n` });
  git(root, 'checkout', '--quiet', '--detach', commit);
  return root;
}

/** A repository with one plain tsconfig, so that every tool is given the same files. */
function copySources(whole, sources, leaveOut) {
  const root = scratchFolder();
  const filter = (file) => !leaveOut?.test(path.relative(whole, file).replaceAll(path.sep, '/'));
  for (const entry of ['package.json', ...sources]) {
    fs.cpSync(path.join(whole, entry), path.join(root, entry), { recursive: true, filter });
  }
  const { name } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
  writeFiles(root, { 'tsconfig.json': { compilerOptions: compilerOptionsOf(name), include: sources } });
  git(root, 'init', '--quiet');
  git(root, 'add', '--all');
  const author = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com'];
  git(root, ...author, 'commit', '--quiet', '--no-gpg-sign', '--message=Sources');
  return root;
}

function compilerOptionsOf(packageName) {
  return {
    target: 'esnext',
    module: 'preserve',
    moduleResolution: 'bundler',
    jsx: 'preserve',
    strict: true,
    allowJs: true,
    experimentalDecorators: true,
    skipLibCheck: true,
    noEmit: true,
    paths: { [packageName]: ['./src/index.ts'], [`${packageName}/*`]: ['./src/*/index.ts'] },
  };
}
