// What the evaluation is asked, and what it answers. A task and a verdict are plain JSON.
import type { Access, Authentication } from '../../../model/behaviour.ts';
import type { JsonShape } from '../../../model/rules.ts';
import type { SymbolId } from '../../../model/symbols.ts';

/** What runs at one place in the list of a route's steps. */
export interface Runs {
  /** The ids of the functions and the libraries' values, of which one runs. */
  values: string[];
  /** The frame and the number of the call that registers it, if there are several. */
  givenAt?: [frame: number, call: number] | undefined;
  /** The id of the class or instance whose method it is. */
  self?: string | undefined;
  /** `library:name`, or the name of one of the route's own library. */
  protocol?: string | undefined;
  /** Whose protocols it has, where that is not the route's library: it may come from the server that hosts the route. */
  library?: string | undefined;
  /** In place of the protocol's. */
  passes?: 'next' | 'nothing' | 'true' | 'always' | undefined;
  params?: JsonShape[] | undefined;
  /** It is the page's own, like the handler that it loads for, so a redirect may be its finished work. */
  isOwn?: boolean | undefined;
  /** For the code of its protocol. */
  notes?: unknown;
  /** What it does, where that is declared and there is no code to follow. */
  says?: Authentication | undefined;
}

export interface TaskStep {
  name: string;
  runs: Runs;
  clones: number[];
  /** It may or may not run for the route's requests. */
  mayRun?: boolean | undefined;
  /** The route is also served without the steps that have this. A stranger takes the easier way. */
  isExtra?: boolean | undefined;
  /** The call that registers it. That call, or its place among the arguments, may hang on a condition. */
  usedAt?: [clone: number, call: number] | undefined;
  /** In place of the task's. */
  servedAt?: Task['servedAt'];
  /** It runs once the handler has, and so guards nothing. */
  isAfter?: boolean | undefined;
  /** It runs only after an error, by the protocol `error`, and is not counted among the middleware. */
  isForErrors?: boolean | undefined;
  /** How many of the path's segments lead to where it is mounted. */
  mountDepth?: number | undefined;
}

export interface Task {
  method: string;
  /** With `:name` and `*` only. */
  path: string;
  /** Where the route is registered. */
  file: string;
  line: number;
  /** The one whose protocols its steps have, unless they name another. */
  library: string;
  /** The handler inside any wrappers. */
  symbol: SymbolId;
  steps: TaskStep[];
  handler: TaskStep;
  /** The calls that register the route and its mounts, and those that lead to them. */
  servedAt?: [fn: SymbolId, call: number][] | undefined;
  /** For the library's own code. */
  notes?: unknown;
}

/** For working out what was there before any request came. */
export const NO_REQUEST: Task = {
  method: 'ALL',
  path: '/',
  file: '',
  line: 0,
  library: '',
  symbol: '',
  steps: [],
  handler: { name: '', runs: { values: [] }, clones: [] },
};

/** For a question whose answer changes while routes are judged. It is asked again before a kept verdict is used. */
export type AskJoin = <T>(question: () => T) => T;

export interface Verdict {
  authentication: Authentication;
  access: Access;
}
