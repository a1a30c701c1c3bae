// Nest's injector, as flow: providers are bound to tokens, and constructors and properties ask for tokens.
import { levelOf, Op, slotOf } from '../../../model/flow-facts.ts';
import type { Decorated } from '../../../model/flow-facts.ts';
import type { Call, Frame, LibraryCall } from '../../../flow/core/frames.ts';
import { constantCell } from '../../../flow/core/cells.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { isArray } from '../../../flow/core/values.ts';
import type { ClassValue, LibraryValue, Thing, Value } from '../../../flow/core/values.ts';
import { every, field, unnamed } from '../../../flow/rules/heap.ts';
import { Injector } from '../../families/injection/injector.ts';
import { factoryCalls } from './annotations.ts';
import { Configuration } from './configuration.ts';
import { declaredAs, lineage, madeBy, methodsOf, nestExport } from './values.ts';

/** The decorators of the classes that Nest constructs. */
const CONSTRUCTED = /^(?:Injectable|Controller|WebSocketGateway|Processor|Resolver|(?:Command|Query|Events)Handler)$/;
const CONTAINER_TYPES = /^(?:ModuleRef|I?Nest\w*Application(?:Context)?)$/;

export class Providers {
  private readonly s: Solver;
  private readonly injector: Injector;
  private readonly configuration: Configuration;
  private readonly seen = new Set<Value>();

  constructor(s: Solver) {
    this.s = s;
    this.injector = new Injector(s);
    this.configuration = new Configuration(s, this.injector);
  }

  onCall(call: Call, callee: LibraryValue, record: LibraryCall): void {
    if (this.s.inTests || !callee.package.startsWith('@nestjs/')) return;
    const { frame, fact } = call.site;
    const [first] = call.args.cells;
    if (fact.decorates) {
      for (const factory of factoryCalls(callee, 0)) this.onDecorator(frame, fact.decorates, factory);
    } else if (callee.package === '@nestjs/config') {
      this.configuration.onCall(call, callee, record);
    } else if (nestExport(callee) === 'Module' || nestExport(callee)?.startsWith('NestFactory.')) {
      this.each(first, (metadata) => this.addModule(metadata));
    } else if (isLookup(callee)) {
      this.s.net.connect(this.ask(first), call.result);
    }
  }

  private onDecorator(frame: Frame, target: Decorated, { callees, args, result }: LibraryCall): void {
    const name = nestExport(callees[0]) ?? '';
    if (name === 'Inject') {
      const tokens = args.cells[0] ?? (target.type === undefined ? undefined : this.s.cell(frame, target.type));
      this.injector.inject(frame, target, this.ask(tokens));
    } else if (name === 'InjectQueue' && result) {
      // The decorator knows the queue's name, so it stands for the queue.
      this.injector.inject(frame, target, constantCell(result));
    } else if (CONSTRUCTED.test(name)) {
      const owner = this.s.cell(frame, target.class)?.values[0];
      if (owner?.kind !== 'class') return;
      // The hierarchy is known only once every module is laid out.
      if (this.s.postponed) this.s.postponed.push(() => this.construct(owner, name));
      else this.construct(owner, name);
    }
  }

  private construct(owner: ClassValue, decorator: string): void {
    this.injectByType(owner);
    if (decorator === 'Injectable' || lineage(owner).length === 1) return;
    for (const method of methodsOf(owner).values()) this.injector.callFromOutside(owner, method);
  }

  /** A parameter without `@Inject` asks for its declared class. */
  private injectByType({ construct, subtypes }: ClassValue): void {
    // What a base class is given is up to its subclasses.
    if (subtypes.length > 0) return;
    const { fn, environment } = construct;
    const explicit = new Set(construct.supplied?.map(([position]) => position));
    for (const fact of fn.facts.facts) {
      if (fact[0] !== Op.Declare || levelOf(fact[1]) !== fn.facts.level || levelOf(fact[2]) >= fn.facts.level) continue;
      const position = fn.parameterAt(slotOf(fact[1]));
      if (position < 0 || explicit.has(position)) continue;
      this.s.net.watch(this.s.cell(environment, fact[2]), (type) => {
        if (type.kind === 'class') this.injector.supply(construct, position, this.injector.bound(type));
      });
    }
  }

  private ask(tokens: Cell | undefined): Cell {
    const { net } = this.s;
    const plain = net.cell();
    const found = this.injector.resolve(plain);
    net.watch(tokens, (token) => {
      const forward = madeBy(token, 'forwardRef');
      if (forward) net.connect(this.injector.resultsOf(forward.args.cells[0]), plain);
      else net.add(madeBy(token, 'getQueueToken') ? found : plain, token);
    });
    return found;
  }

  /** `metadata` is the argument of `@Module`, or a dynamic module. */
  private addModule(metadata: Thing): void {
    if (metadata.kind !== 'object') return;
    this.each(field(this.s, metadata, 'imports'), (imported) => this.addModule(imported));
    this.each(field(this.s, metadata, 'providers'), (provider) => this.addProvider(provider));
  }

  private addProvider(provider: Thing): void {
    const { s, injector } = this;
    if (provider.kind === 'class') injector.bind(constantCell(provider), injector.instancesOf(constantCell(provider)));
    if (provider.kind !== 'object') return;
    const option = (name: string): Cell => field(s, provider, name);
    const tokens = option('provide');
    injector.bind(tokens, injector.instancesOf(option('useClass')));
    injector.bind(tokens, option('useValue'));
    injector.bind(tokens, this.ask(option('useExisting')));
    injector.bind(tokens, injector.resultsOf(option('useFactory')));
    s.net.watch(option('useFactory'), (factory) => {
      s.net.watch(option('inject'), (list) => {
        if (factory.kind !== 'closure' || !isArray(list)) return;
        const { parameters, rest } = factory.fn.facts;
        for (let position = 0; position < (rest ? 0 : parameters); position++) {
          injector.supply(factory, position, this.ask(field(s, list, String(position))));
        }
        if (rest && parameters === 1) injector.supply(factory, 0, this.askForAll(list));
      });
    });
  }

  private askForAll(list: Thing): Cell {
    return this.injector.listOf(this.ask(every(this.s, list)));
  }

  /** Visits each element once. They are read one by one, as a long list would overflow a single cell. */
  private each(cell: Cell | undefined, visit: (thing: Thing) => void): void {
    this.s.net.watch(cell, (value) => {
      if (value.kind === 'string' || this.seen.has(value)) return;
      this.seen.add(value);
      if (!isArray(value)) return visit(value);
      for (const element of [...(value.fields?.values() ?? []), unnamed(this.s, value)]) this.each(element, visit);
    });
  }
}

/** `moduleRef.get(token)` and `app.get(token)`. */
function isLookup({ path }: LibraryValue): boolean {
  if (path.kind !== 'member' || (path.name !== 'get' && path.name !== 'resolve')) return false;
  const container = path.of;
  if (container.path.kind !== 'result') return CONTAINER_TYPES.test(declaredAs(container) ?? '');
  return nestExport(container.path.call.callees[0])?.startsWith('NestFactory.') ?? false;
}
