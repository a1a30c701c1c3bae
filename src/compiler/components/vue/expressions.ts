// The expressions of a Vue template, with the instance's members spelled out.
import type { Identifier, Node } from '@babel/types';
import { parser } from '../parsers.ts';
import { parseProgram, spanOf, tryExpression } from '../scripts.ts';
import type { Span } from '../translation.ts';
import type { Rewrite, Writer } from '../writer.ts';
import type { Bindings } from './bindings.ts';

/** The globals that Vue lets a template use. */
const GLOBALS = new Set(
  `Infinity undefined NaN isFinite isNaN parseFloat parseInt decodeURI decodeURIComponent encodeURI encodeURIComponent
  Math Number Date Array Object Boolean String RegExp Map Set JSON Intl BigInt console Error Symbol require arguments`.split(
    /\s+/,
  ),
);
const INSTANCE_MEMBER = /^\$(?:emit|props|attrs|refs|slots|listeners|data|el|parent|root)$/;
const IS_HANDLER = /^(?:Identifier|(?:Optional)?MemberExpression|(?:Arrow)?FunctionExpression)$/;

export class Expressions {
  readonly #out: Writer;
  readonly #bindings: Bindings;
  /** What `v-for` and slots declare around the current node. */
  #locals: string[] = [];

  constructor(out: Writer, bindings: Bindings) {
    this.#out = out;
    this.#bindings = bindings;
  }

  /** What `work` declares ends with it. */
  inScope(work: () => void): void {
    const locals = this.#locals;
    work();
    this.#locals = locals;
  }

  value(span: Span): void {
    const out = this.#out;
    const node = this.#parse(span);
    if (!node) out.skip(span.start, 'this is not an expression');
    out.at(span.start).add('(');
    if (node) this.#copy(spanOf(node), node);
    else out.add('undefined');
    out.add(')');
  }

  /** The fields of an object that is written out with plain keys. Undefined for anything else. */
  fields(span: Span): { name: string; key: Span; value: Span }[] | undefined {
    const node = this.#parse(span);
    if (node?.type !== 'ObjectExpression') return undefined;
    const fields = node.properties.flatMap((property) => {
      if (property.type !== 'ObjectProperty' || property.computed) return [];
      const { key, value } = property;
      const name = key.type === 'Identifier' ? key.name : key.type === 'StringLiteral' ? key.value : undefined;
      return name ? { name, key: spanOf(key), value: spanOf(value) } : [];
    });
    return fields.length === node.properties.length ? fields : undefined;
  }

  /** A function is the handler itself. Anything else is the body of one. */
  handler(span: Span, attribute: Span): void {
    const out = this.#out;
    const expression = this.#parse(span);
    if (expression && IS_HANDLER.test(expression.type)) return this.value(span);
    const program = expression ? undefined : parseProgram(out, span);
    out.at(attribute.start).add('($event) => {');
    this.inScope(() => {
      this.#locals = [...this.#locals, '$event'];
      if (expression) this.value(span);
      else if (program && program.body.length > 0) this.#copy(span, program);
    });
    out.at(attribute.end).add('\n}');
  }

  /** Writes a pattern, whose names are known until the scope ends. */
  declare(span: Span): void {
    const out = this.#out;
    const node = tryExpression(out, `(${out.text.slice(span.start, span.end)})=>0`, span.start - 1);
    const [pattern] = node?.type === 'ArrowFunctionExpression' ? node.params : [];
    if (!node || !pattern) {
      out.skip(span.start, 'this is not a name or a pattern');
      return void out.add('{}');
    }
    const target = pattern.type === 'AssignmentPattern' ? pattern.left : pattern;
    const names = parser('@vue/compiler-dom').extractIdentifiers(target);
    this.#locals = [...this.#locals, ...names.map(({ name }) => name)];
    this.#copy(spanOf(target), node);
  }

  /** `name` is written at `span`, perhaps in another spelling. */
  name(name: string, span: Span, closing?: Span): void {
    const out = this.#out;
    const home = this.#homeOf(name);
    if (home === 'either') out.add('($$self.').name(name, span).add(' ?? ').name(name, span, closing).add(')');
    else out.add(home === 'instance' ? '$$self.' : '').name(name, span, closing);
  }

  isDeclared(name: string): boolean {
    return this.#locals.includes(name) || this.#bindings.declared.has(name);
  }

  #homeOf(name: string): 'scope' | 'instance' | 'either' {
    const { instance, props, knowsAllProps } = this.#bindings;
    if (this.isDeclared(name) || GLOBALS.has(name)) return 'scope';
    if (instance === 'all' || props.has(name) || INSTANCE_MEMBER.test(name)) return 'instance';
    return knowsAllProps || name.startsWith('$') ? 'scope' : 'either';
  }

  #parse({ start, end }: Span): Node | undefined {
    return tryExpression(this.#out, this.#out.text.slice(start, end), start);
  }

  #copy(span: Span, root: Node): void {
    const out = this.#out;
    const rewrites: Rewrite[] = [];
    const visit = (node: Identifier, parent: Node | null): void => {
      if (this.#homeOf(node.name) === 'scope') return;
      const place = spanOf(node);
      const isShorthand = parent?.type === 'ObjectProperty' && parent.shorthand;
      const write = (): void => {
        if (isShorthand) out.shorthand(place, ': ').copy(place).add(': ');
        this.name(node.name, place);
      };
      rewrites.push({ ...place, write });
    };
    parser('@vue/compiler-dom').walkIdentifiers(root, visit);
    out.copy(span, rewrites);
  }
}
