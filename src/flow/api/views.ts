// The solver's types. Use only these members, which never change; the others are about to be hidden.
//
//   Cell          isConstant                                   Frame    id fn closure context caller cloned forTests
//   Site          frame fact args result subject               Target   frame kind via args
//   LibraryCall   site args construct result                   Call     all
//   StringValue   text                                         Module   all
//   ObjectValue   shape frame owner standsFor                  Closure  fn environment
//   ClassValue    id name fact construct prototype             Fn, Unit all
//   LibraryValue  path source package specifier                TypeValue id
export type { Cell } from '../core/cells.ts';
export type { Arguments, Call, Frame, LibraryCall, Site, Target } from '../core/frames.ts';
export type { Fn, Unit } from '../core/program.ts';
export type {
  ClassValue,
  Closure,
  Thing as Holder,
  LibraryPath,
  LibraryValue,
  Module,
  NativeValue,
  ObjectValue,
  StringValue,
  TypeLike,
  Value,
} from '../core/values.ts';
