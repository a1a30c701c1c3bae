import type { Evidence, OutcomeCategory } from './behaviour.ts';

/** In the order in which people ask about them. */
export const OUTCOME_HEADINGS: Record<OutcomeCategory, string> = {
  data_mutation: 'Writes',
  notification: 'Notifies',
  queue_publish: 'Queues',
  external_call: 'Calls out',
  file_write: 'Writes files',
  websocket_send: 'Sends on sockets',
  external_event: 'Emits, and nothing in the project hears',
  cache_mutation: 'Changes caches',
  business_log: 'Logs for audit',
  process_control: 'Controls processes',
  ui_state_change: 'Changes the screen',
  http_response: 'Responds',
};

export const EVIDENCE_HEADINGS: Record<Evidence['kind'], string> = {
  refuses: 'Refuses at',
  passes: 'Passes at',
  unsure: 'Unsure at',
};

export const OUTCOME_ORDER = Object.keys(OUTCOME_HEADINGS) as OutcomeCategory[];
