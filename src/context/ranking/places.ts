// Reads the files and stack frames that a task names. They may come from another machine, or from compiled code.
import { lastSegment } from '../../graph/lookup.ts';
import { SOURCE_EXTENSION } from '../../model/extensions.ts';
import { isFunctionKind } from '../../model/symbols.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { CodeReader } from '../code-reader.ts';

export interface Place {
  /** Absent for a frame in a bundle, which is known by its function's name alone. */
  file?: string;
  symbol?: StoredSymbol;
  /** Only where it is a line of the source, and not of compiled code. */
  line?: number;
  isFrame: boolean;
}

const PATH = new RegExp(
  String.raw`(?<![^\s()[\]'"\x60<,])([^\s()[\]'"\x60<,]{1,400}${SOURCE_EXTENSION})(?:\?[\w=&.]*)?(?:(?::|#L|\()(\d+)(?:[:,]\d+)?)?(?![\w/])`,
  'g',
);
/** V8 writes `at async Cart.add (file)`, and Firefox and Safari write `add@file`. */
const FRAME = /^\s*(?:at (?:async |new )?(?:(\S+)(?: \[as \S+\])? \()?|([\w$.<>/]*)@(?=\w+:\/\/))/;
const FOREIGN = /node_modules|\bnode:|\(internal\/|<anonymous>\)?\s*$|\(index \d+\)/;
const EXTENSION = new RegExp(String.raw`${SOURCE_EXTENSION}$`);
/** Bounds the work for a long log. */
const MOST_PATHS = 150;
const OUTPUT_FOLDERS = new Set(['dist', 'build', 'out', 'lib', 'src', 'esm', 'cjs', '.', '..']);

/** The places in order, and the task without the frames and folders whose words would mislead a search. */
export function readPlaces(code: CodeReader, task: string): { places: Place[]; rest: string } {
  const places: Place[] = [];
  let files: string[] | undefined;
  let paths = 0;
  const lines = task.split(/\r\n?|\n|(?= {2}at \S)/).map((text) => {
    const frame = /:\d|\)\s*$/.test(text) ? FRAME.exec(text) : null;
    if (frame && FOREIGN.test(text)) return '';
    const name = frame?.[1] ?? frame?.[2];
    const rest = text.replace(PATH, (whole, path: string, line: string | undefined) => {
      if (++paths > MOST_PATHS) return ' ';
      files ??= code.graph.files().map((file) => file.path);
      const file = FOREIGN.test(path) ? undefined : fileMeant(files, path);
      const isSource = file !== undefined && EXTENSION.exec(file)?.[0] === EXTENSION.exec(path)?.[0];
      const place = locate(code, file, name, isSource && line !== undefined ? Number(line) : undefined);
      // `Node.js` is no file, unless the project has one of that very name.
      const isPath = isSource || line !== undefined || /[\\/]/.test(path);
      if (isPath && (place.file ?? place.symbol)) places.push({ ...place, isFrame: frame !== null });
      return (file ?? whole).replace(/^.*[\\/]/, '').replace(EXTENSION, '');
    });
    return frame && rest !== text ? (name ?? '').replace(/^Object\.|<anonymous>/g, '') : rest;
  });
  return { places, rest: lines.join('\n') };
}

/** The one file that shares the longest ending with `path`, output folders and extensions aside. */
function fileMeant(files: string[], path: string): string | undefined {
  const written = `/${path.replaceAll('\\', '/')}`;
  const exact = files.filter((file) => written.endsWith(`/${file}`)).sort((a, b) => b.length - a.length)[0];
  if (exact?.includes('/')) return exact;
  const wanted = segmentsOf(written);
  const shared = files.map((file) => {
    const own = file.includes(wanted[0] ?? '') ? segmentsOf(file) : [];
    const differs = own.findIndex((segment, at) => segment !== wanted[at]);
    // Where both go on and differ, they are two files of one name.
    if (differs >= 0 && differs < wanted.length && differs < 2) return 0;
    return differs < 0 ? own.length : differs;
  });
  const most = shared.reduce((a, b) => Math.max(a, b), 0);
  const best = most > 0 ? files.filter((_, at) => shared[at] === most) : [];
  return best.length === 1 ? best[0] : exact;
}

/** Last first. */
function segmentsOf(path: string): string[] {
  const [name = '', ...folders] = path.replace(EXTENSION, '').split('/').reverse();
  return [name, ...folders.filter((folder) => folder !== '' && !OUTPUT_FOLDERS.has(folder))];
}

/** A frame's name outlives edits and compiling, so it is trusted over its line. */
function locate(code: CodeReader, file?: string, name?: string, line?: number): Omit<Place, 'isFrame'> {
  const atLine = file === undefined || line === undefined ? undefined : code.graph.symbolsAtLine(file, line).at(-1);
  const named = name === undefined ? [] : functionsNamed(code, name, file);
  const isAround = ({ start, end }: StoredSymbol): boolean => !!atLine && start <= atLine.start && atLine.end <= end;
  const [only] = named.length === 1 && !named.some(isAround) ? named : [];
  if (only) return { file, symbol: code.ownerOf(only) };
  const owner = atLine && code.ownerOf(atLine);
  return owner && isFunctionKind(owner.kind) ? { file, symbol: owner, line } : { file };
}

function functionsNamed(code: CodeReader, name: string, file?: string): StoredSymbol[] {
  const wanted = (symbols: StoredSymbol[]): StoredSymbol[] =>
    symbols.filter(
      (symbol) => isFunctionKind(symbol.kind) && (file === undefined ? !symbol.isTest : symbol.file === file),
    );
  const whole = wanted([name, `${name}.constructor`].flatMap((each) => code.graph.symbolsEndingWith(each)));
  const isPlain = file !== undefined || name.startsWith('Object.');
  return whole.length > 0 || !isPlain ? whole : wanted(code.graph.symbolsEndingWith(lastSegment(name)));
}
