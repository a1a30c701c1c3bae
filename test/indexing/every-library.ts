// The libraries whose rules carry something from one file to another while solving. It is marked as every-family.ts is.
// In each, one file defines what another uses, so that an edit to either must reach a file that it does not touch.

const manifest = (name: string, packages: string) =>
  JSON.stringify({ name, private: true, dependencies: Object.fromEntries(packages.split(' ').map((it) => [it, '*'])) });

const STORES = {
  'stores/bear.ts': `import { create } from 'zustand';
export const useBear = create((set) => ({ «feed¦wash»: () => fetch('https://bear.example', { method: 'POST' }) }));`,
  'stores/slice.ts': `import { createAction, createSlice } from '@reduxjs/toolkit';
export const [rang, knocked] = [createAction('rang'), createAction('knocked')];
createSlice({ name: 'door', extraReducers: (cases) => cases.addCase(«rang¦knocked», () => localStorage.clear()) });`,
  'stores/context.tsx': `import { createContext } from 'react';
import { SWRConfig } from 'swr';
export const Theme = createContext({ «dim¦light»: () => sessionStorage.clear() });
export const Shell = () => <SWRConfig value={{ «fetcher¦other»: (key) => fetch(key, { method: 'PUT' }) }} />;`,
  'stores/Den.tsx': `import { useMutation } from '@tanstack/react-query';
import { useContext } from 'react';
import useSWR from 'swr';
import { useBear } from './bear';
import { Theme } from './context';
import { knocked, rang } from './slice';
export function Den() {
  const feed = useBear((state) => state.«feed¦wash»);
  const { mutate } = useMutation({ mutationFn: feed });
  useSWR('https://den.example');
  return <a onClick={() => mutate()} onBlur={() => «rang¦knocked»()} onFocus={useContext(Theme).dim} />;
}`,
  'stores/preload.ts': `import { contextBridge, ipcRenderer } from 'electron';
contextBridge.exposeInMainWorld('«desk¦shelf»', { quit: () => ipcRenderer.send('quit') });`,
  'stores/Quit.tsx': `export const Quit = () => <a onClick={() => window.«desk¦shelf».quit()} />;`,
};

const VUE = {
  'farm/hens.js': `export default {
  namespaced: «true¦false»,
  actions: { feed: ({ dispatch }) => dispatch('order'), order: () => fetch('https://grain.example') },
};`,
  'farm/pigs.js': `import { defineStore } from 'pinia';
export const usePigs = defineStore('«pigs¦hogs»', { actions: { «wash¦weigh»() { this.$reset(); } } });`,
  'farm/main.js': `import { createApp } from 'vue';
import { createStore } from 'vuex';
import Gate from './Gate.vue';
import hens from './hens';
createApp({}).use(createStore({ modules: { «hens¦ducks: hens» } })).component('«FarmGate¦OldGate»', Gate);`,
  'farm/Gate.vue': `<script>
export default { methods: { open() { this.$emit('«open¦shut»'); } } };
</script>
<template><a @click="open" /></template>`,
  'farm/Yard.vue': `<script>
import { usePigs } from './pigs';
export default { methods: { feed() { this.$store.dispatch('hens/«feed¦order»'); usePigs().wash(); } } };
</script>
<template><FarmGate @open="feed" /></template>`,
  'shop/server/db/schema.ts': `import { sqliteTable } from 'drizzle-orm/sqlite-core';
export const «wishes¦hopes» = sqliteTable('«wishes¦dreams»', {});`,
  'shop/server/api/wish.post.ts': `import { db, schema } from 'hub:db';
export default defineEventHandler(() => db.«insert(schema.wishes).values({})¦delete(schema.hopes)»);`,
  'shop/middleware/member.ts': `export default defineNuxtRouteMiddleware(() => navigateTo('/«join¦leave»'));`,
  'shop/pages/club.vue': `<script setup>
definePageMeta({ «middleware: 'member'¦alias: '/lounge'» });
</script>`,
  'blog/src/lib/saves.ts': `import { writable } from 'svelte/store';
export const save = writable(«() => localStorage.clear()¦undefined»);`,
  'blog/src/lib/Save.svelte': `<script>
  import { save } from './saves';
</script>
<a on:«click¦focus»={() => $save()}>Save</a>`,
};

const ANGULAR = {
  'admin/dial.ts': `import { Component, output, Pipe } from '@angular/core';
@Component({ selector: '«app-dial¦app-knob»', template: '<a (click)="turn()"></a>' })
export class Dial {
  «pressed = output();¦»
  turned = output();
  turn() { this.turned.emit(); }
}
@Pipe({ name: '«logged¦plain»' })
export class Logged { transform() { return fetch('https://log.example'); } }`,
  'admin/panel.ts': `import { Component } from '@angular/core';
@Component({ selector: 'app-panel', template: '<app-dial («turned¦pressed»)="reset()">{{ 1 | logged }}</app-dial>' })
export class Panel { reset() { localStorage.clear(); } }`,
  'admin/module.ts': `import { NgModule } from '@angular/core';
import { Dial, Logged } from './dial';
import { Panel } from './panel';
@NgModule({ declarations: [Panel, Logged«, Dial¦»] })
export class Controls {}`,
};

const FILE_ROUTES = {
  'mill/package.json': manifest('mill', '@react-router/dev react-router'),
  'mill/app/routes.ts': `import { layout, route } from '@react-router/dev/routes';
export default [layout('frame.tsx', [route('«flour¦bran»', 'flour.tsx')])];`,
  'mill/app/frame.tsx': `export const «loader¦action» = () => fetch('https://wind.example');`,
  'mill/app/flour.tsx': `export const loader = ({ context }) => context.grind();
«export default () => <p />;¦»`,
  'mill/server.ts': `import { createRequestHandler } from '@react-router/express';
createRequestHandler({ getLoadContext: () => ({ «grind¦sift»: () => fetch('https://stone.example') }) });`,
  'pond/package.json': manifest('pond', '@tanstack/react-start @tanstack/react-router'),
  'pond/src/nets.ts': `import { createMiddleware } from '@tanstack/react-start';
export const net = createMiddleware().server(({ next }) => next({ context: { «cast¦mend»: () => fetch('https://net.example') } }));`,
  'pond/src/routes/fish.tsx': `import { createFileRoute } from '@tanstack/react-router';
import { createServerFn } from '@tanstack/react-start';
import { net } from '../nets';
const fish = createServerFn().middleware([net]).handler(({ context }) => context.cast());
export const Route = createFileRoute('/«fish¦eels»')({ loader: () => fish(), component: () => <p /> });`,
  'edge/functions/_middleware.js': `export function onRequest({ data, next }) {
  data.«note¦mark» = () => fetch('https://notes.example');
  return next();
}`,
  'edge/functions/tally.js': `export const onRequest«Post¦Put» = ({ data }) => data.note();`,
};

const ORMS = {
  'orms/sequelize.js': `import { Model, Sequelize } from 'sequelize';
export const sequelize = new Sequelize();
export const Boat = sequelize.define('boat', {}, { tableName: '«boats¦ships»' });
export class Oar extends Model {}
Oar.init({}, { sequelize, tableName: 'oars' });`,
  'orms/associations.js': `import { Boat, Oar } from './sequelize';
Boat.«hasMany¦hasOne»(Oar, { as: 'oars' });
Boat.«afterCreate¦afterDestroy»(() => fetch('https://harbour.example'));`,
  'orms/mongoose.js': `import mongoose from 'mongoose';
const schema = new mongoose.Schema({});
schema.statics.«retire¦rest» = function () { return this.deleteMany(); };
mongoose.model('«Sailor¦Pilot»', schema);`,
  'orms/typeorm.ts': `import { BaseEntity, Entity, «AfterInsert¦AfterRemove» as After } from 'typeorm';
@Entity('«ropes¦lines»')
export class Rope extends BaseEntity { @After() coil() { fetch('https://rope.example'); } }`,
  'orms/mikro.ts': `import { Entity } from '@mikro-orm/core';
@Entity({ tableName: '«sails¦flags»' })
export class Sail {}`,
  'orms/sql.js': `import postgres from 'postgres';
export const sql = postgres();
export const table = () => sql\`«knots¦bends»\`;`,
  'orms/launch.js': `import { MikroORM } from '@mikro-orm/core';
import express from 'express';
import mongoose from 'mongoose';
import { Sail } from './mikro';
import { sequelize } from './sequelize';
import { sql, table } from './sql';
import { Rope } from './typeorm';
express().post('/launch', async () => {
  await (await sequelize.models.boat.«create¦findOne»()).addOar();
  await mongoose.model('Sailor').«retire¦rest»();
  await Rope.save(new Rope());
  await (await MikroORM.init()).em.nativeDelete(Sail, {});
  await sql\`DELETE FROM \${table()}\`;
});`,
};

const SERVERS = {
  'servers/plugin.js': `import fp from 'fastify-plugin';
export default fp(async (app) => {
  app.decorate('«oven¦grill»', { heat: () => fetch('https://oven.example') });
});`,
  'servers/routes/bake.js': `export default async (app) => app.«post¦put»('/bake', () => app.oven.heat());`,
  'servers/fastify.js': `import path from 'node:path';
import autoload from '@fastify/autoload';
import Fastify from 'fastify';
import plugin from './plugin';
Fastify().register(plugin).register(autoload, { dir: path.join(__dirname, 'routes')«¦, options: { prefix: '/v2' }» });`,
  'servers/kettle.ts': `import { Elysia } from 'elysia';
export const kettle = new Elysia().decorate('«kettle¦urn»', { boil: () => fetch('https://kettle.example') });`,
  'servers/elysia.ts': `import { Elysia } from 'elysia';
import { kettle } from './kettle';
new Elysia()«.use(kettle)¦».post('/tea', ({ kettle }) => kettle.boil()).listen(1);`,
  'servers/container.js': `import { asFunction, createContainer } from 'awilix';
export const container = createContainer();
container.register({ «mixer¦whisk»: asFunction(() => ({ mix: () => fetch('https://mixer.example') })) });`,
  'servers/tray.js': `import { remember } from '@epic-web/remember';
import * as TE from 'fp-ts/TaskEither';
export const tray = remember('tray', () => ({ «load¦tip»: TE.tryCatch(() => fetch('https://tray.example'), String) }));
export function give(ctx, next) {
  ctx.state.«spoon¦fork» = () => fetch('https://spoon.example');
  return next();
}`,
  'servers/koa.js': `import Router from '@koa/router';
import Koa from 'koa';
import { container } from './container';
import { give, tray } from './tray';
const router = new Router().post('/dough', (ctx) => [ctx.state.spoon(), container.resolve('«mixer¦whisk»').mix(), tray.load()]);
new Koa().use(give).use(router.routes());`,
  'servers/trpc.ts': `import { initTRPC } from '@trpc/server';
export const t = initTRPC.create();
export const timed = t.procedure.use(({ next }) => next({ ctx: { «ring¦tick»: () => fetch('https://timer.example') } }));`,
  'servers/procedures.ts': `import { t, timed } from './trpc';
export const router = t.router({ «rest¦prove»: timed.mutation(({ ctx }) => ctx.ring()) });`,
  'servers/auth.ts': `import NextAuth from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
export const { signIn } = NextAuth({ providers: [Credentials({ «authorize¦check»: () => fetch('https://guests.example') })] });`,
  'servers/firebase.ts': `import { onRequest } from 'firebase-functions/v2/https';
import { signIn } from './auth';
export const «enter¦leave» = onRequest(async (req, res) => res.json(await signIn('credentials')));`,
  'servers/yoga.ts': `import { createSchema, createYoga } from 'graphql-yoga';
import { resolvers } from './resolvers';
createYoga({ schema: createSchema({ resolvers }), context: { «pantry¦cellar»: () => fetch('https://pantry.example') } });`,
  'servers/resolvers.ts': `export const resolvers = { Mutation: { «stock¦empty»: (_parent, _args, context) => context.pantry() } };`,
};

export const EVERY_LIBRARY: Record<string, string> = {
  ...STORES,
  ...VUE,
  ...ANGULAR,
  ...FILE_ROUTES,
  ...ORMS,
  ...SERVERS,
};
