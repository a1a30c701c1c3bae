// Numbers a file's names for storage.
import type * as ts from 'typescript/ast';
import { groupBy } from '../../model/collections.ts';
import { isJavaScript } from '../../model/extensions.ts';
import type { ImportFact } from '../../model/facts.ts';
import { GLOBAL } from '../../model/name-facts.ts';
import type { ExportTable, NameFacts, NamePath, Reference } from '../../model/name-facts.ts';
import type { CompiledFile, ParsedFile } from '../session.ts';
import { lineAt } from '../symbols/syntax.ts';
import type { SymbolTable } from '../symbols/table.ts';
import { actingSymbols } from './effects.ts';
import type { FileNames, Target } from './uses.ts';

interface PathStep {
  index: number;
  next: Map<string | number, PathStep> | undefined;
}

/** Distinct paths, each with a number. They are kept as a tree, since joining each into a key takes longer. */
export class PathList {
  readonly paths: NamePath[] = [];
  private readonly root: PathStep = { index: -1, next: undefined };

  add(path: NamePath): number {
    let step = this.root;
    for (const name of path) {
      const next = (step.next ??= new Map<string | number, PathStep>());
      const known = next.get(name);
      step = known ?? { index: -1, next: undefined };
      if (!known) next.set(name, step);
    }
    if (step.index < 0) step.index = this.paths.push(path) - 1;
    return step.index;
  }
}

/** What the few declarations of one name are numbered, each number once. */
export function distinctNumbers(declarations: ts.Node[], numberOf: (node: ts.Node) => number | undefined): number[] {
  const numbers: number[] = [];
  for (const declaration of declarations) {
    const number = numberOf(declaration);
    if (number !== undefined && !numbers.includes(number)) numbers.push(number);
  }
  return numbers;
}

export function exportTable({ exports }: FileNames, pathsOf: (target: Target) => NamePath[]): ExportTable {
  const named = new Map<string, [string, NamePath]>();
  for (const [name, target] of exports.named) {
    for (const path of pathsOf(target)) named.set(JSON.stringify([name, path]), [name, path]);
  }
  return { named: [...named.values()], stars: [...new Set(exports.stars)], whole: exports.whole.flatMap(pathsOf) };
}

/** A script's top-level names are global. Every other file is a module, ESM or CommonJS. */
export function isScript(source: ts.SourceFile, { loads, exports }: FileNames, path: string): boolean {
  if (source.externalModuleIndicator) return false;
  return (
    !isJavaScript(path) ||
    (loads.every(({ when }) => when === 'never') && exports.named.length + exports.whole.length === 0)
  );
}

export function nameFacts({ source, path }: CompiledFile, table: SymbolTable, names: FileNames): NameFacts {
  const symbolOf = (node: ts.Node): number | undefined => table.indexOf(node) ?? table.startedBy(node);
  const pathsOf = ({ origin, members }: Target): NamePath[] => {
    if (origin === undefined) return members.length > 0 ? [[GLOBAL, ...members]] : [];
    if (typeof origin === 'string') return [[origin, ...members]];
    return distinctNumbers(origin.declarations, symbolOf).map((symbol) => [symbol, ...members]);
  };
  const exports = exportTable(names, (target) => {
    const paths = pathsOf(target);
    return paths.length > 0 ? paths : [[0]];
  });
  const ownExport = ([, name, ...members]: string[]): NamePath[] =>
    exports.named.flatMap(([exported, target]): NamePath[] => (exported === name ? [[...target, ...members]] : []));

  const targets = new PathList();
  const references: Reference[] = [];
  for (const use of names.uses) {
    const isOwnExport = use.origin === undefined && use.members[0] === 'exports';
    for (const target of isOwnExport ? ownExport(use.members) : pathsOf(use)) {
      references.push([use.from, targets.add(target), lineAt(source, use.node.end), use.usage]);
    }
  }
  const globals = isScript(source, names, path)
    ? table.entries.flatMap(({ parent, anonymous }, index) => (parent === 0 && !anonymous ? index : []))
    : [];
  const effects = actingSymbols(source, table);
  return { targets: targets.paths, references, exports, globals, effects };
}

export function importFacts(file: ParsedFile, { loads, uses }: FileNames): ImportFact[] {
  const bySpecifier = groupBy(loads, ({ specifier }) => specifier);
  if (bySpecifier.size === 0) return [];

  // An import with no use at all stays: JSX uses its library without naming it.
  const onlyTypes = new Map<string, boolean>();
  for (const { origin, usage } of isJavaScript(file.path) ? [] : uses) {
    if (typeof origin === 'string' && usage !== 'import')
      onlyTypes.set(origin, usage === 'type' && onlyTypes.get(origin) !== false);
  }

  const targets = file.resolve([...bySpecifier.keys()]);
  return [...bySpecifier].map(([specifier, all], index) => {
    const run = all.filter(({ when }) => when !== 'never' && !(when === 'ifUsed' && onlyTypes.get(specifier)));
    const line = lineAt(file.source, Math.min(...all.map(({ node }) => node.end)));
    const fact: ImportFact = { specifier, line, target: targets[index] ?? { kind: 'missing' } };
    if (run.length === 0) fact.typeOnly = true;
    else if (run.every(({ when }) => when === 'later')) fact.lazy = true;
    return fact;
  });
}
