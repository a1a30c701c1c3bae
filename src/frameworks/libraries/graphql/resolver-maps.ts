// Resolver maps: `{ Query: { user() {} } }`. They are found where they are written, since they are merged in too many
// ways to follow, and the join keeps those that a schema has.
// Recognised: merged in any way, loaded by a glob, or typed as `Resolvers`; `combineResolvers`.
// Not recognised: schema directives, `composeResolvers`.
import type { FlowReader, Frame, Value } from '../../../flow/api.ts';
import type { Pin } from '../../../model/behaviour.ts';
import { Declare, OP, SUBJECT } from '../../../model/fact-fields.ts';
import { Op } from '../../../model/flow-facts.ts';
import { nameOfId } from '../../../model/symbols.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { PINS, rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { exportsIn, methodsOf } from '../../engine/names/members.ts';
import { handContext } from '../../families/graphql/context.ts';
import { fieldRow, FIELDS, functionsIn, HELD } from '../../families/graphql/rows.ts';
import type { FieldRow } from '../../families/graphql/rows.ts';
import { isRootType, labelOf } from '../../families/graphql/schema.ts';
import type { Schema } from '../../families/graphql/schema.ts';
import { argumentsOf, entriesOf, holdingsOf } from '../../families/graphql/values.ts';
import { firstLine } from '../../families/routing/responses.ts';
import { APPLY_MIDDLEWARE } from './middleware.ts';
import { NAME } from './names.ts';

const MAKE_SCHEMA = [
  '<{graphql-tools,@graphql-tools/*,apollo-server*}>.{makeExecutableSchema,addResolversToSchema,mergeSchemas,stitchSchemas}',
  '<graphql-yoga>.createSchema',
  '<@apollo/{subgraph,federation}>.build*Schema',
  '<graphql-modules>.createModule',
  '<graphql>.GraphQLSchema',
  '<{nexus,@nexus/schema}>.makeSchema',
  '$pothos.toSchema',
];
/** What they are given looks like resolvers, but holds rules, mocks or a client's cache updates. */
const OTHER_MAPS: [call: string | string[], source: string][] = [
  ['<graphql-shield>.shield', 'arg0'],
  [APPLY_MIDDLEWARE, 'arg1..'],
  ['<@graphql-tools/resolvers-composition>.composeResolvers', 'arg1'],
  [['<{@urql/exchange-graphcache,@apollo/client*,apollo-client,apollo-boost}>.*', '<@graphql-tools/mock>.*'], 'arg0.*'],
];
const TYPE_NAME = /^[A-Z]\w*$/;
/** As GraphQL Code Generator names them, perhaps after a prefix. */
const RESOLVERS_TYPE = /^(?:\w*(Query|Mutation|Subscription)|(\w*))Resolvers$/;

/** The resolvers of one type. */
interface Written {
  type: string;
  object: Value;
  map: Value;
  isTyped: boolean;
  /** It is assigned to the map, perhaps by code that merges others. */
  isAssigned: boolean;
}

interface TypeRow extends Pick<Written, 'isTyped' | 'isAssigned'> {
  holders: string[];
  fields: FieldRow[];
  pins: Pin[];
}

const TYPES = rowKind<TypeRow>('graphql/map types');
const NOT_RESOLVERS = rowKind<string>('graphql/other maps');

export function prepareMaps({ flow }: Feedback): void {
  const { read } = flow;
  const hand = (): void => {
    for (const { object } of flow.ownFrames().flatMap((frame) => writtenIn(read, frame)))
      for (const [, functions] of resolversOf(read, object)) handContext(flow, functions);
  };
  flow.onFile(({ isTest }) => void (isTest || flow.whenSettled(hand)));
}

export function scanMaps(file: FileScan): void {
  const { flow } = file;
  for (const frame of file.frames) for (const written of writtenIn(flow, frame)) addType(file, written);
  for (const { call } of file.calls(NAME, MAKE_SCHEMA))
    file.emit(HELD, holdingsOf(file, [...argumentsOf(flow, call), ...flow.callees(call)]));
  for (const [paths, source] of OTHER_MAPS) {
    for (const value of file.calls(NAME, paths).flatMap((match) => file.read.values(match, source)))
      for (const map of [value, ...flow.parents(value)])
        if (map.kind === 'object') file.emit(NOT_RESOLVERS, file.idOf(map));
  }
}

/** Its keys are fields of any root type, so the schema has to say which. */
export function addRootValue(file: FileScan, object: Value): void {
  addType(file, { type: '', object, map: object, isTyped: false, isAssigned: false });
}

export function joinMaps(found: Join, schema: Schema): void {
  const [held, others] = [new Set(found.rows(HELD).flat()), new Set(found.rows(NOT_RESOLVERS))];
  const all = found.rows(TYPES).filter(({ holders }) => !holders.some((id) => others.has(id)));
  const resolved = new Set(found.rows(FIELDS).map(labelOf));
  const listed = new Set<string>();
  const add = ({ fields, pins, isAssigned }: TypeRow): void => {
    for (const pin of pins) found.emit(PINS, pin);
    for (const field of fields.flatMap((it) => typed(it, schema))) {
      // Merging under computed keys gives every type the fields of all.
      const key = `${field.name} ${field.route.endpoint.handler?.symbol}`;
      if (isAssigned && listed.has(key)) continue;
      listed.add(key);
      found.emit(FIELDS, field);
    }
  };
  const isHeld = ({ holders }: TypeRow): boolean => holders.some((id) => held.has(id));
  for (const field of all.filter(isHeld).flatMap(({ fields }) => fields)) resolved.add(labelOf(field));
  // Another map was loaded in a way that is not followed if it resolves a field that nothing else does.
  const isLoaded = ({ fields, isTyped }: TypeRow): boolean =>
    fields.some((field) => {
      const isOnlyLead = resolved.size === 0 && isRootType(field.type);
      const isDeclared = schema.fieldsOf(field.type).length > 0 ? schema.find(field).length > 0 : isOnlyLead;
      return (isTyped || (isDeclared && held.size > 0)) && !resolved.has(labelOf(field));
    });
  const served = all.filter((row) => isHeld(row) || isLoaded(row));
  for (const row of served.toSorted((a, b) => Number(a.isAssigned) - Number(b.isAssigned))) add(row);
}

function typed(field: FieldRow, schema: Schema): FieldRow[] {
  if (field.type !== '') return [field];
  const types = ['Query', 'Mutation', 'Subscription'].filter((type) => schema.find({ ...field, type }).length > 0);
  return types.map((type) => ({ ...field, type }));
}

function addType(file: FileScan, { type, object, map, isTyped, isAssigned }: Written): void {
  const { flow } = file;
  const holders = [file.idOf(map), file.idOf(object)];
  const resolvers = resolversOf(flow, object);
  const fields = resolvers.map(([name, functions]) => {
    // Where a library combines several functions, the one that is written in the map says where the field is.
    const closures = functions.flatMap((value) => flow.closures(value)).map((it) => flow.unwrapped(it));
    const home = object.kind === 'object' ? object.frame?.fn.unit : undefined;
    const own = closures.find(({ fn }) => fn.unit === home) ?? closures[0];
    const place = own ? { frame: own.environment, line: firstLine(own) } : { frame: file.module.frame, line: 1 };
    const runs = { protocol: type === '' ? 'root' : undefined };
    return fieldRow(file, {
      ...place,
      runs,
      type,
      name,
      returns: [],
      functions,
      holders,
      rule: 'graphql/resolver-map',
    });
  });
  const names = resolvers.map(([name]) => name);
  const methods = object.kind === 'object' ? methodsOf(flow, object, names).map((it) => [it.name, it.symbol.id]) : [];
  const exported = [object, map].flatMap((it) => (it.kind === 'object' ? exportsIn(flow, it) : []));
  const pins = [...methods, ...exported.filter(([name]) => name === type || names.includes(name))].map(
    ([name, symbol = '']) => ({ symbol, reason: `the GraphQL schema knows it as "${name}"`, isUsed: true }),
  );
  file.emit(TYPES, { holders, fields, pins, isTyped, isAssigned });
}

function resolversOf(flow: FlowReader, object: Value): [name: string, functions: Value[]][] {
  return entriesOf(flow, object).flatMap(([name, values]): [string, Value[]][] => {
    const own = values.filter(({ kind }) => kind === 'closure' || kind === 'native' || kind === 'library');
    const functions = [...own, ...functionsIn({ flow }, values)];
    return functions.length > 0 && name !== 'default' ? [[name, functions]] : [];
  });
}

/** What the objects that a frame makes would resolve, if they were maps or the parts of one. */
function writtenIn(flow: FlowReader, frame: Frame): Written[] {
  const { facts } = frame.fn.facts;
  const typeOf = new Map<Value, RegExpExecArray>();
  for (const fact of facts) {
    if (fact[OP] !== Op.Implement) continue;
    const named = RESOLVERS_TYPE.exec(nameOfType(flow.variable(frame, fact[Declare.type])[0]));
    if (named) for (const object of flow.variable(frame, fact[SUBJECT])) typeOf.set(object, named);
  }
  const literals = facts.flatMap((fact) => (fact[OP] === Op.Object ? flow.variable(frame, fact[SUBJECT]) : []));
  const module = frame.closure ? undefined : flow.module(frame.fn.unit.path)?.exports;
  const exportsRoot = module && flow.ownFieldNames(module).some(isRootType);
  return [...literals, ...(exportsRoot ? [module] : [])].flatMap((map) => {
    const named = typeOf.get(map);
    const types = typesOfMap(flow, map, named !== undefined);
    const type = named?.[1] ?? named?.[2];
    return types.length > 0 || !type ? types : [{ type, object: map, map, isTyped: true, isAssigned: false }];
  });
}

function typesOfMap(flow: FlowReader, map: Value, isTyped: boolean): Written[] {
  const resolves = (object: Value): boolean =>
    object.kind === 'object' &&
    object.shape !== 'array' &&
    resolversOf(flow, object).some(([, functions]) => functions.some((it) => flow.closures(it).length > 0));
  return flow.ownFieldNames(map).flatMap((type) => {
    const own = TYPE_NAME.test(type) ? flow.ownField(map, type) : undefined;
    const objects = own?.written ? flow.values(own.cell).filter(resolves) : [];
    return objects.map((object) => ({ type, object, map, isTyped, isAssigned: !own?.defined }));
  });
}

/** Apollo Client has a `Resolvers` too, for its local state. */
function nameOfType(type: Value | undefined): string {
  if (type?.kind === 'type') return nameOfId(type.id ?? '');
  if (type?.kind !== 'library' || /client/.test(type.package.split('/').at(-1) ?? '')) return '';
  if (type.path.kind === 'generic') return nameOfType(type.path.of);
  return type.path.kind === 'member' ? type.path.name : '';
}
