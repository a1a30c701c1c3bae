// A mock or a spy covers a module, so code that changes its module may slip out from under one, or under another.
import { fileAt } from '../../compiler/editing/imports/bound.ts';
import type { Cargo } from '../../compiler/editing/move/cargo.ts';
import type { MovePlan } from '../../compiler/editing/move/plan.ts';
import { freeNames } from '../../compiler/editing/scope/free-names.ts';
import type { LiveFile } from '../../compiler/editing/state.ts';
import type { Problem } from '../../model/edits.ts';
import { lineFinder } from '../../model/plain-text.ts';
import type { Draft } from './draft.ts';

const MOCK =
  /\b(?:(?:vi|jest)\s*\.\s*(?:mock|doMock|unstable_mockModule|setMock)|mock\.module|td\.replace(?:Esm)?)\s*(?:<[^(]*(?:\([^)]*\))?>)?\(\s*(?:import\(\s*)?['"`]([^'"`]+)/g;
const ACTUAL =
  /\b(?:importActual|requireActual|rewire|proxyquire|esmock)\s*(?:<[^(]*(?:\([^)]*\))?>)?\(\s*['"`]([^'"`]+)/g;
const SPY = /\b(?:spyOn|spy|stub|method|replace(?:Property)?)\(\s*([\w$]+)\s*,\s*['"`]([\w$]+)/g;
/** A double without a library: `fs.read = …`, `(fs as any).read = …` or `fs['read'] = …`. */
const PATCH = /(?<![\w$.])([\w$]+)(?:\s+as\s[^()]*)?\)?(?:\.|\[['"])([\w$]+)(?:['"]\])?\s*=(?![=>])/g;
const KEEPS_THE_REST = /\b(?:importOriginal|importActual|requireActual)\b|\bspy:\s*true/;

export interface Mocks {
  /** Importers that a test runs with the old module mocked. They go on asking that module. */
  pinned: Map<string, Problem>;
  /** A test that asks the old module for the name in a way that no import shows. */
  offered: Problem | undefined;
  doubts(plan: MovePlan, needsOld: boolean): Problem[];
}

export function mocksAround(draft: Draft, cargo: Cargo, to: LiveFile): Mocks {
  const { state, imports } = draft;
  const from = cargo.file.path;
  const find = (pattern: RegExp, paths: Iterable<string>): { file: string; line: number; found: string[] }[] =>
    [...(cargo.hasValue ? paths : [])].flatMap((file) => {
      const text = state.originals.get(file) ?? '';
      const matches = [...text.matchAll(pattern)];
      if (matches.length === 0) return [];
      const lineOf = lineFinder(text);
      return matches.map((it) => ({ file, line: lineOf(it.index), found: it.slice(1) }));
    });
  const candidates = [...state.originals].flatMap(([path, text]) =>
    /mock|Actual|rewire|proxyq|td\./i.test(text) ? path : [],
  );
  const naming = (pattern: RegExp, path: string, message: string): Problem[] =>
    find(pattern, candidates)
      .filter(({ file, found }) => fileAt(state, file, found[0] ?? '') === path)
      .map(({ file, line }) => ({ file, line, message }));
  const textOf = ({ file }: Problem): string => state.originals.get(file) ?? '';
  // A mock in a file that imports nothing of it is a setup for every test.
  const covered = new Set(imports.dependentsOf([from, to.path]));
  const reaches = (mock: Problem, path: string): boolean =>
    !covered.has(mock.file) || imports.dependentsOf([path]).includes(mock.file);
  const ofOld = naming(MOCK, from, 'this mocks that module');
  const twins = imports.twinSets.filter(
    ({ files }) => files.includes(from) && !files.some((it) => it.includes('__mocks__/')),
  );
  const pinned = new Map<string, Problem>();
  // A spy replaces a property of the old module's object, which only those who read it there will notice.
  const spy = find(SPY, covered).find(({ found }) => cargo.own.includes(found[1] ?? ''));
  for (const importer of imports.importersOf(from)) {
    const mock = ofOld.find((it) => reaches(it, importer));
    if (mock) pinned.set(importer, mock);
    if (spy) pinned.set(importer, { file: spy.file, line: spy.line, message: 'this may spy on it there' });
    if (twins.some(({ importers }) => importers.has(importer)))
      pinned.set(importer, {
        file: importer,
        line: 1,
        message: 'this takes another file in its place on some platform',
      });
  }
  const offered = naming(ACTUAL, from, 'this loads that module by name').find((it) =>
    cargo.own.some((name) => textOf(it).includes(name)),
  );
  const doubts = ({ route }: MovePlan, needsOld: boolean): Problem[] => {
    const crossing = new Set([...route.names.keys(), ...freeNames(cargo.nodes).map(({ name }) => name)]);
    const spies = find(SPY, new Set([...imports.importersOf(from), ...imports.importersOf(to.path)])).filter(
      ({ file, found: [owner = '', name = ''] }) =>
        !route.isCommonJs && crossing.has(name) && [from, to.path].includes(moduleNamed(draft, file, owner) ?? ''),
    );
    const patches = find(PATCH, imports.importersOf(from)).filter(
      ({ file, found: [owner = '', name = ''] }) =>
        cargo.own.includes(name) && moduleNamed(draft, file, owner) === from,
    );
    const partial = ofOld.filter((it) => needsOld && KEEPS_THE_REST.test(textOf(it)));
    const own =
      to.source.statements.length > 0 && state.importsOf(to.path).includes(from) ? pinned.get(to.path) : undefined;
    return [
      ...naming(MOCK, to.path, `this mocks ${to.path}, and would now replace the moved code too`).filter((it) =>
        reaches(it, from),
      ),
      ...[...partial, ...(own ? [own] : [])].map((it) => ({
        ...it,
        message: `this stands in for ${from}, and would cover other calls`,
      })),
      ...patches.map(({ file, line, found }) => ({ file, line, message: `this replaces "${found[1]}" in ${from}` })),
      ...spies.map(({ file, line, found }) => ({
        file,
        line,
        message: `this spy on "${found[1]}" would see other calls`,
      })),
    ];
  };
  return { pinned, offered, doubts };
}

/** The file that a variable holds as a whole, wherever it is declared. */
function moduleNamed({ state }: Draft, file: string, variable: string): string | undefined {
  const binding =
    /(?:\bas|\bimport|\bconst|\blet|\bvar|^)\s*([\w$]+)\s*(?:from|=\s*(?:await\s+import|require)\()\s*['"]([^'"]+)/gm;
  const found = [...(state.originals.get(file) ?? '').matchAll(binding)].find(([, name]) => name === variable);
  return found?.[2] === undefined ? undefined : fileAt(state, file, found[2]);
}
