// One walk over a file that binds every identifier to its declaration.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { ANY_MEMBER } from '../../model/name-facts.ts';
import { isFunctionKind } from '../../model/symbols.ts';
import { INTRINSICS } from '../components/translation.ts';
import { isNamed, literalText } from '../lower/syntax.ts';
import { afterExports, isFunctionNode, loadedPath, loadedSpecifier, withWrappers } from '../symbols/syntax.ts';
import type { SymbolTable } from '../symbols/table.ts';
import { type Augmentation, readAugmentation, readAugmented } from './augmentations.ts';
import { jsxPragmas } from './jsx-pragmas.ts';
import {
  exportsEverything,
  readCommonJsExport,
  readExportDeclaration,
  readExportedStatement,
  readImport,
  readImportEquals,
  readImportType,
} from './modules.ts';
import type { ModuleContext } from './modules.ts';
import { Scope, isAmbientBlock, keyOfElement } from './scopes.ts';
import type { Binding } from './scopes.ts';
import { accessFrom, destructuredKeys, keysTakenByThen, meaningOf, usageOf } from './usage.ts';
import { targetOf } from './uses.ts';
import type { FileNames, Target } from './uses.ts';

const ENVIRONMENT_HOLDERS = new Set(['process', 'Bun', 'Deno']);

/** Too common to keep as uses, and never a project's own. */
const STANDARD_GLOBALS = new Set(
  `undefined NaN Infinity arguments const globalThis window document console require __dirname __filename Object Array
  String Number Boolean Symbol BigInt Function Promise Error TypeError RangeError Date RegExp Map Set WeakMap WeakSet
  JSON Math Reflect Buffer URL Uint8Array Record Partial Required Readonly ReadonlyArray Pick Omit Exclude Extract
  NonNullable ReturnType Parameters Awaited Iterable setTimeout clearTimeout parseInt describe it test expect`.split(
    /\s+/,
  ),
);

export function readNames(source: ts.SourceFile, table: SymbolTable): FileNames {
  return new NameWalker(source, table).run();
}

class NameWalker implements ModuleContext {
  readonly names: FileNames = {
    uses: [],
    loads: [],
    exports: { named: [], stars: [], whole: [] },
    environment: new Map(),
  };
  scope = new Scope();
  from = 0;
  private readonly source: ts.SourceFile;
  private readonly table: SymbolTable;
  private readonly hasVars: boolean;
  /** Where an `infer` declares its name. */
  private inferScope: Scope | undefined;
  private augmentation: Augmentation | undefined;
  private readonly pragmas: string[][];

  constructor(source: ts.SourceFile, table: SymbolTable) {
    this.source = source;
    this.table = table;
    this.hasVars = /\bvar\b/.test(source.text);
    this.pragmas = jsxPragmas(source.text).map(({ names }) => names);
  }

  run(): FileNames {
    if (this.hasVars) this.scope.hoistVars(this.source);
    this.scope.declareStatements(this.source.statements);
    const exportsAll = exportsEverything(this.source);
    for (const statement of this.source.statements) {
      readExportedStatement(this, statement, exportsAll && !isAmbientBlock(statement));
      this.augmentation = readAugmentation(this, statement, this.table.startedBy(statement) ?? 0);
      this.visit(statement);
    }
    return this.names;
  }

  private readonly visit = (node: ts.Node): void => {
    const { kind } = node;
    if (kind === SyntaxKind.Identifier) return this.readIdentifier(node as ts.Identifier);
    if (kind <= SyntaxKind.LastToken) return;
    const { scope, from } = this;
    this.from = this.table.startedBy(node) ?? from;
    if (this.enter(node, kind)) node.forEachChild(this.visit);
    this.scope = scope;
    this.from = from;
  };

  /** Opens the node's scope, if it has one, and says whether its children still need a visit. */
  private enter(node: ts.Node, kind: SyntaxKind): boolean {
    switch (kind) {
      case SyntaxKind.Block:
      case SyntaxKind.ModuleBlock:
        this.enterBlock(node as ts.Block);
        return true;
      case SyntaxKind.CaseBlock:
        this.open().declareStatements((node as ts.CaseBlock).clauses.flatMap(({ statements }) => [...statements]));
        return true;
      case SyntaxKind.ForStatement:
      case SyntaxKind.ForInStatement:
      case SyntaxKind.ForOfStatement:
        this.open().declareVariables((node as ts.ForStatement).initializer);
        return true;
      case SyntaxKind.CatchClause:
        this.open().declarePattern((node as ts.CatchClause).variableDeclaration ?? node);
        return true;
      case SyntaxKind.EnumDeclaration:
        this.open();
        for (const member of (node as ts.EnumDeclaration).members) this.scope.declare(member.name, member, 'value');
        return true;
      case SyntaxKind.ConditionalType:
        this.readConditionalType(node as ts.ConditionalTypeNode);
        return false;
      case SyntaxKind.InferType:
      case SyntaxKind.MappedType: {
        const { typeParameter } = node as ts.InferTypeNode;
        (kind === SyntaxKind.InferType ? (this.inferScope ?? this.open()) : this.open()).declare(
          typeParameter.name,
          typeParameter,
          'type',
        );
        return true;
      }
      case SyntaxKind.CallExpression:
        this.readLoad(node as ts.CallExpression);
        return true;
      case SyntaxKind.MetaProperty:
        this.readEnvironment(node, []);
        return false;
      case SyntaxKind.JsxElement:
      case SyntaxKind.JsxSelfClosingElement:
      case SyntaxKind.JsxFragment:
        this.readJsxFactories(node);
        return true;
      case SyntaxKind.JsxClosingElement:
        return false;
      default:
        if (hasParameters(node, kind)) this.enterSignature(node as ts.FunctionExpression);
        return this.readModuleSyntax(node, kind);
    }
  }

  private open(): Scope {
    return (this.scope = new Scope(this.scope));
  }

  private enterBlock(block: ts.Block): void {
    this.open().declareStatements(block.statements);
    const { parent } = block;
    const ownsVars =
      parent.kind === SyntaxKind.ModuleDeclaration || parent.kind === SyntaxKind.ClassStaticBlockDeclaration;
    if (this.hasVars && (ownsVars || isFunctionNode(parent))) this.scope.hoistVars(block);
  }

  private enterSignature(node: Partial<ts.FunctionExpression> & ts.Node): void {
    const scope = this.open();
    const kind: SyntaxKind = node.kind;
    if (kind === SyntaxKind.FunctionExpression) scope.declare(node.name, node, 'value');
    if ((kind as SyntaxKind) === SyntaxKind.ClassExpression) scope.declare(node.name, node, 'any');
    const { typeParameters, parameters } = node;
    // A parameter may hide the function's own name.
    const inner = node.name && kind === SyntaxKind.FunctionExpression ? this.open() : scope;
    if (typeParameters) for (const parameter of typeParameters) inner.declare(parameter.name, parameter, 'type');
    if (parameters) for (const parameter of parameters) inner.declarePattern(parameter);
  }

  private readConditionalType({ checkType, extendsType, trueType, falseType }: ts.ConditionalTypeNode): void {
    this.visit(checkType);
    const { scope, inferScope } = this;
    this.inferScope = this.open();
    this.visit(extendsType);
    this.inferScope = inferScope;
    this.visit(trueType);
    this.scope = scope;
    this.visit(falseType);
  }

  private readModuleSyntax(node: ts.Node, kind: SyntaxKind): boolean {
    switch (kind) {
      case SyntaxKind.ImportDeclaration:
      case SyntaxKind.JSImportDeclaration:
        readImport(this, node as ts.ImportDeclaration);
        return false;
      case SyntaxKind.ImportEqualsDeclaration:
        readImportEquals(this, node as ts.ImportEqualsDeclaration);
        return false;
      case SyntaxKind.ExportDeclaration:
        readExportDeclaration(this, node as ts.ExportDeclaration);
        return false;
      case SyntaxKind.ImportType:
        readImportType(this, node as ts.ImportTypeNode);
        return true;
      default:
        return true;
    }
  }

  private readLoad(call: ts.CallExpression): void {
    const { expression } = call;
    // Most callees are ruled out by their kind or length, without decoding them.
    const isImport = expression.kind === SyntaxKind.ImportKeyword;
    if (!isImport && !this.source.text.endsWith('require', expression.end)) return;
    const specifier = loadedSpecifier(call);
    if (specifier === undefined) return;
    this.names.loads.push({ specifier, node: call, when: isImport || this.isInFunction() ? 'later' : 'always' });
    const value = isImport && call.parent.kind === SyntaxKind.AwaitExpression ? call.parent : call;
    const { members, whole } = accessFrom(value);
    const { parent } = whole;
    if (parent.kind === SyntaxKind.ExpressionStatement) return;
    if (isImport && value === call) {
      for (const taken of keysTakenByThen(call)?.map((key) => [key]) ?? [[]]) {
        this.names.uses.push({ origin: specifier, members: taken, node: call, from: this.from, usage: 'read' });
      }
      return;
    }
    const isBound = parent.kind === SyntaxKind.VariableDeclaration && loadedPath(whole) !== undefined;
    this.record({ origin: specifier, members }, whole, isBound);
  }

  private readJsxFactories(node: ts.Node): void {
    const factories = this.pragmas.length > 0 ? this.pragmas : this.ownReact();
    for (const [root = '', ...members] of factories) {
      const binding = this.scope.find(root, 'value');
      if (binding && !this.isTracked(binding)) continue;
      const target = binding ? targetOf(binding, members) : { origin: undefined, members: [root, ...members] };
      this.names.uses.push({ ...target, node, from: this.from, usage: 'read' });
    }
  }

  /** With no pragma, the classic transform calls whatever is named `React`. */
  private ownReact(): string[][] {
    const binding = this.scope.find('React', 'value');
    return binding && binding.alias?.[0] !== 'react' ? [['React']] : [];
  }

  private isInFunction(): boolean {
    const { entries } = this.table;
    for (let entry = entries[this.from]; entry; entry = entries[entry.parent]) {
      if (isFunctionKind(entry.kind)) return true;
    }
    return false;
  }

  private readIdentifier(node: ts.Identifier): void {
    const meaning = meaningOf(node);
    if (!meaning) return;
    const name = node.text;
    const binding = meaning === 'any' ? this.scope.findAny(name) : this.scope.find(name, meaning);
    if (binding && !this.isTracked(binding)) return;
    if (!binding) return this.readGlobal(node, name);
    const { members, whole } = accessFrom(node);
    const target = targetOf(binding, members);
    if (binding.alias && /^(?:node:)?process$/.test(binding.alias[0])) {
      this.readEnvironment(
        node,
        binding.alias.slice(1).filter((member) => member !== 'default'),
      );
    }
    this.record(target, whole);
  }

  private isTracked({ isTopLevel, alias, declarations }: Binding): boolean {
    if (isTopLevel || alias) return true;
    return declarations.some((declaration) => this.table.indexOf(declaration) !== undefined);
  }

  private readGlobal(node: ts.Node, name: string): void {
    if (ENVIRONMENT_HOLDERS.has(name)) return this.readEnvironment(node, []);
    if ((STANDARD_GLOBALS.has(name) && !isTag(node)) || INTRINSICS.has(name) || name === '') return;
    const { members, whole } = accessFrom(node);
    if (this.augmentation) readAugmented(this, this.augmentation, whole, [name, ...members]);
    const exported = afterExports([name, ...members]);
    if (!exported) return this.record({ origin: undefined, members: [name, ...members] }, whole);
    readCommonJsExport(this, whole);
    const declares = exported.length === 1 && usageOf(whole) === 'write';
    if (exported.length > 0 && !declares) this.record({ origin: undefined, members: ['exports', ...exported] }, whole);
  }

  private record({ origin, members }: Target, whole: ts.Node, isImport = false): void {
    const { from } = this;
    const usage = isImport ? 'import' : usageOf(whole);
    const keys = typeof origin === 'string' ? destructuredKeys(whole) : undefined;
    if (!keys) this.names.uses.push({ origin, members, node: whole, from, usage });
    else for (const key of keys) this.names.uses.push({ origin, members: [...members, key], node: whole, from, usage });
  }

  /** `holder` is `process`, `import.meta` or the like, with `taken` already read from it. */
  private readEnvironment(holder: ts.Node, taken: string[]): void {
    const { members, whole } = accessFrom(holder);
    const [env, name, ...rest] = [...taken, ...members];
    if (env !== 'env' || name === ANY_MEMBER) return;
    const variables =
      name === undefined ? keysTakenFrom(whole) : [rest.length === 0 ? variableRead(name, whole) : name];
    for (const variable of variables) {
      if (variable === undefined) continue;
      this.names.environment.set(this.from, (this.names.environment.get(this.from) ?? new Set<string>()).add(variable));
    }
  }
}

/** A component that is found by its name may be called `Map` or `Error`. */
function isTag({ parent }: ts.Node): boolean {
  const isCall = (node: ts.Node): node is ts.CallExpression => node.kind === SyntaxKind.CallExpression;
  return isCall(parent) && isCall(parent.parent) && isNamed(parent.parent.expression, '$$render');
}

function keysTakenFrom(value: ts.Node): (string | undefined)[] {
  const { parent } = withWrappers(value);
  if (parent.kind !== SyntaxKind.VariableDeclaration) return [];
  const { name } = parent as ts.VariableDeclaration;
  return name.kind === SyntaxKind.ObjectBindingPattern ? name.elements.map(keyOfElement) : [];
}

function variableRead(name: string, access: ts.Node): string | undefined {
  const usage = usageOf(access);
  if (usage === 'call')
    return name === 'get' ? literalText((access.parent as ts.CallExpression).arguments?.[0]) : undefined;
  return usage === 'write' ? undefined : name;
}

/** Whether a node can have parameters or type parameters. */
function hasParameters(node: ts.Node, kind: SyntaxKind): boolean {
  switch (kind) {
    case SyntaxKind.ClassDeclaration:
    case SyntaxKind.ClassExpression:
    case SyntaxKind.InterfaceDeclaration:
    case SyntaxKind.TypeAliasDeclaration:
    case SyntaxKind.JSTypeAliasDeclaration:
    case SyntaxKind.MethodSignature:
    case SyntaxKind.CallSignature:
    case SyntaxKind.ConstructSignature:
    case SyntaxKind.FunctionType:
    case SyntaxKind.ConstructorType:
      return true;
    default:
      return isFunctionNode(node);
  }
}
