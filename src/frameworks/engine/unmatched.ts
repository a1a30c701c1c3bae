// Calls on a known library's client that no rule matches. Having rules for a package must not hide the rest of it.
import type { LibraryCall } from '../../flow/core/frames.ts';
import type { UnmatchedCall } from '../../model/behaviour.ts';
import { memberName } from './calls.ts';
import { pathsOf } from './check.ts';
import type { Library } from './library.ts';
import { listOf, parsePath } from './paths.ts';
import type { ParsedPath, Step } from './paths.ts';
import type { Recognition } from './recognition.ts';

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

/** `matched` holds the calls that some rule has matched. A call is unmatched only if all its clones are. */
export function unmatchedCalls(
  cx: Recognition,
  librariesByPackage: Map<string, Library[]>,
  matched: Set<LibraryCall>,
): UnmatchedCall[] {
  const clients = new Map([...librariesByPackage].map(([name, libraries]) => [name, clientOf(libraries)]));
  clients.delete('global');
  const withEffects = new Set(cx.effects.map(({ clone, line, callee }) => `${clone} ${line} ${callee}`));
  const handled = new Set([...matched].map(({ site }) => site.fact));
  const found = new Map<string, UnmatchedCall>();
  const open = cx.solver.libraryCalls.filter((call) => {
    const { frame, fact } = call.site;
    if (frame.forTests || handled.has(fact)) return false;
    const isOpen = call.callees.some((callee) => {
      const client = clients.get(callee.package);
      const matches = (path: ParsedPath): boolean => cx.matcher.match(callee, path).length > 0;
      return client?.calls.some(matches) && !PLUMBING.test(memberName(callee)) && !client.known.some(matches);
    });
    if (isOpen && withEffects.has(`${frame.id} ${fact.line} ${fact.text}`)) handled.add(fact);
    return isOpen;
  });
  for (const { frame, fact } of open.map(({ site }) => site)) {
    if (!handled.has(fact)) found.set(`${frame.fn.id} ${fact.text}`, { symbol: frame.fn.id, callee: fact.text });
  }
  return [...found.values()];
}

function clientOf(libraries: Library[]): Client {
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
