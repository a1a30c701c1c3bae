// The routes and the tests that run a pick.
import { posix } from 'node:path';
import { runnableParts } from '../../graph/lookup.ts';
import type { Companion } from '../../model/picks.ts';
import { fileOfId, usedName } from '../../model/symbols.ts';
import type { CataloguedEntry } from '../../outcomes/catalogue.ts';
import type { CloneId, StoredSymbol } from '../../store/rows.ts';
import type { CodeReader } from '../code-reader.ts';
import { edgesInto, stemOf } from './leads.ts';

const MOST_CALLS_AWAY = 4;
const MOST_CLONES = 400;
const MOST_CASES = 40;
const TEST_TITLE = /^\s*(?:it|test|specify|describe)\b[\w.]*\(\s*(['"`])(.*?)\1/;

interface Caller {
  clone: CloneId;
  file: string;
  line: number;
  isTest: boolean;
}

/** What runs the pick, by distance. The first level is the pick itself. */
export function callerLevels(code: CodeReader, pick: StoredSymbol): Caller[][] {
  const own = runnableParts(code.graph, pick).flatMap((id) => code.graph.clonesOf(id));
  const seen = new Set(own.map(({ id }) => id));
  const levels = [own.map(({ id }) => ({ clone: id, file: pick.file, line: pick.startLine, isTest: false }))];
  while (levels.length <= MOST_CALLS_AWAY && seen.size < MOST_CLONES) {
    const edges = (levels.at(-1) ?? []).flatMap(({ clone, isTest }) => (isTest ? [] : code.graph.cloneEdgesTo(clone)));
    levels.push(
      edges.flatMap(({ from, kind, via, line }) => {
        if (kind === 'wide' || via === 'guess' || seen.has(from)) return [];
        seen.add(from);
        const { symbol } = code.graph.clone(from);
        return { clone: from, file: fileOfId(symbol), line, isTest: code.symbol(symbol)?.isTest === true };
      }),
    );
  }
  return levels;
}

/** Their labels, the nearest first. */
export function routesAmong(levels: Caller[][], routes: CataloguedEntry[], pick: StoredSymbol): string[] {
  const handled = routes.filter(({ point }) => point.index_symbol_id === pick.id);
  const reaching = levels.flatMap((level) => {
    const clones = new Set(level.map(({ clone }) => clone));
    return routes.filter(({ handlers, middleware }) => [...handlers, ...middleware].some((id) => clones.has(id)));
  });
  return [...new Set((handled.length > 0 ? handled : reaching).map(({ point }) => point.label))];
}

/** The case that is nearest to the pick, in the file named after the pick's own where there is one. */
export function testOf(code: CodeReader, pick: StoredSymbol, levels: Caller[][], path?: string): Companion[] {
  if (pick.isTest) return [];
  const direct = edgesInto(code, pick).filter(({ from }) => code.symbol(from)?.isTest);
  const sites = [
    ...direct.map(({ from, line }) => ({ file: fileOfId(from), line })),
    ...levels
      .slice(0, 3)
      .flat()
      .filter(({ isTest }) => isTest),
  ];
  const isNamesake = (file: string): boolean => subjectOf(file) === subjectOf(pick.file);
  const ownFile = code.graph
    .files()
    .find((it) => it.isTest && isNamesake(it.path) && folderTested(it.path) === posix.dirname(pick.file))?.path;
  const name = path ?? usedName(pick);
  const mentions = ownFile === undefined ? [] : mentionsIn(code, ownFile, name);
  const [nearest = []] = [sites.filter(({ file }) => isNamesake(file)), mentions, sites].filter((it) => it.length > 0);
  const cases = nearest
    .slice(0, MOST_CASES)
    .map(({ file, line }) => caseAround(code, file, line, name.replace(/.*\//, '')));
  const first =
    cases.find(({ isAbout }) => isAbout)?.place ?? cases.find(({ place }) => place.text)?.place ?? cases[0]?.place;
  const place = first ?? (ownFile === undefined ? undefined : { file: ownFile, line: 1 });
  return place ? [{ relation: 'test', of: pick.id, ...place }] : [];
}

function subjectOf(file: string): string {
  return posix.basename(file).replace(/(?:[._-](?:test|spec))?\.[^.]+$/, '');
}

function folderTested(file: string): string {
  return posix.dirname(stemOf(file).replace(/(^|\/)(?:__tests__|tests?)\/(?=[^/]+$)/, '$1'));
}

function mentionsIn(code: CodeReader, file: string, name: string): { file: string; line: number }[] {
  const holds = (text: string): boolean =>
    text
      .split(name)
      .slice(1)
      .some((after) => !/^[\w$]/.test(after)) && !/^(?:import|\} from)\b|^\s*\w+,$/.test(text);
  return code.linesOf(file, 1, 2 ** 31).flatMap((text, at) => (holds(text) ? { file, line: at + 1 } : []));
}

/** `isAbout`: its title, or that of a group around it, has the name. */
function caseAround(
  code: CodeReader,
  file: string,
  line: number,
  name: string,
): { place: { file: string; line: number; text?: string }; isAbout: boolean } {
  const titled = code.graph.symbolsAtLine(file, line).flatMap(({ startLine }) => {
    const [opening, , text] = TEST_TITLE.exec(code.linesOf(file, startLine, startLine).join()) ?? [];
    return text === undefined ? [] : { line: startLine, text, isCase: !opening?.trim().startsWith('describe') };
  });
  const inner = titled.at(-1);
  const place = inner ? { file, line: inner.line, text: inner.text } : { file, line };
  return { place, isAbout: inner?.isCase === true && titled.some(({ text }) => text.includes(name)) };
}
