// JSON as people write it, with comments and trailing commas: settings, plans and answers.
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import { ChainMapError, type ErrorCode } from '../model/errors.ts';
import { lineFinder } from '../model/plain-text.ts';
import { JSON_TOO_DEEP, MAX_JSON_NESTING } from './nesting.ts';

export type JsonLocation = (string | number)[];

export interface JsonDocument {
  /** Undefined if the text holds only space and comments. */
  value: unknown;
  /** The line of the value there. For a missing key, that of the object that lacks it. */
  lineOf: (at: JsonLocation) => number;
}

const LISTED_REPEATS = 20;
const QUOTED_CHARACTERS = 40;

/** Each line of an error starts with `name` and the line at fault. */
export function parseJsonDocument(text: string, name: string, code: ErrorCode): JsonDocument {
  const lineAt = lineFinder(text);
  const at = (offset: number, problem: string): string => `${name}:${lineAt(offset)}: ${problem}`;
  limitDepth(text, (offset) => new ChainMapError(code, at(offset, `${JSON_TOO_DEEP}.`)));

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) throw new ChainMapError(code, at(error.offset, describeSyntaxError(text, error)));
  if (!tree) return { value: undefined, lineOf: () => 1 };

  const repeats = repeatedKeys(tree).slice(0, LISTED_REPEATS);
  const lines = repeats.map(({ offset, value }) => at(offset, `${JSON.stringify(value)} is set twice.`));
  if (lines.length > 0) throw new ChainMapError(code, lines.join('\n'));
  const offsetOf = (steps: JsonLocation): number =>
    findNodeAtLocation(tree, steps)?.offset ?? offsetOf(steps.slice(0, -1));
  return { value: getNodeValue(tree), lineOf: (steps) => lineAt(offsetOf(steps)) };
}

/** Such as `rules[0].name`. */
export function nameOfLocation(at: JsonLocation): string {
  return at
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('')
    .replace(/^\./, '');
}

function limitDepth(text: string, tooDeep: (offset: number) => Error): void {
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > MAX_JSON_NESTING) throw tooDeep(offset);
  };
  const leave = (): void => void depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

function describeSyntaxError(text: string, { error, offset, length }: ParseError): string {
  if (/^<{7} /m.test(text)) return 'has an unresolved merge conflict.';
  const what = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const found = text.slice(offset, offset + Math.min(length, QUOTED_CHARACTERS));
  return `not valid JSON: ${what} at ${found ? JSON.stringify(found) : 'the end of the file'}.${adviceOn(what, found)}`;
}

/** For the slips that are hard to see, or that another format allows. */
function adviceOn(what: string, found: string): string {
  if (what.includes('escape') || what.includes('unicode')) return String.raw` Write a backslash as \\, or use /.`;
  if (what !== 'invalid symbol') return '';
  const invisible = /^[\p{Z}\p{C}]/u.exec(found)?.[0].codePointAt(0);
  if (invisible !== undefined) {
    return ` Remove the invisible character U+${invisible.toString(16).toUpperCase().padStart(4, '0')}.`;
  }
  if (found.startsWith('#')) return ' A comment starts with //.';
  if (found.startsWith('```')) return ' Remove the Markdown fence.';
  if (/^(?:NaN|Infinity|undefined|True|False|None)$/.test(found)) return ' JSON has no such value.';
  return ' Put keys and text in straight double quotes.';
}

/** JSON keeps only the last of two equal keys, which would drop the first without a word. */
function repeatedKeys({ type, children = [] }: Node): Node[] {
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const first = new Map(keys.toReversed().map((key): [unknown, Node] => [key.value, key]));
  return [...keys.filter((key) => first.get(key.value) !== key), ...children.flatMap(repeatedKeys)];
}
