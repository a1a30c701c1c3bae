// One import can stand for several files. Calls lead to the active one, and whatever is used there is used in the rest.
import type { FoundSymbol, SymbolFinder } from '../../flow/api.ts';
import { groupBy } from '../../model/collections.ts';
import { alternativesOf, type FileFacts } from '../../model/facts.ts';
import { moduleId, type SymbolRecord, usedName } from '../../model/symbols.ts';
import type { Code } from './code.ts';
import { type Liveness, wholeOf } from './liveness.ts';

export function addTwins(code: Code, liveness: Liveness, finder: SymbolFinder): void {
  const files = new Map(code.files.map((file) => [file.path, file]));
  const paired = new Set<string>();
  for (const file of code.files) {
    for (const { specifier, target } of file.imports) {
      for (const twin of alternativesOf(target)) {
        liveness.use(moduleId(file.path), moduleId(twin));
        addUsesByName(liveness, file, specifier, new Map(finder.exportsOf(twin)));
        if (target.kind !== 'file') {
          // Nothing says which parts of a library are used.
          liveness.use(moduleId(file.path), wholeOf(moduleId(twin)));
          for (const { id } of membersAround(code, files, twin)) liveness.use(moduleId(file.path), id);
        } else if (!paired.has(`${target.file}\0${twin}`)) {
          paired.add(`${target.file}\0${twin}`);
          pairExports(liveness, finder, target.file, twin);
          pairMembers(liveness, membersAround(code, files, target.file), membersAround(code, files, twin));
        }
      }
    }
  }
}

/** The importer may use a name that only this twin has, after asking which platform it is on. */
function addUsesByName(
  liveness: Liveness,
  file: FileFacts,
  specifier: string,
  exports: Map<string, FoundSymbol[]>,
): void {
  for (const [from, target, , usage] of file.names.references) {
    const [origin, name = ''] = file.names.targets[target] ?? [];
    if (origin !== specifier || usage === 'import' || usage === 'export') continue;
    const user = file.symbols[from]?.id ?? moduleId(file.path);
    for (const { symbol } of exports.get(name) ?? []) liveness.use(user, symbol.id);
  }
}

function pairExports(liveness: Liveness, finder: SymbolFinder, active: string, twin: string): void {
  liveness.use(wholeOf(moduleId(active)), wholeOf(moduleId(twin)));
  const originals = new Map(finder.exportsOf(active));
  for (const [name, found] of finder.exportsOf(twin)) {
    const users = originals.get(name)?.map(({ symbol }) => symbol.id);
    // Where the active file's export is no symbol of the project, its uses leave no trace.
    const isUntraced = users?.length === 0;
    for (const { symbol } of found) {
      if (isUntraced) liveness.use(moduleId(active), wholeOf(symbol.id));
      for (const user of users ?? []) {
        liveness.use(user, symbol.id);
        liveness.use(wholeOf(user), wholeOf(symbol.id));
      }
    }
  }
}

/** By name alone, since twins may export objects of classes that are named differently. */
function pairMembers(liveness: Liveness, originals: SymbolRecord[], members: SymbolRecord[]): void {
  const byName = groupBy(originals, (original) => usedName(original));
  const shared = new Set(originals);
  for (const member of members.filter((it) => !shared.has(it))) {
    for (const { id } of byName.get(usedName(member)) ?? []) liveness.use(id, member.id);
  }
}

/** The members of the classes and objects in a file, and in those that it imports. */
function membersAround(code: Code, files: Map<string, FileFacts>, path: string): SymbolRecord[] {
  const imported = files.get(path)?.imports.flatMap(({ target }) => (target.kind === 'file' ? target.file : [])) ?? [];
  return [...new Set([path, ...imported])]
    .flatMap((it) => files.get(it)?.symbols ?? [])
    .filter((symbol) => (code.parentOf(symbol)?.kind ?? 'module') !== 'module');
}
