// Vue hands an attribute that a component does not declare to the component at its root.
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { frameworkOf } from '../../../model/extensions.ts';
import { originalText } from '../../components/translation.ts';
import type { Family, ImportGraph } from '../family.ts';
import { problemOf } from '../sites.ts';
import { type LiveFile, problemAt, type ProjectState } from '../state.ts';
import type { Target } from '../targets.ts';
import { spanInFile } from '../written.ts';
import { componentOfTag } from './meanings.ts';
import { childrenOf, componentFunction, elementOfAttribute, elementsIn, isSpread, isVue } from './syntax.ts';

/** Any tag but those that render their child in their own place. */
const OPENS_ELEMENT = /<(?!template\b|[Tt]ransition\b|Keep|keep-|Suspense)[a-zA-Z]/;
const IN_LATER_BRANCH = /^<(?:"[^"]*"|[^>"])*\sv-else/;
const OPENS_LATER_BRANCH = /\sv-else(?:"[^"]*"|[^>"])*>\s*$/;

export function passedThrough(family: Family, { file, entry }: Target, to: string, imports: ImportGraph): Problem[] {
  const { sites, components } = family.bindings;
  const { state } = sites;
  const users = isVue(file) ? imports.dependentsOf([file.path]).filter((path) => frameworkOf(path) === 'vue') : [];
  const wrappers = new Set(users.filter((path) => path !== file.path && rootsOf(state, path).has(file.path)));
  const passes = (path: string | undefined, name: string): boolean =>
    path !== undefined && wrappers.has(path) && components.prop(path, name).keys.length === 0;
  const named = (wrappers.size > 0 ? [...family.strangers, ...sites.named(to)] : []).flatMap((site) => {
    const element = elementOfAttribute(site);
    const child = element && componentOfTag(state, site.file, element.tag);
    const message = `${child} does not declare "${site.name}", and may pass it on to ${entry.name}`;
    return passes(child, site.name) ? [problemOf(site, message)] : [];
  });
  const parents = new Set([...wrappers].flatMap((path) => imports.importersOf(path)));
  const spread = [...parents]
    .map((path) => state.file(path))
    .flatMap((parent) =>
      elementsIn(parent)
        .filter(
          ({ tag, attributes }) =>
            childrenOf(attributes).some(isSpread) && passes(componentOfTag(state, parent, tag), family.name),
        )
        .map(({ tag }) => problemAt(parent, tag, `these attributes may be passed on to ${entry.name}`)),
    );
  return [...named, ...spread];
}

/** The file, the components that may be its outermost element, and theirs. */
function rootsOf(state: ProjectState, start: string): Set<string> {
  const paths = new Set([start]);
  for (const path of paths) {
    const file = state.file(path);
    for (const { tag } of elementsIn(file).filter((it) => mayBeRoot(file, it.tag.parent.parent))) {
      paths.add(componentOfTag(state, file, tag) ?? path);
    }
  }
  return paths;
}

function mayBeRoot(file: LiveFile, render: ts.Node): boolean {
  const template = isVue(file) && componentFunction(file);
  if (!template) return false;
  const [text, { start }] = [originalText(file.source), spanInFile(render)];
  const before = text.slice(spanInFile(template).start, start).replace(/<!--[^]*?-->/g, '');
  return !OPENS_ELEMENT.test(before) || IN_LATER_BRANCH.test(text.slice(start)) || OPENS_LATER_BRANCH.test(before);
}
