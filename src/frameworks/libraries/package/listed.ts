// The entry points that the settings list: files, or symbols by id, by name or by the end of a name.
import { addTo } from '../../../model/collections.ts';
import { SETTINGS_FILE } from '../../../model/settings.ts';
import { nameOfId } from '../../../model/symbols.ts';
import type { SymbolId } from '../../../model/symbols.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Join, Project } from '../../engine/findings.ts';
import { ApiEntries, apiOf, exportedApi, loadedFile } from './api.ts';
import type { ApiFunction, LoadedFile } from './api.ts';

const RULE = 'settings/entries';
const TRIGGER = `Listed in ${SETTINGS_FILE}`;

interface ListedSymbol {
  selector: string;
  id: SymbolId;
  isExact: boolean;
  api: ApiFunction[];
}

const LISTED_FILES = rowKind<{ loaded: LoadedFile; api: ApiFunction[] }>('package/listed files');
const LISTED_SYMBOLS = rowKind<ListedSymbol>('package/listed symbols');

function selectorsOf({ entries, paths }: Project): { files: Set<string>; symbols: Set<string> } {
  const known = new Set(paths);
  return {
    files: new Set(entries.filter((selector) => known.has(selector))),
    symbols: new Set(entries.filter((selector) => !known.has(selector))),
  };
}

export function scanListed(file: FileScan): void {
  const { files, symbols } = file.derived(selectorsOf);
  if (files.has(file.path)) file.emit(LISTED_FILES, { loaded: loadedFile(file), api: exportedApi(file) });
  for (const selector of symbols) {
    const wantedId = selector.replace(/^\.\//, '');
    for (const { id, name } of file.unit.facts.symbols) {
      const isExact = id === wantedId || name === selector;
      if (!isExact && !name.endsWith(`.${selector}`)) continue;
      file.emit(LISTED_SYMBOLS, { selector, id, isExact, api: symbolApi(file, id) });
    }
  }
}

function symbolApi(file: FileScan, id: SymbolId): ApiFunction[] {
  const { flow, path } = file;
  const fn = flow.fn(id);
  const classes = flow.classes(path).filter((each) => each.id === id);
  const own = classes.length > 0 ? classes : fn ? flow.closuresOfFn(fn) : [];
  return apiOf(file, own.length > 0 ? own : file.exported(path, nameOfId(id)), [nameOfId(id)]);
}

export function addListed(found: Join): void {
  const entries = new ApiEntries(found, { isListed: true });
  const files = new Map(found.rows(LISTED_FILES).map((row) => [row.loaded.file, row]));
  const symbols = new Map<string, ListedSymbol[]>();
  for (const row of found.rows(LISTED_SYMBOLS)) addTo(symbols, row.selector, row);
  for (const selector of found.project.entries) {
    const file = files.get(selector);
    if (file) {
      entries.keep(file.loaded);
      if (entries.addFunctions(file.api, TRIGGER, RULE) === 0) entries.addProgram(file.loaded, selector, RULE);
      continue;
    }
    const symbol = symbolMeant(found, selector, symbols.get(selector) ?? []);
    if (!symbol) continue;
    found.keep(symbol.id);
    found.pin(symbol.id, 'the settings list it as an entry point');
    entries.addFunctions(symbol.api, TRIGGER, RULE);
  }
}

/** Warns unless there is just one. */
function symbolMeant(found: Join, selector: string, matching: ListedSymbol[]): ListedSymbol | undefined {
  const exact = matching.filter(({ isExact }) => isExact);
  const meant = exact.length > 0 ? exact : matching;
  if (meant.length === 1) return meant[0];
  const ids = meant.map(({ id }) => id).join(', ');
  const problem = meant.length === 0 ? 'matches no symbol or file' : `is ambiguous: ${ids}`;
  found.warn(`${SETTINGS_FILE}: the entry ${JSON.stringify(selector)} ${problem}.`);
  return undefined;
}
