import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mikroOrm } from '../../src/frameworks/libraries/mikro-orm.ts';
import { tablesByCase } from '../support/tables.ts';

const head = (library: string) => `
  import { AfterDelete, Collection, Entity, EntityManager, EntityRepository, EventSubscriber, ManyToOne, MikroORM, OneToMany, wrap } from '${library}/core';
  import { InjectRepository } from '${library}/nestjs';
  const { em } = await MikroORM.init();
  class Trees extends EntityRepository<Tree> { fell() { return this.nativeDelete({}); } }
  @Entity() class Log {}
  @Entity({ tableName: 'groves' }) class Orchard {
    @OneToMany(() => Tree, (tree) => tree.orchard) trees = new Collection<Tree>(this);
    rename() { this.name = ''; }
    @AfterDelete() forget() { return em.insert(Log, {}); }
  }
  @Entity({ repository: () => Trees }) class Tree {
    @ManyToOne(() => Orchard, { deleteRule: 'cascade' }) orchard: Orchard;
  }
  @Entity() class Crate {}
  class Counter implements EventSubscriber {
    getSubscribedEntities() { return [Crate]; }
    afterCreate() { return em.nativeUpdate(Log, {}, {}); }
  }
  class Picker {
    constructor(@InjectRepository(Crate) private crates, private manager: EntityManager) {}
    stack() { return this.crates.upsert({}); }
    clear() { return this.manager.nativeDelete(Log, {}); }
  }
  const picker: Picker = container.get();`;

const tables = {
  "em.find(Orchard, {}, { populate: ['trees'] })": 'read Orchard, read Tree',
  'em.create(Tree, {}); await em.flush()': 'INSERT Tree',
  'em.create(Tree, {}, { persist: false })': '',
  'em.fork().persist(new Crate()).flush()': 'INSERT Crate, UPDATE Log',
  'em.persistAndFlush(await em.findOne(Tree, 1))': 'UPSERT Tree, read Tree',
  "const tree = await em.findOneOrFail(Tree, 1); await em.count(Log); tree.age = 'old'; await em.flush()":
    'UPDATE Tree, read Log, read Tree',
  '(await em.findOne(Orchard, 1)).rename(); await em.flush()': 'UPDATE Orchard, read Orchard',
  'em.flush()': 'UPDATE',
  'wrap(em.getReference(Tree, 1)).assign({})': 'UPDATE Tree',
  'em.remove(await em.findOne(Orchard, 1)).flush()': 'DELETE Orchard, DELETE Tree, INSERT Log, read Orchard',
  'em.transactional((inner) => inner.nativeUpdate(Tree, {}, {}))': 'UPDATE Tree',
  'em.getRepository(Tree).fell()': 'DELETE Tree',
  'picker.stack()': 'UPSERT Crate',
  'picker.clear()': 'DELETE Log',
  "em.createQueryBuilder(Tree).insert({}).onConflict('id').merge()": 'UPSERT Tree',
  "em.repo(Tree).qb('t').join('t.orchard', 'o').getResult()": 'read Orchard, read Tree',
  "em.getConnection().execute('delete from groves')": 'DELETE Tree, DELETE groves',
  'em.execute(req.body.sql)': 'UNKNOWN',
  '({ persist() {} }).persist(new Crate())': '',
};

test('managers, repositories, the unit of work, builders, hooks and cascades', async () => {
  expect(await tablesByCase(head('@mikro-orm'), Object.keys(tables))).toEqual({ tables, triggers: [] });
});

test('the same rows work in the settings, for another package', async () => {
  const rows = JSON.stringify({ rules: [{ ...mikroOrm, name: 'mine' }] }).replaceAll('@mikro-orm/', '@acme/');
  const found = await tablesByCase(head('@acme'), Object.keys(tables), { 'chain-map.config.json': rows });
  expect(found.tables).toEqual(tables);
});

test('the rows in the manual find what the manual says', async () => {
  const page = readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8');
  const [, rows] = /## ORMs.*?```json(.*?)```/s.exec(page) ?? [];
  const entities = `
    import { AfterDelete, connect, Entity, ManyToOne } from '@acme/store';
    const manager = connect();
    @Entity() class Log {}
    @Entity({ tableName: 'shelves' }) class Shelf { @AfterDelete() note() { manager.build(Log).update({}); } }
    @Entity() class Jar { @ManyToOne(() => Shelf, { deleteRule: 'cascade' }) shelf: Shelf; }
    @Entity() class Label { @ManyToOne(() => Shelf) shelf: Shelf; }`;
  const code = 'manager.remove(await manager.findOne(Shelf, 1))';
  const found = await tablesByCase(entities, [code], { 'chain-map.config.json': `{ "rules": [${rows}] }` });
  expect(found.tables[code]).toBe('DELETE Jar, DELETE Shelf, UPDATE Log, read Shelf');
});
