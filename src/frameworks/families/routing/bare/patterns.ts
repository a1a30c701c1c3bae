// Regular expressions that a handler tests the path with.

const PARAMETER = /^(?:\((?:\?<(\w+)>)?[^()|]*[+*}]\)|(?:\[[^\]]+\]|\\[dw])\+)$/;
/** Stands for the slash in `[^/]`, which parts no segments. */
const IN_CLASS = '\u0001';

/** `/users/:param` for `/^\/users\/(\d+)$/`. Undefined unless each segment is plain text or one parameter. */
export function pathOfPattern(literal: string): string | undefined {
  const [, body, end] = /^\/\^(\\\/.*?)(?:\\\/\?)?(\$?)\/\w*$/.exec(literal) ?? [];
  if (body === undefined) return undefined;
  const segments = body
    .replaceAll(/\[[^\]]*\]/g, (set) => set.replaceAll(/\\?\//g, IN_CLASS))
    .split('\\/')
    .map((segment) => {
      if (/^(?:[\w~@-]|\\[.-])*$/.test(segment)) return segment.replaceAll('\\', '');
      if (/^\(?\.[+*]\)?$/.test(segment)) return '*';
      const found = PARAMETER.exec(segment);
      return found ? `:${found[1] ?? 'param'}` : undefined;
    });
  const path = segments.includes(undefined) ? undefined : segments.join('/');
  return path?.endsWith('/') && !end ? `${path}*` : path;
}

/** A path that takes in all that the expression does: its own, or else its plain start and a `*`. */
export function pathAround(literal: string): string {
  const source = literal.slice(1, literal.lastIndexOf('/'));
  const own = source.endsWith('$') ? pathOfPattern(literal) : undefined;
  if (own !== undefined) return own;
  const hasAlternatives = source.replaceAll(/\\.|\([^()]*\)/g, '').includes('|');
  const [, start = '/'] = (!hasAlternatives && /^\^(\\\/(?:(?:\\[/.-]|[\w~@-])(?![?*{]))*)/.exec(source)) || [];
  return `${start.replaceAll('\\', '')}*`;
}
