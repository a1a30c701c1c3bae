import type { LibraryValue, Value } from '../../../flow/api.ts';
import { siteAt } from '../../engine/ids.ts';
import type { Machine } from './machine.ts';
import { itemsOf } from './members.ts';
import type { Runs } from './task.ts';
import { singles } from './values.ts';
import type { Single, Val } from './values.ts';

/** Where a factory picks one of several functions by its options, the argument that registers the step says which. */
export function registeredValue(m: Machine, { givenAt }: Runs, values: Value[]): Val | undefined {
  const site = givenAt && siteAt(m.flow, ...givenAt);
  if (!site) return undefined;
  // `app.verify` reads as the library's member, though the project has put a function there.
  const isDecoration = ({ path }: LibraryValue): boolean =>
    path.kind === 'member' && values.some(({ kind }) => kind === 'closure');
  const isAmong = (it: Single): boolean =>
    values.some((value) =>
      value.kind === 'closure'
        ? it.kind === 'function' && it.fn === value.fn
        : it.kind === 'unknown' && it.libraries?.some((own) => own === value && !isDecoration(own)) === true,
    );
  const fitting = m.statics
    .argumentsOf(site)
    .flatMap((arg) => itemsOf(arg) ?? arg)
    .filter((arg) => singles(arg).every(isAmong));
  return fitting.length === 1 ? fitting[0] : undefined;
}
