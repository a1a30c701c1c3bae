// Types that are defined by options: graphql-js's `GraphQLObjectType`, and Nexus's functions.
// The head of pothos.ts says what is not recognised.
import type { FlowReader, LibraryCall, Value } from '../../../flow/api.ts';
import type { SortRule } from '../../../model/rules.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { handContext } from '../../families/graphql/context.ts';
import { addDefinedField, functionsIn, graphqlStep, Phase, ROOTS } from '../../families/graphql/rows.ts';
import { ROOT_TYPES } from '../../families/graphql/syntax.ts';
import { argumentsOf, entriesOf, objectsIn, optionOf, typeNames } from '../../families/graphql/values.ts';
import { firstLine } from '../../families/routing/responses.ts';
import { NAME } from './names.ts';

const OBJECT_TYPE = '<graphql{,/type}>.GraphQLObjectType';
const NEXUS = '<{nexus,@nexus/schema}>';
const NEXUS_FIELD = `${NEXUS}.{queryField,mutationField,subscriptionField}`;

export const NEXUS_SORT: SortRule = {
  sort: 'definition',
  path: [`${NEXUS}.{*Type,*Field}@0`, '$definition.{nonNull,nullable,list}'],
};

export function prepareObjectTypes(feedback: Feedback): void {
  const { flow } = feedback;
  const { read } = flow;
  const hand = (options: Value[]): void => {
    const [relay, usual] = [optionOf(read, options, 'mutateAndGetPayload'), functionsIn({ flow: read }, options)];
    handContext(flow, relay, 1);
    handContext(flow, [...usual.filter((it) => !relay.includes(it)), ...optionOf(read, options, 'authorize')]);
  };
  feedback.onCall(NAME, OBJECT_TYPE, (_, call) =>
    flow.whenSettled(() => fieldsOf(read, call).forEach(([, options]) => hand(options))),
  );
  feedback.onCall(NAME, ['$definition.*', NEXUS_FIELD], (_, call) =>
    flow.whenSettled(() => hand(argumentsOf(read, call))),
  );
}

export function scanObjectTypes(file: FileScan): void {
  const { flow, read } = file;
  for (const match of file.calls(NAME, '<graphql{,/type}>.GraphQLSchema')) {
    for (const [option, usual] of Object.entries(ROOT_TYPES))
      for (const own of typeNames(flow, read.values(match, `arg0.${option}`))) file.emit(ROOTS, [own, usual]);
  }
  for (const match of file.calls(NAME, OBJECT_TYPE)) {
    const [type = ''] = read.texts(match, '{arg0.name}');
    for (const [name, options] of fieldsOf(flow, match.call)) {
      const [own] = functionsIn(file, options).flatMap((value) => flow.closures(value));
      const place = own ? { frame: own.environment, line: firstLine(own) } : { frame: match.frame, line: match.line };
      const field = {
        type,
        name,
        site: match.call.site,
        holders: [file.idOf(match.call)],
        rule: 'graphql/object-type',
      };
      addDefinedField(file, options, { ...place, ...field });
    }
  }
  for (const match of file.calls(NAME, NEXUS_FIELD)) addNexusField(file, match, match);
  for (const match of file.calls(NAME, '$definition.*'))
    if (match.subject) addNexusField(file, match, match.subject.hit);
}

/** Each field's name and options, also where graphql-relay makes it from them. */
function fieldsOf(flow: FlowReader, call: LibraryCall): [name: string, options: Value[]][] {
  const optionsOf = (value: Value): Value[] => {
    const maker = makerOf(value);
    return maker ? argumentsOf(flow, maker) : [value];
  };
  return objectsIn(flow, optionOf(flow, argumentsOf(flow, call), 'fields'))
    .flatMap((fields) => entriesOf(flow, fields))
    .map(([name, values]) => [name, values.flatMap(optionsOf)]);
}

/** `owner` is the call that defines or extends the field's type. */
function addNexusField(file: FileScan, match: Match, owner: { member?: string; call?: LibraryCall }): void {
  const { flow, read } = file;
  const { frame, line, call } = match;
  const root = ROOT_TYPES[(owner.member ?? '').replace(/(?:Type|Field)$/, '')];
  const [type] = root ? [root] : ['name', 'type'].flatMap((it) => typeNames(flow, read.values(owner, `arg0.${it}`)));
  const [name] = read.texts(match, '{arg0.name|arg0}');
  if (type === undefined || name === undefined || !owner.call) return;
  const options = argumentsOf(flow, call);
  const checks = optionOf(flow, options, 'authorize');
  const steps = checks.length > 0 ? [graphqlStep(file, checks, call.site, Phase.Own, 'authorize')] : [];
  const holders = [file.idOf(owner.call)];
  addDefinedField(file, options, { frame, line, site: call.site, type, name, steps, holders, rule: 'nexus/fields' });
}
