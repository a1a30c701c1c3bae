// Calls on a known library's client that no rule matches. Having rules for a package must not hide the rest of it.
import { Memos } from '../../flow/api.ts';
import type { LibraryValue } from '../../flow/api.ts';
import type { UnmatchedCall } from '../../model/behaviour.ts';
import { memberName } from './calls.ts';
import { pathsOf } from './check.ts';
import type { Library } from './library.ts';
import { listOf, parsePath } from './paths.ts';
import type { ParsedPath, Step } from './paths.ts';
import { callKey, MATCHED } from './file-scan.ts';
import type { FileScan } from './file-scan.ts';
import { EFFECTS, rowKind } from './findings.ts';
import type { Join } from './findings.ts';

/** Rules with these say nothing of a client: their values are requests, loggers and the like. */
const LOCAL_CATEGORIES = new Set([
  'http_response',
  'ui_state_change',
  'business_log',
  'process_control',
  'external_event',
]);
/** On any client, these listen, open, close, or handle a transaction or a promise. */
const PLUMBING =
  /^\$?(?:on|once|off|(?:add|remove|removeAll|prepend)\w*Listeners?|listener\w+|setMaxListeners|connect|disconnect|close|end|quit|destroy|release|ping|ref|unref|pipe|then|catch|finally|transaction|commit|rollback|to[A-Z]\w+)$/;
const ANY_MEMBER: Step = { kind: 'member', pattern: { test: () => true }, names: undefined };

interface Client {
  calls: ParsedPath[];
  known: ParsedPath[];
}

/** A call on a client that its file's rules may have left unmatched. */
interface OpenCall extends UnmatchedCall {
  key: string;
  clone: number;
  line: number;
}

const OPEN_CALLS = rowKind<OpenCall>('open calls');

function newClients(): Memos<string, Client | undefined> {
  return new Memos();
}

function clientIn(file: FileScan, name: string): Client | undefined {
  const { project } = file;
  return file.kept(newClients).get(name, () => {
    const libraries = name === 'global' ? undefined : project.modelledPackages.get(name);
    return libraries && clientOf(libraries);
  });
}

export function scanOpenCalls(file: FileScan): void {
  const isOpen = (callee: LibraryValue): boolean => {
    const client = clientIn(file, callee.package);
    const matches = (path: ParsedPath): boolean => file.matcher.match(callee, path).length > 0;
    return !!client?.calls.some(matches) && !PLUMBING.test(memberName(callee)) && !client.known.some(matches);
  };
  for (const call of file.libraryCalls) {
    const { frame, fact } = call.site;
    if (file.flow.isFollowed(call)) file.markMatched(call);
    if (file.hasMatched(call) || !file.flow.callees(call).some(isOpen)) continue;
    const key = callKey(call.site);
    file.emit(OPEN_CALLS, { key, symbol: frame.fn.id, callee: fact.text, clone: frame.id, line: fact.line });
  }
}

/** A call is unmatched only if all its clones are. */
export function unmatchedCalls(found: Join): UnmatchedCall[] {
  const open = found.rows(OPEN_CALLS);
  if (open.length === 0) return [];
  const clones = new Set(open.map(({ clone }) => clone));
  const beside = found.rows(EFFECTS).filter(({ clone }) => clones.has(clone));
  const withEffects = new Set(beside.map(({ clone, line, callee }) => `${clone} ${line} ${callee}`));
  const keys = new Set(open.map(({ key }) => key));
  const handled = new Set(found.rows(MATCHED).filter((key) => keys.has(key)));
  for (const { key, clone, line, callee } of open) if (withEffects.has(`${clone} ${line} ${callee}`)) handled.add(key);
  const unmatched = open.filter(({ key }) => !handled.has(key));
  return [...new Map(unmatched.map(({ symbol, callee }) => [`${symbol} ${callee}`, { symbol, callee }])).values()];
}

function clientOf(libraries: readonly Library[]): Client {
  const parsed = (paths: (library: Library) => string[]): ParsedPath[] =>
    libraries.flatMap((library) => [...new Set(paths(library))].map((path) => parsePath(library.name, path)));
  const touching = parsed(({ effects = [], publishes = [] }) =>
    [...effects, ...publishes].flatMap(({ call, category }) =>
      category && !LOCAL_CATEGORIES.has(category) ? listOf(call) : [],
    ),
  );
  return {
    calls: [...touching.flatMap(siblingsOf), ...parsed(({ clients = [] }) => clients)],
    known: [...parsed(({ harmless = [] }) => harmless), ...parsed(pathsOf).flatMap(stepsOnTheWay)],
  };
}

/** A rule for `$client.set` says that `$client` is a client, whose other methods may touch the world too. */
function siblingsOf({ root, steps }: ParsedPath): ParsedPath[] {
  if (root.kind !== 'sort' || steps.at(-1)?.kind !== 'member') return [];
  const siblings = [...steps.slice(0, -1), ANY_MEMBER];
  return [siblings, [...siblings, ANY_MEMBER]].map((it) => ({ root, steps: it }));
}

/** The calls that a path names on its way, such as `$db.collection` in `$db.collection().insertOne`. */
function stepsOnTheWay({ root, steps }: ParsedPath): ParsedPath[] {
  return steps.flatMap((step, index) => {
    const called = steps[index - 1];
    const isNamed = called?.kind === 'member' && !called.pattern.test('');
    return step.kind !== 'member' && isNamed ? [{ root, steps: steps.slice(0, index) }] : [];
  });
}
