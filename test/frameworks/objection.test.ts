import { expect, test } from 'vitest';
import { tablesByCase } from '../support/tables.ts';

test('queries of models, rows and relations, graphs and hooks', async () => {
  const head = `
    import { Model } from 'objection';
    class Base extends Model {
      static purge() { return this.query().delete(); }
    }
    class Log extends Model { static tableName = 'logs'; }
    class Song extends Base {
      static tableName = 'songs';
      $afterInsert() { return Log.query().insert({}); }
      static beforeDelete() { return Log.query().patch({}); }
    }
    class Venue extends Base { static tableName = 'venues'; }
    class Label extends Base {}
    class Band extends Base {
      static get tableName() { return 'bands'; }
      static get relationMappings() {
        return {
          songs: { relation: Model.HasManyRelation, modelClass: Song },
          label: { relation: Model.BelongsToOneRelation, modelClass: () => Label },
          venues: { relation: Model.ManyToManyRelation, modelClass: Venue, join: { through: { from: 'gigs.bandId' } } },
        };
      }
      rename() { return this.$query().patch({}); }
    }`;
  const tables = {
    "Band.query().where('a', 1).withGraphFetched('[songs, label]')": 'read Band, read Label, read Song',
    'Song.query().insert({})': 'INSERT Log, INSERT Song',
    "Venue.query().insert({}).onConflict('id').merge()": 'UPSERT Venue',
    'Venue.query().patchAndFetchById(1, {})': 'UPDATE Venue',
    'Venue.purge()': 'DELETE Venue',
    'Song.purge()': 'DELETE Song, UPDATE Log',
    '(await Band.query().findById(1)).rename()': 'UPDATE Band, read Band',
    'for (const venue of await Venue.query().limit(1)) venue.$query().delete()': 'DELETE Venue, read Venue',
    "Band.relatedQuery('songs').for(1)": 'read Song',
    "Band.relatedQuery('venues').for(1).relate(2)": 'INSERT gigs',
    "Band.fromJson({}).$relatedQuery('label').unrelate()": 'UPDATE Band',
    "Band.relatedQuery('songs').for(1).insert({})": 'INSERT Log, INSERT Song',
    'Band.query().insertGraph({ venues: [{}] })': 'INSERT Band, INSERT Venue, INSERT gigs',
    "Band.transaction((trx) => trx('fans').del())": 'DELETE fans',
    '({ query: () => new Set() }).query().delete(1)': '',
  };
  expect(await tablesByCase(head, Object.keys(tables))).toEqual({ tables, triggers: [] });
});
