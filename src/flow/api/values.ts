// Values that a rule can make or pick out without the solver. Every view is one of the solver's own objects.
import type * as core from '../core/values.ts';
import { LibraryValue as CoreLibraryValue } from '../core/values.ts';
import { now } from '../replay/reading.ts';
import type { Task } from '../replay/task.ts';
import { libraryMember as memberOf } from '../rules/members.ts';
import type { Call, Holder, LibraryPath, LibraryValue, ObjectValue, Value } from './views.ts';

export function isArray(value: Value): value is ObjectValue & { shape: 'array' } {
  return value.kind === 'object' && value.shape === 'array';
}

/** A new value that was obtained by `path`, from the same package as `like`. */
export function libraryValue(path: LibraryPath, like: LibraryValue): LibraryValue {
  return made(path as core.LibraryPath, like);
}

/** Always the same value for one name. Undefined where a path is too long to follow. */
export function libraryMember(of: LibraryValue, name: string): LibraryValue | undefined {
  return memberOf(of as CoreLibraryValue, name);
}

/** A new value for a package's export, whether or not the project imports it. */
export function libraryExport(specifier: string, ...names: string[]): LibraryValue {
  const root = made({ kind: 'import', specifier }, { source: 'package', package: specifier });
  return names.reduce((value, name) => memberOf(value, name) ?? value, root);
}

/** A new value of the type that a package exports as `name`. */
export function libraryInstance(specifier: string, name: string): LibraryValue {
  return libraryExport(specifier, name, 'prototype');
}

/** The project's object that a library's method is called on, such as a subclass of a library's model. */
export function projectReceiver({ receiver }: Call): Holder | undefined {
  return receiver && 'kind' in receiver && receiver.kind !== 'library' ? receiver : undefined;
}

function made(path: core.LibraryPath, from: core.LibraryOrigin): CoreLibraryValue {
  const task = (now.task ?? now.commons) as Task;
  const parent = path.kind === 'import' ? path.specifier : 'of' in path ? path.of : path.call;
  return task.keep(parent, made, new CoreLibraryValue(task, path, from));
}
