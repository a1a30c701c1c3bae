import { WarmAnalyser } from '../indexing/run-job.ts';
import { Trials } from '../indexing/trial/index.ts';

const IDLE_MS = 5 * 60_000;

/** What a project keeps for working out the behaviour of edits. */
export class Previews {
  readonly trials = new Trials();
  /** For a project that is not watched, from its second preview on: one that previews once is probably a command. */
  analyser: WarmAnalyser | undefined;
  readonly #inTurn: (work: () => Promise<void>) => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(inTurn: (work: () => Promise<void>) => void) {
    this.#inTurn = inTurn;
  }

  /** Comes before each preview. */
  use(isWatched: boolean): void {
    if (isWatched) return;
    if (this.#timer) this.analyser ??= new WarmAnalyser({ mayBeLeft: true });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#inTurn(() => this.close()), IDLE_MS).unref();
  }

  /** Not during an update or a preview. */
  async close(): Promise<void> {
    const { analyser } = this;
    clearTimeout(this.#timer);
    [this.#timer, this.analyser] = [undefined, undefined];
    this.trials.close();
    await analyser?.close();
  }
}
