// Checked against the source of @pothos/core 4.15.1, and of its plugins for Prisma 4.17.0, Relay 4.8.1 and scope-auth 4.2.1.
// Pothos, Nexus, graphql-js: types and fields, Prisma and Relay fields, `authScopes`, `authorize`, `rootValue`.
// Not recognised: fields that a plugin generates.
import type { LibraryCall, Value } from '../../../flow/api.ts';
import type { SortRule } from '../../../model/rules.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { CONTEXT_POSITION, handContext } from '../../families/graphql/context.ts';
import { addDefinedField, functionsIn, graphqlStep, LAYERS, Phase } from '../../families/graphql/rows.ts';
import { ROOT_TYPES } from '../../families/graphql/syntax.ts';
import { argumentsOf, entriesOf, objectsIn, optionOf, typeMadeBy, typeNames } from '../../families/graphql/values.ts';
import type { Step } from '../../families/routing/router-rows.ts';
import { withRuns } from '../../families/routing/steps.ts';
import { NAME } from './names.ts';

const BUILDER = ['<@pothos/core>', '<@pothos/core>.SchemaBuilder'];
const TYPES = ['$pothos.{*Type,*Object,*Interface,node,*Node}', '$pothos.*Ref().implement'];
const RELAY_MUTATION = '$pothos.relayMutationField';
/** Their resolvers take the query of the ORM first. */
const TAKES_QUERY = /^(?:prisma|drizzle)(?:Field|Connection)|^relat(?:ion|edConnection)$/;

export const POTHOS_SORTS: SortRule[] = [
  { sort: 'pothos', path: BUILDER.map((path) => `${path}#`) },
  { sort: 'pothos-fields', path: ['$pothos.*@0', '$pothos.*().implement@0', '$pothos-fields.withAuth()'] },
];

export function preparePothos(feedback: Feedback): void {
  const { flow } = feedback;
  const { read } = flow;
  feedback.onCall(NAME, ['$pothos-fields.*', RELAY_MUTATION], (_, call, { member = '' }) =>
    flow.whenSettled(() => {
      const options = argumentsOf(read, call);
      handContext(flow, functionsIn({ flow: read }, options), CONTEXT_POSITION + Number(TAKES_QUERY.test(member)));
      handContext(flow, optionOf(read, options, 'authScopes'));
    }),
  );
  feedback.onCall(NAME, BUILDER, (_, call) =>
    flow.whenSettled(() => handContext(flow, scopeLoaders({ flow: read }, call), 0)),
  );
}

export function scanPothos(file: FileScan): void {
  const { flow, read } = file;
  for (const { call } of file.calls(NAME, BUILDER)) {
    const loaders = scopeLoaders(file, call);
    const lazy = objectsIn(flow, loaders).flatMap((scopes) => entriesOf(flow, scopes).flatMap(([, values]) => values));
    const step = graphqlStep(file, [...loaders, ...lazy], call.site, Phase.Guard, 'loader');
    const steps = loaders.length > 0 ? [withRuns(step, { values: loaders.map((it) => file.idOf(it)) })] : [];
    file.emit(LAYERS, { holds: [file.idOf(call)], rules: [{ type: '*', name: '*', steps }], needsMark: true });
  }
  for (const match of file.calls(NAME, TYPES)) {
    const [type] = [...rootOf(match), ...typeMadeBy(flow, match.call)];
    if (type === undefined || /^(?:input|enum|scalar|addScalar)/.test(match.member ?? '')) continue;
    const given = argumentsOf(flow, match.call);
    addFields(file, match, type, [
      ...optionOf(flow, given, 'fields'),
      ...given.filter(({ kind }) => kind === 'closure'),
    ]);
    const rules = [{ type, name: '*', steps: scopeSteps(file, optionOf(flow, given, 'authScopes'), match.call) }];
    file.emit(LAYERS, { holds: holdersOf(file, match), rules, isTypeGuard: true });
  }
  for (const match of file.calls(NAME, '$pothos.*Fields'))
    for (const type of ownerOf(file, match)) addFields(file, match, type, read.values(match, 'arg-1'));
  for (const match of file.calls(NAME, '$pothos.*Field')) {
    const isRelay = match.member === 'relayMutationField';
    const definitions = isRelay ? [match.call] : read.values(match, 'arg-1()').flatMap((it) => makerOf(it) ?? []);
    for (const type of isRelay ? ['Mutation'] : ownerOf(file, match)) {
      for (const name of read.texts(match, isRelay ? '{arg0}' : '{arg-2}'))
        for (const call of definitions) addField(file, match, type, name, call);
    }
  }
}

function scopeLoaders({ flow }: Pick<FileScan, 'flow'>, builder: LibraryCall): Value[] {
  const options = argumentsOf(flow, builder);
  return optionOf(flow, [...options, ...optionOf(flow, options, 'scopeAuth')], 'authScopes');
}

function rootOf({ member = '' }: Match): string[] {
  const root = ROOT_TYPES[member.replace(/(?:Type|Fields?)$/, '')];
  return root ? [root] : [];
}

function ownerOf(file: FileScan, match: Match): string[] {
  const root = rootOf(match);
  return root.length > 0 ? root : typeNames(file.flow, file.read.values(match, 'arg0')).slice(0, 1);
}

function holdersOf(file: FileScan, { subject }: Match): string[] {
  const builder = makerOf(subject?.value);
  return builder ? [file.idOf(builder)] : [];
}

/** Each of `makers` returns an object of fields. */
function addFields(file: FileScan, match: Match, type: string, makers: Value[]): void {
  for (const [name, values] of objectsIn(file.flow, makers).flatMap((fields) => entriesOf(file.flow, fields)))
    for (const call of values.flatMap((value) => makerOf(value) ?? [])) addField(file, match, type, name, call);
}

function addField(file: FileScan, match: Match, type: string, name: string, call: LibraryCall): void {
  const { flow } = file;
  const { site } = call;
  const options = argumentsOf(flow, call);
  const before = flow.values(site.subject).flatMap((value) => makerOf(value) ?? []);
  const withAuth = before.filter((it) => it.site.fact.name === 'withAuth').flatMap((it) => argumentsOf(flow, it));
  const steps = scopeSteps(file, [...withAuth, ...optionOf(flow, options, 'authScopes')], call);
  const field = { frame: site.frame, line: site.fact.line, site, type, name, steps, holders: holdersOf(file, match) };
  const skipsTypeGuards = flow.texts(optionOf(flow, options, 'skipTypeScopes')).includes('true');
  const runs = { protocol: TAKES_QUERY.test(site.fact.name ?? '') ? 'query' : undefined };
  addDefinedField(file, options, { ...field, runs, rule: 'pothos/fields' }, skipsTypeGuards);
}

/** `scopes` holds an object of the scopes that are needed, or a function that decides. */
function scopeSteps(file: FileScan, scopes: Value[], { site }: LibraryCall): Step[] {
  const names = scopes.flatMap((value) => (value.kind === 'object' ? file.flow.fieldNames(value) : []));
  const name = names.length > 0 ? `authScopes(${names.join(', ')})` : 'authScopes';
  return scopes.length > 0 ? [{ ...graphqlStep(file, scopes, site, Phase.Guard, 'scopes'), name }] : [];
}
