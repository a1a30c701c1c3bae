// The error that the lack of credentials has caused, on its way to the framework's next error handler.
import { ALWAYS } from './conditions.ts';
import type { When } from './conditions.ts';
import type { Invocation, Machine } from './machine.ts';
import { failure, NOTHING } from './values.ts';
import type { Val } from './values.ts';

const PENDING = 'pending error';
const TAKEN = 'taken error';

export function keepError(m: Machine, error: Val, cause: string | undefined): void {
  if (cause === undefined) return;
  const kept = error.kind === 'object' ? { ...error, cause } : failure(cause);
  m.objects.set(PENDING, m.either(m.endings.open, kept, m.objects.get(PENDING) ?? NOTHING));
}

/** Returns the paths that have one. */
export function takeError(m: Machine): When {
  const error = m.objects.get(PENDING) ?? NOTHING;
  m.objects.set(TAKEN, error).delete(PENDING);
  m.paths = ALWAYS;
  return m.test(error).yes;
}

/** The shape of an error handler's first parameter. */
export function takenError({ m }: Invocation): Val {
  return m.objects.get(TAKEN) ?? NOTHING;
}
