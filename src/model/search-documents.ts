import { addTo } from './collections.ts';
import type { FileOutline } from './facts.ts';
import { isFunctionKind, type SymbolId, type SymbolRecord } from './symbols.ts';

/** `name`: only the name and doc comment are indexed, as in tests, and inside a function that holds the text. */
export type DocumentRole = 'function' | 'declaration' | 'name';

/** The text by which one symbol is found. */
export interface SearchDocument {
  symbol: SymbolRecord;
  body: string;
  role: DocumentRole;
}

/** A function longer than this is rarely shown whole, so the functions inside it are found on their own too. */
const LARGE_FUNCTION_CHARS = 12_000;
/** Bounds how often one piece of text is indexed. */
const MAX_NESTING = 2;
const LEAD_IN_CHARS = 300;
const IMPORT_STATEMENT = /^import\b[^;'"(]{0,2000}['"][^'"\n]*['"]/gm;

/** Cuts a file into documents. A function holds all its text; any other symbol holds what its members leave. */
export function searchDocumentsOf(facts: FileOutline, text: string): SearchDocument[] {
  const byId = new Map(facts.symbols.map((symbol) => [symbol.id, symbol]));
  const members = membersByParent(facts.symbols);
  const documents: SearchDocument[] = [];
  for (const symbol of facts.symbols) {
    if (!facts.isTest && standsAlone(symbol, (id) => byId.get(id))) {
      const role = isFunctionKind(symbol.kind) ? 'function' : 'declaration';
      const code =
        role === 'function'
          ? leadIn(symbol, text) + text.slice(symbol.start, symbol.end)
          : textBetweenMembers(symbol, members.get(symbol.id) ?? [], text);
      documents.push({ symbol, body: `${symbol.doc ?? ''}\n${code}`, role });
    } else if (!symbol.anonymous) {
      documents.push({ symbol, body: symbol.doc ?? '', role: 'name' });
    }
  }
  return documents;
}

function membersByParent(symbols: SymbolRecord[]): Map<SymbolId, SymbolRecord[]> {
  const members = new Map<SymbolId, SymbolRecord[]>();
  for (const symbol of symbols) {
    if (symbol.parent !== undefined) addTo(members, symbol.parent, symbol);
  }
  return members;
}

/** Whether a symbol is a document of its own, or only part of the function around it. */
export function standsAlone(symbol: SymbolRecord, find: (id: SymbolId) => SymbolRecord | undefined): boolean {
  const parentOf = ({ parent }: SymbolRecord): SymbolRecord | undefined =>
    parent === undefined ? undefined : find(parent);
  let nesting = 0;
  for (let outer = parentOf(symbol); outer; outer = parentOf(outer)) {
    if (!isFunctionKind(outer.kind)) continue;
    if (outer.end - outer.start <= LARGE_FUNCTION_CHARS || ++nesting > MAX_NESTING) return false;
  }
  return nesting === 0 || !symbol.anonymous || symbol.end - symbol.start > LEAD_IN_CHARS;
}

/** An anonymous function is known by what precedes it: the route, the event name, the variable. */
function leadIn(symbol: SymbolRecord, text: string): string {
  if (!symbol.anonymous) return '';
  const before = text.slice(Math.max(0, symbol.start - LEAD_IN_CHARS), symbol.start);
  return before.slice(Math.max(before.lastIndexOf(';'), before.lastIndexOf('}')) + 1);
}

function textBetweenMembers(symbol: SymbolRecord, members: SymbolRecord[], text: string): string {
  let own = '';
  let position = symbol.start;
  for (const member of members) {
    const before = text.slice(position, member.start);
    const comment = member.doc === undefined ? -1 : before.lastIndexOf('/**');
    own += `${comment < 0 ? before : before.slice(0, comment)}\n`;
    position = Math.max(position, member.end);
  }
  own += text.slice(position, symbol.end);
  return symbol.kind === 'module' ? own.replace(IMPORT_STATEMENT, '') : own;
}
