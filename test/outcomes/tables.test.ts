import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';
import { openProject } from '../support/open.ts';
import { writeFiles } from '../support/project.ts';

const app = (head: string, routes: Record<string, string>) =>
  [
    `import express from 'express'; import { Pool } from 'pg'; const pool = new Pool(); const app = express();`,
    head,
    ...Object.entries(routes).map(([path, code]) => `app.post('/${path}', () => ${code});`),
  ].join('\n');

const PRISMA = `import { PrismaClient } from '@prisma/client'; const prisma = new PrismaClient();`;

test('a table is found by any of its names, whatever wrote it', async () => {
  const head = `${PRISMA}
    import { Entity, getRepository } from 'typeorm';
    import { Sequelize } from 'sequelize';
    import mongoose from 'mongoose';
    import { drizzle } from 'drizzle-orm/node-postgres';
    import { pgTableCreator } from 'drizzle-orm/pg-core';
    @Entity('wine_cellar') class Vault {}
    const Person = new Sequelize('').define('Person', {});
    const Memo = mongoose.model('Memo', new mongoose.Schema({}, { collection: 'jottings' }));
    export const casks = pgTableCreator((name) => \`shop_\${name}\`)('barrel', {});`;
  const { map } = await behaviourOf({
    'schema.prisma': `model Member {\n @@map("accounts")\n}\nmodel Account {\n @@map("ledgers")\n}\nmodel Guest {\n @@map("visitors")\n}`,
    'app.ts': app(head, {
      member: 'prisma.member.create({})',
      account: 'prisma.account.create({})',
      rawAccounts: `pool.query('delete from auth.accounts')`,
      rawVisitors: `pool.query('delete from visitors')`,
      vault: 'getRepository(Vault).clear()',
      rawCellar: `pool.query('delete from wine_cellar')`,
      person: 'Person.create({})',
      rawPeople: `pool.query('delete from "People"')`,
      memo: 'Memo.create({})',
      cask: `drizzle('').delete(casks)`,
    }),
  });
  const expected = {
    Member: 'Member accounts',
    accounts: 'Member accounts',
    'auth.accounts': 'Member accounts',
    Account: 'Account',
    ledger: 'Account',
    Guest: 'visitors',
    Vault: 'Vault wine_cellar',
    wineCellar: 'Vault wine_cellar',
    Person: 'People Person',
    people: 'People Person',
    jottings: 'Memo',
    casks: 'shop_barrel',
    barrel: 'shop_barrel',
  };
  const found: Record<string, string> = {};
  for (const target of Object.keys(expected)) {
    const { final_outcomes } = await map.outcomes.graph({ target });
    found[target] = final_outcomes
      .map((it) => it.table_or_target)
      .sort()
      .join(' ');
  }
  expect(found).toEqual(expected);
  expect((await map.graph.callers('wine_cellar')).callers).toHaveLength(2);
});

test('a diff knows a table that another library now writes, and tells it from one with a like name', async () => {
  const tree = (routes: Record<string, string>) => ({ 'app.ts': app(PRISMA, routes) });
  const map = await openProject({
    'schema.prisma': 'model Member {\n @@map("accounts")\n}',
    ...tree({ same: `pool.query('delete from accounts')`, other: `pool.query('delete from accounts')` }),
  });
  for (const args of [
    ['init', '-q'],
    ['add', 'app.ts', 'schema.prisma'],
    ['commit', '-qm', 'start'],
  ])
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd: map.root });
  writeFiles(map.root, tree({ same: 'prisma.member.deleteMany()', other: `pool.query('delete from account')` }));
  const changes = (await map.outcomes.diff()).changes.flatMap((it) =>
    'outcome' in it ? `${it.entry.label} ${it.kind} ${it.outcome.label}` : [],
  );
  expect(changes.sort()).toEqual([
    'POST /other outcome_gained DELETE account',
    'POST /other outcome_lost DELETE accounts',
  ]);
});

test('cascades are marked, go on through other tables, and end at a cycle', async () => {
  const key = (model: string, action: string) =>
    `${model} @relation(fields: [a], references: [b]${action && `, onDelete: ${action}`})`;
  const schema = `
    model Forum {
      pinned ${key('Reply', 'Cascade')}
    }
    model Topic {
      forum ${key('Forum', 'Cascade')}
    }
    model Reply {
      topic ${key('Topic', 'Cascade')}
      parent ${key('Reply?', 'Cascade')}
    }
    model Draft {
      topic ${key('Topic?', '')}
    }
    model Attachment {
      draft ${key('Draft', 'Cascade')}
      forum ${key('Forum', '')}
    }`;
  const { graph } = await behaviourOf({
    'schema.prisma': schema,
    'app.ts': app(`${PRISMA} function forgotten() { prisma.topic.delete({}); }`, { close: 'prisma.forum.delete({})' }),
  });
  const reached = graph.final_outcomes.filter(({ id }) => graph.pathways.some((it) => it.final_outcome === id));
  expect(reached.map((it) => [it.label, it.table_or_target, it.cascade_from, it.rule])).toEqual([
    ['UPDATE Draft (cascade from Topic)', 'Draft', 'Topic', 'prisma/cascade'],
    ['DELETE Forum', 'Forum', undefined, 'prisma/model'],
    ['DELETE Reply (cascade from Topic)', 'Reply', 'Topic', 'prisma/cascade'],
    ['DELETE Topic (cascade from Forum)', 'Topic', 'Forum', 'prisma/cascade'],
  ]);
  expect(graph.validation.unreachable_outcomes.map(({ label }) => label)).toEqual(['DELETE Topic']);
});
