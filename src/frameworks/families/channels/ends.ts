// The two ends of a channel, as rows.
import type { Frame, Site } from '../../../flow/api.ts';
import type { OutcomeCategory } from '../../../model/behaviour.ts';
import type { Operand } from '../../../model/branches.ts';
import type { FileScan, Place } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import { callNumber } from '../../engine/ids.ts';
import type { Identified } from '../../engine/ids.ts';

/** The two ends must share a name or a holder. */
export interface Address {
  /** Of queues, topics or tables. */
  names: string[];
  /** The ids of what identifies a channel that has no name, such as an emitter. They are never shown. */
  holders: string[];
}

interface End {
  kind: string;
  /** Undefined meets every key. Empty means that there is a key, and that it is not known. */
  keys: string[] | undefined;
  line: number;
  rule: string;
}

interface Publishing {
  callee: string;
  category?: OutcomeCategory | undefined;
  silent?: boolean | undefined;
}

/** Where a publisher's key and payload are written, so that each can be followed on its own. */
interface Sent {
  key?: Operand | undefined;
  payload?: Operand | undefined;
  /** The variable of the options that listeners get after the payload. */
  options?: number | undefined;
}

export interface PublisherRow extends End, Address, Publishing {
  clone: number;
  sends?: (Sent & { call: number }) | undefined;
}

export interface SubscriberRow extends End, Address {
  clone: number;
  /** The frames that hear it. */
  clones: number[];
}

export const PUBLISHERS = rowKind<PublisherRow>('channels/publishers');
export const SUBSCRIBERS = rowKind<SubscriberRow>('channels/subscribers');

/** A name, or what identifies an emitter. */
export type Channel = string | Identified | Frame;

export interface NewEnd extends End, Place {
  channels: readonly Channel[];
}

export type NewPublisher = NewEnd & Publishing & { sends?: (Sent & { site: Site }) | undefined };

export function publish(file: FileScan, publisher: NewPublisher): void {
  file.emit(PUBLISHERS, publisherRow(file, publisher));
}

export type NewSubscriber = NewEnd & { frames: readonly Frame[] };

export function subscribe(file: FileScan, subscriber: NewSubscriber): void {
  file.emit(SUBSCRIBERS, subscriberRow(file, subscriber));
}

export function subscriberRow(file: FileScan, subscriber: NewSubscriber): SubscriberRow {
  return { ...endRow(file, subscriber), clones: subscriber.frames.map(({ id }) => id) };
}

export function publisherRow(file: FileScan, publisher: NewPublisher): PublisherRow {
  const { callee, category, silent, sends: sent } = publisher;
  const sends = sent && { call: callNumber(sent.site), key: sent.key, payload: sent.payload, options: sent.options };
  return { ...endRow(file, publisher), callee, category, silent, sends };
}

export function addressOf(file: FileScan, channels: readonly Channel[]): Address {
  const holders = channels.filter((channel) => typeof channel !== 'string');
  return {
    names: channels.filter((channel) => typeof channel === 'string'),
    holders: holders.map((holder) => ('cloned' in holder ? `frame ${holder.id}` : file.idOf(holder))),
  };
}

function endRow(file: FileScan, { kind, keys, frame, line, rule, channels }: NewEnd): Omit<SubscriberRow, 'clones'> {
  return { kind, keys, clone: frame.id, line, rule, ...addressOf(file, channels) };
}
