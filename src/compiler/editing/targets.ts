// Finds an indexed symbol in the live syntax.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { SymbolId } from '../../model/symbols.ts';
import { originalText } from '../components/translation.ts';
import { type FieldEntry, fieldEntries } from '../symbols/fields.ts';
import { rangeOf } from '../symbols/records.ts';
import { type SymbolEntry, symbolTableOf } from '../symbols/table.ts';
import { Bindings } from './bindings.ts';
import { type Family, familyOf, type ImportGraph } from './family.ts';
import { familyOfField } from './fields/relatives.ts';
import { roleOf } from './roles.ts';
import { holderOf, isString, nameOf, Sites } from './sites.ts';
import type { LiveFile, ProjectState } from './state.ts';
import { spanInFile } from './written.ts';

export interface Target {
  id: SymbolId;
  file: LiveFile;
  entry: SymbolEntry;
  /** As it is written. A module, a constructor and an anonymous function have none. */
  name: string | undefined;
  /** Of the symbol's source, as `show` gives it, in the file's own text. */
  start: number;
  end: number;
  /** Only a field has one. */
  owner?: SymbolId;
}

export function symbolsIn(state: ProjectState, path: string): Pick<SymbolEntry, 'id' | 'name'>[] {
  return symbolTableOf(state.file(path).source, path).entries;
}

export function findTarget(state: ProjectState, path: string, id: SymbolId): Target | undefined {
  const file = state.file(path);
  const entry = symbolTableOf(file.source, path).entries.find((it) => it.id === id);
  if (!entry) return undefined;
  if (entry.kind === 'module')
    return { id, file, entry, name: undefined, start: 0, end: originalText(file.source).length };
  const range = rangeOf(entry);
  const name = (nameNodeOf(entry) as ts.Identifier | undefined)?.text;
  return { id, file, entry, name, ...spanInFile(range) };
}

export function fieldTargetsIn(state: ProjectState, path: string): Target[] {
  const file = state.file(path);
  const table = symbolTableOf(file.source, path);
  return fieldEntries(table, path).map((entry) => ({
    id: entry.id,
    file,
    entry,
    name: entry.ownName,
    owner: table.entries[entry.parent]?.id,
    ...spanInFile(rangeOf(entry)),
  }));
}

/** `others` are names whose sites are wanted as well. */
export function familyOfTarget(
  state: ProjectState,
  target: Target,
  imports: ImportGraph,
  others: string[] = [],
): Family | undefined {
  if (target.name === undefined) return undefined;
  const sites = new Sites(state, [target.name, ...others]);
  if (target.entry.kind === 'field') {
    const starts = (target.entry as FieldEntry).declarations.flatMap(
      (it) => sites.declaring(target.file.path, it) ?? [],
    );
    return familyOfField(new Bindings(sites), starts, imports);
  }
  const start = sites.at(target.file.path, nameNodeOf(target.entry)).at(-1);
  return start && familyOf(new Bindings(sites), start, imports);
}

/** Most props are no symbols, so they are named after their component. */
export function familyOfProp(
  state: ProjectState,
  { file }: Target,
  name: string,
  imports: ImportGraph,
  others: string[],
): Family | undefined {
  const bindings = new Bindings(new Sites(state, [name, ...others]));
  const [start] = bindings.components.prop(file.path, name).keys.flatMap((key) => bindings.sites.withKey(key) ?? []);
  return start && familyOf(bindings, start, imports);
}

function nameNodeOf({ declaration, node, name: qualified }: SymbolEntry): ts.Node | undefined {
  // `declare module 'a'` and `declare global` add to something else.
  const isModule = declaration.kind === SyntaxKind.ModuleDeclaration;
  if (isModule && /^(?:['"]|global$)/.test(nameOf(declaration)?.getText() ?? '')) return undefined;
  // `module.exports = function a() {}` is named by its value.
  return [nameOf(declaration), nameOf(node)].find((name) => {
    if (!name || declaration.kind === SyntaxKind.Constructor) return false;
    const isComputed = name.parent.kind === SyntaxKind.ComputedPropertyName;
    const isPlain = name.kind === SyntaxKind.Identifier || name.kind === SyntaxKind.PrivateIdentifier;
    return (isString(name) || (isPlain && !isComputed)) && qualified.endsWith((name as ts.Identifier).text);
  });
}

/** The symbol, and all that are declared inside it. */
export function symbolsWithin({ file, entry }: Target): SymbolId[] {
  const { entries } = symbolTableOf(file.source, file.path);
  const inside = new Set([entry]);
  for (const each of entries) if (inside.has(entries[each.parent] ?? each)) inside.add(each);
  return [...inside].map(({ id }) => id);
}

/** The fields that the family's sites declare. */
export function fieldsNamedBy({ sites, bindings, isField }: Family): SymbolId[] {
  const nodes = new Set<ts.Node | undefined>(isField ? sites.map(({ node }) => node) : []);
  return [...new Set(isField ? sites.map(({ file }) => file.path) : [])]
    .flatMap((path) => fieldTargetsIn(bindings.sites.state, path))
    .flatMap(({ id, entry }) => (nodes.has(nameOf(entry.declaration)) ? id : []));
}

/** The symbols that take their name from one of the family's sites. */
export function symbolsNamedBy({ sites }: Family): SymbolId[] {
  const nodes = new Set(sites.map(({ node }) => node));
  const declaring = sites.filter((site) => nameOf(holderOf(site)) === site.node && roleOf(site) !== 'specified');
  return [
    ...new Set(declaring.filter(({ node }) => node.parent.kind !== SyntaxKind.ImportSpecifier).map(({ file }) => file)),
  ].flatMap(({ source, path }) =>
    symbolTableOf(source, path)
      .entries.filter((entry) => nodes.has(nameNodeOf(entry) ?? source))
      .map(({ id }) => id),
  );
}
