// Phase 1: answers a question, or gathers what a change is about.
import { type RelatedSymbol, toCodeSymbol, type UnresolvedSite } from '../../graph/answers.ts';
import { findCallees, findCallers } from '../../graph/calls.ts';
import { matchFields, onlyField } from '../../graph/fields.ts';
import { findSymbols } from '../../graph/find.ts';
import { matchSymbols, resolveSymbol } from '../../graph/lookup.ts';
import { findReferences } from '../../graph/references.ts';
import { searchSymbols } from '../../graph/search.ts';
import { distinct } from '../../model/collections.ts';
import { ChainMapError } from '../../model/errors.ts';
import type { Intent, Observation, Plan } from '../../model/plans.ts';
import { type CodeSymbol, isFunctionKind } from '../../model/symbols.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { openUsage } from '../../usage/index.ts';
import { readSource } from '../../workspace/read.ts';
import type { Host } from '../host.ts';
import { isQuestion, UNDERSTOOD } from '../request.ts';

type Findings = Partial<Pick<Observation, 'symbols' | 'references' | 'unresolved' | 'outOfSight'>>;

/** A caller through a call with very many targets is a caller all the same. */
const DIRECT = { depth: 1, wide: true };

export async function observe(host: Host, intent: Intent, given: Plan | undefined): Promise<Observation> {
  if (intent.kind === 'free_form' && !host.options.model) throw notUnderstood(intent.task);
  const {
    symbols = [],
    references = [],
    unresolved = [],
    outOfSight = [],
  } = await host.read((it) => gather(it, host, intent, given));
  const controlFlow = isQuestion(intent) ? [] : await complexities(host.root, symbols);
  return { intent, symbols: symbols.map(toCodeSymbol), references, controlFlow, unresolved, outOfSight };
}

async function gather(store: Store, host: Host, intent: Intent, given: Plan | undefined): Promise<Findings> {
  const { graph } = store;
  const search = (words: string): Findings => ({ symbols: searchSymbols(store, host.root, words).hits });
  switch (intent.kind) {
    case 'callers': {
      const { triggers } = await openUsage(store, host.root);
      const { callers, unresolved, outOfSight } = findCallers(
        store,
        resolveSymbol(graph, intent.symbol),
        DIRECT,
        triggers,
      );
      return { symbols: callers, references: sitesOf(callers), unresolved: unresolved.map(toProblem), outOfSight };
    }
    case 'callees': {
      const { callees, unresolved } = findCallees(graph, resolveSymbol(graph, intent.symbol), DIRECT);
      return { symbols: callees, references: sitesOf(callees), unresolved: unresolved.map(toProblem) };
    }
    case 'find': {
      const found = findSymbols(graph, { name: intent.symbol }).symbols.flatMap(({ id }) => graph.symbol(id) ?? []);
      return found.length > 0 ? withUses(store, found) : search(intent.symbol);
    }
    case 'all': {
      const isWanted = ({ kind }: CodeSymbol): boolean =>
        intent.of === 'classes' ? kind === 'class' : isFunctionKind(kind);
      return { symbols: graph.allSymbols().filter((symbol) => isWanted(symbol) && !symbol.anonymous) };
    }
    case 'search':
      return search(intent.words);
    case 'free_form':
      return search(intent.task);
    case 'rename':
    case 'delete': {
      const field =
        matchSymbols(graph, intent.symbol).length === 0 && onlyField(intent.symbol, matchFields(graph, intent.symbol));
      return field ? { symbols: [field] } : withUses(store, [resolveSymbol(graph, intent.symbol)]);
    }
    case 'refactor':
      return 'symbol' in intent.step ? withUses(store, [resolveSymbol(graph, intent.step.symbol)]) : {};
    case 'remove_unused': {
      const { unusedDeclarations } = await import('../planning/unused.ts');
      const { declarations, outOfSight } = await unusedDeclarations(store, host.root);
      return { ...withUses(store, declarations), outOfSight };
    }
    case 'given_plan': {
      // A step may name what an earlier step makes, so one that matches nothing is no error yet.
      const matches = (given?.steps ?? []).map((step) => ('symbol' in step ? matchSymbols(graph, step.symbol) : []));
      const named = matches.filter(({ length }) => length === 1).flat();
      return withUses(
        store,
        distinct(named, ({ id }) => id),
      );
    }
  }
}

function withUses({ graph }: Store, symbols: StoredSymbol[]): Findings {
  return { symbols, references: symbols.flatMap((symbol) => sitesOf(findReferences(graph, symbol, 1).references)) };
}

function sitesOf(rows: RelatedSymbol[]): Observation['references'] {
  const sites = rows.flatMap((row) => row.sites).map(({ from, to, file, line }) => ({ from, to, file, line }));
  return distinct(sites, JSON.stringify);
}

function toProblem({ file, line, callee }: UnresolvedSite): Observation['unresolved'][number] {
  return { file, line, message: callee };
}

async function complexities(root: string, symbols: CodeSymbol[]): Promise<Observation['controlFlow']> {
  const functions = symbols.filter(({ kind }) => isFunctionKind(kind));
  if (functions.length === 0) return [];
  const files = [...new Set(functions.map(({ file }) => file))].flatMap((path) => {
    const source = readSource(root, path);
    return 'text' in source ? [{ path, text: source.text }] : [];
  });
  const { complexitiesOf } = await import('../../compiler/control-flow/complexity.ts');
  const wanted = new Set(functions.map(({ id }) => id));
  return complexitiesOf(root, files).flatMap(({ id, complexity }) => (wanted.has(id) ? [{ id, complexity }] : []));
}

function notUnderstood(task: string): ChainMapError {
  return new ChainMapError(
    'invalid_argument',
    `"${task}" needs a model to plan it (--use-model), or a plan of your own (--plan). Without one, these are ` +
      `understood:\n  ${UNDERSTOOD.join('\n  ')}\nOther words are searched for.`,
  );
}
