import type { Invocation, Machine } from './machine.ts';

/** Stands for `{ ...call, ...changes }`, which is several times slower and gives calls of many shapes. */
export function altered(call: Omit<Invocation, 'm'> & { m?: Machine }, changes: Partial<Invocation>): Invocation {
  const { m, args, receiver, site, text, construct, isStep, library, member, step, made, result, within, refused } =
    call;
  const copy = {
    m,
    args,
    receiver,
    site,
    text,
    construct,
    isStep,
    library,
    member,
    step,
    made,
    result,
    within,
    refused,
  };
  return Object.assign(copy, changes) as Invocation;
}
