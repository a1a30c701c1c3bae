// Spends the budget where a character is worth most. A function can be had cheaply as a row, or dearly as source.
import type { Chain, ChainNode, Declaration } from '../model/chains.ts';
import type { SymbolId } from '../model/symbols.ts';
import { toContextFunction } from './contract-text.ts';
import { formatDeclaration, formatFileHeading, formatRow, formatSource, ownerOf } from './markdown.ts';
import { subjectsOf } from './subject.ts';

/** How a function is shown. A later one replaces an earlier one. */
type Form = { as: 'row' | 'source'; node: ChainNode } | { as: 'excerpt'; node: ChainNode; chars: number };

/** One thing to spend budget on. `details` are a function's reason, DO, parameter types and errors. */
export type Pick =
  | Form
  | { as: 'details'; node: ChainNode }
  | { as: 'declaration'; declaration: Declaration; user?: ChainNode };

interface Offer {
  pick: Pick;
  /** In characters, without the heading of its file. */
  cost: number;
  /** Value for each character. */
  worth: number;
}

/** Relevance to this power is in proportion to the chance that the task needs the function. */
export const RELEVANCE_POWER = 4;
/** Against the value of a function's source. */
const VALUES = { row: 0.24, details: 0.01, excerpt: 0.4, usedDeclaration: 0.02, matchedDeclaration: 0.04 };
/** One more block to read costs this much beyond its characters. It keeps one-line functions in rows. */
const CLUTTER_CHARS = 150;
const LEAST_RELEVANCE = { source: 0.2, excerpt: 0.6 };
/** Kept for the gaps, and for what else is known only once the functions are chosen. */
const FRAME_SHARE = 0.005;
const ONE_FUNCTION_SHARE = 0.5;
const EXCERPT = { chars: 2000, mostShare: 0.4 };
/** What a task that names its subject gets besides it: this share of the budget, or so many characters if more. */
const BESIDE_SUBJECT = { share: 0.25, chars: 6000 };
/** An entry point this far ahead of the next function is what the task is about, and is shown if it fits at all. */
const CLEAR_LEAD = 0.76;
/** The `## ` of a heading, and the line ends around it. */
const HEADING_CHARS = 5;

/** What to show, in the order in which it is wanted. The end of the list may not fit in `chars`. */
export function choosePicks(chain: Chain, chars: number): Pick[] {
  const subjects = subjectsOf(chain);
  const offers = offersOf(chain, chars, subjects).sort((a, b) => b.worth - a.worth);
  const ceiling = Math.min(chars, subjects.length > 0 ? earlyStop(offers, subjects, chars) : chars);
  let room = ceiling * (1 - FRAME_SHARE);
  const picks: Pick[] = [];
  const overflow: Pick[] = [];
  const spent = new Map<ChainNode, number>();
  const printed: Declaration[] = [];
  const files = new Set<string>();
  for (const { pick, cost } of offers) {
    if (!addsAnything(pick, printed, spent)) continue;
    const code = pick.as === 'declaration' ? pick.declaration : pick.node;
    const isForm = pick.as !== 'declaration' && pick.as !== 'details';
    const replaced = [...spent].filter(
      ([node]) => isForm && (node === pick.node || (pick.as === 'source' && holds(pick.node, node))),
    );
    const extra =
      replaced.reduce((rest, [, paid]) => rest - paid, cost) + (files.has(code.file) ? 0 : headingCost(code));
    if (extra > room) {
      if (pick.as === 'row' && ceiling === chars) overflow.push(pick);
      continue;
    }
    room -= extra;
    picks.push(pick);
    files.add(code.file);
    for (const [node] of replaced) spent.set(node, 0);
    if (isForm) spent.set(pick.node, cost);
    if (pick.as === 'source' || pick.as === 'declaration') printed.push(code);
  }
  return [...picks, ...overflow];
}

/** Whether the source of one shows the other. Lines alone do not tell, as minified code has many functions on one. */
export function holds(outer: Declaration, inner: Declaration): boolean {
  if (outer === inner || outer.file !== inner.file) return false;
  if (outer.startLine > inner.startLine || inner.endLine > outer.endLine) return false;
  return outer.source.includes(inner.source.split('\n', 1).join('').trim());
}

function earlyStop(offers: Offer[], subjects: ChainNode[], chars: number): number {
  const own = offers.filter(({ pick }) => pick.as === 'source' && subjects.includes(pick.node));
  return own.reduce((sum, { cost }) => sum + cost, Math.max(BESIDE_SUBJECT.chars, chars * BESIDE_SUBJECT.share));
}

function addsAnything(pick: Pick, printed: Declaration[], spent: Map<ChainNode, number>): boolean {
  switch (pick.as) {
    case 'row':
      return !spent.has(pick.node) && !printed.some((other) => holds(other, pick.node));
    case 'details':
      return spent.has(pick.node);
    case 'declaration': {
      const { user, declaration } = pick;
      const overlaps = (other: Declaration): boolean =>
        other === declaration || holds(other, declaration) || holds(declaration, other);
      return (!user || printed.includes(user)) && !printed.some(overlaps);
    }
    default:
      return !printed.some((other) => other === pick.node || holds(other, pick.node));
  }
}

function offersOf(chain: Chain, chars: number, subjects: ChainNode[]): Offer[] {
  const names = new Map(chain.nodes.map((node) => [node.id, node.name]));
  const ids = new Set(names.keys());
  const files = new Set<string>();
  const offers = chain.declarations.map((declaration) => declarationOffer(declaration, VALUES.matchedDeclaration));
  const excerptChars = Math.min(EXCERPT.chars, chars * EXCERPT.mostShare);
  for (const [index, node] of chain.nodes.entries()) {
    const isStart = index === 0;
    const costs = costsOf(node, ids, names, excerptChars);
    const leads = subjects.includes(node) || (isStart && (chain.nodes[1]?.relevance ?? 0) <= CLEAR_LEAD);
    const mayBeWhole = costs.source <= chars * (leads ? 1 : ONE_FUNCTION_SHARE);
    const isLong = costs.source > costs.excerpt * 1.5 || (!mayBeWhole && costs.source > costs.excerpt);
    const value = node.relevance ** RELEVANCE_POWER;
    const beyondRow = (share: number, cost: number): number =>
      (value * share) / (Math.max(0, cost - costs.row) + CLUTTER_CHARS);
    // The first function always has code, so its cheapest form with code comes before all else.
    const source = isStart && (leads || !isLong) ? Number.MAX_VALUE : beyondRow(1 - VALUES.row, costs.source);
    const excerpt = isStart ? Number.MAX_VALUE : beyondRow(VALUES.excerpt, costs.excerpt);
    // The first function of a file pays for its heading.
    const listed = (value * VALUES.row) / (costs.row + (files.has(node.file) ? 0 : headingCost(node)));
    files.add(node.file);

    // Each offer is worth no more than the one it builds on, and follows it.
    const forms: Offer[] = [];
    if ((isLong || isStart) && node.relevance >= LEAST_RELEVANCE.excerpt) {
      const pick: Pick = { as: 'excerpt', node, chars: excerptChars };
      forms.push({ pick, cost: costs.excerpt, worth: Math.max(source, excerpt) });
    }
    if (mayBeWhole && node.relevance >= LEAST_RELEVANCE.source) {
      forms.push({ pick: { as: 'source', node }, cost: costs.source, worth: source });
    }
    const row = Math.max(listed, ...forms.map(({ worth }) => worth));
    const details = Math.min(row, (value * VALUES.details) / Math.max(1, costs.details));
    offers.push(
      { pick: { as: 'row', node }, cost: costs.row, worth: row },
      ...forms,
      ...declarationOffers(node, value, source),
      { pick: { as: 'details', node }, cost: costs.details, worth: details },
    );
  }
  return offers;
}

type Costs = Record<'row' | 'details' | 'source' | 'excerpt', number>;

function costsOf(
  node: ChainNode,
  ids: ReadonlySet<SymbolId>,
  names: ReadonlyMap<SymbolId, string>,
  excerptChars: number,
): Costs {
  const brief = toContextFunction(node, ids, true);
  const owner = ownerOf(node);
  const row = formatRow(brief, names, owner).length + 1;
  return {
    row,
    details: formatRow(toContextFunction(node, ids, false), names, owner).length + 1 - row,
    source: formatSource({ ...brief, source: node.source }, names, owner).length + 1,
    excerpt: formatSource({ ...brief, excerpt: node.source.slice(0, excerptChars) }, names, owner).length + 1,
  };
}

function headingCost(code: Declaration): number {
  return formatFileHeading(code.file, ownerOf(code)).length + HEADING_CHARS;
}

function declarationOffers(user: ChainNode, value: number, most: number): Offer[] {
  return [...user.state.map(({ variable }) => variable), ...user.declarations]
    .map((declaration) => declarationOffer(declaration, value * VALUES.usedDeclaration, user))
    .map((offer) => ({ ...offer, worth: Math.min(most, offer.worth) }));
}

function declarationOffer(declaration: Declaration, value: number, user?: ChainNode): Offer {
  const cost = formatDeclaration(declaration).length + 1;
  return { pick: { as: 'declaration', declaration, user }, cost, worth: value / (cost + CLUTTER_CHARS) };
}
