// Turns the shapes of rows into values. rules.ts describes them.
import { altered } from './altered.ts';
import { COMMON } from './common.ts';
import { restOf } from './credentials.ts';
import type { Invocation, Machine } from './machine.ts';
import { fieldOf, readKey } from './members.ts';
import type { Does, ObjectShape, Shape } from './rules.ts';
import { data, failure, list, NOTHING, object, PARAMETER, plain, textOf, unknown, WILDCARD } from './values.ts';
import type { Obj, Val } from './values.ts';

const MISSING = new Map<string, [value: undefined | null | false | '', said: string]>([
  ['absent', [undefined, 'nothing']],
  ['null', [null, 'null']],
  ['false', [false, 'false']],
  ['empty', ['', 'nothing']],
]);
/** What differs from step to step. */
const PER_STEP = new Set<unknown>(['pathBelow', 'mountPath']);
const STEPS = /\{[^{}]*\}|[^.{}]+/g;

type Perform = (does: Does, call: Invocation, usual: () => Val) => Val;

export function reasonOf({ text }: Invocation, what: string): string {
  return `${text}() ${what}`;
}

export function shapeWith(perform: Perform): (shape: Shape, call: Invocation) => Val {
  return (shape, call) => {
    if (typeof shape === 'function') return shape(call);
    if (typeof shape === 'string') return shape.startsWith('=') ? plain(shape.slice(1)) : firstOf(shape, call);
    if (typeof shape !== 'object' || shape === null) return plain(shape);
    return Array.isArray(shape) ? list(shape.map((it) => call.m.shape(it, call))) : objectOf(shape, call, perform);
  };
}

/** The texts are those of rows, and so are few. */
const PARSED = new Map<string, { steps: string[]; otherwise: string }>();

function parsed(text: string): { steps: string[]; otherwise: string } {
  let found = PARSED.get(text);
  if (!found) {
    const [first = '', ...others] = text.split(/\|(?![^{]*\})/);
    PARSED.set(text, (found = { steps: first.match(STEPS) ?? [], otherwise: others.join('|') }));
  }
  return found;
}

function firstOf(text: string, call: Invocation): Val {
  const { steps, otherwise } = parsed(text);
  const value = follow(steps, call);
  if (otherwise === '') return value;
  return call.m.each(value, (it) =>
    it.kind === 'plain' && it.value === undefined ? call.m.shape(otherwise, call) : it,
  );
}

/** The holder and the name of the field at a place. */
export function placeOf(text: string, call: Invocation): [holder: Val, name: string | undefined] {
  const steps = text.match(STEPS) ?? [];
  return [follow(steps.slice(0, -1), call), textOf(keyOf(steps.at(-1) ?? '', call))];
}

function keyOf(step: string, call: Invocation): Val {
  return step.startsWith('{') ? call.m.narrow(call.m.shape(step.slice(1, -1), call)) : plain(step);
}

function follow(steps: string[], call: Invocation): Val {
  const { m } = call;
  return steps.slice(1).reduce(
    (value, step) => {
      const key = keyOf(step, call);
      const name = textOf(key);
      return name === undefined ? readKey(m, value, key, true) : m.each(value, (it) => m.narrow(fieldOf(m, it, name)));
    },
    wordOf(steps[0] ?? '', call),
  );
}

function wordOf(word: string, call: Invocation): Val {
  const { m } = call;
  if (word.startsWith('$')) return named(word.slice(1), call);
  const [, source, position] = /^(arg|step|made)(-?\d+)$/.exec(word) ?? [];
  if (source) {
    const given =
      source === 'arg' ? call.args : source === 'step' ? call.step : call.made && m.statics.givenTo(call.made);
    return given?.at(Number(position)) ?? NOTHING;
  }
  const missing = MISSING.get(word);
  if (missing)
    return plain(missing[0], call.text === '' ? 'the client has not signed in' : reasonOf(call, `gives ${missing[1]}`));
  if (word === 'error') return failure(reasonOf(call, 'finds no credentials'));
  if (word === 'data' || word === 'setting') return unknown(word, call.text);
  if (word === 'receiver' || word === 'result') return call[word] ?? NOTHING;
  if (word === 'member') return plain(call.member);
  return /^\d+$/.test(word) ? plain(Number(word)) : (routeWord(word, m) ?? NOTHING);
}

function routeWord(word: string, { task, step }: Machine): Val | undefined {
  if (word === 'method' && task.method === 'ALL') return data('the method');
  const path = task.path.replaceAll(/:\w+/g, PARAMETER).replaceAll('*', WILDCARD);
  const segments = path.split('/').slice(1);
  const depth = step.mountDepth ?? 0;
  const texts: Record<string, string> = {
    method: task.method,
    path,
    url: `http://host${path}`,
    pathBelow: `/${segments.slice(depth).join('/')}`,
    mountPath: ['', ...segments.slice(0, depth)].join('/'),
  };
  return Object.hasOwn(texts, word) ? { ...plain(texts[word]), isRoute: true } : undefined;
}

function named(written: string, call: Invocation): Val {
  const { m } = call;
  const colon = written.indexOf(':');
  const name = written.slice(colon + 1);
  const libraries = colon < 0 ? [m.library, call.library ?? COMMON, COMMON] : [written.slice(0, colon)];
  // An object that refers to its own name means the next one of that name.
  const library = libraries.find(
    (it) => m.world.rules.get(it)?.objects?.[name] !== undefined && !call.within?.includes(`${it}:${name}`),
  );
  const key = `${library ?? COMMON}:${name}`;
  let value = m.objects.get(key);
  if (!value) {
    const shape = m.world.rules.get(library ?? '')?.objects?.[name] ?? {};
    value = m.shape(shape, { m, args: [], text: '', library, within: [...(call.within ?? []), key] });
    if (value.kind === 'object') value.isRequest = true;
    m.objects.set(key, value);
  }
  return value;
}

function isInert({ $rest, $does, headers, request }: ObjectShape, like: Val | undefined): boolean {
  if (headers !== undefined || request !== undefined) return false;
  if ($rest) return /^(?:body|query|data|setting)$/.test($rest);
  return $does !== undefined || (like?.kind === 'object' && like.isInert === true);
}

function objectOf(shape: ObjectShape, call: Invocation, perform: Perform): Obj {
  const { m } = call;
  const { $does, $answer, $passes, $like, $rest, $status, $body } = shape;
  // What a step is given is the request's, and what a call gives is only about it.
  const made = object({
    passes: $passes,
    isRequest: call.text === '',
    answer: $answer === undefined ? undefined : m.shape($answer, call),
  });
  if ($answer !== undefined) m.endings.setBody(call.args[0]);
  const later = altered(call, { within: undefined });
  const like = $like === undefined ? undefined : m.shape($like, call);
  made.isInert = isInert(shape, like);
  if ($does)
    made.run = (given) =>
      perform($does, altered(given, { library: call.library, step: call.step }), () => data(given.text));
  made.missing = (name) => {
    if (name === $status || (name === 'status' && made.answer && !Object.hasOwn(shape, name)))
      return made.answer ?? m.endings.status;
    const own = Object.hasOwn(shape, name) ? (shape[name] as Shape | undefined) : undefined;
    if (own === undefined)
      return like && $rest === undefined
        ? m.each(like, (it) => fieldOf(m, it, name))
        : restOf(m, made, $rest ?? 'bag', name);
    const value = m.shape(own, later);
    if (!PER_STEP.has(own)) made.fields.set(name, value);
    return value;
  };
  made.intercept = (name, value) => {
    if (name === $status) m.endings.setStatus(value);
    if (name === $body)
      m.endings.setStatus(m.each(m.endings.status, (it) => (it.kind === 'plain' && !it.value ? plain(200) : it)));
    return name === $status || (like?.kind === 'object' && like.intercept?.(name, value) === true);
  };
  made.names = Object.keys(shape).filter((name) => !name.startsWith('$'));
  return made;
}
