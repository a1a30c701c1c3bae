import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Flow } from '../../src/flow/api.ts';
import { libraryNames } from '../../src/frameworks/selection.ts';
import { extractProject } from '../compiler/support.ts';

/** Links one list of files after another. */
function linker(isKept: boolean) {
  const flow = new Flow({ isKept, libraryNames: libraryNames(), readJson: () => undefined });
  let isPrepared = false;
  return (facts) =>
    flow.during(() => {
      flow.setFiles(facts, new Set());
      if (!isPrepared) flow.prepare(() => (isPrepared = true));
      flow.solve();
      return new Map(
        flow
          .graph()
          .finish({} as never, [])
          .files.map((file) => [file.path, file]),
      );
    });
}

const withoutNumbers = (graphs) => [...graphs.values()].map(({ clones, ...rest }) => [rest, clones.length]);
const throwing = (names: string[]) => names.map((name) => `if (x) throw new ${name}Error();`).join(' ');

test('the errors that escape are the nearest, then the first by name, after any edits', async () => {
  const FILES = ['a', 'b', 'c', 'd'];
  const functions = FILES.flatMap((file) => [0, 1, 2].map((n) => `${file}${n}`));
  const body = fc.record({
    own: fc.shuffledSubarray('A B C D E F G H I J K L M N O P Q R S T'.split(' '), { maxLength: 7 }),
    calls: fc.shuffledSubarray(functions, { minLength: 1, maxLength: 2 }),
  });
  const versions = fc.sample(fc.array(body, { minLength: 12, maxLength: 12 }), { seed: 3, numRuns: 3 });
  const facts = [];
  for (const bodies of versions) {
    const written = bodies.map(({ own, calls }, index) => {
      const callees = calls.map((name) => `${name[0]}.${name}(x);`).join(' ');
      return `export function ${functions[index]}(x) { ${throwing(own)} ${callees} }`;
    });
    const imports = FILES.map((file) => `import * as ${file} from './${file}';`);
    const sources = FILES.map((file, n) => [`${file}.ts`, [...imports, ...written.slice(3 * n, 3 * n + 3)].join('\n')]);
    facts.push(await extractProject(Object.fromEntries(sources)));
  }

  const link = linker(true);
  const ABSENT = versions.length;
  const chosen = FILES.map(() => 0);
  const lengths = new Set<number>();
  for (const [file, version] of fc.sample(fc.tuple(fc.nat(3), fc.nat(ABSENT)), { seed: 1, numRuns: 80 })) {
    chosen[file] = version;
    const bodyOf = (name: string) => versions[chosen[FILES.indexOf(name[0])]]?.[functions.indexOf(name)];
    const expected = functions.flatMap((name) => {
      const errors = new Set<string>();
      for (let level = [name], distance = 0; distance < functions.length; distance++) {
        for (const error of level.flatMap((it): string[] => bodyOf(it)?.own ?? []).sort()) errors.add(`${error}Error`);
        level = [...new Set(level.flatMap((it) => bodyOf(it)?.calls ?? []))];
      }
      lengths.add(errors.size);
      return errors.size > 0 ? [[`${name[0]}.ts::${name}`, [...errors].slice(0, 12).sort()]] : [];
    });
    const graphs = link(FILES.flatMap((name, n) => facts[chosen[n]]?.get(`${name}.ts`) ?? []));
    expect([...graphs.values()].flatMap(({ throws }) => throws)).toEqual(expected);
  }
  expect(Math.max(...lengths)).toBeGreaterThan(12);
});

test("a file's names are linked again only if what they mean has changed", async () => {
  const sources = {
    'barrel.ts': `export * from './crops'; export * from './tools';`,
    'crops.ts': `export interface Wheat {} export namespace Silo { export type Key = 1 }`,
    'farm.ts': `import type { Wheat, Silo } from './barrel'; export type Field = [Wheat, Silo.Key];`,
    'script.ts': `interface Sky {}`,
    'shed.ts': `import type { Rake, Hoe } from './barrel'; export type Shelf = [Rake, Hoe];`,
    'tools.ts': `export interface Rake {}`,
    'view.ts': `export type View = Sky;`,
  };
  const before = await extractProject(sources);
  const after = await extractProject({
    ...sources,
    'barrel.ts': `export interface Rake {}\n${sources['barrel.ts']}`,
    'crops.ts': `export interface Oats {}\n\n${sources['crops.ts']}`,
    'script.ts': `interface Cloud {}`,
    'tools.ts': `export interface Hoe {} ${sources['tools.ts']}`,
  });
  const link = linker(true);
  const current = new Map(before);
  let last = link([...current.values()]);
  function renewedBy(path: string, facts) {
    current.set(path, facts);
    const files = [...current.values()].filter(Boolean);
    const old = last;
    last = link(files);
    expect(withoutNumbers(last)).toEqual(withoutNumbers(linker(false)(files)));
    // A replay of the file's task makes its part again too, but not the edges of its names.
    const firstEdge = (graphs, file) => graphs.get(file).edges.find(({ kind }) => kind === 'reference');
    return ['farm.ts', 'shed.ts', 'view.ts'].filter((file) => firstEdge(last, file) !== firstEdge(old, file));
  }

  expect(renewedBy('crops.ts', after.get('crops.ts'))).toEqual([]);
  expect(renewedBy('tools.ts', after.get('tools.ts'))).toEqual(['shed.ts']);
  expect(renewedBy('barrel.ts', after.get('barrel.ts'))).toEqual(['shed.ts']);
  expect(renewedBy('script.ts', after.get('script.ts'))).toEqual(['view.ts']);
  expect(renewedBy('script.ts', before.get('script.ts'))).toEqual(['view.ts']);
  expect(renewedBy('crops.ts', undefined)).toEqual(['farm.ts']);
  expect(renewedBy('crops.ts', before.get('crops.ts'))).toEqual(['farm.ts']);
});
