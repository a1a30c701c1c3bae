// The code that every kind of template becomes. translation.ts lists the names that it uses.
import type { Language, Span } from './translation.ts';
import type { Writer } from './writer.ts';

type Write = () => unknown;

export interface Prop {
  /** None for a spread. */
  key?: { name: string; span: Span } | undefined;
  /** A constant, or what writes an expression. */
  value: string | Write;
}

/** A script, or a template. */
export interface Part {
  start: number;
  write: Write;
}

/** What an action or a reference to an element is given. */
export const HOST_NODE = 'document.body';

/** The props that make a host element do something. */
const ACTS = /^(?:on|formaction$)/i;
const ONLY_SHOWN = /^(?:class|style|d)$/;

/** Symbols come in the order of the code, which has to be that of the file. */
export function writeInOrder(out: Writer, parts: Part[]): void {
  for (const { start, write } of parts.toSorted((a, b) => a.start - b.start)) {
    out.at(start).add('\n');
    write();
    out.add('\n');
  }
}

/** The default export. `typeParameters` are written without their brackets. */
export function writeComponent(out: Writer, span: Span, body: Write, typeParameters?: Span): void {
  out.at(span.start).add('export default function');
  if (typeParameters && out.language !== 'js') out.add('<').copy(typeParameters).add('>');
  out.at(span.start).add('($props) {\n$$props = $props;\n');
  body();
  out.at(span.end).add('return $$self;\n}');
}

/** Tells the rules about the file's component. `options` is the name of an object that describes it. */
export function writeRegistration(out: Writer, options = ''): void {
  out.at(0).add(`$$component($$props, $$self, ${options});\n`);
}

/** For a type that the framework's tools look for by its name. */
export function writeUseOfType(out: Writer, name: string): void {
  if (out.language !== 'js') out.add(`$props as ${name};\n`);
}

export function writeStatement(out: Writer, expression: Write): void {
  out.add('(');
  expression();
  out.add(');\n');
}

/** An element that does nothing leaves only its expressions. */
export function writeHostElement(out: Writer, tag: string, start: number, props: Prop[]): void {
  if (tag === 'form' || props.some(({ key }) => !key || ACTS.test(key.name))) {
    writeRender(out, start, () => out.add(JSON.stringify(tag)), props);
    out.add(';\n');
    return;
  }
  for (const { value } of props) if (typeof value !== 'string') writeStatement(out, value);
}

/** In what `inside` writes, `$$child` is the component's instance. */
export function writeChild(out: Writer, start: number, tag: Write, props: Prop[], inside: Write): void {
  out.at(start).add('{ const $$child =');
  writeRender(out, start, tag, props);
  out.add(';\n');
  inside();
  out.add('}\n');
}

/** A slot's props are left on the instance, so that no parent's markup seems to be called for another's. */
export function writeSlot(out: Writer, name: string, props: Prop[]): void {
  if (props.length === 0) return;
  out.add(`$$self[${slotKey(name)}] = `);
  writeProps(out, props);
  out.add(';\n');
}

/** The props that the nearest component gives to a slot. */
export function slotProps(name: string): string {
  return `$$child[${slotKey(name)}]`;
}

function slotKey(name: string): string {
  return JSON.stringify(`#${name}`);
}

export function writeRender(out: Writer, start: number, tag: Write, props: Prop[]): void {
  out.at(start).add('$$render(');
  tag();
  out.add('(');
  writeProps(out, props);
  out.add('))');
}

function writeProps(out: Writer, props: Prop[]): void {
  out.add('{');
  for (const { key, value } of props) {
    if (typeof value === 'string' && ONLY_SHOWN.test(key?.name ?? '')) continue;
    if (!key) out.add('...');
    else {
      const quote = isIdentifier(key.name) ? '' : '"';
      out.at(key.span.start).add(quote).name(JSON.stringify(key.name).slice(1, -1), key.span).add(`${quote}: `);
    }
    if (typeof value === 'string') out.add(JSON.stringify(value));
    else value();
    out.add(',\n');
  }
  out.add('}');
}

export function isIdentifier(text: string): boolean {
  return /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(text);
}

/** Where `name` is first written from `start` on. */
export function spanOfName(out: Writer, name: string, start: number): Span {
  const found = out.text.indexOf(name, start);
  return found < 0 ? { start, end: start } : { start: found, end: found + name.length };
}

/** Where an element's name is written in its closing tag, if it has one. */
export function closingName(out: Writer, tag: string, element: Span): Span | undefined {
  const start = out.text.lastIndexOf('</', element.end - 1) + 2;
  const isOwn = start > element.start && out.text.slice(start, element.end - 1).trimEnd() === tag;
  return isOwn ? { start, end: start + tag.length } : undefined;
}

/** Undefined for a language that the compiler does not read. */
export function languageOfScript(lang = 'js'): Language | undefined {
  if (lang === 'tsx') return lang;
  if (/^(?:ts|typescript)$/.test(lang)) return 'ts';
  return /^(?:jsx?|javascript|babel|es6)$/.test(lang) ? 'js' : undefined;
}
