// One structured question to Anthropic's API, or to any server that speaks it.
import { setTimeout as sleep } from 'node:timers/promises';
import type Anthropic from '@anthropic-ai/sdk';
import type { FailureReason } from '../model/annotations.ts';
import { AnnotationError, throwIfCancelled } from '../model/errors.ts';
import type { ProviderOptions } from './provider.ts';

export const DEFAULT_MODEL = 'claude-haiku-5-5';
export const DEFAULT_TIMEOUT_MS = 30_000;

const DEFAULT_RETRIES = 2;
const FIRST_PAUSE_MS = 500;
/** The SDK would obey any `retry-after`, even of hours, so retries are made here. */
const LONGEST_PAUSE_MS = 20_000;
/** A bad key, no credit, no permission, or no such model or endpoint: every other request would fail too. */
const FATAL_STATUSES = new Set([401, 402, 403, 404]);
/** An empty balance and a spending limit come as status 400, and only the message tells them from a bad request. */
const OUT_OF_CREDIT = /credit balance is too low|reached your specified .*usage limits|"billing_error"/i;

export interface ModelOptions {
  /** By default `CHAIN_MAP_MODEL`, else Claude Haiku. */
  model?: string;
  /** By default `ANTHROPIC_API_KEY`, or `ANTHROPIC_AUTH_TOKEN` for a gateway. */
  apiKey?: string;
  /** By default `ANTHROPIC_BASE_URL`, else Anthropic's own. */
  baseUrl?: string;
  maxRetries?: number;
}

export interface Question extends ProviderOptions {
  instructions: string;
  text: string;
  schema: Record<string, unknown>;
  /** For thinking and the reply together. */
  maxTokens: number;
  /** The question is too simple to pay for thinking. */
  isSimple?: boolean;
  /** Of the code that it is about, for errors. */
  bodyHash?: string;
}

interface Connection {
  Sdk: typeof Anthropic;
  client: Anthropic;
}

export function hasModelKey(): boolean {
  return Boolean(process.env.ANTHROPIC_API_KEY?.trim() || process.env.ANTHROPIC_AUTH_TOKEN?.trim());
}

export class ModelClient {
  readonly model: string;
  readonly #options: ModelOptions;
  #connection: Promise<Connection> | undefined;

  constructor(options: ModelOptions) {
    this.model = options.model ?? (process.env.CHAIN_MAP_MODEL || DEFAULT_MODEL);
    this.#options = options;
  }

  /** The reply, parsed as JSON. The caller checks its shape, since a compatible server may ignore the schema. */
  async ask(question: Question): Promise<unknown> {
    const connection = await (this.#connection ??= this.#connect());
    const { maxRetries = DEFAULT_RETRIES } = this.#options;
    for (let attempt = 0; ; attempt++) {
      const sent = await this.#send(connection.client, question).then(
        (message) => ({ message }),
        (error: unknown) => ({ error }),
      );
      if ('message' in sent) return readReply(sent.message, question);
      throwIfCancelled(question.signal);
      const { error, pauseMs } = explain(connection.Sdk, sent.error, question, attempt);
      if (pauseMs === undefined || attempt >= maxRetries) throw error;
      await sleep(pauseMs, undefined, { signal: question.signal }).catch(() => throwIfCancelled(question.signal));
    }
  }

  async #connect(): Promise<Connection> {
    const { apiKey, baseUrl } = this.#options;
    // With no key the SDK would look for stored credentials, which nobody asked chain-map to use.
    if (!apiKey && !hasModelKey())
      throw new AnnotationError('api', 'No API key: set ANTHROPIC_API_KEY.', { fatal: true });
    const { Anthropic: Sdk } = await import('@anthropic-ai/sdk');
    // Its logger writes to stdout, where answers and MCP messages go.
    const settings = { baseURL: baseUrl, maxRetries: 0, logLevel: 'off' } as const;
    return { Sdk, client: new Sdk(apiKey ? { ...settings, apiKey, authToken: null } : settings) };
  }

  async #send(client: Anthropic, question: Question): Promise<Anthropic.Message> {
    const { instructions, text, schema, maxTokens, signal, timeoutMs = DEFAULT_TIMEOUT_MS } = question;
    // Models differ in what they accept here, and refuse the rest with status 400. So any other keeps its default.
    const skipsThinking = question.isSimple && this.model.includes(DEFAULT_MODEL);
    // The SDK's own timeout ends when the headers arrive. This one covers a body that never does.
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), timeoutMs);
    const stop = (): void => limit.abort();
    signal?.addEventListener('abort', stop);
    try {
      throwIfCancelled(signal);
      return await client.messages.create(
        {
          model: this.model,
          max_tokens: maxTokens,
          system: instructions,
          messages: [{ role: 'user', content: text }],
          output_config: { format: { type: 'json_schema', schema } },
          ...(skipsThinking && { thinking: { type: 'disabled' } }),
        },
        { signal: limit.signal, timeout: timeoutMs * 2 },
      );
    } catch (error) {
      throw limit.signal.aborted
        ? new AnnotationError('timeout', `No answer within ${timeoutMs / 1000} s.`, question)
        : error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', stop);
    }
  }
}

/** The failure in the user's terms, and how long to wait if another try may help. */
function explain(
  Sdk: typeof Anthropic,
  cause: unknown,
  { bodyHash }: Question,
  attempt: number,
): { error: AnnotationError; pauseMs?: number } {
  const pauseMs = FIRST_PAUSE_MS * 2 ** attempt * (0.75 + Math.random() / 2);
  const failure = (reason: FailureReason, message: string, fatal = false): AnnotationError =>
    new AnnotationError(reason, message, { bodyHash, fatal, cause });
  if (cause instanceof AnnotationError) return { error: cause, pauseMs };
  if (cause instanceof SyntaxError) return { error: failure('parse', 'The server did not answer in JSON.') };
  if (!(cause instanceof Sdk.APIError) || cause.status === undefined) {
    return { error: failure('network', `The server cannot be reached: ${rootMessage(cause)}`), pauseMs };
  }
  const { status, headers, message } = cause as InstanceType<typeof Anthropic.APIError> & { status: number };
  if (FATAL_STATUSES.has(status) || OUT_OF_CREDIT.test(message)) {
    const what = status === 401 ? 'The API key was refused' : 'The API refused the request';
    return { error: failure('api', `${what}: ${message.slice(0, 300)}`, true) };
  }
  const error = failure(status === 429 ? 'rate_limit' : status === 408 ? 'timeout' : 'api', message.slice(0, 300));
  if (!mayPass(status, headers)) return { error };
  const askedMs = askedPauseMs(headers);
  return { error, pauseMs: askedMs >= 0 ? Math.min(askedMs, LONGEST_PAUSE_MS) : pauseMs };
}

/** As in the SDK, the server's own word comes before its status. */
function mayPass(status: number, headers: Headers | undefined): boolean {
  const advice = headers?.get('x-should-retry');
  if (advice === 'true' || advice === 'false') return advice === 'true';
  return [408, 409, 429].includes(status) || status >= 500;
}

/** NaN if the server names no time. `retry-after` holds seconds or a date. */
function askedPauseMs(headers: Headers | undefined): number {
  const after = headers?.get('retry-after') ?? '';
  const times = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return times.find((ms) => !Number.isNaN(ms)) ?? Number.NaN;
}

function rootMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error ? rootMessage(error.cause) : error.message;
}

function readReply(message: Partial<Anthropic.Message> | undefined, question: Question): unknown {
  const { usage, stop_reason: stop, content } = message ?? {};
  question.onUsage?.({ inputTokens: usage?.input_tokens ?? 0, outputTokens: usage?.output_tokens ?? 0 });
  if (stop === 'refusal') throw new AnnotationError('api', 'The model refused to answer.', question);
  if (stop === 'max_tokens' || stop === 'model_context_window_exceeded')
    throw new AnnotationError('parse', 'The reply was cut off.', question);
  if (stop === 'schema_enforcement_failed')
    throw new AnnotationError('parse', 'The API says that the reply does not fit the schema.', question);
  const blocks = Array.isArray(content) ? content : [];
  try {
    return JSON.parse(blocks.map((block) => (block.type === 'text' ? block.text : '')).join('')) as unknown;
  } catch {
    throw new AnnotationError('parse', 'The reply is not JSON.', question);
  }
}
