// Angular's two kinds of file: a template, and a script whose classes have templates or host bindings.
import type { ClassDeclaration, Node, ObjectExpression, ObjectProperty, Program } from '@babel/types';
import { HOST_METHOD, isTemplate, TEMPLATE_METHOD } from '../../../model/extensions.ts';
import { type Prop, writeHostElement } from '../markup.ts';
import { parser } from '../parsers.ts';
import { parseProgram } from '../scripts.ts';
import type { Span } from '../translation.ts';
import type { Rewrite, Writer } from '../writer.ts';
import { writeExpression } from './expressions.ts';
import { eventProp, skipError, writeTemplate } from './template.ts';

export const HAS_BINDINGS = /\b(?:template|templateUrl|host)['"]?\s*[:,}]/;

/** The default export, which each component that names the file calls as a method. */
export function translateTemplate(out: Writer): void {
  out.language = 'ts';
  out.at(0).add('export default function (this: any): void {\n');
  writeTemplate(out);
  out.at(out.text.trimEnd().length).add('}');
}

/** The script as it is, but each class gets its template and its host bindings as code that its constructor runs. */
export function translateScript(out: Writer): void {
  out.language = 'ts';
  const whole = { start: 0, end: out.text.length };
  const program = parseProgram(out, whole);
  const imports: Rewrite['write'][] = [];
  const rewrites = (program ? decoratedClasses(program) : []).map(({ body, options }) => {
    const { start } = spanOf(body);
    return { start: start + 1, end: start + 1, write: () => writeMembers(out, options, imports) };
  });
  out.copy(whole, rewrites);
  for (const write of imports) write();
}

function writeMembers(out: Writer, options: ObjectExpression, imports: Rewrite['write'][]): void {
  for (const option of options.properties) {
    if (option.type !== 'ObjectProperty') continue;
    const [name, { start, end }, text] = [keyOf(option), spanOf(option.value), textOf(option.value)];
    if (name === 'host' && option.value.type === 'ObjectExpression') {
      const host = option.value;
      writeMethod(out, HOST_METHOD, spanOf(option), () => writeHost(out, host));
    } else if (name !== 'template' && name !== 'templateUrl' && name !== 'host') continue;
    else if (text === undefined) out.skip(start, `its ${name} is not written out`);
    else if (name === 'template') {
      writeMethod(out, TEMPLATE_METHOD, spanOf(option), () => writeTemplate(out, { start: start + 1, end: end - 1 }));
    } else if (isTemplate(text)) {
      const local = `$$template${imports.length}`;
      const specifier = JSON.stringify(text.startsWith('.') ? text : `./${text}`);
      imports.push(() => out.at(start).add(`\nimport ${local} from ${specifier};`));
      out.at(start).add(`$$template = ${local}.call(this);\n`);
    } else out.skip(start, 'only templates in .html files are supported');
  }
}

function writeMethod(out: Writer, name: string, { start, end }: Span, body: () => void): void {
  out.at(start).add(`'${name}'(): void {\n`);
  body();
  out.at(end).add('}\n');
  out.at(start).add(`'$$${name}' = this['${name}']();\n`);
}

/** https://angular.dev/guide/components/host-elements */
function writeHost(out: Writer, host: ObjectExpression): void {
  const { Parser, Lexer, ParseLocation, ParseSourceFile, ParseSourceSpan } = parser('@angular/compiler');
  const expressions = new Parser(new Lexer());
  const props = host.properties.flatMap((binding): Prop[] => {
    const text = binding.type === 'ObjectProperty' ? textOf(binding.value) : undefined;
    if (binding.type !== 'ObjectProperty' || text === undefined) {
      out.skip(spanOf(binding).start, 'a host binding is not written out');
      return [];
    }
    const [, bracket, name = ''] = /^([[(])(.+)[\])]$/.exec(keyOf(binding) ?? '') ?? [];
    if (!bracket) return [];
    const [span, { start, end }] = [spanOf(binding.key), spanOf(binding.value)];
    const place = new ParseLocation(new ParseSourceFile(out.text, 'host'), start, 0, 0);
    const parse = bracket === '(' ? 'parseAction' : 'parseBinding';
    const parsed = expressions[parse](text, new ParseSourceSpan(place, place), start + 1);
    const [error] = parsed.errors;
    if (error) skipError(out, error);
    if (error) return [];
    const value = (): void => writeExpression(out, parsed, new Set(['$event']));
    return [bracket === '(' ? eventProp(out, name, span, value, end) : { key: { name, span }, value }];
  });
  writeHostElement(out, 'host', spanOf(host).start, props);
}

function decoratedClasses({ body }: Program): { body: Node; options: ObjectExpression }[] {
  const classes = body.flatMap((statement): ClassDeclaration[] => {
    const declared = 'declaration' in statement ? statement.declaration : statement;
    return declared?.type === 'ClassDeclaration' ? [declared] : [];
  });
  const names = decoratorNames(body);
  return classes.flatMap((declared) =>
    (declared.decorators ?? []).flatMap(({ expression: call }) => {
      if (call.type !== 'CallExpression') return [];
      const callee = call.callee.type === 'MemberExpression' ? call.callee.property : call.callee;
      const [options] = call.arguments;
      const isAngular = callee.type === 'Identifier' && names.has(callee.name);
      return isAngular && options?.type === 'ObjectExpression' ? [{ body: declared.body, options }] : [];
    }),
  );
}

/** What the file calls `Component` and `Directive`. */
function decoratorNames(statements: Program['body']): Set<string> {
  const names = ['Component', 'Directive'];
  const imported = statements.flatMap((it) =>
    it.type === 'ImportDeclaration' && it.source.value === '@angular/core' ? it.specifiers : [],
  );
  return new Set(
    imported.flatMap((it) => {
      if (it.type !== 'ImportSpecifier') return names;
      return it.imported.type === 'Identifier' && names.includes(it.imported.name) ? it.local.name : [];
    }),
  );
}

function keyOf({ key, computed }: ObjectProperty): string | undefined {
  return key.type === 'Identifier' && !computed ? key.name : textOf(key);
}

function textOf(node: Node): string | undefined {
  if (node.type === 'StringLiteral') return node.value;
  return node.type === 'TemplateLiteral' && node.expressions.length === 0 ? node.quasis[0]?.value.cooked : undefined;
}

function spanOf({ start, end }: Node): Span {
  return { start: start ?? 0, end: end ?? 0 };
}
