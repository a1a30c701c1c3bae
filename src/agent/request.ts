// Which requests the agent understands without a model.
import { resolve } from 'node:path';
import { deletionOf, extractionOf, moveOf } from '../model/edit-words.ts';
import type { Intent, PlanStep } from '../model/plans.ts';
import { statOrUndefined } from '../workspace/readings.ts';

export const UNDERSTOOD = [
  'functions that call X',
  'functions called by X',
  'find X',
  'all functions',
  'all classes',
  'rename X to Y',
  'move X to path',
  'change the signature of X to (b, a, c=1)',
  'inline X',
  'extract file:from-to as Y',
  'delete X',
  'remove unused code',
];

/** One word, or anything in quotes, as an id with spaces needs. */
const NAME = String.raw`("[^"]+"|'[^']+'|\x60[^\x60]+\x60|\S+)`;
const SYMBOL = `(?:(?:the )?(?:function|method|class|variable|type|interface) )?${NAME}`;
const ASK = '(?:(?:find|list|show|get) (?:me )?)?';
const FUNCTIONS = `${ASK}(?:all )?(?:the |which |what )?functions`;

/** Up to a comma that is not inside quotes or one level of brackets. */
const PARAMETER = /(?![\s,])(?:"[^"]*"|'[^']*'|\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}|<[^<>]*>|[^,])+/g;

type Reading = [pattern: string, intent: (symbol: string, second: string) => Intent | undefined];

const READINGS: Reading[] = [
  [
    `(?:${FUNCTIONS} (?:(?:that |which )?calls?|calling)|(?:who|what) calls|${ASK}callers of) ${SYMBOL}`,
    (symbol) => ({ kind: 'callers', symbol }),
  ],
  [
    `(?:${FUNCTIONS} (?:that )?(?:are )?called by|${ASK}callees of) ${SYMBOL}`,
    (symbol) => ({ kind: 'callees', symbol }),
  ],
  [`what does ${SYMBOL} call`, (symbol) => ({ kind: 'callees', symbol })],
  [`${ASK}all (?:the )?functions`, () => ({ kind: 'all', of: 'functions' })],
  [`${ASK}all (?:the )?classes`, () => ({ kind: 'all', of: 'classes' })],
  ['(?:remove|delete) (?:all )?(?:the )?(?:unused|dead) code', () => ({ kind: 'remove_unused' })],
  [`rename ${SYMBOL} (?:to|as|->) ${NAME}`, (symbol, to) => ({ kind: 'rename', symbol, to })],
  // "Move the login to settings" is a task, so the new place has to look like a path.
  [`move ${SYMBOL} (?:to|into|->) (?=\\S*[./])${NAME}`, (symbol, to) => refactoring({ op: 'move', symbol, to })],
  [
    String.raw`change (?:the )?signature of ${SYMBOL} to \((.*)\)`,
    (symbol, list) => refactoring({ op: 'signature', symbol, parameters: list.match(PARAMETER) ?? [] }),
  ],
  [`inline ${SYMBOL}`, (symbol) => refactoring({ op: 'inline', symbol })],
  [`extract ${NAME} (?:as|to|into) ${NAME}`, (lines, name) => refactoring(extractionOf(lines, name))],
  [`(?:delete|remove) ${SYMBOL}`, (symbol) => ({ kind: 'delete', symbol })],
  [`(?:find|where is) ${SYMBOL}`, (symbol) => ({ kind: 'find', symbol })],
];

const PATTERNS = READINGS.map(([pattern, intent]) => ({
  pattern: new RegExp(`^${pattern.replaceAll(' ', String.raw`\s+`)}$`, 'i'),
  intent,
}));

const QUESTION = /^(?:find|search|list|show|where|which|what|who|how|why|when|is|are|does|do)\b/i;
const CHANGE = new RegExp(
  `^(?:${`add append change convert create delete disable drop enable extract fix implement inline insert introduce make
   merge migrate modify move refactor remove rename replace rewrite simplify split switch update upgrade wrap write`
    .split(/\s+/)
    .join('|')})(?:\\s|$)`,
  'i',
);

/** With `hasModel`, whatever is not a question is a task for it. Without, only words that ask for a change are. */
export function parseRequest(query: string, hasModel = false): Intent {
  const text = query.trim();
  const bare = withoutEnding(text.replace(/^please\s+/i, ''));
  for (const { pattern, intent } of PATTERNS) {
    const match = pattern.exec(bare);
    const found = match && intent(unwrap(match[1] ?? ''), unwrap(match[2] ?? ''));
    if (found) return found;
  }
  if (CHANGE.test(bare) || (hasModel && !QUESTION.test(bare))) return { kind: 'free_form', task: text };
  return { kind: 'search', words: bare.replace(/^(?:find|search(?:\s+for)?)\s+(?=\S)/i, '') || text };
}

/** What was read as a symbol may be a file or a folder of the project. */
export function withPaths(root: string, intent: Intent): Intent {
  const at = (what: string): ReturnType<typeof statOrUndefined> => statOrUndefined(resolve(root, what));
  if (intent.kind === 'delete') {
    const step = deletionOf(intent.symbol, at(intent.symbol));
    return 'file' in step ? { kind: 'refactor', step } : intent;
  }
  if (intent.kind !== 'refactor' || intent.step.op !== 'move' || !('symbol' in intent.step)) return intent;
  const { symbol, to } = intent.step;
  return { kind: 'refactor', step: moveOf(symbol, to, at(symbol)) };
}

export function isQuestion({ kind }: Intent): boolean {
  return ['callers', 'callees', 'find', 'all', 'search'].includes(kind);
}

function refactoring(step: PlanStep | undefined): Intent | undefined {
  return step && { kind: 'refactor', step };
}

function withoutEnding(text: string): string {
  let end = text.length;
  while (end > 0 && /[.?!\s]/.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function unwrap(name: string): string {
  return name.replace(/^(["'`])(.+)\1$/s, '$2').replace(/(?<=[\p{ID_Continue}$])\(\)$/u, '');
}
