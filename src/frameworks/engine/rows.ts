// Applies the rows that need no routing: `entries`, `effects`, `publishes` and `subscribes`.
import type { Frame } from '../../flow/core/frames.ts';
import { Op } from '../../model/flow-facts.ts';
import type { EffectRule, EntryRule, LibraryRules, PublishRule, SubscribeRule } from '../../model/rules.ts';
import { fileOfId, nameOfId } from '../../model/symbols.ts';
import { tablesOf } from '../families/tables/sql.ts';
import type { Match } from './calls.ts';
import { addPublisher, addSubscriber } from '../families/channels/rows.ts';
import { listOf, parsePath } from './paths.ts';
import { ruleName } from './recognition.ts';
import type { Place, Recognition } from './recognition.ts';
import type { Reading } from './sources.ts';
import { withTables } from '../families/tables/templates.ts';
import { shownTarget, tidyLabels, tidyOperations, tidyTargets } from './targets.ts';

export function applyRows(
  cx: Recognition,
  { name, entries = [], effects = [], publishes = [], subscribes = [] }: LibraryRules,
): void {
  const each = <R extends EffectRule | EntryRule | PublishRule | SubscribeRule>(
    kind: string,
    rules: R[],
    apply: (cx: Recognition, rule: R, match: Match, id: string) => void,
  ): void =>
    rules.forEach((rule, index) => {
      for (const match of cx.calls(name, rule.call, rule)) apply(cx, rule, match, ruleName(name, kind, index));
    });
  each('entries', entries, addEntries);
  each('effects', effects, (_, rule, match, id) => addEffects(cx, rule, match, match.call.site.fact.text, id));
  each('publishes', publishes, addPublisher);
  each('subscribes', subscribes, addSubscriber);
  effects.forEach((rule, index) => addAssignments(cx, name, rule, ruleName(name, 'effects', index)));
}

/** Whether it runs while the module loads: at top level, or in a clone made for a top-level call. */
function isTopLevel(frame: Frame): boolean {
  return !frame.closure || (frame.caller !== undefined && isTopLevel(frame.caller));
}

function addEntries(cx: Recognition, rule: EntryRule, match: Match, id: string): void {
  if (rule.topLevel && !isTopLevel(match.frame)) return;
  const { frame, line } = match;
  const [trigger] = rule.trigger ? cx.read.texts(match, rule.trigger) : [];
  for (const handler of cx.handlers(match, rule.handlers)) {
    const labels = tidyLabels(rule, cx.read.texts({ ...match, handler: nearestName(handler.symbol) }, rule.label));
    for (const label of labels.length > 0 ? labels : [nameOfId(handler.symbol)]) {
      cx.addEntry({
        frame,
        line,
        category: rule.category,
        label,
        trigger,
        handler,
        needsOutcome: rule.needsOutcome,
        rule: id,
      });
    }
  }
}

/** An unnamed function goes by the named one around it, or else by its file. */
function nearestName(symbol: string): string {
  const name = nameOfId(symbol)
    .replace(/\.?<[^>]*>|~\d+/g, '')
    .replace(/^\./, '');
  return name || fileOfId(symbol);
}

function addEffects(cx: Recognition, rule: EffectRule, at: Reading & Place, callee: string, id: string): void {
  const targets = tidyTargets(rule.category, rule.target ? cx.read.texts(at, rule.target) : []);
  const { category } = rule;
  if (category === 'sql') {
    for (const { table, operation } of targets.flatMap((sql) => withTables(cx, at, sql)).flatMap(tablesOf)) {
      cx.addEffect(at, {
        category: operation === 'SELECT' ? 'data_read' : 'data_mutation',
        target: table,
        operation,
        callee,
        rule: id,
      });
    }
    return;
  }
  const operations = tidyOperations(category, rule.operation ? cx.read.texts(at, rule.operation) : []);
  for (const target of targets.length > 0 ? targets : ['']) {
    for (const operation of operations.length > 0 ? operations : [''])
      cx.addEffect(at, { category, target: shownTarget(rule, operation, target), operation, callee, rule: id });
  }
}

function addAssignments(cx: Recognition, library: string, rule: EffectRule, id: string): void {
  for (const { root, steps } of listOf(rule.assign).map((text) => parsePath(library, text))) {
    const last = steps.at(-1);
    if (last?.kind !== 'member') continue;
    const owner = { root, steps: steps.slice(0, -1) };
    for (const frame of cx.solver.frames) {
      for (const fact of frame.forTests ? [] : frame.fn.facts.facts) {
        if (fact[0] !== Op.Store || !last.pattern.test(fact[2])) continue;
        const values = cx.solver.cell(frame, fact[1])?.values ?? [];
        const [hit] = values.flatMap((value) => (value.kind === 'library' ? cx.matcher.match(value, owner) : []));
        if (hit) addEffects(cx, rule, { ...hit, member: fact[2], frame, line: fact[4] }, `${fact[2]} =`, id);
      }
    }
  }
}
