import { expect, test } from 'vitest';
import { unknownMethods, type Probe } from '../support/published.ts';

const PROBES: Record<string, Probe> = {
  knex: {
    head: `import knex, { type Knex } from 'knex'; const db = knex({}); declare const trx: Knex.Transaction;`,
    calls: {
      Knex: `await db.METHOD('crates')`,
      Transaction: `await trx.METHOD('crates')`,
      QueryBuilder: `await db('crates').METHOD('lids')`,
      SchemaBuilder: `await db.schema.METHOD('crates')`,
      Migrator: `await db.migrate.METHOD()`,
      Seeder: `await db.seed.METHOD()`,
    },
  },
  kysely: {
    head: `import { Kysely, sql } from 'kysely'; const db = new Kysely({}); const trx = await db.startTransaction().execute();`,
    calls: {
      Kysely: `await db.METHOD('crates')`,
      ControlledTransaction: `await trx.METHOD('crates')`,
      SchemaModule: `await db.schema.METHOD('crates').execute()`,
      SelectQueryBuilder: `await db.selectFrom('crates').METHOD('lids')`,
      InsertQueryBuilder: `await db.insertInto('crates').METHOD('lids')`,
      UpdateQueryBuilder: `await db.updateTable('crates').METHOD('lids')`,
      DeleteQueryBuilder: `await db.deleteFrom('crates').METHOD('lids')`,
      RawBuilder: 'await sql`DELETE FROM crates`.METHOD(db)',
    },
  },
  drizzle: {
    head: `import { drizzle } from 'drizzle-orm/node-postgres'; import { pgTable } from 'drizzle-orm/pg-core';
      import { drizzle as mysql } from 'drizzle-orm/mysql2'; import { drizzle as sqlite } from 'drizzle-orm/better-sqlite3';
      import { drizzle as libsql } from 'drizzle-orm/libsql';
      const db = drizzle(''); const crates = pgTable('crates', {});`,
    calls: {
      PgDatabase: `await db.METHOD(crates)`,
      PgTransaction: `await db.transaction((tx) => tx.METHOD(crates))`,
      MySqlDatabase: `await mysql('').METHOD(crates)`,
      BaseSQLiteDatabase: `await sqlite('').METHOD(crates)`,
      LibSQLDatabase: `await libsql('').METHOD(crates)`,
    },
  },
  prisma: {
    head: `import { PrismaClient } from '@prisma/client'; const prisma = new PrismaClient();`,
    calls: { PrismaClient: `await prisma.METHOD('DELETE FROM crates')`, Model: `await prisma.crate.METHOD({})` },
  },
  typeorm: {
    head: `import { BaseEntity, DataSource, Entity } from 'typeorm'; const source = new DataSource({});
      @Entity() class Crate extends BaseEntity {}`,
    calls: {
      DataSource: `await source.METHOD(Crate)`,
      EntityManager: `await source.manager.METHOD(Crate)`,
      MongoEntityManager: `await source.mongoManager.METHOD(Crate)`,
      Repository: `await source.getRepository(Crate).METHOD({})`,
      TreeRepository: `await source.getTreeRepository(Crate).METHOD({})`,
      MongoRepository: `await source.getMongoRepository(Crate).METHOD({})`,
      BaseEntity: `await new Crate().METHOD()`,
      BaseEntityStatics: `await Crate.METHOD({})`,
      QueryRunner: `await source.createQueryRunner().METHOD('crates')`,
      SelectQueryBuilder: `await source.getRepository(Crate).createQueryBuilder().METHOD()`,
      RelationQueryBuilder: `await source.createQueryBuilder().relation(Crate, 'lids').METHOD(1)`,
    },
  },
  sequelize: {
    head: `import { Model, Sequelize } from 'sequelize'; const sequelize = new Sequelize('');
      class Crate extends Model {} Crate.init({}, { sequelize });`,
    calls: {
      Sequelize: `await sequelize.METHOD('DELETE FROM crates')`,
      Model: `await new Crate().METHOD()`,
      ModelStatics: `await Crate.METHOD({})`,
      QueryInterface: `await sequelize.getQueryInterface().METHOD('crates')`,
    },
  },
  mongoose: {
    head: `import mongoose from 'mongoose'; const Crate = mongoose.model('Crate', new mongoose.Schema({}));`,
    calls: {
      Model: `await Crate.METHOD({})`,
      Document: `await new Crate().METHOD()`,
      Query: `await Crate.find().METHOD({})`,
      Connection: `await mongoose.connection.METHOD('crates')`,
      Aggregate: `await Crate.aggregate().METHOD({})`,
    },
  },
  'mikro-orm': {
    head: `import { Collection, Entity, MikroORM } from '@mikro-orm/core'; import { SqlEntityManager } from '@mikro-orm/sql';
      const orm = await MikroORM.init(); declare const em: SqlEntityManager;
      @Entity() class Crate { lids = new Collection<Crate>(this); }`,
    calls: {
      MikroORM: `await orm.METHOD()`,
      EntityManager: `await orm.em.METHOD(Crate)`,
      EntityRepository: `await orm.em.getRepository(Crate).METHOD({})`,
      Collection: `await new Crate().lids.METHOD()`,
      SqlEntityManager: `await em.METHOD(Crate)`,
      QueryBuilder: `await em.createQueryBuilder(Crate).METHOD({})`,
    },
  },
  objection: {
    head: `import { Model } from 'objection'; class Crate extends Model { static tableName = 'crates'; }`,
    calls: {
      Model: `await new Crate().METHOD()`,
      ModelStatics: `await Crate.METHOD()`,
      QueryBuilder: `await Crate.query().METHOD({})`,
    },
  },
};

test.each(Object.entries(PROBES))('the rules know every published method of %s', async (library, probe) => {
  expect(await unknownMethods(library, probe)).toEqual([]);
});
