// The names that a framework imports by itself, which come from the place of a file.
import { isComponent } from '../../../model/extensions.ts';
import { escapeRegExp, kebabCase, pascalCase } from '../../../model/plain-text.ts';
import type { Layout } from '../layout.ts';
import type { ProjectState, TextEdit } from '../state.ts';
import { importedFile } from './targets.ts';

export interface UnwrittenImport {
  user: string;
  /** As `user` spells it, first at `start`. */
  word: string;
  start: number;
  file: string;
  isTag: boolean;
}

/** What `user` takes from the project's files without an import. `written` are the files that it does import. */
export function unwrittenImports(
  state: ProjectState,
  user: string,
  written: ReadonlySet<string | undefined>,
): UnwrittenImport[] {
  const found = new Map<string, UnwrittenImport>();
  const text = state.autoImports.isEmpty ? '' : (state.originals.get(user) ?? '');
  for (const { 1: tag, 2: name, index } of text.matchAll(/<([A-Za-z][\w-]*)|(?<![\w$./-])([A-Za-z_$][\w$]*)/g)) {
    const word = tag ?? name ?? '';
    const isTag = tag !== undefined && isComponent(user);
    if (found.has(`${isTag} ${word}`) || (isTag && /^[a-z\d]+$/.test(word))) continue;
    const file = providerOf(state.layout, user, word, isTag);
    if (file !== undefined && file !== user && !written.has(file))
      found.set(`${isTag} ${word}`, { user, word, start: index, file, isTag });
  }
  return [...found.values()];
}

export function providerOf(layout: Layout, user: string, word: string, isTag: boolean): string | undefined {
  const use = isTag ? { name: pascalCase(word), as: 'tag' as const } : { name: word, as: 'value' as const };
  const specifier = layout.autoImports.find(user, use)?.specifier;
  return specifier === undefined ? undefined : importedFile(layout, user, specifier);
}

/** Gives a component's tags the name that it has at `target`. None if it has no name there. */
export function renamedTags(
  state: ProjectState,
  planned: Layout,
  { user, word }: UnwrittenImport,
  newUser: string,
  target: string,
): TextEdit[] | undefined {
  const names = planned.autoImports.namesOf(newUser, target, 'default');
  const name = names.find((it) => it.startsWith('Lazy') === /^lazy/i.test(word));
  if (name === undefined) return undefined;
  const text = word.includes('-') && /.[A-Z]/.test(name) ? kebabCase(name) : name;
  const tags = (state.originals.get(user) ?? '').matchAll(new RegExp(`(?<=</?)${escapeRegExp(word)}(?=[\\s/>])`, 'g'));
  return Array.from(tags, ({ index }) => ({ file: user, start: index, end: index + word.length, text }));
}
