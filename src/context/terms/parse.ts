import { ChainMapError } from '../../model/errors.ts';
import { escapeRegExp } from '../../model/plain-text.ts';
import { oneLine } from '../text.ts';

export interface Term {
  /** As the caller wrote it. */
  text: string;
  /** For one line at a time. */
  regex: RegExp;
  isPattern: boolean;
}

const MOST_TERMS = 40;
const LONGEST_TERM = 1000;
/** Few flags are taken, so that a path such as `/api/sums` stays text. */
const PATTERN = /^\/(.+)\/(i|g|gi|ig)?$/s;
const GREP_SYNTAX = /\w\\?\|\w|\.[*+]|\\[bswd.(]/;
const POSIX_CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  alnum: 'a-zA-Z0-9',
  digit: '0-9',
  xdigit: '0-9a-fA-F',
  lower: 'a-z',
  upper: 'A-Z',
  space: '\\s',
  blank: ' \\t',
  punct: '!-/:-@[-`{-~',
};

/** Throws for a list that cannot be searched, so it also serves as the check before an index is paid for. */
export function parseTerms(terms: string[]): Term[] {
  if (!Array.isArray(terms) || terms.some((term) => typeof term !== 'string' || term.trim() === '')) {
    throw new ChainMapError('invalid_argument', 'The terms must be a list of texts that are not empty.');
  }
  // As for grep, each line of a term is a term.
  const texts = [...new Set(terms.flatMap((term) => term.split(/[\r\n]+/)).filter((term) => term.trim() !== ''))];
  if (texts.length > MOST_TERMS || texts.some((text) => text.length > LONGEST_TERM)) {
    throw new ChainMapError(
      'invalid_argument',
      `Give at most ${MOST_TERMS} terms, of ${LONGEST_TERM} characters each.`,
    );
  }
  return texts.map(parseTerm);
}

function parseTerm(text: string): Term {
  const [, source, flags = ''] = PATTERN.exec(text) ?? [];
  if (source === undefined) return literal(text);
  try {
    return pattern(text, source, flags);
  } catch (cause) {
    const reason = (cause as Error).message.replace(/^.*: /s, '');
    const message = `The term ${oneLine(text, 80)} is not a valid pattern: ${reason}. Without its slashes, it is plain text.`;
    throw new ChainMapError('invalid_argument', message, { cause });
  }
}

/** Smart case: a capital letter makes case matter. */
export function literal(text: string, written = text): Term {
  return { text: written, regex: new RegExp(escapeRegExp(text), /\p{Lu}/u.test(text) ? '' : 'i'), isPattern: false };
}

function pattern(text: string, written: string, flags: string): Term {
  const source = written
    .replace(
      /\[:(\w+):\]/g,
      (whole, name: string) => (Object.hasOwn(POSIX_CLASSES, name) && POSIX_CLASSES[name]) || whole,
    )
    // It changes no line's verdict, and makes the search of a long line quadratic.
    .replace(/^\.\*\??(?=[^?*+{])/, '');
  const hasCapital = /\p{Lu}|\[:upper:\]/u.test(written.replace(/\\[pP]\{[^}]*\}|\\./g, '')) || /\\p\{Lu/.test(source);
  const allFlags = (flags.includes('i') || !hasCapital ? 'i' : '') + (/\\[pP]\{|\\u\{/.test(source) ? 'u' : '');
  const regex = new RegExp(source, allFlags);
  // `/api/[id]/` may as well be a path.
  const isPath = /^\/[\w[(].*\/.*\/$/.test(text) && /[[(]/.test(text);
  return { text, regex: isPath ? new RegExp(`${source}|${escapeRegExp(text)}`, allFlags) : regex, isPattern: true };
}

/** What else a term that occurs nowhere may have meant: a pattern for grep, or a name in backticks or with `()`. */
export function secondReading({ text, isPattern }: Term): Term | undefined {
  const bare = /^(?:`(.+?)(?:\(\))?`|(.+)\(\))$/.exec(text);
  if (bare) return literal(bare[1] ?? bare[2] ?? text, text);
  if (isPattern ? !text.includes('\\|') : !GREP_SYNTAX.test(text)) return undefined;
  const [, source = text, flags = ''] = PATTERN.exec(text) ?? [];
  try {
    return pattern(text, source.replaceAll('\\|', '|'), flags);
  } catch {
    return undefined;
  }
}
