// Names that a library copies from a class or a member to a database or a schema, unless it is given another.
import type { Pin } from '../../../model/behaviour.ts';
import { GETTER_PREFIX, SETTER_PREFIX } from '../../../model/flow-facts.ts';
import type { Path } from '../../../model/rules.ts';
import type { Match } from '../calls.ts';
import type { FileScan } from '../file-scan.ts';
import { rowKind } from '../findings.ts';
import { isNameRead } from './members.ts';

interface Naming {
  /** A decorator, or a static method of the class. */
  call: Path | Path[];
  /** What gets the name. */
  named: string;
  /** The options that give it another. `''` stands for a first argument that is a string. */
  givenAs: string[];
  /** Callers outside the project run it. */
  isUsed?: true;
}

const SEQUELIZE = '<{sequelize,sequelize-typescript,@sequelize/core,@sequelize/core/*}>';
const MIKRO_ORM = '<@mikro-orm/*>';
const GRAPHQL = '<{@nestjs/graphql,type-graphql}>';
const TABLE_OPTIONS = ['tableName', 'modelName'];

const NAMINGS: Naming[] = [
  { call: [`${SEQUELIZE}.Table`, `${SEQUELIZE}.Model.init`], named: 'table', givenAs: TABLE_OPTIONS },
  { call: `${SEQUELIZE}.{Column,Attribute}`, named: 'column', givenAs: ['field', 'columnName'] },
  { call: '<typeorm>.{Entity,ViewEntity}', named: 'table', givenAs: ['', 'name'] },
  { call: '<typeorm>.ChildEntity', named: 'stored type of its rows', givenAs: [''] },
  { call: '<typeorm>.*Column', named: 'column', givenAs: ['name'] },
  { call: `${MIKRO_ORM}.Entity`, named: 'table', givenAs: ['tableName', 'collection'] },
  { call: `${MIKRO_ORM}.Property`, named: 'column', givenAs: ['fieldName', 'name'] },
  { call: '<@nestjs/mongoose>.Schema', named: 'collection', givenAs: ['collection'] },
  { call: ['<@nestjs/mongoose>.Prop', '<@typegoose/typegoose>.{prop,Prop}'], named: 'stored field', givenAs: [] },
  { call: `${GRAPHQL}.{ObjectType,InputType,InterfaceType}`, named: 'GraphQL type', givenAs: [''] },
  {
    call: `${GRAPHQL}.{Query,Mutation,Subscription,Field,ResolveField,FieldResolver}`,
    named: 'GraphQL field',
    givenAs: ['', 'name'],
    isUsed: true,
  },
  { call: '<class-transformer>.Expose', named: 'serialised field', givenAs: ['name'], isUsed: true },
];

export const DECORATED_PINS = rowKind<Pin>('names/decorated');

export function scanDecorated(file: FileScan): void {
  const embedded = embeddedSchemas(file);
  for (const { call, named, givenAs, isUsed = false } of NAMINGS) {
    for (const match of file.calls('names', call)) {
      if (embedded.has(match.call) || givesName(file, match, givenAs)) continue;
      for (const { id, name } of namedBy(file, match)) {
        file.emit(DECORATED_PINS, { symbol: id, reason: `the ${named} is named after "${name}"`, isUsed });
      }
    }
  }
  for (const match of file.calls('names', '<@typegoose/typegoose>.{getModelForClass,getDiscriminatorModelForClass}')) {
    if (file.read.values(match, 'arg1.schemaOptions.collection|arg1.options.customName').length > 0) continue;
    for (const model of file.read.values(match, 'arg0..')) {
      if (model.kind === 'class') pinName(file, model.id, `the collection is named after "${model.name}"`);
    }
  }
  pinMigrations(file);
}

function pinName(file: FileScan, symbol: string, reason: string): void {
  file.emit(DECORATED_PINS, { symbol, reason, isUsed: false });
}

/** A Nest schema has a collection of its name only if some code reads that name, to register it. */
function embeddedSchemas(file: FileScan): Set<Match['call']> {
  const isRegistered = (match: Match): boolean =>
    file.read.values(match, 'decoratedClass').some((it) => isNameRead(file.flow, it));
  const schemas = file.calls('names', '<@nestjs/mongoose>.Schema');
  return new Set(schemas.filter((match) => !isRegistered(match)).map(({ call }) => call));
}

function givesName(file: FileScan, match: Match, givenAs: string[]): boolean {
  // A decorator that is applied as it is has no options.
  if (match.call.site.fact.kind === 'decorate') return false;
  if (givenAs.includes('') && file.read.values(match, 'arg0').some(({ kind }) => kind === 'string')) return true;
  return file.read.texts(match, match.applied ? '{arg0...$keys}' : '{arg1.$keys}').some((key) => givenAs.includes(key));
}

/** A plain field is no symbol, so only classes, methods and accessors are found. */
function namedBy(file: FileScan, match: Match): { id: string; name: string }[] {
  const classes = file.read
    .values(match, match.applied ? 'decoratedClass' : 'receiver')
    .filter((it) => it.kind === 'class');
  const name = match.applied?.target.member;
  if (name === undefined) return classes;
  const members = classes.flatMap(({ prototype }) =>
    ['', GETTER_PREFIX, SETTER_PREFIX].flatMap((prefix) => file.flow.field(prototype, prefix + name)),
  );
  return members.flatMap((member) => file.flow.closures(member)).map(({ fn }) => ({ id: fn.id, name }));
}

/** TypeORM records each migration that has run under its `name`, or else its class's, and runs any that it lacks. */
function pinMigrations(file: FileScan): void {
  const { flow } = file;
  for (const declared of file.classes) {
    if (!flow.ownField(declared.prototype, 'up')?.written) continue;
    const types = declared.fact.implements.flatMap((type) => flow.variable(declared.construct.environment, type));
    const isMigration = [...types, ...flow.libraryBases(declared)].some(
      (it) => it.kind === 'library' && it.package === 'typeorm',
    );
    if (isMigration && !flow.instances(declared).some((instance) => flow.fieldNames(instance).includes('name')))
      pinName(file, declared.id, `the database records the migration as "${declared.name}"`);
  }
}
