/** `1 file`, `1,200 files`. */
export function counted(amount: number, singular: string, plural = `${singular}s`): string {
  return `${grouped(amount)} ${amount === 1 ? singular : plural}`;
}

// `toLocaleString` would load ICU data, which costs more than a whole query.
export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `a, b and 3 more`. */
export function someOf(names: string[], limit: number): string {
  return names.slice(0, limit).join(', ') + (names.length > limit ? ` and ${grouped(names.length - limit)} more` : '');
}

/** `myList` for `my-list`. */
export function camelCase(text: string): string {
  return text.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** `my-list` for `MyList` or `myList`. */
export function kebabCase(text: string): string {
  return text.replace(/\B[A-Z]/g, '-$&').toLowerCase();
}

/** `MyList` for `my-list`, and `Page` for `+page`. */
export function pascalCase(text: string): string {
  return text.replace(/(?:^|[^\p{ID_Continue}$])[^\p{ID_Continue}$]*(.?)/gu, (_, letter: string) =>
    letter.toUpperCase(),
  );
}

/** A pattern that matches just `text`, with or without the `u` flag. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** Gives the line of each offset. Quick when they rise. */
export function lineFinder(text: string): (offset: number) => number {
  let [at, line] = [0, 1];
  return (offset) => {
    if (offset < at) [at, line] = [0, 1];
    for (; at < offset; at++) if (text[at] === '\n' || (text[at] === '\r' && text[at + 1] !== '\n')) line++;
    return line;
  };
}

/** One line as a Markdown code span, in which it cannot become a link, a mention or HTML. */
export function codeSpan(text: string, longest: number): string {
  const characters = Array.from(text);
  const line = characters.slice(0, longest).join('') + (characters.length > longest ? '…' : '');
  const ticks = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return ticks.length > 1 || line === '' ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}
