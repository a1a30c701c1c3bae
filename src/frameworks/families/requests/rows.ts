// A request that the project's code sends, as a plain row. link.ts matches it to the project's routes.
import type { Site } from '../../../flow/api.ts';
import { rowKind } from '../../engine/findings.ts';
import { callNumber } from '../../engine/ids.ts';

export interface RequestPlace {
  file: string;
  clone: number;
  line: number;
  call: number;
  callee: string;
}

/** A frame that a form is in, or that renders one that it is in. */
export interface Holder {
  file: string;
  clone: number;
  /** No code renders it. */
  isOutermost: boolean;
}

export interface UrlDestination {
  /** Alternatives. An unknown one is `HOLE`. */
  methods: string[];
  urls: string[];
  /** Given where a URL that is empty or relative starts at the page. */
  holders?: Holder[] | undefined;
  /** Something that is not followed, such as an interceptor, may put a base before it. */
  mayHaveBase?: boolean | undefined;
}

/** The route with this label, the tRPC procedure of this dotted name, or whatever answers at a URL. With `isOwn`, the project must have that label. */
export type Destination = { label: string; isOwn?: boolean } | { procedure: string } | UrlDestination;

export interface RequestRow {
  /** The call that sends it, then each call above that one which has a say in where it goes. */
  places: RequestPlace[];
  /** Alternatives. */
  to: Destination[];
  /** The label of the entry point that it is, if the browser sends it without running any code. */
  form?: string | undefined;
  /** It is in a copy of a function that only stands in for others. */
  isSpare?: boolean | undefined;
  rule: string;
}

/** A hook that fetches in the browser, once its component is shown. */
export interface QueryRow {
  place: RequestPlace;
  /** The functions that it fetches with. */
  fetchers: number[];
  rule: string;
}

/** A route of a router that runs in the browser. */
export interface BrowserRoute {
  file: string;
  path: string;
  /** The frames of the components that it shows. */
  shows: number[];
  actions: number[];
}

/** The library of the forms that React Router sends, and that its router in the browser sees. */
export const ROUTER_FORMS = 'router-forms';

export const QUERIES = rowKind<QueryRow>('requests/queries');
export const BROWSER_ROUTES = rowKind<BrowserRoute>('requests/browser routes');
export const REQUESTS = rowKind<RequestRow>('requests/sent');
/** The component of the route in `file`, where another file has its code. */
export const SHOWN = rowKind<{ file: string; clone: number }>('requests/shown');
/** A path that a development server or a host passes on to another server. */
export const PROXIED = rowKind<string>('requests/proxied');

/** What the router of the application in `file` puts before the paths of its forms. */
export const BASES = rowKind<{ file: string; base: string }>('requests/bases');

export function placeOf(site: Site): RequestPlace {
  const { frame, fact } = site;
  return { file: frame.fn.unit.path, clone: frame.id, line: fact.line, call: callNumber(site), callee: fact.text };
}
