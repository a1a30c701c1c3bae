// Names that a library copies from a class or a member to a database or a schema, unless it is given another.
import { libraryBases } from '../../../flow/fallbacks/outside.ts';
import { GETTER_PREFIX, SETTER_PREFIX } from '../../../model/flow-facts.ts';
import type { Path } from '../../../model/rules.ts';
import type { Match } from '../calls.ts';
import { closuresOf, fieldNames, fieldValues } from '../objects.ts';
import type { Recognition } from '../recognition.ts';

interface Naming {
  /** A decorator, or a static method of the class. */
  call: Path | Path[];
  /** What gets the name. */
  thing: string;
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
  { call: [`${SEQUELIZE}.Table`, `${SEQUELIZE}.Model.init`], thing: 'table', givenAs: TABLE_OPTIONS },
  { call: `${SEQUELIZE}.{Column,Attribute}`, thing: 'column', givenAs: ['field', 'columnName'] },
  { call: '<typeorm>.{Entity,ViewEntity}', thing: 'table', givenAs: ['', 'name'] },
  { call: '<typeorm>.ChildEntity', thing: 'stored type of its rows', givenAs: [''] },
  { call: '<typeorm>.*Column', thing: 'column', givenAs: ['name'] },
  { call: `${MIKRO_ORM}.Entity`, thing: 'table', givenAs: ['tableName', 'collection'] },
  { call: `${MIKRO_ORM}.Property`, thing: 'column', givenAs: ['fieldName', 'name'] },
  { call: '<@nestjs/mongoose>.Schema', thing: 'collection', givenAs: ['collection'] },
  { call: ['<@nestjs/mongoose>.Prop', '<@typegoose/typegoose>.{prop,Prop}'], thing: 'stored field', givenAs: [] },
  { call: `${GRAPHQL}.{ObjectType,InputType,InterfaceType}`, thing: 'GraphQL type', givenAs: [''] },
  {
    call: `${GRAPHQL}.{Query,Mutation,Subscription,Field,ResolveField,FieldResolver}`,
    thing: 'GraphQL field',
    givenAs: ['', 'name'],
    isUsed: true,
  },
  { call: '<class-transformer>.Expose', thing: 'serialised field', givenAs: ['name'], isUsed: true },
];

export function pinDecorated(cx: Recognition): void {
  const embedded = embeddedSchemas(cx);
  for (const { call, thing, givenAs, isUsed } of NAMINGS) {
    for (const match of cx.calls('names', call)) {
      if (embedded.has(match.call) || givesName(cx, match, givenAs)) continue;
      for (const { id, name } of namedBy(cx, match)) {
        const reason = `the ${thing} is named after "${name}"`;
        if (isUsed) cx.pins.use(id, reason);
        else cx.pins.name(id, reason);
      }
    }
  }
  for (const match of cx.calls('names', '<@typegoose/typegoose>.{getModelForClass,getDiscriminatorModelForClass}')) {
    if (cx.read.values(match, 'arg1.schemaOptions.collection|arg1.options.customName').length > 0) continue;
    for (const model of cx.read.values(match, 'arg0..')) {
      if (model.kind === 'class') cx.pins.name(model.id, `the collection is named after "${model.name}"`);
    }
  }
  pinMigrations(cx);
}

/** A Nest schema has a collection of its name only if some code reads that name, to register it. */
function embeddedSchemas(cx: Recognition): Set<Match['call']> {
  const isRegistered = (match: Match): boolean =>
    cx.read.values(match, 'decoratedClass').some((it) => it.kind === 'class' && it.fields?.get('name')?.read);
  const schemas = cx.calls('names', '<@nestjs/mongoose>.Schema');
  return new Set(schemas.filter((match) => !isRegistered(match)).map(({ call }) => call));
}

function givesName(cx: Recognition, match: Match, givenAs: string[]): boolean {
  // A decorator that is applied as it is has no options.
  if (match.call.site.fact.kind === 'decorate') return false;
  if (givenAs.includes('') && cx.read.values(match, 'arg0').some(({ kind }) => kind === 'string')) return true;
  return cx.read.texts(match, match.applied ? '{arg0...$keys}' : '{arg1.$keys}').some((key) => givenAs.includes(key));
}

/** A plain field is no symbol, so only classes, methods and accessors are found. */
function namedBy(cx: Recognition, match: Match): { id: string; name: string }[] {
  const classes = cx.read
    .values(match, match.applied ? 'decoratedClass' : 'receiver')
    .filter((it) => it.kind === 'class');
  const name = match.applied?.target.member;
  if (name === undefined) return classes;
  const members = classes.flatMap(({ prototype }) =>
    ['', GETTER_PREFIX, SETTER_PREFIX].flatMap((prefix) => fieldValues(prototype, prefix + name)),
  );
  return members.flatMap((member) => closuresOf(member)).map(({ fn }) => ({ id: fn.id, name }));
}

/** TypeORM records each migration that has run under its `name`, or else its class's, and runs any that it lacks. */
function pinMigrations({ solver, pins }: Recognition): void {
  for (const declared of solver.classes) {
    const { fn, environment } = declared.construct;
    if (fn.unit.isTest || !declared.prototype.fields?.get('up')?.written) continue;
    const types = declared.fact.implements.flatMap((type) => solver.cell(environment, type)?.values ?? []);
    const isMigration = [...types, ...libraryBases(declared)].some(
      (it) => it.kind === 'library' && it.package === 'typeorm',
    );
    if (isMigration && !declared.instances.some((instance) => fieldNames(instance).includes('name')))
      pins.name(declared.id, `the database records the migration as "${declared.name}"`);
  }
}
