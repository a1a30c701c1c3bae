// Ways from a click to its outcome that public applications take.
import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';

const PG = `import { Pool } from 'pg';`;
const write = (table: string) => `new Pool().query('DELETE FROM ${table}')`;

/** For each entry point, what it writes or calls. */
async function outcomesOf(files: Record<string, string>) {
  const graph = await (await openProject(files)).outcomes.graph();
  const shown = graph.final_outcomes.filter(({ category }) => category !== 'http_response');
  const labels = new Map(shown.map(({ id, label }) => [id, label]));
  const reached = (id: string) =>
    graph.pathways.filter((it) => it.entry_point === id).flatMap((it) => labels.get(it.final_outcome) ?? []);
  return Object.fromEntries(
    graph.entry_points.map(({ id, label }) => [label, [...new Set(reached(id))].sort().join()]),
  );
}

test("Pinia Colada's mutations, and the items of a library's menu", async () => {
  const found = await outcomesOf({
    'package.json': '{ "dependencies": { "nuxt": "4.0.0" } }',
    'nuxt.config.ts': `export default defineNuxtConfig({ modules: ['@pinia/colada-nuxt'] });`,
    'server/api/pots.post.ts': `${PG} export default defineEventHandler(() => ${write('pots')});`,
    'server/api/pots.delete.ts': `${PG} export default defineEventHandler(() => ${write('shards')});`,
    'app/pages/index.vue': `<script setup>
      const { mutate: fire } = useMutation({ mutation: (pot) => $fetch('/api/pots', { method: 'POST', body: pot }) });
      const smash = () => $fetch('/api/pots', { method: 'DELETE' });
      const menu = [[{ label: 'More', children: [{ onSelect: () => smash() }] }]];
      const rows = [{ onSelect: () => smash() }];
      </script>
      <template><button @click="fire('jug')" /><UDropdownMenu :items="menu" /><UTable :data="rows" /></template>`,
  });
  expect(found).toMatchObject({
    'Index <button> onClick': 'DELETE pots',
    'Index <UDropdownMenu> onSelect': 'DELETE shards',
    'GET /': '',
  });
  expect(Object.keys(found).filter((label) => /callback of|UTable/.test(label))).toEqual([]);
});

test("a wrapper's callers each send their own method, and a loader runs where it loads", async () => {
  const found = await outcomesOf({
    'api.js': `function send({ method, path }) { const options = { method }; return fetch(\`https://kiln.example/\${path}\`, options); }
      export function read(path) { return send({ method: 'GET', path }); }
      export function drop(path) { return send({ method: 'DELETE', path }); }`,
    'app.js': `${PG} import express from 'express'; import DataLoader from 'dataloader'; import { read, drop } from './api.js';
      import { SyncDatabase } from '@pilcrowjs/db-query';
      class Store extends SyncDatabase {}
      const makeLoader = () => new DataLoader(async () => ${write('batches')});
      const app = express();
      app.get('/pots', () => read('pots'));
      app.delete('/pots', () => drop('pots'));
      app.get('/made', () => void makeLoader());
      app.get('/loaded', () => makeLoader().load(1));
      app.post('/glaze', () => new Store().execute('UPDATE glazes SET dry = 1', []));
      app.get('/pages', () => { let url = new URL('https://kiln.example/a'); for (;;) { fetch(url); url = new URL(url.pathname, url); } });`,
  });
  expect(found).toMatchObject({
    'GET /pots': 'GET kiln.example',
    'DELETE /pots': 'DELETE kiln.example',
    'GET /made': '',
    'GET /loaded': 'DELETE batches',
    'POST /glaze': 'UPDATE glazes',
    // Its URL is made from itself.
    'GET /pages': expect.stringContaining('fetch'),
  });
});

test.each([
  ['a prototype', `import Vue from 'vue'; Vue.prototype.$http = axios; new Vue({});`, 'this.$http'],
  [
    'global properties',
    `import { createApp } from 'vue'; const app = createApp({}); app.config.globalProperties.$http = axios;`,
    'this.$http',
  ],
  ['vue-axios', `import Vue from 'vue'; import VueAxios from 'vue-axios'; Vue.use(VueAxios, axios);`, 'Vue.axios'],
])('a client that Vue hands out through %s', async (_, setup, client) => {
  const found = await outcomesOf({
    'main.js': `import axios from 'axios'; ${setup}`,
    'Pot.vue': `<template><button @click="save" /><a @click="other" /></template>
      <script>import Vue from 'vue';
      export default { methods: {
        save() { ${client}.post('https://kiln.example/pots'); },
        other() { this.$other.post('https://kiln.example/pots'); },
      } };</script>`,
  });
  expect(found).toMatchObject({ 'Pot <button> onClick': 'POST kiln.example', 'Pot <a> onClick': '' });
});

test("Astro DB's tables", async () => {
  const found = await outcomesOf({
    'package.json': '{ "dependencies": { "astro": "5.0.0" } }',
    'src/pages/pots.ts': `import { db, eq, sql, Pot, Glaze } from 'astro:db';
      export const GET = () => db.select().from(Pot);
      export const POST = () => db.insert(Pot).values({});
      export const PUT = () => db.run(sql\`UPDATE Kiln SET hot = 1\`);
      export const DELETE = () => db.delete(Glaze).where(eq(Glaze.pot, Pot.id));`,
  });
  expect(found).toEqual({
    'GET /pots': '',
    'POST /pots': 'INSERT Pot',
    'PUT /pots': 'UPDATE Kiln',
    'DELETE /pots': 'DELETE Glaze',
  });
});

test('models that `sequelize.import` loads', async () => {
  const found = await outcomesOf({
    'models/pot.js': `export default (sequelize) => sequelize.define('pot', {});`,
    'models/glaze.js': `module.exports = (sequelize) => sequelize.define('glaze', {});`,
    'models/all.js': `import Sequelize from 'sequelize'; const sequelize = new Sequelize('');
      export default { Pot: sequelize.import('./pot'), Glaze: sequelize.import(__dirname + '/glaze.js') };`,
    'app.js': `import express from 'express'; import models from './models/all.js'; const app = express();
      app.post('/pots', () => models.Pot.create({}));
      app.delete('/glazes', () => models.Glaze.destroy({}));`,
  });
  expect(found).toEqual({ 'POST /pots': 'INSERT pot', 'DELETE /glazes': 'DELETE glaze' });
});

test("Redux Toolkit's `addAsyncThunk` and `buildCreateSlice`", async () => {
  const found = await outcomesOf({
    'Pot.jsx': `import 'react'; import { buildCreateSlice, createAsyncThunk, createSlice } from '@reduxjs/toolkit';
      const fire = createAsyncThunk('fire', async () => {});
      const cool = createAsyncThunk('cool', async () => {});
      createSlice({ name: 'kiln', extraReducers: (cases) => cases.addAsyncThunk(fire, { fulfilled() { fetch('https://fired.example'); } }) });
      const pots = buildCreateSlice({})({ name: 'pots', reducers: { trim() {} } });
      export const Pot = () => <><a onClick={() => fire()} /><b onClick={() => cool()} /><i onClick={() => pots.actions.trim()} /></>;`,
  });
  expect(found).toMatchObject({
    'Pot <a> onClick': 'fetch fired.example',
    'Pot <b> onClick': '',
    'Pot <i> onClick': 'trim pots',
  });
});

test('`v-on` with an object gives handlers, and `v-bind` does not', async () => {
  const found = await outcomesOf({
    'Pot.vue': `<script setup>
      const fire = () => fetch('https://fired.example');
      const trim = () => fetch('https://trimmed.example');
      </script>
      <template><button v-on="{ click: fire, 'key-up': () => trim() }" /><a v-bind="{ click: fire }" /></template>`,
  });
  expect(found).toEqual({
    'Pot <button> onClick': 'fetch fired.example',
    'Pot <button> onKeyUp': 'fetch trimmed.example',
  });
});

test('an Astro action in a group, called through `orThrow` or under another name', async () => {
  const found = await outcomesOf({
    'package.json': '{ "dependencies": { "astro": "5.0.0" } }',
    'src/actions/index.ts': `${PG} import { defineAction } from 'astro:actions';
      export const server = { pots: { fire: defineAction({ handler: () => ${write('fired')} }) } };`,
    'src/Pot.tsx': `import 'react'; import { actions as api } from 'astro:actions'; import { actions } from 'other';
      export const Pot = () => <><a onClick={() => api.pots.fire.orThrow()} /><b onClick={() => actions.pots.fire()} /></>;`,
  });
  expect(found).toMatchObject({ 'Pot <a> onClick': 'DELETE fired', 'Pot <b> onClick': '' });
});
