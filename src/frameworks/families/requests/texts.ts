// Terms as the text of a URL.
import { HOLE } from '../../../flow/api.ts';
import { gather } from '../../../model/collections.ts';
import { libraryValueOf } from './terms.ts';
import type { Made, Run, Term } from './terms.ts';
import type { Site } from '../../../flow/api.ts';

/** Around the name of an environment variable. */
export const SETTING = '\u0001';
const MAX_TEXTS = 16;
const OWN_ADDRESS = /^(?:url|href|nextUrl|location|baseURI|window|document|self|globalThis|req|request|event|page)$/;

/** The part of the evaluator that texts need. */
export interface Evaluating {
  value(run: Run, v: number): Term[];
  argument(run: Run, site: Site, position: number): Term[];
  field(terms: Term[], name: string): Term[];
}

/** Each way of joining one text of every part. A part that has none, or too many, is a hole. */
export function joined(parts: string[][], separator = ''): string[] {
  let texts = [''];
  parts.forEach((part, index) => {
    const endings = part.length > 0 && texts.length * part.length <= MAX_TEXTS ? part : [HOLE];
    texts = gather(texts, (start) => endings.map((ending) => start + (index > 0 ? separator : '') + ending));
  });
  return [...new Set(texts)];
}

export function textsOf(on: Evaluating, terms: Term[]): string[] {
  return [...new Set(gather(terms, (term) => textOf(on, term)))];
}

export function isNew(term: Term, name: string): term is Made {
  return term.kind === 'made' && term.site.fact.kind === 'new' && term.site.fact.text.split('.').at(-1) === name;
}

/** `above` are the URLs that are being read. One may be made from itself, as in `url = new URL(next, url)`. */
function textOf(on: Evaluating, term: Term, above: Site[] = []): string[] {
  if (term.kind === 'text') return [term.text];
  if (term.kind === 'literal' || term.kind === 'function') return [];
  if (isNew(term, 'Request')) {
    const given = above.includes(term.site) ? [] : on.argument(term.run, term.site, 0);
    return given.flatMap((each) => textOf(on, each, [...above, term.site]));
  }
  if (isNew(term, 'URL')) return urlOf(on, term, above);
  if (term.kind !== 'member') return [HOLE];
  const { of, name } = term;
  const source = libraryValueOf(of)?.specifier ?? '';
  if (isNew(of, 'URL') && /^(?:href|pathname|origin)$/.test(name)) {
    const urls = urlOf(on, of, above);
    return name === 'origin' ? urls.map(originOf) : urls;
  }
  if ((name === 'origin' && isOwnAddress(of)) || (name === 'base' && source === '$app/paths')) return [''];
  if (name === 'host' && of.kind === 'member' && isOwnAddress(of)) return ['localhost'];
  const isSetting = (of.kind === 'member' && of.name === 'env') || source.startsWith('$env/');
  return [isSetting ? SETTING + name + SETTING : HOLE];
}

function urlOf(on: Evaluating, { run, site }: Made, above: Site[]): string[] {
  if (above.includes(site)) return [HOLE];
  const texts = (position: number): string[] =>
    on
      .argument(run, site, position)
      .flatMap((term) =>
        term.kind === 'member' && isOwnAddress(term) ? `/${HOLE}` : textOf(on, term, [...above, site]),
      );
  const paths = texts(0);
  if (site.fact.args.length < 2) return paths;
  const bases = texts(1);
  return (bases.length > 0 ? bases : [HOLE]).flatMap((base) =>
    paths.map((path) => {
      if (isAbsolute(path)) return path;
      return path.startsWith('/') || !base.includes('/')
        ? `${originOf(base)}/${path.replace(/^\//, '')}`
        : base.replace(/[^/]*$/, '') + path;
    }),
  );
}

/** The page's location or the URL of the request that is being served, as opposed to a `url` in some record. */
function isOwnAddress(term: Term): boolean {
  if (term.kind === 'made') return term.site.fact.text.endsWith('RequestURL');
  if (term.kind !== 'member') return term.kind === 'unknown' || term.kind === 'solved';
  return OWN_ADDRESS.test(term.name) && isOwnAddress(term.of);
}

function originOf(url: string): string {
  return /^(?:[^/]*\/\/)?[^/]*/.exec(url)?.[0] ?? '';
}

export function isAbsolute(url: string): boolean {
  return /^[a-z][a-z\d+.-]*:\/\//i.test(url);
}
