// The edits that carry a declaration to another file: in that file, in the old one, and in those that import it.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { cached } from '../../../model/collections.ts';
import type { Problem } from '../../../model/edits.ts';
import { VerificationError } from '../../../model/errors.ts';
import { exportsIn, fileAt, formatOf, importsIn } from '../imports/bound.ts';
import { isOnlyType, type Needs } from '../imports/needs.ts';
import { specifierFor } from '../imports/specifiers.ts';
import { ImportWriter } from '../imports/writer.ts';
import { freeNames, isWithin } from '../scope/free-names.ts';
import { type LiveFile, problemAt, type ProjectState, type TextEdit } from '../state.ts';
import { arrive } from './arrival.ts';
import { exportsOf } from './cargo.ts';
import { leave } from './departure.ts';
import { type Taken, takenBy } from './importers.ts';
import type { Move, Route } from './move.ts';

export interface MovePlan {
  edits: TextEdit[];
  needs: Needs;
  route: Route;
  obstacles: Problem[];
  warnings: Problem[];
  /** Whether the old file is left with no code. */
  isEmptied: boolean;
}

/** With `keepsLoads`, an import that loses its last name stays if its module acts. */
export function planMove(move: Move, keepsLoads: boolean): MovePlan {
  const { state, cargo, to } = move;
  const writers = new Map<string, ImportWriter>();
  const writerOf = (file: LiveFile): ImportWriter =>
    cached(writers, file.path, () => new ImportWriter(state, file, file === to ? cargo.file : file));
  const exits = exportsOf(cargo);
  const route = routeOf(move, exits);
  const { needs, obstacles } = arrive(move, route, writerOf(to));
  const { followers, reasons } = followersOf(move, route);
  const [reason] = exits.length > 0 ? reasons : [];
  const left = leave(move, route, needs, writerOf(cargo.file), reason !== undefined);
  for (const { file, taken, specifier } of followers) {
    const isPassed = taken.isStar && (reason !== undefined || passesOn(state, file, to.path, route));
    if (!isPassed) taken.redirect?.(writerOf(file), specifier);
    if (taken.isStar && left.isEmptied) writerOf(file).remove(taken.literal.parent);
  }
  if (!reason) importAutomatic(move, route, writerOf);
  const usersIn = ({ file }: ImportWriter): ts.Node[] =>
    file === cargo.file ? cargo.nodes : [...file.source.statements];
  const edits = [...writers.values()].flatMap((it) => it.edits(keepsLoads ? usersIn(it) : undefined));
  const warnings = reason
    ? [{ ...reason, message: `${cargo.file.path} still exports "${cargo.own.join('", "')}", since ${reason.message}` }]
    : [];
  if (cargo.shared.length > 0) {
    const message = `"${cargo.shared.join('", "')}" went along, and this file imports from ${to.path} in turn`;
    warnings.push({ file: cargo.file.path, line: 1, message });
  }
  return { edits, needs, route, obstacles: [...obstacles, ...left.obstacles], warnings, isEmptied: left.isEmptied };
}

function routeOf({ state, cargo: { file, hasValue }, to, oldActs }: Move, exits: ReturnType<typeof exportsOf>): Route {
  const staysDefault = to.source.statements.length === 0 && exits.every(({ exported }) => exported === 'default');
  const isCommonJs = formatOf(state, file) === 'commonjs';
  const names = exits.map(({ exported, local }) => {
    const isType = !hasValue || (!isCommonJs && isOnlyType(file.source, local));
    return [exported, { exported: staysDefault && !isCommonJs ? exported : local, local, isType }] as const;
  });
  return { from: file.path, names: new Map(names), isCommonJs, acts: oldActs };
}

interface Follower {
  file: LiveFile;
  taken: Taken;
  specifier: string | undefined;
}

/** `reasons` are why some importers cannot follow. */
function followersOf(move: Move, route: Route): { followers: Follower[]; reasons: Problem[] } {
  const { state, cargo, to, offered, pinned } = move;
  const followers: Follower[] = [];
  const reasons = offered ? [offered] : [];
  const packageOf = (path: string): unknown => state.layout.packageOf(path);
  for (const file of route.names.size > 0 ? move.importers.map((it) => state.file(it)) : []) {
    for (const taken of takenBy(state, file, route)) {
      const { literal, redirect } = taken;
      const because = (message: string): number => reasons.push(problemAt(file, literal, message));
      const isOutside = packageOf(file.path) !== packageOf(to.path) && packageOf(route.from) === packageOf(to.path);
      const pin = pinned.get(file.path);
      if (!redirect || file === cargo.file) because('this takes the module as a whole');
      else if (file === to) {
        if (!isPlainImport(file, literal)) because('this loads it by a call');
        followers.push({ file, taken, specifier: undefined });
      } else if (pin) reasons.push(pin);
      else if (isOutside && !/^\.|\/.*\/.*\//.test(literal.text)) because('another package takes it from there');
      else {
        try {
          followers.push({ file, taken, specifier: specifierFor(state, file.path, to.path, literal.text) });
        } catch (error) {
          if (!(error instanceof VerificationError)) throw error;
          because(error.message.replace(/\.$/, ''));
        }
      }
    }
  }
  return { followers, reasons };
}

function isPlainImport({ source }: LiveFile, literal: ts.Node): boolean {
  return (
    literal.parent.kind === SyntaxKind.ExportDeclaration ||
    importsIn(source).some(({ statement }) => isWithin(literal, [statement]))
  );
}

/** Whether a barrel has an `export *` of the new file too, which gives out the same names. */
function passesOn(state: ProjectState, { path, source }: LiveFile, to: string, { names }: Route): boolean {
  return (
    [...names].every(([name, now]) => name === now.exported) &&
    exportsIn(source).some(
      ({ exported, from }) => exported === '*' && fileAt(state, path, from?.specifier ?? '') === to,
    )
  );
}

/** A name that a framework imported by itself needs a written import, unless it is offered from its new place too. */
function importAutomatic(move: Move, route: Route, writerOf: (file: LiveFile) => ImportWriter): void {
  const { state, cargo, to } = move;
  if (state.autoImports.isEmpty) return;
  for (const [name, now] of route.names) {
    const texts = new Map([...state.originals, [route.from, ''], [to.path, `export const ${now.exported} = 0;`]]);
    const later = state.autoImports.anew(texts);
    for (const file of move.importers.map((it) => state.file(it))) {
      if (file === to || file === cargo.file) continue;
      const offered = state.autoImports.namesOf(file.path, route.from, name);
      const lost = offered.filter((it) => later.exporterOf(file.path, it) !== to.path);
      for (const free of lost.length > 0 ? freeNames([file.source]) : []) {
        if (free.binding || !lost.includes(free.name)) continue;
        writerOf(file).add({ ...now, local: free.name, specifier: specifierFor(state, file.path, to.path) });
      }
    }
  }
}
