import { expect, test } from 'vitest';
import { tablesByCase } from '../support/tables.ts';

test('class models, with inherited statics and hooks', async () => {
  const head = `
    import { AfterCreate, AfterDestroy, BelongsTo, BelongsToMany, Model, Table } from 'sequelize-typescript';
    class Base extends Model {
      static make(values) { return this.create(values); }
      drop() { return this.destroy(); }
      @AfterDestroy
      static record() { return this.sequelize.models.log.bulkCreate([]); }
    }
    @Table({ modelName: 'log' }) class Log extends Model {}
    @Table class Tag extends Base {}
    @Table class PostTag extends Model {}
    @Table class User extends Base {
      @AfterCreate
      static welcome() { return Tag.upsert({}); }
    }
    @Table class Post extends Base {
      @BelongsTo(() => User) author: User;
      @BelongsToMany(() => Tag, () => PostTag) tags: Tag[];
    }`;
  const tables = {
    'Post.make({})': 'INSERT Post',
    'User.make({})': 'INSERT User, UPSERT Tag',
    'User.create({}, { hooks: false })': 'INSERT User',
    'User.bulkCreate([])': 'INSERT User',
    'User.bulkCreate([], { individualHooks: true })': 'INSERT User, UPSERT Tag',
    'User.build({}).save()': 'INSERT User, UPSERT Tag',
    'const user = new User(); user.save()': 'INSERT User, UPSERT Tag',
    '(await User.findByPk(1)).save()': 'UPDATE User, read User',
    "(await Post.scope('x').findOne()).drop()": 'DELETE Post, INSERT Log, read Post',
    'Post.destroy({})': 'DELETE Post',
    'for (const post of await Post.findAll({ include: [{ model: User }] })) post.author.update({})':
      'UPDATE User, read Post, read User',
    "const [post] = await Post.findOrCreate({}); post.$add('tags', 1)": 'INSERT Post, INSERT PostTag',
    'Post.build({})': '',
  };
  expect(await tablesByCase(head, Object.keys(tables))).toEqual({ tables, triggers: [] });
});

test('the models folder that sequelize-cli generates', async () => {
  const head = `import db from './models';`;
  const files = {
    'models/index.js': `
      const fs = require('fs');
      const Sequelize = require('sequelize');
      const sequelize = new Sequelize('');
      const db = {};
      for (const file of fs.readdirSync(__dirname)) {
        const model = require(__dirname + '/' + file)(sequelize);
        db[model.name] = model;
      }
      db.sequelize = sequelize;
      module.exports = db;`,
    'models/person.js': `
      module.exports = (sequelize) => {
        const hooks = { afterUpdate: () => sequelize.query('delete from sessions') };
        const Person = sequelize.define('Person', {}, { hooks });
        Person.prototype.rename = function () { return this.update({}); };
        return Person;
      };`,
    'models/team.js': `
      const { Model } = require('sequelize');
      module.exports = (sequelize) => {
        class Team extends Model {
          static associate({ Person }) { this.belongsToMany(Person, { through: 'members' }); }
        }
        Team.init({}, { sequelize });
        Team.addHook('beforeBulkDestroy', () => sequelize.models.Person.truncate());
        return Team;
      };`,
  };
  const tables = {
    '(await db.Person.create({})).rename()': 'DELETE sessions, INSERT Person, UPDATE Person',
    '(await db.Team.findOne()).removePerson(1)': 'DELETE members, read Team',
    '(await db.Team.findOne()).getPeople()': 'read Person, read Team',
    '(await db.Team.findOne()).addNothing()': 'read Team',
    'db.Team.destroy({})': 'DELETE Person, DELETE Team',
  };
  expect(await tablesByCase(head, Object.keys(tables), files)).toEqual({ tables, triggers: [] });
});

test('the connection, the query interface, options and cascades', async () => {
  const head = `
    import { Sequelize } from 'sequelize';
    import { up } from './migrations/1-start';
    const db = new Sequelize('');
    const [Log, Crew, Cabin] = [db.define('Log', {}), db.define('Crew', {}), db.define('Cabin', {})];
    const Ship = db.define('Ship', {}, { hooks: { afterCreate: () => Log.upsert({}) } });
    const Fleet = db.define('Fleet', {}, { paranoid: true });
    Fleet.hasMany(Ship, { onDelete: 'CASCADE' });
    const cabins = Ship.hasMany(Cabin, { onDelete: 'CASCADE' });
    Crew.belongsTo(Ship, { as: 'berth', onDelete: 'SET NULL' });
    Log.belongsTo(Ship, { onDelete: 'RESTRICT' });`;
  const files = {
    'migrations/1-start.js': `exports.up = (queryInterface) => queryInterface.addColumn('Ships', 'name', {});`,
  };
  const tables = {
    'db.truncate()': 'DELETE',
    'db.sync()': 'DDL',
    "db.getQueryInterface().insert(null, 'ports', {})": 'INSERT ports',
    "db.getQueryInterface().upsert('ports', {}, {})": 'UPSERT ports',
    'up()': 'DDL Ships',
    "Crew.bulkCreate([], { updateOnDuplicate: ['name'] })": 'UPSERT Crew',
    'Ship.create({}, { hooks: true })': 'INSERT Ship, UPSERT Log',
    'Ship.bulkCreate([], { individualHooks: false })': 'INSERT Ship',
    'Ship.create({}, { hooks: false, include: [{ association: cabins }] })': 'INSERT Cabin, INSERT Ship',
    "Crew.findAll({ include: 'berth' })": 'read Crew, read Ship',
    'Ship.destroy({})': 'DELETE Cabin, DELETE Ship, UPDATE Crew',
    'Fleet.destroy({})': 'DELETE Fleet',
    '(await Fleet.findOne()).destroy({ force: true })':
      'DELETE Cabin, DELETE Fleet, DELETE Ship, UPDATE Crew, read Fleet',
    'db.query(\'DELETE FROM "Ships"\')': 'DELETE Cabin, DELETE Ships, UPDATE Crew',
  };
  expect(await tablesByCase(head, Object.keys(tables), files)).toEqual({ tables, triggers: [] });
});
