// Names that something outside the compiled code relies on. These rules make no package count as modelled.
import { PINS } from '../findings.ts';
import type { Library } from '../library.ts';
import { DECORATED_PINS, scanDecorated } from './decorated.ts';
import { givenPins, scanGiven } from './given.ts';
import { readNamePins, scanReadNames } from './read-names.ts';
import { RUNTIME_PINS, scanRuntimeProtocols } from './runtime.ts';

export const names: Library = {
  name: 'names',
  always: true,
  scan(file) {
    scanDecorated(file);
    scanReadNames(file);
    scanRuntimeProtocols(file);
    scanGiven(file);
  },
  // It needs every effect. The most telling reasons come first, since the first one given stands.
  finish(found) {
    const pins = [found.rows(DECORATED_PINS), readNamePins(found), found.rows(RUNTIME_PINS), givenPins(found)];
    for (const pin of pins.flat()) found.emit(PINS, pin);
  },
};
