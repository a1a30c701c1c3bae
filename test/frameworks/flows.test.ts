import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';
import { tablesByRoute } from '../support/routes-to-tables.ts';

const settings = (library: object) => ({ 'chain-map.config.json': JSON.stringify({ rules: [library] }) });

test("a user's flows bind and inject through slots, decorators and fields", async () => {
  const { leads } = await behaviourOf({
    ...settings({
      name: 'box',
      sorts: [
        { sort: 'box', path: '<@acme/box>.Box#' },
        { sort: 'binding', path: '$box.bind()', carries: 'arg0' },
        { sort: 'binding', path: '$binding.lazily()' },
      ],
      flows: [
        { call: '$binding.to', from: 'arg0#', to: 'slot(token, carried)' },
        { call: '$box.get', from: 'slot(token, arg0)', to: 'result' },
        { call: '$box.open', from: 'slot(token, arg0)', to: 'result.inside' },
        { call: '<@acme/box>.Use', from: 'slot(token, arg0)', to: 'decorated' },
        { call: '<@acme/box>.UseAll', from: 'slot(token, arg0..)', to: 'decorated[]' },
        { call: '$box.load', each: 'arg0.parts*.services', from: 'each.make()', to: 'slot(token, each.name)' },
      ],
    }),
    'app.ts': `
      import { Box, Use, UseAll } from '@acme/box';
      import { Use as Twin } from '@acme/other';
      import { rmSync } from 'node:fs';
      class Disk { put() { rmSync('disk'); } }
      const box = new Box();
      box.bind('disk').lazily().to(Disk);
      const tape = { name: 'tape', make: () => ({ put: () => rmSync('tape') }) };
      const cloud = { name: 'cloud', make: () => ({ put: () => rmSync('cloud') }) };
      box.load({ parts: [{ parts: [{ services: [tape, cloud] }] }] });
      const UseCloud = () => (target, key) => { Use('cloud')(target, key); };
      class Archive {
        @Use('disk') disk;
        @UseAll('disk', 'tape') all;
        @Twin('disk') twin;
        constructor(@UseCloud() readonly cloud) {}
      }
      process.on('SIGINT', () => box.get('tape').put());
      process.on('SIGHUP', () => box.get(Archive).disk.put());
      process.on('SIGTERM', () => box.get(Archive).all.forEach((each) => each.put()));
      process.on('SIGQUIT', () => box.get(Archive).cloud.put());
      process.on('SIGUSR1', () => box.open('cloud').inside.put());
      process.on('SIGUSR2', () => box.get(Archive).twin.rest());`,
  });
  expect(leads).toEqual({
    SIGINT: ['file_write tape rmSync'],
    SIGHUP: ['file_write disk rmSync'],
    SIGTERM: ['file_write disk rmSync', 'file_write tape rmSync'],
    SIGQUIT: ['file_write cloud rmSync'],
    SIGUSR1: ['file_write cloud rmSync'],
    SIGUSR2: [],
  });
});

test.each([
  [{ from: 'arg0@0', to: 'result' }, 'come from "arg0@0"'],
  [{ from: 'each.name', to: 'result' }, 'come from "each.name"'],
  [{ from: 'slot(token, arg0', to: 'result' }, 'come from "slot(token, arg0"'],
  [{ from: 'arg0', to: 'arg1' }, 'go to "arg1"'],
  [{ from: 'arg0', to: 'result()' }, 'go to "result()"'],
  [{ from: 'arg0', to: 'result|decorated' }, 'go to "result|decorated"'],
])('a flow with an end that cannot be used is an error: %j', async (ends, problem) => {
  const files = { ...settings({ name: 'box', flows: [{ call: '<box>.get', ...ends }] }), 'a.js': 'export {};' };
  await expect(behaviourOf(files)).rejects.toThrow(`In the rules for "box", a flow cannot ${problem}.`);
});

test("Angular's inject gives what is provided for a token", async () => {
  const { tables } = await tablesByRoute(`
    import { inject, Injectable, InjectionToken, NgModule } from '@angular/core';
    abstract class Store { abstract put(): unknown; }
    class Disk extends Store { put() { WRITE(disk); } }
    class Tape extends Store { put() { WRITE(tape); } }
    @Injectable() class Log { put() { WRITE(log); } }
    class Loud extends Log { put() { WRITE(loud); } }
    const CACHE = new InjectionToken('cache', { factory: () => ({ put: () => { WRITE(cache); } }) });
    @NgModule({ providers: [{ provide: Store, useClass: Disk }] }) class Root {}
    app.post('/provided', () => inject(Store).put());
    app.post('/class', () => inject(Log).put());
    app.post('/token', () => inject(CACHE).put());`);
  expect(tables).toEqual({ '/provided': 'disk', '/class': 'log', '/token': 'cache' });
});

test('a value that is built once and handed back is still that value', async () => {
  const ways = {
    remembered: `remember('a', () => new Pool())`,
    helper: `single('a', () => new Pool())`,
    method: `cache.getOrCreate('a', async () => new Pool())`,
    field: `new Lazy(() => new Pool()).value`,
    getter: `lazy(() => new Pool()).get()`,
    thunk: `lazy(() => new Pool())()`,
    once: `once(() => new Pool())()`,
    memoized: `memoize((url) => new Pool(url))('a')`,
    object: `single('a', () => ({ pool: new Pool() })).pool`,
    global: `(globalThis.pool ??= new Pool())`,
    keyed: `own('a', () => new Pool())`,
  };
  const entries = Object.entries(ways);
  const { tables } = await tablesByRoute(`
    import { remember } from '@epic-web/remember';
    import { createCache, each, Lazy, lazy, single } from '@acme/helpers';
    import memoize from 'lodash/memoize';
    import once from 'once';
    const cache = createCache();
    function own(name, build) {
      const all = (globalThis.singletons ??= {});
      all[name] ??= build();
      return all[name];
    }
    ${entries.map(([name, way]) => `const ${name}Db = await ${way};`).join('\n')}
    ${entries.map(([name]) => `app.post('/${name}', () => ${name}Db.query('DELETE FROM ${name}_rows'));`).join('\n')}
    app.post('/twin', () => { each([], (url) => new Pool(url)).query('DELETE FROM twins'); });`);
  expect(tables).toEqual({ ...Object.fromEntries(entries.map(([name]) => [`/${name}`, `${name}_rows`])), '/twin': '' });
});

test('asking a lazy helper for a client that can be called is no call of that client', async () => {
  const { leads } = await behaviourOf({
    'a.js': `import axios from 'axios';
      import { lazy } from '@acme/helpers';
      const client = lazy(() => axios.create());
      process.on('SIGINT', () => { client(); });
      process.on('SIGHUP', () => { client().post('https://sent.test'); });`,
  });
  expect(leads).toEqual({ SIGINT: [], SIGHUP: ['external_call sent.test POST'] });
});
