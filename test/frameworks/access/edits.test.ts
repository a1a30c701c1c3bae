import { expect, onTestFinished, test, vi } from 'vitest';
import { Coverage } from '../../../src/frameworks/families/access/coverage.ts';
import { WarmAnalyser } from '../../../src/indexing/run-job.ts';
import { updateIndex } from '../../../src/indexing/update.ts';
import { contentsOf, freshContents, openStore } from '../../indexing/support.ts';
import { makeProject, writeFiles } from '../../support/project.ts';

/** Each edit gives the paths that were judged again, with their verdicts. */
async function serve(files: Record<string, string>) {
  const root = makeProject(files);
  const [store, analyser] = [openStore(root), new WarmAnalyser()];
  const judged = vi.spyOn(Coverage.prototype, 'lines');
  onTestFinished(async () => {
    vi.restoreAllMocks();
    await analyser.close();
  });
  await updateIndex(store, root, { analyser });
  return {
    edit: async (path: string, from: string, to: string) => {
      expect(files[path]).toContain(from);
      files[path] = files[path].replace(from, to);
      writeFiles(root, { [path]: files[path] });
      judged.mockClear();
      await updateIndex(store, root, { analyser });
      return Object.fromEntries(judged.mock.contexts.map(({ m }) => [m.task.path, m.endings.verdict().authentication]));
    },
    expectFresh: async () => {
      expect(contentsOf(store)).toEqual(await freshContents(root));
    },
  };
}

test('an edit judges again only the routes whose evaluation read it', async () => {
  const router = (head: string, route: string) => `import { Router } from 'express'; ${head}
    export default Router().get(${route}, (req, res) => res.json({}));`;
  const { edit, expectFresh } = await serve({
    'package.json': '{ "dependencies": { "express": "*" } }',
    'main.ts': `
      import express from 'express';
      import barn from './barn.ts'; import shed from './shed.ts'; import silo from './silo.ts'; import yard from './yard.ts';
      express().use(barn).use(shed).use(silo).use(yard);`,
    'barn.ts': router(`import { locked } from './locked.ts';`, `'/barn', locked()`),
    'shed.ts': router(`import { locked } from './locked.ts';`, `'/shed', locked()`),
    'silo.ts': router(`import { gate } from './gate.ts';`, `'/silo', (req, res, next) => gate.check(req, res, next)`),
    'yard.ts': router('', `'/yard'`),
    'locked.ts': `
      import { IS_OPEN } from './settings.ts';
      export function locked(options = {}) {
        return (req, res, next) => (options.isOff || IS_OPEN || req.headers.authorization ? next() : res.sendStatus(401));
      }`,
    'settings.ts': 'export const IS_OPEN = 0;',
    'gate.ts': `
      import { STRICTNESS } from './strictness.ts';
      class Gate {
        constructor(isStrict) { this.isStrict = isStrict; }
        check(req, res, next) { return this.isStrict && !req.cookies.sid ? res.sendStatus(401) : next(); }
      }
      export const gate = new Gate(STRICTNESS);`,
    'strictness.ts': 'export const STRICTNESS = 1;',
    'browser.ts': `export function show() { localStorage.setItem('a', 'b'); }`,
  });

  expect(await edit('browser.ts', 'localStorage', '\nshow(); localStorage')).toEqual({});
  expect(await edit('barn.ts', 'export', '\nconsole.log();\nexport')).toEqual({ '/barn': 'required' });
  expect(await edit('shed.ts', 'export', '\nconsole.log();\nexport')).toEqual({ '/shed': 'required' });
  // These two leave the facts of the file as they are.
  expect(await edit('settings.ts', '0', '1')).toEqual({ '/barn': 'none', '/shed': 'none' });
  expect(await edit('strictness.ts', '1', '0')).toEqual({ '/silo': 'none' });
  expect(await edit('settings.ts', '1', '0')).toEqual({ '/barn': 'required', '/shed': 'required' });
  // The functions of the file get other numbers.
  expect(await edit('locked.ts', 'export', 'function first() {} export')).toEqual({
    '/barn': 'required',
    '/shed': 'required',
  });
  // The routes that a router's new middleware runs for are placed again.
  const guard = '.use((req, res, next) => (req.cookies.sid ? next() : res.sendStatus(401)))';
  expect(await edit('main.ts', '.use(yard)', `${guard}.use(yard)`)).toMatchObject({ '/yard': 'required' });
  await expectFresh();
});

test('a page is judged again when the route that it asks changes its mind', async () => {
  const { edit, expectFresh } = await serve({
    'package.json': '{ "dependencies": { "nuxt": "*" } }',
    'nuxt.config.ts': 'export default defineNuxtConfig({});',
    'server/api/hives.get.ts': `export default defineEventHandler((event) => {
      if (!getCookie(event, 'token')) throw createError({ statusCode: 401 });
      return [];
    });`,
    'pages/hives.vue': `<script setup>const hives = await useRequestFetch()('/api/hives');</script><template><main /></template>`,
  });
  const route = 'server/api/hives.get.ts';

  expect(await edit(route, 'return', 'console.log(); return')).toEqual({ '/api/hives': 'required' });
  expect(await edit(route, `!getCookie(event, 'token')`, 'false')).toEqual({ '/api/hives': 'none', '/hives': 'none' });
  await expectFresh();
});
