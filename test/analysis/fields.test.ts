import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { renderUnused } from '../../src/text/analysis.ts';
import { openProject } from '../support/open.ts';

const manifest = { 'package.json': '{ "private": true, "scripts": { "start": "tsx main.ts" } }' };
const names = (symbols) => symbols.map(({ name }) => name);

test('finds and shows a field, tells its reads from its writes, and takes no name from a function', async () => {
  const map = await openProject({
    ...manifest,
    'tank.ts': `export class Tank {
  litres = 0;
  drain = 1;
}
export function drain(tank: Tank) { tank.litres -= 1; }
export function level({ litres }: Tank) { return litres; }
export function make(): Tank { return { litres: 2, drain: 0 }; }
export function other(bottle: { litres: number }) { return bottle.litres; }`,
    'main.ts': `import { level, make } from './tank';\nexport function report() { return level(make()); }`,
  });
  const symbol = {
    id: 'tank.ts::Tank.litres',
    name: 'Tank.litres',
    kind: 'field',
    file: 'tank.ts',
    startLine: 2,
    endLine: 2,
  };
  expect((await map.graph.find({ name: 'litres' })).symbols).toEqual([symbol]);
  expect(await map.graph.show('Tank.litres')).toMatchObject({ symbol, source: '  litres = 0;' });
  expect((await map.graph.show('drain')).symbol.kind).toBe('function');
  expect((await map.graph.show('tank.ts:2')).symbol.name).toBe('Tank');
  expect((await map.graph.export()).symbols).toContainEqual(symbol);
  expect(await map.graph.diagram('dot')).not.toContain('litres');

  const { references } = await map.graph.refs('Tank.litres');
  expect(references.flatMap(({ name, sites }) => sites.map(({ line, via }) => `${name} ${line} ${via}`))).toEqual([
    'Tank 2 write',
    'drain 5 read',
    'drain 5 write',
    'level 6 read',
    'make 7 write',
  ]);
  expect(names((await map.analysis.impact('Tank.litres')).callers)).toContain('report');

  const file = path.join(map.root, 'tank.ts');
  fs.writeFileSync(file, `\n${fs.readFileSync(file, 'utf8').replace('drain = 1', 'tap = 1')}`);
  const { symbols } = await map.graph.find({ kind: 'field' });
  expect(symbols.map(({ name, startLine }) => `${name} ${startLine}`)).toEqual(['Tank.litres 3', 'Tank.tap 4']);
});

test('is sure that a field is never read only where nothing can read it unseen', async () => {
  const map = await openProject({
    ...manifest,
    'lib.ts': `declare function Column(): PropertyDecorator;
export enum Fuel { Coal, Wood, Peat, Any = Peat }
export enum Tone { Low }
export class Tank { litres = 0; tare = 1; #seal = 1; constructor(private owner: string) { this.tare = 2; } }
export interface Plain { shown: number; spare: number }
export interface Inner { nested: number }
export interface Outer { inner: Inner[] }
export class Sent { sent = 1; #kept = 1; }
export interface Copied { copied: number }
export interface Held { held: number }
export interface Options { first: Held; second: { inline: number } }
export interface Keyed { keyed: number }
export interface Parsed { parsed: number }
export class Row { @Column() title = ''; }
export class Page { heading = ''; }
export function write(value: unknown) { console.log(JSON.stringify(value)); }`,
    'page.hbs': '<h1>{{ heading }}</h1>',
    'main.ts': `import { Fuel, Page, Row, Sent, Tank, Tone, write } from './lib';
import type { Copied, Keyed, Options, Outer, Parsed, Plain } from './lib';
const plains: Plain[] = [{ shown: 1, spare: 2 }];
console.log(new Tank('a').litres, plains.map((it) => it.shown), Fuel.Coal, Fuel.Any, Object.values(Tone));
const outer: Outer = { inner: [] };
write({ outer, sent: new Sent() });
const copy = (it: Copied) => ({ ...it });
const pick = (it: Keyed, key: string) => it[key];
copy({ copied: 1 }); pick({ keyed: 1 }, process.argv[2]); new Row(); new Page();
JSON.parse('') as Parsed;
const open = (it: Options) => write([it.first, it.second]);
open(null!);`,
  });
  const { unused, uncertain } = await map.analysis.unused();
  expect(names(unused)).toEqual(['Fuel.Wood', 'Tank.tare', 'Tank.#seal', 'Tank.owner', 'Plain.spare', 'Sent.#kept']);
  expect(Object.fromEntries(uncertain.map(({ name, reason }) => [name, reason]))).toEqual({
    'Tone.Low': 'its enum is used as a whole at main.ts:4',
    'Inner.nested': 'its object may reach JSON.stringify at lib.ts:16',
    'Outer.inner': 'its object may reach JSON.stringify at lib.ts:16',
    'Sent.sent': 'its object may reach JSON.stringify at lib.ts:16',
    'Copied.copied': expect.stringContaining('main.ts:7 may spread'),
    'Held.held': expect.stringContaining('JSON.stringify'),
    'Options.second.inline': expect.stringContaining('JSON.stringify'),
    'Keyed.keyed': expect.stringContaining('computed key'),
    'Parsed.parsed': expect.stringContaining('main.ts:10 asserts its type'),
    'Row.title': 'a decorator may read it',
    'Page.heading': expect.stringContaining('page.hbs'),
  });
});

test('counts the reads of an Angular template, and makes no field of the template', async () => {
  const map = await openProject({
    'package.json': '{ "private": true, "dependencies": { "@angular/core": "19" } }',
    'dial.ts': `import { Component } from '@angular/core';
@Component({ selector: 'app-dial', template: '<b (click)="turn()">{{ angle }}</b>' })
export class Dial { angle = 0; spare = 0; turn() {} }`,
  });
  expect(names((await map.graph.find({ kind: 'field' })).symbols)).toEqual(['Dial.angle', 'Dial.spare']);
  const { unused, uncertain } = await map.analysis.unused({ entries: ['Dial'] });
  expect(names([...unused, ...uncertain].filter(({ kind }) => kind === 'field'))).toEqual(['Dial.spare']);
});

test('doubts the fields of published types, but not private ones', async () => {
  const map = await openProject({
    'package.json': '{ "name": "tanks", "main": "index.ts" }',
    'index.ts': `interface Options { fast?: boolean }\nexport class Tank { size = 1; private spare = 1; fill(_: Options) {} }`,
  });
  const { unused, uncertain } = await map.analysis.unused();
  expect([names(unused), names(uncertain)]).toEqual([['Tank.spare'], ['Options.fast', 'Tank.size']]);
});

test('with production, lists what only tests and stories use, and none of them', async () => {
  const map = await openProject({
    ...manifest,
    'main.ts': `import { Button, Meter } from './parts';\nButton({ onClick() {} });\nnew Meter();`,
    'parts.tsx': `export function Button({ onClick }) { onClick(); }
export function Badge() {}
export function Theme() {}
export function tested() {}
export function dead() {}
export class Meter { ticks = 0; }`,
    'parts.stories.tsx': `import { Badge, Button } from './parts';
export default { component: Badge };
export const Plain = () => Button({ onClick: () => Badge() });`,
    '.storybook/preview.ts': `import { Theme } from '../parts';\nexport const decorators = [Theme];`,
    'mocks/server.ts': `export const handlers = [];`,
    'parts.test.ts': `import { Meter, tested } from './parts';\nimport './mocks/server';\ntested(new Meter().ticks);`,
  });
  expect(names((await map.analysis.unused()).unused)).toEqual(['handlers', 'dead']);
  const answer = await map.analysis.unused({ production: true });
  expect(names(answer.unused)).toEqual(['Badge', 'Theme', 'tested', 'dead', 'Meter.ticks']);
  expect(answer.uncertain).toEqual([]);
  const noted = renderUnused(answer, false).filter((line) => line.includes('only tests or stories use it'));
  expect(noted.map((line) => line.trim().split(/\s+/)[1])).toEqual(['Badge', 'Theme', 'tested', 'Meter.ticks']);
});
