import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { formatContextAsMarkdown } from '../../src/index.ts';
import { openFolder, openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const FILES = {
  'src/berths.ts': `import { tideLevel } from './tides.ts';

export interface Berth {
  draftLimit: number;
}

export const HARBOUR = { draftLimit: 12 };

/** Refuses a ship over the draftLimit. */
export function admit(berth: Berth, draft: number) {
  return [draft].every((each) => each < berth.draftLimit + tideLevel());
}

export function describeTide() {
  return 'at ' + tideLevel();
}
`,
  'src/tides.ts': 'export function tideLevel() {\r\n  return 2; // a.b (approx)\r\n}\r\n',
  'src/berths.test.ts': `import { admit } from './berths.ts';\nadmit({ draftLimit: 1 }, 0);\n`,
  'src/berth.html': '<p class="draft-limit">{{ berth.draftLimit }}</p>\n',
  'src/berth.scss': '.draft-limit { color: red }',
  'docs/berths é.md': '# Berths\n\nSet DRAFTLIMIT first. École\n',
  '.github/workflows/ci.yml': 'env:\n  draftLimit: 3\n',
  Makefile: 'all:\n\techo tideLevel\n',
  'locales/de/app.json': '{ "draftLimit": "Tiefgang" }\n',
  'locales/en/app.json': '{ "draftLimit": "Deepest keel" }\n',
  'public/app.min.js': `${'var a=1;'.repeat(500)}draftLimit(1)\n`,
  'logo.png': Buffer.from('\x89PNG\0\0\0\x01\x02draftLimit', 'latin1'),
  '.gitignore': 'dist\nscratch\n',
  'scratch/notes.txt': 'draftLimit\n',
};

const placesOf = async (map, terms) => {
  const { search } = await map.context.gather('', { terms });
  return search.hits.flatMap(({ file, lines }) => lines.map(({ line }) => `${file}:${line}`)).sort();
};
const markdownOf = async (map, task, options) => formatContextAsMarkdown(await map.context.build(task, options));

test('finds the lines that git grep finds, and the same without git', async () => {
  const root = makeProject({ ...FILES, 'dist/kept.js': 'draftLimit;\n', 'gone.txt': 'draftLimit\n' });
  const outside = makeProject({ 'private.txt': 'draftLimit\n' });
  if (process.platform !== 'win32') fs.symlinkSync(path.join(outside, 'private.txt'), path.join(root, 'link.txt'));
  for (const args of [['init'], ['add', '.'], ['add', '-f', 'dist']])
    execFileSync('git', args, { cwd: root, stdio: 'pipe' });
  writeFiles(root, { 'gone.txt': null });
  const gitGrep = (...args) =>
    spawnSync('git', ['grep', '-Inz', ...args], { cwd: root, encoding: 'utf8' })
      .stdout.split('\n')
      .filter(Boolean)
      .map((row) => row.split('\0', 2).join(':'))
      .sort();
  const map = await openFolder(root);
  const searches = {
    draftLimit: ['-F', 'draftLimit'],
    draftlimit: ['-iF', 'draftlimit'],
    'a.b (': ['-F', 'a.b ('],
    '.draft-limit {': ['-F', '.draft-limit {'],
    École: ['-F', 'École'],
    e: ['-iF', 'e'],
    '/draft.?limit|tide/': ['-iE', 'draft.?limit|tide'],
    '/^export (const|function) [A-Z]/': ['-E', '^export (const|function) [A-Z]'],
    '/.*Limit: [[:digit:]]+/': ['-E', '.*Limit: [[:digit:]]+'],
    '/TIDELEVEL/i': ['-iE', 'TIDELEVEL'],
    'Tiefgang\\|HARBOUR': ['-G', 'Tiefgang\\|HARBOUR'],
  };
  for (const [term, flags] of Object.entries(searches)) {
    expect(gitGrep(...flags), term).not.toEqual([]);
    expect(await placesOf(map, [term]), term).toEqual(gitGrep(...flags));
  }

  const withoutGit = await openProject(FILES);
  const tracked = gitGrep('-F', 'draftLimit').filter((place) => !place.startsWith('dist/'));
  expect(await placesOf(withoutGit, ['draftLimit'])).toEqual(tracked);
});

test('groups hits by function, type and file, and puts tests, locales and generated files last', async () => {
  const map = await openProject(FILES);
  const { search, nodes } = await map.context.gather('', { terms: ['draftLimit', 'tideLevel'] });
  const groups = search.hits.map(({ symbol, file, role }) => `${role} ${symbol?.name ?? file}`);
  expect(groups.slice(0, 2)).toEqual(['code admit', 'code tideLevel']);
  expect(groups).toEqual(
    expect.arrayContaining(['code Berth', 'code HARBOUR', 'code <module>', 'text src/berth.html']),
  );
  expect(groups.slice(-4)).toEqual([
    'test src/berths.test.ts',
    'locale locales/de/app.json',
    'locale locales/en/app.json',
    'generated public/app.min.js',
  ]);
  expect(search.hits[0].lines.map(({ line }) => line)).toEqual([11, 9]);
  expect(search.hits.at(-1).lines[0].text).toMatch(/^….{40}draftLimit\(1\)$/);
  expect(nodes[0].name).toBe('admit');

  const text = await markdownOf(map, '', { terms: ['draftLimit'] });
  expect(text).toContain('`src/berth.html`\n- 1 `<p class="draft-limit">{{ berth.draftLimit }}</p>`');
  expect(text).toMatch(/1 in tests \(`src\/berths.test.ts`\); 2 in locale files .*; 1 in generated files/);
  expect(text.split('berth.draftLimit + tideLevel')).toHaveLength(2);
  expect(await markdownOf(map, '', { terms: ['deepest keel'] })).toContain('"draftLimit": "Deepest keel"');
});

test('says which terms and identifiers of the task are absent, with the nearest names', async () => {
  const map = await openProject(FILES);
  const text = await markdownOf(map, 'getTideLevel should respect draftLimit on macOS', {
    terms: ['draftLimt', 'zzz'],
  });
  expect(text).toContain(
    'Absent from the project: `draftLimt` (nearest: `draftLimit`, `DRAFTLIMIT`); `zzz`; `getTideLevel` (nearest: `tideLevel`).',
  );
  const report = 'draftLimit is wrong\n```js\nconst myOwnName = 1\n```\n    at processTicksAndRejections (node:x:1:1)';
  expect(await markdownOf(map, report)).not.toContain('Absent');
});

test('a common term neither floods the answer nor hides a rare one, and every line is accounted for', async () => {
  const crates = Array.from({ length: 200 }, (_, at) => `export function crate${at}(cargo) {\n  return cargo;\n}\n`);
  const map = await openProject({
    'src/hold/crates.js': crates.join(''),
    'src/crane.js': 'export function lift() {\n  return "overload";\n}\n',
  });
  const terms = ['cargo', 'overload'];
  const { nodes } = await map.context.gather('', { terms });
  expect(nodes[0].name).toBe('lift');
  expect(nodes.length).toBeLessThan(15);
  for (const budget of [200, 600, 8000]) {
    const { search, chain, contextSize } = await map.context.build('', { terms, budget });
    const inSource = chain.flatMap(({ source = '' }) => source.match(/cargo|overload/g) ?? []).length;
    const listed = search.hits.flatMap(({ lines }) => lines).length;
    expect(inSource + listed + search.folded[0].lines).toBe(401);
    expect(contextSize).toBeLessThan(Math.min(budget * 4, 4000));
  }
});

test('refuses a bad pattern and an endless one, and reads UTF-16 but prints no secret', async () => {
  const map = await openProject({
    'a.ts': `export const a = '${'a'.repeat(60)}!';\n`,
    'notes.txt': Buffer.from('\ufefffirst\r\nPORT_KEY here\r\n', 'utf16le'),
    '.env': 'PORT_KEY=made-up-value\n',
  });
  await expect(map.context.build('', { terms: ['/admit(/'] })).rejects.toThrow('/admit(/ is not a valid pattern');
  await expect(map.context.build('', { terms: ['/(a+)+$/'] })).rejects.toThrow('takes too long on a.ts');
  const text = await markdownOf(map, '', { terms: ['PORT_KEY'] });
  expect(text).toContain('- 2 `PORT_KEY here`');
  expect(text).toContain('- 1 `PORT_KEY=(withheld)`');
});
