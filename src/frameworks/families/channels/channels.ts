// Joins publishers to the subscribers of the same channel and key.
import { HOLE } from '../../../flow/api.ts';
import type { Frame, Sent, Site } from '../../../flow/api.ts';
import type { Connection, OutcomeCategory } from '../../../model/behaviour.ts';
import type { Operand } from '../../../model/branches.ts';
import { addTo } from '../../../model/collections.ts';
import { withoutUrlSecrets } from '../../../model/redaction.ts';
import { globPattern } from '../../engine/paths.ts';
import { printable } from '../../engine/recognition.ts';
import type { Place, Recognition } from '../../engine/recognition.ts';

export interface ChannelEnd extends Place {
  kind: string;
  /** Names, or the values that identify an emitter. The two ends must share one. */
  channels: unknown[];
  /** Undefined meets every key. Empty means that there is a key, and that it is not known. */
  keys: string[] | undefined;
  rule: string;
}

export interface Publisher extends ChannelEnd {
  callee: string;
  category?: OutcomeCategory | undefined;
  silent?: boolean | undefined;
  /** Where its key and payload are written, so that each can be followed on its own. */
  sends?: {
    site: Site;
    key?: Operand | undefined;
    payload?: Operand | undefined;
    /** The variable of the options that listeners get after the payload. */
    options?: number | undefined;
  };
}

export interface Subscriber extends ChannelEnd {
  frames: Frame[];
}

export class Channels {
  readonly connections: Connection[] = [];
  private readonly cx: Recognition;
  private readonly byChannel = new Map<unknown, Subscriber[]>();

  constructor(cx: Recognition) {
    this.cx = cx;
    for (const subscriber of cx.subscribers) {
      for (const channel of subscriber.channels) addTo(this.byChannel, channel, subscriber);
    }
  }

  listenersOf(publisher: Publisher, key: string | undefined): Frame[] {
    const nearby = publisher.channels.flatMap((channel) => this.byChannel.get(channel) ?? []);
    const hearing = nearby.filter((each) => each.kind === publisher.kind && hears(each, publisher, key));
    return [...new Set(hearing.flatMap(({ frames }) => frames))];
  }

  /** Records the connection and the outcome of a delivery that `clone` makes. */
  add(publisher: Publisher, { clone, key, listeners, isUnselected }: Sent): void {
    const { kind, line, rule, category, silent, callee } = publisher;
    const names = publisher.channels.filter((channel) => typeof channel === 'string').map(shown);
    const shownKey = shown(key ?? '');
    const name = [names[0], shownKey].filter(Boolean).join(':');
    const doubt = isUnselected ? { unselected: true as const } : {};
    if (listeners.length > 0) this.connections.push({ kind, name, clone, line, rule, listeners, ...doubt });
    if (category) {
      for (const target of names.length > 0 ? names : ['']) {
        this.cx.effects.push({ category, target, operation: shownKey, clone, line, callee, rule });
      }
    } else if (listeners.length === 0 && !silent) {
      const target = publisher.keys ? shownKey : (names[0] ?? '');
      this.cx.effects.push({ category: 'external_event', target, operation: '', clone, line, callee, rule });
    }
  }
}

function shown(text: string): string {
  return withoutUrlSecrets(printable(text));
}

function hears({ keys }: Subscriber, publisher: Publisher, key: string | undefined): boolean {
  if (keys === undefined || publisher.keys === undefined) return true;
  // A job whose name is not known may be any of its queue's. Such an event is joined to nothing, as an emitter's
  // events have little in common and joining them all would invent outcomes.
  if (key === undefined) return publisher.category === 'queue_publish' || keys.includes('*');
  if (key.includes(HOLE) && keys.some((own) => globPattern([printable(key)]).test(own))) return true;
  return keys.some((own) => own === key || (printable(own).includes('*') && globPattern([printable(own)]).test(key)));
}
