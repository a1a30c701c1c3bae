// Code that takes a user for granted fails for a stranger. That keeps the stranger out, but it is no check.
import type { Evidence } from '../../../model/behaviour.ts';
import { NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import type { Machine } from './machine.ts';
import { failure } from './values.ts';
import type { Val } from './values.ts';

export class Crashes {
  private readonly raised: [When, Evidence][] = [];
  private readonly m: Machine;

  constructor(m: Machine) {
    this.m = m;
  }

  /** `doing` is such as "reading id". */
  raise(doing: string, cause: string): Val {
    const { m } = this;
    const text = `crashes on ${doing}, since ${cause}`;
    if (!m.quiet) this.raised.push([m.paths, { kind: 'refuses', ...m.at, text, crashes: true }]);
    return m.raise({ ...failure(cause), isCrash: true });
  }

  /** The crashes on these paths, each with the paths on which it is the latest. */
  on(paths: When): [When, Evidence][] {
    const { sets } = this.m;
    let left = paths;
    return this.raised.toReversed().flatMap(([when, evidence]): [When, Evidence][] => {
      const here = sets.and(left, when);
      left = sets.without(left, here);
      return here === NEVER ? [] : [[here, evidence]];
    });
  }
}

export function isCrash(error: Val): boolean {
  return error.kind === 'choice'
    ? error.among.some(([, it]) => isCrash(it))
    : error.kind === 'object' && !!error.isCrash;
}
