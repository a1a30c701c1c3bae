const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\*[^]*?\*\/|\/\/.*/g;

export function replaceWords(text: string, replace: (word: string) => string): string {
  return text.replace(WORD, replace);
}

export function wordsOf(text: string): Set<string> {
  return new Set(text.match(WORD));
}

/** The name that code uses for a qualified one: `save` for `Repository.save`. */
export function lastWord(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1).replace(/^(?:[gs]et |#)/, '');
}

export function withoutComments(code: string): string {
  return code.replace(STRING_OR_COMMENT, (found) => (found.startsWith('/') ? '' : found));
}

/** Without what a formatter may change. It is for comparing, and no longer parses. */
export function plainCode(code: string): string {
  return withoutComments(code)
    .replace(/[\s;,'"`]+/g, '')
    .replace(/(?<=^|[:<(=[])[|&]/g, '');
}

/** What the first `if` on a line tests, for comparing. It holds no string, since one may be a key. */
export function conditionIn(line: string): string {
  const code = line.replace(STRING_OR_COMMENT, '');
  const rest = /\bif\s*\((.*)/.exec(code)?.[1] ?? '';
  let depth = 1;
  const end = rest.split('').findIndex((it) => (depth += Number(it === '(') - Number(it === ')')) === 0);
  return plainCode(end < 0 ? rest : rest.slice(0, end));
}
