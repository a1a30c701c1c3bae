import { expect, test } from 'vitest';
import { tablesByCase } from '../support/tables.ts';

test('repositories, managers, builders, active records, listeners and subscribers', async () => {
  const head = `
    import { InjectRepository } from '@nestjs/typeorm';
    import { AfterRemove, BaseEntity, DataSource, EventSubscriber, InsertEvent, Repository } from 'typeorm';
    const source = new DataSource({});
    class Log extends BaseEntity {}
    class User {
      @AfterRemove() forget() { return Log.clear(); }
    }
    class Post {}
    class Tag {}
    @EventSubscriber() class PostSubscriber {
      listenTo() { return Post; }
      afterInsert(event: InsertEvent<Post>) { return event.manager.insert(Log, {}); }
    }
    class Labels extends Repository<Tag> {
      constructor() { super(Tag, source.manager); }
      wipe() { return this.delete({}); }
    }
    class Service {
      constructor(@InjectRepository(User) private users, private tags: Repository<Tag>) {}
      rename() { return this.users.update(1, {}); }
      tag() { return this.tags.save({}); }
    }
    const service: Service = container.get();
    const users = source.getRepository(User);
    const tags = source.getRepository(Tag).extend({ bump() { return this.increment({}, 'n', 1); } });`;
  const tables = {
    'users.findOneBy({})': 'read User',
    'users.create({})': '',
    'service.rename()': 'UPDATE User',
    'service.tag()': 'UPSERT Tag',
    'new Labels().wipe()': 'DELETE Tag',
    'tags.bump()': 'UPDATE Tag',
    'source.manager.remove(await users.findOneBy({}))': 'DELETE Log, DELETE User, read User',
    'users.delete(1)': 'DELETE User',
    'source.transaction((manager) => manager.save(new Post()))': 'INSERT Log, UPSERT Post',
    'source.createQueryRunner().manager.update(Post, 1, {})': 'UPDATE Post',
    "users.createQueryBuilder('u').where('').getMany()": 'read User',
    'users.createQueryBuilder().update().set({}).execute()': 'UPDATE User',
    'source.createQueryBuilder().delete().from(Tag).execute()': 'DELETE Tag',
    '(await Log.findOneBy({})).save()': 'UPSERT Log, read Log',
    "source.query('truncate jobs')": 'DELETE jobs',
  };
  expect(await tablesByCase(head, Object.keys(tables))).toEqual({ tables, triggers: [] });
});

test('data sources, Mongo repositories, relations and cascades', async () => {
  const head = `
    import { DataSource, Entity, EntitySchema, JoinColumn, JoinTable, ManyToMany, ManyToOne, OneToMany, OneToOne, Repository } from 'typeorm';
    const source = new DataSource({});
    @Entity('rooms') class Room {
      @OneToMany(() => Shelf, (shelf) => shelf.room, { cascade: true }) shelves: Shelf[];
      @ManyToMany(() => Label) @JoinTable() labels: Label[];
    }
    @Entity() class Shelf {
      @ManyToOne(() => Room, (room) => room.shelves) room: Room;
      @OneToMany(() => Jar, (jar) => jar.shelf, { cascade: ['insert'] }) jars: Jar[];
    }
    @Entity() class Jar {
      @ManyToOne(() => Shelf, { onDelete: 'CASCADE' }) shelf: Shelf;
      @OneToOne(() => Lid, { onDelete: 'SET NULL' }) @JoinColumn() lid: Lid;
    }
    @Entity() class Lid { @OneToOne(() => Jar, (jar) => jar.lid, { onDelete: 'CASCADE' }) jar: Jar }
    @Entity() class Label {}
    const Spoon = new EntitySchema({ name: 'Spoon', relations: { drawer: { type: 'many-to-one', target: 'Drawer', onDelete: 'CASCADE' } } });
    class LidRepository extends Repository<Lid> { polish() { return this.update(1, {}); } }
    const rooms = source.getRepository(Room);`;
  const tables = {
    "source.manager.dataSource.query('delete from logs')": 'DELETE logs',
    'source.synchronize()': 'DDL',
    'source.getMongoRepository(Label).findOneAndUpdate({}, {})': 'UPDATE Label',
    'source.mongoManager.bulkWrite(Label, [])': 'UPSERT Label',
    'new LidRepository().polish()': 'UPDATE Lid',
    'rooms.find({ relations: { shelves: { jars: true } } })': 'read Jar, read Room, read Shelf',
    "rooms.createQueryBuilder('r').leftJoinAndSelect('r.labels', 'l').innerJoin(Lid, 'x').getMany()":
      'read Label, read Lid, read Room',
    "rooms.createQueryBuilder().relation('labels').of(1).add(2)": 'INSERT rooms_labels_label',
    "source.createQueryBuilder().relation(Shelf, 'room').of(1).set(2)": 'UPDATE Shelf',
    "source.createQueryBuilder().relation(Room, 'shelves').of(1).loadMany()": 'read Shelf',
    "rooms.createQueryBuilder().relation('unheard').of(1).remove(2)": 'UPDATE',
    "source.createQueryBuilder('alias').getMany()": '',
    'rooms.save({})': 'UPSERT Jar, UPSERT Room, UPSERT Shelf, UPSERT rooms_labels_label',
    'rooms.update(1, {})': 'UPDATE Room',
    'rooms.remove({})': 'DELETE Jar, DELETE Room, DELETE Shelf, DELETE rooms_labels_label',
    'rooms.delete(1)': 'DELETE Room, DELETE rooms_labels_label',
    'rooms.softRemove({})': 'DELETE Room, DELETE Shelf',
    'source.manager.softDelete(Shelf, 1)': 'DELETE Shelf',
    'source.manager.delete(Lid, 1)': 'DELETE Lid, UPDATE Jar',
    'source.manager.delete(Jar, 1)': 'DELETE Jar',
    "source.query('delete from shelf')": 'DELETE Jar, DELETE shelf',
    "source.manager.delete('Drawer', 1)": 'DELETE Drawer, DELETE Spoon',
  };
  expect(await tablesByCase(head, Object.keys(tables))).toEqual({ tables, triggers: [] });
});
