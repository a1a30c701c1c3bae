// Whether the same things still happen, in the same order, while the modules load.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { cached } from '../../../model/collections.ts';
import type { Problem } from '../../../model/edits.ts';
import { isComponent } from '../../../model/extensions.ts';
import { lineFinder } from '../../../model/plain-text.ts';
import { effectIn } from '../../names/effects.ts';
import { oneLine, shorten } from '../../symbols/syntax.ts';
import { importsIn, namesDeclaredBy } from '../imports/bound.ts';
import { type LoadGraph, moduleAt } from '../imports/loading.ts';
import { type Touch, touchesOf } from '../imports/touches.ts';
import { acts } from '../kept-loads.ts';
import { bindingAt, isWithin } from '../scope/free-names.ts';
import { type LiveFile, problemAt, type ProjectState } from '../state.ts';
import { type Cargo, completedBy, unitsOf } from './cargo.ts';
import { bareImportsOf } from './surroundings.ts';

/** Calls into these packages only build a value. */
const BUILDS_VALUES =
  `zod valibot yup joi arktype superstruct @sinclair/typebox class-variance-authority clsx react preact vue
  pinia svelte styled-components @emotion @nestjs drizzle-orm path url util lodash`.split(/\s+/);
/** `router.get(…)` and `schema.plugin(…)` only fill an object, which matters to no other file if it is this one's own. */
const SETS_UP = /^([\w$]+)\s*\.(?:get|post|put|patch|delete|all|use|route|plugin|pre|index|virtual|set|add|push)\(/;
const HOST = /^(?:process|globalThis|global|window)$/;

function sureTouches(state: ProjectState, file: LiveFile, node: ts.Node): Touch[] {
  return touchesOf(state, file, node, () => true).filter(({ isSure }) => isSure);
}

/** All of a package counts as one thing. */
function keyOf(state: ProjectState, { path, local }: Touch): string {
  return path === '' || state.texts.has(path) ? `${path} ${local}` : path;
}

/** `changes`: declaring it changes something else. `may`: it calls what could. */
export function effectOf(state: ProjectState, { file, nodes, names }: Cargo): 'changes' | 'may' | undefined {
  const touches = nodes.flatMap((it) => (effectIn(it, file.source) ? sureTouches(state, file, it) : []));
  const isOwn = ({ path, local }: Touch): boolean =>
    (path === file.path && names.has(local)) || /^(?:module|exports)$/.test(local);
  if (touches.some((it) => it.changes && !isOwn(it))) return 'changes';
  const isUnknown = ({ path, local }: Touch): boolean =>
    path === ''
      ? /^(?:set[A-Z]|fetch$|customElements$|Worker$)/.test(local)
      : !state.texts.has(path) && !BUILDS_VALUES.some((it) => `${path}/`.startsWith(`${it}/`));
  return touches.some((it) => it.isCalled && isUnknown(it)) ? 'may' : undefined;
}

/** Whether the file's own code, apart from what `leaves` it, is there for what it does. */
export function actsItself(state: ProjectState, file: LiveFile, leaves?: ts.Node[]): boolean {
  const { source } = file;
  if (isComponent(file.path)) return false;
  return unitsOf(source).some((unit) => {
    if (leaves?.includes(unit)) return false;
    const completed = bindingAt(source, completedBy(unit) ?? SETS_UP.exec(unit.getText())?.[1] ?? '', 'value');
    // What is set up here is no longer this file's own once it leaves.
    if (completed && !completed.alias)
      return leaves !== undefined && completed.declarations.some((it) => isWithin(it, leaves));
    // `Array.prototype.last = …` changes a global, and `Imported.limit = …` another file's class.
    if (!/^(?:module|exports)$/.test(completedBy(unit) ?? 'module')) return true;
    if (namesDeclaredBy(unit).length === 0)
      return acts(unit, source) && !(leaves && unit.kind === SyntaxKind.ImportDeclaration);
    const isImport = importsIn(source).some(({ statement }) => statement === unit);
    if (isImport || !effectIn(unit, source)) return false;
    return sureTouches(state, file, unit).some(
      ({ changes, path }) => changes && path !== file.path && (leaves !== undefined || state.texts.has(path)),
    );
  });
}

/** The statements that the code would pass, and that change what it reads or read what it changes. */
export function crossings(
  state: ProjectState,
  { file, nodes }: Cargo,
  passes: (isEarlier: boolean) => boolean,
): Problem[] {
  const units = unitsOf(file.source);
  const known = new Map<ts.Node, Touch[]>();
  const touches = (node: ts.Node): Touch[] => cached(known, node, () => sureTouches(state, file, node));
  const setsEnvironment = (other: ts.Node): boolean =>
    other.kind === SyntaxKind.ExpressionStatement &&
    (/\bdotenv\b/.test(other.getText()) || touches(other).some(({ changes, path }) => changes && /env/.test(path)));
  const clash = (own: Touch[], other: ts.Node): Touch | undefined =>
    own.find(
      (mine) =>
        (mine.path === '' && HOST.test(mine.local) && setsEnvironment(other)) ||
        touches(other).some((it) => (it.changes || mine.changes) && keyOf(state, it) === keyOf(state, mine)),
    );
  return nodes.flatMap((node) => {
    const own = touches(node).filter(({ path, local }) => path !== '' || !/^(?:module|exports|require)$/.test(local));
    // What completes a declaration now runs with it, before all that uses the declaration.
    const isPassed = (other: ts.Node): boolean =>
      other.pos < node.pos ? passes(true) || completedBy(node) !== undefined : passes(false) && !completedBy(node);
    return units.flatMap((other) => {
      const shared = own.length > 0 && !nodes.includes(other) && isPassed(other) ? clash(own, other) : undefined;
      if (!shared) return [];
      const written = shorten(oneLine(node), 40);
      return problemAt(
        file,
        other,
        `this and ${written} both use "${shared.node.getText()}", and would run in another order`,
      );
    });
  });
}

/** The other modules that the code would pass while they load, and that change what it reads. */
export function passedModules(
  before: LoadGraph,
  after: LoadGraph,
  roots: string[],
  { file, nodes }: Cargo,
  to: LiveFile,
): Problem[] {
  const { state } = before;
  const own = nodes
    .flatMap((it) => sureTouches(state, file, it))
    .filter(({ path, local }) => (path === '' ? HOST.test(local) : state.texts.has(path)));
  if (own.length === 0) return [];
  const passed = roots.flatMap((root) => {
    const [old, now] = [before.orderFrom(root), after.orderFrom(root)];
    const [was, is] = [old.indexOf(file.path), now.indexOf(to.path)];
    if (was < 0 || is < 0) return [];
    const earlier = new Set(now.slice(0, is + 1));
    return old.filter((it, at) => at !== was && at < was !== earlier.has(it));
  });
  return [...new Set(passed)]
    .filter((path) => state.texts.has(path) && actsItself(state, state.file(path)))
    .flatMap((path) => {
      const other = state.file(path);
      return unitsOf(other.source).flatMap((unit) => {
        const changed = sureTouches(state, other, unit).filter(({ changes }) => changes);
        const read = own.find((mine) => changed.some((it) => keyOf(state, it) === keyOf(state, mine)));
        if (!read) return [];
        const message = `this changes "${read.local}", which the moved code reads, and they would run in another order`;
        return problemAt(other, unit, message);
      });
    });
}

/** Code that drops a module from the cache gets fresh state only from that one file. */
export function reloads(state: ProjectState, importers: string[], { hasValue }: Cargo): Problem[] {
  const message = 'this may load the old file afresh, and would not do so with the new one';
  return (hasValue ? importers : []).flatMap((file) => {
    const text = state.originals.get(file) ?? '';
    const at = text.search(/\bdelete\s+require\.cache\b/);
    return at < 0 ? [] : { file, line: lineFinder(text)(at), message };
  });
}

/** In its new file, a statement may come to stand above something that it reads at once. */
export function readsAhead(state: ProjectState, file: LiveFile): Problem[] {
  return unitsOf(file.source).flatMap((unit) =>
    touchesOf(state, file, unit, (path) => path === file.path).flatMap(({ path, local, isSure, node }) => {
      const declarations = path === file.path && isSure ? bindingAt(file.source, local, 'value')?.declarations : [];
      const [first] = declarations ?? [];
      const isAhead = first && first.pos >= unit.end && first.kind !== SyntaxKind.FunctionDeclaration;
      return isAhead ? problemAt(file, node, `"${local}" would be read before it is declared`) : [];
    }),
  );
}

export interface Shift extends Problem {
  kind: 'lost' | 'gained' | 'reordered';
  module: string;
}

/** What each root would load otherwise, of the modules that act. */
export function shifts(before: LoadGraph, after: LoadGraph, roots: string[], cargo: Cargo, to: LiveFile): Shift[] {
  const { state } = before;
  const bare = new Set(
    [cargo.file, to].flatMap((it) => bareImportsOf(it).map((each) => moduleAt(state, it.path, each))),
  );
  const known = new Map<string, boolean>();
  const isActing = (path: string): boolean =>
    cached(known, path, () => {
      if (!state.texts.has(path)) return bare.has(path) && !path.endsWith('-only');
      const leaves = path === cargo.file.path || path === to.path || bare.has(path) ? cargo.nodes : undefined;
      return actsItself(state, state.file(path), leaves);
    });
  const found = new Map<string, Shift>();
  for (const root of roots.filter((it) => after.state.texts.has(it))) {
    const [old, now] = [before.orderFrom(root), after.orderFrom(root)];
    const [had, has] = [new Set(old), new Set(now)];
    const note = (kind: Shift['kind'], module: string, message: string): void =>
      void cached(found, `${kind} ${module}`, () => ({ file: root, line: 1, message, kind, module }));
    for (const it of old.filter((each) => !has.has(each) && isActing(each)))
      note('lost', it, `this would no longer load ${it}, which acts when it is loaded`);
    for (const it of now.filter((each) => !had.has(each) && isActing(each)))
      note('gained', it, `this would now load ${it}, which acts when it is loaded`);
    const [first, second] = [old.filter((it) => has.has(it)), now.filter((it) => had.has(it))];
    const differs = (it: string, at: number): boolean => second[at] !== it;
    const span = [first.findIndex(differs), first.findLastIndex(differs) + 1];
    const [was, is] = [first, second].map((order) => order.slice(...span).filter(isActing)) as [string[], string[]];
    const at = was.findIndex((it, index) => is[index] !== it);
    if (at >= 0)
      note('reordered', was[at] ?? '', `this would run ${is[at]} before ${was[at]}, and both act when loaded`);
  }
  return [...found.values()];
}
