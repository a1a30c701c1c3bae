import { expect, test } from 'vitest';
import { updateIndex } from '../../src/indexing/update.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { contentsOf, freshContents, openStore } from './support.ts';

const APP = `import express from 'express';
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { Base, wrap } from './lib';
const bus = new EventEmitter();
class Shop extends Base {
  get size() { return 1; }
}
function save(unknown) {
  fs.writeFileSync('log', 'x');
  unknown.run();
  bus.emit('saved');
  return new Shop().size + save(2);
}
bus.on('saved', () => fs.rmSync('log'));
express().post('/a', wrap((request, response) => response.json(save(3))));
`;
const LIB = `export const version = 1;
export class Base {}
export const wrap = (handler) => (request, response) => handler(request, response);
`;

const EDITS: [name: string, edit: (text: string) => string, links: boolean][] = [
  ['a number that a request meets', (text) => text.replace('save(2)', 'save(200)'), true],
  ['a comment', (text) => text.replace('function save', '/** Saves. */\nfunction save'), false],
  ['every line moved', (text) => text.replaceAll(/\n(?=.)/g, '\n\n'), false],
  // The rows then equal those that were last linked, though not those that are stored.
  [
    'moved back, with a call added',
    (text) => `${text.replaceAll('\n\n', '\n').replace('/** Saves. */\n', '')}fs.rmSync('b');\n`,
    true,
  ],
  ['two lines joined', (text) => text.replace('run();\n', 'run();'), true],
  ['a line split', (text) => text.replace('run();', 'run();\n'), true],
  ['a string', (text) => text.replace("'/a'", "'/b'"), true],
];

test('an edit that only moves lines is not linked again, and the index equals a fresh one', async () => {
  const files = { 'app.ts': APP, 'lib.ts': LIB };
  const root = makeProject({ ...files, 'package.json': '{ "dependencies": { "express": "4" } }' });
  const store = openStore(root);
  await updateIndex(store, root);
  const kinds = new Set(store.graph.allEdges().map(({ kind }) => kind));
  expect([...kinds]).toEqual(expect.arrayContaining(['call', 'link', 'access', 'extends', 'import', 'reference']));

  for (const [name, edit, links] of EDITS) {
    files['app.ts'] = edit(files['app.ts']);
    if (name === 'every line moved') files['lib.ts'] = edit(LIB);
    writeFiles(root, files);
    const steps: string[] = [];
    await updateIndex(store, root, { onProgress: ({ message }) => steps.push(message) });
    expect([name, steps.includes('Linking calls')]).toEqual([name, links]);
    expect(contentsOf(store)).toEqual(await freshContents(root));
  }
});

test('a changed condition or status changes the verdict, and a number elsewhere is not linked again', async () => {
  const guard = `// Guards.\nexport const guard = (req, res, next) => {\n  if (!req.session.user) return res.sendStatus(401);\n  next();\n};\n`;
  const root = makeProject({
    'app.js': `import express from 'express';\nimport { guard } from './guard.js';\nexpress().get('/a', guard, (req, res) => res.end());\n`,
    'guard.js': guard,
    'sums.js': 'export const twice = (n) => n * 2;\n',
  });
  const store = openStore(root);
  await updateIndex(store, root);
  expect(contentsOf(store).orderedCode.map(({ path }) => path)).toEqual(['app.js', 'guard.js']);

  for (const [files, links, verdict] of [
    [{ 'sums.js': 'export const twice = (n) => n * 3;\n' }, false, 'required'],
    [{ 'guard.js': guard.replaceAll('\n  ', '\n\n  ') }, false, 'required'],
    [{ 'guard.js': guard.replace('401', '200') }, true, 'optional'],
    [{ 'guard.js': guard }, true, 'required'],
    [{ 'guard.js': guard.replace('!req', 'req') }, true, 'optional'],
  ] as const) {
    writeFiles(root, files);
    const steps: string[] = [];
    await updateIndex(store, root, { onProgress: ({ message }) => steps.push(message) });
    const contents = contentsOf(store);
    expect(steps.includes('Linking calls')).toBe(links);
    expect(JSON.stringify(contents.behaviour)).toContain(`"authentication":"${verdict}"`);
    expect(contents).toEqual(await freshContents(root));
  }
});
