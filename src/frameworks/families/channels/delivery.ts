// Hands the joined channels to flow, which gives each message its own copies of its listeners. A copy has the effects
// that it does not skip.
import type { CloneGraph, FlowReader } from '../../../flow/api.ts';
import type { Connection } from '../../../model/behaviour.ts';
import { addTo } from '../../../model/collections.ts';
import { EFFECTS } from '../../engine/findings.ts';
import type { EffectRow, Join } from '../../engine/findings.ts';
import { siteAt } from '../../engine/ids.ts';
import { Channels } from './channels.ts';
import { PUBLISHERS } from './ends.ts';
import type { PublisherRow } from './ends.ts';

export function deliver(found: Join, flow: FlowReader, graph: CloneGraph): Connection[] {
  const senders = found.rows(PUBLISHERS).flatMap((row) => {
    const frame = flow.frame(row.clone);
    const site = siteAt(flow, row.clone, row.sends?.call);
    const kind = { wrapsPayload: row.kind === 'queue', isQueued: row.category === 'queue_publish' };
    return frame ? { ...row, ...kind, row, frame, sends: site && { ...row.sends, site } } : [];
  });
  if (senders.length === 0) return [];
  const channels = new Channels(found);
  const publisherAt = (index: number): PublisherRow => senders[index]?.row as PublisherRow;
  const specialised = flow.specialise(graph, {
    senders,
    listenersOf: (sender, key) => channels.listenersOf(publisherAt(sender), key).flatMap((id) => flow.frame(id) ?? []),
  });
  const effects = new Map<number, EffectRow[]>();
  for (const effect of found.rows(EFFECTS)) addTo(effects, effect.clone, effect);
  for (const each of specialised) {
    const { clone, frame } = each;
    for (const effect of clone === frame ? [] : (effects.get(frame) ?? [])) {
      if (!each.skips(effect, siteAt(flow, frame, effect.call))) found.emit(EFFECTS, { ...effect, clone });
    }
    for (const sent of each.sent) channels.add(publisherAt(sent.sender), sent);
  }
  return channels.connections;
}
