import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import type * as library from '../../src/index.ts';
import { GARDEN, ROUTES } from '../outcomes/access-support.ts';
import { makeRepository } from '../outcomes/diff-support.ts';
import { builtFile } from '../support/cli.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { boxes, expectReadable, hasBrowser, openPage, panel, pickRow, rows, texts, writePage } from './support.ts';

const EDITED = ROUTES.replace("'/plots', signedIn,", "'/plots',")
  .replace('INSERT INTO letters VALUES (1)', 'DELETE FROM drafts')
  .replace("app.delete('/weeds', unlessOff,", "app.put('/<img src=x>', unlessOff,")
  .replace("'DELETE FROM weeds'", "'UPDATE hedges SET height = 1'");

async function spoken(page: Page, selector: string) {
  const found = await page.locator(selector).all();
  return (await Promise.all(found.map(async (it) => (await it.getAttribute('aria-label')) ?? ''))).sort();
}

describe.skipIf(!hasBrowser)('a behaviour diff on the map', () => {
  test('changed entry points come first, and the drawing says in words what changed', async () => {
    const root = makeRepository(GARDEN);
    writeFiles(root, { 'app.ts': `function spare() {}\n${EDITED}` });
    const page = await openPage(writePage(root, undefined, ['--diff']));
    const changes = panel(page, 'Changes against the merge base with main');
    expect(await texts(changes.locator('.row'))).toEqual([
      'POST /plots open ! login → open ~ middleware ! INSERT plots − res.sendStatus',
      expect.stringMatching(/^PUT \/<img src=x> unknown \+ new \+ UPDATE hedges/),
      expect.stringMatching(/^DELETE \/weeds unknown − removed − DELETE weeds/),
      'POST /letters open + DELETE drafts − INSERT letters',
      'Plots <button> onClick Plots.dig − res.sendStatus',
    ]);
    expect(await texts(changes.locator('.item'))).toContain('unused spare is new, and not used app.ts:1');
    expect((await rows(page)).slice(0, 4)).toEqual([
      'POST /plots',
      'PUT /<img src=x>',
      'DELETE /weeds',
      'POST /letters',
    ]);
    expect(await panel(page, 'Tables and who writes them').innerText()).not.toMatch(/letters\s+POST|weeds/);
    expect(await page.locator('img').count()).toBe(0);

    await pickRow(page, 'POST /letters');
    expect(await spoken(page, '.box.target')).toEqual([
      'HTTP response, json',
      'drafts, DELETE, + gained',
      'letters, INSERT, − lost',
    ]);
    expect(await boxes(page, 'gone')).toEqual(['letters']);
    expect([await page.locator('path.gained').count(), await page.locator('path.lost').count()]).toEqual([1, 1]);

    await pickRow(page, 'POST /plots');
    expect(await spoken(page, '.box.entry')).toEqual(['POST /plots, No login, addPlot, ! login → open, ~ middleware']);
    expect(await spoken(page, '.box.target')).toContain('plots, INSERT, ! exposed');
    expect((await texts(page.locator('.details')))[0]).toMatch(
      /Before Login required Before: refuses at checks.ts:4 .*Middleware removed signedIn/,
    );

    await pickRow(page, 'DELETE /weeds');
    await page.reload();
    expect(await boxes(page, 'gone')).toEqual(expect.arrayContaining(['DELETE /weeds', 'weeds']));
    await pickRow(page, 'GET /news');
    expect(await page.locator('.line.changes, .box .tags').count()).toBe(0);

    await page.locator('header').getByText('Overview').click();
    await changes.getByText(/^Draw/).click();
    expect(await boxes(page, 'target')).toEqual(
      expect.arrayContaining(['drafts', 'hedges', 'letters', 'plots', 'weeds']),
    );
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      await expectReadable(page, colorScheme);
    }
  });

  test('the library makes the same page, which says so when nothing changed', async () => {
    const { ChainMap } = (await import(pathToFileURL(builtFile('index.js')).href)) as typeof library;
    await using map = await ChainMap.open(makeRepository(GARDEN), { db: ':memory:' });
    const { html, diff } = await map.outcomes.view({ diff: { ref: 'HEAD' } });
    expect(diff?.changes).toEqual([]);
    const file = path.join(makeProject({}), 'map.html');
    fs.writeFileSync(file, html);
    const page = await openPage(pathToFileURL(file).href);
    expect(await panel(page, 'Changes against HEAD').innerText()).toContain('No change to entry points');
  });
});
