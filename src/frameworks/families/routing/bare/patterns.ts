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
