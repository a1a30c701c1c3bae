// Works out a config's value from its syntax. None of its code runs: a call that is not known gives nothing.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { ROOT_MARK } from '../../model/apps.ts';
import { folderOf } from '../../model/paths.ts';
import { hasModifier, literalText, nameText, unwrap } from '../lower/syntax.ts';
import { importedNames, keyOfElement } from '../names/scopes.ts';
import { absolute, callImported, callMethod } from './known-calls.ts';
import { type Callable, type Fields, fields, Imported, type Value } from './values.ts';

const MAX_LENGTH = 4096;
const MAX_NESTING = 150;

export interface Surroundings {
  /** The folder that the tool is started in. */
  home: string;
  /** What is left of the work that one config may cause. */
  steps: number;
  nesting: number;
  /** The exports of a module. */
  load: (importer: string, specifier: string) => Value;
}

/** An import is only read once it is needed. */
type Names = ReadonlyMap<string, () => Value>;
type Scope = Map<string, () => Value>;

export class Evaluator {
  readonly exports = fields();
  readonly #module = fields({ exports: this.exports });
  readonly #path: string;
  readonly #around: Surroundings;

  constructor(path: string, around: Surroundings) {
    this.#path = path;
    this.#around = around;
  }

  /** The module's exports. After `module.exports =`, that value. */
  run({ statements }: ts.SourceFile): Value {
    this.#block(statements, this.#hostNames());
    return this.#module.get('exports');
  }

  #hostNames(): Names {
    const names = fields({
      __dirname: absolute(folderOf(this.#path)),
      __filename: absolute(this.#path),
      module: this.#module,
      exports: this.exports,
      undefined,
      require: ([specifier]) => (typeof specifier === 'string' ? this.#around.load(this.#path, specifier) : undefined),
    });
    return new Map([...names].map(([name, value]) => [name, () => value]));
  }

  /** Both arms of every `if` are taken, and the last `return` that gives something counts. */
  #block(statements: readonly ts.Node[], outer: Names): Value {
    const scope: Scope = new Map(outer);
    for (const node of statements) {
      if (node.kind === SyntaxKind.ImportDeclaration) this.#import(node as ts.ImportDeclaration, scope);
      else if (node.kind === SyntaxKind.FunctionDeclaration)
        this.#declareFunction(node as ts.FunctionDeclaration, scope);
    }
    return statements.map((node) => this.#statement(node, scope)).findLast((result) => result !== undefined);
  }

  #import(node: ts.ImportDeclaration, scope: Scope): void {
    for (const [name, [specifier, member]] of importedNames(node)) {
      scope.set(nameText(name) ?? '', () => {
        const module = this.#around.load(this.#path, specifier);
        return member === undefined
          ? module
          : (memberOf(module, member) ?? (member === 'default' ? module : undefined));
      });
    }
  }

  #declareFunction(node: ts.FunctionDeclaration, scope: Scope): void {
    this.#bind(node.name, this.#closure(node, scope), scope, hasModifier(node, SyntaxKind.ExportKeyword));
    if (hasModifier(node, SyntaxKind.DefaultKeyword)) this.exports.set('default', this.#closure(node, scope));
  }

  #statement(node: ts.Node | undefined, scope: Scope): Value {
    switch (node?.kind) {
      case SyntaxKind.VariableStatement:
        for (const { name, initializer } of (node as ts.VariableStatement).declarationList.declarations) {
          this.#bind(name, this.#value(initializer, scope), scope, hasModifier(node, SyntaxKind.ExportKeyword));
        }
        return undefined;
      case SyntaxKind.ExpressionStatement:
        return void this.#value((node as ts.ExpressionStatement).expression, scope);
      case SyntaxKind.ExportAssignment:
        return void this.exports.set('default', this.#value((node as ts.ExportAssignment).expression, scope));
      case SyntaxKind.ExportDeclaration:
        return this.#exportList(node as ts.ExportDeclaration, scope);
      case SyntaxKind.ReturnStatement:
        return this.#value((node as ts.ReturnStatement).expression, scope);
      case SyntaxKind.Block:
        return this.#block((node as ts.Block).statements, scope);
      case SyntaxKind.IfStatement: {
        const { thenStatement, elseStatement } = node as ts.IfStatement;
        return either(this.#statement(thenStatement, scope), this.#statement(elseStatement, scope));
      }
      default:
        return undefined;
    }
  }

  #exportList({ exportClause, moduleSpecifier }: ts.ExportDeclaration, scope: Names): undefined {
    const from = literalText(moduleSpecifier);
    if (exportClause?.kind !== SyntaxKind.NamedExports) return;
    for (const { name, propertyName = name } of exportClause.elements) {
      const { text } = propertyName;
      this.exports.set(name.text, from ? memberOf(this.#around.load(this.#path, from), text) : scope.get(text)?.());
    }
  }

  #bind(name: ts.Node | undefined, value: Value, scope: Scope, isExported = false): void {
    if (name?.kind === SyntaxKind.ObjectBindingPattern) {
      for (const element of (name as ts.ObjectBindingPattern).elements) {
        const taken = memberOf(value, keyOfElement(element) ?? '') ?? this.#value(element.initializer, scope);
        this.#bind(element.name, taken, scope, isExported);
      }
    }
    const text = nameText(name);
    if (text === undefined) return;
    scope.set(text, () => value);
    if (isExported) this.exports.set(text, value);
  }

  #closure({ parameters, body }: Pick<ts.ArrowFunction, 'parameters'> & { body?: ts.Node }, outer: Names): Callable {
    return (args) => {
      const scope: Scope = new Map(outer);
      for (const [index, { name, dotDotDotToken, initializer }] of parameters.entries()) {
        this.#bind(name, dotDotDotToken ? args.slice(index) : (args[index] ?? this.#value(initializer, scope)), scope);
      }
      return body?.kind === SyntaxKind.Block ? this.#statement(body, scope) : this.#value(body, scope);
    };
  }

  #value(node: ts.Node | undefined, scope: Names): Value {
    const around = this.#around;
    if (!node || around.steps-- <= 0 || around.nesting > MAX_NESTING) return undefined;
    around.nesting++;
    const value = this.#expression(unwrap(node), scope);
    around.nesting--;
    return (typeof value === 'string' || Array.isArray(value)) && value.length > MAX_LENGTH ? undefined : value;
  }

  #expression(node: ts.Node, scope: Names): Value {
    switch (node.kind) {
      case SyntaxKind.TrueKeyword:
      case SyntaxKind.FalseKeyword:
        return node.kind === SyntaxKind.TrueKeyword;
      case SyntaxKind.NumericLiteral:
        return Number(literalText(node));
      case SyntaxKind.RegularExpressionLiteral:
        return fields({ $pattern: (node as ts.RegularExpressionLiteral).text.replace(/^\/|\/\w*$/g, '') });
      case SyntaxKind.TemplateExpression: {
        const { head, templateSpans } = node as ts.TemplateExpression;
        return joined([
          head.text,
          ...templateSpans.flatMap((it) => [this.#value(it.expression, scope), it.literal.text]),
        ]);
      }
      case SyntaxKind.Identifier: {
        const { text } = node as ts.Identifier;
        return scope.has(text) ? scope.get(text)?.() : new Imported('global', [text]);
      }
      case SyntaxKind.MetaProperty: {
        const file = absolute(this.#path);
        return fields({ url: file, filename: file, dirname: absolute(folderOf(this.#path)) });
      }
      case SyntaxKind.ArrayLiteralExpression:
        return this.#list((node as ts.ArrayLiteralExpression).elements, scope);
      case SyntaxKind.ObjectLiteralExpression:
        return this.#object(node as ts.ObjectLiteralExpression, scope);
      case SyntaxKind.ArrowFunction:
      case SyntaxKind.FunctionExpression:
        return this.#closure(node as ts.ArrowFunction, scope);
      case SyntaxKind.PropertyAccessExpression:
      case SyntaxKind.ElementAccessExpression: {
        const [object, key] = this.#access(node, scope) ?? [];
        return memberOf(this.#value(object, scope), key ?? '');
      }
      case SyntaxKind.CallExpression:
      case SyntaxKind.NewExpression:
        return this.#call(node as ts.NewExpression, scope);
      case SyntaxKind.AwaitExpression:
        return this.#value((node as ts.AwaitExpression).expression, scope);
      case SyntaxKind.BinaryExpression:
        return this.#binary(node as ts.BinaryExpression, scope);
      case SyntaxKind.ConditionalExpression: {
        const { whenTrue, whenFalse } = node as ts.ConditionalExpression;
        return either(this.#value(whenTrue, scope), this.#value(whenFalse, scope));
      }
      default:
        return literalText(node);
    }
  }

  #list(nodes: readonly ts.Node[], scope: Names): Value[] {
    return nodes.flatMap((node) => {
      if (node.kind !== SyntaxKind.SpreadElement) return [this.#value(node, scope)];
      const items = this.#value((node as ts.SpreadElement).expression, scope);
      return Array.isArray(items) ? items : [items];
    });
  }

  #object({ properties }: ts.ObjectLiteralExpression, scope: Names): Fields {
    const object = fields();
    for (const property of properties) {
      if (property.kind === SyntaxKind.SpreadAssignment) {
        const source = this.#value(property.expression, scope);
        if (source instanceof Map) for (const [key, value] of source) object.set(key, value);
        continue;
      }
      const { name } = property;
      const key = name.kind === SyntaxKind.ComputedPropertyName ? this.#value(name.expression, scope) : nameText(name);
      if (typeof key !== 'string') continue;
      if (property.kind === SyntaxKind.MethodDeclaration) object.set(key, this.#closure(property, scope));
      else
        object.set(
          key,
          this.#value(property.kind === SyntaxKind.PropertyAssignment ? property.initializer : name, scope),
        );
    }
    return object;
  }

  #access(node: ts.Node, scope: Names): [object: ts.Node, key: string] | undefined {
    const { expression, name, argumentExpression } = node as ts.PropertyAccessExpression & {
      argumentExpression?: ts.Node;
    };
    if (node.kind === SyntaxKind.PropertyAccessExpression) return [expression, name.text];
    const key = node.kind === SyntaxKind.ElementAccessExpression ? this.#value(argumentExpression, scope) : undefined;
    return typeof key === 'string' ? [expression, key] : undefined;
  }

  /** The object that is about to be changed. What a tool hands to a config has every field, so missing ones are made. */
  #place(node: ts.Node, scope: Names): Value {
    const [object, key] = this.#access(unwrap(node), scope) ?? [];
    if (!object || key === undefined) return this.#value(node, scope);
    const holder = this.#place(object, scope);
    if (holder instanceof Map && holder.get(key) === undefined) holder.set(key, fields());
    return memberOf(holder, key);
  }

  #call({ expression, arguments: written }: ts.NewExpression, scope: Names): Value {
    const args = this.#list(written ?? [], scope);
    const [object, name] = this.#access(unwrap(expression), scope) ?? [];
    const [first] = args;
    if (name === 'resolve' && nameText(object) === 'require') {
      return typeof first === 'string' && first.startsWith('.') ? absolute(`${folderOf(this.#path)}/${first}`) : first;
    }
    const receiver = object && (name === 'set' ? this.#place(object, scope) : this.#value(object, scope));
    const callee = name === undefined ? this.#value(expression, scope) : memberOf(receiver, name);
    if (typeof callee === 'function') return callee(args);
    if (callee instanceof Imported) return callImported(callee, args, this.#around.home);
    // `withPlugin(options)(config)`
    return name === undefined ? first : callMethod(receiver, name, args);
  }

  #binary({ left, operatorToken, right }: ts.BinaryExpression, scope: Names): Value {
    const second = this.#value(right, scope);
    switch (operatorToken.kind) {
      case SyntaxKind.EqualsToken: {
        const [object, key = ''] = this.#access(unwrap(left), scope) ?? [];
        const holder = object && this.#place(object, scope);
        if (holder instanceof Map) holder.set(key, second);
        return second;
      }
      case SyntaxKind.PlusToken:
        return joined([this.#value(left, scope), second]);
      case SyntaxKind.BarBarToken:
      case SyntaxKind.QuestionQuestionToken: {
        const first = this.#value(left, scope);
        return first instanceof Imported ? second : (first ?? second);
      }
      case SyntaxKind.AmpersandAmpersandToken:
        return typeof second === 'object' ? second : undefined;
      default:
        return undefined;
    }
  }
}

function memberOf(value: Value, name: string): Value {
  if (value instanceof Imported) return value.member(name);
  if (typeof value === 'string') return name === 'pathname' || name === 'href' ? value : undefined;
  return value instanceof Map ? value.get(name) : undefined;
}

function joined(parts: Value[]): Value {
  return parts.every((part) => typeof part === 'string') ? parts.join('') : undefined;
}

/** Where a condition chooses, either set of options or either folder is better than none. Either word may be wrong. */
function either(first: Value, second: Value): Value {
  if (first === undefined || (first instanceof Map && first.size === 0)) return second ?? first;
  const isWord = typeof first !== 'object' && !(typeof first === 'string' && first.startsWith(ROOT_MARK));
  return isWord && typeof first === typeof second && first !== second ? undefined : first;
}
