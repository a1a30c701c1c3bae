// What a scan needs from tsconfigs. It runs before every query, so they are searched and not parsed.
import path from 'node:path';
import { dirname, join } from 'node:path/posix';
import { baseName } from '../model/paths.ts';
import type { Read } from './readings.ts';
import { readOptional } from './repository.ts';

const CONFIG_DIR = '${configDir}';

/** Paths are relative to the project root. */
export class TsconfigTexts {
  readonly #root: string;
  readonly #jsonFiles: string[];
  readonly #read: Read;
  readonly #texts = new Map<string, string>();

  constructor(root: string, jsonFiles: string[], read: Read) {
    this.#read = read;
    this.#root = root;
    this.#jsonFiles = jsonFiles;
  }

  /** The project's files that it may extend or refer to. */
  filesNamedBy(tsconfig: string): string[] {
    const bases = this.#values(tsconfig, 'extends').flatMap((base) =>
      base.startsWith('.') ? join(dirname(tsconfig), withJson(base)) : this.#namesakes(withJson(base)),
    );
    const references = this.#values(tsconfig, 'path').filter((reference) => reference.endsWith('.json'));
    return [...bases, ...references.map((reference) => join(dirname(tsconfig), reference))];
  }

  /** `${configDir}` is the folder of the tsconfig that is compiled, which need not be the one that writes it. */
  outputFolders(tsconfigs: string[]): string[] {
    const bases = new Set(tsconfigs.flatMap((tsconfig) => this.#bases(tsconfig)));
    const compiled = tsconfigs.filter((it) => !bases.has(it) || /^[jt]sconfig\.json$/.test(baseName(it)));
    const folders = ['outDir', 'declarationDir'].flatMap((key) => [
      ...tsconfigs.flatMap((it) => foldersIn(it, this.#values(it, key), '')),
      ...compiled.flatMap((it) => foldersIn(it, this.#inherited(it, key, new Set()), CONFIG_DIR)),
    ]);
    return folders.map((folder) => folder.replace(/\/$/, ''));
  }

  /** Its own value, or else that of the last base which has one. */
  #inherited(tsconfig: string, key: string, seen: Set<string>): string[] {
    if (seen.has(tsconfig)) return [];
    seen.add(tsconfig);
    let values = this.#values(tsconfig, key);
    for (const base of this.#bases(tsconfig).reverse()) {
      if (values.length === 0) values = this.#inherited(base, key, seen);
    }
    return values;
  }

  #bases(tsconfig: string): string[] {
    return this.#values(tsconfig, 'extends').flatMap((base) =>
      base.startsWith('.') ? join(dirname(tsconfig), withJson(base)) : (this.#inPackage(tsconfig, base) ?? []),
    );
  }

  /** In a package that is installed, or else in one of the workspace. */
  #inPackage(tsconfig: string, specifier: string): string | undefined {
    const [, name = '', subpath = 'tsconfig'] = /^((?:@[^/]+\/)?[^/]+)(?:\/(.+))?$/.exec(specifier) ?? [];
    const file = withJson(subpath);
    const steps = dirname(tsconfig).split('/');
    const installed = [...steps.map((_, up) => steps.slice(0, steps.length - up)), []]
      .map((folder) => join(...folder, 'node_modules', name, file))
      .find((it) => this.#text(it) !== '');
    const isInPackage = (it: string): boolean =>
      it.endsWith(`/${file}`) && this.#values(`${it.slice(0, -file.length)}package.json`, 'name').includes(name);
    return installed ?? this.#jsonFiles.find(isInPackage);
  }

  #namesakes(file: string): string[] {
    return this.#jsonFiles.filter((it) => baseName(it) === baseName(file));
  }

  /** The strings under a key, whether it holds one or a list. */
  #values(file: string, key: string): string[] {
    return [...this.#text(file).matchAll(new RegExp(`"${key}"\\s*:\\s*("[^"]*"|\\[[^\\]]*\\])`, 'g'))]
      .flatMap(([, value = '']) => value.match(/"[^"]*"/g) ?? [])
      .map((quoted) => quoted.slice(1, -1).replaceAll('\\\\', '/'));
  }

  #text(file: string): string {
    const absolute = path.join(this.#root, file);
    const text =
      this.#texts.get(file) ??
      (this.#read(() => readOptional(absolute), absolute) ?? '').replace(/^\s*(?:\/\/.*|\/\*.*\*\/)/gm, '');
    this.#texts.set(file, text);
    return text;
  }
}

/** Those of `values` that start with `prefix`, as folders beside `tsconfig`. */
function foldersIn(tsconfig: string, values: string[], prefix: '' | typeof CONFIG_DIR): string[] {
  return values
    .filter((value) => value.startsWith(CONFIG_DIR) === (prefix === CONFIG_DIR))
    .map((value) => join(dirname(tsconfig), value.slice(prefix.length)));
}

function withJson(file: string): string {
  return file.endsWith('.json') ? file : `${file}.json`;
}
