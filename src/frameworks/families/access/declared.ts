// What is said to authenticate, by a row of `auth` or by a framework's configuration, with no code to follow.
import type { Authentication } from '../../../model/behaviour.ts';
import type { AuthRule } from '../../../model/rules.ts';
import type { CallRow, Does } from './rules.ts';
import { NOTHING, unknown } from './values.ts';

export const DECLARED: Record<Authentication, Does> = {
  required: { refuses: 'throws' },
  optional: { sets: { '$request.user': 'absent' } },
  none: {},
  unknown: {
    gives: ({ m, text, step, isStep }) => {
      m.endings.mayRefuse(`what ${text} asks of a client is not known`);
      return step || isStep ? NOTHING : unknown('unseen', `${text}()`);
    },
  },
};

/** The call is either the check itself, or makes middleware that is. */
export function rowOfAuth({ authentication, ...row }: AuthRule): CallRow {
  if (authentication === undefined) return row;
  return { ...DECLARED[authentication], ...row, middleware: DECLARED[authentication] };
}
