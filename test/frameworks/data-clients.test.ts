import { test } from 'vitest';
import { expectEffects } from '../support/effects.ts';

test('MongoDB: stages, commands and GridFS', async () => {
  const head = `import { GridFSBucket, MongoClient } from 'mongodb';
    const client = new MongoClient(''); const db = client.db(); const crates = db.collection('crates');`;
  await expectEffects(head, {
    "crates.aggregate([{ $match: {} }, { $out: 'totals' }])": 'totals INSERT, read crates',
    "crates.aggregate([{ $merge: { into: { db: 'a', coll: 'totals' } } }])": 'totals UPSERT, read crates',
    'crates.aggregate([{ $out: req.body.name }])': 'INSERT, read crates',
    "crates.aggregate([{ $lookup: { from: 'lids', pipeline: [{ $unionWith: 'caps' }] } }])":
      'read caps, read crates, read lids',
    "crates.aggregate().match({}).out('totals').toArray()": 'totals INSERT, read crates',
    "db.command({ findAndModify: 'crates', update: {} })": 'crates UPDATE',
    'db.command({ dropDatabase: 1 })': 'unmodelled mongodb',
    'db.command(req.body)': 'unmodelled mongodb',
    "db.renameCollection('crates', 'boxes')": 'boxes DDL, crates DDL',
    'db.dropDatabase()': 'DDL',
    "new GridFSBucket(db, { bucketName: 'scans' }).openUploadStream('a')": 'scans.files INSERT',
  });
});

test('Redis: raw commands and scripts', async () => {
  const head = `import Redis from 'ioredis'; import { createClient } from 'redis';
    const io = new Redis(); const client = createClient();
    io.defineCommand('take', { numberOfKeys: 1, lua: "return redis.call('DECR', KEYS[1])" });`;
  await expectEffects(head, {
    "io.call('SET', 'a', 1)": 'cache_mutation a SET',
    "io.call('GET', 'a')": '',
    "client.sendCommand(['CONFIG', 'GET', 'port'])": '',
    "client.sendCommand(['JSON.SET', 'a', '$', '1'])": 'cache_mutation a JSON.SET',
    'client.sendCommand(req.body)': 'cache_mutation',
    "io.pipeline([['get', 'a'], ['incr', 'b'], ['del', 'c']]).exec()": 'cache_mutation b incr, cache_mutation c del',
    'io.multi().exec()': '',
    [`io.eval("return redis.call('del', KEYS[1])", 1, 'lock')`]: 'cache_mutation lock eval',
    [`io.eval("return redis.call('get', KEYS[1])", 1, 'lock')`]: '',
    "client.eval(req.body.lua, { keys: ['lock'] })": 'cache_mutation lock eval',
    "io.evalsha(req.body.sha, 1, 'lock')": 'cache_mutation lock evalsha',
    "io.take('tokens')": 'cache_mutation tokens take',
    "io.config('GET', 'port')": '',
    "io.xgroup('CREATE', 'a', 'b', '$')": 'cache_mutation xgroup',
    "io.sort('a', 'ALPHA')": '',
    "io.sort('a', 'STORE', 'b')": 'cache_mutation sort',
    "client.withTypeMapping({}).multi().json.set('a', '$', 1).hSet('b', {}).exec()":
      'cache_mutation a set, cache_mutation b hSet',
  });
});

test('BullMQ: flows, and the upkeep of a queue', async () => {
  const head = `import { FlowProducer, Queue } from 'bullmq'; const queue = new Queue('mail'); const flows = new FlowProducer();
    const job = (queueName, children) => ({ name: 'job', queueName, children });`;
  await expectEffects(head, {
    "flows.addBulk([{ name: 'a', queueName: 'top', children: [{ name: 'b', queueName: 'mid', children: [{ name: 'c', queueName: 'low' }] }] }])":
      'queue_publish low c, queue_publish mid b, queue_publish top a',
    'queue.obliterate()': 'cache_mutation mail obliterate',
    "(await queue.getJob('1')).remove()": 'cache_mutation mail remove',
    'queue.retryJobs()': 'queue_publish mail',
  });
});

test('services', async () => {
  const head = `import { paginateListObjectsV2, S3Client } from '@aws-sdk/client-s3'; import AWS from 'aws-sdk';
    import { AthenaClient, StartQueryExecutionCommand } from '@aws-sdk/client-athena';
    import { Resend } from 'resend'; import Stripe from 'stripe';
    const resend = new Resend(''); const stripe = new Stripe('');`;
  await expectEffects(head, {
    'resend.broadcasts.create({ send: true })': 'notification email send',
    'resend.broadcasts.create({ send: false })': 'external_call Resend create',
    "resend.broadcasts.create({ subject: 'a' })": 'external_call Resend create',
    "stripe.v2.core.accounts.persons.del('a', 'b')": 'external_call api.stripe.com del',
    'paginateListObjectsV2({ client: new S3Client({}) }, {})': 'external_call AWS S3 paginateListObjectsV2',
    'new AthenaClient({}).send(new StartQueryExecutionCommand({}))': 'external_call AWS StartQueryExecutionCommand',
    'new AWS.Glue().startJobRun({})': 'external_call AWS startJobRun',
    'new AWS.S3().putObject({})': 'external_call AWS S3 putObject',
  });
});

test('Supabase', async () => {
  const head = `import { createServerClient } from '@supabase/ssr'; const db = createServerClient('', '', {});`;
  await expectEffects(
    head,
    {
      "db.from('crates').insert({}).select().single()": 'crates INSERT',
      "db.schema('yard').from('crates').update({}).eq('id', 1)": 'crates UPDATE',
      "db.from('crates').select('*').order('id')": 'read crates',
      'db.from(req.params.table).delete()': 'DELETE',
      "db.rpc('restock')": 'shelves UPDATE',
      "db.rpc('elsewhere')": 'CALL',
      "db.rpc('elsewhere', {}, { get: true })": '',
      "db.storage.from('labels').update('a', req.body)": 'external_call Supabase Storage update',
      "db.storage.from('labels').getPublicUrl('a')": '',
      "db.auth.admin.deleteUser('a')": 'external_call Supabase Auth deleteUser',
      "Array.from('crates').delete()": '',
    },
    { 'supabase/migrations/1.sql': 'create function restock() returns void as $$ update shelves set n = 1 $$;' },
  );
});

test("Firestore's admin SDK", async () => {
  const head = `import admin from 'firebase-admin'; const db = admin.firestore(); const crates = db.collection('crates');`;
  await expectEffects(head, {
    'crates.add({})': 'crates INSERT',
    "crates.doc('a').set({})": 'crates UPSERT',
    "crates.doc('a').collection('lids').doc().create({})": 'lids INSERT',
    "crates.doc('a').collection(req.params.part).add({})": 'INSERT',
    'db.doc(`crates/${req.params.id}/lids/top`).update({})': 'lids UPDATE',
    "db.batch().delete(crates.doc('a')).set(db.doc('logs/a'), {}).commit()": 'crates DELETE, logs UPSERT',
    "db.runTransaction(async (tx) => tx.update((await tx.get(crates.doc('a'))).ref, {}))": 'crates UPDATE, read crates',
    "(await crates.where('a', '==', 1).get()).forEach((it) => it.ref.delete())": 'crates DELETE, read crates',
    'for (const it of (await crates.get()).docs) await it.ref.delete()': 'crates DELETE, read crates',
    '(await crates.get()).docs[0].data()': 'read crates',
    'admin.firestore.FieldValue.serverTimestamp()': '',
  });
});

test("Firestore's web SDK", async () => {
  const head = `import * as store from 'firebase/firestore'; import { deleteUser } from 'firebase/auth';
    const { collection, doc } = store; const db = store.getFirestore(); const crates = collection(db, 'crates');`;
  await expectEffects(head, {
    'store.addDoc(crates, { at: store.Timestamp.now() })': 'crates INSERT',
    "store.setDoc(doc(db, 'crates', req.params.id), {})": 'crates UPSERT',
    "store.updateDoc(doc(db, 'crates', 'a', 'lids', 'b'), {})": 'lids UPDATE',
    "store.deleteDoc(doc(crates, 'a'))": 'crates DELETE',
    "store.deleteDoc(doc(db, 'crates/a'))": 'crates DELETE',
    'store.writeBatch(db).set(doc(crates), {}).commit()': 'crates UPSERT',
    'store.runTransaction(db, async (tx) => tx.delete(doc(crates)))': 'crates DELETE',
    'store.getDocs(store.query(crates, store.limit(1)))': 'read crates',
    'deleteUser(req.user)': 'unmodelled firebase',
  });
});

test('DynamoDB', async () => {
  const head = `import AWS from 'aws-sdk'; import * as plain from '@aws-sdk/client-dynamodb'; import * as lib from '@aws-sdk/lib-dynamodb';
    const client = new plain.DynamoDBClient({}); const db = lib.DynamoDBDocumentClient.from(client);
    const TableName = 'yard.crates-2'; const clear = new lib.DeleteCommand({ TableName });`;
  await expectEffects(head, {
    'db.send(new lib.PutCommand({ TableName }))': 'yard.crates-2 UPSERT',
    'db.send(clear)': 'yard.crates-2 DELETE',
    'db.send(new lib.UpdateCommand({ TableName: process.env.TABLE }))': 'UPDATE',
    "client.send(new plain.GetItemCommand({ TableName: 'lids' }))": 'read lids',
    "db.send(new lib.TransactWriteCommand({ TransactItems: [{ Put: { TableName: 'a' } }, { Delete: { TableName: 'b' } }] }))":
      'a UPSERT, b DELETE',
    'db.send(new lib.BatchWriteCommand({ RequestItems: { lids: [{ DeleteRequest: { Key: {} } }] } }))': 'lids DELETE',
    'db.send(new lib.BatchWriteCommand(req.body))': 'UNKNOWN',
    [`db.send(new lib.ExecuteStatementCommand({ Statement: 'DELETE FROM "lids" WHERE id = ?' }))`]: 'lids DELETE',
    "new AWS.DynamoDB.DocumentClient().update({ TableName: 'lids' }).promise()": 'lids UPDATE',
    'new AWS.DynamoDB().batchWriteItem({ RequestItems: { lids: req.body } })': 'lids UNKNOWN',
    'client.send(new plain.ListTablesCommand({}))': 'external_call AWS DynamoDB ListTablesCommand',
  });
});

test('Bun', async () => {
  const head = `import { SQL, write } from 'bun'; import Database from 'bun:sqlite'; const db = new Database('');`;
  await expectEffects(head, {
    "Bun.write('out/a.txt', '')": 'file_write out/a.txt write',
    "write(Bun.file('b.txt'), '')": 'file_write b.txt write',
    "Bun.write(Bun.stdout, '')": '',
    "Bun.file('a.txt').delete()": 'file_write a.txt delete',
    "Bun.file('a.txt').text()": '',
    'Bun.sql`delete from crates`': 'crates DELETE',
    "new SQL('').begin((tx) => tx`insert into ${tx('lids')} ${tx(req.body)}`)": 'lids INSERT',
    "db.query('delete from crates returning *').as(Object).all()": 'crates DELETE',
    "db.transaction(() => db.run('delete from lids')).immediate()": 'lids DELETE',
    "Bun.redis.set('a', '1')": 'cache_mutation a set',
  });
});
