import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';

// Names and paths that hold the selectors' own punctuation, or SQL's and a glob's.
const MEMBERS = ['run', '#secret', 'ts', 'é', `'a::b'`, `'b.ts:3'`, `'100%'`, `'a_b'`, `'a.b'`, `'*'`, `'a\\\\b'`];
const PATHS = ['a.ts', 'lib/a.ts', 'app/[id]/(group)/a b.tsx', 'lib/a.ts.d/100%_é.mjs'];
const SOURCE = `export class A {\n${MEMBERS.map((member) => `  ${member}() {}\n`).join('')}}\n`;

async function openSample() {
  const map = await openProject(Object.fromEntries(PATHS.map((file) => [file, SOURCE])));
  const methods = (await map.graph.export()).symbols.filter(({ kind }) => kind === 'method');
  expect(methods).toHaveLength(PATHS.length * MEMBERS.length);
  return { map, methods };
}

test('every way to spell a place means the symbol that is there', async () => {
  const { map, methods } = await openSample();
  const spelling = fc.constantFrom(
    (file: string) => file,
    (file: string) => `./${file}`,
    (file: string) => `.\\${file.replaceAll('/', '\\')}`,
    (file: string) => path.join(map.root, file),
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...methods), spelling, fc.nat(200), async (method, spell, column) => {
      const { id, name, file, startLine } = method;
      for (const ending of [`::${name}`, `:${name}`, `:${startLine}`, `:${startLine}:${column}`]) {
        expect((await map.graph.callers(spell(file) + ending)).symbol.id).toBe(id);
      }
    }),
    { seed: 8, numRuns: 100 },
  );
});

test('a name that several files have is refused with the id of each', async () => {
  const { map, methods } = await openSample();
  for (const name of new Set(methods.map((method) => method.name))) {
    const ids = methods.filter((method) => method.name === name).map(({ id }) => id);
    await expect(map.graph.callers(name)).rejects.toMatchObject({ candidates: ids });
  }
});

test('any text means a symbol that it spells a part of, or is refused with ids that work', async () => {
  const { map } = await openSample();
  const ids = (await map.graph.export()).symbols.map(({ id }) => id);
  const punctuation = fc.constantFrom('::', ':', '.', '/', '\\', '%', '_', '*', '\0', '\ud800', ' ', '9'.repeat(400));
  const part = fc.oneof(fc.constantFrom(...PATHS, 'A', 'run', '2'), punctuation, fc.string({ unit: 'binary' }));
  await fc.assert(
    fc.asyncProperty(fc.array(part, { maxLength: 4 }), async (parts) => {
      const selector = parts.join('');
      const { symbol, code, candidates, suggestions } = await map.graph.callers(selector).catch((error) => error);
      if (symbol) expect(selector).toContain(path.posix.basename(symbol.file));
      else expect(['unknown_symbol', 'ambiguous_symbol', 'invalid_argument']).toContain(code);
      expect(ids).toEqual(expect.arrayContaining(candidates ?? suggestions ?? []));
    }),
    { seed: 8, numRuns: 300 },
  );
});
