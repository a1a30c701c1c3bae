// `env.FILES.put(…)` may write to KV or to R2. Wrangler's config says which, or else a type that has a field of that name.
import { withoutUrlSecrets } from '../../../model/redaction.ts';
import type { Match } from '../../engine/calls.ts';
import { effectRow } from '../../engine/file-scan.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { EFFECTS, rowKind } from '../../engine/findings.ts';
import type { EffectRow, Join } from '../../engine/findings.ts';
import { listOf } from '../../engine/paths.ts';
import { tidyOperations, tidyTargets } from '../../engine/targets.ts';
import { publish } from '../../families/channels/ends.ts';
import { QUEUE } from './handlers.ts';
import { KINDS, typedFields } from './types.ts';
import { bindingAt, configuredBindings, workersOf } from './wrangler.ts';
import type { Binding } from './wrangler.ts';

export const KV_WRITE = { category: 'cache_mutation' } as const;
export const R2_REQUEST = { category: 'external_call', target: 'Cloudflare R2' } as const;
export const R2_METHODS = 'put,delete,get,head,list,createMultipartUpload';

const DECLARED = rowKind<Binding>('cloudflare/declared');
const CALLS = rowKind<{ name: string; file: string; effect: EffectRow }>('cloudflare/calls');

export function scanBindings(file: FileScan): void {
  for (const match of file.calls('cloudflare', `$binding.{${R2_METHODS}}`)) {
    addCall(file, match, match.subject?.hit.member ?? '');
  }
  for (const match of file.calls('cloudflare', ['$binding.{send,sendBatch}', '$queue.{send,sendBatch}']))
    addSend(file, match);
  // A Pages project often has neither. Only KV has this method.
  for (const { subject } of file.calls('cloudflare', '$binding.getWithMetadata'))
    file.emit(DECLARED, { name: subject?.hit.member ?? '', kind: 'kv', folder: '' });
  // In the older service worker format, a binding is a global.
  for (const { name } of file.derived(configuredBindings)) {
    for (const match of file.calls('cloudflare', `<global>.${name}.{${R2_METHODS}}`)) addCall(file, match, name);
  }
  const { frame } = file.module;
  for (const { name, type } of typedFields(frame)) {
    for (const value of file.flow.variable(frame, type)) {
      const kind = value.kind === 'library' && value.path.kind === 'member' ? KINDS.get(value.path.name) : undefined;
      if (kind) file.emit(DECLARED, { name, kind, folder: '' });
    }
  }
}

function addSend(file: FileScan, match: Match): void {
  const { frame, line, call, subject } = match;
  const name = subject?.sort === 'cloudflare:binding' ? subject.hit.member : undefined;
  const binding = bindingAt(file.derived(configuredBindings), name, file.path);
  const at = { callee: call.site.fact.text, rule: 'cloudflare/queue' };
  if (binding?.kind === 'queue' || name === undefined) {
    const channels = listOf(binding?.target);
    publish(file, { ...at, frame, line, kind: QUEUE, channels, keys: undefined, category: 'queue_publish' });
  } else if (binding?.kind !== 'service') {
    // It may be mail, a pipeline, or a queue of a config that is not here.
    file.addEffect(match, { ...at, category: 'external_call', target: 'Cloudflare', operation: 'send' });
  }
}

function addCall(file: FileScan, match: Match, name: string): void {
  const [key = ''] = tidyTargets(KV_WRITE.category, file.read.texts(match, '{arg0}'));
  const [target, operation, callee] = [withoutUrlSecrets(key), match.member ?? '', match.call.site.fact.text];
  const effect = effectRow(match, { ...KV_WRITE, target, operation, callee, rule: 'cloudflare/binding' });
  file.emit(CALLS, { name, file: file.path, effect });
}

export function joinBindings(found: Join): void {
  for (const { config, problem } of found.derived(workersOf))
    if (problem !== undefined) found.warn(`${config} cannot be read, so its worker is not followed: ${problem}`);
  const bindings = [...found.derived(configuredBindings), ...found.rows(DECLARED)];
  bindings.sort((a, b) => b.folder.length - a.folder.length);
  for (const { name, file, effect } of found.rows(CALLS)) {
    const kind = bindings.find((it) => it.name === name && file.startsWith(it.folder))?.kind;
    const [operation = ''] = tidyOperations(R2_REQUEST.category, [effect.operation]);
    const request = { ...effect, ...R2_REQUEST, operation };
    if (kind === 'r2') found.emit(EFFECTS, request);
    else if (kind !== 'service' && /^(put|delete)$/.test(effect.operation))
      found.emit(EFFECTS, kind ? effect : { ...request, target: 'Cloudflare' });
  }
}
