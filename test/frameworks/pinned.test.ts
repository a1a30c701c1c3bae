import { expect, onTestFinished, test } from 'vitest';
import { Store } from '../../src/store/store.ts';
import { openProject } from '../support/open.ts';

/** The pinned symbols by name, each marked `used` or `named`. */
async function pinsOf(files: Record<string, string>) {
  const map = await openProject({ 'package.json': '{ "name": "sample", "private": true }', ...files });
  await map.outcomes.graph();
  const store = Store.open(map.root);
  onTestFinished(() => store.close());
  const pins = store.behaviour.pinned();
  return pins.map(({ symbol, isUsed }) => `${isUsed ? 'used' : 'named'} ${symbol.split('::')[1]}`).sort();
}

test('a class names its table unless it gives another name', async () => {
  const pins = await pinsOf({
    'sequelize.ts': `
      import { Column, Model, Table } from 'sequelize-typescript';
      import { Model as Plain } from 'sequelize';
      @Table class Kiln extends Model {
        @Column get heat() { return 1; }
        @Column({ field: 'fuel' }) get wood() { return 1; }
      }
      @Table({ paranoid: true }) class Glaze extends Model {}
      @Table({ tableName: 'pots' }) class Pot extends Model {}
      class Wheel extends Plain {}
      Wheel.init({ tableName: 1 }, { sequelize });
      class Clay extends Plain {}
      Clay.init({}, { sequelize, modelName: 'clay' });`,
    'typeorm.ts': `
      import { Entity, type MigrationInterface } from 'typeorm';
      @Entity() class Loom {}
      @Entity({ schema: 'mill' }) class Shuttle {}
      @Entity('yarns') class Yarn {}
      @Entity({ name: 'dyes' }) class Dye {}
      export class AddLooms1700000000000 implements MigrationInterface { async up() {} }
      export class AddDyes1700000000001 implements MigrationInterface { name = 'AddDyes1700000000001'; async up() {} }`,
    'mongoose.ts': `
      import { MongooseModule, Schema, SchemaFactory } from '@nestjs/mongoose';
      @Schema() class Hive {}
      @Schema() class Comb {}
      @Schema({ collection: 'bees' }) class Bee {}
      MongooseModule.forFeature([
        { name: Hive.name, schema: SchemaFactory.createForClass(Hive) },
        { name: Bee.name, schema: SchemaFactory.createForClass(Bee) },
      ]);`,
  });
  expect(pins).toEqual(
    ['AddLooms1700000000000', 'Glaze', 'Hive', 'Kiln', 'Kiln.get heat', 'Loom', 'Shuttle', 'Wheel'].map(
      (it) => `named ${it}`,
    ),
  );
});

test('a GraphQL operation is called by the name of its method', async () => {
  const pins = await pinsOf({
    'resolver.ts': `
      import { Query } from '@nestjs/graphql';
      export class Tides {
        @Query(() => String) high() { return ''; }
        @Query(() => String, { name: 'ebb' }) low() { return ''; }
      }`,
  });
  expect(pins).toEqual(['used Tides.high']);
});

test('a name that is read counts where it is stored or sent, and not where it is logged', async () => {
  const pins = await pinsOf({
    'main.ts': `
      import { Logger } from '@nestjs/common';
      import { Queue } from 'bullmq';
      import Redis from 'ioredis';
      import mongoose from 'mongoose';
      import { schedule } from 'some-scheduler';
      const queue = new Queue('chores');
      abstract class Chore { later() { return queue.add('run', { chore: this.constructor.name }); } }
      class Sweep extends Chore {}
      class Mop extends Chore {}
      new Sweep().later();
      function polish() {}
      schedule(polish.name, polish);
      class Pantry {}
      const remember = (key: string) => new Redis().set(key, '1');
      remember(\`stock:\${Pantry.name.toLowerCase()}\`);
      class Recipe {}
      mongoose.model(Recipe.name, new mongoose.Schema({}));
      class Butler {}
      new Logger(Butler.name).log(Butler.name);
      console.log(Butler.name);
      class Dust {}
      queue.add('Dust', {});`,
  });
  expect(pins).toEqual(['named Mop', 'named Pantry', 'named Recipe', 'named Sweep', 'named polish']);
});

test('tRPC procedures are pinned where their key is the name of a symbol', async () => {
  const pins = await pinsOf({
    'trpc.ts': `import { initTRPC } from '@trpc/server'; export const t = initTRPC.create();`,
    'boats.ts': `import { t } from './trpc'; export const moor = t.procedure.mutation(() => 1); export const LIMIT = 3;`,
    'main.ts': `
      import * as boats from './boats';
      import { t } from './trpc';
      const sail = t.procedure.query(() => 1);
      export const app = t.router({ boats: t.router({ ...boats }), sail });`,
  });
  expect(pins).toEqual(['used moor']);
});

const FUNCTIONS = {
  'src/index.ts': `
    import { onCall } from 'firebase-functions/v2/https';
    import { z } from 'zod';
    export const ring = onCall(() => 1);
    export const shape = z.string();
    export function plain() {}
    export { toll } from './toll';
    export * as tower from './tower';`,
  'src/toll.ts': `import * as functions from 'firebase-functions';
    export const toll = functions.pubsub.schedule('daily').onRun(() => 1);
    export const spare = functions.https.onCall(() => 1);`,
  'src/tower.ts': `import { onCall } from 'firebase-functions/v2/https'; export const climb = onCall(() => 1);`,
};

test('what a package makes and a loaded module exports may be deployed under its name', async () => {
  const pins = await pinsOf({ ...FUNCTIONS, 'package.json': '{ "private": true, "main": "lib/index.js" }' });
  expect(pins).toEqual(['used climb', 'used ring', 'used toll']);
});

test('the exports of a library are not taken for deployed functions', async () => {
  expect(await pinsOf({ ...FUNCTIONS, 'package.json': '{ "name": "bells", "exports": "./src/index.ts" }' })).toEqual(
    [],
  );
});

test('a package without rules may call the public members of what it is given', async () => {
  const pins = await pinsOf({
    'main.ts': `
      import { chart, report } from 'some-charts';
      import { z } from 'zod';
      import { loadRows } from './rows';
      import * as shapes from './shapes';
      class Base { draw() {} }
      class Axis extends Base { static defaults() {} get size() { return 1; } private tick() {} }
      class Legend { layout() {} }
      class Tooltip { show() {} }
      class Point { distance() {} }
      function format() {}
      chart({ series: [{ axes: { x: { type: Axis } } }], legend: new Legend(), tip: () => new Tooltip(), shapes, label: format });
      const point = new Point();
      console.log(point, JSON.stringify(point), new Map([[1, point]]), z.any().parse(point));
      report.warn(point);
      chart({ ...point });
      chart({ rows: loadRows() });`,
    'rows.ts': 'class Row { total() {} } export const loadRows = () => [1, 2].map(() => new Row());',
    'shapes.ts': 'export function star() {}',
  });
  expect(pins.filter((it) => !it.endsWith('.tip'))).toEqual(
    ['Axis.defaults', 'Axis.get size', 'Base.draw', 'Legend.layout', 'Tooltip.show', 'star'].map((it) => `used ${it}`),
  );
});

test('the runtime calls only the members of its protocols', async () => {
  const pins = await pinsOf({
    'main.ts': `
      class Traps { has() { return true; } spare() {} }
      class Sink { write() {} spare() {} }
      class Ear { handleEvent() {} spare() {} }
      class Dial extends HTMLElement { turn() {} protected disconnectedCallback() {} private spare() {} }
      const Wrap = Proxy;
      new Wrap({}, new Traps());
      new WritableStream(new Sink());
      export function listen(target) { target.addEventListener('tap', new Ear()); }
      window.customElements.define('x-dial', Dial);`,
  });
  expect(pins).toEqual(
    ['Dial.disconnectedCallback', 'Dial.turn', 'Ear.handleEvent', 'Sink.write', 'Traps.has'].map((it) => `used ${it}`),
  );
});

test('a router reads the named exports of a lazy module, and React.lazy does not', async () => {
  const page = (name: string) => `export function ${name}() {} export default function Page() {}`;
  const pins = await pinsOf({
    'main.tsx': `
      import { lazy } from 'react';
      import { createHashRouter, Route } from 'react-router';
      import { createRouter } from 'some-router';
      import { routes } from './routes';
      createHashRouter(routes);
      const element = <Route lazy={() => import('./b')} />;
      createRouter([{ load: () => import('./c') }, { component: () => import('./d') }]);
      lazy(() => import('./e'));`,
    'routes.ts': `export const routes = [{ children: [{ children: [{ async lazy() { return { ...(await import('./a')) }; } }] }] }];`,
    'a.ts': page('action'),
    'b.ts': page('loader'),
    'c.ts': page('preload'),
    'd.ts': page('unread'),
    'e.ts': page('unreadToo'),
  });
  expect(pins.filter((it) => !/\.(?:load|component)$/.test(it))).toEqual([
    'used action',
    'used loader',
    'used preload',
  ]);
});

test('Next.js calls the hook of instrumentation-client', async () => {
  const pins = await pinsOf({
    'package.json': '{ "private": true, "dependencies": { "next": "15" } }',
    'src/instrumentation-client.ts': 'export function onRouterTransitionStart() {}',
  });
  expect(pins).toEqual(['used <module>', 'used onRouterTransitionStart']);
});
