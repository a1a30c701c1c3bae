// What a file exports gains no `any`, and no comment that silences a checker.
import type { Looseness } from '../../compiler/source-checks/looseness.ts';
import { isJavaScript } from '../../model/extensions.ts';
import type { Objection, PlannedChange } from '../../model/policies.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { type Gate, sidesOf } from './gate.ts';

type PublicUse = Looseness & { owner: StoredSymbol };

const ANY = /(?<![\w$."'])any(?![\w$"']|\??:)/;

export const noNewAny: Gate = {
  name: 'noNewAny',
  async checkCopy({ root, store, change }, copy) {
    const { loosenessOf } = await import('../../compiler/source-checks/looseness.ts');
    const indexed = [store, copy.store].flatMap(({ graph }) => graph.files());
    const sources = new Set(indexed.flatMap(({ path, isTest }) => (isTest ? [] : [path])));
    const files = change.files.filter(({ path }) => sources.has(path));
    const { before, after } = sidesOf(files);
    const found = loosenessOf(root, [...before, ...after]);
    // Of all files together, since a symbol may move from one to another.
    const known = files
      .flatMap(({ path }, index) => inPublicApi(store, path, found[index] ?? []))
      .map(({ owner, what }) => `${what} ${change.renamed[owner.id] ?? owner.id}`);
    return files.flatMap(({ path }, index) => {
      const added = newUses(known, inPublicApi(copy.store, path, found[files.length + index] ?? []));
      const written = added.map(({ owner, what, line }) => {
        const who = owner.kind === 'module' ? 'The file' : `The exported ${owner.name}`;
        return { file: path, line, message: `${who} would gain \`${what}\`.` };
      });
      const told = new Set(added.map(({ owner }) => owner.id));
      return [...written, ...newlyInferred(store, copy.store, path, change, told)];
    });
  },
};

function inPublicApi({ graph }: Store, file: string, found: Looseness[]): PublicUse[] {
  const symbols = graph.symbolsInFile(file);
  return found.flatMap((use) => {
    const { at } = use;
    if (at === undefined) return symbols[0] && symbols.some((it) => it.exported) ? [{ ...use, owner: symbols[0] }] : [];
    // Outermost first.
    const around = symbols.filter(({ kind, start, end }) => kind !== 'module' && start <= at && at < end);
    const owner = around.findLast((symbol) => !symbol.anonymous && isMember(symbol, around)) ?? around[0];
    const isPublic = around.some((it) => it.exported) && !around.some((it) => it.hidden && use.what === 'any');
    return owner && isPublic ? [{ ...use, owner }] : [];
  });
}

function isMember({ parent }: StoredSymbol, around: StoredSymbol[]): boolean {
  return around.find(({ id }) => id === parent)?.contract === undefined;
}

/** Counted for each symbol, so that one that moves within its declaration is not new. It uses up `known`. */
function newUses(known: string[], has: PublicUse[]): PublicUse[] {
  return has.filter(({ owner, what }) => {
    const index = known.indexOf(`${what} ${owner.id}`);
    if (index >= 0) known.splice(index, 1);
    return index < 0;
  });
}

/** Only for functions that had a better type: without the dependencies installed, a new one often infers `any`. */
function newlyInferred(
  before: Store,
  after: Store,
  file: string,
  { renamed }: PlannedChange,
  told: Set<SymbolId>,
): Objection[] {
  if (isJavaScript(file)) return [];
  return before.graph.symbolsInFile(file).flatMap(({ id, contract, hidden, exported, parent = '' }) => {
    const now = after.graph.symbol(renamed[id] ?? id);
    // The index leaves out a return type that is inferred as plain `any`.
    const [was, is] = [contract?.returnType, now?.contract && (now.contract.returnType ?? 'any')];
    const owner = before.graph.symbol(parent);
    const isPublic = !hidden && (exported || (owner?.exported && !owner.contract));
    if (!now || !isPublic || told.has(now.id) || !was || !is || ANY.test(was) || !ANY.test(is)) return [];
    return [
      {
        file: now.file,
        line: now.startLine,
        message: `The exported ${now.name} would return ${is} instead of ${was}.`,
      },
    ];
  });
}
