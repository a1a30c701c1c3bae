import { expect, test } from 'vitest';
import { formatCandidates, formatContextAsMarkdown, type Offer } from '../../src/index.ts';
import { runCli, runCliJson } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { openProject } from '../support/open.ts';
import { makeProject } from '../support/project.ts';

const DEPOT = {
  'src/depot/crates/weigh.ts': `/** Adds up a crate. Says more here. */
export function weighCrate(kilos: number) {
  const tareOffset = 2;
  return kilos - tareOffset;
}
export function load(crate: string) {
  return crate.length + weighCrate(1);
}
`,
  'src/depot/crates/stack.ts': `export class Pile {
  constructor(readonly crate: string) {}
  get height() { return this.crate.length; }
  load(crate: string) { return crate + this.#crateLimit(); }
  #crateLimit() { return 9; }
}
export const $crate = (crate: string) => crate.trim();
export const crateNames = ['a'].map((crate) => crate + ' crate');
`,
  'src/depot/vans/stack.ts': `export class Van {
  constructor(readonly crate: string) {}
}
`,
  'views/crate.html': '<p>{{ tareOffset }}</p>\n',
};

/** Ten folders of twelve functions that all match "parcel". */
const PARCELS = Object.fromEntries(
  Array.from({ length: 10 }, (_, bay) => [
    `src/sorting/bay${bay}/belt.ts`,
    Array.from(
      { length: 12 },
      (_unused, at) =>
        `export function routeParcel${bay}x${at}(parcel: string) {\n  return parcel + 'gate${bay}x${at}!';\n}\n`,
    ).join(''),
  ]),
);

test('rows name each folder and file once, and hold no source', async () => {
  const map = await openProject(DEPOT);
  const text = formatCandidates(await map.context.candidates('weigh a crate'));
  expect(text).toContain('weighCrate // Adds up a crate\n');
  for (const part of ['src/', 'depot/', 'crates/', 'weigh.ts']) expect(text.split(part)).toHaveLength(2);
  expect(text).not.toContain('return');
  expect(text.split('\n').at(-1)).toContain('--pick');
});

test('every label picks its own function, whatever shares its name, and needs no quotes', async () => {
  const map = await openProject(DEPOT);
  const offer = await map.context.candidates('', { terms: ['crate'] });
  expect(offer.candidates.length).toBeGreaterThanOrEqual(8);
  for (const { file, startLine, endLine, label } of offer.candidates) {
    expect(label).toMatch(/^\w[\w.:/#-]*$/);
    expect(formatCandidates(offer)).toContain(label);
    const { chain } = await map.context.build('', { pick: [label] });
    expect(chain[0], label).toMatchObject({ file, startLine, endLine, source: expect.stringContaining('rate') });
  }
});

test('a vague task fills the budget and no more, with the same functions in the text as in the data', async () => {
  const map = await openProject(PARCELS);
  expect((await map.context.candidates('sort a parcel')).candidates).toHaveLength(120);
  const offer = await map.context.candidates('sort a parcel', { budget: 200 });
  const text = formatCandidates(offer);
  expect(text.length).toBeLessThan(800);
  expect(text.length).toBeGreaterThan(740);
  expect(text.match(/routeParcel\w+/g)?.toSorted()).toEqual(offer.candidates.map(({ name }) => name).toSorted());
  expect(offer.omitted).toBe(120 - offer.candidates.length);
});

test('a telling term or a named subject ends the offer early', async () => {
  const map = await openProject(PARCELS);
  const offer = await map.context.candidates('sort a parcel', { terms: ['gate7x3!'] });
  expect(offer.candidates[0]).toMatchObject({ name: 'routeParcel7x3', lines: [{ line: 11 }] });
  expect(formatCandidates(offer)).toContain("routeParcel7x3 11| return parcel + 'gate7x3!';");
  expect(formatCandidates(offer).length).toBeLessThan(600);
  expect((await map.context.candidates('routeParcel2x2')).candidates.map(({ name }) => name)).toEqual([
    'routeParcel2x2',
  ]);
});

test('a term in a template is shown, and one that occurs nowhere is said to be absent', async () => {
  const map = await openProject(DEPOT);
  const text = formatCandidates(await map.context.candidates('', { terms: ['tareOffset', 'wieghCrate'] }));
  expect(text).toMatch(/views\/crate\.html.*\n?.*\{\{ tareOffset \}\}/);
  expect(text).toMatch(/Absent.*wieghCrate.*weighCrate/);
  expect(text.split('const tareOffset = 2')).toHaveLength(2);
});

test('guesses that miss leave the ranking whole, and many of them keep to the budget', async () => {
  const map = await openProject(PARCELS);
  expect((await map.context.candidates('sort a parcel', { terms: ['conveyor'] })).candidates).toHaveLength(120);
  const terms = Array.from({ length: 20 }, (_, at) => `nothingIsCalledByThisRatherLongName${at}`);
  const offer = await map.context.candidates('sort a parcel', { terms, budget: 200 });
  expect(formatCandidates(offer).length).toBeLessThan(800);
  expect(offer.candidates.length).toBeGreaterThan(0);
});

test('terms lead a context too', async () => {
  const map = await openProject(PARCELS);
  const context = await map.context.build('sort a parcel', { terms: ['gate7x3!'], budget: 300 });
  expect(formatContextAsMarkdown(context)).toContain("return parcel + 'gate7x3!'");
});

test('the command line offers, and refuses what makes no sense', () => {
  const root = makeProject(DEPOT);
  const args = ['build-context', 'weigh a crate', '--candidates', '--term', 'tareOffset'];
  expect(runCli(root, args).stdout).toBe(`${formatCandidates(runCliJson<Offer>(root, args))}\n`);
  expect(runCli(root, [...args, '--pick', 'load']).stderr).toContain('cannot be used with');
  expect(runCli(root, ['build-context', '--candidates']).stderr).toContain('task');
});

test('MCP takes the two steps', async () => {
  const { call } = await connectMcp(makeProject(DEPOT));
  expect(await call('build_context', { terms: ['tareOffset'], candidates: true })).toContain('weighCrate 3|');
  expect(await call('build_context', { pick: ['weighCrate'] })).toContain('return kilos - tareOffset;');
  expect(await call('build_context', { pick: ['weighCrate'], candidates: true })).toMatch(/^ERROR .*not both/);
});
