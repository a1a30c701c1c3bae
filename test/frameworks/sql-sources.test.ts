import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { expectEffects } from '../support/effects.ts';

const POOL = `import { Pool } from 'pg'; const pool = new Pool();`;

test('SQL that is built at run time may write any table', async () => {
  const head = `${POOL} import Database from 'better-sqlite3'; import postgres from 'postgres';
    import SQL from 'sql-template-strings'; const lite = new Database(''); const sql = postgres();`;
  await expectEffects(head, {
    'pool.query(req.body.text)': 'UNKNOWN',
    'pool.query(`${req.body.verb} FROM crates`)': 'UNKNOWN',
    'pool.query(`${req.body.hint} SELECT * FROM crates`)': 'read crates',
    'lite.prepare(req.body.text).run()': 'UNKNOWN',
    'lite.prepare(req.body.text)': '',
    'sql.unsafe(req.body.text)': 'UNKNOWN',
    'sql`select * from crates order by ${sql.unsafe(req.query.by)}`': 'read crates',
    'pool.query(SQL`delete from crates where id = ${req.params.id}`)': 'crates DELETE',
    "pool.query('BEGIN')": '',
  });
});

test("SQL is read from the project's files, and again when they change", async () => {
  const head = `${POOL} import fs from 'node:fs'; import path from 'node:path'; import pgp, { QueryFile } from 'pg-promise';
    import postgres from 'postgres'; import Database from 'better-sqlite3'; import imported from './sql/lids/clear.sql?raw';
    const load = (name) => fs.readFileSync(path.join(__dirname, 'sql', name), 'utf8');`;
  const { map } = await expectEffects(
    head,
    {
      "pool.query(load('add.sql'))": 'crates INSERT',
      "pool.query(fs.readFileSync(path.join(__dirname, 'sql', 'lids', 'clear.sql')).toString())": 'lids DELETE',
      "pool.query({ text: await fs.promises.readFile(`${__dirname}/sql/boxes/clear.sql`, 'utf8') })": 'boxes DELETE',
      "new Database('').prepare(fs.readFileSync(new URL('../db/count.sql', import.meta.url), 'utf8')).get()":
        'read pallets',
      "pgp()('').none(new QueryFile('./sql/add.sql'))": 'crates INSERT',
      "postgres().file('db/count.sql')": 'read pallets',
      'pool.query(imported)': 'lids DELETE',
      "pool.query(fs.readFileSync('missing.sql', 'utf8'))": 'UNKNOWN',
      "pool.query(fs.readFileSync(`sql/${req.params.name}.sql`, 'utf8'))": 'UNKNOWN',
    },
    {
      'src/sql/add.sql': '\uFEFF-- Adds one.\r\nINSERT INTO crates (size)\r\nVALUES ($1);\r\n',
      'src/sql/lids/clear.sql': 'DELETE FROM lids',
      'src/sql/boxes/clear.sql': 'DELETE FROM boxes',
      'db/count.sql': 'SELECT count(*) FROM pallets',
    },
  );
  const tables = async () => (await map.outcomes.graph()).final_outcomes.map((it) => it.table_or_target);
  writeFileSync(path.join(map.root, 'src/sql/add.sql'), 'INSERT INTO barrels VALUES (1)');
  expect(await tables()).toContain('barrels');
  rmSync(path.join(map.root, 'src/sql/add.sql'));
  expect(await tables()).not.toContain('barrels');
});

test('stored routines and triggers write what their code does', async () => {
  const head = `${POOL} import pgp from 'pg-promise'; import knex from 'knex';`;
  await expectEffects(
    head,
    {
      "pool.query('CALL restock($1)')": 'shelves UPDATE',
      "pool.query('SELECT * FROM public.retire($1)')": 'archive INSERT, shelves UPDATE, read crates',
      "pgp()('').func('weigh')": 'read scales',
      "pool.query('CALL sweep()')": 'dust DELETE, floors UPDATE',
      "pool.query('CALL elsewhere()')": 'CALL',
      "pool.query('SELECT elsewhere($1)')": 'CALL',
      "pool.query('SELECT now()')": '',
      "pool.query('DO $$ BEGIN DELETE FROM lids; CALL restock(1); END $$')": 'lids DELETE, shelves UPDATE',
      "pool.query('CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM lids; DELETE FROM caps $$')": 'DDL',
      "pool.query('DELETE FROM crates')": 'crates DELETE, history INSERT, totals UPDATE',
      "knex({})('crates').del()": 'crates DELETE, history INSERT, totals UPDATE',
      "pool.query('INSERT INTO crates VALUES (1)')": 'crates INSERT',
    },
    {
      'db/1.sql': `
        CREATE PROCEDURE restock(n int) LANGUAGE sql AS $$ DELETE FROM replaced $$;
        CREATE FUNCTION public.retire(id int) RETURNS void AS $body$
        BEGIN INSERT INTO archive SELECT * FROM crates; CALL restock(1); PERFORM retire(id - 1); END $body$ LANGUAGE plpgsql;
        CREATE FUNCTION weigh() RETURNS int AS 'SELECT kilos FROM scales' LANGUAGE sql;
        CREATE FUNCTION remember() RETURNS trigger AS $$ BEGIN INSERT INTO history VALUES (OLD.id); RETURN OLD; END $$;
        CREATE TRIGGER gone AFTER UPDATE OR DELETE ON public.crates FOR EACH ROW EXECUTE FUNCTION remember();
        CREATE TRIGGER made AFTER INSERT ON crates FOR EACH ROW EXECUTE FUNCTION remember();
        CREATE TRIGGER counted AFTER INSERT ON history BEGIN UPDATE totals SET n = n + 1; END;`,
      'db/2.sql': `
        CREATE OR REPLACE PROCEDURE restock(n int) LANGUAGE sql AS $$ UPDATE shelves SET n = 1 $$;
        DROP TRIGGER IF EXISTS made ON crates;
        DELIMITER $$
        CREATE PROCEDURE sweep() BEGIN IF 1 THEN DELETE FROM dust; END IF; UPDATE floors SET clean = 1; END$$
        DELIMITER ;
        DELETE FROM unrelated;`,
      'db/2.down.sql': 'DROP TRIGGER gone ON crates',
    },
  );
});

test("a trigger runs when an ORM writes its table under a model's name", async () => {
  await expectEffects(
    `import { PrismaClient } from '@prisma/client'; const prisma = new PrismaClient();`,
    { 'prisma.crate.deleteMany()': 'Crate DELETE, history INSERT' },
    {
      'prisma/schema.prisma': 'model Crate {\n  id Int @id\n  @@map("wooden_crates")\n}',
      'prisma/1.sql': 'CREATE TRIGGER gone AFTER DELETE ON wooden_crates BEGIN INSERT INTO history VALUES (1); END;',
    },
  );
});
