// Tidies what is named by a run-time string: a URL, a path, a key, a command or a schedule.
import { HOLE } from '../../flow/api.ts';
import { harmlessTarget } from '../../model/redaction.ts';
import type { EffectRule, EntryRule } from '../../model/rules.ts';

/** One call may really write several tables or queues. For these, several values mean a helper that serves many callers. */
const ONE_TARGET = new Set<EffectRule['category']>([
  'external_call',
  'file_write',
  'cache_mutation',
  'websocket_send',
  'process_control',
  'ui_state_change',
]);
const HTTP_METHOD = /^(get|post|put|patch|delete|head|options)$/i;
const AUTHORITY = /^(?:[a-z][a-z\d+.-]*:)?\/\/(?:[^/?#]*@)?([^/?#]*)/i;

/** Shows the parts of a string that are known only at run time as `*`. */
export function printable(text: string): string {
  return text.replaceAll(HOLE, '*');
}

/** To list every caller's value would claim each of them for all callers, so the target is then left unknown. */
export function tidyTargets(category: EffectRule['category'], texts: string[]): string[] {
  if (!ONE_TARGET.has(category)) return texts;
  const targets = new Set(category === 'external_call' ? texts.map(hostOf) : texts);
  return targets.size === 1 ? [...targets].filter(saysAnything) : [];
}

/** What the rule itself spells out is no secret of the project's. */
export function shownTarget(rule: EffectRule, operation: string, target: string): string {
  return rule.target?.includes(target) ? target : harmlessTarget(rule.category, operation, printable(target));
}

/** Several methods of a request are left unknown, as several targets are. Clients spell them in either case. */
export function tidyOperations(category: EffectRule['category'], texts: string[]): string[] {
  if (category !== 'external_call') return texts;
  const operations = new Set(texts.map((text) => (HTTP_METHOD.test(text) ? text.toUpperCase() : text)));
  return operations.size === 1 ? [...operations] : [];
}

/** An unknown part prints as `*`, which in a schedule would read as "every". Such a schedule is not shown at all. */
export function tidyLabels({ category, label }: EntryRule, texts: string[]): string[] {
  const isComputed = category === 'cron_job' && texts.some((text) => text.includes(HOLE));
  return isComputed ? [label.replaceAll(/\{[^}]*\}/g, '(computed)')] : texts;
}

/** `${folder}/${name}` does not. */
function saysAnything(target: string): boolean {
  return !target.includes(HOLE) || /[\p{L}\p{N}]/u.test(target);
}

/** A URL's host, without any credentials. A relative URL has none, and is given as its path. */
function hostOf(url: string): string {
  const authority = AUTHORITY.exec(url)?.[1];
  if (authority === undefined) return url.startsWith(HOLE) ? '' : url.replace(/[?#].*/s, '');
  // In `https://example.com${path}` the unknown part is the path.
  const host = authority.endsWith(HOLE) ? authority.slice(0, -1).replace(/:$/, '') : authority;
  return host.toLowerCase();
}
