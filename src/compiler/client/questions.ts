// Lets the compiler's process work on questions while this one walks other files.
// On zod that saved up to 1.4 s of waiting, or 14% of a first index, and no CPU: the compiler's CPU time on the
// questions, in four runs.
import type { APIMethodInfo, APIRequest } from 'typescript/proto';
import type { API } from 'typescript/sync';
import type { ProgramIds } from './handles.ts';
import { guarded } from './process.ts';

/** Yields one request after another, each by way of `request`. */
export type Question<Answer> = Generator<unknown, Answer, never>;

/** Waits if it has to. Throws if the compiler could not answer. */
export type Pending<Answer> = () => Answer;

/** Gives the compiler's answer as it is. The client would wrap every symbol and type in it, and keep them. */
export function* request<Method extends keyof APIMethodInfo>(
  method: Method,
  params: APIMethodInfo[Method]['params'],
): Question<APIMethodInfo[Method]['result']> {
  return yield { method, params };
}

interface Response {
  result?: unknown;
  error?: string;
}

/**
 * The private parts of the pinned client that sending a request without waiting takes. Its public methods all block,
 * and the asynchronous client moves syntax trees far more slowly.
 */
interface Client {
  batchRequests(requests: APIRequest[]): { responses: Response[] };
  apiRequestBinary(method: 'getSourceFile', params: APIMethodInfo['getSourceFile']['params']): Uint8Array | undefined;
  channel: { writeTuple: (type: number, method: Buffer, payload: string | Uint8Array) => void };
}

const REQUEST = 1;
const BATCH_METHOD = Buffer.from('batchRequests');

interface Step {
  request: APIRequest;
  resume(response: Response): void;
}

export class Questions {
  readonly #client: Client;
  readonly #write: Client['channel']['writeTuple'];
  #unsent: Step[] = [];
  #sent: Step[] = [];
  #responses: Response[] = [];
  #state: 'idle' | 'unread' | 'reading' = 'idle';

  constructor(api: API) {
    this.#client = (api as unknown as { client: Client }).client;
    const { channel } = this.#client;
    this.#write = channel.writeTuple.bind(channel);
    channel.writeTuple = (...message) => {
      // The client always writes before it reads, but the request that `#read` makes has been written already.
      if (this.#state === 'reading') return void (this.#state = 'idle');
      // The protocol has one request open at a time, so any other use of the API waits for ours.
      this.#read();
      this.#write(...message);
    };
  }

  /** Nothing is sent until `send`, or until an answer is needed. */
  ask<Answer>(questions: Question<Answer>[]): Pending<Answer[]> {
    const answers: Answer[] = [];
    let open = questions.length;
    let failure: { error: unknown } | undefined;
    const advance = (question: Question<Answer>, index: number, { result, error }: Response): void => {
      try {
        const next = error ? question.throw(new Error(error)) : question.next(result as never);
        if (!next.done) {
          this.#unsent.push({ request: next.value as APIRequest, resume: (it) => advance(question, index, it) });
          return;
        }
        answers[index] = next.value;
      } catch (thrown) {
        failure ??= { error: thrown };
      }
      open--;
    };
    questions.forEach((question, index) => advance(question, index, {}));
    const isReady = (): boolean => open === 0;
    return () => {
      while (!isReady()) {
        this.send();
        this.receive();
      }
      if (failure) throw failure.error;
      return answers;
    };
  }

  /** A file's tree, as the compiler encodes it. This waits. */
  encodedTree(file: string, program: ProgramIds): Uint8Array | undefined {
    return guarded(() => this.#client.apiRequestBinary('getSourceFile', { ...program, file }));
  }

  /**
   * Sends the next step of every open question, and does not wait.
   * Call `receive` before any `await`: the event loop would read the answers from the pipe and drop them.
   */
  send(): void {
    this.receive();
    if (this.#unsent.length === 0) return;
    [this.#sent, this.#unsent] = [this.#unsent, []];
    const requests = this.#sent.map(({ request }) => request);
    guarded(() => this.#write(REQUEST, BATCH_METHOD, JSON.stringify({ requests })));
    this.#state = 'unread';
  }

  /** Waits for the answers to what was sent. */
  receive(): void {
    guarded(() => this.#read());
    const responses = this.#responses.splice(0);
    this.#sent.splice(0).forEach((step, index) => step.resume(responses[index] ?? { error: 'No answer came.' }));
  }

  #read(): void {
    if (this.#state !== 'unread') return;
    this.#state = 'reading';
    this.#responses = this.#client.batchRequests([]).responses;
  }
}
