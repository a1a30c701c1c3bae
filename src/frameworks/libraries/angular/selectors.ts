// The selectors of components and directives. https://angular.dev/guide/components/selectors

/** An element of a template, with the constant texts of its attributes and bindings. */
export interface Element {
  tag: string;
  attributes: ReadonlyMap<string, string[]>;
}

export type Selector = (element: Element) => boolean;

const COMMA = /,(?![^([]*[)\]])/;
const NEGATION = /:not\(([^)]*)\)/g;
const PART = /\[([^\]=]+)(?:=["']?([^\]"']*)["']?)?\]|([.#]?)([\w-]+)/g;

export function parseSelector(text: string): Selector {
  const alternatives = text.split(COMMA).map((alternative): Selector => {
    const excluded = Array.from(alternative.matchAll(NEGATION), ([, inner = '']) => parseSelector(inner));
    const parts = Array.from(alternative.replace(NEGATION, '').matchAll(PART), parsePart);
    return (element) => parts.length > 0 && parts.every((it) => it(element)) && !excluded.some((it) => it(element));
  });
  return (element) => alternatives.some((matches) => matches(element));
}

/** An element can match only if one of these is among its `namesOf`. */
export function namesIn(selector: string): string[] {
  return selector.split(COMMA).flatMap((alternative) => {
    const parts = [...alternative.replace(NEGATION, '').matchAll(PART)];
    // The tag comes first, and is mostly a common one where an attribute follows.
    const [, attribute, , , name] = parts.findLast(([, it]) => it !== undefined) ?? parts[0] ?? [];
    return attribute === undefined ? (name ?? []) : `[${attributeName(attribute)}]`;
  });
}

export function namesOf({ tag, attributes }: Element): string[] {
  return [tag, ...Array.from(attributes.keys(), (name) => `[${name}]`)];
}

function attributeName(written: string): string {
  return written.replaceAll('\\', '').trim();
}

/** An element's classes are not kept, so a part that asks for one matches nothing. */
function parsePart([, attribute, value, sign, name]: RegExpExecArray): Selector {
  if (attribute === undefined) return ({ tag }) => !sign && tag === name;
  const key = attributeName(attribute);
  return ({ attributes }) => (value ? attributes.get(key)?.includes(value) === true : attributes.has(key));
}
