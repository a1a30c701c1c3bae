import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { makeProject } from '../support/project.ts';
import { open, remove, rename, verdicts } from './operations-support.ts';

const library = {
  'package.json': '{ "name": "kiln", "exports": "./dist/index.js" }',
  'src/index.ts': `export * from './kiln';\nexport * as units from './units';
    export { inner as outer, default as glaze } from './rest';`,
  'src/kiln.ts': `import { Base, Probe } from './rest';
    export const LIMIT = 1300;
    export type Cone = 6 | 10;
    export interface Door { shut(): void }
    export namespace Shelf { export function stack() {} function dust() {} }
    export class Kiln extends Base {
      constructor() { super(); }
      fire() {}
      protected vent() {}
      private purge() {}
      _tick() {}
    }
    export function probe() { new Probe().sample(); return new Probe(); }`,
  'src/units.ts': `export const kelvin = 273;`,
  'src/rest.ts': `import type { Door } from './kiln';
    export function inner() {}
    export default function coat() {}
    export class Base { cool() {} }
    export class Probe { sample() {} }
    export class Hatch implements Door { shut() {} }
    export class Broom { sweep() {} }
    export function spare() {}`,
};
const breaking = (operation) => ({ ...operation, breaking: true });

test('renaming what users can name is refused, and renaming the rest is not', async () => {
  const offered = ['LIMIT', 'Cone', 'Shelf.stack', 'Kiln', 'Kiln.fire', 'Kiln.vent', 'kelvin'];
  const reached = ['Base.cool', 'Probe.sample', 'Hatch.shut'];
  const own = ['inner', 'coat', 'Base', 'Kiln.purge', 'Kiln._tick', 'Shelf.dust', 'Broom.sweep', 'spare'];
  const answers = await verdicts(library, ...[...offered, ...reached, ...own].map((it) => rename(it, 'Other')));
  expect(answers).toEqual([
    ...[...offered, ...reached].map((it) => expect.stringContaining(`publishes "${it.split('.').at(-1)}"`)),
    ...own.map(() => 'accepted'),
  ]);
});

test('deleting is refused under whatever name it is published', async () => {
  const refused = expect.stringContaining('the package publishes');
  const names = ['inner', 'Kiln.constructor', 'Cone', 'Kiln.fire', 'spare'];
  expect(await verdicts(library, ...names.map((it) => remove(it)))).toEqual([
    refused,
    refused,
    refused,
    refused,
    'accepted',
  ]);
});

test('breaking and force each allow it, for their own operation only', async () => {
  expect(
    await verdicts(library, breaking(remove('Cone')), rename('LIMIT', 'MOST', true), [
      breaking(remove('Cone')),
      remove('LIMIT'),
    ]),
  ).toEqual(['accepted', 'accepted', expect.stringContaining('publishes "LIMIT"')]);
});

test('breaking overrides no doubt', async () => {
  const files = { ...library, 'src/loose.ts': `import './kiln';\nexport const go = (it: any) => it.fire();` };
  expect(await verdicts(files, breaking(rename('Kiln.fire', 'light')))).toEqual([
    expect.stringContaining('src/loose.ts:2'),
  ]);
});

test('a private package publishes only what a public one passes on', async () => {
  const files = {
    'package.json': '{ "private": true, "workspaces": ["packages/*"] }',
    'packages/clay/package.json': '{ "name": "clay", "private": true, "main": "index.ts" }',
    'packages/clay/index.ts': 'export function wedge() {}\nexport function slip() {}',
    'packages/pots/package.json': '{ "name": "pots", "main": "index.ts", "dependencies": { "clay": "*" } }',
    'packages/pots/index.ts': `export { wedge } from 'clay';`,
  };
  expect(await verdicts(files, rename('wedge', 'knead'), rename('slip', 'slurry'))).toEqual([
    expect.stringContaining('publishes "wedge"'),
    'accepted',
  ]);
});

test('CommonJS exports are published', async () => {
  const files = {
    'package.json': '{ "name": "wheel" }',
    'index.js': 'function spin() {}\nfunction brake() {}\nmodule.exports = { spin, stop: brake };',
  };
  const refused = expect.stringContaining('the package publishes');
  expect(await verdicts(files, rename('spin', 'turn'), remove('brake'), rename('brake', 'halt'))).toEqual([
    refused,
    refused,
    'accepted',
  ]);
});

test('the agent takes the flag from a request or a plan, and never for unused code', async () => {
  const map = await open(library);
  await expect(map.agent.plan('delete Cone')).rejects.toThrow('--breaking');
  const asked = await map.agent.plan('delete Cone', { breaking: true });
  expect(asked.plan.steps).toEqual([{ op: 'delete', symbol: 'src/kiln.ts::Cone', breaking: true }]);
  expect((await map.agent.plan('', { plan: { steps: asked.plan.steps } })).status).toBe('planned');
  const { plan } = await map.agent.plan('remove unused code', { breaking: true, force: true });
  expect(plan.steps).toContainEqual({ op: 'delete', symbol: 'src/rest.ts::spare' });
  expect(plan.steps.filter((step) => 'force' in step || 'breaking' in step)).toEqual([]);
});

test('the command names the flag, and takes it', () => {
  const root = makeProject(library);
  const refused = runCli(root, ['delete', 'Cone']);
  expect([refused.status, refused.stderr]).toEqual([5, expect.stringContaining('--breaking')]);
  for (const flag of ['--breaking', '--force']) expect(runCli(root, ['delete', 'Cone', flag]).status).toBe(0);
});
