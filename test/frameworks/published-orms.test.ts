import { expect, test } from 'vitest';
import { unknownMethods, type Probe } from '../support/published.ts';

// A harmless method writes nothing by itself. Some shape a write that another step makes, such as `merge` and Kysely's
// `createIndex`, whose table `on` gives.
const PROBES: Record<string, Probe> = {
  knex: {
    head: `import knex from 'knex'; const db = knex({}); const trx = await db.transaction();`,
    calls: {
      Knex: `await db.METHOD('crates')`,
      Transaction: `await trx.METHOD('crates')`,
      QueryBuilder: `await db('crates').METHOD('lids')`,
      SchemaBuilder: `await db.schema.METHOD('crates')`,
      Migrator: `await db.migrate.METHOD()`,
      Seeder: `await db.seed.METHOD()`,
    },
    harmless: `andHaving andHavingNotIn andWhere andWhereBetween andWhereILike andWhereJsonNotSubsetOf
      andWhereJsonNotSupersetOf andWhereJsonObject andWhereJsonPath andWhereJsonSubsetOf
      andWhereJsonSupersetOf andWhereLike andWhereNot andWhereNotBetween andWhereNotJsonObject andWhereRaw
      as asCallback avg avgDistinct clear clearCounters clearGroup clearHaving clearOrder clearSelect
      clearWhere clone column columnInfo columns comment connection count countDistinct debug denseRank
      distinct distinctOn except first forKeyShare forNoKeyUpdate forShare forUpdate fromRaw
      generateDdlCommands groupBy groupByRaw hasColumn hasTable having havingBetween havingIn
      havingNotBetween havingNotIn havingNotNull havingNull havingRaw havingWrapped hintComment intersect
      joinRaw jsonExtract jsonInsert jsonRemove jsonSet limit max min modify noWait offset onConflict
      options orHaving orHavingBetween orHavingNotBetween orHavingNotIn orHavingNotNull orHavingNull
      orHavingRaw orWhere orWhereBetween orWhereExists orWhereILike orWhereIn orWhereJsonNotSubsetOf
      orWhereJsonNotSupersetOf orWhereJsonObject orWhereJsonPath orWhereJsonSubsetOf orWhereJsonSupersetOf
      orWhereLike orWhereNot orWhereNotBetween orWhereNotExists orWhereNotIn orWhereNotJsonObject
      orWhereNotNull orWhereNull orWhereRaw orderBy orderByRaw partitionBy pipe pluck queryContext rank
      returning rowNumber select skipLocked stream sum sumDistinct timeout toQuery toSQL toString
      transacting union unionAll where whereBetween whereExists whereILike whereIn whereJsonNotSubsetOf
      whereJsonNotSupersetOf whereJsonObject whereJsonPath whereJsonSubsetOf whereJsonSupersetOf whereLike
      whereNot whereNotBetween whereNotExists whereNotIn whereNotJsonObject whereNotNull whereNull whereRaw
      whereWrapped with withMaterialized withNotMaterialized withRaw withRecursive withSchema withWrapped`,
  },
  kysely: {
    head: `import { Kysely, sql } from 'kysely'; const db = new Kysely({}); const trx = await db.startTransaction().execute();`,
    calls: {
      Kysely: `await db.METHOD('crates')`,
      ControlledTransaction: `await trx.METHOD('crates')`,
      SchemaModule: `await db.schema.METHOD('crates')`,
      SelectQueryBuilder: `await db.selectFrom('crates').METHOD('lids')`,
      InsertQueryBuilder: `await db.insertInto('crates').METHOD('lids')`,
      UpdateQueryBuilder: `await db.updateTable('crates').METHOD('lids')`,
      DeleteQueryBuilder: `await db.deleteFrom('crates').METHOD('lids')`,
      RawBuilder: 'await sql`DELETE FROM crates`.METHOD(db)',
    },
    harmless: `$asScalar $asTuple $assertType $call $castTo $if $narrowType as clearGroupBy clearLimit clearOffset
      clearOrderBy clearReturning clearSelect clearWhere columns compile createIndex crossJoinLateral
      defaultValues distinct distinctOn except exceptAll execute executeTakeFirst executeTakeFirstOrThrow
      explain expression expressionType fetch forKeyShare forNoKeyUpdate forShare forUpdate groupBy having
      havingRef ignore innerJoinLateral intersect intersectAll leftJoinLateral limit modifyEnd modifyFront
      noWait offset onConflict orAbort orFail orIgnore orRollback orderBy output outputAll returning
      returningAll select selectAll set skipLocked stream toOperationNode top union unionAll values where
      whereRef withPlugin withSchema withoutPlugins`,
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
    harmless: `addCommonTableExpression addFrom addGroupBy addOrderBy addSelect andHaving andWhere andWhereExists
      andWhereInIds cache callListeners clone collectionIndexExists collectionIndexInformation
      collectionIndexes comment concatRelationMetadata createQueryBuilder disableEscaping distinct
      distinctOn escape execute from fromDummy getCount getCurrentDatabase getCurrentSchema getDatabases
      getExists getId getMany getManyAndCount getManyToManyMetadata getMemorySql getMetadata
      getMongoRepository getOne getOneOrFail getParameters getQuery getQueryAndParameters getRawAndEntities
      getRawMany getRawOne getReplicationMode getRepository getSchemas getSql getTable getTables
      getTreeRepository getView getViews groupBy hasColumn hasDatabase hasId hasMetadata hasParameter
      hasRelation hasSchema hasTable having innerJoin innerJoinAndMapMany innerJoinAndMapOne
      innerJoinAndSelect leftJoin leftJoinAndMapMany leftJoinAndMapOne leftJoinAndSelect limit
      loadAllRelationIds loadMany loadOne loadRelationIdAndMap maxExecutionTime of offset orHaving orWhere
      orWhereExists orWhereInIds orderBy relation select setFindOptions setLock setOnLocked setOption
      setParameter setParameters setQueryRunner skip stream subQuery take timeTravelQuery useIndex
      useTransaction where whereExists whereInIds withDeleted`,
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
    harmless: `addHook afterBulkCreate afterBulkDestroy afterBulkSync afterBulkUpdate afterCreate afterDefine
      afterDestroy afterFind afterInit afterSave afterSync afterUpdate afterValidate beforeBulkCreate
      beforeBulkDestroy beforeBulkSync beforeBulkUpdate beforeCount beforeCreate beforeDefine beforeDestroy
      beforeFind beforeFindAfterExpandIncludeAll beforeFindAfterOptions beforeInit beforeSave beforeSync
      beforeUpdate beforeValidate equals equalsOneOf get getAttributes getDataValue getDatabaseName
      getDialect getForeignKeyReferencesForTable getForeignKeysForTables getQueryInterface getTableName
      hasHook hasHooks quoteIdentifier quoteIdentifiers quoteTable removeHook set setAttributes
      setAutocommit setDataValue setIsolationLevel showAllSchemas showAllTables toJSON`,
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
    harmless: `$assertPopulated $clearModifiedPaths $clone $createModifiedPathsSnapshot $getAllSubdocs $getChanges
      $getPopulatedDocs $ignore $inc $init $isDefault $isDeleted $isEmpty $isModified $isValid $markValid
      $model $parent $populated $restoreModifiedPathsSnapshot $session $set $timestamps $validate $where
      addCursorFlag addFields all allowDiskUse and append applyDefaults applyTimestamps applyVirtuals
      batchSize box cast circle clone collation comment count countDocuments cursor densify depopulate
      directModifiedPaths distinct elemMatch equals error estimatedDocumentCount exec exists explain facet
      fill find findAndCount findById findOne geometry get getChanges getClient getFilter getOptions
      getPopulatedPaths getQuery getUpdate graphLookup group gt gte hint in increment init intersects
      invalidate isDirectModified isDirectSelected isInit isModified isPathSelectedInclusive isSelected j
      lean limit listCollections listDatabases lookup lt lte markModified match maxDistance maxTimeMS merge
      mod model modifiedPaths mongooseOptions ne near nin nor option or orFail overwrite pipeline
      pipelineForUnionWith polygon populate populated post pre project projection read readConcern redact
      regex replaceRoot sample sanitizeProjection schemaLevelProjections search select selected
      selectedExclusively selectedInclusively session set setClient setOptions setQuery setUpdate size skip
      slice sort sortByCount tailable toBSON toConstructor toJSON toObject transform unionWith
      unmarkModified unwind validate validateSync w where within wtimeout`,
  },
  'mikro-orm': {
    head: `import { Collection, Entity, MikroORM } from '@mikro-orm/core';
      const orm = await MikroORM.init(); const { em } = orm;
      @Entity() class Crate { lids = new Collection<Crate>(this); }`,
    calls: {
      MikroORM: `await orm.METHOD()`,
      EntityManager: `await orm.em.METHOD(Crate)`,
      EntityRepository: `await orm.em.getRepository(Crate).METHOD({})`,
      Collection: `await new Crate().lids.METHOD()`,
      SqlEntityManager: `await em.METHOD(Crate)`,
      QueryBuilder: `await em.createQueryBuilder(Crate).METHOD({})`,
    },
    harmless: `addPolymorphicJoin addPropertyJoin addSelect addTPTParentJoins andHaving andOrderBy andWhere
      applyFilters applyJoinedFilters as cache checkConnection clone close collation comment connect
      contains count createAlias discoverEntities discoverEntitiesSync discoverEntity distinct distinctOn
      ensureTPTJoins execute exists filter find from getAliasForJoinPath getAliasMap getComparator
      getConnection getContext getCount getDriver getEntityFactory getEntityGenerator getEntityLoader
      getEventManager getFilterParams getFormattedQuery getHydrator getIdentifiers getItems getJoinForPath
      getKysely getLoggerContext getMetadata getMigrator getNativeQuery getNextAlias getParams getPlatform
      getQuery getReference getRepository getResult getResultAndCount getResultList getSchemaGenerator
      getSeeder getSingleResult getSnapshot getTransactionContext getUnitOfWork getValidator groupBy hasFlag
      having hintComment hydrate ignore indexBy indexHint init innerJoin innerJoinAndSelect innerJoinLateral
      innerJoinLateralAndSelect isConnected isDirty isEmpty isInTransaction isInitialized isPartial
      isTransactionDisabled join joinAndSelect leftJoin leftJoinAndSelect leftJoinLateral
      leftJoinLateralAndSelect limit load loadCount loadItems map matching merge offset onConflict orHaving
      orWhere orderBy populate populated processPopulateHint reconnect reduce returning scheduleFilterCheck
      scheduleSubQueryFilterCheck select setAbortOptions setDirty setFilterParams setFlag setFlushMode
      setLockMode setLoggerContext setPartitionLimit setTransactionContext shouldPopulate slice stream
      takeSnapshot toArray toJSON toQuery toRaw union unionAll unsetFlag where with withRecursive withSchema
      withSubQuery`,
  },
  objection: {
    head: `import { Model } from 'objection'; class Crate extends Model { static tableName = 'crates'; }`,
    calls: {
      Model: `await new Crate().METHOD()`,
      ModelStatics: `await Crate.METHOD()`,
      QueryBuilder: `await Crate.relatedQuery('lids').METHOD({})`,
    },
    harmless: `$afterDelete $afterFind $afterInsert $afterUpdate $afterValidate $beforeDelete $beforeInsert
      $beforeUpdate $beforeValidate $formatDatabaseJson $formatJson $omitFromDatabaseJson $omitFromJson
      $parseDatabaseJson $parseJson $set $setDatabaseJson $setJson $setRelated $toDatabaseJson $toJson
      $traverse $traverseAsync afterDelete afterFind afterInsert afterUpdate alias aliasFor allowGraph
      andHaving andWhere andWhereBetween andWhereColumn andWhereILike andWhereJsonNotSubsetOf
      andWhereJsonNotSupersetOf andWhereJsonObject andWhereJsonPath andWhereJsonSubsetOf
      andWhereJsonSupersetOf andWhereLike andWhereNot andWhereNotBetween andWhereNotColumn
      andWhereNotJsonObject andWhereRaw as avg avgDistinct beforeDelete beforeFind beforeInsert beforeUpdate
      castTo clear clearAllowGraph clearContext clearOrder clearSelect clearWhere clearWithGraph clone
      column columnInfo columns connection context count countDistinct createNotFoundError
      createValidationError createValidator crossJoin debug distinct distinctOn emptyInstance except execute
      findById findByIds findOne first for forKeyShare forNoKeyUpdate forShare forUpdate from fromRaw
      fullOuterJoin fullOuterJoinRelated getGraphSettings getRelation getRelations graphExpressionObject
      groupBy groupByRaw has hasSelects hasWheres hasWithGraph having havingBetween havingExists havingIn
      havingNotBetween havingNotExists havingNotIn havingNotNull havingNull havingRaw havingWrapped ignore
      innerJoin innerJoinRelated intersect into isDelete isExecutable isFind isInsert isInternal
      isJoinChildQuery isRelate isUnrelate isUpdate join joinRaw joinRelated jsonExtract jsonInsert
      jsonRemove jsonSet knex leftJoin leftJoinRelated leftOuterJoin leftOuterJoinRelated limit max merge
      min modelClass modifiers modify modifyGraph modifyJoin noWait none offset onBuild onBuildKnex
      onConflict onError orHaving orHavingBetween orHavingExists orHavingIn orHavingNotBetween
      orHavingNotExists orHavingNotIn orHavingNotNull orHavingNull orHavingRaw orWhere orWhereBetween
      orWhereColumn orWhereExists orWhereILike orWhereIn orWhereJsonHasAll orWhereJsonHasAny
      orWhereJsonIsArray orWhereJsonIsObject orWhereJsonNotArray orWhereJsonNotObject orWhereJsonNotSubsetOf
      orWhereJsonNotSupersetOf orWhereJsonObject orWhereJsonPath orWhereJsonSubsetOf orWhereJsonSupersetOf
      orWhereLike orWhereNot orWhereNotBetween orWhereNotColumn orWhereNotExists orWhereNotIn
      orWhereNotJsonObject orWhereNotNull orWhereNull orWhereRaw orderBy orderByRaw outerJoin
      outerJoinRelated page range reject resolve resultSize returning rightJoin rightJoinRelated
      rightOuterJoin rightOuterJoinRelated runAfter runBefore select skipLocked sum sumDistinct table
      tableName tableNameFor tableRef tableRefFor throwIfNotFound timeout toJSON toKnexQuery transacting
      traverse traverseAsync union unionAll where whereBetween whereColumn whereComposite whereExists
      whereILike whereIn whereInComposite whereJsonHasAll whereJsonHasAny whereJsonIsArray whereJsonIsObject
      whereJsonNotArray whereJsonNotObject whereJsonNotSubsetOf whereJsonNotSupersetOf whereJsonObject
      whereJsonPath whereJsonSubsetOf whereJsonSupersetOf whereLike whereNot whereNotBetween whereNotColumn
      whereNotExists whereNotIn whereNotInComposite whereNotJsonObject whereNotNull whereNull whereRaw
      whereWrapped with withGraph withGraphFetched withGraphJoined withMaterialized withNotMaterialized
      withRecursive withSchema withWrapped ~M ~R ~X`,
  },
};

test.each(Object.entries(PROBES))('the rules know every published method of %s', async (library, probe) => {
  expect(await unknownMethods(library, probe)).toEqual([]);
});
