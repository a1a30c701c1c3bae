import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Condition } from '../../model/branches.ts';
import { NONE, Op, TYPE_PREFIX } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import { clauseConditions, conditionAfter, conditionOf, inBranch, not, noteBranch } from './branches.ts';
import { lowerClass } from './classes.ts';
import { lowerThrow, lowerTry } from './errors.ts';
import { lowerFunction, lowerReturn, noteImplementation } from './functions.ts';
import { declareNames, declareVariables, hoistVars } from './hoisting.ts';
import type { Lowering } from './lowering.ts';
import { exportName, lowerExportAssignment, lowerExportDeclaration } from './modules.ts';
import { lowerEnum, openObject } from './objects.ts';
import { assign, bindPattern, forEachName } from './patterns.ts';
import { hasModifier, nameText } from './syntax.ts';
import { declareType, lowerTypeDeclaration } from './types.ts';

/** Lowers the statements of the current scope. `exports` is the object that its `export`s define. */
export function lowerStatements(cx: Lowering, statements: readonly ts.Node[], exports: Var = NONE): void {
  declareNames(cx, statements);
  const rests: [start: number, condition: Condition][] = [];
  for (const statement of statements) {
    const declared = lowerStatement(cx, statement);
    if (exports !== NONE) lowerExports(cx, exports, statement, declared);
    const condition = conditionAfter(cx, statement);
    if (condition) rests.push([cx.at.fn.calls.length, condition]);
  }
  for (const [start, condition] of rests) noteBranch(cx, start, condition);
}

/** Returns the value of a function or class declaration, which may have no name to be found by. */
function lowerStatement(cx: Lowering, node: ts.Node): Var {
  cx.trace?.scopes.set(node, cx.at.scope);
  switch (node.kind) {
    case SyntaxKind.FunctionDeclaration:
      return bindDeclared(cx, node, lowerFunction(cx, node as ts.FunctionDeclaration), ['']);
    case SyntaxKind.ClassDeclaration:
      return bindDeclared(cx, node, lowerClass(cx, node as ts.ClassDeclaration), ['', TYPE_PREFIX]);
    default:
      lowerOther(cx, node);
      return NONE;
  }
}

function lowerOther(cx: Lowering, node: ts.Node): void {
  switch (node.kind) {
    case SyntaxKind.ExpressionStatement:
      return cx.effect((node as ts.ExpressionStatement).expression);
    case SyntaxKind.VariableStatement:
      return lowerVariables(cx, (node as ts.VariableStatement).declarationList);
    case SyntaxKind.VariableDeclarationList:
      return lowerVariables(cx, node as ts.VariableDeclarationList);
    case SyntaxKind.ReturnStatement:
      return lowerReturnStatement(cx, node as ts.ReturnStatement);
    case SyntaxKind.Block:
      return cx.inBlock(() => lowerStatements(cx, (node as ts.Block).statements));
    case SyntaxKind.ForStatement:
    case SyntaxKind.ForInStatement:
    case SyntaxKind.ForOfStatement:
      return cx.inBlock(() => lowerFor(cx, node as ts.ForStatement | ts.ForInStatement | ts.ForOfStatement));
    case SyntaxKind.SwitchStatement:
      return lowerSwitch(cx, node as ts.SwitchStatement);
    case SyntaxKind.TryStatement:
      return lowerTry(cx, node as ts.TryStatement);
    case SyntaxKind.ThrowStatement:
      return lowerThrow(cx, node as ts.ThrowStatement);
    case SyntaxKind.IfStatement:
      return lowerIf(cx, node as ts.IfStatement);
    case SyntaxKind.DoStatement:
    case SyntaxKind.WhileStatement:
    case SyntaxKind.WithStatement:
    case SyntaxKind.LabeledStatement:
      node.forEachChild((child) => void lowerStatement(cx, child));
      return;
    case SyntaxKind.InterfaceDeclaration:
    case SyntaxKind.TypeAliasDeclaration:
    case SyntaxKind.JSTypeAliasDeclaration:
      return lowerTypeDeclaration(cx, node as ts.InterfaceDeclaration | ts.TypeAliasDeclaration);
    case SyntaxKind.EnumDeclaration:
      return lowerEnum(cx, node as ts.EnumDeclaration);
    case SyntaxKind.ModuleDeclaration:
      return lowerNamespace(cx, node as ts.ModuleDeclaration);
    case SyntaxKind.ImportDeclaration:
    case SyntaxKind.JSImportDeclaration:
    case SyntaxKind.ImportEqualsDeclaration:
    case SyntaxKind.ExportDeclaration:
    case SyntaxKind.ExportAssignment:
      return;
    default:
      return cx.effect(node);
  }
}

function bindDeclared(cx: Lowering, node: ts.Node, value: Var, prefixes: string[]): Var {
  const name = nameText((node as ts.ClassDeclaration).name);
  if (name === undefined || value === NONE) return value;
  for (const prefix of prefixes) cx.copy(cx.read(cx.at.scope.declare(prefix + name)), value);
  return value;
}

function lowerReturnStatement(cx: Lowering, node: ts.ReturnStatement): void {
  if (!node.expression || cx.at.fn.level === 0) return cx.effect(node.expression);
  // Only a `return` straight in the body is matched to the return type, which covers factories.
  lowerReturn(cx, node.expression, (node.parent.parent as ts.FunctionDeclaration).type);
}

function lowerVariables(cx: Lowering, list: ts.VariableDeclarationList): void {
  const isConst = (list.flags & NodeFlags.Const) !== 0;
  for (const { name, initializer, type } of list.declarations) {
    const value = initializer ? cx.value(initializer) : NONE;
    if (initializer) noteImplementation(cx, initializer, value, type);
    if (name.kind !== SyntaxKind.Identifier) {
      const whole = type ? cx.temp() : value;
      cx.copy(whole, value);
      declareType(cx, whole, type);
      bindPattern(cx, name, whole);
      continue;
    }
    const binding = cx.at.scope.find(name.text);
    if (!binding) continue;
    // An untyped constant is just another name for its value, which saves a variable and a copy.
    if (isConst && !type && initializer) binding.variable ??= value;
    cx.copy(cx.read(binding), value);
    declareType(cx, cx.read(binding), type);
  }
}

function lowerFor(cx: Lowering, node: ts.ForStatement | ts.ForInStatement | ts.ForOfStatement): void {
  const { initializer } = node;
  const list = initializer?.kind === SyntaxKind.VariableDeclarationList && (initializer as ts.VariableDeclarationList);
  if (node.kind === SyntaxKind.ForStatement) {
    if (list) declareVariables(cx, list);
    node.forEachChild((child) => void lowerStatement(cx, child));
    return;
  }
  const source = cx.value(node.expression);
  const item = source > NONE ? cx.temp() : NONE;
  if (item !== NONE)
    cx.emit(node.kind === SyntaxKind.ForOfStatement ? [Op.Element, item, source] : [Op.Keys, item, source]);
  if (list) {
    declareVariables(cx, list);
    for (const { name } of list.declarations) bindPattern(cx, name, item);
  } else {
    assign(cx, node.initializer, item);
  }
  lowerStatement(cx, node.statement);
}

function lowerIf(cx: Lowering, { expression, thenStatement, elseStatement }: ts.IfStatement): void {
  cx.effect(expression);
  const condition = conditionOf(cx, expression);
  inBranch(cx, condition, () => lowerStatement(cx, thenStatement));
  if (elseStatement) inBranch(cx, not(condition), () => lowerStatement(cx, elseStatement));
}

function lowerSwitch(cx: Lowering, node: ts.SwitchStatement): void {
  const { expression, caseBlock } = node;
  cx.effect(expression);
  cx.inBlock(() => {
    for (const clause of caseBlock.clauses) declareNames(cx, clause.statements);
    const conditions = clauseConditions(cx, node);
    caseBlock.clauses.forEach((clause, index) => {
      if (clause.kind === SyntaxKind.CaseClause) cx.effect(clause.expression);
      inBranch(cx, conditions[index] ?? null, () => clause.statements.forEach((each) => lowerStatement(cx, each)));
    });
  });
}

function lowerNamespace(cx: Lowering, { name, body }: ts.ModuleDeclaration): void {
  if (!body || name.kind !== SyntaxKind.Identifier) return;
  const object = openObject(cx).variable;
  if (name.text !== 'global') cx.copy(cx.lookUp(name.text), object);
  cx.inBlock(() => {
    if (body.kind === SyntaxKind.ModuleBlock) {
      hoistVars(cx, body);
      lowerStatements(cx, body.statements, object);
    } else {
      lowerStatements(cx, [body]);
      const inner = nameText((body as ts.ModuleDeclaration).name) ?? '';
      exportName(cx, object, inner, inner);
    }
  });
}

function lowerExports(cx: Lowering, exports: Var, node: ts.Node, declared: Var): void {
  if (node.kind === SyntaxKind.ExportDeclaration)
    return lowerExportDeclaration(cx, exports, node as ts.ExportDeclaration);
  if (node.kind === SyntaxKind.ExportAssignment) return lowerExportAssignment(cx, exports, node as ts.ExportAssignment);
  if (!hasModifier(node, SyntaxKind.ExportKeyword)) return;
  if (node.kind === SyntaxKind.VariableStatement) {
    for (const { name } of (node as ts.VariableStatement).declarationList.declarations) {
      forEachName(name, (text) => cx.emit([Op.Define, exports, text, cx.lookUp(text)]));
    }
    return;
  }
  const name = nameText((node as ts.ClassDeclaration).name);
  const isDefault = hasModifier(node, SyntaxKind.DefaultKeyword);
  if (name !== undefined) exportName(cx, exports, name, isDefault ? 'default' : name);
  else if (declared !== NONE) cx.emit([Op.Define, exports, 'default', declared]);
}
