// Checked against the types of @aws-sdk/lib-dynamodb 3.1186.0, @aws-sdk/client-dynamodb 3.1189.0.
// Each request is put as the SQL that does the same, so a command can carry its operation and its table to `send`.
// Recognised: items, batches, transactions, PartiQL and changes to tables. `put` is an `UPSERT`. Backups and other
// upkeep are external calls.
// Not recognised: the table, where its name comes from the environment.
import { HOLE } from '../../flow/api.ts';
import type { EffectRule, LibraryRules, SortRule } from '../../model/rules.ts';

const table = (source: string): string => `"{${source}|=${HOLE}}"`;
const TABLE = table('arg0.TableName');
const BATCH = table('arg0.RequestItems.$keys');
/** A text has no value if a part of it has none, so the statement is there only if the request has `source`. */
const given = (source: string, sql: string): string => `${sql} -- {${source}.$keys}`;
const inTransaction = (item: string, verb: string): string =>
  given(`arg0.TransactItems.${item}`, `${verb} ${table(`arg0.TransactItems.${item}.TableName`)}`);

/** By the names of the methods, in the document client and the plain one. */
const STATEMENTS: Record<string, string[]> = {
  'put putItem startBulkPutItems': [`UPSERT INTO ${TABLE}`],
  'update updateItem': [`UPDATE ${TABLE}`],
  'delete deleteItem': [`DELETE FROM ${TABLE}`],
  'get getItem query scan searchVectors paginateQuery paginateScan': [`SELECT * FROM ${TABLE}`],
  'batchGet batchGetItem paginatedBatchGet': [`SELECT * FROM ${BATCH}`],
  'transactGet transactGetItems': [`SELECT * FROM ${table('arg0.TransactItems.Get.TableName')}`],
  'createTable updateTable deleteTable updateTimeToLive': [`ALTER TABLE ${TABLE}`],
  'restoreTableFromBackup restoreTableToPointInTime': [`CREATE TABLE ${table('arg0.TargetTableName')}`],
  importTable: [`CREATE TABLE ${table('arg0.TableCreationParameters.TableName')}`],
  executeStatement: ['{arg0.Statement|=*}'],
  batchExecuteStatement: ['{arg0.Statements.Statement|=*}'],
  executeTransaction: ['{arg0.TransactStatements.Statement|=*}'],
  'batchWrite batchWriteItem': [
    given('arg0.RequestItems.*.PutRequest', `UPSERT INTO ${BATCH}`),
    given('arg0.RequestItems.*.DeleteRequest', `DELETE FROM ${BATCH}`),
  ],
  'transactWrite transactWriteItems': [
    inTransaction('Put', 'UPSERT INTO'),
    inTransaction('Update', 'UPDATE'),
    inTransaction('Delete', 'DELETE FROM'),
  ],
};
/** These describe a table, or manage its backups, replicas and policies. */
const UPKEEP = `cancelBulkOperation,createBackup,createGlobalTable,deleteBackup,deleteResourcePolicy,describeBackup,
  describeBulkOperation,describeContinuousBackups,describeContributorInsights,describeEndpoints,describeExport,
  describeGlobalTable,describeGlobalTableSettings,describeImport,describeKinesisStreamingDestination,describeLimits,
  describeTable,describeTableReplicaAutoScaling,describeTimeToLive,disableKinesisStreamingDestination,
  enableKinesisStreamingDestination,exportTableToPointInTime,getResourcePolicy,listBackups,listBulkOperations,
  listContributorInsights,listExports,listGlobalTables,listImports,listTables,listTagsOfResource,
  paginateListBulkOperations,paginateListContributorInsights,paginateListExports,paginateListImports,
  paginateListTables,putResourcePolicy,tagResource,untagResource,updateContinuousBackups,updateContributorInsights,
  updateGlobalTable,updateGlobalTableSettings,updateKinesisStreamingDestination,updateTableReplicaAutoScaling,
  waitUntilBulkOperationCompleted,waitUntilContributorInsightsEnabled,waitUntilExportCompleted,
  waitUntilImportCompleted,waitUntilKinesisStreamingDestinationActive,waitUntilTableExists,waitUntilTableNotExists`;
const REQUESTS = Object.entries(STATEMENTS).map(([names, statements]) => ({ names: names.split(' '), statements }));
const METHODS = REQUESTS.flatMap(({ names }) => names);
const commandOf = (method: string): string => `${method.replace(/^./, (first) => first.toUpperCase())}Command`;

const commands = REQUESTS.flatMap(({ names, statements }) =>
  statements.map((name): SortRule => ({
    sort: 'command',
    path: `$package.{${names.map(commandOf).join(',')}}#`,
    name,
  })),
);
const methods = REQUESTS.flatMap(({ names, statements }): EffectRule[] => {
  const call = `$client.{${names.join(',')}}`;
  const unless = Object.fromEntries(statements.map((statement) => [statement, '']));
  return [
    ...statements.map((target): EffectRule => ({ call, category: 'sql', target })),
    { call, category: 'data_mutation', target: '{arg0.RequestItems.$keys}', operation: 'UNKNOWN', unless },
  ];
});
const request = { category: 'external_call', target: 'AWS DynamoDB' } as const;

export const dynamodb: LibraryRules = {
  name: 'dynamodb',
  sorts: [
    { sort: 'package', path: '<@aws-sdk/{lib,client}-dynamodb>' },
    {
      sort: 'client',
      path: [
        '$package.{DynamoDB,DynamoDBClient,DynamoDBDocument,DynamoDBDocumentClient}#',
        '$package.{DynamoDBDocument,DynamoDBDocumentClient}.from()',
        '<aws-sdk>.DynamoDB#',
        '<aws-sdk>.DynamoDB.DocumentClient#',
        '<aws-sdk/clients/dynamodb>#',
        '<aws-sdk/clients/dynamodb>.DocumentClient#',
      ],
      name: 'AWS DynamoDB',
    },
    ...commands,
  ],
  effects: [
    ...methods,
    { call: '$client.send', category: 'sql', target: '{arg0|=*}' },
    {
      call: '$client.send',
      category: 'sql',
      target: '*',
      when: { '{arg0}': '^(Batch|Transact)Write' },
      unless: { '{arg0}': '^(UP|DELETE)' },
    },
    {
      call: '<@aws-sdk/{lib,client}-dynamodb>.{paginateQuery,paginateScan}',
      category: 'sql',
      target: `SELECT * FROM ${table('arg1.TableName')}`,
    },
    {
      ...request,
      call: '$client.send',
      operation: '{arg0}',
      when: { '{arg0}': `^(?!(${METHODS.map(commandOf).join('|')})$)\\w+Command$` },
    },
    { ...request, call: `$client.{${UPKEEP}}`, operation: '{member}' },
    {
      call: '$client.*',
      category: 'data_mutation',
      target: '{arg0.TableName}',
      operation: 'UNKNOWN',
      unless: { '{member}': `^(send|destroy|createSet|${[...METHODS, ...UPKEEP.split(/,\s*/)].join('|')})$` },
    },
  ],
  harmless: ['$client.middlewareStack.*'],
};
