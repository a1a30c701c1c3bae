// A prop is read through its component alone, so most untyped values cannot hold it.
import { isComponent } from '../../../model/extensions.ts';
import { originalText } from '../../components/translation.ts';
import type { Family, ImportGraph } from '../family.ts';
import type { Site } from '../sites.ts';
import { isExposed } from './meanings.ts';
import { elementOfAttribute, inherits, optionsOf, receiverOf } from './syntax.ts';

const TAKES_INSTANCE = /\sbind:this\b|\s:?ref\s*=/;
const IS_INSTANCE = /\$(?:parent|root|refs|children)\b/;

/** The component, if the family is a prop of it and is otherwise written only as its attribute. */
export function componentOwning({ sites, bindings, name, has }: Family): string | undefined {
  const [path, ...others] = new Set(sites.filter((site) => !elementOfAttribute(site)).map(({ file }) => file.path));
  if (path === undefined || others.length > 0 || !isComponent(path)) return undefined;
  const prop = bindings.components.prop(path, name);
  return prop.keys.some(has) && !prop.sites.some(isExposed) ? path : undefined;
}

/** Those of the sites that may be on the component's instance, or on the props that its options are given. */
export function nearInstance(component: string, sites: Site[], imports: ImportGraph): Site[] {
  const parents = new Set(imports.importersOf(component));
  return sites.filter((site) => {
    const { file } = site;
    if (file.path === component) return optionsOf(file) !== undefined;
    const receiver = receiverOf(site)?.getText() ?? '';
    const refs = parents.has(file.path) ? originalText(file.source).split(TAKES_INSTANCE).slice(1) : [];
    const words = new Set(receiver.match(/[\w$]+/g));
    const isBound =
      refs.some((rest) => words.has(/[\w$]+/.exec(rest)?.[0] ?? '')) || (refs.length > 0 && /\.value\b/.test(receiver));
    const mayInherit = /^(?:this|\$\$self)$/.test(receiver) && inherits(file);
    return isBound || mayInherit || IS_INSTANCE.test(receiver);
  });
}
