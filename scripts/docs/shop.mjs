// A git copy of examples/shop, in which the manual's examples run.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { transform } from 'esbuild';
import { ROOT } from './pages.mjs';

export class Shop {
  #scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'chain-map-docs-'));
  #root = path.join(this.#scratch, 'shop');
  #built;
  /** The address and key of a stand-in for the model. No example sees the real ones. */
  model;

  /** `built` is the folder of a build. */
  constructor(built) {
    this.#built = built;
    fs.cpSync(path.join(ROOT, 'examples/shop'), this.#root, {
      recursive: true,
      filter: (file) => path.basename(file) !== '.chain-map',
    });
    this.#git('init', '--initial-branch=main');
    this.#git('add', '.');
    this.#git('commit', '--message=Open the shop');
  }

  /** Takes back all that examples did, but keeps the index. */
  async reset() {
    this.#git('reset', '--hard');
    this.#git('clean', '-fd');
    fs.rmSync(path.join(this.#root, '.git/chain-map'), { recursive: true, force: true });
    await this.runCli(['index']);
  }

  remove() {
    fs.rmSync(this.#scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  read(file) {
    return fs.readFileSync(path.join(this.#root, file), 'utf8');
  }

  write(file, text) {
    const target = path.join(this.#root, file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, text);
  }

  runCli(args) {
    return this.#runNode([path.join(this.#built, 'cli.js'), ...args]);
  }

  /** A fragment that imports nothing finds the library's exports in scope, and `map` open. */
  async runProgram(source) {
    const opening = `import * as library from 'chain-map';
      Object.assign(globalThis, library);
      await using map = await library.ChainMap.open('.');`;
    const whole = source.includes("from 'chain-map'") ? source : `${opening}\n${source}`;
    const library = JSON.stringify(pathToFileURL(path.join(this.#built, 'index.js')).href);
    const { code } = await transform(whole.replaceAll("from 'chain-map'", `from ${library}`), {
      loader: 'ts',
      target: 'node20.19',
    });
    const program = path.join(this.#scratch, 'example.mjs');
    fs.writeFileSync(program, code);
    return this.#runNode([program]);
  }

  /** Both streams go to one file, so that they interleave as on a terminal. */
  async #runNode(args) {
    const log = path.join(this.#scratch, 'output');
    const descriptor = fs.openSync(log, 'w');
    const env = { ...inheritedEnvironment(), NO_COLOR: '1', ...this.model };
    const child = spawn(process.execPath, args, { cwd: this.#root, env, stdio: ['ignore', descriptor, descriptor] });
    const [status] = await once(child, 'close').finally(() => fs.closeSync(descriptor));
    return { status, output: fs.readFileSync(log, 'utf8') };
  }

  #git(...args) {
    const settings = ['user.name=Shop', 'user.email=shop@example.com', 'commit.gpgsign=false', 'core.autocrlf=false'];
    const flags = settings.flatMap((setting) => ['-c', setting]);
    execFileSync('git', [...flags, ...args], { cwd: this.#root, env: inheritedEnvironment(), stdio: 'pipe' });
  }
}

function inheritedEnvironment() {
  const isOwn = (name) => /^(?:ANTHROPIC|CHAIN_MAP|GIT|GITHUB|FORCE)_/.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOwn(name)));
}
