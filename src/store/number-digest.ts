import { hash } from 'node:crypto';

/** Digests one list of numbers after another, in one buffer. */
export class NumberDigest {
  #numbers = new Float64Array(1024);
  #count = 0;

  add(number: number): void {
    if (this.#count === this.#numbers.length) {
      const larger = new Float64Array(2 * this.#count);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    this.#numbers[this.#count++] = number;
  }

  /** Of the numbers added since the last call. */
  take(): string {
    const digest = hash('sha1', this.#numbers.subarray(0, this.#count), 'base64');
    this.#count = 0;
    return digest;
  }
}
