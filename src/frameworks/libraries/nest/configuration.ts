// `config.get('app.prefix')` gives what the configuration factories return there. Prefixes and queues are often named so.
import type { Call, LibraryCall } from '../../../flow/core/frames.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { ObjectValue } from '../../../flow/core/values.ts';
import type { LibraryValue } from '../../../flow/core/values.ts';
import { field, iterate, libraryMember, watchThings, writable } from '../../../flow/rules/heap.ts';
import type { Injector } from '../../families/injection/injector.ts';
import { declaredAs, nestExport } from './values.ts';

export class Configuration {
  private readonly s: Solver;
  private readonly injector: Injector;
  private readonly namespaces = new ObjectValue('object');
  private readonly roots: Cell;

  constructor(s: Solver, injector: Injector) {
    this.s = s;
    this.injector = injector;
    this.roots = s.net.cell(this.namespaces);
  }

  onCall({ args, result }: Call, callee: LibraryValue, record: LibraryCall): void {
    const [first, second] = args.cells;
    const name = nestExport(callee);
    if (name === 'registerAs') this.register(first, second, record);
    else if (name === 'ConfigModule.forRoot') this.load(first);
    else if (isRead(callee)) this.read(first, second, result);
  }

  private register(names: Cell | undefined, factory: Cell | undefined, { result }: LibraryCall): void {
    const { s, injector } = this;
    const values = injector.resultsOf(factory);
    const token = result && libraryMember(result, 'KEY');
    if (token) s.net.connect(values, injector.bound(token));
    s.net.watch(names, (name) => {
      if (name.kind === 'string') s.net.connect(values, writable(s, this.namespaces, name.text));
    });
  }

  private load(options: Cell | undefined): void {
    const { s } = this;
    const factories = s.net.cell();
    watchThings(s, options, (each) => iterate(s, field(s, each, 'load'), factories));
    s.net.connect(this.injector.resultsOf(factories), this.roots);
  }

  private read(keys: Cell | undefined, fallback: Cell | undefined, result: Cell | undefined): void {
    const { s } = this;
    s.net.watch(fallback, (value) => void (value.kind === 'string' && s.net.add(result, value)));
    s.net.watch(keys, (key) => {
      if (key.kind !== 'string') return;
      const found = key.text.split('.').reduce((holders, name) => this.fieldOf(holders, name), this.roots);
      s.net.connect(found, result);
    });
  }

  private fieldOf(holders: Cell, name: string): Cell {
    const { s } = this;
    const cell = s.net.cell();
    s.net.watch(holders, (holder) => void (holder.kind === 'object' && s.net.connect(field(s, holder, name), cell)));
    return cell;
  }
}

function isRead({ path }: LibraryValue): boolean {
  return path.kind === 'member' && /^get(?:OrThrow)?$/.test(path.name) && declaredAs(path.of) === 'ConfigService';
}
