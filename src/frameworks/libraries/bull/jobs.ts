// Bull's `add` and `process` take a job's name first, or leave it out.
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { addPublisher, addSubscriber } from '../../families/channels/rows.ts';

/** A job without a name goes only to the processor without one. */
export const UNNAMED_JOB = '';

const QUEUE = { call: [], kind: 'queue', channel: '{name}' };

export function addBullJobs(file: FileScan): void {
  for (const match of file.calls('bull', '$queue.add')) {
    const isNamed = startsWithName(file, match) || match.call.args.cells.length > 2;
    const job = isNamed ? { key: '{arg0}', payload: 'arg1' } : { key: UNNAMED_JOB, payload: 'arg0' };
    addPublisher(file, { ...QUEUE, ...job, category: 'queue_publish' }, match, 'bull/add');
  }
  for (const match of file.calls('bull', '$queue.process')) {
    const key = startsWithName(file, match) || match.call.args.cells.length > 2 ? '{arg0}' : UNNAMED_JOB;
    addSubscriber(file, { ...QUEUE, key, handlers: 'arg-1', category: 'message_consumer' }, match, 'bull/process');
  }
}

/** A concurrency that is read from the environment may have a string of digits as its default. */
function startsWithName(file: FileScan, match: Match): boolean {
  const values = match.call.args.cells.length > 1 ? file.read.values(match, 'arg0') : [];
  return values.some((value) => value.kind === 'string' && /\D/.test(value.text));
}
