// Resolvers that are methods of decorated classes. Nest and TypeGraphQL spell them nearly alike.
import type { Value } from '../../../flow/api.ts';
import { GETTER_PREFIX } from '../../../model/flow-facts.ts';
import type { Applied, DecoratedClass } from '../../engine/decorated-class.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { injectedInto } from '../routing/controllers.ts';
import { DECLARED, functionsIn } from './rows.ts';
import type { Field } from './rows.ts';
import { isRootType } from './schema.ts';
import { argumentsOf, optionOf, typeNames } from './values.ts';

const RESOLVING = '{Query,Mutation,Subscription,ResolveField,ResolveProperty,ResolveReference,FieldResolver,Field}';

export interface MethodField extends Field {
  member: string;
  /** The decorator's options. */
  options: Value[];
}

/** The class's resolvers. It also declares the class's plain fields. `from` is the package, as the start of a path. */
export function fieldsOfClass(file: FileScan, decorated: DecoratedClass, from: string, rule: string): MethodField[] {
  const { flow } = file;
  const { owner } = decorated;
  for (const match of decorated.onClass(`${from}.ObjectType`)) {
    for (const type of typeNames(flow, file.read.values(match, 'arg0...implements')))
      file.emit(DECLARED, { type, name: '', returns: [owner.name] });
  }
  return decorated.all(`${from}.${RESOLVING}`).flatMap((match): MethodField[] => {
    const { member, type: declaredType } = match.applied.target;
    if (member === undefined) return [];
    const given = argumentsOf(flow, match.call);
    const options = given.filter(({ kind }) => kind === 'object');
    const [name = member] = flow.texts([...given, ...optionOf(flow, options, 'name')]);
    const thunks = given.filter(({ kind }) => kind === 'closure');
    const returns = typeNames(flow, thunks.length > 0 ? thunks : flow.variable(match.frame, declaredType));
    const type = parentType(file, decorated, from, match);
    const [getter] = flow.field(owner.prototype, GETTER_PREFIX + member).flatMap((it) => flow.closures(it));
    const own = decorated.methods.get(member) ?? getter;
    if (match.member === 'Field') file.emit(DECLARED, { type, name, returns });
    if (!own) return [];
    const functions = [own, ...functionsIn(file, options)];
    const topics = flow.texts(flow.elements(optionOf(flow, options, 'topics').flatMap((it) => resultsOf(file, it))));
    const place = { frame: match.frame, line: match.line, site: match.call.site, method: decorated.frameOf(member) };
    const runs = { self: file.idOf(owner), notes: injectedInto(file, decorated, member) };
    return [
      { ...place, runs, type, name, returns, member, options, functions, topics, holders: [file.idOf(owner)], rule },
    ];
  });
}

function resultsOf({ flow }: FileScan, value: Value): Value[] {
  return value.kind === 'closure' ? flow.results(value) : [value];
}

function parentType(file: FileScan, decorated: DecoratedClass, from: string, match: Applied): string {
  const { member: decorator = '' } = match;
  if (isRootType(decorator)) return decorator;
  if (decorator === 'Field') return decorated.owner.name;
  const path = `${from}.Resolver`;
  const marks = [...decorated.onMember(match.applied.target.member ?? '', path), ...decorated.onClass(path)];
  return marks.flatMap((mark) => typeNames(file.flow, file.read.values(mark, 'arg0')))[0] ?? decorated.owner.name;
}
