// Helpers that build a value once and hand it back.
//
// Recognised: a value that is built once from a function is still that value: as the result, by calling the result, or
// through `.value`, `.instance` or `.get()`.
// Not recognised: a function with parameters, unless the result is called.
import type { Library } from '../engine/library.ts';
import { followBuiltValues } from '../families/injection/built-once.ts';

export const singletons: Library = {
  name: 'singletons',
  always: true,
  // What these return is a wrapper of the function, which is followed without a row.
  packages: 'once onetime lazy-value mem memoize memoizee memoize-one micro-memoize p-memoize'.split(' '),
  flows: [{ call: '<@epic-web/remember>.remember', from: 'arg1()', to: 'result' }],
  prepare: followBuiltValues,
};
