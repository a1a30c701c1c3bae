import { expect, test } from 'vitest';
import { tablesByCase } from '../support/tables.ts';

test('models, documents, statics, methods, plugins and middleware', async () => {
  const head = `
    import mongoose, { Model, Schema } from 'mongoose';
    import { InjectModel } from '@nestjs/mongoose';
    const Audit = mongoose.model('Audit', new Schema({}));
    const schema = new Schema({});
    schema.statics.purge = function () { return this.deleteMany({}); };
    schema.methods.touch = function () { return this.updateOne({}); };
    schema.plugin((given) => { given.statics.list = function () { return this.find(); }; });
    schema.post('save', () => Audit.create({}));
    const User = mongoose.model('User', schema);
    User.watch().on('change', () => Audit.create({}));
    class Cats {
      constructor(@InjectModel('Cat') private cats: Model<unknown>) {}
      add() { return new this.cats({}).save(); }
    }
    const addCat = (cats: Cats) => cats.add();
    interface IDog { name: string }
    const addDogs = (dogs: Model<IDog>) => dogs.insertMany([]);
    const plain = { create() {}, save() {} };`;
  const tables = {
    'User.findById(1)': 'read User',
    'User.create({})': 'INSERT Audit, INSERT User',
    'new User({}).save()': 'INSERT Audit, UPSERT User',
    "(await User.findOne().populate('x').exec()).deleteOne()": 'DELETE User, read User',
    "for (const user of await User.find().limit(1).populate('x')) user.touch()": 'UPDATE User, read User',
    'Audit.findOne({}, (error, audit) => audit.remove())': 'DELETE Audit, read Audit',
    'User.find().deleteMany()': 'DELETE User, read User',
    'User.updateOne({}, {}, { upsert: true })': 'UPSERT User',
    "mongoose.model('User').purge()": 'DELETE User',
    'User.list()': 'read User',
    'addCat(req.nothing)': 'UPSERT Cat',
    'addDogs(req.nothing)': 'INSERT Dog',
    "mongoose.connection.collection('raw').insertOne({})": 'INSERT raw',
    'new User({}); plain.create(); plain.save()': '',
  };
  expect(await tablesByCase(head, Object.keys(tables))).toEqual({ tables, triggers: ['database_trigger change User'] });
});

test('chained writes, collections, the registry, references and subdocuments', async () => {
  const head = `
    import mongoose, { Schema } from 'mongoose';
    const Log = mongoose.model('Log', new Schema({}));
    const Keeper = mongoose.model('Keeper', new Schema({ mentor: { type: Schema.Types.ObjectId, ref: 'Log' } }));
    const frame = new Schema({});
    frame.pre('save', () => Log.insertMany([]));
    frame.methods.scrape = () => Log.deleteMany({});
    const Hive = mongoose.model('Hive', new Schema({ frames: [frame], keepers: [{ type: Schema.Types.ObjectId, ref: 'Keeper' }] }));
    const watched = new Schema({});
    watched.pre(/^find/, () => Log.updateMany({}, {}));
    const Swarm = mongoose.model('Swarm', watched);`;
  const tables = {
    'Hive.findOne().findOneAndDelete()': 'DELETE Hive, read Hive',
    'Hive.where({}).lean().slice().updateMany({})': 'UPDATE Hive, read Hive',
    'new Keeper().$save()': 'UPSERT Keeper',
    'Keeper.find().cursor().eachAsync((keeper) => keeper.save())': 'UPSERT Keeper, read Keeper',
    'Keeper.collection.insertMany([])': 'INSERT Keeper',
    '(await mongoose.models.Keeper.findOne()).deleteOne()': 'DELETE Keeper, read Keeper',
    "mongoose.connection.bulkWrite([{ model: 'Keeper' }])": 'UPSERT Keeper',
    'mongoose.connection.dropDatabase()': 'DDL',
    'Keeper.updateOne({}, {}, { upsert: false })': 'UPDATE Keeper',
    "Keeper.aggregate([{ $merge: { into: 'totals' } }])": 'UPSERT totals, read Keeper',
    "Hive.find().populate({ path: 'keepers', populate: 'mentor' })": 'read Hive, read Keeper, read Log',
    'Hive.create({})': 'INSERT Hive, INSERT Log',
    '(await Hive.findOne()).frames[0].scrape()': 'DELETE Log, read Hive',
    'Swarm.findById(1)': 'UPDATE Log, read Swarm',
    'Swarm.create({})': 'INSERT Swarm',
  };
  expect(await tablesByCase(head, Object.keys(tables))).toEqual({ tables, triggers: [] });
});
