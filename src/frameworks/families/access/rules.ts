// What a built-in library says of a request without credentials. It never gives a verdict.
//
// A SHAPE describes a value. A number, a boolean or null is itself, and a list is an array. A text is one of:
//   absent   null   false   empty          a missing credential: undefined, null, false or ''
//   undefined   =text                      plainly that
//   data   setting                         anything: as the client or the database likes, or as it is configured
//   path   url   method                    the route's. `url` has an origin
//   pathBelow   mountPath                  the path below the step's mount, and the rest of it
//   error                                  an error that the missing credential causes
//   arg0   arg-1   receiver                of the call. Under `middleware`, `arg0` is the factory's
//   step0                                  an argument of the middleware
//   made0                                  an argument of the last call in the row's path, as in `<pkg>().check`
//   result                                 what `runs` returned
//   $request   $express:request            a named object. There is one of each for a request
//   arg0.a.b   $locals.{arg0}              a field of any of these, and a field whose name is a value
//   a|b                                    the first that is not undefined. `arg1.status|200` ends in a number
// An object has the shapes of its fields, which are made when they are first read, and may have the keys of `Special`.
// A function is code, for what rows cannot say.
import type { Path, Text } from '../../../model/rules.ts';
import type { Invocation } from './machine.ts';
import type { Val } from './values.ts';

export type Shape = string | number | boolean | null | Shape[] | ObjectShape | ((call: Invocation) => Val);

export interface Special {
  /** It can be called. */
  $does?: Does;
  /** It is an answer with this status, if it is returned or thrown. */
  $answer?: Shape;
  /** Returning it passes the request on, as with `NextResponse.next()`. */
  $passes?: true;
  /** Fields that it does not list are those of this value. */
  $like?: Shape;
  /**
   * What its other fields are. In a `bag`, the default, a field is absent if it is named for a user or the steps may set
   * it, and otherwise data. In a `session` and among `cookies` all are absent but such as a CSRF token. Among `headers`,
   * in the `query` and in the `body` only credentials are.
   */
  $rest?: 'bag' | 'session' | 'headers' | 'cookies' | 'query' | 'body' | 'data' | 'setting';
  /** The field that is the status of the answer, as `status` is of Koa's context. */
  $status?: string;
  /** The field that is its body. Assigning to it makes the status 200, unless one was set. */
  $body?: string;
}

export type ObjectShape = Special & { [field: string]: Shape | Does | undefined };

/** What a call does, in this order. */
export interface Does {
  /** The rest holds only where this is absent or is made from what is. Elsewhere the call gives data. */
  needs?: Shape;
  /** By place, such as `$request.user`, `arg0.auth` or `$locals.{arg0}`. */
  sets?: Record<string, Shape>;
  /** Copies the fields of each shape into an object. */
  merges?: Record<string, Shape>;
  /** Sets the status of what is sent later. */
  status?: Shape;
  /** If this is a function, it is called with an error in place of `refuses`. */
  reports?: Shape;
  /** For want of credentials it throws, answers by itself, or gives an error to its last argument. */
  refuses?: 'throws' | 'answers' | 'next';
  /** Throws an answer with this status, as `redirect()` does. Whether that is for want of credentials is worked out. */
  throws?: Shape;
  /** Sends the answer, with this status or with the one that was set. */
  sends?: Shape;
  /** Passes the request on, unless `fails` is truthy: that is an error. */
  passes?: true;
  fails?: Shape;
  /** Calls a function, if it is one. */
  runs?: { fn: Shape; with: Shape[] };
  /** By default `result` after `runs`, and otherwise data. */
  gives?: Shape;
}

/** The last row that matches a call applies. A row with nothing but `call` says that it is harmless. */
export interface CallRow extends Does {
  call?: Path | Path[];
  /** In place of `call`: the value at this path is what `gives` says. */
  read?: Path | Path[];
  /** As in other rows, but a text is one shape in braces. An option that is a setting makes the row apply or not. */
  when?: Record<Text, string> | undefined;
  unless?: Record<Text, string> | undefined;
  /** The call makes middleware, or a wrapped handler, that does this. It then passes on, unless it refuses, `runs` or `gives`. */
  middleware?: Does;
}

/** How a framework calls one kind of step. */
export interface Protocol {
  params: Shape[];
  /**
   * How middleware passes a request on, besides calling what `passes` or returning what `$passes`: only so (`next`), by
   * returning `nothing`, by returning what is `true`, or `always`, unless it throws, sends or returns an answer.
   */
  passes: 'next' | 'nothing' | 'true' | 'always';
  /** An answer with the status 200 is only data for the page, and passes the request on. */
  isData?: boolean;
  /** It has no way to refuse, and so is not followed. */
  isInert?: boolean;
  /** The object that gets the fields of what it returns, as a GraphQL context does. */
  into?: string;
  /** Turns what it returns, which is `result`, into what counts: `{ $answer: 'result.statusCode|200' }`. */
  returns?: Shape;
  /** Calls the step, where the framework does more than hand it `params`, which are the call's arguments. */
  run?: (call: Invocation, callee: Val) => Val;
}

export interface AccessRules {
  /** Those of common.ts need not be listed. */
  objects?: Record<string, Shape>;
  /** By name. A step that names none has the `default` of the library whose rule found the route, and a handler its `handler` or `default`. */
  steps?: Record<string, Protocol>;
  calls?: CallRow[];
}
