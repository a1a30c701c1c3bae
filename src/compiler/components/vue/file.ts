// A Vue single-file component. https://vuejs.org/api/sfc-spec.html
import type { Program } from '@babel/types';
import type { AttributeNode, ElementNode } from '@vue/compiler-dom';
import { pascalCase } from '../../../model/plain-text.ts';
import {
  languageOfScript,
  type Part,
  spanOfName,
  writeComponent,
  writeInOrder,
  writeRegistration,
  writeStatement,
} from '../markup.ts';
import { parser } from '../parsers.ts';
import { parseProgram, spanOf } from '../scripts.ts';
import type { Span } from '../translation.ts';
import type { Rewrite, Writer } from '../writer.ts';
import { bindingsOf, defaultExportOf } from './bindings.ts';
import { Expressions } from './expressions.ts';
import { attributeOf, isElement, spanAt } from './nodes.ts';
import { VueTemplate } from './template.ts';

interface Script {
  block: ElementNode;
  span: Span;
  program: Program | undefined;
}

/** What the default export is called once the component has taken its place. */
const OPTIONS = '$options';
const BOUND_IN_STYLE = /(?<=\bv-bind\(\s*)(?:(?<=\(\s*)(['"])(.*?)\1|[\w$.]+)/g;
const RESOLVED_TAG = /(?<![\w$.])resolveComponent\((['"`])([A-Za-z][\w-]*)\1\)/g;
const ENTITIES = /(?:&(?:amp|lt|gt|quot|apos|#39);)+=*/g;
const CHARACTERS: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", '#39': "'" };

export function translateVue(out: Writer): void {
  const blocks = parser('@vue/compiler-dom')
    .parse(out.text, { parseMode: 'sfc', onError: ({ loc, message }) => out.skip(loc?.start.offset ?? 0, message) })
    .children.filter(isElement);
  const template = blocks.find(({ tag }) => tag === 'template');
  if (template) decodeEntities(out, spanAt(template));
  const scripts = readScripts(out, blocks);
  const setup = scripts.find(({ block }) => attributeOf(block, 'setup'));
  const plain = scripts.find((script) => script !== setup);
  const external = plain && attributeOf(plain.block, 'src')?.value;
  const options = plain?.program && defaultExportOf(plain.program);
  const hasOptions = external !== undefined || options !== undefined;
  const parts = scripts.map((script): Part => ({
    start: script.block.loc.start.offset,
    write: () =>
      out.copy(script.span, [
        ...(script === plain && options ? [namedOptions(out, options)] : []),
        ...resolvedTags(out, script.span),
      ]),
  }));
  if (external) {
    const write = (): unknown => out.add(`import ${OPTIONS} from ${JSON.stringify(external.content)};`);
    parts.push({ start: external.loc.start.offset, write });
  }
  // A script with a bracket left open would take in whatever follows it.
  if (scripts.some(({ program }) => !program)) return writeInOrder(out, parts);

  const bindings = bindingsOf(setup?.program, plain?.program, hasOptions);
  const expressions = new Expressions(out, bindings);
  const span = template ? spanAt(template) : { start: 0, end: 0 };
  const body = (): void => {
    if (template && isReadable(out, template)) new VueTemplate(out, bindings, expressions).children(template);
    for (const bound of blocks.filter(({ tag }) => tag === 'style').flatMap((style) => boundIn(out, style)))
      writeStatement(out, () => expressions.value(bound));
  };
  const generic = setup && valueSpan(out, attributeOf(setup.block, 'generic'));
  writeInOrder(out, [{ start: span.start, write: () => writeComponent(out, span, body, generic) }, ...parts]);
  writeRegistration(out, hasOptions ? (nameOfClass(options) ?? OPTIONS) : '');
}

function readScripts(out: Writer, blocks: ElementNode[]): Script[] {
  const readable = blocks.filter((block) => {
    if (block.tag !== 'script') return false;
    const lang = attributeOf(block, 'lang')?.value?.content;
    const language = languageOfScript(lang);
    if (!language) out.skip(block.loc.start.offset, `scripts in ${lang} are not supported`);
    else if (out.language === 'js' || language === 'tsx') out.language = language;
    return language !== undefined;
  });
  return readable.map((block) => {
    const span = spanAt({ loc: block.innerLoc ?? { start: block.loc.end, end: block.loc.end } });
    return { block, span, program: parseProgram(out, span) };
  });
}

function isReadable(out: Writer, template: ElementNode): boolean {
  const lang = attributeOf(template, 'lang')?.value?.content ?? 'html';
  const { start } = spanAt(template);
  if (attributeOf(template, 'src')) out.skip(start, 'a template in another file is not supported');
  else if (lang !== 'html') out.skip(start, `templates in ${lang} are not supported`);
  return lang === 'html';
}

type DefaultExport = NonNullable<ReturnType<typeof defaultExportOf>>;

function namedOptions(out: Writer, statement: DefaultExport): Rewrite {
  const { start: from, end } = spanOf(statement);
  // A class's decorators may come before the `export`.
  const keywords = /\bexport\s+default\b/.exec(out.text.slice(from, end));
  const start = from + (keywords?.index ?? 0);
  return {
    start,
    end: start + (keywords?.[0].length ?? 0),
    write: () => out.add(nameOfClass(statement) === undefined ? `const ${OPTIONS} =` : ''),
  };
}

/** `resolveComponent('my-list')` gives what the tag `<my-list>` would. */
function resolvedTags(out: Writer, { start, end }: Span): Rewrite[] {
  return Array.from(out.text.slice(start, end).matchAll(RESOLVED_TAG), ({ 0: call, 2: tag = '', index }) => {
    const span = { start: start + index, end: start + index + call.length };
    const name = spanOfName(out, tag, span.start + call.indexOf('('));
    return { ...span, write: () => out.name(pascalCase(tag), name).at(span.end) };
  });
}

function nameOfClass(statement: DefaultExport | undefined): string | undefined {
  return statement?.declaration.type === 'ClassDeclaration' ? statement.declaration.id?.name : undefined;
}

function valueSpan(out: Writer, attribute: AttributeNode | undefined): Span | undefined {
  if (!attribute?.value?.content) return undefined;
  const { start, end } = spanAt(attribute.value);
  return /['"]/.test(out.text.charAt(start)) ? { start: start + 1, end: end - 1 } : { start, end };
}

/** The expressions of `v-bind(…)`. */
function boundIn(out: Writer, style: ElementNode): Span[] {
  const { start, end } = spanAt(style);
  return Array.from(out.text.slice(start, end).matchAll(BOUND_IN_STYLE), ({ 0: whole, 1: quote = '', index }) => ({
    start: start + index + quote.length,
    end: start + index + whole.length - quote.length,
  }));
}

/** `a &amp;&amp; b` is `a && b`. Spaces keep every offset as it is. */
function decodeEntities(out: Writer, { start, end }: Span): void {
  const decoded = out.text
    .slice(start, end)
    .replace(ENTITIES, (run) =>
      run.replace(/&(#?\w+);/g, (_, name: string) => CHARACTERS[name] ?? '').padEnd(run.length),
    );
  out.text = out.text.slice(0, start) + decoded + out.text.slice(end);
}
