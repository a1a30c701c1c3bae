// Names that something outside the compiled code relies on. These rules make no package count as modelled.
//
// These are the names that the outside relies on. An edit refuses to rename them, and those that the outside also runs
// are never surely unused.
// - Stored names: a Sequelize, TypeORM, MikroORM, Typegoose or Nest Mongoose class that gives its table no name; an
//   accessor that is a column; a TypeORM migration with no `name`.
// - Served names: GraphQL types and fields that are named after a class, method, key or export; `@Expose` accessors;
//   tRPC procedures that are the exports of a module.
// - Names that the code reads: `Class.name`, `constructor.name` or a function's `name`, where it is stored, sent, or
//   given to a package without rules. Logging it does not count.
// - Deployed functions: a value that a package makes, exported by a module that the outside loads, unless the project
//   is a library.
// - Given to a package without rules: the public methods of a class, an object literal or an instance made for the
//   call, and a module's exports, up to six levels deep in its options. Not ORM models, or React and Angular
//   components.
// - Given to the runtime: Proxy traps, stream sources and sinks, `handleEvent`, node filters, property descriptors,
//   custom elements and worklets.
// - Lazy route modules: the named exports of a module that React Router's `lazy` loads. `React.lazy` reads only the
//   default export.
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
