import path from 'node:path';
import type { LRUCache } from 'lru-cache';
import { ANSWERS_FILE } from '../model/interview.ts';
import { versionOf } from '../store/revision.ts';
import type { Store } from '../store/store.ts';
import { readOptional } from '../workspace/repository.ts';
import type { Sight } from './sight.ts';

export const DEFAULT_CACHE_TTL_MS = 5 * 60_000;
const MAX_ANSWERS = 1000;
const MAX_BYTES = 32_000_000;
/** One answer may not push out all the others. */
const MAX_ANSWER_BYTES = MAX_BYTES / 4;

/** In a call's options, names the question that it asks. */
export const CACHE_KEY = Symbol('cache key');

export interface Cacheable {
  [CACHE_KEY]?: string;
}

/** Recent answers, for as long as nothing that they were made from changes. Each caller gets a copy of its own. */
export class QueryCache {
  readonly #root: string;
  readonly #ttl: number;
  readonly #sight: Sight;
  #answers: LRUCache<string, Buffer> | undefined;
  #version = '';

  constructor(root: string, ttlMs: number, sight: Sight) {
    this.#sight = sight;
    this.#root = root;
    this.#ttl = ttlMs;
  }

  /** Call it on a snapshot of an index that is up to date, one call at a time. */
  async answer<Answer>(store: Store, key: string | undefined, query: () => Answer | Promise<Answer>): Promise<Answer> {
    if (key === undefined || this.#ttl === 0) return query();
    const { serialize, deserialize } = await import('node:v8');
    const answers = (this.#answers ??= await createCache(this.#ttl));
    const version = `${versionOf(store)} ${this.#sight.stamp()} ${readOptional(path.join(this.#root, ANSWERS_FILE))}`;
    if (version !== this.#version) answers.clear();
    this.#version = version;

    const known = answers.get(key);
    if (known) return deserialize(known) as Answer;
    const answer = await query();
    answers.set(key, serialize(answer));
    return answer;
  }
}

/**
 * A copy of a call's options that sends `Project.read` through the cache. `question` names the method and its other
 * arguments. The query may depend only on those, this copy, the project's files and the store.
 */
export function withCache<Options extends object>(options: Options, ...question: unknown[]): Options & Cacheable {
  return isPlain(options) ? { ...options, [CACHE_KEY]: keyOf(question, options) } : options;
}

/** Undefined for a question with more than data in it, such as a callback that expects to be called. */
function keyOf(question: unknown[], options: Record<string, unknown>): string | undefined {
  const { signal: _signal, onProgress: _onProgress, ...settings } = options;
  let isData = true;
  const key = JSON.stringify([question, settings], (_name, value: unknown) => {
    // JSON has no Infinity.
    if (typeof value === 'number') return [String(value)];
    const isKept =
      value === null ||
      ['string', 'boolean', 'undefined'].includes(typeof value) ||
      Array.isArray(value) ||
      isPlain(value);
    if (!isKept) isData = false;
    return isKept ? value : undefined;
  });
  return isData ? key : undefined;
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

async function createCache(ttl: number): Promise<LRUCache<string, Buffer>> {
  const { LRUCache } = await import('lru-cache');
  return new LRUCache({
    max: MAX_ANSWERS,
    maxSize: MAX_BYTES,
    maxEntrySize: MAX_ANSWER_BYTES,
    sizeCalculation: (answer, key) => answer.length + key.length,
    ttl: Number.isFinite(ttl) ? Math.ceil(ttl) : 0,
  });
}
