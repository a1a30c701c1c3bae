// The files of a program, and what can be looked up across them. Nothing here changes while solving.
import type { FileFacts } from '../../model/facts.ts';
import { Load, OP, Store, SUBJECT } from '../../model/fact-fields.ts';
import { GETTER_PREFIX, NONE, Op, SETTER_PREFIX, THIS_SLOT, variable } from '../../model/flow-facts.ts';
import { NameIndex } from '../names/name-index.ts';
import { fileOfId } from '../../model/symbols.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { IndexByName } from '../replay/index-by-name.ts';
import { Input, Inputs } from '../replay/memo.ts';
import { readingAs } from '../replay/reading.ts';
import type { Task } from '../replay/task.ts';
import { grantFor } from './budget.ts';
import { Unit } from './functions.ts';
import type { Fn, LibraryNames, Standing } from './functions.ts';

export type { Fn, LibraryNames, Unit };

type Named<Item> = [name: string, item: Item][];

/** What has a task for each file. */
export interface Tasks {
  taskFor(path: string): Task;
  /** `unit` is absent if the file has gone. */
  assign(path: string, unit: Unit | undefined): void;
}

export class Program {
  readonly libraryNames: LibraryNames;
  /** Those outside tests that are declared as members: by name, by `memberKey`, and by their name and declaring type. */
  readonly members = new IndexByName<Fn>();
  readonly getters = new IndexByName<true>();
  readonly setters = new IndexByName<true>();
  /** Every name that some code assigns to as a property. */
  readonly storedNames = new IndexByName<true>();
  /** The same, but for what a constructor assigns to `this`. */
  readonly reassignedNames = new IndexByName<true>();
  /** `iterators` if some code mentions `Symbol.iterator` or its asynchronous twin, and `scripts` if a file is one. */
  readonly uses = new IndexByName<true>();
  readonly names = new NameIndex();
  grant = grantFor(0, 0, false);
  /** By id, for the files in `indexed`: those that have been asked about. */
  private readonly functions = new IndexByName<Fn>();
  private readonly indexed = new Set<string>();
  private readonly byPath = new Inputs<string, Unit>();
  private readonly order = new Input<readonly string[]>([]);

  constructor(libraryNames: LibraryNames) {
    this.libraryNames = libraryNames;
  }

  get paths(): readonly string[] {
    return this.order.value;
  }

  get units(): Unit[] {
    return this.paths.flatMap((path) => this.unit(path) ?? []);
  }

  unit(path: string): Unit | undefined {
    return this.byPath.get(path);
  }

  fn(id: SymbolId): Fn | undefined {
    const path = fileOfId(id);
    if (!this.indexed.has(path)) readingAs(undefined, () => this.index(path));
    return this.functions.get(id).at(-1);
  }

  /** A file counts as edited unless its facts are the same object. `setupFiles` serve the tests, whatever their paths. */
  update(files: FileFacts[], setupFiles: ReadonlySet<string>, usesLibraries: boolean, tasks: Tasks): void {
    this.names.update(files);
    const byPath = new Map(files.map((file) => [file.path, file]));
    for (const path of this.paths) if (!byPath.has(path)) this.set(path, undefined, tasks);
    const production = productionFiles(byPath);
    for (const [path, facts] of byPath) {
      const standing: Standing = { isTest: !production.has(facts), isTestSetup: setupFiles.has(path) };
      const unit = this.unit(path);
      if (unit?.isTest !== standing.isTest || unit.isTestSetup !== standing.isTestSetup) {
        this.set(path, new Unit(facts, standing, tasks.taskFor(path), this.libraryNames), tasks);
      } else if (unit.facts !== facts) {
        unit.update(facts);
        this.set(path, unit, tasks);
      }
    }
    this.order.set([...byPath.keys()]);
    let size = 0;
    for (const { path } of production) size += this.unit(path)?.functions[0]?.size ?? 0;
    const grant = grantFor(production.size, size, usesLibraries);
    if (grant !== this.grant) for (const unit of this.units) tasks.assign(unit.path, unit);
    this.grant = grant;
  }

  private index(path: string): void {
    this.indexed.add(path);
    this.functions.set(path, this.unit(path)?.functions.map((fn) => [fn.id, fn]) ?? []);
  }

  private set(path: string, unit: Unit | undefined, tasks: Tasks): void {
    const functions = unit?.functions ?? [];
    const { stored, reassigned, uses } = namesIn(functions);
    if (unit?.facts.flow.format === 'script') uses.add('scripts');
    this.byPath.set(path, unit);
    if (this.indexed.has(path)) this.index(path);
    this.members.set(path, unit?.isTest ? [] : functions.flatMap(memberNames));
    this.getters.set(path, accessors(functions, 'getter', GETTER_PREFIX));
    this.setters.set(path, accessors(functions, 'setter', SETTER_PREFIX));
    this.storedNames.set(path, flagged(stored));
    this.reassignedNames.set(path, flagged(reassigned));
    this.uses.set(path, flagged(uses));
    tasks.assign(path, unit);
  }
}

/** What production code imports is production code, whatever its folder is called. */
function productionFiles(byPath: Map<string, FileFacts>): Set<FileFacts> {
  const production = new Set([...byPath.values()].filter(({ isTest }) => !isTest));
  for (const { imports } of production) {
    for (const { target, typeOnly } of imports) {
      const imported = target.kind === 'file' && !typeOnly ? byPath.get(target.file) : undefined;
      if (imported?.isTest) production.add(imported);
    }
  }
  return production;
}

function namesIn(functions: readonly Fn[]): Record<'stored' | 'reassigned' | 'uses', Set<string>> {
  const [stored, reassigned, uses] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const fn of functions) {
    const made = fn.symbol?.kind === 'constructor' ? variable(fn.level, THIS_SLOT) : NONE;
    for (const fact of fn.facts.facts) {
      if (fact[OP] === Op.Store) {
        stored.add(fact[Store.name]);
        if (fact[SUBJECT] !== made) reassigned.add(fact[Store.name]);
      } else if (fact[OP] === Op.Load && (fact[Load.name] === 'iterator' || fact[Load.name] === 'asyncIterator'))
        uses.add('iterators');
    }
  }
  return { stored, reassigned, uses };
}

function flagged(names: Iterable<string>): Named<true> {
  return Array.from(names, (name) => [name, true]);
}

function accessors(functions: readonly Fn[], kind: 'getter' | 'setter', prefix: string): Named<true> {
  const found = functions.filter((fn) => fn.symbol?.kind === kind && fn.name.startsWith(prefix));
  return flagged(found.map(({ name }) => name.slice(prefix.length)));
}

function memberNames(fn: Fn): Named<Fn> {
  const [assigned, hint] = fn.facts.assignedTo ?? [];
  if (assigned === undefined && fn.symbol?.kind !== 'method') return [];
  const name = assigned ?? fn.name;
  const owners = hint === undefined ? [] : (fn.unit.facts.flow.hints[hint]?.owners ?? []);
  return [name, memberKey(name, fn.id), ...owners.map((owner) => declaredKey(name, owner))].map((key) => [key, fn]);
}

/** The same for the method `Reply.send` and for a call written as `reply.send`. */
export function memberKey(name: string, path: string): string {
  return `${name}\n${/[\w$]+\.[\w$]+$/.exec(path)?.[0].toLowerCase() ?? path}`;
}

/** For `x.name = function …`, where the type `owner` declares that member. */
export function declaredKey(name: string, owner: string | undefined): string {
  return `${name}\n\n${owner}`;
}
