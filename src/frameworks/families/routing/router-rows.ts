// Routers as they are registered, as plain rows. A router is only an id, which rows from any file may name.
import type { Authentication } from '../../../model/behaviour.ts';
import type { SymbolId } from '../../../model/symbols.ts';
import { rowKind } from '../../engine/findings.ts';
import type { HandlerRow, RegistrationRow } from '../../engine/findings.ts';
import type { Runs } from '../access/task.ts';
import type { Position } from './order.ts';

/** Something done to a router, at a place. */
export interface Registered {
  router: string;
  path: string;
  file: string;
  line: number;
  /** The frame that does it, and that frame's function. */
  clone: number;
  symbol: SymbolId;
  position: Position;
  /** Identifies its path, where that is known only at run time. `path` is then empty. */
  base?: string | undefined;
}

/** Steps of this phase and later ones run after the handler, and so guard nothing. */
export const AFTER_HANDLER = 100;
/** The method of a route that opens a WebSocket. */
export const WEBSOCKET = 'WS';

/** The `base` of a route that answers at whichever path it is posted to. */
export const ANY_PATH = 'any path';

/** One place in the list of what runs for a request. It may hold several functions, of which one runs. */
export interface Step {
  name: string;
  /** Absent if none of it is the project's. */
  handler: HandlerRow | undefined;
  /** Emitted if the step turns out to run for some request. */
  registration: RegistrationRow | undefined;
  /** The ids of the library calls that made it, or of the library's values that no call made. */
  madeBy: string[];
  runs: Runs;
  /** Its frames for any caller. */
  frames: number[];
  /** All steps of an earlier phase run first, wherever they are registered. */
  phase: number;
  /** See `TaskStep.usedAt`. */
  usedAt?: [clone: number, call: number] | undefined;
  /** It takes an error, and may let the request go on after all. */
  recovers?: boolean | undefined;
  /** It may or may not run for the route's requests. */
  mayRun?: boolean | undefined;
  /** For a route's handler that may pass a request on: the last line that does so. */
  lastNext?: number | undefined;
  /** The handler does not wait for it, so it cannot stop what the handler does. At most it replaces the answer. */
  isBeside?: boolean | undefined;
  /** It does not run for the full paths that match these. */
  except?: string[] | undefined;
}

/** The step that answers. */
export interface Endpoint extends Pick<Step, 'handler' | 'registration' | 'madeBy' | 'runs' | 'frames'> {
  /** It checks the signature of a webhook. */
  checksSignature: boolean;
}

export interface RouteRow extends Registered {
  method: string;
  middleware: Step[];
  endpoint: Endpoint;
  rule: string;
  /** The library whose protocols its steps have, if that is not the one of its `rule`. */
  protocol?: string | undefined;
  /** For that library's code, as `Task.notes`. */
  notes?: unknown;
  /** Its handler as a step, if that can pass the request on to a later route. */
  passing?: Step | undefined;
  /** What follows the path in its label, such as `?/save`. */
  query?: string | undefined;
  /** For what goes by a name and not by a URL: a server function, or a GraphQL field. */
  label?: string | undefined;
  /** What sets off a route with a `label`, where its URL does not say. */
  trigger?: string | undefined;
}

/** Which of its router's paths a middleware runs for. `under` is every path that starts with its own. */
export type Coverage =
  | 'under'
  | 'exact'
  | 'none'
  | { parameter: string }
  /** Whether it runs for a path that is only among `sometimes` depends on the request. */
  | { patterns: string[]; sometimes?: string[] }
  | { expression: string };

/**
 * Where else a middleware runs: for later routes of the routers above under the same `path`, for all later routes of
 * the `parent`, or for those of `all` routers above.
 */
export type Reach = 'path' | 'parent' | 'all';

export interface UseRow extends Registered {
  step: Step;
  covers: Coverage;
  /** It applies to earlier routes too. */
  anyOrder: boolean;
  /** In routers that were mounted earlier, it runs after their own middleware. */
  isAppended?: boolean | undefined;
  reach?: Reach | undefined;
  /** It runs only for this method. */
  method?: string | undefined;
  /** It comes from a router that is mounted on this one. */
  isLifted?: boolean;
  /** If it runs for no route, it is an entry of this rule. With an `endpoint`, it never passes a request on. */
  alone: { rule: string; endpoint: Endpoint | undefined } | undefined;
}

/** `child` is served under `path` of `router`. */
export interface MountRow extends Registered {
  child: string;
  /** The child was made from its parent, as by `basePath`. */
  derived: boolean;
  /** The child's middleware is all the parent's too, or none of it is that depends on order. */
  scope?: 'shared' | 'sealed' | undefined;
}

/** Widens the reach of the middleware that a router has so far. */
export interface PromotionRow {
  router: string;
  position: Position;
  reach: Reach;
}

export interface PrefixRow {
  router: string;
  prefixes: string[];
  /** It replaces those that the router was made with. */
  replaces: boolean;
}

/** What a library's middleware does, where another call says so. */
export interface DelegateRow {
  /** One of the step's `madeBy`. */
  madeBy: string;
  /** It does so for requests of this method only. */
  method?: string | undefined;
  /** The project's functions that it runs. */
  handler?: HandlerRow | undefined;
  authentication?: Authentication | undefined;
}

/** A router that a library wraps in a handler. Where a host is given that handler, the router is mounted instead. */
export interface AdapterRow {
  /** The id of the call that makes the handler. */
  router: string;
  /** Its prefixes, if no host is found. */
  prefixes: string[];
}

export function libraryOf({ protocol, rule }: Pick<RouteRow, 'protocol' | 'rule'>): string {
  return protocol ?? rule.slice(0, rule.lastIndexOf('/'));
}

export const ROUTES = rowKind<RouteRow>('routing/routes');
export const USES = rowKind<UseRow>('routing/uses');
export const MOUNTS = rowKind<MountRow>('routing/mounts');
export const PROMOTIONS = rowKind<PromotionRow>('routing/promotions');
export const PREFIXES = rowKind<PrefixRow>('routing/prefixes');
export const DELEGATES = rowKind<DelegateRow>('routing/delegates');
export const ADAPTERS = rowKind<AdapterRow>('routing/adapters');
/** Mounts that count only if their child is an adapter. */
export const GUESTS = rowKind<MountRow>('routing/guests');
/** A frame that runs an adapter, so that a host's handler in that frame stands for it. */
export const ADAPTER_RUNS = rowKind<{ router: string; clone: number }>('routing/adapter runs');
/** `router` runs all middleware of `from` before its own. */
export const BORROWED = rowKind<{ router: string; from: string[] }>('routing/borrowed');
