// Chance that a seed repeats.
import { createHash } from 'node:crypto';

export function seededRandom(seed) {
  let state = seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** The seed is hashed, since seeds in a row would otherwise start alike. */
export function choices(seed) {
  const next = seededRandom(1 + createHash('sha1').update(String(seed)).digest().readUIntBE(0, 3));
  return { chance: (share) => next() < share, pick: (items) => items[Math.floor(next() * items.length)] };
}
