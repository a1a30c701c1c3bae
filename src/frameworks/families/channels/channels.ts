// Finds the subscribers that hear a publisher. It lasts from one link to the next, and is read by name and by frame.
import { HOLE, Input, Inputs, Memos } from '../../../flow/api.ts';
import type { FlowReader, Frame, Messages, Sender } from '../../../flow/api.ts';
import { addTo, distinct, gather, groupBy, perObject } from '../../../model/collections.ts';
import { siteAt } from '../../engine/ids.ts';
import { globPattern } from '../../engine/paths.ts';
import { printable } from '../../engine/targets.ts';
import type { PublisherRow, SubscriberRow } from './ends.ts';

/** A subscriber without its place, so that moving it outdates nothing. */
type Listening = Pick<SubscriberRow, 'kind' | 'keys' | 'clones'>;

const idOf = perObject(({ kind, keys, names, holders, clones }: SubscriberRow) =>
  JSON.stringify([kind, keys, names, holders, clones]),
);

export class Channels implements Messages {
  private readonly flow: FlowReader;
  private readonly sending = new Input<number[]>([]);
  private readonly publishers = new Inputs<number, PublisherRow[]>();
  private readonly byName = new Inputs<string, Listening[]>();
  private readonly byHolder = new Inputs<string, Listening[]>();
  private readonly senders = new Memos<Frame, Sender[]>();

  constructor(flow: FlowReader) {
    this.flow = flow;
  }

  setPublishers(rows: readonly PublisherRow[]): void {
    const byFrame = groupBy(rows, ({ clone }) => clone);
    this.publishers.setAll(byFrame);
    this.sending.set([...byFrame.keys()]);
  }

  setSubscribers(rows: readonly SubscriberRow[]): void {
    const [byName, byHolder] = [new Map<string, Listening[]>(), new Map<string, Listening[]>()];
    // An ORM's hook has a row for each query that runs it.
    for (const row of distinct(rows, idOf)) {
      const listening = { kind: row.kind, keys: row.keys, clones: row.clones };
      for (const name of row.names) addTo(byName, name, listening);
      for (const holder of row.holders) addTo(byHolder, holder, listening);
    }
    this.byName.setAll(byName);
    this.byHolder.setAll(byHolder);
  }

  frames(): Frame[] {
    return this.sending.value.flatMap((id) => this.flow.frame(id) ?? []);
  }

  /** In the order of `sendersIn`. */
  publishersIn(frame: number): readonly PublisherRow[] {
    return this.publishers.get(frame) ?? [];
  }

  sendersIn(frame: Frame): readonly Sender[] {
    if (!this.publishers.get(frame.id)) return [];
    return this.senders.get(frame, () => this.publishersIn(frame.id).map((row) => this.senderOf(row)));
  }

  private senderOf(row: PublisherRow): Sender {
    const { line, callee, keys, kind, category } = row;
    const site = siteAt(this.flow, row.clone, row.sends?.call);
    // A publisher is asked about once for each way that leads to it, which may be thousands.
    const listeners = new Memos<string | undefined, Frame[]>();
    return {
      line,
      callee,
      keys,
      wrapsPayload: kind === 'queue',
      isQueued: category === 'queue_publish',
      sends: site && { ...row.sends, site },
      listenersOf: (key) => listeners.get(key, () => this.listenersOf(row, key)),
    };
  }

  private listenersOf(publisher: PublisherRow, key: string | undefined): Frame[] {
    const nearby = [
      ...gather(publisher.names, (name) => this.byName.get(name) ?? []),
      ...gather(publisher.holders, (holder) => this.byHolder.get(holder) ?? []),
    ];
    const clones = gather(nearby, (each) => (hears(each, publisher, key) ? each.clones : []));
    return distinct(clones).flatMap((id) => this.flow.frame(id) ?? []);
  }
}

function hears({ kind, keys }: Listening, publisher: PublisherRow, key: string | undefined): boolean {
  if (kind !== publisher.kind) return false;
  if (keys === undefined || publisher.keys === undefined) return true;
  // A job whose name is not known may be any of its queue's. Such an event is joined to nothing, as an emitter's
  // events have little in common and joining them all would invent outcomes.
  if (key === undefined) return publisher.category === 'queue_publish' || keys.includes('*');
  if (key.includes(HOLE) && keys.some((own) => globPattern([printable(key)]).test(own))) return true;
  return keys.some((own) => own === key || (printable(own).includes('*') && globPattern([printable(own)]).test(key)));
}
