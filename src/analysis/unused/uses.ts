// The uses that are certain: by name, by import, by being written inside something else, and by running.
import { type FoundSymbol, SymbolFinder } from '../../flow/api.ts';
import { groupBy } from '../../model/collections.ts';
import type { Edge } from '../../model/edges.ts';
import { isComponent } from '../../model/extensions.ts';
import type { FileFacts } from '../../model/facts.ts';
import { fileOfId, isFunctionKind, moduleId, type SymbolId, type SymbolRecord, usedName } from '../../model/symbols.ts';
import { angularClasses, CALLED_BY_ANGULAR } from './angular.ts';
import type { Code } from './code.ts';
import { Liveness, type Part, wholeOf } from './liveness.ts';
import { addTwins } from './twins.ts';

/** The language or the host calls these with no call in sight. */
const PROTOCOL = /^(?:constructor|toString|toJSON|valueOf|then|next|return|throw|handleEvent)$/;

/** Code in the `ignored` files is used only by being named, and not by being called back. */
export function collectUses(code: Code, ignored: Set<string>): Liveness {
  const liveness = new Liveness();
  const finder = new SymbolFinder(code.files);
  for (const file of code.files) {
    addNesting(code, liveness, file);
    addReferences(code, liveness, file, finder);
    addDecorators(code, liveness, file);
    for (const id of angularClasses(file).keys())
      for (const member of code.childrenOf(id))
        if (CALLED_BY_ANGULAR.test(usedName(member))) liveness.use(id, member.id);
  }
  addEdges(code, liveness, ignored);
  addTwins(code, liveness, finder);
  return liveness;
}

function addNesting(code: Code, liveness: Liveness, file: FileFacts): void {
  const namesakes = groupBy(file.symbols, (symbol) => symbol.name.replace(/\.[gs]et (?=[^.]*$)/, '.'));
  for (const symbol of file.symbols) {
    const parent = code.parentOf(symbol);
    liveness.use(wholeOf(symbol.id), symbol.id);
    if (!parent) continue;
    liveness.use(symbol.id, parent.id);
    if (parent.kind === 'class' || isFunctionKind(parent.kind)) liveness.confine(symbol.id, parent.id);
    // A live component seems to run the handlers that any parent gives it, even a dead one.
    if (parent.kind === 'module' && !symbol.exported && isComponent(file.path)) liveness.confine(symbol.id, parent.id);
    if (parent.kind === 'variable' || parent.kind === 'namespace') liveness.use(wholeOf(parent.id), wholeOf(symbol.id));
    if (!livesWithOwner(code, symbol, parent)) continue;
    // `Shape.prototype.area = function …` belongs to `Shape`, though it is written beside it.
    const [named] = parent.kind === 'module' ? (namesakes.get(symbol.name.split('.')[0] ?? '') ?? []) : [];
    const isOwner = named !== undefined && named !== symbol && (named.kind === 'function' || named.kind === 'class');
    liveness.use(isOwner ? named.id : parent.id, wholeOf(symbol.id));
  }
  // A getter and its setter, or a value and the type of the same name, are one thing to whoever would delete it.
  for (const [first, ...others] of namesakes.values()) {
    if (!first) continue;
    for (const other of others.filter(({ parent }) => parent === first.parent)) {
      liveness.use(first.id, other.id);
      liveness.use(other.id, first.id);
    }
  }
}

/** Whether it is so much a part of what is around it that no use of it needs to be seen. */
function livesWithOwner(code: Code, symbol: SymbolRecord, parent: SymbolRecord): boolean {
  if (symbol.anonymous || symbol.inline || code.isLocal(symbol) || /[<[]/.test(symbol.name)) return true;
  if (parent.kind === 'class') return parent.inline === true || PROTOCOL.test(usedName(symbol));
  if (parent.kind === 'variable') return code.runsWhenLoaded(parent.id) || PROTOCOL.test(usedName(symbol));
  return !symbol.exported && symbol.kind !== 'function' && isFunctionKind(symbol.kind);
}

function addReferences(code: Code, liveness: Liveness, file: FileFacts, finder: SymbolFinder): void {
  const module = moduleId(file.path);
  const partsOf = (found: FoundSymbol[]): Part[] => found.flatMap((each) => partsUsed(code, each));
  const targets = file.names.targets.map((path) => partsOf(finder.find(file.path, path)));
  for (const [from, target, , usage] of file.names.references) {
    if (usage === 'import' || usage === 'export') continue;
    for (const part of targets[target] ?? []) liveness.use(file.symbols[from]?.id ?? module, part);
  }
  for (const [, found] of finder.exportsOf(file.path)) {
    for (const part of partsOf(found)) liveness.use(wholeOf(module), part);
  }
}

/** `api.save` uses one member of `api`. What is done with `api` in any other way may use them all. */
function partsUsed(code: Code, { symbol, rest: [name] }: FoundSymbol): Part[] {
  const members = code.childrenOf(symbol.id).filter((member) => {
    const [first = ''] = member.name.slice(symbol.name.length + 1).split('.');
    return symbol.kind !== 'module' && first.replace(/^[gs]et /, '') === name;
  });
  return members.length > 0 ? [symbol.id, ...members.map(({ id }) => id)] : [wholeOf(symbol.id)];
}

/** A decorator may hand its member to anything. */
function addDecorators(code: Code, liveness: Liveness, file: FileFacts): void {
  const decorated = new Set<string>();
  for (const { calls } of file.flow.functions) {
    for (const { decorates } of calls) if (decorates?.member !== undefined) decorated.add(decorates.member);
  }
  for (const symbol of decorated.size > 0 ? file.symbols : []) {
    const parent = code.parentOf(symbol);
    if (parent?.kind === 'class' && decorated.has(usedName(symbol))) liveness.use(parent.id, symbol.id);
  }
}

function addEdges(code: Code, liveness: Liveness, ignored: Set<string>): void {
  const named = new Set<SymbolId>();
  const lazy = new Set<SymbolId>();
  for (const { kind, via, to } of code.edges) {
    if (kind === 'reference' && via !== 'import' && via !== 'export') named.add(to);
    if (kind === 'import' && via === 'lazy') lazy.add(to);
  }
  // A live helper seems to call whatever it is given, even by dead code. The code that names the function decides.
  const isOnlyHandedOver = ({ from, to, via }: Edge): boolean => {
    const parent = code.symbols.get(to)?.parent ?? '';
    const isTopLevel = code.symbols.get(parent)?.kind === 'module';
    return via !== 'direct' && isTopLevel && named.has(to) && from !== parent && !lazy.has(parent);
  };
  for (const edge of ignored.size === 0 ? code.edges : code.shippedEdges) {
    const { from, to, kind, via } = edge;
    if (kind !== 'import' && kind !== 'reference' && ignored.has(fileOfId(to)) && !ignored.has(fileOfId(from)))
      continue;
    if (kind === 'reference' && (via === 'import' || via === 'export')) continue;
    if (kind === 'link' || kind === 'reference' || !isOnlyHandedOver(edge)) liveness.use(from, to);
    if (kind === 'overrides' && !ignored.has(fileOfId(from))) liveness.use(to, from);
  }
}
