import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';

async function unmodelled(imports: string, body: string, files: Record<string, string> = {}) {
  const { graph } = await behaviourOf({
    'app.ts': `import express from 'express'; ${imports}
      express().post('/', async (req, res) => { ${body}; res.status(201).type('json').send(req.get('host')); });`,
    ...files,
  });
  return graph.unmodelled_packages.flatMap((it) => it.calls.map(({ callee }) => `${it.package} ${callee}`)).sort();
}

test('a call on a client that no rule matches is unmodelled, and reads, writes and plumbing are not', async () => {
  const calls = await unmodelled(
    `import Redis from 'ioredis'; import fs from 'node:fs'; import { Queue } from 'bullmq';
     const redis = new Redis(); const queue = new Queue('mail');`,
    `await redis.rotate('x'); await redis.get('a'); await redis.set('a', '1'); redis.on('error', () => {});
     await redis.multi().incr('a').hget('b', 'c').exec();
     fs.readFileSync('a'); fs.lchownSync('a', 0, 0);
     await queue.reshard(); await queue.getJobs(); await queue.close()`,
  );
  expect(calls).toEqual(['bullmq queue.reshard', 'ioredis redis.rotate', 'node:fs fs.lchownSync']);
});

test('the steps of a query are not unmodelled, and an unknown method of an ORM is', async () => {
  const calls = await unmodelled(
    `import knex from 'knex'; import { PrismaClient } from '@prisma/client'; import { Model } from 'sequelize';
     const db = knex({}); const prisma = new PrismaClient(); class Crate extends Model {}`,
    `await db('crates').where({ id: 1 }).orderBy('id').update({ at: db.fn.now() }); await db.migrate.squash();
     await prisma.$transaction([prisma.crate.create({ data: {} })]); await prisma.$compact({});
     (await Crate.findOne()).changed('size'); await Crate.vacuum('old')`,
  );
  expect(calls).toEqual(['@prisma/client prisma.$compact', 'knex db.migrate.squash', 'sequelize Crate.vacuum']);
});

test("the user's rules have clients too, and may say which calls are harmless", async () => {
  const rules = [
    {
      name: 'till',
      sorts: [{ sort: 'client', path: '<@acme/till>.open()' }],
      effects: [{ call: '$client.charge', category: 'external_call' }],
      harmless: ['$client.format'],
    },
  ];
  const calls = await unmodelled(
    `import { open } from '@acme/till'; const till = open();`,
    'till.charge(); till.refund(); till.format()',
    { 'chain-map.config.json': JSON.stringify({ rules }) },
  );
  expect(calls).toEqual(['@acme/till till.refund']);
});
