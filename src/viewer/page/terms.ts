import type { Authentication, EntryCategory, Evidence, OutcomeCategory, StrangerReach } from '../../model/behaviour.ts';
import { CAUSE_ORDER, FINDING_CAUSES, type FindingCause } from '../../model/finding-causes.ts';

export const ENTRY_NAMES: Record<EntryCategory, string> = {
  http_route: 'HTTP routes',
  webhook_receiver: 'Webhooks',
  cli_command: 'Commands',
  cron_job: 'Scheduled jobs',
  message_consumer: 'Message consumers',
  websocket_handler: 'Socket handlers',
  ipc_handler: 'IPC handlers',
  database_trigger: 'Database triggers',
  public_export: 'Public exports',
  ui_event: 'UI events',
  file_watcher: 'File watchers',
  observable_source: 'Observables',
  timer: 'Timers',
  system_signal: 'Signals',
  lifecycle_hook: 'Lifecycle hooks',
};

/** For a count of them. Each takes an `s`. */
export const ENTRY_NOUNS: Record<EntryCategory, string> = {
  http_route: 'route',
  webhook_receiver: 'webhook',
  cli_command: 'command',
  cron_job: 'scheduled job',
  message_consumer: 'consumer',
  websocket_handler: 'socket handler',
  ipc_handler: 'IPC handler',
  database_trigger: 'database trigger',
  public_export: 'export',
  ui_event: 'UI event',
  file_watcher: 'file watcher',
  observable_source: 'observable',
  timer: 'timer',
  system_signal: 'signal',
  lifecycle_hook: 'lifecycle hook',
};

export const VERDICT_NAMES: Record<Authentication, { full: string; short: string }> = {
  required: { full: 'Login required', short: 'login' },
  optional: { full: 'Login optional', short: 'optional' },
  none: { full: 'No login', short: 'open' },
  unknown: { full: 'Login unknown', short: 'unknown' },
};

/** The most telling first. `unnamed` stands for a target that the code does not spell out. */
export const OUTCOME_NAMES: Record<OutcomeCategory, { heading: string; unnamed: string }> = {
  data_mutation: { heading: 'Data writes', unnamed: 'Unknown table' },
  notification: { heading: 'Notifications', unnamed: 'Notification' },
  queue_publish: { heading: 'Queues', unnamed: 'Unknown queue' },
  external_call: { heading: 'External calls', unnamed: 'Unknown host' },
  file_write: { heading: 'File writes', unnamed: 'File' },
  websocket_send: { heading: 'Socket messages', unnamed: 'Socket message' },
  external_event: { heading: 'Unheard events', unnamed: 'Event' },
  cache_mutation: { heading: 'Cache changes', unnamed: 'Cache' },
  business_log: { heading: 'Audit logs', unnamed: 'Audit log' },
  process_control: { heading: 'Process control', unnamed: 'Process' },
  ui_state_change: { heading: 'Screen changes', unnamed: 'Screen' },
  http_response: { heading: 'Responses', unnamed: 'HTTP response' },
};

export const FINDING_NAMES = Object.fromEntries(
  CAUSE_ORDER.map((cause) => [cause, FINDING_CAUSES[cause].title]),
) as Record<FindingCause, string>;

export const EVIDENCE_NAMES: Record<Evidence['kind'], string> = {
  refuses: 'Refuses at',
  passes: 'Passes at',
  unsure: 'Unsure at',
};

export const REACH_NAMES: Record<StrangerReach, string> = {
  yes: 'Open to a stranger',
  unsure: 'Perhaps open',
  no: 'Behind a check',
};

export const ENTRY_ORDER = Object.keys(ENTRY_NAMES) as EntryCategory[];
export const OUTCOME_ORDER = Object.keys(OUTCOME_NAMES) as OutcomeCategory[];
