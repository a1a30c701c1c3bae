// The order in which modules load, and what a change to imports does to it.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { addTo, cached } from '../../../model/collections.ts';
import type { Problem } from '../../../model/edits.ts';
import { isComponent, isDeclaration, isJavaScript } from '../../../model/extensions.ts';
import { isFromJsDoc, isFunctionNode, loadedSpecifier } from '../../symbols/syntax.ts';
import { bindingAt } from '../scope/free-names.ts';
import { ancestorsOf } from '../sites.ts';
import { type LiveFile, problemAt, type ProjectState } from '../state.ts';
import {
  exportAssignedBy,
  exportsIn,
  fileAt,
  formatOf,
  importsIn,
  type Origin,
  originOfExport,
  originOfImport,
} from './bound.ts';
import { earlyPartsOf, isErased, type Touch, touchesOf } from './touches.ts';

export interface Load {
  specifier: string;
  isLazy: boolean;
}

/** A name that is read before its module has run. */
export interface EarlyRead extends Problem {
  /** The same before a change and after it. */
  key: string;
  isSure: boolean;
}

/** Joins a module and one that it imports, to name the moment at which that import returns. */
const PASSES = '\0';

/** A module is a path, or a specifier if it is not the project's. */
export class LoadGraph {
  readonly state: ProjectState;
  readonly #known: (path: string) => Load[] | undefined;
  readonly #edges = new Map<string, { eager: string[]; lazy: string[] }>();
  readonly #orders = new Map<string, string[]>();

  /** `known` saves reading a file that no edit has changed. */
  constructor(state: ProjectState, known: (path: string) => Load[] | undefined) {
    this.state = state;
    this.#known = known;
  }

  /** The modules that have run when `root` has, in order. */
  orderFrom(root: string): string[] {
    return cached(this.#orders, root, () => this.#eventsFrom(root).filter((it) => !it.includes(PASSES)));
  }

  /** Each module when it has run, and each of its imports when that has returned. */
  #eventsFrom(root: string): string[] {
    const [events, seen] = [[] as string[], new Set([root])];
    const stack = [{ path: root, at: 0 }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = this.edgesOf(top.path).eager[top.at];
      if (next === undefined) events.push((stack.pop() ?? top).path);
      else if (seen.has(next)) {
        events.push(top.path + PASSES + next);
        top.at++;
      } else {
        seen.add(next);
        stack.push({ path: next, at: 0 });
      }
    }
    return events;
  }

  loads(from: string, path: string): boolean {
    return this.orderFrom(from).includes(path);
  }

  /** Those of the files at which loading may start: nothing imports them, or only when it is called. */
  rootsAmong(paths: string[]): string[] {
    const eager = new Set(paths.flatMap((path) => this.edgesOf(path).eager));
    const lazy = new Set(paths.flatMap((path) => this.edgesOf(path).lazy));
    const roots = paths.filter((path) => !eager.has(path) || lazy.has(path));
    const reached = new Set(roots.flatMap((root) => this.orderFrom(root)));
    return [...roots, ...paths.filter((path) => !reached.has(path))];
  }

  /** The files that are in a cycle with `path`, itself among them. None, if there is no cycle. */
  cycleOf(path: string): string[] {
    const importers = new Map<string, string[]>();
    for (const it of this.orderFrom(path)) for (const next of this.edgesOf(it).eager) addTo(importers, next, it);
    const members = new Set(importers.get(path));
    for (const member of members) for (const it of importers.get(member) ?? []) members.add(it);
    return [...members];
  }

  /** In the cycles through `paths`, when loading starts at one of `roots`. */
  earlyReads(paths: string[], roots: string[]): EarlyRead[] {
    const members = new Set(paths.flatMap((path) => this.cycleOf(path)));
    const places = (members.size > 0 ? roots : []).map((root) => ({
      root,
      at: new Map(this.#eventsFrom(root).map((event, index) => [event, index])),
    }));
    return [...members].flatMap((reader) =>
      this.#needsOf(this.state.file(reader), members).flatMap(({ file, node, path, local, isSure }) =>
        places
          .filter(({ at }) => (at.get(path) ?? -1) > (at.get(reader) ?? Infinity))
          .map(({ root }) => ({
            ...problemAt(file, node, `"${local}" would be read while ${reader} loads, before ${describeEvent(path)}`),
            key: `${root} ${local}`,
            isSure,
          })),
      ),
    );
  }

  edgesOf(path: string): { eager: string[]; lazy: string[] } {
    return cached(this.#edges, path, () => {
      const { state } = this;
      const runs = state.texts.has(path) && !isDeclaration(path);
      const loads = runs ? (this.#known(path) ?? loadsIn(state.file(path))) : [];
      const modules = (isLazy: boolean): string[] =>
        loads.filter((it) => it.isLazy === isLazy).map(({ specifier }) => moduleAt(state, path, specifier));
      return { eager: modules(false), lazy: modules(true) };
    });
  }

  /** What has to have run before the file does. */
  #needsOf(file: LiveFile, members: Set<string>): Omit<Touch, 'isCalled' | 'changes'>[] {
    const { state } = this;
    if (isComponent(file.path)) return [];
    const touches = file.source.statements
      .flatMap((it) => touchesOf(state, file, it, (path) => members.has(path)))
      .flatMap((it) => (isReadWhole(state, it) ? originsIn(state, it.path).map((each) => ({ ...it, ...each })) : it))
      .filter(
        ({ path, local }) => path !== file.path && !(state.texts.has(path) && isHoisted(state.file(path), local)),
      );
    // TypeScript is often run as CommonJS, where a barrel has a name only once it has come to that line.
    const passed = touches.flatMap((it) =>
      isJavaScript(it.file.path) || !members.has(it.through ?? '')
        ? []
        : (passagesTo(state, it.through ?? '', it.path) ?? []).map((path) => ({ ...it, path })),
    );
    if (formatOf(state, file) !== 'commonjs') return [...touches, ...passed];
    // `require()` gives what has been exported so far, and a module that replaces its exports has given nothing.
    const taken = importsIn(file.source).flatMap(({ specifier, exported, local, node }) => {
      const path = fileAt(state, file.path, specifier) ?? '';
      const replaces = (it: ts.Node): boolean => exportAssignedBy(it)?.names.length === 0;
      const isCopied = members.has(path) && (exported !== '*' || state.file(path).source.statements.some(replaces));
      return isCopied ? [{ file, node, path, local, isSure: true }] : [];
    });
    return [...taken, ...touches];
  }
}

export function moduleAt(state: ProjectState, importer: string, specifier: string): string {
  return originOfImport(state, importer, { specifier, exported: '*' })?.path ?? specifier;
}

function describeEvent(event: string): string {
  return event.includes(PASSES) ? `${event.split(PASSES)[0]} has passed it on` : `${event} has run`;
}

/** The re-exports that lead from one file to another. */
function passagesTo(state: ProjectState, from: string, to: string, seen = new Set<string>()): string[] | undefined {
  if (from === to) return [];
  if (seen.has(from) || !state.texts.has(from)) return undefined;
  seen.add(from);
  for (const { from: source, isType } of exportsIn(state.file(from).source)) {
    const next = source && !isType ? fileAt(state, from, source.specifier) : undefined;
    const rest = next === undefined ? undefined : passagesTo(state, next, to, seen);
    if (rest) return [from + PASSES + next, ...rest];
  }
  return undefined;
}

/** `{ ...all }` and `Object.values(all)` read every export of a module. */
function isReadWhole(state: ProjectState, { path, local, node }: Touch): boolean {
  const { SpreadAssignment, CallExpression, ForInStatement } = SyntaxKind;
  const isRead = [SpreadAssignment, CallExpression, ForInStatement].includes(node.parent.kind);
  return isRead && local === '*' && state.texts.has(path) && formatOf(state, state.file(path)) === 'esm';
}

function originsIn(state: ProjectState, start: string): Origin[] {
  const [paths, origins] = [new Set([start]), [] as Origin[]];
  for (const path of paths)
    for (const { exported, from, isType } of exportsIn(state.file(path).source)) {
      const next = exported === '*' && from ? fileAt(state, path, from.specifier) : undefined;
      const origin = isType || exported === '*' ? undefined : originOfExport(state, path, exported);
      if (next !== undefined) paths.add(next);
      if (origin) origins.push(origin);
    }
  return origins;
}

/** Only an ES module that is run as it is written gives out its functions before it has run. A type needs nothing. */
function isHoisted({ path, source }: LiveFile, local: string): boolean {
  const declarations = bindingAt(source, local, 'value')?.declarations;
  if (!declarations) return local === '*' || bindingAt(source, local, 'type') !== undefined;
  const isNative = isJavaScript(path) && !source.commonJsModuleIndicator;
  return isNative && declarations.every(({ kind }) => kind === SyntaxKind.FunctionDeclaration);
}

function loadsIn({ source }: LiveFile): Load[] {
  const values = isJavaScript(source.fileName) ? undefined : valueWordsIn(source);
  const loads = source.imports.flatMap((literal): (Load & { at: number })[] => {
    const { parent, text: specifier } = literal as ts.StringLiteral;
    const around = parent ? ancestorsOf(literal) : [];
    if (!parent || around.some(isFromJsDoc) || parent.kind === SyntaxKind.LiteralType) return [];
    if (loadedSpecifier(parent) !== undefined) {
      const isLazy = (parent as ts.CallExpression).expression.kind === SyntaxKind.ImportKeyword;
      return [{ specifier, isLazy: isLazy || around.some(isFunctionNode), at: literal.pos }];
    }
    const statement = around.at(-2);
    const bound = importsIn(source).filter((it) => it.statement === statement);
    const passed = exportsIn(source).filter((it) => it.statement === statement);
    const isGone =
      bound.length + passed.length > 0 &&
      bound.every(({ isType, local }) => isType || values?.has(local) === false) &&
      passed.every(({ isType }) => isType);
    return isGone ? [] : [{ specifier, isLazy: false, at: literal.pos }];
  });
  return loads.sort((a, b) => a.at - b.at);
}

/** TypeScript erases an import of which no name is among these. */
function valueWordsIn(source: ts.SourceFile): Set<string> {
  const words = new Set(exportsIn(source).flatMap(({ local, isType }) => (isType ? [] : (local ?? []))));
  const pending: ts.Node[] = [...source.statements];
  for (const node of pending) {
    if (node.kind === SyntaxKind.Identifier) words.add((node as ts.Identifier).text);
    const isImplemented = (node as ts.HeritageClause).token === SyntaxKind.ImplementsKeyword;
    if (isErased(node) || isImplemented) continue;
    if (node.parent.kind === SyntaxKind.ClassDeclaration) pending.push(...earlyPartsOf(node));
    node.forEachChild((child) => void pending.push(child));
  }
  return words;
}
