import { expect, test } from 'vitest';
import { expectEdit, rename, verdicts } from './operations-support.ts';

test('refuses names that are not valid there', async () => {
  const files = { 'a.ts': 'export function f() {}\nexport class C { constructor() {} m() {} }' };
  const edits = ['a b', 'await', 'f', '#f'].map((name) => rename('f', name));
  expect(await verdicts(files, ...edits, rename('C.constructor', 'make'), rename('C.m', 'delete')))
    .toMatchInlineSnapshot(`
    [
      "a.ts::f cannot be renamed to "a b". That is not an identifier.",
      "a.ts::f cannot be renamed to "await". "await" is a reserved word.",
      "a.ts::f cannot be renamed to "f". It has that name already.",
      "a.ts::f cannot be renamed to "#f". A private name starts with "#", and no other name does.",
      "a.ts::C.constructor cannot be renamed to "make". It has no name of its own.",
      "accepted",
    ]
  `);
});

test('refuses collisions and capture, even when forced', async () => {
  const files = {
    'a.js': `export function base() {}
      export function outer(extra) { return base() + extra; }
      export function wait() { return setTimeout; }`,
    'stars.ts': `export * from './other'; export function own() {}`,
    'other.ts': 'export function shared() {}',
    'user.ts': `import { shared } from './stars'; shared();`,
    'classes.ts': `export class Base { open() {} }
      export class Heir extends Base { shut() {} }`,
    'view.tsx': 'const Card = () => null;\nexport const page = <Card />;',
  };
  expect(
    await verdicts(
      files,
      rename('base', 'extra', true),
      rename('base', 'setTimeout'),
      rename('base', 'outer'),
      rename('own', 'shared'),
      rename('Heir.shut', 'open'),
      rename('Base.open', 'shut'),
      rename('Card', 'card'),
    ),
  ).toMatchInlineSnapshot(`
    [
      "a.js:2 "base" here would be taken for the "extra" at a.js:2",
      "a.js:3 "setTimeout" here would be taken for the "base" at a.js:1",
      "a.js:1 "base" here would be taken for the "outer" at a.js:2
    a.js:2 "outer" here would be taken for the "base" at a.js:1
    a.js:2 "base" here would be taken for the "outer" at a.js:2",
      "user.ts:1 "shared" here would be taken for the "own" at stars.ts:1",
      "classes.ts:2 "shut" here would be taken for the "open" at classes.ts:1",
      "classes.ts:2 "shut" here would be taken for the "open" at classes.ts:1",
      "view.tsx:2 "Card" here would lose its meaning",
    ]
  `);
});

test('lists the uses of a member that cannot be proved', async () => {
  const files = {
    'proto.js': `export function Old() {}
      Old.prototype.walk = function () {};
      new Old().walk();`,
    'any.ts': `export class Loose { swim() {} dive() {} float() {} }
      export const go = (it: any) => it.swim();
      export const by = (it: Loose, key: 'dive') => it[key]();
      declare function invoke(it: object, name: string): void;
      invoke(new Loose(), 'float');`,
    'table.ts': `export const table: Record<string, () => void> = { jump() {} };
      const listed = { hop() {} };
      export const names = Object.keys(listed);`,
    'shape.ts': `interface Options { size: number; done?(): void }
      export const run = (options: Options) => options.done?.();
      export const mine = { size: 1, done() {} };
      run(mine);`,
    'fits.ts': `export class Duck { quack() {} }
      export const birds: { quack(): void }[] = [new Duck()];
      new Duck().quack();`,
    'safe.ts': `import type { Response } from 'express';
      export class Mailer { send() {} }
      export const reply = (res: Response, rows: Mailer[], at: number) => res.send(rows[at]?.send());`,
    'ambient.ts': 'export declare const VERSION: string;',
    'worker.ts': 'export default { scheduled() {} };',
  };
  const symbols = ['walk', 'swim', 'dive', 'float', 'jump', 'hop', 'done', 'quack', 'send', 'VERSION', 'scheduled'];
  expect(await verdicts(files, ...symbols.map((symbol) => rename(symbol, 'next')))).toMatchInlineSnapshot(`
    [
      "proto.js:3 "walk" is used on a value whose type does not declare it",
      "any.ts:2 "swim" is used on a value whose type does not declare it",
      "any.ts:3 a computed key of it may be "dive"",
      "any.ts:5 the string "float" is passed along with its object",
      "table.ts:1 its object is given a type that does not declare "jump"",
      "table.ts:3 the keys of listed are listed",
      "shape.ts:1 this "done" may stand for it by shape, and one of the two is optional
    shape.ts:2 this "done" may run it, though it is declared by another type
    shape.ts:4 its object is passed to run, which may read the keys",
      "fits.ts:2 Property 'quack' is missing in type 'Duck' but required in type '{ quack(): void; }'.",
      "accepted",
      "ambient.ts:1 this only describes a "VERSION" that is defined somewhere else",
      "worker.ts:1 its object is given away, and nothing in the project reads "scheduled"",
    ]
  `);
});

test('lists the uses of an export that cannot be proved', async () => {
  const files = {
    'keyed.js': 'exports.start = () => {};',
    'passed.ts': 'export function users() {}',
    'mocked.ts': 'export function fetchAll() {}',
    'shown.ts': 'export function format() {}',
    'jobs.ts': 'export function nightly() {}',
    'aliased.ts': 'export function lost() {}',
    'cli.js': `const commands = require('./keyed');\ncommands[process.argv[2]]();`,
    'main.ts': `import * as schema from './passed';
      import { connect } from 'orm';
      import { lost } from '~/unknown';
      connect({ schema });`,
    'main.test.ts': `vi.mock('./mocked', () => ({ fetchAll: () => {} }));`,
    'user.ts': `import './mocked';`,
    'Page.vue': `<script setup>\nimport { format } from './shown';\n</script>\n<template lang="pug">p</template>`,
    'infra/functions.yml': 'functions:\n  job:\n    handler: jobs.nightly\n',
  };
  const symbols = ['start', 'users', 'mocked.ts::fetchAll', 'format', 'nightly', 'lost'];
  expect(await verdicts(files, ...symbols.map((symbol) => rename(symbol, 'next')))).toMatchInlineSnapshot(`
    [
      "cli.js:2 a computed key of commands may be "start"",
      "main.ts:4 its object is passed to connect, which may read the keys
    passed.ts:1 orm is given its module, and may read "users" from it",
      "main.test.ts:1 a mock of its module has "fetchAll"",
      "Page.vue:2 this file is searched only as text, and mentions "format"",
      "infra/functions.yml:3 this file is not indexed, and mentions "nightly"",
      "main.ts:3 "lost" is imported from a module that was not found",
    ]
  `);
});

test('refuses names that a framework, a library or the language gives a meaning to', async () => {
  const files = {
    'package.json': '{ "private": true, "dependencies": { "next": "*", "lib": "*", "@nestjs/common": "*" } }',
    'app/api/route.ts': 'export function GET() {}',
    'classes.ts': `import { Widget, Query } from 'lib';
      import { Controller, Get } from '@nestjs/common';
      class Middle extends Widget {}
      export class Mine extends Middle { draw() {} }
      export class Stack extends Array { push() { return 0; } }
      export class Money { toJSON() {} add() {} }
      export class Resolver { @Query() books() {} }
      @Controller() export class Cats { @Get() findAll() {} }
      export class Panel { toggle() {} welcome() {} }`,
    'panel.html': '<p>welcome</p>\n<button (click)="toggle()"></button>',
  };
  const symbols = ['GET', 'draw', 'push', 'toJSON', 'books', 'toggle', 'findAll', 'welcome'];
  expect(await verdicts(files, ...symbols.map((symbol) => rename(symbol, 'next')), rename('add', 'then')))
    .toMatchInlineSnapshot(`
      [
        "app/api/route.ts:1 next reads the export "GET" of app/api/route.ts
      app/api/route.ts:1 a framework or a tool may look for an export named "GET"",
        "classes.ts:4 its type builds on Widget, whose members are unknown",
        "classes.ts:5 "push" is also declared outside the project",
        "classes.ts:6 "toJSON" is called by name, by the language or a framework",
        "classes.ts:7 @Query takes a name from it",
        "panel.html:2 this file is not indexed, and mentions "toggle"",
        "accepted",
        "accepted",
        "classes.ts:6 the language or a framework gives "then" a meaning here",
      ]
    `);
});

test('refuses what adds to a package or to the global scope', async () => {
  const files = { 'a.ts': `export {};\ndeclare module 'server' {}\ndeclare global { namespace NodeJS {} }` };
  expect(await verdicts(files, rename('server', 'next'), rename('NodeJS', 'next'))).toEqual([
    'a.ts::server cannot be renamed to "next". It has no name of its own.',
    'a.ts:3 this only describes a "NodeJS" that is defined somewhere else',
  ]);
});

test('force renames what is proved, and turns the rest into warnings', async () => {
  const { warnings } = await expectEdit(
    { 'a.ts': 'export class A { «run|go»() { this.«run|go»(); } }\nexport const f = (it: any) => it.run();' },
    rename('A.run', 'go', true),
  );
  expect(warnings).toEqual([
    { file: 'a.ts', line: 2, message: '"run" is used on a value whose type does not declare it' },
  ]);
});
