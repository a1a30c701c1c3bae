// The fenced blocks of a page. What follows a fence's language says how to run it, and is not rendered:
//
//   file=PATH      the block is that file of the project or, as a diff, an edit to it
//   exit=5         the last command's exit code
//   model          it asks a model
//   skip="reason"  it cannot be run here
//
// Unmarked, `sh` and `console` are commands, `ts` is a program, `js` is source to index, `json` is settings, and `text` is prose.
const FENCED = /^( *)(`{3,})(\w*)(.*)\n([^]*?)^\1\2$/dgm;
const MARKER = /([\w-]+)(?:=(?:"([^"]*)"|(\S+)))?/g;
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;

export function blocksOf(text) {
  return [...text.matchAll(FENCED)].map((match) => ({
    language: match[3],
    markers: Object.fromEntries(
      [...match[4].matchAll(MARKER)].map(([, key, quoted, bare]) => [key, quoted ?? bare ?? true]),
    ),
    body: match[5],
    span: match.indices[5],
    line: text.slice(0, match.index).split('\n').length,
  }));
}

export function withoutBlocks(text) {
  return text.replace(FENCED, '');
}

/** The commands of an `sh` or `console` block. Only the latter has the `output` that each should print. */
export function commandsOf({ language, body }) {
  if (language === 'console') {
    const [before, ...parts] = body.split(/^\$ /m);
    if (before !== '') throw new Error('A console block starts with "$ ".');
    return parts.map((part) => {
      const [line, ...output] = part.split('\n');
      return { line, words: wordsOf(line), output: output.join('\n') };
    });
  }
  const lines = body.replaceAll('\\\n', ' ').split('\n');
  return lines.map((line) => ({ line, words: wordsOf(line) })).filter(({ words }) => words.length > 0);
}

function wordsOf(line) {
  const words = line.match(WORD) ?? [];
  const comment = words.findIndex((word) => word.startsWith('#'));
  return words.slice(0, comment < 0 ? undefined : comment).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** A line of `…` stands for any lines, and `…` within a line for any text in it. */
export function isAbridgementOf(shown, printed) {
  const escape = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const lines = tidy(shown).split('\n');
  const patterns = lines.map((line) =>
    line.trim() === '…' ? '(?:.*\\n)*' : `${line.split('…').map(escape).join('.*')}\\n`,
  );
  return new RegExp(`^${patterns.join('')}$`).test(`${tidy(printed)}\n`);
}

/** The formatter would strip the spaces at the ends of lines. */
export function tidy(output) {
  return output.replace(/[ \r]+$/gm, '').trimEnd();
}
