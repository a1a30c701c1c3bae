// Entity listeners and subscribers.
import type { Value } from '../../../flow/core/values.ts';
import { family } from '../../../flow/rules/hierarchy.ts';
import { RESULT_SLOT } from '../../../model/flow-facts.ts';
import { fieldValues } from '../../engine/objects.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { EVENTS } from './methods.ts';

/** The channel of subscribers that do not say which entity they listen to. */
export const ANY_ENTITY = Symbol('any entity');

const HOOKS = [...new Set(Object.values(EVENTS).flat())].flatMap((event) => [`before${event}`, `after${event}`]);

/** The channel of an entity's own listeners. */
export function listenersOf(entity: string): string {
  return `listeners of ${entity}`;
}

export function addListeners(cx: Recognition): void {
  const end = { kind: 'hook', rule: 'typeorm/hook' };
  for (const match of cx.calls('typeorm', '<typeorm>.{Before*,After*}')) {
    const keys = [(match.member ?? '').replace(/^./, (first) => first.toLowerCase())];
    const channels = withSubclasses(cx.read.values(match, 'decoratedClass')).map(listenersOf);
    for (const { frames } of cx.handlers(match, 'decorated'))
      cx.subscribers.push({ ...match, ...end, channels, keys, frames });
  }
  for (const subscriber of subscribersIn(cx)) {
    const listenTo = cx.handler(fieldValues(subscriber.prototype, 'listenTo'));
    const entities = listenTo?.frames.flatMap((frame) => frame.cells[RESULT_SLOT]?.values ?? []) ?? [];
    const channels = listenTo ? withSubclasses(entities) : [ANY_ENTITY];
    cx.conventional.add(subscriber.id);
    if (listenTo) cx.conventional.add(listenTo.symbol);
    for (const hook of HOOKS) {
      const frames = cx.handler(fieldValues(subscriber.prototype, hook))?.frames ?? [];
      const [frame] = frames;
      if (frame) cx.subscribers.push({ ...end, frame, line: 0, channels, keys: [hook], frames });
    }
  }
}

/** Those with the decorator, and those that only implement the interface and add themselves to the data source. */
function subscribersIn(cx: Recognition): (Value & { kind: 'class' })[] {
  const decorated = cx
    .calls('typeorm', '<typeorm>.EventSubscriber')
    .flatMap((match) => cx.read.values(match, 'decoratedClass'));
  const isInterface = (type: Value): boolean =>
    type.kind === 'library' && cx.matcher.subjects(type, 'typeorm:subscriber').length > 0;
  return cx.solver.classes.filter((declared) => {
    const { environment, fn } = declared.construct;
    const implemented = declared.fact.implements.flatMap((v) => cx.solver.cell(environment, v)?.values ?? []);
    return !fn.unit.isTest && (decorated.includes(declared) || implemented.some(isInterface));
  });
}

function withSubclasses(entities: readonly Value[]): string[] {
  return entities.flatMap((entity) => {
    if (entity.kind === 'string') return entity.text;
    return entity.kind === 'class' ? [...family(entity)].flatMap((one) => (one.kind === 'class' ? one.name : [])) : [];
  });
}
