// An import is a load from a module's object and an export is a store to it, so ESM, CommonJS and barrels are one thing.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { NONE, Op, TYPE_PREFIX } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import { type AutoImport, IMPORT_HUBS } from '../../model/name-facts.ts';
import type { Lowering } from './lowering.ts';
import { Scope } from './scope.ts';
import { literalText } from './syntax.ts';
import { qualified } from './types.ts';

const BOTH_MEANINGS = ['', TYPE_PREFIX];

export function importModule(cx: Lowering, specifier: string): Var {
  return cx.once(`import ${specifier}`, (to) => [Op.Import, to, specifier]);
}

export function requireModule(cx: Lowering, specifier: string): Var {
  if (cx.format === 'script') cx.format = 'commonjs';
  return cx.once(`require ${specifier}`, (to) => [Op.Require, to, specifier]);
}

export function declareImport(cx: Lowering, node: ts.ImportDeclaration | ts.ImportEqualsDeclaration): void {
  if (node.kind === SyntaxKind.ImportEqualsDeclaration) {
    declareImportEquals(cx, node);
    return;
  }
  const from = literalText(node.moduleSpecifier);
  if (from === undefined || !node.importClause) return;
  const { name, namedBindings } = node.importClause;
  if (name) declareImported(cx, name.text, from, 'default');
  if (namedBindings?.kind === SyntaxKind.NamespaceImport) {
    const make = (): Var => importModule(cx, from);
    Object.assign(cx.at.scope.declare(namedBindings.name.text), { make, from, fixed: true, namespace: true });
  } else {
    for (const element of namedBindings?.elements ?? []) {
      declareImported(cx, element.name.text, ...originOf(cx, from, (element.propertyName ?? element.name).text));
    }
  }
}

/** In a scope around the file's own, which may hide them. */
export function declareAutoImports(cx: Lowering, automatic: AutoImport[]): void {
  for (const { name, as, specifier, exported } of automatic) {
    if (specifier === undefined || exported === undefined) continue;
    if (as === 'written') cx.fromHubs.set(name, [specifier, exported]);
    else declareImported(cx, name, specifier, exported, [as === 'type' ? TYPE_PREFIX : '']);
  }
  cx.at = { ...cx.at, scope: new Scope(cx.at.scope, cx.module) };
}

function originOf(cx: Lowering, specifier: string, name: string): [from: string, exported: string] {
  return (IMPORT_HUBS.has(specifier) && cx.fromHubs.get(name)) || [specifier, name];
}

function declareImported(cx: Lowering, local: string, from: string, exported: string, meanings = BOTH_MEANINGS): void {
  for (const prefix of meanings) {
    const binding = cx.at.scope.declare(prefix + local);
    binding.from = from;
    binding.fixed = true;
    binding.make = () => cx.within({ fn: cx.module }, () => cx.load(importModule(cx, from), prefix + exported));
  }
}

function declareImportEquals(cx: Lowering, { name, moduleReference }: ts.ImportEqualsDeclaration): void {
  const { fn, scope } = cx.at;
  for (const prefix of BOTH_MEANINGS) {
    const binding = scope.declare(prefix + name.text);
    binding.fixed = true;
    binding.make = () => {
      // `import a = a.b` must not look itself up for ever.
      binding.variable = NONE;
      if (moduleReference.kind !== SyntaxKind.ExternalModuleReference) {
        return cx.within({ fn, scope }, () => qualified(cx, moduleReference, prefix));
      }
      return requireModule(cx, literalText(moduleReference.expression) ?? '');
    };
  }
}

/** Exports the value and the type that `local` names, whichever exist. */
export function exportName(cx: Lowering, exports: Var, local: string, exported: string): void {
  for (const prefix of BOTH_MEANINGS) {
    const binding = cx.at.scope.find(prefix + local);
    if (binding) cx.emit([Op.Define, exports, prefix + exported, cx.read(binding)]);
  }
}

export function lowerExportDeclaration(cx: Lowering, exports: Var, node: ts.ExportDeclaration): void {
  const from = literalText(node.moduleSpecifier);
  const module = from === undefined ? NONE : importModule(cx, from);
  const clause = node.exportClause;
  if (!clause) {
    if (module !== NONE) cx.emit([Op.Spread, exports, module]);
  } else if (clause.kind === SyntaxKind.NamespaceExport) {
    cx.emit([Op.Define, exports, clause.name.text, module]);
  } else {
    for (const { name, propertyName = name } of clause.elements) {
      if (from === undefined) exportName(cx, exports, propertyName.text, name.text);
      else reExport(cx, exports, originOf(cx, from, propertyName.text), name.text);
    }
  }
}

function reExport(cx: Lowering, exports: Var, [from, original]: [string, string], exported: string): void {
  const module = importModule(cx, from);
  for (const prefix of BOTH_MEANINGS)
    cx.emit([Op.Define, exports, prefix + exported, cx.load(module, prefix + original)]);
}

export function lowerExportAssignment(cx: Lowering, exports: Var, node: ts.ExportAssignment): void {
  const { expression } = node;
  if (node.isExportEquals) {
    cx.format = 'commonjs';
    cx.copy(cx.moduleExports, cx.value(expression));
  } else if (expression.kind === SyntaxKind.Identifier) {
    exportName(cx, exports, (expression as ts.Identifier).text, 'default');
  } else {
    cx.emit([Op.Define, exports, 'default', cx.value(expression)]);
  }
}
