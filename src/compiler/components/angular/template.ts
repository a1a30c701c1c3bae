// An Angular template as statements, in which `this` is the component. https://angular.dev/guide/templates
import type * as ng from '@angular/compiler';
import { type Prop, writeRender, writeStatement } from '../markup.ts';
import { parser } from '../parsers.ts';
import type { Span } from '../translation.ts';
import type { Writer } from '../writer.ts';
import { localName, type Locals, spanOf, writeExpression } from './expressions.ts';

type Attribute = ng.TmplAstTextAttribute | ng.TmplAstBoundAttribute;

/** The structural directives that are written as statements, with their inputs. */
const BUILT_IN = /^ng(?:If|For|Switch)(?:$|[A-Z])/;
const ONLY_SHOWN = /^(?:class|style)$/;

/** The template that is the whole file, or that is the text of a string literal in it. */
export function writeTemplate(out: Writer, inline?: Span): void {
  const range = inline && { startPos: inline.start, endPos: inline.end, startLine: 0, startCol: 0 };
  const options = {
    preserveWhitespaces: true,
    preserveLineEndings: true,
    ...(range && { range, escapedString: true }),
  };
  const parse = (more?: ng.ParseTemplateOptions): ng.ParsedTemplate =>
    parser('@angular/compiler').parseTemplate(out.text, 'template', { ...options, ...more });
  let parsed = parse();
  // Before Angular 17, an `@` or a `}` was plain text.
  if (parsed.errors && !/@(?:if|for|switch|defer|let)\b/.test(out.text.slice(inline?.start, inline?.end)))
    parsed = parse({ enableBlockSyntax: false, enableLetSyntax: false });
  const [error] = parsed.errors ?? [];
  if (error) skipError(out, error);
  else writeView(out, parsed.nodes, new Set());
}

export function skipError(out: Writer, { span, msg }: ng.ParseError): void {
  out.skip(span.start.offset, msg.replace(/ (?:at column \d+ )?in \[[^]*|\n[^]*/, ''));
}

/** `(save)` is the prop `onSave`, as in JSX. */
export function eventProp(out: Writer, name: string, span: Span, write: () => void, end: number): Prop {
  const value = (): void => {
    out.add('($event) => {');
    write();
    out.at(end).add('}');
  };
  return { key: { name: `on${name.charAt(0).toUpperCase()}${name.slice(1)}`, span }, value };
}

/** References and `@let` names are known in all of their view, and in the views inside it. */
function writeView(out: Writer, nodes: ng.TmplAstNode[], outer: Locals, variables: ng.TmplAstVariable[] = []): void {
  const own = new Set(namesDeclaredBy(nodes));
  out.add('{\n');
  for (const name of own) out.add(`let ${localName(name)}: any;\n`);
  const view = new ViewWriter(out, new Set([...outer, ...own, ...variables.map(({ name }) => name)]));
  for (const node of nodes) node.visit(view);
  out.add('}\n');
}

function namesDeclaredBy(nodes: ng.TmplAstNode[]): string[] {
  const { TmplAstElement, TmplAstTemplate, TmplAstLetDeclaration } = parser('@angular/compiler');
  return nodes.flatMap((node) => {
    if (node instanceof TmplAstLetDeclaration) return node.name;
    if (node instanceof TmplAstTemplate) return node.references.map(({ name }) => name);
    if (!(node instanceof TmplAstElement)) return [];
    return [...node.references.map(({ name }) => name), ...namesDeclaredBy(node.children)];
  });
}

/** The nodes that hold no code, or that their parent writes. */
class Silent {
  visitText(): void {}
  visitTextAttribute(): void {}
  visitBoundAttribute(): void {}
  visitBoundEvent(): void {}
  visitVariable(): void {}
  visitReference(): void {}
  visitUnknownBlock(): void {}
  visitSwitchBlockCase(): void {}
  visitSwitchBlockCaseGroup(): void {}
  visitSwitchExhaustiveCheck(): void {}
  visitIfBlockBranch(): void {}
  visitForLoopBlockEmpty(): void {}
  visitDeferredTrigger(): void {}
  visitDeferredBlockPlaceholder(): void {}
  visitDeferredBlockLoading(): void {}
  visitDeferredBlockError(): void {}
  visitComponent(): void {}
  visitDirective(): void {}
}

class ViewWriter extends Silent implements ng.TmplAstVisitor<void> {
  readonly #out: Writer;
  readonly #locals: Locals;

  constructor(out: Writer, locals: Locals) {
    super();
    this.#out = out;
    this.#locals = locals;
  }

  visitElement(element: ng.TmplAstElement): void {
    this.#writeElement(element.name.replace(/^:\w+:/, ''), element, [...element.attributes, ...element.inputs]);
    for (const child of element.children) child.visit(this);
  }

  /** `<p *a="…">` is a template around the element, which has the element's other attributes as well. */
  visitTemplate(template: ng.TmplAstTemplate): void {
    const out = this.#out;
    const { templateAttrs, references, variables, children, sourceSpan } = template;
    const isImplied = templateAttrs.length > 0;
    const attributes = isImplied ? templateAttrs : [...template.attributes, ...template.inputs];
    const bound = (name: string): ng.AST | undefined => {
      const value = attributes.find((it) => it.name === name)?.value;
      return typeof value === 'string' ? undefined : value;
    };
    const others = attributes.filter(({ name }) => !BUILT_IN.test(name));
    const outputs = isImplied ? [] : template.outputs;
    if (others.length + outputs.length > 0)
      this.#writeElement('ng-template', { sourceSpan, outputs, references: [] }, others);
    for (const { name } of references) out.add(`${localName(name)} = {};\n`);

    const [list, condition, track] = [bound('ngForOf'), bound('ngIf') ?? bound('ngSwitchCase'), bound('ngForTrackBy')];
    out.at(sourceSpan.start.offset).add('{\n');
    if (condition) this.#write('let $$it; if ($$it = ', condition, ')');
    if (list) this.#write('for (const $$it of ', list, ')');
    out.add('{\n');
    if (list && track) this.#write('(', track, ')(0, $$it);\n');
    for (const variable of variables) {
      const key = variable.value || '$implicit';
      const given = bound(key) ?? (key === '$implicit' ? bound('ngrxLet') : undefined);
      this.#declare(variable);
      if ((list ?? condition) && /^(?:\$implicit|ngIf)$/.test(key)) out.add(' = $$it');
      else if (given) this.#write(' = ', given, '');
      else if (references[0]) out.add(` = ${localName(references[0].name)}.$$context[${JSON.stringify(key)}]`);
      out.add(';\n');
    }
    writeView(out, children, this.#locals, variables);
    out.add('}}\n');
    for (const name of ['ngIfThen', 'ngIfElse', 'ngForTemplate']) this.#writeStatement(bound(name));
  }

  visitContent({ children }: ng.TmplAstContent): void {
    writeView(this.#out, children, this.#locals);
  }

  visitBoundText({ value }: ng.TmplAstBoundText): void {
    const { ASTWithSource, Interpolation } = parser('@angular/compiler');
    const inner: unknown = value instanceof ASTWithSource ? value.ast : value;
    for (const part of inner instanceof Interpolation ? inner.expressions : [value]) this.#writeStatement(part);
  }

  visitIcu({ vars, placeholders }: ng.TmplAstIcu): void {
    for (const part of [...Object.values(vars), ...Object.values(placeholders)]) part.visit(this);
  }

  visitLetDeclaration({ name, value, nameSpan }: ng.TmplAstLetDeclaration): void {
    this.#out.at(nameSpan.start.offset);
    this.#write(`${localName(name)} = `, value, ';\n');
  }

  visitIfBlock({ branches }: ng.TmplAstIfBlock): void {
    const out = this.#out;
    out.add('{ let $$it;\n');
    for (const [index, { expression, expressionAlias: alias, children, sourceSpan }] of branches.entries()) {
      out.at(sourceSpan.start.offset).add(index > 0 ? 'else ' : '');
      if (expression) this.#write(alias ? 'if ($$it = ' : 'if (', expression, ')');
      out.add('{');
      if (alias) this.#declare(alias).add(' = $$it;');
      writeView(out, children, this.#locals, alias ? [alias] : []);
      out.add('}\n');
    }
    out.add('}\n');
  }

  visitForLoopBlock({ item, expression, trackBy, contextVariables, children, empty }: ng.TmplAstForLoopBlock): void {
    const out = this.#out;
    const variables = [item, ...contextVariables];
    out.at(item.sourceSpan.start.offset).add('for (');
    this.#declare(item);
    this.#write(' of ', expression, ') {\n');
    for (const { name } of contextVariables) out.add(`let ${localName(name)};`);
    const locals = new Set([...this.#locals, ...variables.map(({ name }) => name)]);
    writeStatement(out, () => writeExpression(out, trackBy, locals));
    writeView(out, children, locals);
    out.add('}\n');
    if (empty) writeView(out, empty.children, this.#locals);
  }

  visitSwitchBlock({ expression, groups, sourceSpan }: ng.TmplAstSwitchBlock): void {
    const out = this.#out.at(sourceSpan.start.offset);
    this.#write('switch (', expression, ') {\n');
    for (const { cases, children } of groups) {
      for (const { expression: value, sourceSpan: span } of cases) {
        out.at(span.start.offset);
        if (value) this.#write('case ', value, ':');
        else out.add('default:');
      }
      writeView(out, children, this.#locals);
      out.add('break;\n');
    }
    out.add('}\n');
  }

  visitDeferredBlock(block: ng.TmplAstDeferredBlock): void {
    for (const { when } of [block.triggers, block.prefetchTriggers, block.hydrateTriggers])
      this.#writeStatement(when?.value);
    for (const part of [block, block.placeholder, block.loading, block.error])
      if (part) writeView(this.#out, part.children, this.#locals);
  }

  /** Any element may be a component or have directives. The rules find them by their selectors. */
  #writeElement(
    tag: string,
    { outputs, references, sourceSpan }: Pick<ng.TmplAstElement, 'outputs' | 'references' | 'sourceSpan'>,
    attributes: Attribute[],
  ): void {
    const out = this.#out;
    const start = sourceSpan.start.offset;
    const props = [
      ...attributes.filter((it) => !isOnlyShown(it)).map((it) => this.#attributeProp(it)),
      ...outputs.map((it) => this.#eventProp(it)),
      ...references.map(({ value }) => ({ key: { name: `#${value}`, span: { start, end: start } }, value: '' })),
    ].sort((a, b) => (a.key?.span.start ?? 0) - (b.key?.span.start ?? 0));
    if (props.length === 0 && !tag.includes('-')) return;
    for (const { name } of references) out.at(start).add(`${localName(name)} =`);
    writeRender(out, start, () => out.add(JSON.stringify(tag)), props);
    out.add(';\n');
    const [outlet, context] = ['ngTemplateOutlet', 'ngTemplateOutletContext'].map(
      (name) => attributes.find((it) => it.name === name)?.value,
    );
    if (typeof outlet !== 'object' || typeof context !== 'object') return;
    this.#write('(', outlet, ').$$context = ');
    this.#write('', context, ';\n');
  }

  #attributeProp({ name, value, keySpan, sourceSpan }: Attribute): Prop {
    const span = spanOf(keySpan ?? sourceSpan);
    // `[class.open]` and `[attr.role]` bind no input.
    const written = this.#out.text.slice(span.start, span.end);
    const key = { name: /^(?:attr|class|style)\./.test(written) ? written : name, span };
    return { key, value: typeof value === 'string' ? value : () => this.#write('', value, '') };
  }

  #eventProp({ name, handler, type, keySpan, sourceSpan }: ng.TmplAstBoundEvent): Prop {
    const isTwoWay = type === parser('@angular/compiler').ParsedEventType.TwoWay;
    const write = (): void => {
      writeExpression(this.#out, handler, new Set([...this.#locals, '$event']));
      this.#out.add(isTwoWay ? ' = $event;' : ';');
    };
    return eventProp(this.#out, name, spanOf(keySpan), write, sourceSpan.end.offset);
  }

  #declare({ name, sourceSpan }: ng.TmplAstVariable): Writer {
    return this.#out.at(sourceSpan.start.offset).add(`let ${localName(name)}`);
  }

  #writeStatement(expression: ng.AST | undefined): void {
    if (expression) writeStatement(this.#out, () => this.#write('', expression, ''));
  }

  #write(before: string, expression: ng.AST, after: string): void {
    this.#out.add(before);
    writeExpression(this.#out, expression, this.#locals);
    this.#out.add(after);
  }
}

function isOnlyShown({ name, value }: Attribute): boolean {
  return typeof value === 'string' && ONLY_SHOWN.test(name);
}
