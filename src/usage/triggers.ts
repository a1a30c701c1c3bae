// What may run code without being an entry point, and so what an answer about that code may lack.
import { RUN_KINDS } from '../graph/traverse.ts';
import { distinct } from '../model/collections.ts';
import { isMigrationFile } from '../model/migrations.ts';
import { SETTINGS_FILE } from '../model/settings.ts';
import type { OutOfSight } from '../model/sight.ts';
import { fileOfId, isFunctionKind, moduleId, type SymbolId, type SymbolRecord } from '../model/symbols.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import { type HiddenUse, LIST_AS_ENTRY } from './hidden-use.ts';
import type { Usage } from './index.ts';
import { kindOfTool } from './known-tools.ts';
import { TOOL_CONFIG, toolOfConfig } from './packages.ts';

export type Trigger = Omit<HiddenUse, 'needs' | 'by'> & { by: HiddenUse['by'] | 'package' | 'framework' };

const ADD_RULES = `Add "rules" for it in ${SETTINGS_FILE}.`;

export class Triggers {
  readonly #usage: Usage;
  readonly #graph: GraphReader;
  readonly #modelled: Set<string>;
  readonly #handlers: Set<SymbolId>;
  readonly #steps: Set<number>;

  constructor(usage: Usage) {
    const { graph, behaviour } = usage.layout.store;
    this.#usage = usage;
    this.#graph = graph;
    this.#modelled = new Set(behaviour.modelledPackages());
    const entries = behaviour.entries();
    const steps = entries.flatMap(({ handlers, middleware }) => [
      ...handlers,
      ...middleware.flatMap((it) => it.clones),
    ]);
    this.#handlers = new Set(entries.map(({ symbol }) => symbol));
    this.#steps = new Set(steps);
  }

  of(symbol: SymbolRecord): Trigger[] {
    if (this.#usage.layout.files.get(symbol.file)) return [];
    const uses = [symbol, ...this.#holdersOf(symbol)]
      .flatMap((it) => this.#usage.of(it))
      .filter(
        ({ needs, by }) =>
          needs !== 'name only' &&
          (needs !== 'presence' || by === 'tool' || symbol.kind === 'module' || symbol.anonymous),
      );
    if (this.#isEntered(symbol)) return uses.filter(({ by }) => by !== 'convention');
    return isFunctionKind(symbol.kind) ? [...uses, ...this.#handedOver(symbol), ...this.#unexplained(symbol)] : uses;
  }

  /** What uses the symbol unseen. The convention that makes it an entry point, or a step of one, is in sight. */
  unseenUses(symbol: SymbolRecord): HiddenUse[] {
    const uses = this.#usage.of(symbol);
    const isSeen = ({ by, needs }: HiddenUse): boolean =>
      by === 'convention' && needs !== 'name only' && this.#isEntered(symbol);
    return uses.filter((use) => !isSeen(use));
  }

  /** The steps of entry points that a framework takes from it, as from `export const handle = sequence(a, b)`. */
  stepsIn({ id, kind }: Pick<SymbolRecord, 'id' | 'kind'>): SymbolId[] {
    if (kind !== 'variable' || !this.#usage.isPinned(id)) return [];
    return this.#graph.edgesFrom(id, ['reference']).flatMap(({ to }) => (this.#isStep(to) ? to : []));
  }

  /** Whether an unknown tool may load the file. */
  hasToolAround(file: string): boolean {
    return this.#usage.tools.covering(file).length > 0;
  }

  /** Each reason once, for all of these symbols. */
  around(ids: Iterable<SymbolId>): OutOfSight[] {
    const triggers = [...new Set(ids)].flatMap((id) => {
      const symbol = this.#graph.symbol(id);
      return symbol ? this.of(symbol) : [];
    });
    const strongFirst = triggers.sort((a, b) => Number(a.weak ?? false) - Number(b.weak ?? false));
    return distinctReasons(strongFirst);
  }

  #isEntered({ id, kind }: SymbolRecord): boolean {
    if (this.#isStep(id)) return true;
    if (kind !== 'variable') return false;
    // As in `export const action = guarded(() => …)`.
    if ([...this.#handlers].some((handler) => handler.startsWith(`${id}.<`))) return true;
    return this.stepsIn({ id, kind }).length > 0;
  }

  #isStep(id: SymbolId): boolean {
    return this.#handlers.has(id) || this.#graph.clonesOf(id).some((clone) => this.#steps.has(clone.id));
  }

  /** Whoever uses a class runs its constructor, and whoever uses `export default wrap(() => …)` that function. */
  #holdersOf({ kind, anonymous, inline, parent }: SymbolRecord): SymbolRecord[] {
    const owner = (kind === 'constructor' || anonymous || inline) && parent ? this.#graph.symbol(parent) : undefined;
    return owner && !isFunctionKind(owner.kind) ? [owner] : [];
  }

  #handedOver({ id }: SymbolRecord): Trigger[] {
    return this.#graph.edgesTo(id, ['passed']).flatMap(({ from, line }): Trigger[] => {
      const file = fileOfId(from);
      // A known tool runs what its config hands over, and no request does.
      if (this.#usage.layout.files.get(file) || (TOOL_CONFIG.test(file) && kindOfTool(toolOfConfig(file)))) return [];
      const call = this.#graph.libraryUses(from).find((use) => use.line === line && !this.#modelled.has(use.package));
      const reason = `this hands a function to ${call?.package}, which has no rules`;
      return call ? [{ file, line, reason, fix: ADD_RULES, by: 'package', because: from }] : [];
    });
  }

  /** Nothing calls it, but a decorator or a convention keeps it in use. */
  #unexplained({ id, kind, file, parent, startLine, endLine }: SymbolRecord): Trigger[] {
    const isCalled = this.#graph
      .edgesTo(id, RUN_KINDS)
      .some(({ from }) => !this.#usage.layout.files.get(fileOfId(from)));
    if (isCalled || kind === 'constructor' || isMigrationFile(file) || TOOL_CONFIG.test(file)) return [];
    const outside =
      kind === 'method' ? [moduleId(file), parent ?? ''].flatMap((it) => this.#graph.libraryUses(it)) : [];
    const decorator = outside.find(({ line }) => startLine <= line && line <= endLine);
    if (decorator) {
      const reason = `the decorator ${decorator.callee} may have it run, and no rule says when`;
      return [{ file, line: decorator.line, reason, fix: ADD_RULES, by: 'package' }];
    }
    const reason = 'a framework or a tool runs this by convention, and it is no entry point';
    const isKept = this.#usage.layout.conventional.has(id);
    return isKept ? [{ file, line: startLine, reason, fix: LIST_AS_ENTRY, by: 'framework' }] : [];
  }
}

export function distinctReasons(found: OutOfSight[]): OutOfSight[] {
  return distinct(found, ({ file, reason }) => `${file}\0${reason}`).map(({ file, line, reason, fix }) => ({
    file,
    line,
    reason,
    ...(fix !== undefined && { fix }),
  }));
}
