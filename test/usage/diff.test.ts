import { expect, test } from 'vitest';
import { linesOf, makeRepository } from '../outcomes/diff-support.ts';
import { runCli } from '../support/cli.ts';
import { openFolder } from '../support/open.ts';
import { writeFiles } from '../support/project.ts';

/** What each edit gives, made alone. */
async function changesOf(files: Record<string, string>, edits: [file: string, from: string, to: string][]) {
  const map = await openFolder(makeRepository(files));
  const answers = [];
  for (const [file, from, to] of edits) {
    expect(files[file]).toContain(from);
    writeFiles(map.root, { [file]: files[file].replace(from, to) });
    const diff = await map.outcomes.diff({ ref: 'HEAD', check: true });
    const failures = linesOf(diff).filter((_, index) => diff.check?.failures.includes(index));
    answers.push(failures.map((line) => line.replace(/^not_judged |: .*/g, '')).join());
    writeFiles(map.root, { [file]: files[file] });
  }
  return answers;
}

const DATABASE = `import { Pool } from 'pg';\nexport const drop = () => new Pool().query('DELETE FROM carts');`;

test('a change to an outcome or a check under an unknown tool is not judged, and any other passes', async () => {
  const files = {
    'package.json': '{ "private": true, "scripts": { "dev": "loom dev" } }',
    'db.ts': DATABASE,
    'access.ts': `export function mustBeIn(call) { if (!call.who) throw new Error(); }
      export const isStaff = (who) => who.level > 2;
      export const title = (name) => 'Dear ' + name;`,
    'api/cart.ts': `import { drop } from '../db'; import { mustBeIn } from '../access';
      export default defineHandler(async (call) => { mustBeIn(call); await drop(); }, { open: false });`,
    'Page.riot': `<script setup>\nif (!session) leave();\n</script>\n<template>Hello</template>`,
  };
  expect(
    await changesOf(files, [
      ['api/cart.ts', 'mustBeIn(call);', ''],
      ['api/cart.ts', 'open: false', 'open: true'],
      ['access.ts', 'if (!call.who) throw new Error();', ''],
      ['access.ts', 'who.level > 2', 'true'],
      ['Page.riot', 'if (!session) leave();', ''],
      ['access.ts', 'Dear', 'Hello'],
      ['Page.riot', 'Hello', 'Welcome'],
      ['api/cart.ts', 'await drop();', '\n// Gone for good.\nawait drop()'],
    ]),
  ).toEqual([
    'api/cart.ts::default',
    'api/cart.ts::default',
    'access.ts::mustBeIn',
    'access.ts::isStaff',
    'Page.riot::<module>',
    '',
    '',
    '',
  ]);
});

test('nor is a change to a handler that is given to a package without rules', async () => {
  const files = {
    'package.json': '{ "private": true, "scripts": { "start": "tsx main.ts" } }',
    'db.ts': DATABASE,
    'main.ts': `import { Loom, Field, Only } from 'loom'; import { drop } from './db';
      const app = new Loom().remove('/cart', () => drop(), { members: true });
      @Only('staff') class Carts { @Field() @Only('owner') empty() { return drop(); } }
      app.listen(Carts);`,
    'tidy.ts': `import { drop } from './db'; drop();`,
  };
  expect(
    await changesOf(files, [
      ['main.ts', 'members: true', ''],
      ['main.ts', "@Only('staff') ", ''],
      ['main.ts', "@Only('owner') ", ''],
      ['tidy.ts', 'drop();', 'drop(); drop();'],
    ]),
  ).toEqual(['main.ts::app', 'main.ts::Carts', 'main.ts::Carts.empty', '']);

  const root = makeRepository(files);
  expect(runCli(root, ['outcomes']).stdout).toContain('Out of sight: main.ts:2: this hands a function to loom');
  writeFiles(root, { 'main.ts': files['main.ts'].replace('members: true', '') });
  expect(runCli(root, ['diff', 'HEAD', '--check'])).toMatchObject({
    status: 5,
    stdout: expect.stringContaining('The check failed: it could not judge 1 change.'),
  });
  expect(runCli(root, ['diff', 'HEAD', '--fail-on', 'newly_unused']).status).toBe(0);
});

test('a check in an effect, in markup or in a table of guards counts, and wording does not', async () => {
  const files = {
    'package.json': '{ "private": true, "scripts": { "dev": "loom dev" } }',
    'Area.tsx': `import { useEffect } from 'react';
      export function Area({ session, leave }) {
        useEffect(() => { if (!session) leave(); });
        if (session.isOld) throw new Error('Too old');
        return <p className="wide">Hello there</p>;
      }`,
    'guards.ts': `import { named } from 'loom'; named({ auth: () => import('./strict') });`,
    'policies.ts': `export const policies = { '*': 'isLoggedIn' };`,
    'strict.ts': 'export default class {}',
    'Home.marko': '---\nconst { user, items } = Astro.locals;\n---\n{user ? (<a/>) : null}{items.length > 1 && <b/>}',
  };
  expect(
    await changesOf(files, [
      ['Area.tsx', 'if (!session) leave();', ''],
      ['guards.ts', './strict', './lax'],
      ['policies.ts', 'isLoggedIn', 'open'],
      ['Home.marko', '{user ?', '{true ?'],
      ['Home.marko', '> 1', '> 2'],
      ['Area.tsx', 'Hello there', 'Welcome back'],
      ['Area.tsx', 'wide', 'narrow'],
      ['Area.tsx', 'Too old', 'Much too old'],
    ]),
  ).toEqual([
    expect.stringContaining('Area.tsx::Area'),
    expect.stringContaining('guards.ts::'),
    'policies.ts::policies',
    'Home.marko::<module>',
    '',
    '',
    '',
    '',
  ]);
});

test("a function in a known tool's config is judged to be no handler, unlike one that a package is given", async () => {
  const config = (tool: string) =>
    `import { defineConfig } from '${tool}';\nexport default defineConfig((mode) => ({ mode, token: process.env.UPLOAD_TOKEN }));`;
  const files = {
    'package.json': '{ "scripts": { "start": "tsx main.ts" }, "dependencies": { "vite": "7", "gateway": "1" } }',
    'vite.config.ts': config('vite'),
    'main.ts': config('gateway'),
  };
  const edits: [string, string, string][] = ['vite.config.ts', 'main.ts'].map((file) => [file, 'UPLOAD', 'OTHER']);
  expect(await changesOf(files, edits)).toEqual(['', 'main.ts::default']);
});
