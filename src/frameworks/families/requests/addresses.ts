// Whose server a URL names, and which path there.
import { HOLE } from '../../../flow/api.ts';
import type { Project } from '../../engine/findings.ts';
import { SETTING } from './texts.ts';

export interface Address {
  /** `setting` is an environment variable that is named as the application's own base would be. */
  origin: 'own' | 'setting' | 'unknown' | 'other';
  /** It starts with a slash, and has no query but the name of a form action, as in `/notes?/save`. */
  path: string;
}

const LOCAL_HOST = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::(.*))?$/;
/** Where servers listen that an application often runs beside: Ollama, Elasticsearch and the like. */
const OTHER_PORTS = new Set([
  '11434',
  '1234',
  '9200',
  '5984',
  '8123',
  '6333',
  '7700',
  '8108',
  '8025',
  '9090',
  '2375',
  '9222',
]);
const OWN_WORDS =
  `next nuxt vite react expo vue gatsby ng public app application api base url uri backend server site host hostname origin
  domain vercel nextauth web webapp root webroot endpoint prefix path port local dev prod production project frontend client
  internal self rest v1 v2`.split(/\s+/);
const SETTINGS = new RegExp(`${SETTING}([^${SETTING}]*)${SETTING}`, 'g');
const OWN_SETTING = '\u0002';
const OTHER_SETTING = '\u0003';

/** The words that the name of a variable with the project's own address may have. */
export function ownWords({ manifests }: Project): Set<string> {
  const names = [...manifests.values()].flatMap(({ name }) => (typeof name === 'string' ? wordsOf(name) : []));
  return new Set([...OWN_WORDS, ...names]);
}

export function addressOf(url: string, words: ReadonlySet<string>): Address {
  const address = writtenAddress(url, words);
  // Supabase hosts the edge functions, whose code may or may not be in the project.
  return address.path.startsWith('/functions/v1/') ? { ...address, origin: 'setting' } : address;
}

function writtenAddress(url: string, words: ReadonlySet<string>): Address {
  const marked = url.replace(SETTINGS, (_, name: string) =>
    wordsOf(name).every((word) => words.has(word)) ? OWN_SETTING : OTHER_SETTING,
  );
  const [, scheme, authority = '', rest = ''] = /^([^/?#]*)\/\/([^/?#]*)(.*)$/s.exec(marked) ?? [];
  // A base that ends in a slash, or is empty, before a path that starts with one, names no host.
  const hasHost =
    scheme !== undefined && (scheme.endsWith(':') || /[.:]|^localhost/.test(authority) || !isPlain(authority));
  if (hasHost) return { origin: originOfHost(authority), path: pathOf(rest) };
  const [first = ''] = marked.split('/');
  if (isPlain(first.charAt(0))) return { origin: /^[a-z]+:/i.test(first) ? 'other' : 'own', path: pathOf(marked) };
  return { origin: originOfHost(first), path: pathOf(marked.slice(first.length)) };
}

function originOfHost(authority: string): Address['origin'] {
  const local = LOCAL_HOST.exec(authority);
  if (local) return OTHER_PORTS.has(local[1] ?? '') || authority.includes(OTHER_SETTING) ? 'other' : 'own';
  if (authority.includes(OTHER_SETTING) || /[a-z]/i.test(authority)) return 'other';
  return authority.includes(OWN_SETTING) ? 'setting' : 'unknown';
}

function isPlain(part: string): boolean {
  return ![HOLE, OWN_SETTING, OTHER_SETTING].some((mark) => part.includes(mark));
}

function pathOf(rest: string): string {
  const [path = '', query = ''] = rest
    .replaceAll(OWN_SETTING, HOLE)
    .replaceAll(OTHER_SETTING, HOLE)
    .replace(/#.*/s, '')
    .split('?');
  const action = query.split('&').find((part) => part.startsWith('/'));
  const segments = path.split('/').filter((segment) => segment !== '' && segment !== '.');
  return `/${segments.join('/')}${action ? `?${action}` : ''}`;
}

export function withoutSettings(url: string): string {
  return url.replace(SETTINGS, HOLE);
}

function wordsOf(name: string): string[] {
  return name
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}
