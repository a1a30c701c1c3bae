// How the frameworks that go by files answer, as shapes for their rows of access.
import type { Invocation } from '../access/machine.ts';
import { fieldOf } from '../access/members.ts';
import type { ObjectShape, Shape } from '../access/rules.ts';
import { NOTHING, object, plain } from '../access/values.ts';
import type { Val } from '../access/values.ts';

export function answer(status: Shape): ObjectShape {
  return { $answer: status, $rest: 'data' };
}

/** For `returns`: an object literal is an answer with the status of the first of these fields that it has set. */
export function statusByField(statuses: Record<string, number>): (call: Invocation) => Val {
  return ({ m, result = NOTHING }) => {
    if (result.kind !== 'object') return result;
    const found = Object.entries(statuses).find(([name]) => result.fields.has(name));
    if (!found) return result;
    const [name, status] = found;
    return m.branch(
      m.test(fieldOf(m, result, name)),
      () => object({ answer: plain(status) }),
      () => result,
    );
  };
}

/** A server function has no status to set, so it reports an error as `{ error }`, `{ success: false }` or `{ status: 401 }`. */
export function actionResult(call: Invocation): Val {
  const { m, result = NOTHING } = call;
  const status =
    result.kind === 'object' ? (result.fields.get('status') ?? result.fields.get('statusCode')) : undefined;
  if (typeof status === 'object' && status.kind === 'plain' && (status.value === 401 || status.value === 403))
    return object({ answer: status });
  const flags = result.kind === 'object' ? ['success', 'ok'].filter((name) => result.fields.has(name)) : [];
  if (flags[0] === undefined) return statusByField({ error: 400, errors: 400 })(call);
  return m.branch(
    m.test(m.shape(`result.${flags[0]}`, call)),
    () => result,
    () => object({ answer: plain(400) }),
  );
}

/** Whether `arg0` is a thrown answer whose status fits, as `isRedirect(error)` asks. */
export function isAnswer(status: RegExp): (call: Invocation) => Val {
  return ({ m, args: [error = NOTHING] }) =>
    m.each(error, (it) => {
      const own = it.kind === 'object' ? it.answer : undefined;
      return plain(own?.kind === 'plain' && status.test(String(own.value)));
    });
}
