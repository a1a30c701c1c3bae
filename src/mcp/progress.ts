// Tells a client that asks for progress that its call is still being worked on, so that it need not time out.
import type { ServerContext } from '@modelcontextprotocol/server';
import type { RunOptions } from '../index.ts';

const INTERVAL_MS = 1000;

/**
 * Notifies at the first event and then by the clock, since a call that waits behind another hears no events. `progress`
 * only counts, because the protocol wants it to rise and each stage starts again from nothing.
 */
export function reportProgress(
  request: ServerContext['mcpReq'],
): Pick<RunOptions, 'onProgress'> & { stop: () => void } {
  const { _meta: { progressToken } = {} } = request;
  if (progressToken === undefined) return { stop: () => undefined };
  let progress = 0;
  let message = 'Waiting for the index';
  let isStopped = false;
  const notify = (): void => {
    if (isStopped || request.signal.aborted) return;
    const params = { progressToken, progress: ++progress, message };
    // It fails only when the client has gone.
    request.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
  const timer = setInterval(notify, INTERVAL_MS);
  return {
    onProgress(event) {
      message = event.message;
      if (progress === 0) notify();
    },
    stop() {
      isStopped = true;
      clearInterval(timer);
    },
  };
}
