// How a library is described, by the built-in rules and by users' settings alike. It is all plain JSON.
//
// A PATH starts at an import or a sort, and takes steps from there:
//   <express>   <node:fs/promises>   <global>   <@aws-sdk/client-*>   an import (`*` matches any text); default or namespace
//   $router                                                           a value of one of this library's sorts
//   $http:router                                                      a value of the sort of another library
//   .name   .{get,post}   .find*   .*                                 a member, or a named export
//   ()                                                                the result of calling it, or of `new`
//   #                                                                 an instance: by `new`, by declared type, or of a subclass
//   @1   @handler:1                                                   parameter 1 of a function given to it, or given as that option
//
// A SOURCE names values at a matched call:
//   arg0   arg1..   arg-1   arg1..-2                                  one argument, or a range; negative counts from the end
//   arg0.url   arg0.*   arg0.$keys                                    a field, every field or element, the field names
//   receiver   result   type                                          what it is called on, what it returns, its type's first argument
//   decorated   decoratedClass   decoratedType                        for a decorator: its method or class, the class, the declared type
//   carried                                                           what the sorted value that the path starts at carries
//   arg0()   arg0#   arg0[]                                           what it returns, its instances, its elements
//   a|b                                                               the first of these that has any value
// Arrays are flattened, except at the ends of a flow. Only a flow has:
//   slot(token, arg0)                                                 what the library keeps under a key, in its slots named `token`
//   each                                                              one value of the row's `each`
//   arg0.imports*                                                     an object, the objects in its `imports`, theirs, and so on
//   arg1@0                                                            as a destination: parameter 0 of that function
//
// A TEXT is literal, with `{…}` filled in from a source or from one of:
//   member   the last member name in the path          name   the name of the sorted value that the path starts at
//   memberName   the name of the decorated member      =text  that text, as the last resort in `{arg1.method|=GET}`
//   handler   in an entry's label, the name of its handler
// A string gives its text, a class or its instance the class's name, a sorted value its name. A text may have several
// values, or none if a part has none. In a text, a range of arguments gives each.
import type { Apps } from './apps.ts';
import type { Authentication, EntryCategory, OutcomeCategory } from './behaviour.ts';

export type Path = string;
export type Source = string;
export type Text = string;

/** Gives a name to the values at a path, so that other rules can start from them. */
export interface SortRule {
  sort: string;
  path: Path | Path[];
  /** Its table, queue or prefix, read at the last call in the path. By default, that of the value it comes from. */
  name?: Text;
  /** Its entity or token, read in the same way, for the source `carried`. */
  carries?: Source;
  /**
   * A path from a sort to the same sort is the same value, as in chained calls, unless it has a `name` or says:
   * `nested` for a router that is mounted on the one it comes from, under its `name`.
   */
  nested?: boolean;
}

interface CallRule {
  /** The path of what is called, constructed or used as a decorator factory. */
  call: Path | Path[];
  /** Each text must have a value that matches its regular expression. */
  when?: Record<Text, string>;
  /** No text may have a value that matches its regular expression. */
  unless?: Record<Text, string>;
}

/** `call` starts at a router's sort. A router's `name` is its own prefix. */
export interface RouteRule extends CallRule {
  method: Text;
  path: Text;
  /** The last is the handler; those before it are middleware. */
  handlers: Source | Source[];
}

/** Adds middleware to a router, or mounts other routers on it, whichever the values are. */
export interface UseRule extends CallRule {
  values: Source | Source[];
  path?: Text;
  /** The router, where it is not the start of `call`. */
  on?: Source;
  /** Middleware applies to every route, and not only to those registered after it. */
  anyOrder?: boolean;
}

/** A value as rows describe it, such as `null` or `{ "user": "null" }`. */
export type JsonShape = string | number | boolean | null | JsonShape[] | { [field: string]: JsonShape };

/** What this call, or the middleware that it makes, does for a request without credentials. */
export interface AuthRule extends CallRule {
  authentication?: Authentication;
  /** What it returns. */
  gives?: JsonShape;
  /** The row applies only where this argument is a missing credential. */
  needs?: Source;
}

export interface EntryRule extends CallRule {
  category: EntryCategory;
  label: Text;
  trigger?: Text;
  handlers: Source | Source[];
  /** Only where top-level code makes the call. Elsewhere the handler is a step of whatever registers it. */
  topLevel?: boolean;
  /** `false` where it is no fault that the handler has no outcome, as with a component's effect. */
  needsOutcome?: boolean;
}

/** `call` makes it an effect of a call; `assign` of an assignment, as in `ctx.body = …`. */
export interface EffectRule extends Omit<CallRule, 'call'> {
  call?: Path | Path[];
  assign?: Path | Path[];
  /** `sql` reads `target` as SQL, and gives one effect for each table that it reads or writes. */
  category: OutcomeCategory | 'data_read' | 'sql';
  target?: Text;
  operation?: Text;
}

interface ChannelRule extends CallRule {
  /** Publishers and subscribers meet only within one kind: `event`, `queue`, `ipc`, `hook`, … */
  kind: string;
  /** The queue, topic or bus. By default, the very value that `call` starts at. */
  channel?: Text;
  /** The event or job name. Without one, it meets every key. A subscriber's may have `*` in it. */
  key?: Text;
}

export interface PublishRule extends ChannelRule {
  /** The outcome that it always is. Without one, it is an `external_event` only when nothing hears it. */
  category?: OutcomeCategory;
  /** It is no outcome even when nothing hears it, as with an ORM's hooks. */
  silent?: boolean;
  payload?: Source;
}

export interface SubscribeRule extends ChannelRule {
  handlers: Source | Source[];
  /** The entry point that it also is. */
  category?: EntryCategory;
}

/** Flow that happens inside the library. */
export interface FlowRule {
  call: Path | Path[];
  /** The row applies once for each of these values, so that the fields of one object stay together. */
  each?: Source;
  from: Source | Source[];
  /** One more step for each `from`: the same as `()`, `#` and `[]`. */
  as?: 'returned' | 'instance' | 'element';
  /** `result`, `decorated`, a slot, a field or a parameter. With `[]` after it, that gets a new array of the values. */
  to: Source;
}

export interface LibraryRules {
  name: string;
  /** Packages that these rules cover beyond those in their paths, such as ones that touch nothing. */
  packages?: string[];
  /** Calls on a client that change nothing. Any other that no rule matches is reported as unmodelled. */
  harmless?: Path[];
  sorts?: SortRule[];
  routes?: RouteRule[];
  uses?: UseRule[];
  auth?: AuthRule[];
  entries?: EntryRule[];
  effects?: EffectRule[];
  publishes?: PublishRule[];
  subscribes?: SubscribeRule[];
  flows?: FlowRule[];
}

/** What linking needs besides the files' facts. */
export interface ProjectInfo {
  /** The folders and layers of its frameworks, and what their configs say. */
  apps: Apps;
  /** Every package.json or its like, parsed, by its folder: '' for the root. */
  manifests: ByName<Record<string, unknown>>;
  /** Files that are not code but that rules read, such as Prisma schemas, by path. */
  documents: ByName<string>;
  /** The user's own rules. */
  rules: LibraryRules[];
  /** Selectors of the user's extra entry points. */
  entries: string[];
}

/** The ways in which rules read a map of the project's. */
export type ByName<T> = Omit<ReadonlyMap<string, T>, 'forEach'>;
