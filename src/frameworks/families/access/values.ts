// The values of one request's evaluation.
import type { Closure, Fn, Frame, LibraryValue, Value } from '../../../flow/api.ts';
import type { OrderedCode } from '../../../model/ordered-code.ts';
import type { Place, When } from './conditions.ts';
import type { Invocation } from './machine.ts';

/** In the route's path, these stand for a parameter and for the rest that a `*` takes. */
export const PARAMETER = '\u0001';
export const WILDCARD = '\u0002';
/** The field whose value has the fields that an object does not list. */
export const REST = ' rest';

export const SECRET = /(?:secret|token|(?:secret|api|admin|access)_?key)$/i;

interface Caused {
  /** It is what it is for want of credentials, as this clause says: `auth() gives null`. */
  cause?: string | undefined;
}

export type Primitive = string | number | boolean | null | undefined;

export interface Plain extends Caused {
  kind: 'plain';
  value: Primitive | RegExp;
  /** It is, or is cut from, the route's path or method. */
  isRoute?: boolean | undefined;
  /** It is the row that a query will not find, once it has been awaited. */
  isQuery?: boolean | undefined;
}

/**
 * The client or the database decides `data`. A path that tests any other hangs on it. A `blank` is what a library made
 * of a missing credential, such as its hash: it equals nothing, and finds no row.
 */
export type Origin = 'data' | 'setting' | 'unseen' | 'blank';

/** A value's `fields` are its identity, which copies with a cause share. */
export interface Unknown extends Caused {
  kind: 'unknown';
  origin: Origin;
  /** As the code names it. */
  text: string;
  fields: Map<string, Val>;
  /** The questions that have been asked of it. */
  tests: Map<unknown, When>;
  libraries?: readonly LibraryValue[] | undefined;
  isTruthy?: boolean | undefined;
  /** The client sent it. It `mayBeToken` if it is named like one. */
  isInput?: boolean | undefined;
  mayBeToken?: boolean | undefined;
  /** For a text that is put together: its known parts, with a `*` for each other one. */
  outline?: string | undefined;
}

export interface Obj extends Caused {
  kind: 'object';
  /** A function is a field that has not been read yet. */
  fields: Map<string, Val | (() => Val)>;
  /** Gives the fields that are not listed, or nothing. */
  missing?: ((name: string) => Val | undefined) | undefined;
  /** Some that `missing` gives. */
  names?: string[];
  /** Takes an assignment, if it returns true. */
  intercept?: ((name: string, value: Val) => boolean) | undefined;
  /** Of an array, a set or a map. With a `REST` there may be others. */
  items?: Val[] | undefined;
  collection?: 'Set' | 'Map';
  run?: ((call: Invocation) => Val) | undefined;
  promise?: Promised;
  /** The solver's class, instance or module that it is, or that it is an instance of. */
  solved?: Value | undefined;
  /** It is an instance that this request made. */
  isMade?: boolean;
  /** It is an answer with this status. */
  answer?: Val | undefined;
  passes?: boolean | undefined;
  isError?: boolean | undefined;
  /** No code meant to throw it. */
  isCrash?: boolean;
  /** A framework gave it for this request. */
  isRequest?: boolean | undefined;
  /** No credentials can be read from it, though it is the request's: a body, a response or `next`. */
  isInert?: boolean | undefined;
}

export interface Promised {
  value: Val;
  resolved: When;
  failures: Thrown[];
  /** Code that is not followed may resolve it. */
  isOpen: boolean;
}

export interface Thrown extends Caused {
  when: When;
  value: Val;
  at: Place;
}

export interface Func extends Caused {
  kind: 'function';
  fn: Fn;
  fields: Map<string, Val>;
  /** The solver's, unless this evaluation made it in `scope`. */
  closure?: Closure | undefined;
  scope?: Scope | undefined;
}

/** Which it is depends on the path. The first that fits counts, and the last takes all other paths. */
export interface Choice {
  kind: 'choice';
  among: Alternative[];
}

export type Single = Plain | Unknown | Obj | Func;
export type Val = Single | Choice;
export type Alternative = [when: When, value: Single];

/** One run of a function. A `lasting` one ended before the request came, and its variables are worked out on demand. */
export interface Scope {
  fn: Fn;
  code: OrderedCode;
  index: number;
  frame: Frame | undefined;
  parent: Scope | undefined;
  variables: Map<number, Val>;
  self: Val | undefined;
  args: Val[];
  isLasting: boolean;
}

export const NOTHING: Plain = plain(undefined);

// Values are made with their optional fields, since code that meets few shapes of object runs faster.
export function plain(value: Plain['value'], cause?: string): Plain {
  return { kind: 'plain', value, cause, isRoute: undefined };
}

export function unknown(origin: Origin, text = '', more?: Partial<Unknown>): Unknown {
  const made: Unknown = {
    kind: 'unknown',
    origin,
    text,
    fields: new Map(),
    tests: new Map(),
    cause: undefined,
    libraries: undefined,
    isTruthy: undefined,
    isInput: undefined,
    mayBeToken: undefined,
    outline: undefined,
  };
  return more ? Object.assign(made, more) : made;
}

export function data(text = ''): Unknown {
  return unknown('data', text);
}

export function object(more?: Partial<Obj>): Obj {
  return { kind: 'object', fields: new Map(), ...more };
}

export function list(items: Val[]): Obj {
  return object({ items });
}

export function native(run: (call: Invocation) => Val): Obj {
  return object({ run });
}

export function failure(cause: string | undefined): Obj {
  const details = unknown(cause === undefined ? 'data' : 'unseen', 'the error');
  return object({ isError: true, cause, fields: new Map([[REST, details]]) });
}

export function singles(value: Val | undefined): Single[] {
  if (!value) return [];
  return value.kind === 'choice' ? value.among.map(([, it]) => it) : [value];
}

export function because(value: Val, cause: string | undefined): Val {
  if (cause === undefined) return value;
  if (value.kind !== 'choice')
    return value.cause === undefined && value.kind !== 'unknown' ? { ...value, cause } : value;
  return { kind: 'choice', among: value.among.map(([when, it]) => [when, because(it, cause) as Single]) };
}

export function causeOf(value: Val | undefined): string | undefined {
  return singles(value).find(({ cause }) => cause !== undefined)?.cause;
}

export function isNullish(value: Val): boolean {
  return value.kind === 'plain' && (value.value === undefined || value.value === null);
}

/** A missing credential, or what a library made of one. */
export function isAbsent(value: Val | undefined): boolean {
  if (value?.kind === 'unknown') return value.origin === 'blank';
  return value?.kind === 'plain' && value.cause !== undefined && !value.value;
}

/** Why two values cannot be equal, if one is a secret from the settings. A password that is typed in signs in, and may be. */
export function secretAmong(pair: Val[]): string | undefined {
  const unknowns = pair.filter((it) => it.kind === 'unknown');
  const secret = unknowns.find(({ origin, text }) => origin === 'setting' && SECRET.test(text));
  const isSent = unknowns.some(({ origin, text }) => origin === 'data' && !/passw/i.test(text));
  return secret && isSent ? `the client does not know ${secret.text}` : undefined;
}

export function isCallable(value: Val | undefined): value is Func | Obj {
  return value?.kind === 'function' || (value?.kind === 'object' && value.run !== undefined);
}

export function textOf(value: Val | undefined): string | undefined {
  return value?.kind === 'plain' && typeof value.value === 'string' ? value.value : undefined;
}

/** Whether `test` holds of the value, or of what it is known to hold down to `depth`. */
export function holds(value: Val, test: (part: Single) => boolean, depth: number): boolean {
  if (value.kind === 'choice') return value.among.some(([, it]) => holds(it, test, depth));
  if (test(value)) return true;
  if (depth === 0 || value.kind !== 'object' || value.isRequest) return false;
  for (const part of value.fields.values()) if (typeof part !== 'function' && holds(part, test, depth - 1)) return true;
  return value.items?.some((part) => holds(part, test, depth - 1)) ?? false;
}

export function isRequest(value: Single): boolean {
  return value.kind === 'object' && value.isRequest === true;
}

export function bearsCredentials(value: Single): boolean {
  return value.kind === 'object' && value.isRequest === true && !value.isInert;
}

/** The origin of what is computed from all of these. */
export function originOf(parts: Val[]): Pick<Unknown, 'origin' | 'text' | 'cause'> {
  const all = parts.some((it) => it.kind === 'choice') ? parts.flatMap(singles) : (parts as Single[]);
  const absent = all.find(isAbsent);
  if (absent) return { origin: 'blank', text: 'a missing credential', cause: absent.cause };
  const doubted = all.find((it) => it.kind === 'unknown' && it.origin !== 'data');
  return doubted?.kind === 'unknown' ? { origin: doubted.origin, text: doubted.text } : { origin: 'data', text: '' };
}

export function computed(parts: Val[], more?: Partial<Unknown>): Unknown {
  return Object.assign(unknown('data'), originOf(parts), more);
}
