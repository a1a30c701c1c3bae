// What a library gives for a missing credential, where no row says. Nothing is stored under it, and it matches no hash.
import type { Invocation } from './machine.ts';
import { computed, failure, holds, isAbsent, NOTHING, plain, secretAmong, singles, textOf, unknown } from './values.ts';
import type { Single, Val } from './values.ts';

const FINDS_ONE =
  /^(?:find(?:One|Unique|First|ById|ByPk|OneBy)\w*|get(?:Item|Ex|Del)?|hget\w*|first|(?:maybe)?[sS]ingle|executeTakeFirst\w*|oneOrNone|exists|getOne)$/;
const MUST_FIND = /Or(?:Throw|Fail)$/;
const COMPARES =
  /^(?:compare(?:Sync)?|timingSafeEqual|verify|isEqual|equals?|isString|isUUID|isJWT|validate|startsWith|endsWith|test)$/;
/** Prisma and TypeORM drop a condition that is `undefined`, and so find any row. */
const DROPS_UNDEFINED = /prisma|typeorm/;
const FINDS_OTHERS = /\b(?:or|insert|update|coalesce|left\s+join|is\s+null|count)\b/i;

/** Undefined if no missing credential decides the result. */
export function forMissing(name: string, from: string, call: Invocation): Val | undefined {
  const { m, args, receiver, text } = call;
  const [first] = args;
  if (text === 'Buffer.from' && first?.kind === 'unknown') return first;
  const secret = /^(?:timingSafeEqual|isEqual|equals?)$/.test(name) && secretAmong([...args, receiver ?? NOTHING]);
  if (secret) return plain(false, secret);
  const isLookup = FINDS_ONE.test(name);
  const drops = DROPS_UNDEFINED.test(from) && !/^find(?:Unique|ById)/.test(name);
  const direct = [...args, ...(receiver?.kind === 'unknown' ? [receiver] : [])].flatMap(
    (it) => (it.kind === 'object' && it.items) || it,
  );
  const absent =
    direct.find(isAbsent) ??
    (isLookup || name === 'where' ? args.map((it) => conditionIn(it, drops, 4)).find(Boolean) : undefined);
  if (!absent) return undefined;
  if (
    /^(?:or|orWhere|not|ne|neq|whereNot|leftJoin|values|set)$/.test(name) ||
    args.some((it) => FINDS_OTHERS.test(textOf(it) ?? ''))
  )
    return undefined;
  const { cause } = computed([absent]);
  if (COMPARES.test(name)) return plain(false, cause);
  if (!isLookup) return unknown('blank', `${text}()`, { cause });
  if (/[sS]ingle$/.test(name)) return m.shape({ data: () => plain(null, cause) }, call);
  // The query may be refined before it is run, as in `findOne(…).populate(…)`.
  return MUST_FIND.test(name) ? m.raise(failure(cause)) : { ...plain(null, cause), isQuery: true };
}

/** The missing credential that a row has to match. */
function conditionIn(value: Val, dropsUndefined: boolean, depth: number): Single | undefined {
  if (value.kind === 'choice') return undefined;
  if (isAbsent(value)) return dropsUndefined && value.kind === 'plain' && value.value === undefined ? undefined : value;
  if (value.kind !== 'object' || value.isRequest || depth === 0) return undefined;
  const parts = [...value.fields].flatMap(([name, part]) =>
    typeof part === 'function' || /^\$?(?:or|not|ne|include|select|with|data|headers|params)$/i.test(name) ? [] : part,
  );
  return parts.map((part) => conditionIn(part, dropsUndefined, depth - 1)).find(Boolean);
}

/** Whether the client's credentials are handed on to another server, which may check them. */
export function forwardsCredentials(args: Val[]): boolean {
  return args.flatMap(singles).some((it) => {
    const headers = it.kind === 'object' && !it.isRequest ? it.fields.get('headers') : undefined;
    return (
      typeof headers === 'object' &&
      holds(headers, (part) => isAbsent(part) || (part.kind === 'object' && part.isRequest === true), 1)
    );
  });
}
