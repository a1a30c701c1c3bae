// A Vue template as statements. https://vuejs.org/api/built-in-directives.html
import type { AttributeNode, DirectiveNode, ElementNode } from '@vue/compiler-dom';
import { camelCase, pascalCase } from '../../../model/plain-text.ts';
import {
  closingName,
  HOST_NODE,
  isIdentifier,
  type Prop,
  slotProps,
  spanOfName,
  writeChild,
  writeHostElement,
  writeSlot,
  writeStatement,
} from '../markup.ts';
import type { Span } from '../translation.ts';
import type { Writer } from '../writer.ts';
import type { Bindings } from './bindings.ts';
import type { Expressions } from './expressions.ts';
import { argumentOf, attributeOf, directiveOf, isDirective, isElement, spanAt } from './nodes.ts';

/** The parser's `ElementTypes.COMPONENT`. */
const COMPONENT: number = 1;
const BUILT_IN = /^(?:(?:Base)?Transition(?:Group)?|KeepAlive|Teleport|Suspense)$/;
const STRUCTURE = new Set(['if', 'else-if', 'else', 'for', 'slot']);

export class VueTemplate {
  readonly #out: Writer;
  readonly #bindings: Bindings;
  readonly #expressions: Expressions;

  constructor(out: Writer, bindings: Bindings, expressions: Expressions) {
    this.#out = out;
    this.#bindings = bindings;
    this.#expressions = expressions;
  }

  children({ children }: ElementNode): void {
    let followsIf = false;
    for (const child of children) {
      if (isElement(child)) {
        this.#expressions.inScope(() => (followsIf = this.#withStructure(child, followsIf)));
      } else if ('content' in child && typeof child.content === 'object') {
        const span = spanAt(child.content);
        if (span.end > span.start) writeStatement(this.#out, () => this.#expressions.value(span));
        followsIf = false;
      }
    }
  }

  /** Says whether an `else` may follow. */
  #withStructure(element: ElementNode, followsIf: boolean): boolean {
    const out = this.#out;
    const loop = directiveOf(element, 'for');
    const branch = directiveOf(element, 'if', 'else-if', 'else');
    if (!loop && !branch) {
      this.#element(element);
      return false;
    }
    out.at(spanAt(element).start).add(followsIf && branch && branch.name !== 'if' ? 'else ' : '');
    // In Vue 2 the condition sees the loop's names, and in Vue 3 it does not use them.
    if (loop) this.#openLoop(loop);
    if (branch?.exp) {
      out.add('if ');
      this.#expressions.value(spanAt(branch.exp));
    }
    out.add('{\n');
    this.#element(element);
    out.add(loop ? '}}\n' : '}\n');
    return !loop && branch?.exp !== undefined;
  }

  #openLoop({ forParseResult, loc }: DirectiveNode): void {
    const [out, expressions] = [this.#out, this.#expressions];
    if (!forParseResult) {
      out.skip(loc.start.offset, 'this v-for is malformed');
      return void out.add('{');
    }
    const { source, value, key, index } = forParseResult;
    // With a key, it may be a loop over an object.
    out.add(`{ const $$list = ${key ? 'Object.values' : ''}`);
    expressions.value(spanAt(source));
    out.add('; for (const ');
    if (value) expressions.declare(spanAt(value));
    out.add(`${value ? '' : '$$item'} of $$list) `);
    for (const alias of [key, index].filter((it) => it !== undefined)) {
      out.add('for (const ');
      expressions.declare(spanAt(alias));
      out.add(' in $$list) ');
    }
  }

  #element(element: ElementNode): void {
    const out = this.#out;
    const { tag } = element;
    const { start } = spanAt(element);
    const props = element.props.flatMap((prop) => (isDirective(prop) ? this.#directive(prop) : this.#attribute(prop)));
    const callee = this.#calleeOf(element);
    if (callee) {
      const own = props.filter(({ key }) => key?.name !== 'is');
      return writeChild(out, start, callee, own, () => this.#inside(element, '$$child'));
    }
    if (tag === 'slot') {
      const own = props.filter(({ key, value }) => key?.name !== 'name' || typeof value !== 'string');
      writeSlot(out, attributeOf(element, 'name')?.value?.content ?? 'default', own);
    } else writeHostElement(out, tag, start, props);
    this.#inside(element, HOST_NODE);
  }

  #inside(element: ElementNode, instance: string): void {
    const out = this.#out;
    this.#reference(element, instance);
    for (const directive of element.props.filter(isDirective)) this.#sideEffects(directive);
    const slot = directiveOf(element, 'slot');
    if (!slot?.exp) return this.children(element);
    out.add('{ const ');
    this.#expressions.declare(spanAt(slot.exp));
    out.add(` = ${slotProps(argumentOf(slot) ?? 'default')};\n`);
    this.children(element);
    out.add('}\n');
  }

  #reference(element: ElementNode, instance: string): void {
    const out = this.#out;
    const value = attributeOf(element, 'ref')?.value;
    if (!value) return;
    const name = value.content;
    if (this.#bindings.declared.has(name)) {
      out.name(name, spanOfName(out, name, spanAt(value).start)).add(`.value = ${instance};\n`);
    } else out.add(`$$self.$refs[${JSON.stringify(name)}] = ${instance};\n`);
  }

  /** What a directive does besides giving a prop. */
  #sideEffects(directive: DirectiveNode): void {
    const [out, expressions] = [this.#out, this.#expressions];
    const { name, arg, exp } = directive;
    if (arg && argumentOf(directive) === undefined) {
      const { start, end } = spanAt(arg);
      writeStatement(out, () => expressions.value({ start: start + 1, end: end - 1 }));
    }
    if (name === 'model' && exp) {
      expressions.value(spanAt(exp));
      out.add(' = undefined;\n');
    }
    const own = camelCase(`v-${name}`);
    if (expressions.isDeclared(own))
      writeStatement(out, () => out.name(own, spanOfName(out, `v-${name}`, spanAt(directive).start)));
  }

  #attribute({ name, nameLoc, value }: AttributeNode): Prop[] {
    if (name === 'ref') return [];
    return [{ key: { name: camelCase(name), span: spanAt({ loc: nameLoc }) }, value: value?.content ?? 'true' }];
  }

  #directive(directive: DirectiveNode): Prop[] {
    const expressions = this.#expressions;
    const { name, arg, exp } = directive;
    if (STRUCTURE.has(name)) return [];
    const whole = spanAt(directive);
    const span = arg ? spanAt(arg) : { start: whole.start, end: whole.start };
    const argument = camelCase(argumentOf(directive) ?? 'computed');
    if (!exp || exp.loc.source.trim() === '') {
      const isShorthand = name === 'bind' && !exp && arg && isIdentifier(argument);
      if (!isShorthand) return [];
      const modifiers = this.#out.text.slice(span.end, whole.end);
      this.#out.shorthand(span, `${modifiers}="`, '"', { start: span.start, end: whole.end });
      return [{ key: { name: argument, span }, value: () => expressions.name(argument, span) }];
    }
    const value = (): void => expressions.value(spanAt(exp));
    if (name === 'model') return [{ key: { name: arg ? argument : 'modelValue', span }, value }];
    if (name !== 'on' && name !== 'bind') return [{ key: { name: `v-${name}`, span }, value }];
    if (!arg) return (name === 'on' ? this.#listeners(spanAt(exp)) : undefined) ?? [{ value }];
    if (name === 'bind') return [{ key: { name: argument, span }, value }];
    return [{ key: { name: eventProp(argument), span }, value: () => expressions.handler(spanAt(exp), whole) }];
  }

  /** `v-on="{ click: save }"`. */
  #listeners(span: Span): Prop[] | undefined {
    return this.#expressions.fields(span)?.map(({ name, key: { start }, value }) => ({
      key: { name: eventProp(camelCase(name)), span: { start, end: start } },
      value: () => this.#expressions.value(value),
    }));
  }

  /** What writes the component that an element renders. Nothing for a host's element. */
  #calleeOf(element: ElementNode): (() => unknown) | undefined {
    const [out, expressions] = [this.#out, this.#expressions];
    const { tag, props } = element;
    if (pascalCase(tag) === 'Component') {
      const bound = props.filter(isDirective).find((it) => it.name === 'bind' && argumentOf(it) === 'is');
      const place = bound?.exp ?? bound?.arg;
      if (place) return () => expressions.value(spanAt(place));
    }
    const named = tag === 'component' ? attributeOf(element, 'is')?.value : undefined;
    const kind: number = element.tagType;
    if (kind !== COMPONENT || BUILT_IN.test(pascalCase(tag))) return undefined;
    const written = named?.content ?? tag;
    const span = spanOfName(out, written, spanAt(named ?? element).start);
    const closing = named ? undefined : closingName(out, tag, spanAt(element));
    if (written.includes('.') && written.split('.').every(isIdentifier)) return () => out.name(written, span, closing);
    const pascal = pascalCase(written);
    const { registered, props: given } = this.#bindings;
    const declared = [written, camelCase(written), pascal].find((it) => expressions.isDeclared(it));
    const name = declared ?? registered.get(pascal);
    if (name !== undefined) return () => out.name(name, span, closing);
    if (!isIdentifier(pascal)) return undefined;
    return () => out.add(registered.has(pascal) || given.has(pascal) ? '$$self.' : '').name(pascal, span, closing);
  }
}

function eventProp(event: string): string {
  return `on${event.charAt(0).toUpperCase()}${event.slice(1)}`;
}
