// Edits that move pieces of text which other edits change, as when a call is an argument of another.
import type { Span } from '../../components/translation.ts';
import type { TextEdit } from '../state.ts';

/** New text, or a piece of the file with the splices inside it made. */
export type Part = string | Span;

export interface Splice extends Span {
  parts: Part[];
}

/** Of two with the same span, the later one is the outer. */
export function editsOfSplices(file: string, text: string, splices: Splice[]): TextEdit[] {
  const sorted = splices.toReversed().sort((a, b) => a.start - b.start || b.end - a.end);
  const holds = (outer: Span, inner: Span): boolean =>
    inner.start === inner.end
      ? outer.start < inner.start && inner.end < outer.end
      : outer.start <= inner.start && inner.end <= outer.end;
  const outermost = (among: Splice[]): Splice[] =>
    among.filter((it, index) => !among.slice(0, index).some((other) => holds(other, it)));
  const render = (splice: Splice, among: Splice[]): string => {
    const others = among.filter((it) => it !== splice && holds(splice, it));
    return splice.parts.map((part) => (typeof part === 'string' ? part : copy(part, others))).join('');
  };
  const copy = (span: Span, among: Splice[]): string => {
    const inside = among.filter((it) => holds(span, it));
    let [result, at] = ['', span.start];
    for (const splice of outermost(inside)) {
      result += text.slice(at, splice.start) + render(splice, inside);
      at = splice.end;
    }
    return result + text.slice(at, span.end);
  };
  return outermost(sorted)
    .map((it) => ({ file, start: it.start, end: it.end, text: render(it, sorted) }))
    .filter((it) => it.text !== text.slice(it.start, it.end));
}
