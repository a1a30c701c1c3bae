/** Hashes are below this, so that the sum of two is still exact. */
const RANGE = 2 ** 52;
const WORD = 2 ** 32;

/** Hashes one row after another, at a fraction of the cost of their text. It guards against chance, not an attacker. */
export class RowHash {
  #low = 0;
  #high = 0;

  /** Takes any safe integer. */
  add(number: number): void {
    this.#mix(number | 0);
    if (number >= WORD) this.#mix((number / WORD) | 0);
  }

  addText(text: string): void {
    for (let index = 0; index < text.length; index++) this.#mix(text.charCodeAt(index));
    this.#mix(-1);
  }

  /** Of all that was added since the last call. */
  take(): number {
    this.#mix(-1);
    this.#mix(-1);
    const hash = (this.#high >>> 12) * WORD + (this.#low >>> 0);
    this.#low = this.#high = 0;
    return hash;
  }

  /** Each step maps the 64 bits of state one to one, so no difference in a single word is ever lost. */
  #mix(word: number): void {
    const low = Math.imul((this.#low ^ word) + 0x7f4a7c15, 0x85ebca6b);
    const high = Math.imul(this.#high ^ low ^ (low >>> 15), 0xc2b2ae35);
    this.#high = high ^ (high >>> 16);
    this.#low = (low ^ (low >>> 13)) + this.#high;
    this.#low |= 0;
  }
}

/** The digest of some rows is the sum of their hashes, so one row can be put in or taken out alone. */
export function plus(digest: number, hash: number): number {
  return (digest + hash) % RANGE;
}

export function minus(digest: number, hash: number): number {
  return (digest + RANGE - hash) % RANGE;
}
