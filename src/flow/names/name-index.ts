// Names across files. After an edit it asks again each question that could have another answer, so that a reader is
// outdated only if the answer differs, and not by every edit to a barrel or to a file that many import.
import { cached } from '../../model/collections.ts';
import type { FileFacts } from '../../model/facts.ts';
import { GLOBAL } from '../../model/name-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { Input, Inputs } from '../replay/memo.ts';
import { meaningOf, meant } from './meanings.ts';
import type { Meaning } from './meanings.ts';
import { SymbolFinder } from './symbol-finder.ts';

/** Stands for a module that exports the top-level names of all scripts. */
const SCRIPTS = '';
const SEPARATOR = '\0';

export class NameIndex {
  private files = new Map<string, FileFacts>();
  private finder = new SymbolFinder([]);
  private readonly present = new Inputs<string, true>();
  /** By module, and then by the members that are read from it. */
  private readonly meanings = new Map<string, Map<string, Input<Meaning[]>>>();
  private readonly exports = new Map<string, Input<[string, SymbolId][]>>();
  /** For each file, the modules that pass on any of its names, or once did. */
  private readonly passers = new Map<string, Set<string>>();

  /** A file counts as edited unless its facts are the same object. */
  update(files: FileFacts[]): void {
    const old = this.files;
    this.files = new Map(files.map((file) => [file.path, file]));
    this.finder = new SymbolFinder(files);
    const reached = new Set<string>();
    for (const path of old.keys()) if (!this.files.has(path)) reached.add(path);
    for (const file of files) if (old.get(file.path) !== file) reached.add(file.path);
    for (const path of reached) this.register(path);
    for (const path of reached) for (const passer of this.passers.get(path) ?? []) reached.add(passer);
    for (const path of reached) this.askAgain(path);
  }

  has(path: string): boolean {
    return this.present.get(path) === true;
  }

  /** What each of the file's `names.targets` means. */
  targetsOf(file: FileFacts): Meaning[][] {
    const modules = modulesOf(file);
    return file.names.targets.map((path) => {
      const [origin, ...members] = path;
      if (typeof origin === 'number' && origin !== GLOBAL) return this.finder.find(file.path, path).map(meaningOf);
      const module = typeof origin === 'number' ? SCRIPTS : modules.get(origin);
      return module === undefined ? [] : this.inModule(module, members);
    });
  }

  /** A file's exports by name, re-exports included. Where a value and a type share a name, the value has it. */
  exportedSymbols(file: string): Map<string, SymbolId> {
    return new Map(cached(this.exports, file, () => new Input(this.findExports(file))).value);
  }

  private inModule(module: string, members: string[]): Meaning[] {
    const asked = cached(this.meanings, module, () => new Map());
    const key = members.map((name) => SEPARATOR + name).join('');
    return cached(asked, key, () => new Input(this.find(module, members))).value;
  }

  private register(path: string): void {
    const file = this.files.get(path);
    this.present.set(path, file && true);
    for (const source of file ? passedOnBy(file) : []) cached(this.passers, source, () => new Set()).add(path);
    if (file?.names.globals.length) cached(this.passers, path, () => new Set()).add(SCRIPTS);
  }

  private askAgain(module: string): void {
    for (const [key, answer] of this.meanings.get(module) ?? [])
      answer.set(this.find(module, key.split(SEPARATOR).slice(1)));
    this.exports.get(module)?.set(this.findExports(module));
  }

  private find(module: string, members: string[]): Meaning[] {
    const { finder } = this;
    const found = module === SCRIPTS ? finder.find(module, [GLOBAL, ...members]) : finder.inModule(module, members);
    return found.map(meaningOf);
  }

  private findExports(file: string): [string, SymbolId][] {
    return this.finder.exportsOf(file).flatMap(([name, found]): [string, SymbolId][] => {
      const [meaning] = meant(found.map(meaningOf), 'read');
      return meaning ? [[name, meaning.id]] : [];
    });
  }
}

/** By specifier. */
function modulesOf({ imports }: FileFacts): Map<string, string> {
  const modules = new Map<string, string>();
  for (const { specifier, target } of imports) if (target.kind === 'file') modules.set(specifier, target.file);
  return modules;
}

/** The files that its exports lead to. */
function passedOnBy(file: FileFacts): string[] {
  const { named, stars, whole } = file.names.exports;
  const origins = [...named.map(([, [origin]]) => origin), ...whole.map(([origin]) => origin), ...stars];
  const specifiers = origins.filter((origin) => typeof origin === 'string');
  if (specifiers.length === 0) return [];
  const modules = modulesOf(file);
  return specifiers.flatMap((specifier) => modules.get(specifier) ?? []);
}
