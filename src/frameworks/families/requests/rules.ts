// The rows by which a library says that a call sends a request to a URL.
import { HOLE } from '../../../flow/api.ts';
import type { Site } from '../../../flow/api.ts';
import type { Path } from '../../../model/rules.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Hit, Subject } from '../../engine/matcher.ts';
import { appliers } from '../../engine/rows.ts';
import type { Applier } from '../../engine/rows.ts';
import type { Evaluator } from './evaluator.ts';
import { placeOf, QUERIES } from './rows.ts';
import type { UrlDestination } from './rows.ts';
import type { Run, Term } from './terms.ts';
import { isAbsolute, isNew, joined, textsOf } from './texts.ts';
import { holdersOf, traceRequest } from './trace.ts';
import type { ReadRequest } from './trace.ts';

/**
 * Each field lists alternatives, of which the first that has a value counts: `arg1.method`, `member`, `=POST`, or
 * `client.api`, which is an option of the call that made the client. A function stands for what it returns.
 */
export interface RequestShape {
  url: string;
  /** GET if none of them has a value. */
  method?: string;
  /** What is put before a URL that has no host. */
  base?: string;
  /** A URL that is empty or relative starts at the route that shows the caller. */
  isFromPage?: boolean;
  mayHaveBase?: boolean;
}

export interface RequestRule extends RequestShape {
  call: Path | Path[];
}

export const FETCH: RequestShape = { url: 'arg0', method: 'arg1.method|arg0.method' };

export function requestAppliers({ name, requests }: { name: string; requests?: RequestRule[] }): Applier[] {
  return appliers(name, 'requests', requests, (file, rule, match, id) =>
    sendRequest(file, match.call.site, rule, id, match),
  );
}

export function sendRequest(file: FileScan, site: Site, shape: RequestShape, rule: string, hit: Hit = {}): void {
  // `readRequest` is kept for later links, and must not keep the whole scan alive.
  const { flow } = file;
  const readRequest: ReadRequest = (on, run, top) => {
    const read = (sources = ''): string[] => firstTexts(on, sources, (word) => termsAt(on, run, site, hit, word));
    const methods = read(shape.method);
    const urls = withBase(read(shape.base), read(shape.url));
    const to: UrlDestination = {
      methods: methods.length > 0 ? methods : ['GET'],
      urls,
      mayHaveBase: shape.mayHaveBase,
    };
    return [shape.isFromPage ? fromPage({ flow }, to, top) : to];
  };
  const captured = [JSON.stringify(shape), hit.member, ...clientsOf(hit.subject)];
  traceRequest(file, site, rule, readRequest, { captured });
}

/** All that `clientOption` looks at: each client, and the call that made it. */
function clientsOf(subject: Subject | undefined): (object | undefined)[] {
  return subject ? [subject.value, subject.hit.call?.site, ...clientsOf(subject.hit.subject)] : [];
}

/** Rendering its component on a server does not send what the hook at `site` sends. */
export function markQuery(file: FileScan, site: Site, rule: string, fetchers: number[] = []): void {
  file.emit(QUERIES, { place: placeOf(site), fetchers, rule });
}

export function fromPage({ flow }: Pick<FileScan, 'flow'>, to: UrlDestination, top: Site['frame']): UrlDestination {
  const urls = to.urls.length > 0 ? to.urls : [''];
  return urls.every((url) => url.startsWith('/')) ? to : { ...to, urls, holders: holdersOf(flow, top) };
}

export function withBase(bases: string[], urls: string[]): string[] {
  if (bases.length === 0) return urls;
  return urls.flatMap((url) =>
    isAbsolute(url) ? url : joined([bases.map((base) => base.replace(/\/$/, '')), [url.replace(/^\//, '')]], '/'),
  );
}

/** A source of which nothing is known counts only if no later one is known. */
function firstTexts(on: Evaluator, sources: string, termsOf: (word: string) => Term[]): string[] {
  let unknown: string[] = [];
  for (const word of sources.split('|').filter(Boolean)) {
    const terms = word.startsWith('=') ? [] : termsOf(word);
    const texts = word.startsWith('=') ? [word.slice(1)] : textsOf(on, [...terms, ...on.returned(terms)]);
    if (texts.some((each) => each !== HOLE)) return word.startsWith('=') && unknown.length > 0 ? unknown : texts;
    if (texts.length > 0) unknown = texts;
  }
  return unknown;
}

function termsAt(on: Evaluator, run: Run, site: Site, { member = '', subject }: Hit, word: string): Term[] {
  const [start = '', ...names] = word.split('.');
  if (start === 'member') {
    const { key } = site.fact;
    return key === undefined ? [{ kind: 'text', text: member.replace(/Form$/, '') }] : on.value(run, key);
  }
  if (start === 'client') return clientOption(on, subject, names);
  // The body of a request, or an id in it, is no place to look for a base.
  return options(
    on,
    on.argument(run, site, Number(start.slice('arg'.length))),
    names,
    /^(?:baseURL|prefixUrl)$/.test(names[0] ?? ''),
  );
}

/** From the nearest call that made the client and gave the option, or from the client's `defaults`. */
function clientOption(on: Evaluator, subject: Subject | undefined, names: string[]): Term[] {
  if (!subject) return [];
  const site = subject.hit.call?.site;
  const given = site ? options(on, on.argument(on.anyRun(site.frame), site, 0), names, true) : [];
  if (given.length > 0) return given;
  const defaults = options(on, on.field(on.solved([subject.value]), 'defaults'), names, true);
  return defaults.length > 0 ? defaults : clientOption(on, subject.hit.subject, names);
}

/** A library's object has the options that it was constructed with. */
function options(on: Evaluator, start: Term[], names: string[], isLenient: boolean): Term[] {
  const opened = (term: Term): Term[] => {
    if (term.kind !== 'made' || term.site.fact.kind !== 'new') return [term];
    const { run, site } = term;
    const position = isNew(term, 'Request') ? 1 : 0;
    return isNew(term, 'URL') ? [] : on.argument(run, site, position);
  };
  return names.reduce((terms, name) => on.field(terms.flatMap(opened), name, isLenient), start);
}
