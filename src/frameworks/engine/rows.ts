// Applies a library's rows to one file. `entries` and `effects` are read here, and the others by their families.
import type { Frame, LibraryCall } from '../../flow/api.ts';
import { distinct, gather } from '../../model/collections.ts';
import { OP, Store, SUBJECT } from '../../model/fact-fields.ts';
import { Op } from '../../model/flow-facts.ts';
import type { EffectRule, EntryRule, LibraryRules } from '../../model/rules.ts';
import { fileOfId, nameOfId } from '../../model/symbols.ts';
import { tablesOf } from '../families/tables/sql.ts';
import type { Match } from './calls.ts';
import { PathIndex } from './path-index.ts';
import { listOf, parsePath } from './paths.ts';
import type { ParsedPath, Pattern } from './paths.ts';
import type { Conditions, FileScan, Place } from './file-scan.ts';
import type { Reading } from './sources.ts';
import { withTables } from '../families/tables/templates.ts';
import { shownTarget, tidyLabels, tidyOperations, tidyTargets } from './targets.ts';

/** A built-in row may have an `id`, which names it in place of its position. */
type CallRow = Conditions & { call?: string | string[]; id?: string };

/** A row, ready to be applied to the calls that it matches. */
export interface Applier {
  library: string;
  rule: CallRow;
  /** It is given only the first match of each call. */
  isPerCall?: boolean;
  apply(file: FileScan, match: Match): void;
}

/** `kind` is the list that the rows are in. With a row's place there, it makes the rule's id. */
export function appliers<Row extends CallRow>(
  library: string,
  kind: string,
  rows: Row[] | undefined,
  apply: (file: FileScan, row: Row, match: Match, id: string) => void,
): Applier[] {
  return (rows ?? []).map((rule, index) => ({
    library,
    rule,
    apply: (file, match) => apply(file, rule, match, rule.id ? `${library}/${rule.id}` : ruleId(library, kind, index)),
  }));
}

/** For rows that are applied once to a call, however many ways it matches in. `apply` may run as a part of the scan. */
export function callAppliers<Row extends CallRow>(
  library: string,
  kind: string,
  rows: Row[] | undefined,
  apply: (file: FileScan, row: Row, call: LibraryCall, id: string) => void,
): Applier[] {
  // Libraries may share a row, and its copy is the key of the parts.
  const own = rows?.map((row) => ({ ...row }));
  return appliers(library, kind, own, (file, row, { call }, id) =>
    file.atSite(row, call.site, (part) => apply(part, row, call, id)),
  ).map((applier) => ({ ...applier, isPerCall: true }));
}

function ruleId(library: string, kind: string, index: number): string {
  return `${library}/${kind}[${index}]`;
}

export function plainAppliers({ name, entries, effects }: LibraryRules): Applier[] {
  return [
    ...appliers(name, 'entries', entries, addEntries),
    ...appliers(name, 'effects', effects, (file, rule, match, id) =>
      addEffects(file, rule, match, match.call.site.fact.text, id),
    ),
  ];
}

/** Finds the rows that may match, in order. */
export class RowsByName<Row extends Pick<Applier, 'library' | 'rule'>> {
  private readonly rows: Row[];
  private readonly positions = new PathIndex<number>();

  constructor(rows: Row[]) {
    this.rows = rows;
    for (const [position, { library, rule }] of rows.entries())
      for (const text of listOf(rule.call)) this.positions.add(parsePath(library, text), position);
  }

  /** For a member of one of these names. */
  for(names: string[]): Row[] {
    return this.at(gather(names, (name) => this.positions.forName(name)));
  }

  /** For one of the file's calls. */
  forCalls({ placed, matcher }: FileScan): Row[] {
    return this.at(gather(placed.kinds, (callee) => this.positions.forValue(callee, matcher)));
  }

  private at(positions: number[]): Row[] {
    return [...new Set(positions)].sort((a, b) => a - b).map((position) => this.rows[position] as Row);
  }
}

/** What applies all rows to a file. */
export function rowScanner(rows: Applier[], libraries: LibraryRules[]): (file: FileScan) => void {
  const byName = new RowsByName(rows);
  const assignments = libraries.flatMap(assignmentsOf);
  return (file) => {
    for (const row of byName.forCalls(file)) {
      const matches = file.calls(row.library, row.rule.call, row.rule);
      for (const match of row.isPerCall ? distinct(matches, ({ call }) => call) : matches) row.apply(file, match);
    }
    if (assignments.length > 0) addAssignments(file, assignments);
  };
}

/** Whether it runs while the module loads: at top level, or in a clone made for a top-level call. */
function isTopLevel(frame: Frame): boolean {
  return !frame.closure || (frame.caller !== undefined && isTopLevel(frame.caller));
}

function addEntries(file: FileScan, rule: EntryRule, match: Match, id: string): void {
  if (rule.topLevel && !isTopLevel(match.frame)) return;
  const { frame, line } = match;
  const [trigger] = rule.trigger ? file.read.texts(match, rule.trigger) : [];
  for (const handler of file.handlers(match, rule.handlers)) {
    const labels = tidyLabels(rule, file.read.texts({ ...match, handler: nearestName(handler.symbol) }, rule.label));
    for (const label of labels.length > 0 ? labels : [nameOfId(handler.symbol)]) {
      file.addEntry({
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

function addEffects(file: FileScan, rule: EffectRule, at: Reading & Place, callee: string, id: string): void {
  const targets = tidyTargets(rule.category, rule.target ? file.read.texts(at, rule.target) : []);
  const { category } = rule;
  if (category === 'sql') {
    for (const { table, operation } of targets.flatMap((sql) => withTables(file, at, sql)).flatMap(tablesOf)) {
      file.addEffect(at, {
        category: operation === 'SELECT' ? 'data_read' : 'data_mutation',
        target: table,
        operation,
        callee,
        rule: id,
      });
    }
    return;
  }
  const operations = tidyOperations(category, rule.operation ? file.read.texts(at, rule.operation) : []);
  for (const target of targets.length > 0 ? targets : ['']) {
    for (const operation of operations.length > 0 ? operations : [''])
      file.addEffect(at, { category, target: shownTarget(rule, operation, target), operation, callee, rule: id });
  }
}

interface Assignment {
  rule: EffectRule;
  id: string;
  owner: ParsedPath;
  member: Pattern;
}

function assignmentsOf({ name, effects = [] }: LibraryRules): Assignment[] {
  return effects.flatMap((rule, index) =>
    listOf(rule.assign).flatMap((text) => {
      const { root, steps } = parsePath(name, text);
      const last = steps.at(-1);
      if (last?.kind !== 'member') return [];
      return {
        rule,
        id: ruleId(name, 'effects', index),
        owner: { root, steps: steps.slice(0, -1) },
        member: last.pattern,
      };
    }),
  );
}

function addAssignments(file: FileScan, assignments: Assignment[]): void {
  for (const frame of file.frames) {
    for (const fact of frame.fn.facts.facts) {
      if (fact[OP] !== Op.Store) continue;
      for (const { rule, id, owner } of assignments.filter(({ member }) => member.test(fact[Store.name]))) {
        const values = file.flow.variable(frame, fact[SUBJECT]);
        const [hit] = values.flatMap((value) => (value.kind === 'library' ? file.matcher.match(value, owner) : []));
        if (hit)
          addEffects(
            file,
            rule,
            { ...hit, member: fact[Store.name], frame, line: fact[Store.line] },
            `${fact[Store.name]} =`,
            id,
          );
      }
    }
  }
}
