// Every byte that the CLI prints passes through here, so text from a user's code can never drive the terminal.

// oxlint-disable-next-line no-control-regex -- finding control characters is the point
const UNSAFE = /[\0-\x08\v\f\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)/g;
/** Those that `JSON.stringify` leaves as they are. */
const UNSAFE_IN_JSON = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const CONTROL_PICTURES = 0x2400;
const PIECE_LENGTH = 65_536;

// Styles travel as Unicode noncharacters, and become escape sequences only after the text has been made harmless.
const FIRST_MARK = 0xfdd0;
const MARKS = /[\ufdd0-\ufdd4]/g;
const ANSI_CODES = [0, 1, 2, 33, 36];

function hasColour(stream: NodeJS.WriteStream): boolean {
  return isTerminal(stream) && !process.env.NO_COLOR;
}

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && process.env.TERM !== 'dumb';
}

function styleOf(ansiCode: number): (text: string) => string {
  const [on, off] = [ansiCode, 0].map((code) => String.fromCharCode(FIRST_MARK + ANSI_CODES.indexOf(code)));
  return (text) => (text !== '' && hasColour(process.stdout) ? `${on}${text}${off}` : text);
}

/** Styles for stdout. They do not nest. */
export const style = { bold: styleOf(1), dim: styleOf(2), caution: styleOf(33), place: styleOf(36) };

export function visibleLength(text: string): number {
  return text.replace(MARKS, '').length;
}

/** Swaps each control character for one visible character, so lengths and budgets still hold. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : '\ufffd';
  });
}

export function oneLine(text: string): string {
  return text.replace(/\s*[\r\n\t]\s*/g, ' ');
}

export function writeText(stream: NodeJS.WriteStream, text: string): void {
  const safe = harmless(text);
  const toAnsi = (mark: string): string => `\x1b[${ANSI_CODES[mark.charCodeAt(0) - FIRST_MARK]}m`;
  stream.write(hasColour(stream) ? safe.replace(MARKS, toAnsi) : safe);
}

/** For stdout: indented on a terminal. */
export function jsonText(value: unknown): string {
  return safeJson(value, process.stdout.isTTY ? 2 : 0);
}

/** Control characters become JSON escapes, so the data is unchanged. */
function safeJson(value: unknown, indent = 0): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, undefined, indent).replace(UNSAFE_IN_JSON, escape);
}

/** The same data as `writeJson` prints, a little at a time, for an answer that may be too large for one string. */
export function* jsonPieces(answer: object): Generator<string> {
  let before = '{';
  for (const [name, value] of Object.entries(answer) as [string, unknown][]) {
    if (value === undefined) continue;
    yield `${before}${JSON.stringify(name)}:`;
    before = ',';
    yield* Array.isArray(value) ? listPieces(value) : [safeJson(value)];
  }
  yield '}\n';
}

/** An item is turned into text only once the pieces before it have been taken. */
function* listPieces(items: unknown[]): Generator<string> {
  let piece = '[';
  for (const [at, item] of items.entries()) {
    piece += `${at === 0 ? '' : ','}${safeJson(item)}`;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = '';
  }
  yield `${piece}]`;
}

/** For a file: harmless, and without styles. */
export function plainText(text: string): string {
  return harmless(text).replace(MARKS, '');
}

export function writeJson(value: unknown): void {
  process.stdout.write(`${jsonText(value)}\n`);
}

/** A reader such as `head` may leave early, which is no failure. Any other failed write is one. */
export function endQuietlyOnClosedPipe(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || error.code === 'EOF' || error.code === 'ECONNRESET') return;
    writeText(process.stderr, `error: Cannot write the answer: ${error.message}\n`);
    process.once('exit', () => (process.exitCode = 1));
  });
  process.stderr.on('error', () => undefined);
}
