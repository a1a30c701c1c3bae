import type { Solver } from '../../../flow/core/solver.ts';
import type { LibraryValue } from '../../../flow/core/values.ts';
import { invokeAll, passedCall } from '../../../flow/rules/invoke.ts';
import type { LibraryRules } from '../../../model/rules.ts';
import { addTableUse, anyOf, operationsByMethod } from '../../families/tables/effects.ts';
import { CallIndex } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { Library } from '../../engine/library.ts';
import { Matcher } from '../../engine/matcher.ts';
import { parsePath } from '../../engine/paths.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { Reader } from '../../engine/sources.ts';
import { nestedUses } from './nested.ts';
import { modelNamed, readSchema } from './schema.ts';
import { tablesOf } from '../../families/tables/sql.ts';

const OPERATIONS = operationsByMethod({
  INSERT: 'create createMany createManyAndReturn',
  UPDATE: 'update updateMany updateManyAndReturn',
  UPSERT: 'upsert',
  DELETE: 'delete deleteMany',
  SELECT:
    'findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany findRaw count aggregate aggregateRaw groupBy',
});

// The client is generated into any folder that the project chooses, and is mostly not there, so these start at any import.
// They are kept from the engine, which would take every package to be covered by them.
const CLIENT: LibraryRules = {
  name: 'prisma',
  sorts: [
    {
      sort: 'client',
      path: [
        '<*>.PrismaClient#',
        '<*>.Prisma.{TransactionClient,DefaultPrismaClient}#',
        '<@prisma/client/runtime/*>.getPrismaClient()#',
        '<nestjs-prisma>.PrismaService#',
        '<nestjs-prisma>.CustomPrismaService#.client',
        '$client.$transaction@0',
        '$client.{$extends,$primary,$replica}()',
      ],
    },
    { sort: 'model', path: '$client.*', name: '{member}' },
    { sort: 'sql', path: ['<*>.Prisma.{sql,raw}()', '<@prisma/client/runtime/*>.{sqltag,raw}()'], name: '{arg0}' },
  ],
};

const GENERATED = '<@prisma/client>.PrismaClient#';
const QUERIES = [parsePath('prisma', `$model.${anyOf(OPERATIONS.keys())}`)];
const RAW = [parsePath('prisma', '$client.{$queryRaw,$queryRawUnsafe,$executeRaw,$executeRawUnsafe}')];

export const prisma: Library = {
  name: 'prisma',
  packages: ['@prisma/*', '.prisma*', 'prisma', 'nestjs-prisma'],
  always: true,
  clients: [`${GENERATED}.*`, `${GENERATED}.*.*`],
  harmless: [`${GENERATED}.{$extends,$use,$primary,$replica}`],
  prepare,
  recognise,
};

function prepare(s: Solver, feedback: Feedback): void {
  feedback.onCall('prisma', ['<*>.PrismaClient#.$transaction'], ({ site, args, result }) =>
    invokeAll(s, args.cells[0], passedCall(site, [], result)),
  );
}

function recognise(cx: Recognition): void {
  if (![...cx.solver.packages.values()].some(isPrisma)) return;
  const matcher = new Matcher([CLIENT]);
  const index = new CallIndex(cx.solver, matcher);
  const read = new Reader(cx.solver, matcher);
  const schema = readSchema(cx.project.documents);
  for (const match of index.find(QUERIES)) {
    const operation = OPERATIONS.get(match.member ?? '') ?? 'SELECT';
    const args = read.values(match, 'arg0');
    for (const table of read.texts(match, '{name}').map((property) => modelNamed(schema, property))) {
      addTableUse(cx, match.call, { table, operation }, 'prisma/model');
      for (const use of nestedUses(schema, table, args)) addTableUse(cx, match.call, use, 'prisma/nested');
    }
  }
  for (const match of index.find(RAW)) {
    for (const use of read.texts(match, '{arg0}').flatMap(tablesOf)) addTableUse(cx, match.call, use, 'prisma/raw');
  }
}

function isPrisma({ package: name, members }: LibraryValue): boolean {
  return name.includes('prisma') || ['PrismaClient', 'Prisma'].some((member) => members?.has(member));
}
