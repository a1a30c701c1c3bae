// Which entity a call is about, and the instances of it that the call returns.
import type { Call } from '../../../flow/core/frames.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { LibraryValue, ObjectValue } from '../../../flow/core/values.ts';
import type { Value } from '../../../flow/core/values.ts';
import { addParent, field, libraryMember, unnamed, watchThings, writable } from '../../../flow/rules/heap.ts';
import { sharedInstance } from '../../../flow/rules/invoke.ts';
import { TYPE_PREFIX } from '../../../model/flow-facts.ts';
import { anyOf } from '../../families/tables/effects.ts';
import { exportOf, heirOf } from '../../families/tables/models.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { Hit, Subject } from '../../engine/matcher.ts';
import { Injector } from '../../families/injection/injector.ts';
import { RETURNS_ENTITY, RETURNS_LIST } from './methods.ts';

/** The field in which a subclass of `Repository` keeps its entity. No code can name it. */
export const ENTITY = `${TYPE_PREFIX}(entity)`;

const RETURNING = anyOf([...RETURNS_ENTITY, ...RETURNS_LIST]);

export function followEntities(s: Solver, feedback: Feedback): void {
  const on = feedback.onCall.bind(feedback, 'typeorm');
  on(`$repository.${RETURNING}`, (call, _, hit) => {
    const heir = heirOf(call);
    if (heir) give(s, call, hit, field(s, heir, ENTITY));
    give(s, call, hit, entitiesOf(hit.subject));
  });
  on(`$manager.${RETURNING}`, (call, _, hit) => give(s, call, hit, call.args.cells[0]));
  on([`$record.${RETURNING}`, '$record#.save'], (call, _, hit) => give(s, call, hit, s.net.cell(heirOf(call))));
  on('$builder.{getOne,getOneOrFail,getMany}', (call, _, hit) => give(s, call, hit, entitiesOf(hit.subject)));
  on('$repository.extend', (call) => extend(s, call));
  on('$source.getCustomRepository', ({ args, result }) =>
    s.net.connect(new Injector(s).instancesOf(args.cells[0]), result),
  );
  on('<typeorm>.{Repository,TreeRepository,MongoRepository}', (call) => {
    const heir = heirOf(call);
    if (heir) s.net.connect(call.args.cells[0], writable(s, heir, ENTITY));
  });
  on('<typeorm>.EntityRepository()', ({ site: { fact, frame } }, _, { call }) => {
    s.net.watch(fact.decorates && s.cell(frame, fact.decorates.class), (owner) => {
      if (owner.kind === 'class') s.net.connect(call?.args.cells[0], writable(s, owner.prototype, ENTITY));
    });
  });
  on('<@nestjs/typeorm>.InjectRepository()', ({ site: { fact, frame } }, _, { call }) => {
    const of = exportOf('typeorm', 'Repository');
    const type = new LibraryValue({ kind: 'generic', of, typeArguments: [call?.args.cells[0]] }, of);
    const repositories = s.net.cell();
    s.net.watch(call?.args.cells[0], (given) => {
      // Before TypeORM 0.3, the argument could be a repository class of the project's own.
      const isCustom = given.kind === 'class' && given.name.endsWith('Repository');
      const repository = isCustom ? sharedInstance(s, given) : libraryMember(type, 'prototype');
      if (repository) s.net.add(repositories, repository);
    });
    if (fact.decorates) new Injector(s).inject(frame, fact.decorates, repositories);
  });
}

/** Of a repository, or of a query builder. */
function entitiesOf(subject: Subject | undefined): Cell | undefined {
  if (!subject) return undefined;
  const { typeArguments, call, subject: from } = subject.hit;
  return from?.sort === 'typeorm:repository' ? entitiesOf(from) : (typeArguments?.[0] ?? call?.args.cells[0]);
}

function give(s: Solver, { site, result }: Call, { member = '' }: Hit, entities: Cell | undefined): void {
  if (!result) return;
  const instances = site.memo(ENTITY, () => {
    if (!RETURNS_LIST.includes(member) && member !== 'getMany') return result;
    const list = new ObjectValue('array', site.frame);
    s.net.add(result, list);
    return unnamed(s, list);
  });
  s.net.watch(entities, (entity: Value) => {
    if (entity.kind === 'class') s.net.add(instances, sharedInstance(s, entity));
    else if (entity.kind === 'object' && entity.shape === 'instance') s.net.add(instances, entity);
  });
}

/** `repository.extend({ … })` has the given methods, and inherits the rest. */
function extend(s: Solver, { site, args, result }: Call): void {
  const extended = new ObjectValue('object', site.frame);
  for (const cell of [args.cells[0], site.subject]) watchThings(s, cell, (parent) => addParent(s, extended, parent));
  s.net.add(result, extended);
}
