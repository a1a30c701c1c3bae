// `env.FILES.put(…)` may write to KV or to R2. Wrangler's config says which, or else a type that has a field of that name.
import { posix } from 'node:path';
import { libraryExport } from '../../../flow/api.ts';
import { Op } from '../../../model/flow-facts.ts';
import type { ProjectInfo } from '../../../model/rules.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { effectRow } from '../../engine/file-scan.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { EFFECTS, rowKind } from '../../engine/findings.ts';
import type { EffectRow, Join } from '../../engine/findings.ts';
import { tidyOperations, tidyTargets } from '../../engine/targets.ts';
import { withoutUrlSecrets } from '../../../model/redaction.ts';

export const KV_WRITE = { category: 'cache_mutation' } as const;
export const R2_REQUEST = { category: 'external_call', target: 'Cloudflare R2' } as const;
export const R2_METHODS = 'put,delete,get,head,list,createMultipartUpload';

interface Binding {
  name: string;
  kind: string;
  /** It holds for the files under this. */
  folder: string;
}

const DECLARED = rowKind<Binding>('cloudflare/declared');
const CALLS = rowKind<{ name: string; file: string; effect: EffectRow }>('cloudflare/calls');
const KINDS: Record<string, string> = { kv_namespaces: 'kv', r2_buckets: 'r2', KVNamespace: 'kv', R2Bucket: 'r2' };
/** In TOML and in JSON alike: the name of a list or a section, or that of a binding in it. */
const SETTING = /(\w+)["']?\s*(?:\]|[=:]\s*[[{])|\bbinding["']?\s*[=:]\s*["']([^"']+)/g;
const HANDLERS = ['fetch', 'scheduled', 'queue', 'email'];

function configsOf({ documents }: ProjectInfo): { folder: string; text: string }[] {
  return [...documents]
    .filter(([path]) => posix.basename(path).startsWith('wrangler.') && !path.endsWith('.sql'))
    .map(([path, text]) => ({ folder: path.replace(/[^/]*$/, ''), text: text.replaceAll(/^\s*(?:#|\/\/).*/gm, '') }));
}

/** The runtime hands `env` to the handlers of the module that the config names as `main`. */
export function giveEnvironment({ flow, project }: Feedback): void {
  for (const { folder, text } of configsOf(project)) {
    const main = /\bmain["']?\s*[=:]\s*["']([^"']+)/.exec(text)?.[1];
    if (main === undefined) continue;
    const env = flow.constant(libraryExport('cloudflare:workers', 'env'));
    flow.whenSettled(() => {
      const exports = flow.read.module(posix.join(folder, main))?.exports;
      for (const name of exports ? HANDLERS : []) {
        flow.watch(flow.option(exports && flow.field(exports, 'default'), name), (handler) => {
          if (handler.kind === 'closure') flow.supply(handler, 1, env);
        });
      }
    });
  }
}

export function scanBindings(file: FileScan): void {
  for (const match of file.calls('cloudflare', `$binding.{${R2_METHODS}}`)) {
    const [key = ''] = tidyTargets(KV_WRITE.category, file.read.texts(match, '{arg0}'));
    const [target, operation, callee] = [withoutUrlSecrets(key), match.member ?? '', match.call.site.fact.text];
    const effect = effectRow(match, { ...KV_WRITE, target, operation, callee, rule: 'cloudflare/binding' });
    file.emit(CALLS, { name: match.subject?.hit.member ?? '', file: file.path, effect });
  }
  const { frame } = file.module;
  for (const fact of frame.fn.facts.facts) {
    if (fact[0] !== Op.Type) continue;
    const [, , , , names, types] = fact;
    for (const [index, name] of names.entries()) {
      for (const value of file.flow.variable(frame, types[index])) {
        const kind = value.kind === 'library' && value.path.kind === 'member' ? KINDS[value.path.name] : undefined;
        if (typeof kind === 'string') file.emit(DECLARED, { name, kind, folder: '' });
      }
    }
  }
}

export function joinBindings(found: Join): void {
  const bindings = [...configsOf(found.project).flatMap(configured), ...found.rows(DECLARED)];
  bindings.sort((a, b) => b.folder.length - a.folder.length);
  for (const { name, file, effect } of found.rows(CALLS)) {
    const kind = bindings.find((it) => it.name === name && file.startsWith(it.folder))?.kind;
    const isWrite = /^(put|delete)$/.test(effect.operation);
    const [operation = ''] = tidyOperations(R2_REQUEST.category, [effect.operation]);
    const request = { ...effect, ...R2_REQUEST, operation };
    if (kind === 'r2') found.emit(EFFECTS, request);
    else if (isWrite) found.emit(EFFECTS, kind === 'kv' ? effect : { ...request, target: 'Cloudflare' });
  }
}

function configured({ folder, text }: { folder: string; text: string }): Binding[] {
  let kind: string | undefined;
  return [...text.matchAll(SETTING)].flatMap(([, list, name]) => {
    if (list !== undefined) kind = KINDS[list];
    return name !== undefined && kind !== undefined ? { name, kind, folder } : [];
  });
}
