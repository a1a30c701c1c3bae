import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FileWriter } from '../../src/store/file-writer.ts';
import { resetIndex } from '../../src/store/index-writer.ts';
import { LinkWriter } from '../../src/store/link-writer.ts';
import { Store } from '../../src/store/store.ts';
import { contentsOf } from '../indexing/support.ts';
import { makeProject } from '../support/project.ts';

const TABLES = ['edges', 'findings', 'clones', 'behaviour', 'effects'];
const PATHS = ['a.ts', 'b.ts', 'c.ts', 'd.ts'];
const NAMES = ['f', 'g', 'h'];

/** A clone's number may be in any file, or in none. */
const cloneNumber = fc.nat(11);
const call = fc.record({ to: cloneNumber, line: fc.integer({ min: 1, max: 3 }) });
const change = fc.oneof(
  fc.record({ path: fc.constantFrom(...PATHS), names: fc.option(fc.shuffledSubarray(NAMES), { freq: 4 }) }),
  fc.record({ clone: cloneNumber, path: fc.constantFrom(...PATHS), name: fc.constantFrom(...NAMES) }),
  fc.record({ clone: cloneNumber, calls: fc.array(call, { maxLength: 3 }), forTests: fc.boolean() }),
  fc.record({ shifted: fc.constantFrom(...PATHS), isUndone: fc.boolean() }),
  fc.constant({}),
);
const edit = fc.tuple(change, fc.nat(3)).map(([it, chance]) => ({ ...it, isCold: chance === 0 }));

/** A made-up project. Like the linker, it gives the same object again for whatever is equal. */
class Project {
  names = new Map<string, string[] | null>(PATHS.map((path) => [path, NAMES]));
  shifts = new Map(PATHS.map((path) => [path, 0]));
  clones = Array.from({ length: 12 }, (_, id) => ({
    id,
    path: PATHS[id % 4],
    name: NAMES[id % 2],
    forTests: false,
    calls: [{ to: (id * 5 + 1) % 12, line: 1 }],
  }));
  #known = new Map();

  get files() {
    return [...this.names].flatMap(([path, names]) => {
      const symbols = names?.map((name) => ({
        id: `${path}::${name}`,
        name,
        kind: 'function',
        file: path,
        startLine: 1,
        endLine: 9,
      }));
      return symbols ? this.#same({ path, isTest: false, symbols, imports: [], mentions: {} }) : [];
    });
  }

  get graph() {
    const symbolOf = (id: number) => `${this.clones[id].path}::${this.clones[id].name}`;
    const sites = this.clones.flatMap(({ id, path, calls }) =>
      calls.map(({ to, line }) => ({ clone: id, path, to, line: line + (this.shifts.get(path) ?? 0) })),
    );
    const files = this.files.map(({ path }) => {
      const own = sites.filter((site) => site.path === path);
      const edge = (line: number, to: unknown) => ({ to, line, kind: 'call', via: 'direct' });
      return this.#same({
        path,
        clones: this.clones
          .filter((clone) => clone.path === path)
          .map(({ id, forTests }) => {
            const edges = own.filter(({ clone }) => clone === id).map(({ line, to }) => edge(line, to));
            return { id, symbol: symbolOf(id), forTests, edges };
          }),
        edges: own.map(({ clone, to, line }) => ({ from: symbolOf(clone), ...edge(line, symbolOf(to)) })),
        unresolved: own.map(({ clone, to, line }) => ({
          from: symbolOf(clone),
          line,
          callee: `x${to}`,
          reason: 'unknown',
        })),
        libraryUses: [],
        throws: [],
        counts: { project: own.length, library: 0, builtIn: 0, unresolved: 0 },
      });
    });
    const effects = sites.map(({ clone, line }) => this.#same({ clone, line }));
    // Enough for several pages.
    const connections = sites.flatMap(({ clone, line, to }) =>
      Array.from({ length: 10 }, (_, name) => this.#same({ name, clone, line, listeners: [to] })),
    );
    return { files, behaviour: { entries: [], effects, connections, requests: [] } };
  }

  #same(value: object) {
    const key = JSON.stringify(value);
    if (!this.#known.has(key)) this.#known.set(key, value);
    return this.#known.get(key);
  }
}

class Index {
  readonly store: Store;
  writer = new LinkWriter();
  #files = [];

  constructor(root: string) {
    this.store = Store.open(root, ':memory:');
    const db = this.store.index;
    resetIndex(db);
    db.exec('CREATE TEMP TABLE inserted (name)');
    for (const table of TABLES)
      db.exec(`CREATE TEMP TRIGGER on_${table} AFTER INSERT ON ${table} BEGIN INSERT INTO inserted VALUES (1); END`);
  }

  /** Gives how many linked rows it wrote, and how many of them differ from before. */
  write({ files, graph }: Project) {
    const db = this.store.index;
    const facts = new FileWriter(db);
    for (const { path } of this.#files) if (!files.some((it) => it.path === path)) facts.remove(path);
    for (const file of files) if (!this.#files.includes(file)) facts.put(file, { outline: '{}', rest: '{}' });
    facts.finish();
    this.#files = files;
    const before = new Set(this.#rows());
    db.exec('DELETE FROM inserted');
    this.writer.write(db, files, graph);
    const differing = this.#rows().filter((row) => !before.has(row)).length;
    return { written: db.all('SELECT * FROM inserted').length, differing };
  }

  #rows() {
    return TABLES.flatMap((table) => this.store.index.all(`SELECT * FROM ${table}`).map((row) => JSON.stringify(row)));
  }
}

test('after any changes the store holds what a new one would, and a kept writer wrote only what differs', () => {
  const root = makeProject({});
  const check = (edits) => {
    const [project, index] = [new Project(), new Index(root)];
    index.write(project);
    for (const { path, names, clone, shifted, isUndone, isCold, ...rest } of edits) {
      if (names !== undefined) project.names.set(path, names);
      if (clone !== undefined) Object.assign(project.clones[clone], path && { path }, rest);
      if (shifted) {
        const shift = project.shifts.get(shifted) ?? 0;
        const lines = new Map([1, 2, 3].map((line) => [line + shift, line + shift + 1]));
        index.writer.moveLines(index.store.index, new Map([[shifted, lines]]));
        if (!isUndone) project.shifts.set(shifted, shift + 1);
      }
      if (isCold) index.writer = new LinkWriter();
      const { written, differing } = index.write(project);
      // A new writer replaces whole files, and any writer replaces the rows whose lines were moved.
      if (!shifted && (!isCold || (path ?? clone) === undefined)) expect(written).toBe(differing);
      const fresh = new Index(root);
      fresh.write(project);
      expect(contentsOf(index.store)).toEqual(contentsOf(fresh.store));
      expect(index.store.behaviour.connections().map(({ name, line }) => [name, line])).toEqual(
        project.graph.behaviour.connections
          .filter((it) => project.names.get(project.clones[it.clone].path)?.includes(project.clones[it.clone].name))
          .map(({ name, line }) => [name, line]),
      );
      fresh.store.close();
    }
    index.store.close();
  };
  fc.assert(fc.property(fc.array(edit, { minLength: 15, maxLength: 15 }), check), {
    seed: 1,
    numRuns: 15,
    endOnFailure: true,
  });
});
