// One project with every family of framework. `«a¦b»` marks a place that reads `a` at first, and that an edit can change.
import { EVERY_LIBRARY } from './every-library.ts';

const manifest = (name: string, packages: string) =>
  `{ "name": "${name}", "private": true, "dependencies": { ${packages.replaceAll(/[^ «»¦]+/g, '"$&": "*",')} "zod": "*" } }`;

const API = {
  'api/package.json': manifest('api', 'express bullmq pg @prisma/client @apollo/server @nestjs/common @nestjs/core'),
  'api/prisma/schema.prisma': `model Order {
  id    Int    @id
  lines Line[]
  @@map("«orders¦sales»")
}
model Line {
  id      Int   @id
  orderId Int
  order   Order @relation(fields: [orderId], references: [id]«, onDelete: Cascade¦»)
}`,
  'api/sql/tables.sql': `CREATE TABLE shelves (id int PRIMARY KEY);
CREATE TRIGGER tidy AFTER «DELETE¦UPDATE» ON shelves BEGIN DELETE FROM «bins¦trays»; END;`,
  'api/sql/restock.sql': '«UPDATE shelves SET id = 1¦DELETE FROM shelves»;',
  'api/names.json': '{ "queue": "«mail¦post»" }',
  'api/db.ts': `import fs from 'node:fs';
import { PrismaClient } from '@prisma/client';
import { Pool } from 'pg';
export const prisma = new PrismaClient();
const pool = new Pool();
export function run(sql: string) {
  return pool.query(sql);
}
export function restock() {
  return pool.query(fs.readFileSync(\`\${__dirname}/sql/restock.sql\`, 'utf8'));
}
export function «spare¦leftOver»() {
  «throw new RangeError()¦return run('DELETE FROM spares')»;
}`,
  'api/guard.ts': `import { sessionOf } from './session';
export function guard(req, res, next) {
  const user = sessionOf(req);
  if («!user¦user¦!user && process.env.STRICT») {
    «return ¦»res.sendStatus(«401¦200¦403»);
  }
  next();
}
export const wrap = (handler) => (req, res, next) =>
  handler(req, res).catch(next);`,
  'api/session.ts': `const OPEN = «false¦true»;
export function sessionOf(req) {
  if (OPEN) return {};
  return req.«session.user¦query.page»;
}`,
  'api/orders.ts': `import { Router } from 'express';
import { prisma, restock, run } from './db';
import { guard, wrap } from './guard';
import { bus, mail } from './jobs';
export const orders = Router();
orders.get('/', async (req, res) => res.json(await prisma.order.findMany()));
«orders.use(guard);¦»
orders.post('/', wrap(async (req, res) => {
  await prisma.order.«create¦upsert»({ data: req.body });
  bus.emit('«placed¦lost»');
  await mail.add('«receipt¦digest»', {});
  res.status(«201¦204»).end();
}));
orders.delete('/«:id¦old/:id»', async (req, res) => {
  await prisma.order.delete({ where: { id: 1 } });
  await run('DELETE FROM «shelves¦bins»');
  «await restock();¦req.unknown.thing();»
  res.end();
});`,
  'api/main.ts': `import express from 'express';
import { run } from './db';
import { sessionOf } from './session';
import { orders } from './orders';
const app = express();
app.post('/api/notes', async (req, res) => {
  await run('INSERT INTO visits VALUES (1)');
  if (sessionOf(req) «===¦!==» undefined) return res.sendStatus(401);
  await run('INSERT INTO notes VALUES (1)');
  res.end();
});
app.use('/api/«orders¦sales»', orders);
app.listen(«3000¦3001»);`,
  'api/jobs.ts': `import { EventEmitter } from 'node:events';
import { Queue, Worker } from 'bullmq';
import { run } from './db';
import names from './names.json';
export const bus = new EventEmitter();
export const mail = new Queue(names.queue);
bus.on('placed', () => run('INSERT INTO audit VALUES (1)'));
«bus.on('placed', () => fetch('https://ledger.example'));¦»
new Worker('mail', async (job) => {
  if (job.name «===¦!==» 'receipt') await run('INSERT INTO receipts VALUES (1)');
  else await run('DELETE FROM digests');
});
setInterval(() => bus.emit('placed'), «1000¦60000»);`,
  'api/schema.graphql': `type Query { shelf: Shelf }
type Shelf { size: Int }
type Mutation { «clear¦sweep»: «Shelf¦Int» }`,
  'api/graph.ts': `import { ApolloServer } from '@apollo/server';
import { run } from './db';
const resolvers = {
  Query: { shelf: () => run('SELECT * FROM shelves') },
  Shelf: { size: () => run('INSERT INTO counts VALUES (1)') },
  Mutation: {
    clear(_parent, _args, context) {
      if («!¦»context.user) throw new Error('Not signed in');
      return run('DELETE FROM shelves');
    },
  },
};
new ApolloServer({ resolvers });`,
  'api/crates.controller.ts': `import { Controller, Inject, Post, Put, UseGuards } from '@nestjs/common';
import { Keeper } from './crates.service';
@Controller('«crates¦boxes»')
export class Crates {
  constructor(@Inject('STORE') private store) {}
  «@UseGuards(Keeper)¦»
  @«Post¦Put»()
  pack() {
    return this.store.save();
  }
}`,
  'api/crates.service.ts': `import { Injectable, UnauthorizedException } from '@nestjs/common';
import { run } from './db';
@Injectable()
export class Keeper {
  canActivate(context) {
    const { headers } = context.switchToHttp().getRequest();
    if (!headers.authorization) «throw new UnauthorizedException()¦return true»;
    return true;
  }
}
@Injectable()
export class Cellar { save() { return run('INSERT INTO cellar VALUES (1)'); } }
@Injectable()
export class Loft { save() { return run('INSERT INTO loft VALUES (1)'); } }`,
  'api/crates.module.ts': `import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Crates } from './crates.controller';
import { Cellar, Loft } from './crates.service';
@Module({ controllers: [Crates], providers: [{ provide: 'STORE', useClass: «Cellar¦Loft» }] })
class Root {}
NestFactory.create(Root).then((app) => app.setGlobalPrefix('«v1¦v2»'));`,
  'api/db.test.ts': `import { «restock¦spare» as tested } from './db';
test('it runs', () => tested());`,
};

const NUXT = {
  'shop/package.json': manifest('shop', 'nuxt vue'),
  'shop/nuxt.config.ts': `import { folders } from './folders';
export default defineNuxtConfig({ imports: { dirs: folders«¦, autoImport: false» } });`,
  'shop/folders.ts': `export const folders = ['«extra¦more»'];`,
  'shop/extra/track.ts': `export const track = () => fetch('https://«stats¦counts».example', { method: 'POST' });`,
  'shop/composables/basket.ts': `export function «useBasket¦useCart»() {
  return {
    add: () => $fetch('/api/«basket¦nowhere»', { method: 'POST' }),
  };
}`,
  'shop/components/BuyButton.vue': `<script setup«¦ lang="ts"»>
const emit = defineEmits(['buy']);
</script>
<template>
  <button @click="emit('«buy¦look»')">Buy</button>
</template>`,
  'shop/pages/index.vue': `<template>
  <BuyButton @buy="«buy¦track»" />
  <a @«click¦focus»="track()">More</a>
</template>
<script setup lang="ts">
const basket = useBasket();
function buy() {
  basket.add();
}
</script>`,
  'shop/server/utils/user.ts': `export function requireUser(event) {
  if (!getCookie(event, 'session')) {
    throw createError({ statusCode: «401¦500» });
  }
}`,
  'shop/server/api/basket.post.ts': `import fs from 'node:fs';
export default defineEventHandler((event) => {
  «requireUser(event);¦»
  fs.writeFileSync('basket', '');
});`,
};

const SVELTE = {
  'blog/package.json': manifest('blog', '«@sveltejs/kit¦» svelte'),
  'blog/svelte.config.js': `export default { kit: { files: { routes: 'src/«routes¦pages»' } } };`,
  'blog/src/hooks.server.ts': `export async function handle({ event, resolve }) {
  if (event.url.pathname.startsWith('/«posts¦admin»') && !event.cookies.get('session')) {
    return new Response('', { status: «401¦200» });
  }
  return resolve(event);
}`,
  'blog/src/routes/posts/+server.ts': `import fs from 'node:fs';
export function «POST¦PUT»() {
  fs.rmSync('drafts');
  return new Response('');
}`,
  'blog/src/routes/+page.svelte': `<script>
  function publish() {
    fetch('/posts', { method: '«POST¦PUT»' });
  }
</script>
<button on:click={«publish¦() => {}»}>Publish</button>`,
};

const ASTRO_AND_NEXT = {
  'site/package.json': manifest('site', 'astro'),
  'site/src/pages/index.astro': `---
import fs from 'node:fs';
if («!¦»Astro.locals.user) return Astro.redirect('/login');
fs.appendFileSync('«visits¦views»', '');
---
<h1>Hello</h1>
<script>
  document.addEventListener('click', () => fetch('/api/notes', { method: 'POST' }));
</script>`,
  'desk/package.json': manifest('desk', 'next react'),
  'desk/middleware.ts': `import { NextResponse } from 'next/server';
export function middleware(request) {
  if (!request.cookies.get('session')) return NextResponse.json({}, { status: «401¦202» });
}
export const config = { matcher: '/«api¦admin»/:path*' };`,
  'desk/app/api/tickets/route.ts': `export async function POST() {
  await fetch('https://tickets.example', { method: 'POST' });
  return Response.json({});
}`,
  'desk/app/page.tsx': `import { send } from '../send';
export default function Page() {
  return <button onClick={() => send('«tickets¦orders»')}>
    Send
  </button>;
}`,
  'desk/send.ts': `export const send = (what) =>
  fetch(\`/api/\${what}\`, { method: 'POST' });`,
};

const ANGULAR = {
  'admin/package.json': manifest('admin', '@angular/core @angular/common vite'),
  'admin/vite.config.ts': `export default { resolve: { alias: { '@client': '/«live¦fake».ts' } } };`,
  'admin/live.ts': `export const drop = () => fetch('/api/orders/1', { method: 'DELETE' });`,
  'admin/fake.ts': `export const drop = () => localStorage.clear();`,
  'admin/list.component.ts': `import { Component } from '@angular/core';
import { drop } from '@client';
@Component({ selector: 'app-list', «templateUrl: './list.component.html'¦template: '<b (click)="keep()"></b>'» })
export class List {
  remove() {
    return drop();
  }
  keep() { return «1¦'kept'»; }
}`,
  'admin/list.component.html': `<h1>Orders</h1>
<button (click)="«remove¦keep»()">Remove</button>
@if (keep()) {
  <a (click)="remove()"></a>
}`,
  'admin/use.ts': `import { List } from './list.component';
export const kept = () => new List().keep();`,
  'admin/index.html': `<script type="module" src="./«use¦fake».ts"></script>`,
};

const HOSTED = {
  'edge/wrangler.toml': `main = "«worker¦other».js"
[[«kv_namespaces¦r2_buckets»]]
binding = "CACHE"
[triggers]
crons = ["«0¦5» * * * *"]`,
  'edge/worker.js': `export default {
  fetch(request, env) {
    if (request.method «===¦!==» 'DELETE') return env.CACHE.delete('page');
    return new Response('');
  },
  scheduled: (event, env) => env.CACHE.put('page', ''),
};`,
  'lambda/serverless.yml': `functions:
  save:
    handler: jars.«save¦tidy»
    events:
      - http: { method: post, path: «jars¦pots»«, authorizer: aws_iam¦» }
  tidy:
    handler: jars.tidy
    events:
      - schedule: rate(1 hour)`,
  'lambda/jars.js': `const fs = require('node:fs');
exports.save = async () => fs.writeFileSync('jars', '');
exports.«tidy¦sweep» = async () => fs.rmSync('jars');`,
};

export const EVERY_FAMILY: Record<string, string> = {
  'package.json': '{ "name": "all", "private": true, "workspaces": ["*"] }',
  'chain-map.config.json': '{ "entries": [«¦"api/db.ts"»] }',
  ...API,
  ...NUXT,
  ...SVELTE,
  ...ASTRO_AND_NEXT,
  ...ANGULAR,
  ...HOSTED,
  ...EVERY_LIBRARY,
};

/** Where a file can move and still mean something. */
export const MOVES: Record<string, string> = {
  'api/guard.ts': 'api/guard/index.ts',
  'api/session.ts': 'api/session.js',
  'api/sql/tables.sql': 'api/migrations/1.sql',
  'shop/extra/track.ts': 'shop/utils/track.ts',
  'shop/components/BuyButton.vue': 'shop/components/buy/Button.vue',
  'shop/server/api/basket.post.ts': 'shop/server/api/basket.put.ts',
  'blog/src/routes/posts/+server.ts': 'blog/src/routes/admin/+server.ts',
  'desk/app/api/tickets/route.ts': 'desk/app/api/[kind]/route.ts',
  'admin/list.component.html': 'admin/old.html',
  'edge/worker.js': 'edge/other.js',
};

/** These are not there at first. */
export const ADDITIONS: Record<string, string> = {
  'shop/app/look.css': 'a {}',
  'shop/utils/basket.ts': `export const useBasket = () => ({ add: () => localStorage.clear() });`,
  'shop/server/middleware/user.ts': 'export default defineEventHandler((event) => requireUser(event));',
  'api/sql/later.sql': 'CREATE TRIGGER copy AFTER INSERT ON notes BEGIN INSERT INTO slips VALUES (1); END;',
  'api/Procfile': `web: node -e "require('./db').spare()"`,
  'api/globals.d.ts': 'declare function test(name: string, run: () => void): «void¦string»;',
  'blog/src/routes/+layout.server.ts': `export const load = () => fetch('https://theme.example');`,
};
