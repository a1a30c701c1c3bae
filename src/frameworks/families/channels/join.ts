// Joins every publisher to its listeners. A copy of a listener that doing so makes has the effects that it does not skip.
import type { Connection, Effect } from '../../../model/behaviour.ts';
import { addTo } from '../../../model/collections.ts';
import type { LinkedGraph } from '../../../model/edges.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { Channels } from './channels.ts';
import type { Publisher } from './channels.ts';

export function joinChannels(cx: Recognition, graph: Pick<LinkedGraph, 'clones' | 'cloneEdges'>): Connection[] {
  const { publishers } = cx;
  if (publishers.length === 0) return [];
  const channels = new Channels(cx);
  const publisherAt = (index: number): Publisher => publishers[index] as Publisher;
  const specialised = cx.flow.specialise(graph, {
    senders: publishers.map((each) => ({
      ...each,
      wrapsPayload: each.kind === 'queue',
      isQueued: each.category === 'queue_publish',
    })),
    listenersOf: (sender, key) => channels.listenersOf(publisherAt(sender), key),
  });
  const effects = new Map<number, Effect[]>();
  for (const effect of cx.effects) addTo(effects, effect.clone, effect);
  for (const each of specialised) {
    const { clone, frame } = each;
    for (const effect of clone === frame ? [] : (effects.get(frame) ?? [])) {
      if (!each.skips(effect, cx.effectSites.get(effect))) cx.effects.push({ ...effect, clone });
    }
    for (const sent of each.sent) channels.add(publisherAt(sent.sender), sent);
  }
  return channels.connections;
}
