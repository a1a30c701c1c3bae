// The classes and types whose objects may reach code that reads properties without naming them.
// It walks the flow facts backwards from such code, and takes all properties of one name to be one place.
import { addTo, cached, groupBy } from '../../model/collections.ts';
import * as F from '../../model/fact-fields.ts';
import type { FileFacts } from '../../model/facts.ts';
import { fieldsIn } from '../../model/fields.ts';
import { type CallFact, type Fact, FIRST_PARAMETER_SLOT, levelOf, NONE, Op } from '../../model/flow-facts.ts';
import { RESULT_SLOT, slotOf, THIS_SLOT, type Var } from '../../model/flow-facts.ts';
import { isFunctionKind, type SymbolId, type SymbolRecord, usedName } from '../../model/symbols.ts';
import type { Code } from './code.ts';

/** Methods of lists, maps and promises, which only hold their values or pass them on. */
const KEEPS =
  /^(?:push|unshift|concat|includes|indexOf|has|at|filter|find\w*|forEach|sort|toSorted|then|catch|finally|reduce|map|flatMap|some|every)$/;
const MAKES_ANEW = /^(?:map|flatMap|some|every|has|includes|indexOf|findIndex|then)$/;
const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;

/** A variable, a property name or a symbol. */
type Node = number;

interface Fn {
  /** The node of its slot 0. */
  base: Node;
  parameters: Node[];
}

export class Escapes {
  readonly #code: Code;
  /** What escapes if the key does. */
  readonly #sources = new Map<Node, Node[]>();
  /** The types that a variable is declared with. */
  readonly #types = new Map<Node, Node[]>();
  /** What escapes if the key is met as a type. */
  readonly #meanings = new Map<Node, Node[]>();
  readonly #named = new Map<string, Node>();
  readonly #functions = new Map<SymbolId, Fn[]>();
  readonly #typesByName: Map<string, SymbolRecord[]>;
  readonly #reasons = new Map<Node, string>();
  #count = 0;

  /** `handed` are symbols that code outside the project is given, each with the reason to think so. */
  constructor(code: Code, files: FileFacts[], handed: [SymbolId, string][]) {
    this.#code = code;
    this.#typesByName = groupBy([...code.symbols.values()].filter(isType), usedName);
    const fns = files.map((file) => this.#allocate(file));
    const targets = groupBy(
      code.edges.filter(({ kind }) => kind === 'call' || kind === 'render' || kind === 'wide' || kind === 'passed'),
      ({ from, line }) => `${from}\0${line}`,
    );
    const calledAt = (from: SymbolId, line: number): SymbolRecord[] =>
      (targets.get(`${from}\0${line}`) ?? []).flatMap(({ to }) => code.symbols.get(to) ?? []);
    for (const [index, file] of files.entries()) this.#read(file, fns[index] ?? [], calledAt);
    this.#linkSymbols(files);
    for (const [id, reason] of handed) this.#escape(this.#node('handed', id), reason);
    this.#spread();
  }

  /** Why any property of such an object may be read. */
  ofObjects(owner: SymbolId): string | undefined {
    return this.#reasons.get(this.#node('objects', owner));
  }

  /** The same for whatever a property of this name holds. */
  ofValues(property: string): string | undefined {
    return this.#reasons.get(this.#node('property', property));
  }

  /** Why code outside the project may read what the class or the type makes public. */
  ofOwner(owner: SymbolId): string | undefined {
    return this.#reasons.get(this.#node('handed', owner));
  }

  #node(kind: 'property' | 'objects' | 'handed', name: string): Node {
    return cached(this.#named, `${kind} ${name}`, () => this.#count++);
  }

  #link(escaping: Node, source: Node): void {
    if (escaping >= 0 && source >= 0) addTo(this.#sources, escaping, source);
  }

  #escape(node: Node, reason: string): void {
    if (node >= 0 && !this.#reasons.has(node)) this.#reasons.set(node, reason);
  }

  #allocate({ flow, symbols }: FileFacts): Fn[] {
    return flow.functions.map(({ slots, parameters, symbol }) => {
      const base = this.#count;
      this.#count += Math.max(slots, FIRST_PARAMETER_SLOT + parameters);
      const fn = { base, parameters: Array.from({ length: parameters }, (_, at) => base + FIRST_PARAMETER_SLOT + at) };
      addTo(this.#functions, symbols[symbol]?.id ?? '', fn);
      return fn;
    });
  }

  #read(file: FileFacts, fns: Fn[], calledAt: (from: SymbolId, line: number) => SymbolRecord[]): void {
    // A function is listed after the one around it, and before that one's next sibling.
    const around: Fn[] = [];
    for (const [index, { level, facts, calls, throws = [], symbol }] of file.flow.functions.entries()) {
      around[level] = fns[index] as Fn;
      const at = (v: Var): Node => (v > NONE ? (around[levelOf(v)]?.base ?? -Infinity) + slotOf(v) : NONE);
      const { id = '', startLine = 1 } = file.symbols[symbol] ?? {};
      const where = `${file.path}:${startLine}`;
      const loaded = new Map(facts.flatMap((it) => (it[F.OP] === Op.Load ? [[it[F.SUBJECT], it[F.Load.name]]] : [])));
      for (const fact of facts) this.#readFact(fact, at, { file, fns, where });
      for (const { value } of throws) this.#escape(at(value), `the code at ${where} throws its object`);
      for (const call of calls) {
        const holder = loaded.get(call.receiver);
        const keepers = [at(call.receiver), holder === undefined ? NONE : this.#node('property', holder)];
        this.#readCall(call, at, calledAt(id, call.line), keepers, file.path);
      }
    }
  }

  #readFact(
    fact: Fact,
    at: (v: Var) => Node,
    { file, fns, where }: { file: FileFacts; fns: Fn[]; where: string },
  ): void {
    const subject = at(fact[F.SUBJECT]);
    if (fact[F.OP] !== Op.Concat) for (const part of F.partsOfFact(fact)) this.#link(subject, at(part));
    switch (fact[F.OP]) {
      case Op.Object:
        for (const [index, name] of fact[F.ObjectLiteral.names].entries())
          this.#link(this.#node('property', name), at(fact[F.ObjectLiteral.values][index] ?? NONE));
        return;
      case Op.Load:
        return this.#link(subject, this.#node('property', fact[F.Load.name]));
      case Op.Global:
        return this.#link(subject, this.#node('property', fact[F.Global.name]));
      case Op.Store:
      case Op.Define:
        return this.#link(this.#node('property', fact[F.Store.name]), at(fact[F.Store.value]));
      case Op.StoreKey:
        return this.#escape(at(fact[F.StoreKey.value]), `the code at ${where} keeps its object under a computed key`);
      case Op.LoadKey:
        if (fact[F.LoadKey.key] === NONE) return this.#link(subject, at(fact[F.LoadKey.object]));
        return this.#escape(at(fact[F.LoadKey.object]), `the code at ${where} may read it by a computed key`);
      case Op.Element:
        return this.#link(subject, at(fact[F.Spread.source]));
      case Op.Spread:
      case Op.Keys:
        return this.#escape(at(fact[F.Spread.source]), `the code at ${where} may spread its object, or list its keys`);
      case Op.Closure:
        return this.#link(subject, (fns[fact[F.MakeClosure.fn]]?.base ?? -Infinity) + RESULT_SLOT);
      case Op.Class:
      case Op.Type: {
        const index = fact[F.OP] === Op.Class ? fact[F.MakeClass.declaration].symbol : fact[F.MakeType.symbol];
        const id = file.symbols[index]?.id ?? '';
        if (fact[F.OP] === Op.Class) this.#link(subject, this.#node('handed', id));
        else
          for (const [member, type] of fact[F.MakeType.memberTypes].entries()) {
            this.#link(subject, at(type));
            addTo(this.#types, this.#node('property', fact[F.MakeType.names][member] ?? ''), at(type));
          }
        return addTo(this.#meanings, subject, this.#node('objects', id));
      }
      case Op.ListType:
        return this.#link(subject, at(fact[F.ListType.element]));
      case Op.Declare:
      case Op.Implement:
        return addTo(this.#types, subject, at(fact[F.Declare.type]));
      case Op.DeclareField:
        return addTo(this.#types, this.#node('property', fact[F.DeclareField.name]), at(fact[F.DeclareField.type]));
      default:
    }
  }

  /** An edge has only a line, so every function that runs from that line is taken to get the arguments. */
  #readCall(call: CallFact, at: (v: Var) => Node, targets: SymbolRecord[], keepers: Node[], path: string): void {
    const [args, result, receiver] = [call.args.map(at), at(call.result), at(call.receiver)];
    const name = call.name ?? usedName({ name: call.text });
    const classOf = (it: SymbolRecord): SymbolRecord | undefined =>
      it.kind === 'constructor' ? this.#code.parentOf(it) : it;
    const meant = targets.filter((it) => call.kind === 'super' || usedName(classOf(it) ?? it) === name);
    for (const target of meant.length > 0 ? meant : targets) {
      const owner = classOf(target);
      if (call.kind === 'new' && owner?.kind === 'class') this.#link(result, this.#node('objects', owner.id));
      for (const { base, parameters } of this.#functions.get(target.id) ?? []) {
        this.#link(result, base + RESULT_SLOT);
        for (const [index, arg] of args.entries()) {
          const takers = call.spreadAt === undefined ? [parameters[index] ?? parameters.at(-1)] : parameters;
          for (const taker of takers) this.#link(taker ?? NONE, arg);
        }
        if (meant.length === 0) for (const parameter of parameters) this.#link(parameter, receiver);
      }
    }
    // A subclass without a constructor runs that of its base.
    if (call.kind === 'new') this.#linkWords(result, name);
    if (meant.length > 0 || call.kind === 'decorate') return;
    if (!MAKES_ANEW.test(name)) this.#link(result, receiver);
    for (const arg of args) {
      if (KEEPS.test(call.name ?? '')) for (const keeper of [result, ...keepers]) this.#link(keeper, arg);
      else this.#escape(arg, `its object may reach ${call.text} at ${path}:${call.line}`);
    }
  }

  #linkWords(node: Node, text: string | undefined, kind: 'objects' | 'handed' = 'objects'): void {
    for (const word of text?.match(WORD) ?? [])
      for (const { id } of this.#typesByName.get(word) ?? []) this.#link(node, this.#node(kind, id));
  }

  #linkSymbols(files: FileFacts[]): void {
    const code = this.#code;
    for (const { id, kind, parent = '', hidden, contract } of code.symbols.values()) {
      const isMethod = code.symbols.get(parent)?.kind === 'class';
      if (!hidden && (isMethod || code.symbols.get(parent)?.kind === 'variable'))
        this.#link(this.#node('handed', parent), this.#node('handed', id));
      for (const { base, parameters } of isFunctionKind(kind) || kind === 'class'
        ? (this.#functions.get(id) ?? [])
        : []) {
        if (isMethod || kind === 'class') {
          const objects = this.#node('objects', kind === 'class' ? id : parent);
          this.#link(base + THIS_SLOT, objects);
        } else this.#link(base + THIS_SLOT, this.#node('objects', id));
        this.#link(this.#node('handed', id), base + RESULT_SLOT);
        this.#linkWords(base + RESULT_SLOT, contract?.returnType);
        for (const [index, node] of parameters.entries()) {
          this.#linkWords(node, contract?.parameters[index]?.type);
          this.#linkWords(this.#node('handed', id), contract?.parameters[index]?.type, 'handed');
        }
      }
    }
    for (const { from, to, kind } of code.edges) {
      if (!isType(code.symbols.get(to)) || !isType(code.symbols.get(from))) continue;
      for (const what of ['objects', 'handed'] as const) {
        this.#link(this.#node(what, from), this.#node(what, to));
        if (kind === 'extends' || kind === 'implements') this.#link(this.#node(what, to), this.#node(what, from));
      }
    }
    for (const file of files) {
      for (const field of fieldsIn(file).filter(({ owner }) => !isType(owner) || owner.kind === 'class'))
        this.#link(this.#node('objects', field.owner.id), this.#node('property', usedName(field)));
      for (const [name, line] of file.properties?.handed ?? []) {
        const reason = `${file.path}:${line} asserts its type, takes it apart or gives it to generic code`;
        for (const { id } of this.#typesByName.get(name) ?? []) this.#escape(this.#node('objects', id), reason);
      }
    }
  }

  /** A class that is met as a type stands for its instances, and one that is met as a value for itself. */
  #spread(): void {
    const seenAsType = new Set<Node>();
    for (const [node, reason] of this.#reasons) {
      for (const source of this.#sources.get(node) ?? []) this.#escape(source, reason);
      const types = [...(this.#types.get(node) ?? [])];
      for (const type of types) {
        if (seenAsType.has(type)) continue;
        seenAsType.add(type);
        for (const objects of this.#meanings.get(type) ?? []) this.#escape(objects, reason);
        for (const source of this.#sources.get(type) ?? []) types.push(source);
      }
    }
  }
}

function isType(symbol: SymbolRecord | undefined): boolean {
  return symbol !== undefined && ['class', 'interface', 'type', 'enum'].includes(symbol.kind);
}
