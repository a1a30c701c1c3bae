// Values that a rule can make or pick out without the solver.
import { LibraryValue as SolverLibraryValue } from '../core/values.ts';
import { libraryMember } from '../rules/heap.ts';
import type { Call, Holder, LibraryPath, LibraryValue } from './views.ts';

/** A new value that was obtained by `path`, from the same package as `like`. */
export function libraryValue(path: LibraryPath, like: LibraryValue): LibraryValue {
  return new SolverLibraryValue(path, like);
}

/** A new value for a package's export, whether or not the project imports it. */
export function libraryExport(specifier: string, ...names: string[]): LibraryValue {
  const root = new SolverLibraryValue({ kind: 'import', specifier }, { source: 'package', package: specifier });
  return names.reduce((value, name) => libraryMember(value, name) ?? value, root);
}

/** A new value of the type that a package exports as `name`. */
export function libraryInstance(specifier: string, name: string): LibraryValue {
  return libraryExport(specifier, name, 'prototype');
}

/** The project's object that a library's method is called on, such as a subclass of a library's model. */
export function projectReceiver({ receiver }: Call): Holder | undefined {
  return receiver && 'kind' in receiver && receiver.kind !== 'library' ? receiver : undefined;
}
