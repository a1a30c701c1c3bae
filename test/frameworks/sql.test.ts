import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HOLE } from '../../src/flow/rules/strings.ts';
import { tablesOf } from '../../src/frameworks/families/tables/sql.ts';

const read = (sql: string) =>
  tablesOf(sql.replaceAll('…', HOLE))
    .map(({ table, operation }) => `${operation} ${table}`)
    .join(', ');

test.each([
  ['select * from a, c join b on b.id = a.id where a.x = $1', 'SELECT a, SELECT b, SELECT c'],
  ['SELECT * FROM a WHERE x IN (SELECT y FROM b) FOR UPDATE SKIP LOCKED', 'SELECT a, SELECT b'],
  ['select extract(year from day), x is distinct from y from a … for update', 'SELECT a'],
  ["select 'delete from b; drop table c' from a -- ; update d set x = 1", 'SELECT a'],
  ['insert into "public"."Orders" (x) values ($1::text) returning *', 'INSERT Orders'],
  ['insert into a (x) select x from b', 'INSERT a, SELECT b'],
  ['insert into a (x) values ($1) on conflict (x) do nothing', 'INSERT a'],
  ['insert into a (x) values ($1) on conflict (x) do update set x = 2', 'UPSERT a'],
  ['insert into `a` (x) values (?) on duplicate key update x = 1', 'UPSERT a'],
  ['insert or replace into a values (:x, @y, $z)', 'UPSERT a'],
  ['insert or ignore into a values (?)', 'INSERT a'],
  ['insert into a set ?', 'INSERT a'],
  ['update a set x = b.x from b where a.id = b.id', 'UPDATE a, SELECT b'],
  ['update a join b on a.id = b.id set a.x = ?', 'UPDATE a, SELECT b'],
  ['delete t from a t join b on b.id = t.id', 'DELETE a, SELECT b'],
  ['delete from a using b where a.id = b.id', 'DELETE a, SELECT b'],
  ['with u as (update a set x = 1 returning *) select * from u', 'UPDATE a'],
  ['with d as (delete from a returning *) insert into b select * from d', 'DELETE a, INSERT b'],
  ['merge into a using b on a.id = b.id when matched then update set x = 1', 'UPSERT a, SELECT b'],
  ['begin; truncate table a, b; commit', 'DELETE a, DELETE b'],
  ['create table if not exists a (id int references b on delete cascade)', 'DDL a'],
  ['create unique index i on a (x); alter table b add column x int; drop table c', 'DDL a, DDL b, DDL c'],
  ['update a set … where id = …', 'UPDATE a'],
  ['insert into … (…) values …', 'INSERT '],
  ['delete from ?? where id = ?', 'DELETE '],
  ['delete from events_… where id = 1', 'DELETE events_*'],
  ['select * into archive from a', 'INSERT archive, SELECT a'],
  ['with r as (select * from a) select * into temp table b from r', 'INSERT b, SELECT a'],
  ['select x into @x from a', 'SELECT a'],
  ["select x from a into outfile 'x'", 'SELECT a'],
  ["load data local infile 'a.csv' into table a", 'INSERT a'],
  ["load data infile 'a.csv' replace into table a", 'UPSERT a'],
  ['update a join b on a.id = b.id set b.x = 0', 'UPDATE b, SELECT a'],
  ['update a as l, b r set l.x = f(1, 2), r.y = 2 where … order by l.x, r.y', 'UPDATE a, UPDATE b'],
  ['do $$ declare n int; begin select 1 into n from a; delete from b; end $$', 'DELETE b, SELECT a'],
  ['do $x$ begin if exists (select 1 from a) then update b set x = 1; end if; end $x$', 'UPDATE b, SELECT a'],
  ["do 'begin for r in select * from a loop truncate b; end loop; end'", 'DELETE b, SELECT a'],
  ["do $$ begin execute format('drop table %I', t); end $$", 'UNKNOWN '],
  ['create function f() returns void as $$ delete from a; delete from b $$ language sql', 'DDL '],
  [
    'create trigger t after insert on a begin update b set x = case when 1 then 2 end; delete from c; end; delete from d',
    'DDL a, DELETE d',
  ],
  ['explain analyze delete from a', 'DELETE a'],
  ['explain delete from a', ''],
  ['call tidy(1)', 'CALL '],
  ['rename table a to b', 'DDL a'],
  ['select * from …', ''],
  ['select 1', ''],
  ['listen orders', ''],
])('%s', (sql, expected) => {
  expect(read(sql)).toBe(expected);
});

test('whatever follows its start, a write is kept', () => {
  const words = fc.array(fc.constantFrom('(', ')', "'", '"', '…', '?', 'select', 'from', 'x', ',', '$$', '/*', '.'));
  fc.assert(
    fc.property(words, (rest) => read(`update a set ${rest.join(' ')}`).startsWith('UPDATE a')),
    { seed: 1, numRuns: 200 },
  );
});
