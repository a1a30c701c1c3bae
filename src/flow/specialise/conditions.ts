// Whether a branch can be taken in one run of a frame.
import type { Condition, Operand } from '../../model/branches.ts';
import { gather } from '../../model/collections.ts';
import { LoadKey } from '../../model/fact-fields.ts';
import { Op } from '../../model/flow-facts.ts';
import type { CallFact, Var } from '../../model/flow-facts.ts';
import { isFact } from '../core/definitions.ts';
import { HOLE } from '../rules/strings.ts';
import { text } from './certainty.ts';
import type { Certainty } from './certainty.ts';
import type { Scope } from './scope.ts';
import type { Tables } from './tables.ts';

/** `undefined` where it may go either way. */
type Truth = boolean | undefined;

export interface Narrowed {
  scope: Scope;
  /** The loop picks among classes, by a name of which too little is known. */
  isUndecided: boolean;
}

/** The calls that cannot happen in this run. */
export function skippedCalls(scope: Scope): Set<CallFact> {
  const { branches = [], calls } = scope.frame.fn.facts;
  const skipped = branches.filter(([, , condition]) => truthOf(scope, condition) === false);
  return new Set(gather(skipped, ([start, end]) => calls.slice(start, end)));
}

function truthOf(scope: Scope, condition: Condition): Truth {
  if (!condition) return undefined;
  if (condition[0] === 'matches') return undefined;
  if (condition.length === 3) return compare(scope, ...condition);
  if (condition[0] === 'has') {
    const [root, name = ''] = condition[1];
    const known = scope.derived(root);
    return known?.kind === 'shape' && !known.names.includes(name) ? false : undefined;
  }
  if (condition[0] === 'not') {
    const truth = truthOf(scope, condition[1]);
    return truth === undefined ? undefined : !truth;
  }
  const truths = condition[1].map((operand) => truthOf(scope, operand));
  const decisive = condition[0] === 'any';
  if (truths.includes(decisive)) return decisive;
  return truths.includes(undefined) ? undefined : !decisive;
}

function compare(scope: Scope, test: string, subject: Operand, other: Operand): Truth {
  // What holds in every run is the solver's business, and it is not sure enough to drop code for.
  if (!scope.derived(subject[0]) && !scope.derived(other[0])) return undefined;
  const [left, right] = [scope.read(subject), scope.read(other)];
  if (right?.kind !== 'text') return undefined;
  if (test === 'includes' && left?.kind !== 'text') {
    const items = scope.listAt(subject);
    return items && agreed(right.texts.map((item) => contains(items, item)));
  }
  if (left?.kind !== 'text') return undefined;
  const first = compareTexts(test, left.texts[0] ?? '', right.texts[0] ?? '');
  const agrees = (a: string): boolean => right.texts.every((b) => compareTexts(test, a, b) === first);
  return first !== undefined && left.texts.every(agrees) ? first : undefined;
}

function contains(items: string[], item: string): Truth {
  if (!item.includes(HOLE) && items.includes(item)) return true;
  return items.some((each) => compareTexts('equals', each, item) === undefined) ? undefined : false;
}

function compareTexts(test: string, a: string, b: string): Truth {
  if (a.includes(HOLE) || b.includes(HOLE)) return test === 'includes' || mayMatch(test, a, b) ? undefined : false;
  if (test === 'equals') return a === b;
  return test === 'includes' ? a.includes(b) : a.startsWith(b);
}

/** Texts with holes can be told apart by what they start and end with. */
function mayMatch(test: string, a: string, b: string): boolean {
  const [partsOfA, partsOfB] = [a.split(HOLE), b.split(HOLE)];
  if (partsOfA.length === 1 && partsOfB.length === 1) return a === b;
  const [startOfA = '', startOfB = '', endOfA = '', endOfB = ''] = [
    partsOfA[0],
    partsOfB[0],
    partsOfA.at(-1),
    partsOfB.at(-1),
  ];
  const startsAlike = startOfA.startsWith(startOfB) || startOfB.startsWith(startOfA);
  return startsAlike && (test !== 'equals' || endOfA.endsWith(endOfB) || endOfB.endsWith(endOfA));
}

function agreed(truths: Truth[]): Truth {
  return truths.every((truth) => truth === truths[0]) ? truths[0] : undefined;
}

/**
 * `for (const name in table) if (table[name].events.includes(event)) publish({ name })` publishes for some of the
 * table's classes only. Gives the run in which `name` is one of those that lead to `call`, or nothing if none does.
 */
export function narrowLoop(scope: Scope, tables: Tables, call: CallFact): Narrowed | undefined {
  const { branches = [], calls } = scope.frame.fn.facts;
  const index = calls.indexOf(call);
  const enclosing = branches.filter(([start, end]) => start <= index && index < end);
  const tests = enclosing.flatMap(([, , condition]) => listsIn(condition));
  for (const [[entry, list]] of tests) {
    const key = keyOf(scope, entry);
    const classes = key === undefined || list === undefined || scope.derived(key) ? [] : tables.classesWith(list);
    if (key === undefined || classes.length === 0) continue;
    const passing = classes.filter((each) => {
      const run = scope.assuming([[entry, { kind: 'code', values: [each] }]]);
      return enclosing.every(([, , condition]) => truthOf(run, condition) !== false);
    });
    if (passing.length === 0) return undefined;
    const isUndecided = passing.length > 1 && tests.some(([, item]) => isVague(scope.read(item)));
    return { scope: scope.assuming([[key, text(passing.map(({ name }) => name))]]), isUndecided };
  }
  return { scope, isUndecided: false };
}

/** A name that starts with an unknown part, as `${table}.create` may, rules out little. */
function isVague(name: Certainty | undefined): boolean {
  return name?.kind !== 'text' || name.texts.some((each) => each.startsWith(HOLE));
}

function listsIn(condition: Condition): [list: Operand, item: Operand][] {
  if (!condition || condition[0] === 'has') return [];
  if (condition.length === 3) return condition[0] === 'includes' ? [[condition[1], condition[2]]] : [];
  return condition[0] === 'not' ? listsIn(condition[1]) : condition[1].flatMap(listsIn);
}

/** The `key` of `entry = table[key]`, if the table is filled at run time and so is taken to go by class name. */
function keyOf(scope: Scope, entry: Var): Var | undefined {
  const source = scope.frame.fn.definitions.onlySourceOf(entry);
  return isFact(source, Op.LoadKey) && scope.goesByClassName(source[LoadKey.object]) ? source[LoadKey.key] : undefined;
}
