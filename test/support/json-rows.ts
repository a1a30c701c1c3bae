import { expect, vi } from 'vitest';
import { FileScan } from '../../src/frameworks/engine/file-scan.ts';
import { type Emitter, Join } from '../../src/frameworks/engine/findings.ts';

const EMITTERS = [FileScan.prototype, Join.prototype].map((prototype: Emitter) => ({
  prototype,
  // oxlint-disable-next-line typescript/unbound-method -- It is called with the spy's `this`.
  emit: prototype.emit,
}));

/** Runs `work` with every row that a rule emits replaced by its copy from JSON. Fails if a copy differs. */
export async function withRowsThroughJson<T>(work: () => Promise<T>) {
  const kinds = new Set<string>();
  const spies = EMITTERS.map(({ prototype, emit }) =>
    vi.spyOn(prototype, 'emit').mockImplementation(function (this: Emitter, kind, row) {
      const copy: unknown = JSON.parse(JSON.stringify(row));
      expect(copy, `a row of "${kind.name}"`).toEqual(row);
      kinds.add(kind.name);
      emit.call(this, kind, copy);
    }),
  );
  try {
    return { result: await work(), kinds };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}
