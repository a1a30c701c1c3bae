// New code is checked against the active file of each import. Its twins have to offer the same names.
import { exportedValues, importedValues } from '../../compiler/editing/module-names.ts';
import type { ProjectState } from '../../compiler/editing/state.ts';
import type { Problem } from '../../model/edits.ts';
import type { Draft } from './draft.ts';
import type { TwinSet } from './imports.ts';

/** The names that an importer would miss on some platform, and does not miss now. */
export function newGapsInTwins(draft: Draft, rewritten: ReadonlySet<string>): Problem[] {
  const touched = draft.imports.twinSets.filter(({ files, importers }) =>
    [...files, ...importers].some((it) => rewritten.has(it)),
  );
  const renamed = (name: string): string => draft.newNames.reduce((it, [from, to]) => (it === from ? to : it), name);
  return touched.flatMap((set) => {
    const before = new Set(gapsIn(draft.original, set).map(({ twin, name }) => `${twin}\0${renamed(name)}`));
    return gapsIn(draft.state, set)
      .filter(({ twin, name }) => !before.has(`${twin}\0${name}`))
      .filter(({ twin, name, isNamed }) => isNamed || exportedValues(draft.original, twin)?.has(name))
      .map(({ twin, name, importer }) => ({
        file: twin,
        line: 1,
        message: `it does not export "${name}", which ${importer} takes from it on another platform`,
      }));
  });
}

interface Gap {
  twin: string;
  name: string;
  importer: string;
  /** Otherwise the importer takes the module whole, and may not want the name. */
  isNamed: boolean;
}

function gapsIn(state: ProjectState, { files, active, importers }: TwinSet): Gap[] {
  const offered = active === undefined ? undefined : exportedValues(state, active);
  if (active === undefined || !offered) return [];
  // A mock need only have what its tests reach.
  const twins = files.filter((it) => it !== active && !it.includes('__mocks__/'));
  return twins.flatMap((twin) => {
    const own = exportedValues(state, twin);
    const lacking = own ? [...offered].filter((name) => !own.has(name)) : [];
    return [...importers].flatMap((importer) => {
      const taken = lacking.length > 0 ? importedValues(state, importer, active) : new Set<string>();
      const wanted = lacking.filter((name) => taken.has(name) || taken.has('*'));
      return wanted.map((name) => ({ twin, name, importer, isNamed: taken.has(name) }));
    });
  });
}
