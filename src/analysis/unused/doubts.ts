// Reasons to think that code is used, though no use of it was found.
import { addTo } from '../../model/collections.ts';
import { NAMED_LIKE_A_HOOK } from '../../model/conventions.ts';
import { isComponent } from '../../model/extensions.ts';
import type { FileFacts } from '../../model/facts.ts';
import { Load, MakeClass, MakeType, OP, Store } from '../../model/fact-fields.ts';
import { NONE, Op } from '../../model/flow-facts.ts';
import { isMemberKind, moduleId, type SymbolId, type SymbolRecord, usedName } from '../../model/symbols.ts';
import { angularClasses } from './angular.ts';
import { type Code, spans, topLevelCalls } from './code.ts';

export interface Doubt {
  symbol: SymbolId;
  /** It holds only while this symbol is alive. */
  because?: SymbolId;
  reason: string;
  /** A mere coincidence of names, say. It is given as the reason only where there is no better one. */
  weak?: boolean;
}

/** What a name can mean where nothing says whose it is: members, and exports. */
export function symbolsByUsedName(code: Code): Map<string, SymbolRecord[]> {
  const byName = new Map<string, SymbolRecord[]>();
  for (const symbol of code.symbols.values()) {
    if (symbol.kind !== 'module' && !symbol.anonymous && !code.isLocal(symbol)) addTo(byName, usedName(symbol), symbol);
  }
  return byName;
}

/** Calls, reads and strings that have a member's name, and are not known to mean something else. */
export function* doubtsFromNames(code: Code, candidates: Map<string, SymbolRecord[]>): Generator<Doubt> {
  const resolved = new Set<string>();
  const crowded = new Set<string>();
  const familyOf = classFamilies(code);
  for (const { from, to, line, saturated, via } of code.edges) {
    const target = code.symbols.get(to);
    if (saturated) crowded.add(`${from}\0${line}`);
    if (target && !saturated && via !== 'guess') resolved.add(`${from}\0${line}\0${usedName(target)}`);
  }
  function* members(name: string, because: SymbolId, reason: string): Generator<Doubt> {
    for (const symbol of candidates.get(name) ?? [])
      if (isMemberKind(symbol.kind)) yield { symbol: symbol.id, because, reason, weak: true };
  }
  for (const { path, symbols, flow } of code.files) {
    for (const fn of flow.functions) {
      const { id = moduleId(path), startLine = 1 } = symbols[fn.symbol] ?? {};
      for (const { name, hint: index, line, text } of fn.calls) {
        if (name === undefined || !candidates.has(name)) continue;
        const hint = index === undefined ? undefined : flow.hints[index];
        const reason = `the call of ${text} at ${path}:${line} may mean it`;
        for (const body of hint?.bodies ?? []) yield { symbol: body, because: id, reason };
        const isKnown = hint ? hint.outside || hint.bodies.length > 0 : resolved.has(`${id}\0${line}\0${name}`);
        const isOpen = !isKnown || crowded.has(`${id}\0${line}`);
        // After a cast, the receiver may be of a sister class that declares the method by itself.
        const families = hint?.bodies.map(familyOf) ?? [];
        for (const doubt of members(name, id, reason))
          if (isOpen || families.includes(familyOf(doubt.symbol))) yield doubt;
      }
      for (const fact of fn.facts) {
        if (fact[OP] !== Op.Load && fact[OP] !== Op.Store) continue;
        const [name, line] =
          fact[OP] === Op.Load ? [fact[Load.name], fact[Load.line]] : [fact[Store.name], fact[Store.line]];
        if (!candidates.has(name) || resolved.has(`${id}\0${line}\0${name}`)) continue;
        yield* members(name, id, `.${name} at ${path}:${line || startLine} may mean it`);
      }
    }
    for (const text of flow.strings) yield* members(text, moduleId(path), `a string in ${path} has its name`);
  }
}

/** Gives the topmost class that a member's class extends. */
function classFamilies(code: Code): (member: SymbolId) => SymbolId | undefined {
  const bases = new Map<SymbolId | undefined, SymbolId>();
  for (const { from, to, kind } of code.edges) if (kind === 'extends') bases.set(from, to);
  return (member) => {
    const line = new Set([code.symbols.get(member)?.parent]);
    for (const id of line) line.add(bases.get(id) ?? id);
    return [...line].at(-1);
  };
}

/** Methods that code outside the project may call. `isPublished` says whether a library's users can meet the class. */
export function* doubtsFromClasses(code: Code, isPublished: (symbol: SymbolRecord) => boolean): Generator<Doubt> {
  const open = classesWithOutsideSupertypes(code);
  const called = new Set<SymbolId>();
  const calledNames = new Set<string>();
  for (const { from, to, kind } of code.edges) {
    const [caller, callee] = [code.symbols.get(from), code.symbols.get(to)];
    if (kind !== 'call' || !callee || !isMemberKind(callee.kind) || caller?.parent === callee.parent) continue;
    called.add(to);
    calledNames.add(usedName(callee));
  }
  for (const file of code.files) {
    const calls = file.flow.functions.flatMap((fn) => fn.calls);
    const decorators = calls.filter(({ kind }) => kind === 'decorate');
    const angular = angularClasses(file);
    for (const symbol of file.symbols.filter(({ kind }) => kind === 'class')) {
      const isDecorated = !angular.has(symbol.id) && decorators.some(({ line }) => spans(symbol, line));
      const isNeverCalled = !code.childrenOf(symbol.id).some(({ id }) => called.has(id));
      if (isDecorated) yield { symbol: symbol.id, reason: 'a decorator may register it', weak: true };
      for (const member of code.childrenOf(symbol.id)) {
        const reason =
          (open.has(symbol.id) && 'its class extends or implements a type from outside the project') ||
          (isDecorated &&
            NAMED_LIKE_A_HOOK.test(usedName(member)) &&
            'it is named like a hook, and its class is decorated') ||
          (!member.hidden && isPublished(symbol) && "the package's users may be given an instance of its class");
        if (reason) yield { symbol: member.id, reason };
        else if (isNeverCalled && calledNames.has(usedName(member))) {
          yield { symbol: member.id, reason: 'its class may stand in for another with such a method', weak: true };
        }
      }
    }
  }
}

export function classesWithOutsideSupertypes(code: Code): Set<SymbolId> {
  const supertypes = new Map<SymbolId, SymbolId[]>();
  const relatives = new Map<SymbolId, SymbolId[]>();
  for (const { from, to, kind } of code.edges) {
    if (kind !== 'extends' && kind !== 'implements') continue;
    addTo(supertypes, from, to);
    addTo(relatives, to, from);
  }
  const open = new Set<SymbolId>();
  for (const file of code.files) {
    const { symbols, flow } = file;
    const known = angularClasses(file);
    for (const fact of flow.functions.flatMap((fn) => fn.facts)) {
      if (fact[OP] !== Op.Class && fact[OP] !== Op.Type) continue;
      const id = symbols[fact[OP] === Op.Class ? fact[MakeClass.declaration].symbol : fact[MakeType.symbol]]?.id;
      const written =
        fact[OP] === Op.Class
          ? fact[MakeClass.declaration].implements.length + Number(fact[MakeClass.declaration].extends !== NONE)
          : fact[MakeType.supertypes].length;
      if (id !== undefined && written > (supertypes.get(id)?.length ?? 0) + (known.get(id) ?? 0)) open.add(id);
    }
  }
  for (const id of open) for (const subtype of relatives.get(id) ?? []) open.add(subtype);
  return open;
}

/** Code that runs merely by being loaded. */
export function* doubtsFromLoading(code: Code): Generator<Doubt> {
  const imported = new Set(code.edges.filter(({ kind }) => kind === 'import').map(({ to }) => to));
  for (const file of code.files) {
    const module = moduleId(file.path);
    if (!imported.has(module) && !isComponent(file.path) && hasStatements(code, file)) {
      yield { symbol: module, reason: 'nothing imports it, but it may be run as a script' };
    }
    const angular = angularClasses(file);
    for (const { id } of file.symbols) {
      if (!code.runsWhenLoaded(id) || angular.has(id)) continue;
      yield { symbol: id, because: module, reason: 'nothing uses the name, but its initialiser runs', weak: true };
    }
  }
}

function hasStatements(code: Code, file: FileFacts): boolean {
  const declarations = code.childrenOf(moduleId(file.path)).filter(({ anonymous, inline }) => !anonymous && !inline);
  // Such a file is there only for what its imports do.
  const { named, stars, whole } = file.names.exports;
  if (file.imports.length > 0 && file.symbols.length === 1 && named.length + stars.length + whole.length === 0)
    return true;
  const isStatement = (line: number): boolean => !declarations.some((symbol) => spans(symbol, line));
  // `const server = app.listen()` starts a program as well as a statement does.
  return topLevelCalls(file).some(({ line }) => isStatement(line) || named.length + whole.length === 0);
}
