// The messages that one task gets at one time. They are done in the order of their senders' ranks.
import { addTo, groupBy } from '../../model/collections.ts';
import { isEqual } from './reading.ts';

/** A function and its two arguments for each job, in one flat list, since there are millions. */
export type Jobs = unknown[];

export interface Message {
  job: unknown;
  target: unknown;
  given: unknown;
}

interface Sender {
  readonly rank: number;
}

export type IsIdle = (message: Message, earlier: Message[], isNew: boolean) => boolean;

export class Inbox {
  readonly bySender = new Map<Sender, Jobs>();

  get batches(): Jobs[] {
    return [...this.bySender].sort(([a], [b]) => a.rank - b.rank).map(([, jobs]) => jobs);
  }

  /** Whether `jobs` would do all that those from the same sender did, and no more. */
  hasSameEffect(from: Sender, jobs: Jobs, isIdle: IsIdle): boolean {
    const old = this.bySender.get(from) ?? [];
    if (isEqual(old, jobs)) return true;
    const [before, after] = [messagesIn(old), messagesIn(jobs)];
    const earlier = new Map([...before, ...after].map(({ target }): [unknown, Message[]] => [target, []]));
    for (const [sender, batch] of this.bySender) {
      if (sender.rank < from.rank)
        for (const it of messagesIn(batch)) if (earlier.has(it.target)) addTo(earlier, it.target, it);
    }
    const known = groupBy(before, ({ target }) => target);
    const effective = (messages: Message[]): Message[] =>
      messages.filter((it) => {
        const alike = earlier.get(it.target)?.filter(({ job }) => job === it.job) ?? [];
        const isNew = !known.get(it.target)?.some(({ job }) => job === it.job);
        return !isIdle(it, alike, isNew);
      });
    return isEqual(effective(before), effective(after));
  }
}

function messagesIn(jobs: Jobs): Message[] {
  const messages: Message[] = [];
  for (let index = 0; index < jobs.length; index += 3)
    messages.push({ job: jobs[index], target: jobs[index + 1], given: jobs[index + 2] });
  return messages;
}

export function run(context: unknown, jobs: Jobs): void {
  for (let index = 0; index < jobs.length; index += 3)
    (jobs[index] as (context: unknown, a: unknown, b: unknown) => void)(context, jobs[index + 1], jobs[index + 2]);
}
