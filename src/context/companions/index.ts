// The context for `pick`: the picks whole, and pointers to what must change with them.
import { toCodeSymbol } from '../../graph/answers.ts';
import { distinct } from '../../model/collections.ts';
import type { ContextFunction, WorkingContext } from '../../model/context.ts';
import type { Companion, MissedPick } from '../../model/picks.ts';
import type { Usage } from '../../usage/index.ts';
import type { CodeReader } from '../code-reader.ts';
import { signatureOf, toContextFunction } from '../contract-text.ts';
import { describeNode } from '../describe-node.ts';
import { tablesOf } from '../effects.ts';
import { reviewChain } from '../review.ts';
import { gather } from './gather.ts';
import { formatPicked } from './markdown.ts';
import { resolvePicks, type Target } from './resolve.ts';
import { changedWith } from './weigh.ts';

interface PickRequest {
  task: string;
  pick: string[];
  terms?: string[];
  budget: number;
}

const CHARS_PER_TOKEN = 4;
/** Kept for saying what is left out. */
const NOTE_CHARS = 120;
const HABIT = 0.4;
const MOST_HABITS = 2;

export async function pickContext(code: CodeReader, usage: Usage, request: PickRequest): Promise<WorkingContext> {
  const { task, pick, terms = [], budget } = request;
  const resolved = await resolvePicks(code, pick, usage.scan.otherFiles);
  const missed = resolved.filter((each) => 'problem' in each);
  const { targets, tooLarge } = fitTargets(
    resolved.filter((each) => 'source' in each),
    budget,
  );
  const isShown = (file: string, line: number): boolean => targets.some((it) => spans(it, file, line, line));
  const shared = { code, usage, words: [task, ...terms].join(' '), pickCount: targets.length, isShown };
  const gathered = targets.map((target) => gather(shared, target));
  const context = sourcesOf(code, request, targets);
  const companions = withoutRepeats(inTurns(gathered.map((each) => each.companions)));
  context.declarations = distinct(
    gathered.flatMap(({ types }) => types),
    ({ id }) => id,
  );
  context.cut = { count: tooLarge.length, names: tooLarge.map((each) => each.pick) };
  context.picked = {
    shown: gathered.map(({ shown }, at) => ({ ...shown, tables: tablesAt(code, targets[at]) })),
    missed: [...tooLarge, ...missed],
    companions,
    changedWith: habitsOf(
      code,
      usage,
      [...targets.map(({ symbol }) => symbol), ...context.declarations],
      targets,
      companions,
    ),
  };
  return shrink(context);
}

function tablesAt(code: CodeReader, target: Target | undefined): string[] {
  return target && !target.isLoose ? tablesOf(code.store, code.partsOf(target.symbol)) : [];
}

function spans({ symbol, firstLine, lastLine }: Target, file: string, first: number, last: number): boolean {
  return symbol.file === file && firstLine <= first && last <= lastLine;
}

/** In the caller's order. One that is too large does not stop a later one, and one inside another is not repeated. */
function fitTargets(wanted: Target[], budget: number): { targets: Target[]; tooLarge: MissedPick[] } {
  const costOf = (all: Target[]): number =>
    all.reduce((sum, { source, symbol }) => sum + source.length + symbol.id.length + 40, NOTE_CHARS);
  const holds = (outer: Target, inner: Target): boolean =>
    spans(outer, inner.symbol.file, inner.firstLine, inner.lastLine) && outer.source.includes(inner.source);
  const adding = (all: Target[], target: Target): Target[] =>
    all.some((each) => holds(each, target)) ? all : [...all.filter((each) => !holds(target, each)), target];
  let targets: Target[] = [];
  const left: Target[] = [];
  for (const target of wanted) {
    const more = adding(targets, target);
    if (costOf(more) <= budget * CHARS_PER_TOKEN) targets = more;
    else left.push(target);
  }
  const needs = (target: Target): number => Math.ceil(costOf(adding(targets, target)) / CHARS_PER_TOKEN);
  return {
    targets,
    tooLarge: left.map((target) => ({ pick: target.pick, problem: 'too_large', needs: needs(target) })),
  };
}

function sourcesOf(code: CodeReader, { task, budget }: PickRequest, targets: Target[]): WorkingContext {
  const nodes = targets.flatMap(({ symbol, isLoose }) =>
    isLoose ? [] : describeNode(code, { symbol, relevance: 1, reason: 'picked' }),
  );
  const ids = new Set(nodes.map(({ id }) => id));
  const chain = targets.map(({ symbol, source }): ContextFunction => {
    const node = nodes.find(({ id }) => id === symbol.id);
    const loose = { ...toCodeSymbol(symbol), in: '', do: '', doSource: 'none', out: '', reason: 'picked', calls: [] };
    return { ...(node ? toContextFunction(node, ids, false) : loose), source };
  });
  const review = reviewChain({ operation: task, nodes, declarations: [], untraced: 0 });
  const [first] = nodes;
  return {
    operation: task,
    entryPoint: first
      ? { name: first.name, file: first.file, signature: signatureOf(first), description: first.doc ?? '' }
      : null,
    chain,
    declarations: [],
    gaps: review.gaps.filter(({ type }) => type !== 'missing_do_annotation'),
    unresolvedCalls: nodes.reduce((count, node) => count + node.unresolved.length, 0),
    cut: { count: 0, names: [] },
    isComplete: review.isComplete,
    budget,
    contextSize: 0,
  };
}

/** The first of each list, then the second of each. */
function inTurns<Item>(lists: Item[][]): Item[] {
  const ranked = lists.flatMap((list) => list.map((item, rank) => ({ item, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

/** A function that uses two picks has a line for each use. Otherwise one mention is enough. */
function withoutRepeats(companions: Companion[]): Companion[] {
  const isUse = ({ relation }: Companion): boolean => relation === 'caller';
  return companions.filter((it, at) =>
    companions.every((other, index) => {
      if (index === at || other.file !== it.file) return true;
      if (isUse(it) === isUse(other)) return index > at || other.line !== it.line;
      return isUse(it) || it.id === undefined || other.id !== it.id;
    }),
  );
}

function habitsOf(
  code: CodeReader,
  usage: Usage,
  shown: { file: string }[],
  targets: Target[],
  companions: Companion[],
): string[] {
  const named = new Set([...shown, ...companions].map(({ file }) => file));
  const exists = (file: string): boolean => usage.layout.files.has(file) || usage.scan.otherFiles.includes(file);
  // A change log changes with everything.
  const isEverywhere = (file: string): boolean =>
    code.history.commits.filter(({ files }) => files.includes(file)).length >
    Math.max(20, code.history.commits.length / 10);
  const habits = targets
    .flatMap(({ symbol }) => [...changedWith(code, symbol.file)])
    .filter(([file, share]) => share >= HABIT && !named.has(file) && exists(file) && !isEverywhere(file));
  return [...new Set(habits.sort((a, b) => b[1] - a[1]).map(([file]) => file))].slice(0, MOST_HABITS);
}

/** Drops what is least needed until the Markdown fits. The source stays. */
function shrink(context: WorkingContext): WorkingContext {
  const { picked, declarations, budget } = context;
  const countLeft = ({ of, relation }: Pick<Companion, 'of' | 'relation'>): void => {
    const unlisted = picked?.shown.find(({ id }) => id === of)?.unlisted ?? {};
    unlisted[relation] = (unlisted[relation] ?? 0) + 1;
  };
  const dropOne = (): unknown => {
    const extra = picked?.changedWith.pop() ?? declarations.pop();
    const companion = extra ? undefined : picked?.companions.pop();
    if (companion) countLeft(companion);
    const lists = picked?.shown.flatMap(({ imports, routes, tables }) => [imports, routes, tables]) ?? [];
    return extra ?? companion ?? lists.findLast((list) => list.length > 0)?.pop();
  };
  while (formatPicked(context, Infinity).length >= budget * CHARS_PER_TOKEN && dropOne() !== undefined);
  return { ...context, contextSize: formatPicked(context).length };
}
