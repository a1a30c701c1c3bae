import type { Pin } from '../../model/behaviour.ts';
import type { SymbolId } from '../../model/symbols.ts';

/** The symbols whose names something outside the compiled code relies on. The first reason given stands. */
export class Pins {
  readonly #pins = new Map<SymbolId, Pin>();

  /** The outside knows the name, but does not run the code. */
  name(symbol: SymbolId, reason: string): void {
    if (!this.#pins.has(symbol)) this.#pins.set(symbol, { symbol, reason, isUsed: false });
  }

  /** The outside finds the symbol by its name, and uses it. */
  use(symbol: SymbolId, reason: string): void {
    if (!this.#pins.get(symbol)?.isUsed) this.#pins.set(symbol, { symbol, reason, isUsed: true });
  }

  list(): Pin[] {
    return [...this.#pins.values()].sort((a, b) => (a.symbol < b.symbol ? -1 : 1));
  }
}
