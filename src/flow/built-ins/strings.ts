// The string methods that code uses to derive one name from another, as in `router[method.toLowerCase()]`.
import { Mark } from '../core/sites.ts';
import type { Call } from '../core/sites.ts';
import type { Solver } from '../core/solver.ts';
import type { StringValue } from '../core/values.ts';
import { isSql } from '../rules/strings.ts';

const TRANSFORMS = new Map<string, (text: string) => string>([
  ['toLowerCase', (text) => text.toLowerCase()],
  ['toUpperCase', (text) => text.toUpperCase()],
  ['trim', (text) => text.trim()],
  ['toString', (text) => text],
]);

export function callStringMethod(s: Solver, { site, result }: Call, { text }: StringValue, name: string): void {
  if (!(name in String.prototype)) return;
  site.mark(Mark.BuiltIn);
  const transform = TRANSFORMS.get(name);
  if (transform) s.net.add(result, s.string(transform(text)));
  // Filling in a query's placeholders leaves its tables as they are.
  else if (name.startsWith('replace') && isSql(text)) s.net.add(result, s.string(text));
}
