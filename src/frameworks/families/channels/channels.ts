// Finds the subscribers that hear a publisher, and says what its sending amounts to. It sees only rows.
import { HOLE } from '../../../flow/api.ts';
import type { Sent } from '../../../flow/api.ts';
import type { Connection } from '../../../model/behaviour.ts';
import { addTo, cached, distinct } from '../../../model/collections.ts';
import { withoutUrlSecrets } from '../../../model/redaction.ts';
import { EFFECTS } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { globPattern } from '../../engine/paths.ts';
import { printable } from '../../engine/targets.ts';
import { SUBSCRIBERS } from './ends.ts';
import type { PublisherRow, SubscriberRow } from './ends.ts';

interface Audience {
  subscribers: SubscriberRow[];
  byKey: Map<string | undefined, number[]>;
}

export class Channels {
  readonly connections: Connection[] = [];
  private readonly found: Join;
  private readonly byName = new Map<string, SubscriberRow[]>();
  private readonly byHolder = new Map<string, SubscriberRow[]>();
  /** A publisher is asked about once for each way that leads to it, which may be thousands. */
  private readonly audiences = new Map<PublisherRow, Audience>();

  constructor(found: Join) {
    this.found = found;
    // An ORM's hook has a row for each query that runs it.
    const subscribers = distinct(found.rows(SUBSCRIBERS), ({ kind, keys, names, holders, clones }) =>
      JSON.stringify([kind, keys, names, holders, clones]),
    );
    for (const subscriber of subscribers) {
      for (const name of subscriber.names) addTo(this.byName, name, subscriber);
      for (const holder of subscriber.holders) addTo(this.byHolder, holder, subscriber);
    }
  }

  listenersOf(publisher: PublisherRow, key: string | undefined): number[] {
    const { subscribers, byKey } = cached(this.audiences, publisher, () => ({
      subscribers: this.subscribersNear(publisher),
      byKey: new Map(),
    }));
    return cached(byKey, key, () => [
      ...new Set(subscribers.flatMap((each) => (hears(each, publisher, key) ? each.clones : []))),
    ]);
  }

  private subscribersNear({ names, holders, kind }: PublisherRow): SubscriberRow[] {
    const nearby = new Set([
      ...names.flatMap((name) => this.byName.get(name) ?? []),
      ...holders.flatMap((holder) => this.byHolder.get(holder) ?? []),
    ]);
    return [...nearby].filter((each) => each.kind === kind);
  }

  /** Records the connection and the outcome of a delivery that `clone` makes. */
  add(publisher: PublisherRow, { clone, key, listeners, isUnselected }: Sent): void {
    const { kind, line, rule, category, silent, callee } = publisher;
    const names = publisher.names.map(shown);
    const shownKey = shown(key ?? '');
    const name = [names[0], shownKey].filter(Boolean).join(':');
    const doubt = isUnselected ? { unselected: true as const } : {};
    if (listeners.length > 0) this.connections.push({ kind, name, clone, line, rule, listeners, ...doubt });
    if (category) {
      for (const target of names.length > 0 ? names : [''])
        this.found.emit(EFFECTS, { category, target, operation: shownKey, clone, line, callee, rule });
    } else if (listeners.length === 0 && !silent) {
      const target = publisher.keys ? shownKey : (names[0] ?? '');
      this.found.emit(EFFECTS, { category: 'external_event', target, operation: '', clone, line, callee, rule });
    }
  }
}

function shown(text: string): string {
  return withoutUrlSecrets(printable(text));
}

function hears({ keys }: SubscriberRow, publisher: PublisherRow, key: string | undefined): boolean {
  if (keys === undefined || publisher.keys === undefined) return true;
  // A job whose name is not known may be any of its queue's. Such an event is joined to nothing, as an emitter's
  // events have little in common and joining them all would invent outcomes.
  if (key === undefined) return publisher.category === 'queue_publish' || keys.includes('*');
  if (key.includes(HOLE) && keys.some((own) => globPattern([printable(key)]).test(own))) return true;
  return keys.some((own) => own === key || (printable(own).includes('*') && globPattern([printable(own)]).test(key)));
}
