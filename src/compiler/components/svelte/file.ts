// A Svelte component, of version 4 or 5. https://svelte.dev/docs/svelte/svelte-files
import type { AST } from 'svelte/compiler';
import { WORD } from '../../../workspace/languages.ts';
import {
  languageOfScript,
  type Part,
  writeComponent,
  writeInOrder,
  writeRegistration,
  writeUseOfType,
} from '../markup.ts';
import { parser, reasonOf } from '../parsers.ts';
import type { Span } from '../translation.ts';
import type { Writer } from '../writer.ts';
import { spanOf, storeRewrites } from './nodes.ts';
import { readInstance } from './script.ts';
import { SvelteTemplate } from './template.ts';

/** How Svelte's preprocessing finds scripts and styles, which it does before anything is parsed. */
const BLOCK = /<!--[^]*?-->|(<(script|style)\b(?:"[^"]*"|'[^']*'|[^>"'])*>)([^]*?)<\/\2\s*>/g;
const LANG = /\blang=["']?([\w-]+)/;
const DESCRIBES_COMPONENT = /\b(?:type|interface)\s+(\$\$(?:Props|Events|Slots))\b/g;
const OTHER_TEMPLATE = /^<template\s+lang=["']?(?!html)(\w+)/m;

export function translateSvelte(out: Writer): void {
  const scripts = prepareBlocks(out);
  const root = parse(out);
  if (!root) {
    const parts = scripts.map((span) => ({ start: span.start, write: () => out.copy(span) }));
    return writeInOrder(out, [{ start: 0, write: () => writeComponent(out, { start: 0, end: 0 }, () => 0) }, ...parts]);
  }
  const instance = readInstance(out, root);
  const parts = [root.module, root.instance].flatMap((script): Part[] => {
    if (!script) return [];
    const rewrites = script === root.instance ? [...instance.rewrites, ...storeRewrites(out, script.content)] : [];
    return [{ start: script.start, write: () => out.copy(spanOf(script.content), rewrites) }];
  });
  const template = new SvelteTemplate(out);
  const shared = sharedSnippets(out, root);
  for (const snippet of shared) parts.push({ start: snippet.start, write: () => template.nodes([snippet]) });
  const markup = root.fragment.nodes.filter((node) => !shared.includes(node));
  const span = spanOfMarkup(markup, root);
  const body = (): void => {
    for (const [, name = ''] of out.text.matchAll(DESCRIBES_COMPONENT)) writeUseOfType(out, name);
    instance.writeProps();
    template.nodes(markup);
  };
  writeInOrder(out, [{ start: span.start, write: () => writeComponent(out, span, body, genericsOf(root)) }, ...parts]);
  writeRegistration(out);
}

/** Blanks what a preprocessor would have to translate, and gives the scripts that are left. */
function prepareBlocks(out: Writer): Span[] {
  const scripts: Span[] = [];
  out.text = out.text.replace(BLOCK, (whole, opening = '', tag = '', content = '', index: number) => {
    const [head, lang] = [String(opening), LANG.exec(String(opening))?.[1]];
    const span = { start: index + head.length, end: index + head.length + String(content).length };
    const isOwn = lang !== undefined || index === 0 || /[\r\n]/.test(out.text.charAt(index - 1));
    const language = tag === 'script' ? languageOfScript(lang) : undefined;
    if (tag === '' || !isOwn) return whole;
    if (language) {
      if (language !== 'js') out.language = 'ts';
      scripts.push(span);
      return whole;
    }
    if (tag === 'script') out.skip(index, `scripts in ${lang} are not supported`);
    return head + ' '.repeat(span.end - span.start) + whole.slice(span.end - index);
  });
  return scripts;
}

function parse(out: Writer): AST.Root | undefined {
  const other = OTHER_TEMPLATE.exec(out.text);
  if (other) return void out.skip(other.index, `templates in ${other[1]} are not supported`);
  try {
    return parser('svelte/compiler').parse(out.text, { modern: true });
  } catch (error) {
    const { position, message } = error as { position?: [number, number]; message?: string };
    return void out.skip(position?.[0] ?? 0, reasonOf(message));
  }
}

/** A script may use a snippet at the top of the markup, or export it. */
function sharedSnippets(out: Writer, { fragment, module, instance }: AST.Root): AST.Fragment['nodes'] {
  const words = new Set([module, instance].flatMap((it) => (it && out.text.slice(it.start, it.end).match(WORD)) ?? []));
  return fragment.nodes.filter((node) => node.type === 'SnippetBlock' && words.has(node.expression.name));
}

function spanOfMarkup(markup: AST.Fragment['nodes'], { instance }: AST.Root): Span {
  const nodes = markup.filter((node) => node.type !== 'Comment' && (node.type !== 'Text' || node.data.trim()));
  const start = nodes[0]?.start ?? instance?.start ?? 0;
  return { start, end: nodes.at(-1)?.end ?? start };
}

function genericsOf({ instance }: AST.Root): Span | undefined {
  const value = instance?.attributes.find(({ name }) => name === 'generics')?.value;
  return Array.isArray(value) ? value[0] : undefined;
}
