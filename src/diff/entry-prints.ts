// Tells, without a walk from each entry point, which of them are sure to do what they did.
import { cached } from '../model/collections.ts';
import { outcomeIdentity } from './reach.ts';
import type { Behaviour, EntrySnapshot, NodeSnapshot } from './snapshot.ts';

/** Numbers the identities of outcomes. Prints compare only with others from the same one. */
export class EntryPrinter {
  readonly #numbers = new Map<string, number>();

  /** For each entry point, all that a comparison would look at, but for places and the ids of symbols. */
  print({ entries, nodes }: Behaviour): Map<EntrySnapshot, string> {
    const sites = new Map<string, number>();
    const own = nodes.map(({ outcomes = [] }) => {
      let bits = 0n;
      for (const site of outcomes) {
        const number = cached(sites, site.id, () =>
          cached(this.#numbers, outcomeIdentity(site), () => this.#numbers.size),
        );
        bits |= 1n << BigInt(number);
      }
      return bits;
    });
    const withoutRender = spread(nodes, own, false);
    const withRender = spread(nodes, withoutRender, true);
    const exposures = new Map<EntrySnapshot['exposure'], string>();
    return new Map(
      entries.map((it) => {
        const { category, label, trigger, authentication } = it.entry;
        const reached = it.followsRender ? withRender : withoutRender;
        const outcomes = it.roots.reduce((bits, root) => bits | (reached[root] as bigint), 0n);
        const parts = [
          [category, label, trigger, authentication, outcomes.toString(32)],
          it.middleware.map(({ name }) => name),
          it.evidence.map(({ kind, text, crashes, condition }) => [kind, text, crashes, condition]),
          cached(exposures, it.exposure, () => exposureOf(it, sites)),
        ];
        return [it, JSON.stringify(parts)];
      }),
    );
  }
}

/** One number for each site that a stranger reaches, or may. */
function exposureOf({ exposure = {} }: EntrySnapshot, sites: Map<string, number>): string {
  const open = Object.entries(exposure).map(([id, reach]) => (sites.get(id) ?? -1) * 2 + Number(reach === 'yes'));
  return Int32Array.from(open).sort().join();
}

/** Gives each node the bits of all that it leads to. */
function spread(nodes: NodeSnapshot[], start: bigint[], followsRender: boolean): bigint[] {
  const callers = nodes.map((): number[] => []);
  nodes.forEach(({ arcs }, index) => {
    for (const [to, renders] of arcs) if (followsRender || !renders) callers[to]?.push(index);
  });
  const bits = [...start];
  // Nodes are in the order of their distance from the entry points.
  const queue = bits.flatMap((it, index) => (it === 0n ? [] : index)).reverse();
  const isWaiting = new Uint8Array(nodes.length);
  for (const index of queue) isWaiting[index] = 1;
  for (const index of queue) {
    isWaiting[index] = 0;
    for (const caller of callers[index] as number[]) {
      const joined = (bits[caller] as bigint) | (bits[index] as bigint);
      if (joined === bits[caller]) continue;
      bits[caller] = joined;
      if (!isWaiting[caller]) queue.push(caller);
      isWaiting[caller] = 1;
    }
  }
  return bits;
}
