// Finds where the project may name some files: in its code, styles, pages, manifests, configs and prose.
import { inCode, LOADS_VARIABLE } from '../../compiler/editing/move-files/in-code.ts';
import { inText } from '../../compiler/editing/move-files/in-text.ts';
import { Inventory } from '../../compiler/editing/move-files/moves.ts';
import type { Reference } from '../../compiler/editing/move-files/references.ts';
import { asPlainPath } from '../../compiler/editing/move-files/rewrite-imports.ts';
import type { Problem } from '../../model/edits.ts';
import { baseName, folderOf, isInside } from '../../model/paths.ts';
import { escapeRegExp, lineFinder } from '../../model/plain-text.ts';
import { isGeneratedByName, isProse, isTranslation, languageOf } from '../../workspace/languages.ts';
import { statFile } from '../../workspace/scan.ts';
import type { Draft } from './draft.ts';
import { isIgnoreFile } from './ignored-files.ts';

/** Code with one of these may load a file without spelling its name. */
const BY_PLACE =
  /__dirname|import\.meta\.(?:url|dir|glob|webpackContext)|require\.context|process\.cwd|\b(?:import|require)\s*\(\s*(?:\/\*[^]*?\*\/\s*)*(?:`|['"][^'"\n]*['"]\s*\+)/;
const NAMING_FILE =
  /\.(?:css|scss|sass|less|styl|pcss|webmanifest)$|(?:^|\/)(?:[jt]sconfig[^/]*|chain-map\.json|\.vscode\/[^/]+)$/;
const LARGEST_BYTES = 2 ** 19;

/** `more` are files that the scan leaves out. */
export function inventoryOf({ scan, state, files }: Draft, more: Iterable<string> = []): Inventory {
  const { presence } = files;
  const all = [...state.texts.keys(), ...scan.otherFiles, ...presence.keys(), ...more];
  return new Inventory(
    state.layout,
    all.filter((file) => presence.get(file) ?? true),
  );
}

/** All those in `subjects`, and in each file that may name one of them, or one of `others`. */
export function referencesAround(
  draft: Draft,
  inventory: Inventory,
  subjects: string[],
  others: string[] = [],
): Reference[] {
  const { state } = draft;
  const paths = [...subjects, ...others];
  const names = namesOf(paths);
  const clue = new RegExp(`[/\\\\'"\`\\s](?:${names})[./'"\`?]`);
  const mention = new RegExp(`(?<![\\w-])(?:${names})(?![\\w-])`);
  const inOtherFile = (file: string): Reference[] => {
    const text = draft.files.textOf(file);
    if (!isProse(file) || languageOf(file) === 'code' || sure.has(file)) return inText(state.layout, file, text);
    // A manual has thousands of words that look like paths, and each costs a search.
    return mention.test(text) ? inText(state.layout, file, text).filter((it) => mention.test(it.text)) : [];
  };
  const indexed = paths.filter((it) => baseName(it).startsWith('index.')).map(folderOf);
  const sure = new Set([...subjects, ...subjects.flatMap((it) => draft.imports.importersOf(it))]);
  return [...inventory.files]
    .flatMap((file) => {
      const code = state.originals.get(file);
      if (code === undefined) return isWorthReading(draft, file) ? inOtherFile(file) : [];
      const mayName =
        sure.has(file) ||
        clue.test(code) ||
        BY_PLACE.test(code) ||
        LOADS_VARIABLE.test(code) ||
        /\.(?:config|conf)\.|(?:^|\/)\./.test(file) ||
        (indexed.some((it) => isInside(file, it)) && /['"][./]+['"]/.test(code));
      return mayName ? inCode(state, file) : [];
    })
    .map((it) => (it.kind === 'import' ? (asPlainPath(state.layout, it) ?? it) : it));
}

export function problemIn(
  { files }: Draft,
  { file, start }: { file: string; start: number },
  message: string,
): Problem {
  return { file, line: lineFinder(files.textOf(file))(start), message };
}

/** A path to a file spells its name, or that of its folder. These are the alternatives of a pattern. */
function namesOf(paths: string[]): string {
  const names = paths.flatMap((path) => {
    const stem = baseName(path).replace(/(?<=.)\..*/, '');
    return [stem, stem.replace(/^_/, ''), ...(stem === 'index' ? [baseName(folderOf(path))] : [])];
  });
  return [...new Set(names)].filter(Boolean).map(escapeRegExp).join('|');
}

function isWorthReading({ scan, files }: Draft, file: string): boolean {
  const isNaming = NAMING_FILE.test(file) || languageOf(file) !== undefined || /\.mdx?$/.test(file);
  const isHistory = isProse(file) && /change|history/i.test(file);
  if (
    !isNaming ||
    isHistory ||
    isIgnoreFile(file) ||
    isGeneratedByName(file) ||
    (isTranslation(file) && languageOf(file) !== 'code')
  )
    return false;
  const origin = files.originOf(file);
  return origin === undefined || (statFile(scan.root, origin)?.size ?? Infinity) < LARGEST_BYTES;
}
