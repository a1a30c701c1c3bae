// What framework rules find: where the world enters the code, what the code does to the world, and what joins the two.
// `clone` fields index the linked graph's clones.
import type { SymbolId } from './symbols.ts';
import type { NamedTable } from './table-names.ts';

export const ENTRY_CATEGORIES = [
  'http_route',
  'cli_command',
  'cron_job',
  'ui_event',
  'message_consumer',
  'webhook_receiver',
  'ipc_handler',
  'lifecycle_hook',
  'file_watcher',
  'system_signal',
  'timer',
  'websocket_handler',
  'database_trigger',
  'observable_source',
  'public_export',
] as const;

export const OUTCOME_CATEGORIES = [
  'data_mutation',
  'http_response',
  'notification',
  'external_call',
  'file_write',
  'queue_publish',
  'websocket_send',
  'cache_mutation',
  'business_log',
  'ui_state_change',
  'process_control',
  'external_event',
] as const;

export const AUTHENTICATIONS = ['required', 'optional', 'none', 'unknown'] as const;

export type EntryCategory = (typeof ENTRY_CATEGORIES)[number];
export type OutcomeCategory = (typeof OUTCOME_CATEGORIES)[number];
export type Authentication = (typeof AUTHENTICATIONS)[number];
/** Whether a request without credentials reaches an outcome. `unsure`: only by a way that hangs on something. */
export type StrangerReach = 'yes' | 'no' | 'unsure';

/** The `via` of a `passed` edge that only registers an entry's handler or a listener. Pathways do not follow it. */
export const REGISTERS = 'registers';

export interface Middleware {
  name: string;
  /** Empty for a library's own. */
  clones: number[];
}

/** One line that a verdict rests on. */
export interface Evidence {
  kind: 'refuses' | 'passes' | 'unsure';
  file: string;
  line: number;
  /** A short clause, such as "answers 401, since auth() gives null". It holds no line number, since lines move. */
  text: string;
  /** No check refuses here. The code fails, as on reading a field of a user who is not there. */
  crashes?: true;
}

/** Where a request without credentials gets to. */
export interface Access {
  evidence: Evidence[];
  /** How many of the entry's middleware it enters, in order; one more if it enters the handler too. */
  entered: number;
  /** The same, counting only paths that hang on no setting and on nothing out of sight. */
  surelyEntered: number;
  /**
   * The functions whose calls were followed. `closed` and `unsure` hold only where a step leads to a function by calls
   * through these: any other caller, or a link, may give it other arguments.
   */
  followed: SymbolId[];
  /** For a function, named by any of its clones: the lines with calls, none of which it makes. */
  closed: [clone: number, lines: number[]][];
  /** The same, for calls that it makes only on a path that hangs on something. */
  unsure: [clone: number, lines: number[]][];
}

export interface Entry {
  category: EntryCategory;
  /** `POST /api/orders/:id` for a route. */
  label: string;
  /** What sets it off, in a few words. */
  trigger: string;
  authentication: Authentication;
  /** On every route, webhook, action and GraphQL field. */
  access?: Access;
  /** Where it is registered. */
  file: string;
  line: number;
  /** The handler as a person would name it: the wrapped function, not the wrapper. */
  symbol: SymbolId;
  /** What runs, after the middleware. */
  handlers: number[];
  /** In the order in which they run. */
  middleware: Middleware[];
  /** Without one it is suspect. What an export returns, or a component's hook shows, is reason enough for it. */
  needsOutcome: boolean;
  /** The user says that it is one. No rule found it. */
  isListed?: true;
  /** `library/rule`. */
  rule: string;
}

/** Whether a package offers the entry to its users, as opposed to an export that the user listed as an entry. */
export function isPublicApi({ category, isListed }: Pick<Entry, 'category' | 'isListed'>): boolean {
  return category === 'public_export' && !isListed;
}

/** One call that touches the world. A `data_read` is recorded, but is no outcome. */
export interface Effect extends NamedTable {
  category: OutcomeCategory | 'data_read';
  /** A table, queue, host, path or the like. Empty if it is not known. */
  target: string;
  /** For data: `INSERT`, `UPDATE`, `UPSERT`, `DELETE`, `SELECT` or `DDL`. */
  operation: string;
  clone: number;
  line: number;
  /** The callee as written, shortened. */
  callee: string;
  rule: string;
  /** The call does not name this table. The schema declares that its write to that one goes on to it. */
  cascadeFrom?: string;
}

/** One place that publishes, and everything in the project that hears it. Each listener is also a `link` edge. */
export interface Connection {
  /** `event`, `queue`, `hook`, `ipc` and so on: the `via` of its edges. */
  kind: string;
  /** The event, or the queue and job. */
  name: string;
  clone: number;
  line: number;
  listeners: number[];
  /** Its consumer does different things for different jobs, and which job this is could not be told. */
  unselected?: true;
  rule: string;
}

/** The `via` of the `link` edges from a request to the middleware and handlers of its route. */
export const REQUEST_LINK = 'request';

/** One place that sends a request to the project's own server, and one route that answers it, if any does. */
export interface Request {
  clone: number;
  line: number;
  /** `POST /api/orders/*`. It is left out unless the request surely goes to a URL of the project's own origin. */
  asks?: string;
  /** The label of the route. */
  route?: string;
  handlers: number[];
  middleware: number[];
  /** No route answers it, though routes serve the paths around it. */
  isSuspect?: true;
}

/** A symbol whose name something outside the compiled code relies on. */
export interface Pin {
  symbol: SymbolId;
  /** A short clause, such as `it names the table "Orchards"`. */
  reason: string;
  /** The outside also uses the symbol, so it is not surely dead. */
  isUsed: boolean;
}

/** A call on a client of a library that has rules, but none for this call. */
export interface UnmatchedCall {
  symbol: SymbolId;
  /** As written, shortened. */
  callee: string;
}

/** Every list is in a deterministic order, and holds nothing from test files. */
export interface Behaviour {
  entries: Entry[];
  effects: Effect[];
  connections: Connection[];
  requests: Request[];
  /** Functions and classes that a framework uses by convention, such as pages, migrations and providers. */
  conventional: SymbolId[];
  /** One for each symbol. */
  pinned: Pin[];
  /** The libraries whose rules matched anything. */
  frameworks: string[];
  /** The packages that have rules, or are known to touch nothing. A call into any other is unmodelled. */
  modelledPackages: string[];
  /** These are unmodelled too. */
  unmatched: UnmatchedCall[];
}
