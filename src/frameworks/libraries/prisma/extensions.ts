// What `$extends` adds to a client: methods of its own and of its models, and functions that wrap its queries.
import type { Cell, Holder, LibraryValue, SharedList } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { listen } from '../../families/tables/hooks.ts';
import { isClient, onClients } from './clients.ts';
import { modelNamed, readSchema } from './schema.ts';

interface Method {
  /** The model that it is added to. */
  owner: string;
  holder: Holder;
}

/** Stands for the client where a model's property would be. */
const CLIENT = '';

export function followExtensions(feedback: Feedback): void {
  const { flow } = feedback;
  const methods = (name: string): SharedList<Method> => flow.shared(followExtensions, name);
  const isOwner = (owner: string, on: LibraryValue): boolean =>
    owner === CLIENT
      ? isClient(feedback, on)
      : on.path.kind === 'member' && [on.path.name, '$allModels'].includes(owner) && isClient(feedback, on.path.of);
  // Nothing tells a call of an added method from any other until the extension is known, and either may come first.
  flow.onLibraryCall(({ site, args, result }, { path, source }, record) => {
    if (path.kind !== 'member' || source === 'host') return;
    methods(path.name).watch(({ owner, holder }) => {
      if (!isOwner(owner, path.of)) return;
      flow.markFollowed(record);
      flow.callWith(site, flow.field(holder, path.name), args.cells, { result, receiver: path.of });
    });
  });
  const addMethods = (owner: string, cell: Cell): void =>
    flow.watchHolders(cell, (holder) => {
      for (const name of flow.read.fieldNames(holder)) methods(name).add({ owner, holder });
    });
  feedback.onCall('prisma', onClients('$extends'), ({ args: { cells } }) => {
    addMethods(CLIENT, flow.option(cells[0], 'client'));
    flow.watchHolders(flow.option(cells[0], 'model'), (models) => {
      for (const model of flow.read.fieldNames(models)) addMethods(model, flow.field(models, model));
    });
  });
  feedback.onCall('prisma', '<*>.Prisma.{defineExtension,getExtensionContext}', ({ args, result }) =>
    flow.connect(args.cells[0], result),
  );
}

export function scanExtensions(file: FileScan): void {
  const { flow } = file;
  for (const match of file.calls('prisma', onClients('$extends'))) {
    const subscribe = (source: string, entities?: string[], method = '$allOperations'): void => {
      const keys = method === '$allOperations' ? undefined : [method];
      for (const { frames } of file.handlers(match, source)) listen(file, 'prisma', { entities, keys }, frames);
    };
    file.handlers(match, 'arg0.client.*');
    subscribe('arg0.query.$allOperations');
    for (const model of file.read.texts(match, '{arg0.query.$keys}')) {
      const entities = model === '$allModels' ? undefined : [modelNamed(file.derived(readSchema), model)];
      for (const method of flow.texts(file.read.values(match, `arg0.query.${model}.$keys`)))
        subscribe(`arg0.query.${model}.${method}`, entities, method);
    }
  }
}
