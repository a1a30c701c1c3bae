import { expect, test } from 'vitest';
import { tablesByCase } from '../support/tables.ts';

test('Knex', async () => {
  const head = `
    import knex, { Knex } from 'knex';
    import { everyone } from './people';
    const db = knex({});
    const users = () => db('users');
    const clear = (trx: Knex.Transaction) => trx('carts').truncate();`;
  const tables = {
    "db('users as u').join('public.teams', 'a', 'b').where({})": 'read teams, read users',
    "db.select('*').from({ o: 'orders' })": 'read orders',
    "db('orders').where({}).del()": 'DELETE orders',
    "db.insert({}).into('orders')": 'INSERT orders',
    "db('orders').insert({}).onConflict('id').merge()": 'UPSERT orders',
    "const query = db('orders'); query.where({}); await query.update({})": 'UPDATE orders',
    "db.whereIn('id', []).from('orders').del()": 'DELETE orders',
    "db('orders').using('users').del()": 'DELETE orders, read users',
    'users().first()': 'read users',
    "users().increment('n')": 'UPDATE users',
    "db.transaction((trx) => trx('stock').decrement('n'))": 'UPDATE stock',
    'clear(req.nothing)': 'DELETE carts',
    'db(req.table).del()': 'DELETE',
    "db.raw('update a set x = ?', [1])": 'UPDATE a',
    "db.schema.dropTable('a')": 'DDL a',
    "db.transacting(req.trx).insert({}).into('orders')": 'INSERT orders',
    "db.returning('id').update({}).table('orders')": 'UPDATE orders',
    "db.withUserParams({})('orders').del()": 'DELETE orders',
    "db('orders').modify((query) => query.del())": 'DELETE orders',
    "db('orders').modify((query) => query.where({}))": 'read orders',
    "db.with('moved', (query) => query.from('carts').del()).select().from('moved')": 'DELETE carts',
    "db('orders').whereIn('id', (query) => query.select().from('carts')).del()": 'DELETE orders, read carts',
    "db.truncate('orders')": 'DELETE orders',
    "db.schema.dropSchema('old')": 'DDL',
    'everyone().update({})': 'UPDATE people',
    "new Map().delete('users')": '',
  };
  const files = { 'people.ts': `import knex from 'knex'; export const everyone = () => knex({})('people').where({});` };
  expect(await tablesByCase(head, Object.keys(tables), files)).toEqual({ tables, triggers: [] });
});

test('Kysely', async () => {
  const head = `
    import { CompiledQuery, Kysely, sql } from 'kysely';
    class Database extends Kysely<unknown> {}
    const db = new Database({});`;
  const tables = {
    "db.selectFrom('users as u').innerJoin('teams', 'a', 'b').execute()": 'read teams, read users',
    "db.insertInto('users').onConflict((on) => on.doNothing()).execute()": 'INSERT users',
    "db.insertInto('users').onConflict((on) => on.column('id').doUpdateSet({})).execute()": 'UPSERT users',
    "db.transaction().execute((trx) => trx.updateTable('users').execute())": 'UPDATE users',
    "db.with('gone', (q) => q.deleteFrom('carts')).selectFrom('gone').execute()": 'DELETE carts',
    'sql`delete from jobs where id = ${1}`.execute(db)': 'DELETE jobs',
    "sql`delete from ${sql.table('jobs')}`.execute(db)": 'DELETE jobs',
    "db.executeQuery(CompiledQuery.raw('update jobs set a = 1'))": 'UPDATE jobs',
    'db.executeQuery(sql`update jobs set a = 1`.compile(db))': 'UPDATE jobs',
    "db.executeQuery(db.deleteFrom('jobs').compile())": 'DELETE jobs',
    "(await (await db.startTransaction().execute()).savepoint('a').execute()).updateTable('jobs')": 'UPDATE jobs',
    "db.schema.withSchema('old').alterTable('jobs')": 'DDL jobs',
  };
  expect(await tablesByCase(head, Object.keys(tables))).toEqual({ tables, triggers: [] });
});

test('Drizzle', async () => {
  const head = `
    import { sql } from 'drizzle-orm';
    import { drizzle } from 'drizzle-orm/node-postgres';
    import * as schema from './schema';
    const db = drizzle({ schema });`;
  const files = {
    'schema.ts': `
      import { relations } from 'drizzle-orm';
      import { foreignKey, integer, pgMaterializedView, pgTable, pgTableCreator } from 'drizzle-orm/pg-core';
      export const users = pgTable('app_users', {});
      export const posts = pgTableCreator((name) => name)('posts', {});
      export const ranks = pgMaterializedView('ranks').as((query) => query);
      export const blogs = pgTable('blogs', {});
      export const pages = pgTable('pages', { blog: integer().references(() => blogs.id, { onDelete: 'cascade' }).notNull() });
      export const links = pgTable('links', { page: integer() }, (own) => [
        foreignKey({ columns: [own.page], foreignColumns: [pages.id] }).onDelete('set null'),
      ]);
      export const pins = pgTable('pins', { blog: integer().references(() => blogs.id) });
      relations(blogs, ({ many }) => ({ all: many(pages) }));
      relations(pages, ({ many }) => ({ out: many(links) }));`,
  };
  const tables = {
    'db.select().from(schema.users).leftJoin(schema.posts, 1)': 'read app_users, read posts',
    'db.query.users.findMany()': 'read app_users',
    'db.insert(schema.posts).values({})': 'INSERT posts',
    'db.insert(schema.posts).values({}).onConflictDoUpdate({})': 'UPSERT posts',
    'db.transaction((tx) => tx.delete(schema.users))': 'DELETE app_users',
    'db.execute(sql`update jobs set done = ${1}`)': 'UPDATE jobs',
    'db.execute(sql`delete from ${schema.users} where id = ${1}`)': 'DELETE app_users',
    "db.$client.query('truncate jobs')": 'DELETE jobs',
    'db.refreshMaterializedView(schema.ranks)': 'DDL ranks',
    'db.query.blogs.findFirst({ with: { all: { with: { out: true } } } })': 'read blogs, read links, read pages',
    'db.delete(schema.blogs)': 'DELETE blogs, DELETE pages, UPDATE links',
  };
  expect(await tablesByCase(head, Object.keys(tables), files)).toEqual({ tables, triggers: [] });
});

test('SQL that cannot be read may write, unless it is a part of another query', async () => {
  const tables = {
    'await db.raw(req.body.sql)': 'UNKNOWN',
    "await db('jars').select(db.raw(req.query.column))": 'read jars',
    "const value = db.raw(req.body.value); await db('jars').update({ value })": 'UPDATE jars',
    'await new Sequelize().query(req.body.sql)': 'UNKNOWN',
    'await new DataSource({}).query(req.body.sql)': 'UNKNOWN',
  };
  const head = `
    import knex from 'knex';
    import { Sequelize } from 'sequelize';
    import { DataSource } from 'typeorm';
    const db = knex({});`;
  expect((await tablesByCase(head, Object.keys(tables))).tables).toEqual(tables);
});
