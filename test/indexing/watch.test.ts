// Most of these use the bundle, where the compiler is kept in a worker thread.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { builtFile, runCli, runCliJson } from '../support/cli.ts';
import { openFolder } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { compilerProcesses, contentsOf, freshContents, openStore } from './support.ts';

const FILES = {
  'a.ts': "import { b, c } from './b';\nexport function a() {\n  b();\n}\n",
  'b.ts': 'export function b() {}\nexport function c() {}\n',
};
const CALLS_C = { 'a.ts': FILES['a.ts'].replace('b();', 'c();') };
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });
const calleesOf = async (map, name) => (await map.graph.callees(name)).callees.map((callee) => callee.name);

async function watch(root) {
  const { ChainMap } = await import(pathToFileURL(builtFile('index.js')).href);
  const [updates, warnings]: [unknown[], string[]] = [[], []];
  const listeners = { onUpdate: ({ files }) => updates.push(files), onWarning: (text) => warnings.push(text) };
  const map = await ChainMap.open(root, { watch: listeners });
  onTestFinished(() => map.close());
  await eventually(() => expect(updates).toHaveLength(1));
  return { map, updates, warnings };
}

function startCommand(cli, root, args) {
  const child = spawn(process.execPath, [cli, 'watch', ...args], { cwd: root });
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (text) => (output.stdout += text));
  child.stderr.on('data', (text) => (output.stderr += text));
  onTestFinished(() => void child.kill());
  return { child, output };
}

/** The folders under `root` that the kernel is watching for this process. */
function watchedFolders(root) {
  const info = fs.readdirSync('/proc/self/fdinfo').map((fd) => {
    const file = `/proc/self/fdinfo/${fd}`;
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  });
  const inodes = new Set([...info.join().matchAll(/inotify wd:\w+ ino:(\w+)/g)].map(([, hex]) => BigInt(`0x${hex}`)));
  const names = ['', ...fs.readdirSync(root, { recursive: true, encoding: 'utf8' })];
  return names.filter((name) => inodes.has(fs.statSync(path.join(root, name), { bigint: true }).ino)).sort();
}

test('edits are indexed with no call, also in new folders, and bad settings are only a warning', async () => {
  const root = makeProject(FILES);
  const { updates, warnings } = await watch(root);
  writeFiles(root, { 'x/y/z/new.ts': 'export function one() {}' });
  await eventually(() => expect(updates.at(-1)).toEqual({ total: 3, read: 1, removed: 0 }));
  writeFiles(root, { 'x/y/z/new.ts': null });
  await eventually(() => expect(updates.at(-1)).toEqual({ total: 2, read: 0, removed: 1 }));

  writeFiles(root, { 'chain-map.config.json': '{ "exclude": 1 }' });
  await eventually(() => expect(warnings).toEqual([expect.stringMatching(/could not be updated.*exclude/)]));
  writeFiles(root, { 'chain-map.config.json': '{ "exclude": ["b.ts"] }' });
  await eventually(() => expect(updates.at(-1)).toEqual({ total: 1, read: 1, removed: 1 }));
  expect(contentsOf(openStore(root))).toEqual(await freshContents(root));
});

test('a query made straight after a write sees it', async () => {
  const { map } = await watch(makeProject(FILES));
  for (const name of 'cbcbcb') {
    writeFiles(map.root, name === 'c' ? CALLS_C : FILES);
    expect(await calleesOf(map, 'a')).toEqual([name]);
  }
});

test('what is out of sight follows edits to sources and to other files alike', async () => {
  const root = makeProject({ ...FILES, 'run.sh': 'node a.ts' });
  const { map } = await watch(root);
  const mentionsAfter = async (edit) => {
    writeFiles(root, edit);
    return (await map.graph.refs('c')).outOfSight.map(({ file }) => file);
  };
  expect(await mentionsAfter({})).toEqual([]);
  expect(await mentionsAfter({ 'run.sh': 'node b.ts' })).toEqual(['run.sh']);
  expect(await mentionsAfter({ 'a.ts': `${FILES['a.ts']}a();` })).toEqual(['run.sh']);
  expect(await mentionsAfter({ 'a.ts': FILES['a.ts'], 'run.sh': 'node ./a.ts' })).toEqual([]);
});

test('a branch switch is one update, however long git takes', async () => {
  const parts = (body) => Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`d${n % 8}/p${n}.ts`, body]));
  const root = makeProject({ ...parts('export const v = 1;'), '.gitattributes': 'd4/p4.ts filter=slow' });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: root });
  git('init', '-qb', 'one');
  git('add', '.');
  git('commit', '-qm', 'one');
  git('checkout', '-qb', 'two');
  writeFiles(root, parts('export const v = 22;'));
  git('commit', '-qam', 'two');
  const { updates } = await watch(root);

  const checkout = spawn('git', ['-c', 'filter.slow.smudge=sleep 1; cat', 'checkout', '-q', 'one'], { cwd: root });
  expect(await once(checkout, 'exit')).toEqual([0, null]);
  await eventually(() => expect(updates.slice(1)).toEqual([{ total: 40, read: 40, removed: 0 }]));
});

test.runIf(process.platform === 'linux')('ignored trees are not watched, also when the rules change', async () => {
  const names = ['src/a.ts', 'gen/deep/g.ts', 'node_modules/p/i.js', 'app/[id]/page.ts', 'app/[id]/gen/g.ts'];
  const root = makeProject({ ...Object.fromEntries(names.map((name) => [name, 'export {};'])), '.gitignore': 'gen' });
  fs.mkdirSync(path.join(root, 'empty'));
  const { map } = await watch(root);
  const always = ['', 'app', 'app/[id]', 'empty'];
  await eventually(() => expect(watchedFolders(root)).toEqual([...always, 'src']));
  writeFiles(root, { '.gitignore': '/src\napp/*/gen' });
  await eventually(() => expect(watchedFolders(root)).toEqual([...always, 'gen', 'gen/deep']));
  writeFiles(root, { 'chain-map.config.json': '{ "include": ["src/**"] }' });
  await eventually(() => expect(watchedFolders(root)).toEqual([...always, 'gen', 'gen/deep', 'src']));
  await map.close();
  expect(watchedFolders(root)).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'one compiler serves many edits, is replaced if killed, and ends on close',
  async () => {
    const { map } = await watch(makeProject(FILES));
    const started = compilerProcesses();
    expect(started).toHaveLength(1);
    writeFiles(map.root, CALLS_C);
    expect([await calleesOf(map, 'a'), compilerProcesses()]).toEqual([['c'], started]);

    for (const pid of started) process.kill(pid, 'SIGKILL');
    writeFiles(map.root, FILES);
    expect(await calleesOf(map, 'a')).toEqual(['b']);
    await map.close();
    expect(compilerProcesses()).toEqual([]);
  },
);

test('what is kept warm is dropped once another process has updated the index', async () => {
  const { map } = await watch(makeProject(FILES));
  // This process is blocked meanwhile, so the other one makes the update.
  writeFiles(map.root, { 'b.ts': 'export const b = () => 1;\nexport const c = () => "text";\n' });
  runCliJson(map.root, ['index']);
  writeFiles(map.root, { 'a.ts': CALLS_C['a.ts'].replace('c();', 'return c();') });
  await map.runtime.index();
  expect(contentsOf(openStore(map.root))).toEqual(await freshContents(map.root));
});

test('each of several programs sees the edits made before and after it was created', async () => {
  const use = (n) => `import { value } from '../shared';\nexport const get${n} = () => value();`;
  const root = makeProject({
    'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
    'loose/tsconfig.json': '{ "compilerOptions": { "strict": false } }',
    'shared.ts': 'export const value = () => 1;',
    'strict/use.ts': use(0),
    'loose/use.ts': use(0),
  });
  runCliJson(root, ['index']);
  const { map } = await watch(root);
  const steps = [
    { 'strict/use.ts': use(1) },
    ...['"a"', '[1]'].map((it) => ({ 'shared.ts': `export const value = () => ${it};` })),
  ];
  for (const files of steps) {
    writeFiles(root, files);
    await map.runtime.index();
    expect(contentsOf(openStore(root))).toEqual(await freshContents(root));
  }
});

test('a listener that throws fails no call, and closing at once is safe', async () => {
  const warnings: string[] = [];
  const onUpdate = () => JSON.parse('{');
  const map = await openFolder(makeProject(FILES), { watch: { onUpdate, onWarning: (text) => warnings.push(text) } });
  expect(await calleesOf(map, 'a')).toEqual(['b']);
  expect(warnings).toEqual([expect.stringContaining('A watch listener failed: SyntaxError')]);
  await (await openFolder(map.root, { watch: true })).close();
});

test.skipIf(process.platform === 'win32')('the command prints a line for each update, until Ctrl+C', async () => {
  const root = makeProject(FILES);
  const { child, output } = startCommand(builtFile('cli.js'), root, []);
  await eventually(() => expect(output.stdout).toMatch(/^Read 2 files .*\n$/));
  writeFiles(root, CALLS_C);
  await eventually(() => expect(output.stdout).toMatch(/^Read 2 files .*\nRead 1 file .*\n$/));
  child.kill('SIGINT');
  expect([await once(child, 'exit'), output.stderr]).toEqual([[130, null], '']);

  writeFiles(root, { 'chain-map.config.json': '{' });
  expect(runCli(root, ['watch'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('chain-map.config.json'),
  });
});

test('where the watcher cannot be loaded, the command says so and checks the files instead', async () => {
  const install = makeProject({ 'package.json': '{ "type": "module" }' });
  fs.cpSync(path.dirname(builtFile('cli.js')), install, { recursive: true });
  fs.mkdirSync(path.join(install, 'node_modules'));
  for (const name of fs.readdirSync('node_modules').filter((it) => !/^(?:\.|@parcel$)/.test(it))) {
    fs.symlinkSync(path.resolve('node_modules', name), path.join(install, 'node_modules', name), 'junction');
  }
  const root = makeProject(FILES);
  const { output } = startCommand(path.join(install, 'cli.js'), root, ['--json']);
  await eventually(() =>
    expect(output.stderr).toMatch(/^warning: Files cannot be watched \(.*every second instead\.\n$/),
  );
  writeFiles(root, CALLS_C);
  const filesRead = () =>
    output.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).files.read);
  await eventually(() => expect(filesRead()).toEqual([2, 1]));
});
