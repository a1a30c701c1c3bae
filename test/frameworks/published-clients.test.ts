import { expect, test } from 'vitest';
import { unknownMethods, type Probe } from '../support/published.ts';

const SQL = `'DELETE FROM crates'`;
const each = (types: string, call: string) => Object.fromEntries(types.split(' ').map((type) => [type, call]));

const PROBES: Record<string, Probe> = {
  pg: {
    head: `import { Client, Pool } from 'pg';`,
    calls: {
      Pool: `new Pool().METHOD(${SQL})`,
      Client: `new Client().METHOD(${SQL})`,
      PoolClient: `(await new Pool().connect()).METHOD(${SQL})`,
    },
  },
  'pg-promise': {
    head: `import pgp from 'pg-promise'; const db = pgp()('');`,
    calls: { IDatabase: `db.METHOD(${SQL})`, ITask: `db.tx((task) => task.METHOD(${SQL}))` },
  },
  postgres: {
    head: `import postgres from 'postgres'; const sql = postgres();`,
    calls: {
      Sql: `sql.METHOD(${SQL})`,
      TransactionSql: `sql.begin((tx) => tx.METHOD(${SQL}))`,
      ReservedSql: `(await sql.reserve()).METHOD(${SQL})`,
    },
  },
  mysql2: {
    head: `import mysql from 'mysql2'; const pool = mysql.createPool({});`,
    calls: {
      Connection: `mysql.createConnection({}).METHOD(${SQL})`,
      Pool: `pool.METHOD(${SQL})`,
      PoolConnection: `pool.getConnection((error, it) => it.METHOD(${SQL}))`,
      PromisePool: `pool.promise().METHOD(${SQL})`,
      PreparedStatementInfo: `(await pool.promise().prepare(${SQL})).METHOD()`,
    },
  },
  'better-sqlite3': {
    head: `import Database from 'better-sqlite3'; const db = new Database('');`,
    calls: { Database: `db.METHOD(${SQL})`, Statement: `db.prepare(${SQL}).METHOD()` },
  },
  sqlite3: {
    head: `import { Database } from 'sqlite3'; const db = new Database('');`,
    calls: { Database: `db.METHOD(${SQL})`, Statement: `db.prepare(${SQL}).METHOD()` },
  },
  'node-sqlite': {
    head: `import { DatabaseSync } from 'node:sqlite'; const db = new DatabaseSync('');`,
    calls: {
      DatabaseSync: `db.METHOD(${SQL})`,
      StatementSync: `db.prepare(${SQL}).METHOD()`,
      SQLTagStore: 'db.createTagStore().METHOD`DELETE FROM crates`',
    },
  },
  libsql: {
    head: `import { createClient } from '@libsql/client'; const db = createClient({});`,
    calls: { Client: `db.METHOD(${SQL})`, Transaction: `(await db.transaction()).METHOD(${SQL})` },
  },
  clickhouse: {
    head: `import { createClient } from '@clickhouse/client';`,
    calls: { ClickHouseClient: `createClient().METHOD({ query: ${SQL} })` },
  },
  mongodb: {
    head: `import { GridFSBucket, MongoClient } from 'mongodb'; const client = new MongoClient(''); const db = client.db();`,
    calls: {
      MongoClient: 'client.METHOD()',
      Db: `db.METHOD({ drop: 'crates' })`,
      Collection: `db.collection('crates').METHOD({})`,
      Admin: `db.admin().METHOD({ drop: 'crates' })`,
      GridFSBucket: 'new GridFSBucket(db).METHOD()',
      ClientSession: 'client.startSession().METHOD()',
    },
    harmless: `abortTransaction advanceClusterTime advanceOperationTime commitTransaction endSession equals inTransaction
      incrementTransactionNumber startTransaction toBSON withTransaction`,
  },
  ioredis: {
    head: `import Redis from 'ioredis'; const redis = new Redis();`,
    calls: { Redis: `redis.METHOD('crate')`, ChainableCommander: `redis.multi().METHOD('crate')` },
  },
  redis: {
    head: `import { createClient } from 'redis'; const redis = createClient();`,
    calls: {
      Client: `redis.METHOD('crate')`,
      ...Object.fromEntries(
        'json ft ts bf cf cms topK tDigest'.split(' ').map((it) => [it, `redis.${it}.METHOD('crate')`]),
      ),
    },
  },
  upstash: {
    head: `import { Redis } from '@upstash/redis'; const redis = Redis.fromEnv();`,
    calls: { Redis: `redis.METHOD('crate')`, json: `redis.json.METHOD('crate')` },
  },
  bullmq: {
    head: `import { FlowProducer, Queue } from 'bullmq';`,
    calls: {
      Queue: `new Queue('crates').METHOD('pack')`,
      FlowProducer: `new FlowProducer().METHOD({ name: 'pack', queueName: 'crates' })`,
    },
    harmless: `getActive getActiveCount getBackend getCompleted getCompletedCount getCountsPerPriority getDebounceJobId
      getDeduplicationJobId getDelayed getDelayedCount getDependencies getFailed getFailedCount getGlobalConcurrency
      getGlobalRateLimit getJob getJobCountByTypes getJobCounts getJobLogs getJobScheduler getJobSchedulers
      getJobSchedulersCount getJobState getJobs getMeta getMetrics getPrioritized getPrioritizedCount getQueueEvents
      getRanges getRateLimitTtl getVersion getWaiting getWaitingChildren getWaitingChildrenCount getWaitingCount getWorkers
      getWorkersCount isMaxed isPaused toKey`,
  },
  supabase: {
    head: `import { createClient } from '@supabase/supabase-js'; const client = createClient('', '');`,
    calls: {
      SupabaseClient: `client.METHOD('crates')`,
      PostgrestQueryBuilder: `client.from('crates').METHOD()`,
      PostgrestFilterBuilder: `client.from('crates').select().METHOD()`,
      StorageClient: 'client.storage.METHOD()',
      Bucket: `client.storage.from('labels').METHOD()`,
    },
    harmless: `toBase64 fetch eq neq gt gte lt lte like likeAllOf likeAnyOf ilike ilikeAllOf ilikeAnyOf regexMatch regexIMatch
      is isDistinct in notIn contains containedBy overlaps rangeGt rangeGte rangeLt rangeLte rangeAdjacent textSearch
      match not or filter select order limit range single maybeSingle maxAffected csv geojson explain rollback returns
      overrideTypes stripNulls retry abortSignal setHeader throwOnError`,
  },
  'firestore-admin': {
    head: `import { getFirestore } from 'firebase-admin/firestore'; const db = getFirestore(); const crate = db.doc('crates/1');`,
    calls: {
      Firestore: 'db.METHOD(crate)',
      CollectionReference: `db.collection('crates').METHOD()`,
      DocumentReference: 'crate.METHOD()',
      WriteBatch: 'db.batch().METHOD(crate)',
      Transaction: 'db.runTransaction((tx) => tx.METHOD(crate))',
      BulkWriter: 'db.bulkWriter().METHOD(crate)',
    },
  },
  'firestore-web': {
    head: `import * as store from 'firebase/firestore'; const db = store.getFirestore(); const crate = store.doc(db, 'crates/1');`,
    calls: {
      module: 'store.METHOD(crate)',
      WriteBatch: 'store.writeBatch(db).METHOD(crate)',
      Transaction: 'store.runTransaction(db, (tx) => tx.METHOD(crate))',
    },
  },
  dynamodb: {
    head: `import { DynamoDB } from '@aws-sdk/client-dynamodb'; import { DynamoDBDocument } from '@aws-sdk/lib-dynamodb';
      const plain = new DynamoDB({}); const documents = DynamoDBDocument.from(plain);`,
    calls: {
      DynamoDB: `plain.METHOD({ TableName: 'crates' })`,
      DynamoDBDocument: `documents.METHOD({ TableName: 'crates' })`,
    },
  },
  cloudflare: {
    head: `import type { D1Database, KVNamespace, R2Bucket } from '@cloudflare/workers-types';
      let db: D1Database; let kv: KVNamespace; let r2: R2Bucket;`,
    calls: {
      D1Database: `db.METHOD(${SQL})`,
      D1DatabaseSession: `db.withSession().METHOD(${SQL})`,
      D1PreparedStatement: `db.prepare(${SQL}).METHOD()`,
      KVNamespace: `kv.METHOD('crate')`,
      R2Bucket: `r2.METHOD('crate')`,
      R2MultipartUpload: `r2.resumeMultipartUpload('crate', '').METHOD()`,
    },
  },
  bun: {
    head: `import { file, redis, s3, sql } from 'bun'; import { Database } from 'bun:sqlite'; const db = new Database('');`,
    calls: {
      BunFile: `file('crate').METHOD()`,
      FileSink: `file('crate').writer().METHOD()`,
      ...each('SQL TransactionSQL', `sql.METHOD(${SQL})`),
      S3Client: `s3.METHOD('crate')`,
      S3File: `s3.file('crate').METHOD()`,
      RedisClient: `redis.METHOD('crate')`,
      Database: `db.METHOD(${SQL})`,
      Statement: `db.query(${SQL}).METHOD()`,
    },
    harmless: 'toJSON toString',
  },
};

test.each(Object.entries(PROBES))('the rules know every published method of %s', async (library, probe) => {
  expect(await unknownMethods(library, probe)).toEqual([]);
});

test('a method that only a wildcard covers is not known', async () => {
  const { head = '', calls = {} } = PROBES['bullmq'] ?? {};
  expect(await unknownMethods('bullmq', { head, calls })).toContain('Queue.getJobs');
});
