// Compiling the bundle takes longer than a query does, so V8's bytecode is kept from one run to the next.
// Node does this itself only from version 22, and there keeps just what had run when a file was first loaded.
import type { Script } from 'node:vm';

// Importing a built-in module loads all that it could offer, such as the streams of `fs`.
const fs = process.getBuiltinModule('node:fs');
const vm = process.getBuiltinModule('node:vm');
const { createRequire } = process.getBuiltinModule('node:module');
const { fileURLToPath } = process.getBuiltinModule('node:url');

type Bundle = (module: { exports: unknown }, require: NodeJS.Require, url: string) => void;

/** The cache that holds only what loading runs. */
const ANY_USE = '';

/**
 * A script made by scripts/cli-bundle.mjs. Each use has a cache of the functions that it runs. Caches are code, so they
 * lie beside the script, where only someone who could change the script can write. A read-only install goes without.
 */
export class CachedScript {
  readonly #url: URL;
  readonly #prefix: string;
  readonly #use: string;
  readonly #script: Script;
  /** Which cache V8 accepted, if any. */
  readonly #accepted: string | undefined;
  /** Of V8's flags before the script ran. Only needed if there is something to save. */
  #flagsTag: number | undefined;

  /** V8 tells scripts apart only by their length, so `hash` has to. */
  constructor(url: URL, hash: string, use = ANY_USE) {
    const filename = fileURLToPath(url);
    this.#url = url;
    this.#prefix = fileURLToPath(new URL(`.code-cache/${hash}-${process.version}-${process.arch}-`, url));
    this.#use = /^[a-z-]+$/.test(use) ? use : ANY_USE;
    // V8 cannot say which lines of cached code ran.
    const found = process.env.NODE_V8_COVERAGE ? undefined : (this.#read(this.#use) ?? this.#read(ANY_USE));
    // The build sees to it that the text is ASCII, which needs no decoding.
    this.#script = new vm.Script(fs.readFileSync(filename, 'latin1'), { filename, cachedData: found?.data });
    this.#accepted = this.#script.cachedDataRejected ? undefined : found?.use;
    this.#flagsTag = this.#accepted === this.#use ? undefined : flagsTag();
  }

  /** Runs the script and gives its exports. */
  load(): unknown {
    const module = { exports: {} };
    (this.#script.runInThisContext() as Bundle)(module, createRequire(this.#url), this.#url.href);
    if (this.#accepted === undefined) this.#write(ANY_USE);
    return module.exports;
  }

  /** Keeps what has been compiled by now, once. A cache made under other flags than a process starts with is of no use. */
  saveForUse(): void {
    if (this.#flagsTag !== undefined && this.#flagsTag === flagsTag()) this.#write(this.#use);
    this.#flagsTag = undefined;
  }

  #read(use: string): { use: string; data: Buffer } | undefined {
    try {
      return { use, data: fs.readFileSync(`${this.#prefix}${use}.bin`) };
    } catch {
      return undefined;
    }
  }

  /** V8 does not check a cache for damage, so one appears whole and on disk, or not at all. */
  #write(use: string): void {
    if (process.env.NODE_V8_COVERAGE) return;
    const draft = `${this.#prefix}${process.pid}.draft`;
    try {
      fs.mkdirSync(new URL('.code-cache', this.#url), { recursive: true });
      const descriptor = fs.openSync(draft, 'wx');
      try {
        fs.writeFileSync(descriptor, this.#script.createCachedData());
        fs.fsyncSync(descriptor);
      } finally {
        fs.closeSync(descriptor);
      }
      fs.renameSync(draft, `${this.#prefix}${use}.bin`);
    } catch {
      // It only saves time.
      fs.rm(draft, () => undefined);
    }
  }
}

function flagsTag(): number {
  return process.getBuiltinModule('node:v8').cachedDataVersionTag();
}
