// Checked against the types of @prisma/client 7.10.1.
// Recognised: model queries, nested writes, `include`, implicit join tables, transactions, extensions, middleware, raw
// and typed SQL. No generated client is needed.
// Not recognised: the conditions of a `$use` middleware.
import type { QueryRule, TableOperation } from '../../../model/table-rules.ts';
import { memberName } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { addUse, anyOf, nestedSources } from '../../families/tables/effects.ts';
import type { Orm } from '../../families/tables/orm.ts';
import { tablesOf } from '../../families/tables/sql.ts';
import { UNREADABLE } from '../../families/tables/sql/tokens.ts';
import { isClient, onClients } from './clients.ts';
import { followExtensions, scanExtensions } from './extensions.ts';
import { nestedWrites } from './nested.ts';
import { declareModels, modelNamed, readSchema } from './schema.ts';

const WRITES = 'create createMany createManyAndReturn update updateMany updateManyAndReturn upsert';
const INCLUDED = ['include', 'select'].flatMap((first) =>
  ['include', 'select'].flatMap((next) => nestedSources(`arg0.${first}`, `.*.${next}`, ['.$keys'])),
);

/** A model that is chosen at run time leaves the client itself as what the method is called on. */
function methods(names: string, operation: TableOperation): QueryRule {
  const call = [...onClients(`*.${anyOf(names)}`), ...onClients(anyOf(names))];
  return { id: 'model', call, operation, include: INCLUDED, events: ['{member}'] };
}

const READ_COMMANDS = '^(find|aggregate|count|distinct|ping|list\\w+|\\w+Stats|explain)$';
const COMMANDS = {
  insert: 'INSERT',
  update: 'UPDATE',
  findAndModify: 'UPDATE',
  delete: 'DELETE',
  drop: 'DDL',
  createIndexes: 'DDL',
} as const;
const command = (rule: Omit<QueryRule, 'call'>): QueryRule => ({
  id: 'raw',
  call: onClients('$runCommandRaw'),
  ...rule,
});

const GENERATED = '<@prisma/client>.PrismaClient#';

export const prisma: Orm = {
  name: 'prisma',
  packages: ['@prisma/*', '.prisma*', 'prisma', 'nestjs-prisma'],
  always: true,
  clients: [`${GENERATED}.*`, `${GENERATED}.*.*`],
  harmless: [`${GENERATED}.{$extends,$primary,$replica}`],
  queries: [
    methods('create createMany createManyAndReturn', 'INSERT'),
    methods('update updateMany updateManyAndReturn', 'UPDATE'),
    methods('upsert', 'UPSERT'),
    methods('delete deleteMany', 'DELETE'),
    methods(
      'findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany findRaw count aggregate aggregateRaw groupBy',
      'SELECT',
    ),
    {
      id: 'raw',
      call: onClients(
        '{$queryRaw,$queryRawUnsafe,$queryRawInternal,$executeRaw,$executeRawUnsafe,$executeRawInternal}',
      ),
      sql: 'arg0',
    },
    ...Object.entries(COMMANDS).map(([name, operation]) =>
      command({ when: { '{arg0.$keys}': `^${name}$` }, table: `{arg0.${name}}`, operation }),
    ),
    command({
      when: { '{arg0.$keys}': READ_COMMANDS },
      table: '{arg0.find|arg0.aggregate|arg0.count|arg0.distinct}',
      operation: 'SELECT',
    }),
    command({
      unless: { '{arg0.$keys}': `${READ_COMMANDS}|^(${Object.keys(COMMANDS).join('|')})$` },
      operation: 'UPSERT',
    }),
  ],
  hooks: [{ call: onClients('$use'), handlers: 'arg0' }],
  entities: (file, match, found) =>
    match.member === '$runCommandRaw' ? found : modelsAt(file, match).map((name) => ({ name })),
  declare(feedback) {
    const { flow } = feedback;
    feedback.onCall('prisma', onClients('$transaction'), ({ site, args, result }) =>
      flow.callWith(site, args.cells[0], [], { result }),
    );
    followExtensions(feedback);
  },
  scanMore(file) {
    if (file.placed.byName.has('$extends')) scanExtensions(file);
    if (file.placed.byName.has('$queryRawTyped')) scanTypedSql(file);
    if (!WRITES.split(' ').some((name) => file.placed.byName.has(name))) return;
    for (const match of file.calls('prisma', onClients(`*.${anyOf(WRITES)}`))) {
      for (const model of modelsAt(file, match)) {
        const uses = nestedWrites(file.flow, file.derived(readSchema), model, file.read.values(match, 'arg0'));
        for (const use of uses) addUse(file, match.call, { ...use, rule: 'prisma/nested' });
      }
    }
  },
  join: declareModels,
};

/** The client has each model as a property. */
function modelsAt(file: FileScan, { call, member }: Match): string[] {
  const owners = file.flow
    .callees(call)
    .flatMap(({ path }) => (path.kind === 'member' && path.name === member ? path.of : []));
  const properties = owners.flatMap(({ path }) =>
    path.kind === 'member' && isClient(file.matcher, path.of) ? path.name : [],
  );
  return properties.map((property) => modelNamed(file.derived(readSchema), property));
}

/** Each file in the folder `sql` beside the schema is a function of the generated client. */
function scanTypedSql(file: FileScan): void {
  for (const match of file.calls('prisma', onClients('$queryRawTyped'))) {
    const makers = file.read
      .values(match, 'arg0')
      .flatMap((it) => (it.kind === 'library' && it.path.kind === 'result' ? it.path.call : []));
    const names = makers.flatMap((call) => file.flow.callees(call)).map(memberName);
    const texts = [...file.project.documents].filter(([path]) =>
      names.some((name) => `/${path}`.endsWith(`/sql/${name}.sql`)),
    );
    const uses = texts.length > 0 ? texts.flatMap(([, sql]) => tablesOf(sql)) : tablesOf(UNREADABLE);
    for (const use of uses) addUse(file, match.call, { ...use, rule: 'prisma/raw' });
  }
}
