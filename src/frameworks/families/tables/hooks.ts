// The project's functions that a query runs: `hooks` and `listeners` rows, and the hooks that were followed while solving.
import { Memos } from '../../../flow/api.ts';
import type { ClassValue, Frame, LibraryCall, Value } from '../../../flow/api.ts';
import { NONE } from '../../../model/flow-facts.ts';
import type { HookRule, ListenerRule, QueryRule } from '../../../model/table-rules.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Join } from '../../engine/findings.ts';
import type { ParsedPath } from '../../engine/paths.ts';
import { publish, PUBLISHERS, subscribe, SUBSCRIBERS } from '../channels/ends.ts';
import type { Address, NewPublisher } from '../channels/ends.ts';
import { libraryOf } from './effects.ts';
import type { UseRow } from './effects.ts';
import { MAX_MODELS } from './entities.ts';
import type { TableScan } from './entities.ts';
import type { Firing } from './follow.ts';

const everyEntity = (library: string): string => `entities of ${library}`;
const ownHooks = (entity: string): string => `hooks of ${entity}`;

/** `entities` is undefined for all of them, and `keys` for every event. */
export function listen(
  file: FileScan,
  library: string,
  { entities, areOwn, keys }: { entities?: string[] | undefined; areOwn?: boolean; keys?: string[] | undefined },
  frames: readonly Frame[],
): void {
  const [first] = frames;
  const address: Address = entities
    ? { names: areOwn ? [] : entities, holders: areOwn ? entities.map(ownHooks) : [] }
    : { names: [], holders: [everyEntity(library)] };
  const end = { kind: 'hook', keys, line: 0, rule: `${library}/hook`, ...address };
  if (first) file.emit(SUBSCRIBERS, { ...end, clone: first.id, clones: frames.map(({ id }) => id) });
}

export function scanHook({ file, orm }: TableScan, { on, event, handlers }: HookRule, match: Match): void {
  const entities = on === undefined ? undefined : withSubclasses(file, file.read.values(match, on));
  const keys = event === undefined ? undefined : file.read.texts(match, event).map(withSmallLetter);
  for (const { frames } of file.handlers(match, handlers))
    listen(file, orm.name, { entities, areOwn: true, keys }, frames);
}

export function withSmallLetter(name: string): string {
  return name.charAt(0).toLowerCase() + name.slice(1);
}

export function scanListeners(
  { file, orm }: TableScan,
  rule: ListenerRule,
  paths: ParsedPath[],
  events: string[],
): void {
  const { flow } = file;
  const decorated = file.calls(orm.name, rule.class).flatMap((match) => file.read.values(match, 'decoratedClass'));
  const isListener = (declared: ClassValue): boolean =>
    decorated.includes(declared) ||
    [
      ...flow.libraryBases(declared),
      ...declared.fact.implements.flatMap((type) => flow.variable(declared.construct.environment, type)),
    ].some((type) => type.kind === 'library' && paths.some((path) => file.matcher.match(type, path).length > 0));
  for (const declared of file.classes.filter(isListener)) {
    const entities = rule.entities === undefined ? [declared.name] : subscribedBy(file, declared, rule.entities);
    for (const event of events) {
      const methods = [declared, declared.prototype].flatMap((holder) => flow.field(holder, event));
      listen(file, orm.name, { entities, keys: [event] }, file.handler(methods)?.frames ?? []);
    }
  }
}

function subscribedBy(file: FileScan, subscriber: ClassValue, method: string): string[] | undefined {
  const handler = file.handler(file.flow.field(subscriber.prototype, method));
  file.keep(subscriber.id);
  if (!handler) return undefined;
  file.keep(handler.symbol);
  return withSubclasses(file, file.flow.elements(handler.frames.flatMap((frame) => file.flow.returned(frame))));
}

function withSubclasses(file: FileScan, entities: readonly Value[]): string[] {
  return entities
    .flatMap((it): Value[] => (it.kind === 'class' ? file.flow.family(it) : [it]))
    .flatMap((it) => file.read.textsOf(it));
}

/** Each hook's frame is a channel of its own, since the solver has already chosen who hears what. */
export function scanFirings({ file, orm }: TableScan, call: LibraryCall, firings: Firing[]): void {
  const receivers = file.flow.receivers(call).flatMap((value) => file.read.textsOf(value));
  if (new Set([...receivers, ...firings.map(({ model }) => model)]).size > MAX_MODELS) return;
  const { frame: place, fact } = call.site;
  const [kind, line, id] = ['hook', fact.line, `${orm.name}/hook`];
  for (const { model, event, frame, rule } of firings) {
    publish(file, {
      kind,
      frame: place,
      line,
      rule: id,
      channels: [model, frame],
      keys: [event],
      callee: fact.text,
      silent: true,
      sends: sentBy(call, rule),
    });
    subscribe(file, { kind, frame: place, line, rule: id, channels: [frame], keys: undefined, frames: [frame] });
  }
}

function sentBy({ site, args }: LibraryCall, { builds, options }: QueryRule): NewPublisher['sends'] {
  if (args !== site.args || args.spread) return { site };
  const written = site.fact.args;
  // A variable that is not followed may hold any options, unlike an argument that is left out.
  const isKnown = options !== undefined && written[options] !== NONE;
  return {
    site,
    payload: builds === undefined ? undefined : [written[builds] ?? NONE],
    options: isKnown ? (written[options] ?? NONE) : undefined,
  };
}

function newHeard(): Memos<unknown, Set<string>> {
  return new Memos();
}

function heardIn(found: Join): Set<string> {
  const listening = found.rows(SUBSCRIBERS).filter(({ kind }) => kind === 'hook');
  return new Set(listening.flatMap(({ names, holders }) => [...names, ...holders]));
}

/** Publishes the events of the queries that something listens to. */
export function raiseEvents(found: Join, uses: UseRow[]): void {
  const heard = found.kept(newHeard).get(heardIn, () => heardIn(found));
  for (const use of uses) {
    const { table, events: keys, skipsOwnHooks, clone, line, callee } = use;
    const library = libraryOf(use);
    const address = { names: [table], holders: [everyEntity(library), ...(skipsOwnHooks ? [] : [ownHooks(table)])] };
    if (!keys || ![table, ...address.holders].some((channel) => heard.has(channel))) continue;
    found.emit(PUBLISHERS, {
      kind: 'hook',
      keys,
      clone,
      line,
      callee,
      silent: true,
      rule: `${library}/hook`,
      ...address,
    });
  }
}
