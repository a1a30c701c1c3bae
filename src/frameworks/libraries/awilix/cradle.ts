// Injection by name, as awilix does it: every factory and constructor is given one object that holds all that is registered.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Call, LibraryCall, Site } from '../../../flow/core/frames.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { ObjectValue } from '../../../flow/core/values.ts';
import type { Value } from '../../../flow/core/values.ts';
import { every, field, keys, watchThings, writable } from '../../../flow/rules/heap.ts';
import { invoke, passedCall, sharedInstance } from '../../../flow/rules/invoke.ts';
import { HOLE } from '../../../flow/rules/strings.ts';
import { Injector } from '../../families/injection/injector.ts';

export class Cradle {
  private readonly s: Solver;
  private readonly injector: Injector;
  private readonly object = new ObjectValue('object');
  /** What each resolver gives, by the call that made it. */
  private readonly resolvers = new Map<LibraryCall, Cell>();

  constructor(s: Solver) {
    this.s = s;
    this.injector = new Injector(s);
  }

  addResolver({ site, args: { cells } }: Call, record: LibraryCall, kind: string | undefined): void {
    const to = this.givenBy(record);
    if (kind === 'asValue') this.s.net.connect(cells[0], to);
    else if (kind === 'aliasTo') this.resolve(cells[0], to);
    else this.build(site, cells[0], to);
  }

  /** `register(name, resolver)` or `register({ name: resolver })`. */
  register({ args: { cells } }: Call): void {
    const { s } = this;
    s.net.watch(cells[0], (first) => {
      if (first.kind === 'string') return this.bind(first.text, cells[1]);
      if (first.kind !== 'object') return;
      s.net.watch(keys(s, first), (key) => key.kind === 'string' && this.bind(key.text, field(s, first, key.text)));
    });
  }

  /** A file's default export goes by the file's name, as it is or in camel case. */
  loadModules({ site, args: { cells } }: Call): void {
    const { s } = this;
    this.watchTexts(cells[0], new Set(), (glob) => {
      // The start of the path is mostly known only at run time.
      const matches = picomatch(`**/${glob.slice(glob.lastIndexOf(HOLE) + 1).replace(/^(?:\.{0,2}\/)+/, '')}`);
      for (const [path, { unit, exports }] of s.modules) {
        if (unit.isTest || !matches(path)) continue;
        const name = posix.parse(path).name;
        for (const each of new Set([name, camelCase(name)]))
          this.build(site, field(s, exports, 'default'), writable(s, this.object, each));
      }
    });
  }

  resolve(names: Cell | undefined, to: Cell | undefined): void {
    const { s } = this;
    s.net.watch(names, (name) => name.kind === 'string' && s.net.connect(field(s, this.object, name.text), to));
  }

  private bind(name: string, resolvers: Cell | undefined): void {
    const { s } = this;
    s.net.watch(resolvers, (resolver) => {
      const call = startOfChain(resolver);
      if (call) s.net.connect(this.givenBy(call), writable(s, this.object, name));
    });
  }

  private build(site: Site, makers: Cell | undefined, to: Cell): void {
    const { s } = this;
    s.net.watch(makers, (maker) => {
      const given = s.net.cell(this.object);
      if (maker.kind === 'closure') invoke(s, maker, passedCall(site, [given], to));
      if (maker.kind !== 'class') return;
      this.injector.supply(maker.construct, 0, given);
      s.net.add(to, sharedInstance(s, maker));
    });
  }

  private givenBy(call: LibraryCall): Cell {
    let cell = this.resolvers.get(call);
    if (!cell) this.resolvers.set(call, (cell = this.s.net.cell()));
    return cell;
  }

  /** The strings in a cell, in its arrays, and at the end of calls such as `path.join`. */
  private watchTexts(cell: Cell | undefined, seen: Set<Value>, visit: (text: string) => void): void {
    this.s.net.watch(cell, (value) => value.kind === 'string' && visit(value.text));
    watchThings(this.s, cell, (thing) => {
      if (seen.has(thing)) return;
      seen.add(thing);
      if (thing.kind === 'object' && thing.shape === 'array') this.watchTexts(every(this.s, thing), seen, visit);
      else if (thing.kind === 'library' && thing.path.kind === 'result')
        this.watchTexts(thing.path.call.args.cells.at(-1), seen, visit);
    });
  }
}

/** The `asClass(…)` of `asClass(…).singleton()`. */
function startOfChain(value: Value): LibraryCall | undefined {
  const seen = new Set<LibraryCall>();
  for (let at: Value | undefined = value; at?.kind === 'library' && at.path.kind === 'result';) {
    const call: LibraryCall = at.path.call;
    if (seen.has(call)) break;
    seen.add(call);
    const path = call.callees[0]?.path;
    at = path?.kind === 'member' ? path.of : undefined;
  }
  return [...seen].at(-1);
}

function camelCase(name: string): string {
  const joined = name.replaceAll(/[\s._-]+(\w)/g, (_, letter: string) => letter.toUpperCase());
  return joined.charAt(0).toLowerCase() + joined.slice(1);
}
