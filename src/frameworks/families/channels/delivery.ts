// Hands the joined channels to flow, which gives each message its own copies of its listeners. A copy has the effects
// that it does not skip.
import { Inputs, Memo } from '../../../flow/api.ts';
import type { CloneGraph, FlowReader, Sent, Specialised, Specialiser } from '../../../flow/api.ts';
import type { Connection } from '../../../model/behaviour.ts';
import { cached, distinct, groupBy } from '../../../model/collections.ts';
import type { Clone } from '../../../model/edges.ts';
import { withoutUrlSecrets } from '../../../model/redaction.ts';
import { EFFECTS, rowKind } from '../../engine/findings.ts';
import type { EffectRow, Join } from '../../engine/findings.ts';
import { siteAt } from '../../engine/ids.ts';
import { printable } from '../../engine/targets.ts';
import { Channels } from './channels.ts';
import { PUBLISHERS, SUBSCRIBERS } from './ends.ts';
import type { PublisherRow } from './ends.ts';

export const CONNECTIONS = rowKind<Connection>('channels/connections');

type Link = Pick<Connection, 'kind' | 'clone' | 'line' | 'listeners'>;

/** What one plan adds. */
interface Delivered {
  /** Absent if it is a frame with its own edges. */
  clone: Clone | undefined;
  frame: number;
  effects: EffectRow[];
  connections: Connection[];
}

/** A copy has its frame's `shared` links too, which are those that the graph has so far. */
export function deliver(found: Join, flow: FlowReader, graph: CloneGraph, shared: readonly Link[]): void {
  const post = (found.kept(noPost).post ??= new Post(flow));
  const linksByFrame = groupBy(shared, ({ clone }) => clone);
  for (const { clone, frame } of post.deliver(found)) {
    if (!clone) continue;
    graph.put(clone);
    const links = clone.id === frame ? undefined : linksByFrame.get(frame);
    if (links) graph.addLinks(links.map((link) => ({ ...link, clone: clone.id })));
  }
  graph.addLinks(found.rows(CONNECTIONS));
}

function noPost(): { post?: Post } {
  return {};
}

class Post {
  private readonly flow: FlowReader;
  private readonly channels: Channels;
  private readonly specialiser: Specialiser;
  private readonly effects = new Inputs<number, EffectRow[]>();
  private readonly shownTexts = new Map<string, string>();
  private memos = new Map<Specialised, Memo<Delivered>>();

  constructor(flow: FlowReader) {
    this.flow = flow;
    this.channels = new Channels(flow);
    this.specialiser = flow.specialiser(this.channels);
  }

  deliver(found: Join): Delivered[] {
    found.step(PUBLISHERS, () => this.channels.setPublishers(found.rows(PUBLISHERS)));
    found.step(SUBSCRIBERS, () => this.channels.setSubscribers(found.rows(SUBSCRIBERS)));
    return found.step(Post, () => this.emitAll(found));
  }

  private emitAll(found: Join): Delivered[] {
    const plans = this.specialiser.follow();
    if (plans.length > 0) this.effects.setAll(groupBy(found.rows(EFFECTS), ({ clone }) => clone));
    this.memos = new Map(plans.map((plan) => [plan, this.memos.get(plan) ?? new Memo(() => this.carryOut(plan))]));
    return Array.from(this.memos.values(), ({ value }) => {
      for (const effect of value.effects) found.emit(EFFECTS, effect);
      for (const connection of value.connections) found.emit(CONNECTIONS, connection);
      return value;
    });
  }

  private carryOut(plan: Specialised): Delivered {
    const { clone, frame, symbol } = plan;
    const effects = (clone === frame ? [] : (this.effects.get(frame) ?? []))
      .filter((effect) => !plan.skips(effect, siteAt(this.flow, frame, effect.call)))
      .map((effect) => ({ ...effect, clone }));
    const connections: Connection[] = [];
    for (const sent of plan.sent) {
      const publisher = this.channels.publishersIn(frame)[sent.sender] as PublisherRow;
      if (sent.listeners.length > 0) connections.push(this.connectionOf(publisher, clone, sent));
      effects.push(...this.outcomesOf(publisher, clone, sent));
    }
    const edges = plan.edges();
    const unique = connections.length > 1 ? distinct(connections, JSON.stringify) : connections;
    return { clone: edges && { id: clone, symbol, edges }, frame, effects, connections: unique };
  }

  private connectionOf({ kind, names, line, rule }: PublisherRow, clone: number, sent: Sent): Connection {
    const { key, listeners, isUnselected } = sent;
    const name = [this.shown(names[0]), this.shown(key)].filter(Boolean).join(':');
    return { kind, name, clone, line, rule, listeners, ...(isUnselected && { unselected: true }) };
  }

  /** What the sending itself amounts to. */
  private outcomesOf(publisher: PublisherRow, clone: number, { key, listeners }: Sent): EffectRow[] {
    const { names, line, rule, category, silent, callee } = publisher;
    if (category) {
      const targets = names.length > 0 ? names.map((name) => this.shown(name)) : [''];
      return targets.map((target) => ({ category, target, operation: this.shown(key), clone, line, callee, rule }));
    }
    if (listeners.length > 0 || silent) return [];
    const target = this.shown(publisher.keys ? key : names[0]);
    return [{ category: 'external_event', target, operation: '', clone, line, callee, rule }];
  }

  private shown(text = ''): string {
    return cached(this.shownTexts, text, () => withoutUrlSecrets(printable(text)));
  }
}
