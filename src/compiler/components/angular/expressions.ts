// Angular's expressions as TypeScript. https://angular.dev/guide/templates/expression-syntax
import type * as ng from '@angular/compiler';
import { parser } from '../parsers.ts';
import type { Span } from '../translation.ts';
import type { Writer } from '../writer.ts';

/** The template's own variables. Any other name is a member of the component. */
export type Locals = ReadonlySet<string>;

/** A template may call a variable what JavaScript may not. */
const RESERVED: ReadonlySet<string> = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends finally
  for function if implements import interface let new package private protected public return static super switch throw
  try var while with yield`.split(/\s+/),
);

/** The pipes that give what they are given, as far as values are followed. */
const TRANSPARENT_PIPE = /^(?:async|slice|ngrxPush)$/;

export function localName(name: string): string {
  return RESERVED.has(name) ? `$${name}` : name.replaceAll('-', '_');
}

export function spanOf({ start, end }: ng.ParseSourceSpan): Span {
  return { start: start.offset, end: end.offset };
}

export function writeExpression(out: Writer, node: ng.AST, locals: Locals): void {
  node.visit(new ExpressionWriter(out, locals));
}

class ExpressionWriter implements ng.AstVisitor {
  readonly #out: Writer;
  readonly #locals: Locals;

  constructor(out: Writer, locals: Locals) {
    this.#out = out;
    this.#locals = locals;
  }

  visitPropertyRead({ receiver, name, nameSpan }: ng.PropertyRead): void {
    const isImplicit = receiver instanceof parser('@angular/compiler').ImplicitReceiver;
    if (isImplicit) this.#out.at(nameSpan.start);
    if (isImplicit && this.#locals.has(name)) this.#name(localName(name), name, nameSpan);
    else this.#write(receiver, '.').#name(name, name, nameSpan);
  }

  visitSafePropertyRead({ receiver, name, nameSpan }: ng.SafePropertyRead): void {
    this.#write(receiver, '?.').#name(name, name, nameSpan);
  }

  visitImplicitReceiver(): void {
    this.#write('this');
  }

  visitThisReceiver({ sourceSpan }: ng.ThisReceiver): void {
    this.#out.at(sourceSpan.start).add('this');
  }

  visitKeyedRead({ receiver, key }: ng.KeyedRead): void {
    this.#write(receiver, '[', key, ']');
  }

  visitSafeKeyedRead({ receiver, key }: ng.SafeKeyedRead): void {
    this.#write(receiver, '?.[', key, ']');
  }

  visitCall({ receiver, args }: ng.Call): void {
    const { PropertyRead, ImplicitReceiver } = parser('@angular/compiler');
    const isCast =
      receiver instanceof PropertyRead && receiver.name === '$any' && receiver.receiver instanceof ImplicitReceiver;
    if (isCast) this.#write('(', args, ' as any)');
    else this.#write(receiver, '(', args, ')');
  }

  visitSafeCall({ receiver, args }: ng.SafeCall): void {
    this.#write(receiver, '?.(', args, ')');
  }

  visitPipe({ exp, name, args, nameSpan }: ng.BindingPipe): void {
    if (TRANSPARENT_PIPE.test(name)) return void this.#write('(', [...args, exp], ')');
    this.#out.at(nameSpan.start);
    this.#write(`$$pipe(${JSON.stringify(name)}, `, [exp, ...args], ')');
  }

  visitUnary({ operator, expr }: ng.Unary): void {
    this.#write(`(${operator}`, expr, ')');
  }

  visitBinary({ left, operation, right }: ng.Binary): void {
    this.#write('(', left, ` ${operation} `, right, ')');
  }

  visitPrefixNot({ expression }: ng.PrefixNot): void {
    this.#write('(!', expression, ')');
  }

  visitTypeofExpression({ expression }: ng.TypeofExpression): void {
    this.#write('(typeof ', expression, ')');
  }

  visitVoidExpression({ expression }: ng.VoidExpression): void {
    this.#write('(void ', expression, ')');
  }

  visitNonNullAssert({ expression }: ng.NonNullAssert): void {
    this.#write(expression, '!');
  }

  visitParenthesizedExpression({ expression }: ng.ParenthesizedExpression): void {
    this.#write('(', expression, ')');
  }

  visitConditional({ condition, trueExp, falseExp }: ng.Conditional): void {
    this.#write('(', condition, ' ? ', trueExp, ' : ', falseExp, ')');
  }

  visitChain({ expressions }: ng.Chain): void {
    this.#write('(', expressions, ')');
  }

  visitInterpolation({ strings, expressions }: ng.Interpolation): void {
    this.#writeText(strings, expressions);
  }

  visitTemplateLiteral({ elements, expressions }: ng.TemplateLiteral): void {
    this.#writeText(
      elements.map(({ text }) => text),
      expressions,
    );
  }

  visitTemplateLiteralElement({ text }: ng.TemplateLiteralElement): void {
    this.#write(JSON.stringify(text));
  }

  visitTaggedTemplateLiteral({ tag, template }: ng.TaggedTemplateLiteral): void {
    this.#write(tag, '([], ', template.expressions, ')');
  }

  visitLiteralPrimitive({ value }: ng.LiteralPrimitive): void {
    this.#write(typeof value === 'string' ? JSON.stringify(value) : `(${value})`);
  }

  visitRegularExpressionLiteral({ body, flags }: ng.RegularExpressionLiteral): void {
    this.#write(`(/${body}/${flags ?? ''})`);
  }

  visitLiteralArray({ expressions }: ng.LiteralArray): void {
    this.#write('[', expressions, ']');
  }

  visitSpreadElement({ expression }: ng.SpreadElement): void {
    this.#write('...', expression);
  }

  visitLiteralMap({ keys, values }: ng.LiteralMap): void {
    this.#write('({');
    for (const [index, key] of keys.entries())
      this.#write(key.kind === 'spread' ? '...' : `${JSON.stringify(key.key)}: `, values.slice(index, index + 1), ', ');
    this.#write('})');
  }

  visitArrowFunction({ parameters, body, sourceSpan }: ng.ArrowFunction): void {
    const names = parameters.map(({ name }) => name);
    this.#out.at(sourceSpan.start).add(`((${names.map(localName).join(', ')}) => `);
    writeExpression(this.#out, body, new Set([...this.#locals, ...names]));
    this.#write(')');
  }

  visitEmptyExpr(): void {
    this.#write('undefined');
  }

  #writeText(texts: string[], expressions: ng.AST[]): void {
    this.#write('(');
    for (const [index, expression] of expressions.entries())
      this.#write(`${JSON.stringify(texts[index] ?? '')} + `, expression, ' + ');
    this.#write(`${JSON.stringify(texts[expressions.length] ?? '')})`);
  }

  /** After an entity or an escape the parser's offsets are a little off. Such a name keeps its line, and has no span. */
  #name(name: string, written: string, span: Span): void {
    if (this.#out.text.slice(span.start, span.end) === written) this.#out.name(name, span);
    else this.#out.add(name);
  }

  /** A list is written with commas. */
  #write(...parts: (string | ng.AST | ng.AST[])[]): this {
    for (const part of parts) {
      if (typeof part === 'string') this.#out.add(part);
      else if (!Array.isArray(part)) part.visit(this);
      else for (const [index, item] of part.entries()) this.#write(index > 0 ? ', ' : '', item);
    }
    return this;
  }
}
