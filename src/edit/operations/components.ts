// What stands in the way of renaming a prop, or a name that a template may spell in another way.
import { componentsTaking, doubtsAboutProp } from '../../compiler/editing/components/props.ts';
import type { Family } from '../../compiler/editing/family.ts';
import type { Target } from '../../compiler/editing/targets.ts';
import type { Problem } from '../../model/edits.ts';
import { isComponent } from '../../model/extensions.ts';
import { escapeRegExp, kebabCase, lineFinder } from '../../model/plain-text.ts';
import { moduleId } from '../../model/symbols.ts';
import { describeUnread } from '../../usage/words.ts';
import type { Draft } from './draft.ts';

export function componentsWithProp(draft: Draft, family: Family): Target[] {
  return draft.state.translations.size > 0 ? componentsTaking(family, draft.imports) : [];
}

export function doubtsAboutProps(draft: Draft, family: Family, to: string): Problem[] {
  const components = componentsWithProp(draft, family);
  const isShared = components.length > 0 || family.exporters.length > 0;
  return [
    ...components.flatMap((it) => [
      ...doubtsAboutProp(family, it, to, draft.imports),
      ...hiddenGivers(draft, it, family.name),
    ]),
    ...(isShared ? inUnreadTemplates(draft, family.name, components.length > 0) : []),
  ];
}

/** Whatever loads a component from out of sight, as a router does a page, gives it its props. */
function hiddenGivers({ store, usage, imports }: Draft, { id, file }: Target, prop: string): Problem[] {
  const uses = [id, moduleId(file.path)].flatMap((it) => store.graph.symbol(it) ?? []).flatMap((it) => usage.of(it));
  const twins = imports.twinSets
    .flatMap(({ files }) => (files.includes(file.path) ? files : []))
    .filter((it) => it !== file.path);
  return [
    ...uses.map(({ file: path, line, reason }) => ({
      file: path,
      line,
      message: `${reason}, so it may be given "${prop}"`,
    })),
    ...twins.map((path) => ({
      file: path,
      line: 1,
      message: `one tag stands for both files, and this one may take "${prop}" too`,
    })),
  ];
}

function inUnreadTemplates({ usage }: Draft, name: string, isProp: boolean): Problem[] {
  const words = [kebabCase(name), name].filter((it) => isProp || it.includes('-'));
  const word = new RegExp(`(?<![\\w-])(?:${words.map(escapeRegExp).join('|')})(?![\\w-])`);
  return usage.unread.files.flatMap((file) => {
    const found = words.length > 0 && isComponent(file.path) ? word.exec(file.text) : null;
    const use = found && describeUnread(file, lineFinder(file.text)(found.index), `"${found[0]}"`);
    return use ? [{ file: use.file, line: use.line, message: use.reason }] : [];
  });
}
