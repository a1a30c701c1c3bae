// Which errors in a translation are the component's own.
import { frameworkOf } from '../../../model/extensions.ts';
import type { Problem } from '../../../model/edits.ts';
import { translationOf } from '../../components/translation.ts';
import { nameText } from '../../lower/syntax.ts';
import { Bindings } from '../bindings.ts';
import { roleOf } from '../roles.ts';
import { descendantsOf, problemOf, type Site, Sites } from '../sites.ts';
import type { LiveFile, ProjectState } from '../state.ts';
import { spansOfName } from '../written.ts';
import { componentFunction, inherits, isInTemplate, isTemplateRef, isVue, receiverOf } from './syntax.ts';

const NO_NAME = 2304;
/** A missing property, a wrong argument, and too few or too many. Other types in a template are the framework's business. */
const IN_TEMPLATES = new Set([2339, 2345, 2554, 2555]);
/** A parent assigns a prop and markup a bound variable, which the checker's order of statements does not show. */
const OF_SVELTE = new Set([2367, 2454, 7005, 7028, 7034]);
const USED_EARLY = 2448;
const AWAIT_IN_FUNCTION = new Set([1103, 1308]);

/** `none` is about code that the translation added. `unsure` may come from how a template is translated. */
export function standingInComponent(
  file: LiveFile,
  start: number,
  code: number,
  message: string,
): 'none' | 'unsure' | 'own' {
  const translation = translationOf(file.source);
  if (!translation) return 'own';
  if (translation.originalSpans({ start, end: start + 1 }).length === 0) return 'none';
  const framework = frameworkOf(file.path);
  const isInFunction = start > (componentFunction(file)?.pos ?? Infinity);
  if (AWAIT_IN_FUNCTION.has(code) && isInFunction && framework !== 'vue') return 'none';
  if (framework === 'svelte' && (OF_SVELTE.has(code) || (code === USED_EARLY && translation.original.includes('$:'))))
    return 'unsure';
  if (!isInTemplate(file, start)) return 'own';
  const before = file.source.text.slice(Math.max(0, start - 12), start);
  const isTag = /\$\$render\(\s*$/.test(before);
  // Vue finds global components, the members that plugins add, and props whose type is elsewhere.
  if (code === NO_NAME)
    return framework === 'vue' && (isTag || before.endsWith(' ?? ') || message.includes("'$")) ? 'unsure' : 'own';
  return IN_TEMPLATES.has(code) && !isTag && !/Ref(?:Impl)?\b/.test(message) ? 'own' : 'unsure';
}

/**
 * Vue takes a name that no script declares for something global, so the loss of a declaration is no error to it.
 * `move` gives the new offset of a word, unless it was rewritten.
 */
export function lostBindings(
  before: ProjectState,
  after: ProjectState,
  path: string,
  move: (offset: number) => number | undefined,
): Problem[] {
  const file = before.file(path);
  const template = isVue(file) ? componentFunction(file) : undefined;
  const names = [...new Set((template ? descendantsOf(template) : []).flatMap((node) => nameText(node) ?? []))].filter(
    (it) => /^[\w$]+$/.test(it),
  );
  if (names.length === 0) return [];
  const [old, now] = [before, after].map((state) => new Bindings(new Sites(state, names))) as [Bindings, Bindings];
  const { text } = after.file(path).source;
  const startOf = (site: Site): number | undefined => spansOfName(site.node)[0]?.start;
  const isBound = (site: Site): boolean =>
    now.meaningOf(site).some((key) => key !== site.key) ||
    after.autoImports.find(path, { name: site.name, as: 'tag' }) !== undefined ||
    (roleOf(site) === 'access' && (inherits(after.file(path)) || /\.\.\.\w+\(/.test(text)));
  return old.sites.inFile(path).flatMap((site) => {
    const isFree = roleOf(site) === 'lexical' || nameText(receiverOf(site)) === '$$self';
    const start = isFree && isInTemplate(file, site.node.end) ? startOf(site) : undefined;
    const moved = start === undefined ? undefined : move(start);
    const isOfScript = (key: string): boolean => {
      const declared = old.sites.withKey(key);
      return declared?.file === file && !isInTemplate(file, declared.node.end);
    };
    if (
      moved === undefined ||
      !old.meaningOf(site).some(isOfScript) ||
      (isTemplateRef(site) && text.includes('useTemplateRef'))
    )
      return [];
    const isKept = now.sites.inFile(path).some((it) => startOf(it) === moved && isBound(it));
    const line = after.translations.get(path)?.lineAt(moved) ?? 1;
    return isKept
      ? []
      : [{ ...problemOf(site, `the template uses "${site.name}", which would no longer be declared`), line }];
  });
}
