// No entry point gains or loses an outcome unless the plan says so.
import { matchSymbols } from '../../graph/lookup.ts';
import { addTo } from '../../model/collections.ts';
import type { EntryPoint } from '../../model/outcome-graph.ts';
import type { Plan } from '../../model/plans.ts';
import type { Objection } from '../../model/policies.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { isRoute } from '../../outcomes/catalogue.ts';
import { withoutParameterNames } from '../../outcomes/names.ts';
import { type EntryOutcomes, outcomesByEntry } from './entry-outcomes.ts';
import type { Gate } from './gate.ts';

type Pair = [before: EntryOutcomes | undefined, after: EntryOutcomes | undefined];

export const outcomesPreserved: Gate = {
  name: 'outcomesPreserved',
  async checkPlan({ root, store, plan }) {
    if (plan.steps.some(({ op }) => op !== 'delete')) return [];
    const matches = plan.steps.map((step) => ('symbol' in step ? matchSymbols(store.graph, step.symbol) : []));
    const deleted = new Set(matches.flatMap((found) => (found.length === 1 ? found.map(({ id }) => id) : [])));
    if (!store.behaviour.entries().some(({ symbol }) => deleted.has(symbol))) return [];
    const lost = (await outcomesByEntry(store, root)).filter(({ entry }) => deleted.has(entry.index_symbol_id));
    return lost.flatMap((before) => undeclared([before, undefined], plan));
  },
  async checkCopy({ root, store, change }, copy) {
    const [before, after] = [await outcomesByEntry(store, root), await outcomesByEntry(copy.store, copy.root)];
    return pairUp(before, after, change.renamed).flatMap((pair) => undeclared(pair, change.plan));
  },
};

/** A route is known by its label. Any other entry may keep only its handler, or only its label, through a change. */
function pairUp(before: EntryOutcomes[], after: EntryOutcomes[], renamed: Record<SymbolId, SymbolId>): Pair[] {
  const doings = ({ outcomes }: EntryOutcomes): string => [...outcomes.keys()].sort().join();
  const identities: ((it: EntryOutcomes, handler: SymbolId) => string | undefined)[] = [
    // Anonymous handlers are numbered, and one that is added shifts the rest. What they do still tells them apart.
    (it) => `${it.entry.label}\0${it.entry.file}\0${doings(it)}`,
    ({ entry }, handler) => `${entry.label}\0${handler}`,
    ({ entry }, handler) => (isNamedFromOutside(entry) ? undefined : handler),
    ({ entry }) => (isRoute(entry) ? withoutParameterNames(entry.label) : entry.label),
  ];
  const [olds, news] = [new Set(before), new Set(after)];
  const pairs: Pair[] = [];
  for (const identify of identities) {
    const waiting = new Map<string, EntryOutcomes[]>();
    for (const now of news) {
      const identity = identify(now, now.entry.index_symbol_id);
      const key = `${now.entry.category}\0${identity}`;
      if (identity !== undefined) addTo(waiting, key, now);
    }
    for (const old of olds) {
      const handler = old.entry.index_symbol_id;
      const now = waiting.get(`${old.entry.category}\0${identify(old, renamed[handler] ?? handler)}`)?.shift();
      if (!now) continue;
      pairs.push([old, now]);
      olds.delete(old);
      news.delete(now);
    }
  }
  return [
    ...pairs,
    ...[...olds].map((old): Pair => [old, undefined]),
    ...[...news].map((now): Pair => [undefined, now]),
  ];
}

/** A server action's label is its id, which no client spells out. */
function isNamedFromOutside(entry: EntryPoint): boolean {
  return isRoute(entry) && !entry.label.startsWith('ACTION ');
}

function undeclared([before, after]: Pair, { outcomeChanges = [] }: Plan): Objection[] {
  const labels = [before, after].flatMap((side) => side?.entry.label ?? []);
  const declared = outcomeChanges.filter(({ entry }) => labels.some((label) => matches(entry, label)));
  const only = (verb: 'gains' | 'loses', side?: EntryOutcomes, other?: EntryOutcomes): Objection[] =>
    [...(side?.outcomes ?? [])]
      .filter(([name]) => !other?.outcomes.has(name))
      .filter(([name]) => !declared.some((it) => it[verb]?.some((pattern) => matches(pattern, name))))
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, { file, line }]) => ({ file, line, message: `"${side?.entry.label}" ${verb} "${name}".` }));
  return [...only('gains', after, before), ...only('loses', before, after)];
}

/** `*` stands for any text. */
function matches(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const found = at < 0 ? -1 : text.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && text.slice(at).endsWith(last);
}
