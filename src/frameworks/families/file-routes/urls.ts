// From places among the files to URLs.
import { joinPaths } from '../routing/labels.ts';

/** The URL that segments such as `[id]`, `[[lang]]`, `[...rest]` and `[[...rest]]` stand for. A `(group)` has none. */
export function bracketUrl(place: string): string {
  return joinPaths(...place.split('/').filter((segment) => !/^\(.*\)$/.test(segment)))
    .replace(/\/\[\[\.\.\.[^\]]*\]\]/g, '{/*}')
    .replace(/\[\.\.\.[^\]]*\]/g, '*')
    .replace(/(\/?)\[\[([^\]]*)\]\](?=(.?))/g, (_, slash: string, name: string, next: string) =>
      next === '' || next === '/' ? `{${slash}:${name}}` : `${slash}{:${name}}`,
    )
    .replace(/\[([^\]]*)\]/g, ':$1');
}

/** Whether `place` is `outer`, or lies below it. */
export function isWithin(place: string, outer: string): boolean {
  return outer === '' || place === outer || place.startsWith(`${outer}/`);
}
