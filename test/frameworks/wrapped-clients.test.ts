import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';

const APP = `import express from 'express'; const app = express();`;

test('a helper around a client gives each caller only its own query, table or topic', async () => {
  const { leads } = await behaviourOf({
    'app.ts': `${APP}
      import { Pool } from 'pg';
      import { Kafka } from 'kafkajs';
      import { createClient } from '@clickhouse/client';
      const [pool, producer, clickhouse] = [new Pool(), new Kafka({}).producer(), createClient()];
      const raw = (sql: string) => pool.query(sql.replaceAll(/:\\w+/g, '$1'));
      const exec = (sql: string) => pool.query(sql);
      const send = (topic: string) => producer.send({ topic, messages: [] });
      const insert = (table: string) => clickhouse.insert({ table, values: [] });
      export const migrate = () => exec('BEGIN TRANSACTION; CREATE TABLE old (id int); COMMIT;');
      app.post('/a', () => { raw('insert into a values (:id)'); send('topic_a'); insert('events_a'); });
      app.post('/b', () => { raw('delete from b where id = :id'); send('topic_b'); insert('events_b'); });
      app.post('/unknown', (req) => { exec(req.body.sql); });`,
  });
  expect(leads).toEqual({
    'POST /a': ['data_mutation a INSERT', 'data_mutation events_a INSERT', 'queue_publish topic_a'],
    'POST /b': ['data_mutation b DELETE', 'data_mutation events_b INSERT', 'queue_publish topic_b'],
    'POST /unknown': ['data_mutation UNKNOWN'],
  });
});

test('a table in a tagged template, and a document that comes from yield', async () => {
  const { leads } = await behaviourOf({
    'app.ts': `${APP}
      import postgres from 'postgres';
      import mongoose from 'mongoose';
      import co from 'co';
      const sql = postgres();
      const User = mongoose.model('User', new mongoose.Schema({}));
      app.post('/named', () => { sql\`UPDATE \${sql('notes')} SET a = \${'b'}\`; });
      app.post('/parameter', () => { sql\`DELETE FROM \${'notes'}\`; });
      app.post('/yield', co.wrap(function* () { const user = yield User.findOne(); yield user.save(); }));`,
  });
  expect(leads).toEqual({
    'POST /named': ['data_mutation notes UPDATE'],
    'POST /parameter': ['data_mutation DELETE'],
    'POST /yield': ['data_mutation User UPSERT'],
  });
});

test('awilix gives each name what was registered or loaded under it', async () => {
  const { leads } = await behaviourOf({
    'modules/note.repository.js': `export default ({ db }) => ({ run: () => db.query('DELETE FROM notes') });`,
    'modules/note.draft.js': `export default ({ db }) => ({ run: () => db.query('DELETE FROM drafts') });`,
    'app.js': `${APP}
      import { aliasTo, asClass, asFunction, asValue, createContainer } from 'awilix';
      import { join } from 'node:path';
      import { Pool } from 'pg';
      class Users { constructor({ db }) { this.db = db; } run() { this.db.query('DELETE FROM users'); } }
      const makeTeams = ({ db }) => ({ run: () => db.query('DELETE FROM teams') });
      const container = createContainer();
      container.register({ db: asValue(new Pool()), users: asClass(Users).singleton(), people: aliasTo('users') });
      container.register('teams', asFunction(makeTeams));
      container.loadModules([join(import.meta.dirname, 'modules/*.repository.js')]);
      app.post('/people', () => { container.resolve('people').run(); });
      app.post('/teams', () => { container.resolve('teams').run(); });
      app.post('/notes', () => { container.resolve('noteRepository').run(); });`,
  });
  expect(leads).toEqual({
    'POST /people': ['data_mutation users DELETE'],
    'POST /teams': ['data_mutation teams DELETE'],
    'POST /notes': ['data_mutation notes DELETE'],
  });
});
