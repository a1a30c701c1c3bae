import { expect, onTestFinished, test, vi } from 'vitest';
import { Flow } from '../../src/flow/api.ts';
import { FileScan } from '../../src/frameworks/engine/file-scan.ts';
import { Evaluator } from '../../src/frameworks/families/requests/evaluator.ts';
import { names } from '../../src/frameworks/engine/names/index.ts';
import { components } from '../../src/frameworks/libraries/components.ts';
import { WarmAnalyser } from '../../src/indexing/run-job.ts';
import { updateIndex } from '../../src/indexing/update.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { contentsOf, freshContents, openStore } from './support.ts';

const schema = (table) => `model Lamp {\n  id Int @id\n  @@map("${table}")\n}`;
const button = (event) => `export const Switch = () => <button ${event}={() => fetch('https://lamps.test')} />;`;

const PROJECT = {
  'package.json': '{ "name": "lamps", "private": true }',
  'schema.prisma': schema('lamps'),
  'lamps.ts': `
    import { PrismaClient } from '@prisma/client';
    export const clear = () => new PrismaClient().lamp.deleteMany();`,
  'switch.tsx': button('onClick'),
  'nightly.ts': `
    import { Cron } from '@nestjs/schedule';
    export const nightly = Cron('0 3 * * *');`,
  'chores.ts': `
    import { nightly } from './nightly';
    export class Chores { @nightly sweep() {} dust() {} }`,
  'plugin.ts': 'export class Plugin { apply() {} }',
  'host.ts': `import { use } from 'some-host'; use({});`,
  'task.ts': 'export class Task {}',
  'jobs.ts': `import { send } from 'some-bus'; export const post = (name) => send(name);`,
  'idle.ts': 'export function idle() {}',
};

test('an edit scans and joins again only what it reaches, and gives what a fresh index has', async () => {
  const root = makeProject(PROJECT);
  const [store, analyser] = [openStore(root), new WarmAnalyser()];
  const spies = [vi.spyOn(names, 'scan'), vi.spyOn(components, 'join'), vi.spyOn(Flow.prototype, 'prepare')];
  onTestFinished(async () => {
    vi.restoreAllMocks();
    await analyser.close();
  });
  async function workAfter(edit) {
    writeFiles(root, edit);
    for (const spy of spies) spy.mockClear();
    await updateIndex(store, root, { analyser });
    const [scans, joins, starts] = spies.map(({ mock }) => [...mock.calls]);
    expect(contentsOf(store)).toEqual(await freshContents(root));
    return { scanned: scans.map(([file]) => file.path), joinedEvents: joins.length > 0, started: starts.length > 0 };
  }
  const only = (...scanned) => ({ scanned, joinedEvents: false, started: false });
  const stored = () => JSON.stringify(contentsOf(store).behaviour);

  expect(await workAfter({})).toMatchObject({ joinedEvents: true, started: true });
  expect(await workAfter({ 'idle.ts': 'export function idle() { idle(); }' })).toEqual(only('idle.ts'));
  expect(await workAfter({ 'added.ts': 'export function added() {}' })).toEqual(only('added.ts'));
  expect(await workAfter({ 'switch.tsx': button('onBlur') })).toEqual({ ...only('switch.tsx'), joinedEvents: true });

  expect(await workAfter({ 'schema.prisma': schema('lanterns') })).toEqual(only('lamps.ts'));
  expect(stored()).toContain('lanterns');

  // In each of these, one file's rows depend on an edit to another.
  expect(stored()).not.toMatch(/Plugin\.apply|task\.ts::Task|Chores\.dust/);
  const { scanned, started } = await workAfter({
    'host.ts': `import { use } from 'some-host'; import { Plugin } from './plugin'; use({ plugins: [new Plugin()] });`,
    'idle.ts': `import { post } from './jobs'; import { Task } from './task'; post(Task.name);`,
    'chores.ts': PROJECT['chores.ts'].replace('dust', '@nightly dust'),
  });
  expect({ scanned, started }).toEqual({ scanned: expect.arrayContaining(['plugin.ts', 'task.ts']), started: false });
  for (const symbol of ['Plugin.apply', 'task.ts::Task', 'Chores.dust']) expect(stored()).toContain(symbol);

  await workAfter({ 'host.ts': PROJECT['host.ts'], 'idle.ts': null, 'chores.ts': null, 'switch.tsx': null });
  expect(stored()).not.toMatch(/Plugin\.apply|task\.ts::Task|Chores|onBlur/);
});

const rooms = (floor, count) => `
  import { Dimmer, dim } from './dimmer';
  ${Array.from(
    { length: count },
    (_, n) => `export const Room${n} = () => <Dimmer onTurn={() => dim('${floor}/${n}')} />;`,
  ).join('\n')}`;

test('a helper with many callers is read again only for the one that was edited', async () => {
  const floors = Array.from({ length: 12 }, (_, n) => [`floor${n}.tsx`, rooms(`floor${n}`, 10)]);
  const root = makeProject({
    'package.json': '{ "name": "house", "private": true }',
    'dimmer.tsx': `
      export const dim = (room) => fetch('/api/' + room, { method: 'POST' });
      export const Dimmer = ({ onTurn }) => <input onChange={onTurn} />;`,
    'server.ts': `
      import express from 'express';
      express().post('/api/attic/:room', (req, res) => res.end());`,
    'attic.tsx': rooms('loft', 1),
    ...Object.fromEntries(floors),
  });
  const [store, analyser] = [openStore(root), new WarmAnalyser()];
  const [handlers, readings] = [vi.spyOn(FileScan.prototype, 'handler'), vi.spyOn(Evaluator.prototype, 'enter')];
  onTestFinished(async () => {
    vi.restoreAllMocks();
    await analyser.close();
  });
  async function workAfter(edit) {
    writeFiles(root, edit);
    for (const spy of [handlers, readings]) spy.mockClear();
    await updateIndex(store, root, { analyser });
    const counts = [handlers.mock.calls.length, readings.mock.calls.length];
    const contents = contentsOf(store);
    expect(contents).toEqual(await freshContents(root));
    return { counts, linked: JSON.stringify(contents).match(/POST \/api\/attic\/\d/g) ?? [] };
  }

  const first = await workAfter({});
  expect(Math.min(...first.counts)).toBeGreaterThan(120);
  expect(first.linked).toEqual([]);
  const grown = await workAfter({ 'attic.tsx': rooms('attic', 2) });
  expect(Math.max(...grown.counts)).toBeLessThan(10);
  expect(grown.linked).toEqual(expect.arrayContaining(['POST /api/attic/0', 'POST /api/attic/1']));
  expect((await workAfter({ 'attic.tsx': null })).linked).toEqual([]);
});
