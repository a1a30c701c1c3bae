// The names in a file's Angular templates, for whoever cannot follow them as code.
import { isComponent, isTemplate } from '../../../model/extensions.ts';
import type { NameMention } from '../../../model/mentions.ts';
import { WORD } from '../../../workspace/languages.ts';
import type { Translation } from '../translation.ts';

/** Undefined unless the file has such templates, and all were read. */
export function boundNames(path: string, translation: Translation | undefined): NameMention[] | undefined {
  if (!translation || isComponent(path) || translation.problems.length > 0) return undefined;
  const { original, code, segments } = translation;
  const found = new Map<string, NameMention>();
  /** A script is copied in order. Whatever lies before the end of the last copy is a template that is written again. */
  let copied = isTemplate(path) ? original.length + 1 : 0;
  for (const segment of segments) {
    if (segment.kind === 'copied' && segment.original.start === copied) {
      copied = segment.original.end;
      continue;
    }
    const written = original.slice(segment.original.start, segment.original.end);
    // A name that the parser gave no true place for is added after a dot.
    const text =
      segment.kind === 'added'
        ? code
            .slice(segment.start, segment.end)
            .match(/\.[\w$]+/g)
            ?.join()
        : written;
    for (const [name] of text?.matchAll(WORD) ?? []) {
      if (!found.has(name))
        found.set(name, { kind: 'binding', name, line: translation.lineAt(segment.original.start) });
    }
  }
  return [...found.values()];
}
