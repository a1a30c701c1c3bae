// What Wrangler's config says about a worker. https://developers.cloudflare.com/workers/wrangler/configuration/
import { posix } from 'node:path';
import { withoutExtension } from '../../../model/extensions.ts';
import { dataOf, itemsOf, parseDocument, textOf } from '../../engine/documents.ts';
import type { Data } from '../../engine/documents.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Project } from '../../engine/findings.ts';

export interface Binding {
  name: string;
  kind: 'kv' | 'r2' | 'queue' | 'object' | 'workflow' | 'service';
  /** It holds for the files under this. */
  folder: string;
  /** The queue, or the exported class. */
  target?: string | undefined;
  /** The worker that has the class, if that is another. */
  worker?: string | undefined;
}

export interface Worker {
  config: string;
  name: string | undefined;
  /** The indexed file that it starts from. */
  main: string | undefined;
  crons: string[];
  /** The queues that it consumes. */
  queues: string[];
  bindings: Binding[];
  /** Why the config could not be read. */
  problem?: string;
}

/** Where each kind is listed, and the fields that name its target and the worker that has it. */
const LISTS: [kind: Binding['kind'], path: string, target?: string, worker?: string][] = [
  ['kv', 'kv_namespaces'],
  ['r2', 'r2_buckets'],
  ['queue', 'queues.producers', 'queue'],
  ['object', 'durable_objects.bindings', 'class_name', 'script_name'],
  ['workflow', 'workflows', 'class_name', 'script_name'],
  ['service', 'services', 'entrypoint', 'service'],
];

export function workersOf({ documents, paths }: Pick<Project, 'documents' | 'paths'>): Worker[] {
  return [...documents.keys()]
    .filter((path) => posix.basename(path).startsWith('wrangler.') && !path.endsWith('.sql'))
    .map((config) => {
      try {
        return workerOf(config, dataOf(parseDocument(config, documents.get(config) ?? '')), paths);
      } catch (error) {
        return { ...workerOf(config, {}, paths), problem: (error as Error).message.split('\n')[0] ?? '' };
      }
    });
}

export function isWorker(file: FileScan): boolean {
  return file.derived(workersOf).some(({ main }) => main === file.path);
}

export function configuredBindings(project: Project): Binding[] {
  return workersOf(project).flatMap(({ bindings }) => bindings);
}

/** The nearest config above the file decides. Shared code outside them all may run in any worker. */
export function bindingAt(bindings: Binding[], name: string | undefined, file: string): Binding | undefined {
  const named = bindings.filter((it) => it.name === name).toSorted((a, b) => b.folder.length - a.folder.length);
  return named.find(({ folder }) => file.startsWith(folder)) ?? (named.length === 1 ? named[0] : undefined);
}

function workerOf(config: string, settings: Data, paths: readonly string[]): Worker {
  const folder = config.replace(/[^/]*$/, '');
  const environments = [settings, ...Object.values(dataOf(settings['env']))];
  const listed = (path: string): unknown[] =>
    environments.flatMap((start) => itemsOf(path.split('.').reduce((value, name) => dataOf(value)[name], start)));
  const texts = (values: unknown[]): string[] => [...new Set(values.flatMap((value) => textOf(value) ?? []))];
  const bindings = LISTS.flatMap(([kind, path, target = '', worker = '']) =>
    listed(path)
      .map(dataOf)
      .map((it) => {
        const name = textOf(it['binding'] ?? it['name']) ?? '';
        return { name, kind, folder, target: textOf(it[target]), worker: textOf(it[worker]) };
      }),
  );
  const [main] = texts(listed('main')).map((written) => withoutExtension(posix.join(folder, written)));
  const source = main?.replace(/(^|\/)(?:dist|build)\//, '$1src/');
  return {
    config,
    name: textOf(settings['name']),
    main: main && [main, source].map((it) => paths.find((path) => withoutExtension(path) === it)).find(Boolean),
    crons: texts(listed('triggers.crons')),
    queues: texts(listed('queues.consumers').map((it) => dataOf(it)['queue'])),
    bindings,
  };
}
