// The statements in procedural code: a function, a procedure, a trigger or a `DO` block. Every branch counts.
import { INNER_END, UNREADABLE } from './tokens.ts';

const OPENS =
  /^(select|perform|with|insert|replace|merge|update|delete|truncate|create|alter|drop|refresh|call|execute)$/;
const BRANCH = /^(begin|then|else|loop|do)$/;
const QUERY = /^(select|perform)$/;

/** A `DO` block runs its code. A definition does not. */
export function statementsRun(tokens: string[]): string[][] {
  if (/^do$/i.test(tokens[0] ?? '')) return statementsIn(tokens.slice(1));
  return [tokens.includes(INNER_END) ? tokens.slice(0, tokens.indexOf(INNER_END)) : tokens];
}

export function statementsIn(code: string[]): string[][] {
  const statements: string[][] = [];
  const words = code.map((token) => token.toLowerCase());
  let open: string | undefined;
  for (const [at, word] of words.entries()) {
    // A query may be the condition of an `IF` or the rows of a `FOR`, which no semicolon ends.
    const mayOpen = open === undefined || (QUERY.test(open) && BRANCH.test(words[at - 1] ?? ''));
    if (word === INNER_END) open = undefined;
    else if (mayOpen && OPENS.test(word) && (word !== 'replace' || words[at + 1] !== '(')) {
      open = word;
      statements.push([word === 'perform' ? 'select' : word]);
      // Here `SELECT … INTO` fills a variable.
    } else if (open) statements.at(-1)?.push(word === 'into' && QUERY.test(open) ? ',' : (code[at] ?? ''));
  }
  return statements.map((tokens) => (tokens[0] === 'execute' ? [UNREADABLE] : tokens));
}
