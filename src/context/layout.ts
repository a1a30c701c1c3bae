// Turns picks into what is on the page, so that no line of code is there twice.
import type { Chain, ChainNode, Declaration } from '../model/chains.ts';
import { excerptOf } from './excerpt.ts';
import { holds, type Pick } from './select.ts';

interface Layout {
  /** Most relevant first, each with its code. A row has none. */
  functions: Map<ChainNode, { source?: string; excerpt?: string }>;
  declarations: Declaration[];
  /** The most relevant function, or the one whose code shows it. */
  start: ChainNode | undefined;
  /** The functions that are nowhere on the page. */
  left: ChainNode[];
}

export function layOut(chain: Chain, picks: Pick[]): Layout {
  const forms = new Map(
    picks.flatMap((pick) => (pick.as === 'declaration' || pick.as === 'details' ? [] : [[pick.node, pick] as const])),
  );
  const whole = chain.nodes.filter((node) => forms.get(node)?.as === 'source');
  const holderOf = (inner: Declaration): ChainNode | undefined => whole.find((outer) => holds(outer, inner));
  const apart = chain.nodes.filter((node) => !holderOf(node));
  const declarations = picks.flatMap((pick) =>
    pick.as === 'declaration' && !holderOf(pick.declaration) ? [pick.declaration] : [],
  );

  const printed = new PrintedLines([...whole, ...declarations]);
  const excerpts = new Map<ChainNode, string>();
  // Inner functions first: the excerpt of the one around them leaves their lines out.
  for (const node of apart.toSorted((a, b) => a.source.length - b.source.length)) {
    const form = forms.get(node);
    if (form?.as !== 'excerpt') continue;
    const { text, lines } = excerptOf(node, form.chars, (line) => printed.has(node.file, line));
    excerpts.set(node, text);
    printed.add(node.file, lines);
  }

  const functions: Layout['functions'] = new Map();
  const left: ChainNode[] = [];
  for (const node of apart) {
    const excerpt = excerpts.get(node);
    if (whole.includes(node)) functions.set(node, { source: node.source });
    else if (excerpt !== undefined) functions.set(node, { excerpt });
    else if (isInExcerpt(node, [...excerpts.keys()], printed)) continue;
    else if (forms.has(node)) functions.set(node, {});
    else left.push(node);
  }
  const [first] = chain.nodes;
  const start = [...functions.keys()].find((node) => first && holds(node, first) && whole.includes(node));
  return { functions, declarations, start: start ?? functions.keys().next().value, left };
}

function isInExcerpt(node: ChainNode, excerpted: ChainNode[], printed: PrintedLines): boolean {
  return excerpted.some((outer) => holds(outer, node)) && linesOf(node).every((line) => printed.has(node.file, line));
}

function linesOf({ startLine, endLine }: Declaration): number[] {
  return Array.from({ length: endLine - startLine + 1 }, (_, at) => startLine + at);
}

class PrintedLines {
  readonly #byFile = new Map<string, Set<number>>();

  constructor(whole: Declaration[]) {
    for (const code of whole) this.add(code.file, linesOf(code));
  }

  add(file: string, lines: Iterable<number>): void {
    this.#byFile.set(file, new Set([...(this.#byFile.get(file) ?? []), ...lines]));
  }

  has(file: string, line: number): boolean {
    return this.#byFile.get(file)?.has(line) ?? false;
  }
}
