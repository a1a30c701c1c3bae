// A Svelte template as statements. https://svelte.dev/docs/svelte/basic-markup
import type { AST } from 'svelte/compiler';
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
import { spanOf, storeRewrites } from './nodes.ts';

type Child = AST.Fragment['nodes'][number];
type Attribute = AST.BaseElement['attributes'][number];

export class SvelteTemplate {
  readonly #out: Writer;

  constructor(out: Writer) {
    this.#out = out;
  }

  nodes(nodes: Child[]): void {
    for (const node of nodes) this.#node(node);
  }

  #node(node: Child): void {
    const out = this.#out;
    switch (node.type) {
      case 'Text':
      case 'Comment':
        return;
      case 'DebugTag':
        return node.identifiers.forEach((it) => this.#statement(it));
      case 'ExpressionTag':
      case 'HtmlTag':
      case 'RenderTag':
      case 'AttachTag':
        return this.#statement(node.expression);
      case 'ConstTag':
      case 'DeclarationTag':
        for (const declarator of node.declaration.declarations) {
          out.at(node.start).add(`${node.declaration.kind} `);
          this.#copy(declarator.id);
          if (declarator.init) this.#value(declarator.init, ' = ');
          out.add(';\n');
        }
        return;
      case 'IfBlock':
        out.at(node.start);
        this.#value(node.test, 'if ');
        this.#block(node.consequent);
        out.add(node.alternate ? 'else ' : '');
        return this.#block(node.alternate);
      case 'EachBlock':
        return this.#each(node);
      case 'AwaitBlock':
        return this.#await(node);
      case 'KeyBlock':
        this.#statement(node.expression);
        return this.#block(node.fragment);
      case 'SnippetBlock':
        return this.#snippet(node);
      default:
        return this.#element(node);
    }
  }

  #block(fragment: AST.Fragment | null | undefined, before?: () => void): void {
    if (!fragment) return;
    this.#out.add('{\n');
    before?.();
    this.nodes(fragment.nodes);
    this.#out.add('}\n');
  }

  #each({ start, expression, context, index, key, body, fallback }: AST.EachBlock): void {
    const out = this.#out;
    out.at(start).add('for (const ');
    if (context) this.#copy(context);
    this.#value(expression, context ? ' of ' : '$$item of ');
    out.add(') ');
    this.#block(body, () => {
      if (index !== undefined && context)
        out
          .add('let ')
          .name(index, spanOfName(out, index, spanOf(context).end))
          .add(';');
      else if (index !== undefined) out.add(`let ${index};`);
      if (key) this.#statement(key);
    });
    this.#block(fallback);
  }

  #await(node: AST.AwaitBlock): void {
    const out = this.#out;
    const declaring = (pattern: object | null, value: string) => (): void => {
      if (!pattern) return;
      out.add('const ');
      this.#copy(pattern);
      out.add(` = ${value};\n`);
    };
    out.at(node.start);
    this.#value(node.expression, '{ const $$promise = ');
    out.add(';\n');
    this.#block(node.pending);
    this.#block(node.then, declaring(node.value, '$$promise'));
    this.#block(node.catch, declaring(node.error, 'undefined'));
    out.add('}\n');
  }

  #snippet({ start, end, expression, parameters, body }: AST.SnippetBlock): void {
    const out = this.#out;
    out.at(start).add('function ').name(expression.name, spanOf(expression)).add('(');
    for (const parameter of parameters) {
      this.#copy(parameter);
      out.add(',');
    }
    out.add(') {\n');
    this.nodes(body.nodes);
    out.at(end).add('}\n');
  }

  #element(element: AST.ElementLike): void {
    const out = this.#out;
    const { name, start, attributes, fragment } = element;
    const props = attributes.flatMap((attribute) => this.#propsOf(attribute));
    const callee = this.#calleeOf(element);
    if (callee) {
      const snippets = fragment.nodes.filter((node) => node.type === 'SnippetBlock');
      for (const { expression } of snippets) {
        const span = spanOf(expression);
        props.push({ key: { name: expression.name, span }, value: () => out.name(expression.name, span) });
      }
      return writeChild(out, start, callee, props, () => this.#inside(element, '$$child'));
    }
    if (element.type === 'SvelteElement' && element.tag.type !== 'Literal') this.#statement(element.tag);
    if (element.type !== 'SlotElement') writeHostElement(out, name, start, props);
    else
      writeSlot(
        out,
        textOf(element, 'name') ?? 'default',
        props.filter(({ key }) => key?.name !== 'name'),
      );
    // A block keeps an element's `let:` and snippets to itself.
    const isScope = attributes.some(({ type }) => type === 'LetDirective') || element.type === 'SvelteBoundary';
    out.add(isScope ? '{\n' : '');
    this.#inside(element, HOST_NODE);
    out.add(isScope ? '}\n' : '');
  }

  #calleeOf(element: AST.ElementLike): (() => unknown) | undefined {
    const out = this.#out;
    const { name, start } = element;
    if (element.type === 'SvelteComponent') return () => this.#value(element.expression);
    if (element.type === 'SvelteSelf') return () => out.add('$$default');
    if (element.type !== 'Component') return undefined;
    return () => out.name(name, spanOfName(out, name, start), closingName(out, name, element));
  }

  #inside(element: AST.ElementLike, instance: string): void {
    for (const attribute of element.attributes) this.#directive(attribute, element, instance);
    this.nodes(element.fragment.nodes);
  }

  #propsOf(attribute: Attribute): Prop[] {
    const out = this.#out;
    if (attribute.type === 'SpreadAttribute') return [{ value: () => this.#value(attribute.expression) }];
    if (attribute.type === 'AttachTag') return [];
    const { name } = attribute;
    const span = this.#nameOf(attribute);
    if (isShorthand(out, attribute)) {
      const isBraced = attribute.type === 'Attribute';
      const modifiers = isBraced ? '' : out.text.slice(span.end, attribute.end);
      out.shorthand(span, `${modifiers}={`, '}', {
        start: isBraced ? attribute.start : span.start,
        end: attribute.end,
      });
    }
    if (attribute.type === 'Attribute') return [{ key: { name, span }, value: this.#attributeValue(attribute.value) }];
    if (attribute.type === 'OnDirective') {
      const { expression } = attribute;
      // With no handler, it passes the event on to the parent's.
      const value = (): unknown =>
        expression ? this.#value(expression) : out.add(`$$props[${JSON.stringify(`on:${name}`)}]`);
      return [{ key: { name: `on:${name}`, span }, value }];
    }
    if (attribute.type !== 'BindDirective' || name === 'this') return [];
    const { expression } = attribute;
    const [get = expression, set] = expression.type === 'SequenceExpression' ? expression.expressions : [];
    if (!set) return [{ key: { name, span }, value: () => this.#value(get) }];
    return [
      { key: { name, span }, value: () => this.#value(get, '', '()') },
      { key: { name: `on:${name}`, span }, value: () => this.#value(set) },
    ];
  }

  /** What an attribute does besides giving a prop. */
  #directive(attribute: Attribute, element: AST.ElementLike, instance: string): void {
    const out = this.#out;
    switch (attribute.type) {
      case 'BindDirective':
        if (attribute.expression.type !== 'SequenceExpression') {
          this.#value(attribute.expression, '', ` = ${attribute.name === 'this' ? instance : 'undefined'};\n`);
        } else if (attribute.name === 'this') this.#statement(attribute.expression);
        return;
      case 'UseDirective':
      case 'TransitionDirective':
      case 'AnimateDirective':
        if (attribute.name.split('.').every(isIdentifier)) out.copy(this.#nameOf(attribute));
        out.add(`(${HOST_NODE}`);
        if (attribute.expression) this.#value(attribute.expression, ', ');
        return void out.add(');\n');
      case 'AttachTag':
        return this.#value(attribute.expression, '', `(${instance});\n`);
      case 'ClassDirective':
        return this.#statement(attribute.expression);
      case 'StyleDirective': {
        const isName = attribute.value === true && isIdentifier(attribute.name);
        const value = isName ? () => out.copy(this.#nameOf(attribute)) : this.#attributeValue(attribute.value);
        return typeof value === 'string' ? undefined : writeStatement(out, value);
      }
      case 'LetDirective': {
        const slot = instance === HOST_NODE ? textOf(element, 'slot') : undefined;
        out.add('const ').copy(attribute.expression ? spanOf(attribute.expression) : this.#nameOf(attribute));
        return void out.add(` = ${slotProps(slot ?? 'default')}[${JSON.stringify(attribute.name)}];\n`);
      }
      default:
    }
  }

  #nameOf({ type, name, start }: AST.Attribute | AST.Directive): Span {
    const out = this.#out;
    return spanOfName(out, name, type === 'Attribute' ? start : out.text.indexOf(':', start));
  }

  #attributeValue(value: AST.Attribute['value']): Prop['value'] {
    if (value === true) return 'true';
    const parts = Array.isArray(value) ? value : [value];
    if (parts.every((part) => part.type === 'Text')) return parts.map(({ data }) => data).join('');
    return () => {
      for (const [index, part] of parts.entries()) {
        this.#out.add(index > 0 ? ' + ' : '');
        if (part.type === 'Text') this.#out.add(JSON.stringify(part.data));
        else this.#value(part.expression);
      }
    };
  }

  #statement(expression: object): void {
    this.#value(expression, '', ';\n');
  }

  #value(expression: object, before = '', after = ''): void {
    this.#out.add(`${before}(`);
    this.#copy(expression);
    this.#out.add(`)${after}`);
  }

  #copy(node: object): void {
    this.#out.copy(spanOf(node), storeRewrites(this.#out, node));
  }
}

/** `{name}`, `bind:name`, `class:name`, `style:name` or `let:name`. */
function isShorthand(out: Writer, { type, start, end }: Attribute): boolean {
  const written = out.text.slice(start, end);
  return type === 'Attribute' ? written.startsWith('{') : /^(?:bind|class|style|let):[^=]+$/.test(written);
}

function textOf({ attributes }: AST.ElementLike, name: string): string | undefined {
  const found = attributes.find((it): it is AST.Attribute => it.type === 'Attribute' && it.name === name);
  const [first] = Array.isArray(found?.value) ? found.value : [];
  return first?.type === 'Text' ? first.data : undefined;
}
