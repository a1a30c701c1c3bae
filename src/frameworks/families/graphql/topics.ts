// Publishing to a topic reaches the subscriptions that listen to it.
// graphql-subscriptions, Yoga's `createPubSub`: `publish` reaches the subscriptions of its topic.
// Not recognised: which instance is which.
import type { Frame } from '../../../flow/api.ts';
import type { FileScan } from '../../engine/file-scan.ts';

/** Injection hides which instance is which, and a project has one or shares a broker, so all are one channel. */
export const TOPICS = { kind: 'topic', channel: 'graphql' };

const LISTEN = '$graphql:pubsub.{asyncIterator,asyncIterableIterator,subscribe}';
/** How many calls below a resolver the listening may start. */
const MAX_DEPTH = 3;

export function topicsHeardBy(file: FileScan, frames: readonly Frame[]): string[] {
  const { flow } = file;
  const depths = new Map(frames.map((frame) => [frame, 0]));
  const topics = new Set<string>();
  for (const [frame, depth] of depths) {
    for (const site of flow.sites(frame)) {
      for (const match of file.matchesAt(flow.libraryCall(site), 'graphql', LISTEN))
        for (const topic of file.read.texts(match, '{arg0}')) topics.add(topic);
      for (const { frame: next, via } of depth < MAX_DEPTH ? flow.targets(site) : [])
        if (via !== 'guess' && !depths.has(next)) depths.set(next, depth + 1);
    }
  }
  return [...topics];
}
