// An offer as text. A model pays for each character, so a folder, a file or a class is named once.
import path from 'node:path';
import { counted } from '../model/plain-text.ts';
import { type CodeSymbol, usedName } from '../model/symbols.ts';
import type { TermReport } from '../model/terms.ts';
import { NEEDS_NO_QUOTES } from './candidates-labels.ts';
import { formatTermReport } from './terms/report.ts';
import { oneLine } from './text.ts';

interface MatchedLine {
  line: number;
  text: string;
}

/** A function that a task may need. */
export interface OfferedFunction extends CodeSymbol {
  /** What its row calls it. `pick` takes it, as does any other command. */
  label: string;
  /** The start of its doc comment. Only the first few have it. */
  about?: string;
  /** How many of its lines hold a term. */
  matches?: number;
  /** The most telling of those lines. Only the first few functions have them. */
  lines?: MatchedLine[];
}

/** What `build-context --candidates` answers. */
export interface Offer {
  /** The likeliest first. */
  candidates: OfferedFunction[];
  /** How many less likely functions were left out. */
  omitted: number;
  /** Absent terms, and the matching lines outside these functions, as in a template. */
  search: TermReport;
  /** In tokens of four characters. */
  budget: number;
}

interface Folder {
  folders: Map<string, Folder>;
  /** Files and folders in the order of their likeliest row. A folder's name ends with `/`. */
  order: Set<string>;
}

const HOW_TO_PICK = 'Next: --pick <names> prints exactly these, and points at what else must change.';

export function formatCandidates(offer: Offer): string {
  const report = formatTermReport(offer.search);
  const none = offer.omitted > 0 ? 'The budget is too small for any function.' : 'No function matches this task.';
  const parts = offer.candidates.length > 0 ? [...formatRows(offer), report, HOW_TO_PICK] : [none, report];
  return parts.filter((part) => part !== '').join('\n');
}

export function formatRows(offer: Offer): string[] {
  const root = newFolder();
  for (const { file } of offer.candidates) addPath(root, file);
  return formatFolder(root, '', offer);
}

function newFolder(): Folder {
  return { folders: new Map(), order: new Set() };
}

function addPath(root: Folder, file: string): void {
  let folder = root;
  for (const part of file.split(/(?<=\/)/)) {
    folder.order.add(part);
    if (!part.endsWith('/')) return;
    const inner = folder.folders.get(part) ?? newFolder();
    folder.folders.set(part, inner);
    folder = inner;
  }
}

/** A folder with one entry shares that entry's line. */
function formatFolder(folder: Folder, prefix: string, offer: Offer): string[] {
  return [...folder.order].flatMap((part) => {
    const inner = folder.folders.get(part);
    if (!inner) return formatFile(prefix + part, offer);
    const [first, ...rest] = formatFolder(inner, prefix + part, offer);
    const name = oneLine(part);
    return inner.order.size === 1 ? [name + first, ...rest] : [name, ...indent([first ?? '', ...rest])];
  });
}

function formatFile(file: string, { candidates }: Offer): string[] {
  const own = candidates.filter((each) => each.file === file);
  const isPlain = ({ about, lines }: OfferedFunction): boolean => about === undefined && lines === undefined;
  const plain = own.filter(isPlain).map(nameOf).join(' ');
  const rows = [...own.filter((each) => !isPlain(each)).flatMap(formatDetailed), ...(plain === '' ? [] : [plain])];
  const heading = oneLine(path.posix.basename(file) + ownerNote(file, own));
  return rows.length === 1 ? [`${heading} ${rows[0]}`] : [heading, ...indent(rows)];
}

function formatDetailed(fn: OfferedFunction): string[] {
  const [first, ...rest] = (fn.lines ?? []).map(formatLine);
  return [`${nameOf(fn)} ${first ?? `// ${fn.about}`}`, ...indent(rest)];
}

function formatLine({ line, text }: MatchedLine): string {
  return `${line}| ${oneLine(text)}`;
}

/** A label that is only a place is followed by what is there. */
function nameOf(fn: OfferedFunction): string {
  const isTelling = `.${fn.label.replace(/:\d+$/, '')}`.endsWith(`.${usedName(fn)}`) || fn.label === fn.id;
  const what = isTelling ? '' : ` ${/<[^<]*>$/.exec(fn.name)?.[0] ?? `<${usedName(fn)}>`}`;
  const unshown = (fn.matches ?? 0) - (fn.lines?.length ?? 0);
  const hits = unshown > 0 ? ` (${counted(fn.matches ?? 0, 'hit')})` : '';
  const label = NEEDS_NO_QUOTES.test(fn.label) ? fn.label : `'${fn.label.replaceAll("'", String.raw`'\''`)}'`;
  return oneLine(label + what + hits);
}

/** The class or object that holds a file's rows, unless the file is named after it. */
function ownerNote(file: string, own: OfferedFunction[]): string {
  const owners = new Set(own.flatMap(({ name }) => /^([\p{L}\p{N}_$]+)\./u.exec(name)?.[1] ?? []));
  const [owner] = owners;
  if (owner === undefined || owners.size > 1 || own.some(({ label }) => label.startsWith(owner))) return '';
  const { dir, base } = path.posix.parse(file);
  const stem = base.startsWith('index.') ? path.posix.basename(dir) : base.replace(/\..*/, '');
  return owner.toLowerCase().includes(stem.replace(/[-_]/g, '').toLowerCase()) ? '' : ` (${owner})`;
}

function indent(lines: string[]): string[] {
  return lines.map((line) => ` ${line}`);
}
