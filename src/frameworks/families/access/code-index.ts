// Questions about ordered code, each answered once for each function or branch.
import { perObject } from '../../../model/collections.ts';
import type { Fn } from '../../../flow/api.ts';
import { OP, Store } from '../../../model/fact-fields.ts';
import { Op } from '../../../model/flow-facts.ts';
import type { FunctionFacts } from '../../../model/flow-facts.ts';
import type {
  Call,
  Declaration,
  Expression,
  OrderedFunction,
  Pattern,
  Statement,
} from '../../../model/ordered-code.ts';

type Part = Expression | Statement | Pattern;

export interface FunctionIndex {
  declarations: Map<number, Declaration>;
  parameters: Set<number>;
  /** The numbers of the calls that its code stands for. */
  sites: Map<number, Call | undefined>;
  literals: (Expression & { is: 'object' | 'array' })[];
}

/** What a branch would do, if it were taken. */
export interface Prospect {
  assigns: number[];
  /** The names of the fields that it assigns to. */
  stores: string[];
  mayLeave: boolean;
  leaves: boolean;
  waits: boolean;
  /** What it ends with, if it waits for nothing. */
  ending: Statement | undefined;
}

function visit(node: unknown, see: (part: Part) => void): void {
  if (typeof node !== 'object' || node === null) return;
  if ('is' in node) see(node as Part);
  for (const child of Object.values(node)) visit(child, see);
}

export function partsOf(node: unknown): Part[] {
  const parts: Part[] = [];
  visit(node, (part) => parts.push(part));
  return parts;
}

/** A function outlives an edit, and its facts do not. Reading them also notes the read, whoever asked first. */
function oncePerEdit<T>(make: (fn: Fn) => T): (fn: Fn) => T {
  const known = new WeakMap<FunctionFacts, T>();
  return (fn) => known.get(fn.facts) ?? (known.set(fn.facts, make(fn)).get(fn.facts) as T);
}

/** Its place among the functions of its file. */
export const numberOf = oncePerEdit((fn): number => fn.unit.functions.indexOf(fn));

function namesIn(pattern: Pattern | undefined): number[] {
  if (pattern?.is === 'name') return [pattern.binding];
  if (pattern?.is === 'default') return namesIn(pattern.to);
  return pattern?.is === 'parts' ? [...pattern.parts.flatMap(({ to }) => namesIn(to)), ...namesIn(pattern.rest)] : [];
}

/** As in `c.set('tenant', tenant)`. */
function keySetBy(part: Part): string[] {
  if (part.is !== 'call' || part.callee?.is !== 'member' || part.args.length !== 2) return [];
  const [method, key] = [part.callee.key, part.args[0]];
  return method.is === 'constant' && method.value === 'set' && key?.is === 'constant' ? [String(key.value)] : [];
}

export const indexOf = perObject((fn: OrderedFunction): FunctionIndex => {
  const index: FunctionIndex = {
    declarations: new Map(),
    parameters: new Set(namesIn(fn.params)),
    sites: new Map(),
    literals: [],
  };
  visit(fn, (part) => {
    if (part.is === 'let') for (const binding of namesIn(part.to)) index.declarations.set(binding, part);
    else if (part.is === 'call') index.sites.set(part.site, part);
    else if (part.is === 'other') for (const site of part.sites ?? []) index.sites.set(site, undefined);
    else if (part.is === 'object' || part.is === 'array') index.literals.push(part);
  });
  return index;
});

export const prospectOf = perObject((body: Statement[]): Prospect => {
  const prospect: Prospect = {
    assigns: [],
    stores: [],
    mayLeave: false,
    leaves: leaves(body),
    waits: false,
    ending: undefined,
  };
  visit(body, (part) => {
    prospect.stores.push(...keySetBy(part));
    if (part.is === 'assign' && part.to.is === 'member' && part.to.key.is === 'constant')
      prospect.stores.push(String(part.to.key.value));
    else if (part.is === 'assign') prospect.assigns.push(...namesIn(part.to));
    else if (part.is === 'return' || part.is === 'throw') prospect.mayLeave = true;
    else if (part.is === 'unary' && part.operator === 'await') prospect.waits = true;
  });
  if (!prospect.waits) prospect.ending = body.findLast((it) => it.is !== 'return' || it.value.is !== 'constant');
  return prospect;
});

/** The names of the fields that a function assigns to, and those inside it. */
export const storesOf = oncePerEdit((fn): string[] => [
  ...fn.facts.facts.flatMap((fact) => (fact[OP] === Op.Store ? fact[Store.name] : [])),
  ...fn.children.flatMap(storesOf),
]);

function leaves(body: Statement[]): boolean {
  const last = body.at(-1);
  if (last?.is === 'if') return leaves(last.yes) && leaves(last.no);
  if (last?.is === 'try') return leaves(last.body);
  return last?.is === 'return' || last?.is === 'throw';
}
