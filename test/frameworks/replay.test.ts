// Each project spreads what a rule puts together over several files, so that state left from one run would show.
import { expect, test } from 'vitest';
import { expectReplayable } from '../support/replay.ts';

test('Sequelize: models, associations and hooks, behind a shared field of a request', async () => {
  const leads = await expectReplayable({
    'db.ts': `import { Sequelize } from 'sequelize';
export const db = new Sequelize();`,
    'shelf.ts': `import { db } from './db';
export const Shelf = db.define('shelf', {});`,
    'book.ts': `import { db } from './db';
export const Book = db.define('book', {});`,
    'relations.ts': `import { Book } from './book';
import { Shelf } from './shelf';
Shelf.hasMany(Book);`,
    'hooks.ts': `import fs from 'node:fs';
import { Shelf } from './shelf';
Shelf.afterDestroy(() => fs.unlinkSync('/labels'));`,
    'load.ts': `import { Shelf } from './shelf';
export async function load(req, res, next) {
  req.shelf = await Shelf.findOne();
  next();
}`,
    'app.ts': `import express from 'express';
import { load } from './load';
const app = express();
app.use(load);
app.post('/books', (req) => req.shelf.createBook());
app.delete('/shelf', (req) => req.shelf.destroy());`,
  });
  expect(leads).toEqual({
    'DELETE /shelf': ['data_mutation shelf DELETE', 'file_write /labels unlinkSync'],
    'POST /books': ['data_mutation book INSERT'],
  });
});

test('Fastify: plugins, decorations and a Prisma extension', async () => {
  const leads = await expectReplayable({
    'db.ts': `import { PrismaClient } from '@prisma/client';
export const base = new PrismaClient();`,
    'extended.ts': `import { base } from './db';
export const db = base.$extends({ client: { wipe: () => base.jar.deleteMany() } });`,
    'decorate.ts': `import fp from 'fastify-plugin';
import { db } from './extended';
export default fp(async (app) => app.decorate('pantry', { empty: () => db.wipe() }));`,
    'jars.ts': `export default async function jars(app) {
  app.delete('/', () => app.pantry.empty());
}`,
    'app.ts': `import fastify from 'fastify';
import decorate from './decorate';
import jars from './jars';
const app = fastify();
app.register(decorate);
app.register(jars, { prefix: '/jars' });`,
  });
  expect(leads).toEqual({ 'DELETE /jars': ['data_mutation Jar DELETE', 'http_response return'] });
});

test('Elysia: a Mongoose model and a lazy value in the context', async () => {
  const leads = await expectReplayable({
    'schema.ts': `import fs from 'node:fs';
import mongoose from 'mongoose';
export const schema = new mongoose.Schema({});
schema.pre('save', () => fs.writeFileSync('/journal', ''));`,
    'model.ts': `import mongoose from 'mongoose';
import { lazy } from 'some-helper';
import { schema } from './schema';
export const notes = lazy(() => ({ Note: mongoose.model('Note', schema) }));`,
    'handler.ts': `export const add = ({ store }) => store.Note.create({});`,
    'app.ts': `import { Elysia } from 'elysia';
import { add } from './handler';
import { notes } from './model';
new Elysia().state('Note', notes.get().Note).post('/notes', add);`,
  });
  expect(leads).toEqual({
    'POST /notes': ['data_mutation Note INSERT', 'file_write /journal writeFileSync', 'http_response return'],
  });
});

test('NestJS: a provider for a token, and a TypeORM repository', async () => {
  const leads = await expectReplayable({
    'crate.ts': `import { Entity } from 'typeorm';
@Entity('crates')
export class Crate {}`,
    'store.ts': `import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Crate } from './crate';
@Injectable()
export class Store {
  constructor(@InjectRepository(Crate) private crates) {}
  add() { return this.crates.insert({}); }
}`,
    'controller.ts': `import { Controller, Inject, Post } from '@nestjs/common';
@Controller('crates')
export class Crates {
  constructor(@Inject('store') private store) {}
  @Post() add() { return this.store.add(); }
}`,
    'module.ts': `import { Module } from '@nestjs/common';
import { Crates } from './controller';
import { Store } from './store';
@Module({ controllers: [Crates], providers: [{ provide: 'store', useClass: Store }] })
export class App {}`,
  });
  expect(leads).toEqual({ 'POST /crates': ['data_mutation Crate INSERT', 'http_response return'] });
});
