import { grouped } from '../../model/plain-text.ts';
import { box, button, type Child, element } from './dom.ts';

const LISTED_AT_FIRST = 8;
const LISTED_LATER = 200;

/** A function makes its element only when it is shown, which keeps a list of thousands quick. */
export type Value = Child | (() => Child);
export type Fact = [name: string, values: Value[]];

/** Leaves out the facts that have no value. */
export function facts(...rows: Fact[]): HTMLElement {
  const cells = rows
    .filter(([, values]) => values.length > 0)
    .flatMap(([name, values]) => [element('dt', {}, name), element('dd', {}, ...someOf(values))]);
  return element('dl', { className: 'facts' }, ...cells);
}

/** The first few, and a button for more. */
export function someOf(values: Value[], count = LISTED_AT_FIRST): HTMLElement[] {
  // One more takes the same room as the button.
  const shown = values.length <= count + 1 ? values : values.slice(0, count);
  const items = shown.map((value) => box('item', typeof value === 'function' ? value() : value));
  if (shown.length === values.length) return items;
  const showRest = (): void => {
    const rest = someOf(values.slice(count), LISTED_LATER);
    more.replaceWith(...rest);
    rest[0]?.querySelector('a')?.focus();
  };
  const more = button(`and ${grouped(values.length - count)} more`, showRest, { className: 'plain' });
  return [...items, more];
}
