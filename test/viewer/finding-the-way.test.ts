import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeFiles } from '../support/project.ts';
import { ORCHARD } from './orchard.ts';
import {
  box,
  boxes,
  frames,
  hasBrowser,
  heading,
  openPage,
  panel,
  pickRow,
  rows,
  texts,
  writePage,
} from './support.ts';

const NARROW = { viewport: { width: 800, height: 600 } };
const PATIENT = { timeout: 30_000 };
const PLANT = '#entry=http_route:POST /api/v1/trees';
const HARVEST = '#entry=http_route:POST /api/v1/harvest';

let url = '';
beforeAll(() => {
  if (!hasBrowser) return undefined;
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'chain-map-test-'));
  writeFiles(root, ORCHARD);
  url = writePage(root, root);
  return () => fs.rmSync(root, { recursive: true });
});

describe.skipIf(!hasBrowser)('the first screen', () => {
  test('names the areas, the tables and their writers, the open writes, and what is out of sight', async () => {
    const page = await openPage(url);
    expect(await texts(page.locator('.figures a'))).toEqual(['7 routes', '1 UI event']);
    expect(await texts(page.locator('.card'))).toEqual([
      '/trees 1 open 3 routes writes grafted_trees, trees',
      '/harvest 1 route writes row0, row1, row2, row3, row4, crates',
      '/letters 1 open 1 route writes letters',
      '/pruning 1 route',
      '/weeds 1 route writes weeds',
      'web 1 UI event writes trees',
    ]);
    const tables = panel(page, 'Tables and who writes them');
    await tables.getByRole('button').click();
    expect(await texts(tables.locator('.row'))).toEqual(
      expect.arrayContaining([
        'letters POST /api/v1/letters',
        expect.stringMatching(/^trees POST \/api\/v1\/trees .*onClick POST \/api\/v1\/pruning uncertain$/),
        'varieties read by 1 No writer was found',
      ]),
    );
    expect(await texts(panel(page, 'Open routes that write').locator('.item'))).toEqual([
      'POST /api/v1/letters open writes letters',
      'DELETE /api/v1/weeds unknown may write weeds',
    ]);
    const [sight] = await texts(panel(page, 'Out of sight'));
    expect(sight).toMatch(
      /package.json:1 this starts trellis.* Login unknown 1 route .*Packages without rules sundial$/,
    );
  });

  test('each of its links draws something, and Back returns to it', async () => {
    const page = await openPage(url);
    const links = page.locator('.overview a:not(.place)');
    const count = await links.count();
    expect(count).toBeGreaterThan(25);
    // In the page, since a click by the driver is slow.
    const drawn = await page.evaluate<
      number[]
    >(`[...document.querySelectorAll('.overview a:not(.place)')].map((link) => {
      link.click();
      return document.querySelector('.map').hidden ? 0 : document.querySelectorAll('.box').length;
    })`);
    expect(drawn.filter((size) => size > 0)).toHaveLength(count);

    await page.locator('header').getByText('Overview').click();
    await page.locator('.card').first().focus();
    await page.keyboard.press('Enter');
    expect(await heading(page)).toEqual(['/trees', '3 entry points']);
    expect(await page.locator('.box:focus').count()).toBe(1);
    await page.goBack();
    await expect.poll(() => texts(page.locator('.card:focus .first .title')), PATIENT).toEqual(['/trees']);
  });
});

describe.skipIf(!hasBrowser)('finding the way', () => {
  test('a search covers every tab, and a table that is only read', async () => {
    const page = await openPage(url);
    await page.locator('.tabs').getByText('Entry points').click();
    await page.getByLabel('Search').fill('crate');
    expect((await rows(page))[0]).toBe('crates');
    await page.locator('.tabs').getByText('Entry points').click();
    await page.getByText(/match(es)? elsewhere/).click();
    await page.getByLabel('Search').fill('varieties');
    await page.keyboard.press('Enter');
    expect(await texts(page.locator('.details .facts'))).toEqual(['Read by GET /api/v2/trees']);
  });

  test('an exact name comes first', async () => {
    const page = await openPage(url);
    for (const [search, first] of [
      ['trees', 'trees'],
      ['post /api/v1/trees', 'POST /api/v1/trees'],
      ['/api/v1/trees', 'POST /api/v1/trees'],
      ['plant', 'POST /api/v1/trees'],
    ] as const) {
      await page.getByLabel('Search').fill(search);
      const found = await rows(page);
      expect([found[0], found.length > 1]).toEqual([first, true]);
      expect(await page.locator('.rows h2').first().textContent()).toBe('Exact matches1');
    }
  });

  test.each([
    [PLANT, /^Login required Refuses at checks.ts:4: .*401.* Requested by 1 entry point$/],
    ['#entry=http_route:DELETE /api/v1/weeds', /^Login unknown Unsure at checks.ts:10: .*CHECKS_OFF/],
    ['#entry=http_route:POST /api/v1/letters', /^No login/],
  ])('%s has its verdict and evidence above the drawing', async (link, text) => {
    const page = await openPage(url + link, NARROW);
    expect((await texts(page.locator('.verdict')))[0]).toMatch(text);
    const [[verdict], [canvas]] = await Promise.all([frames(page, '.verdict'), frames(page, '.canvas')]);
    expect(verdict?.bottom).toBeLessThan(Math.min(200, canvas?.top ?? 0));
  });

  test.each([
    ['a wide window', {}],
    ['a window of 800 pixels', NARROW],
  ])('the outcomes of a long pathway are in view in %s, folded or not', async (_name, options) => {
    const page = await openPage(url + HARVEST, options);
    expect((await boxes(page, 'target')).length).toBeGreaterThan(2);
    expect(await outOfView(page, '.box')).toBe(0);
    await page.goto(`${url}${HARVEST}&target=data_mutation:crates&open=all`);
    await expect.poll(() => boxes(page, 'function'), PATIENT).toHaveLength(34);
    expect(await outOfView(page, '.box.function')).toBeGreaterThan(20);
    expect(await outOfView(page, '.box.entry, .box.target')).toBe(0);
  });

  test('a drawing is folded further when the window narrows, and the list then opens over it', async () => {
    const page = await openPage(url + HARVEST);
    const before = (await boxes(page, 'function')).length;
    await page.setViewportSize({ width: 800, height: 860 });
    await expect.poll(async () => (await boxes(page, 'function')).length, PATIENT).toBeLessThan(before);
    expect(await page.locator('nav').isVisible()).toBe(false);
    await page.keyboard.press('/');
    await page.keyboard.type('letters');
    await page.keyboard.press('Enter');
    expect([await page.locator('nav').isVisible(), await texts(page.locator('.box:focus .title'))]).toEqual([
      false,
      ['letters'],
    ]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(800);
  });

  test('a writer with no sure pathway is marked among those of a table', async () => {
    const page = await openPage(`${url}#target=data_mutation:trees`);
    const writers = await texts(page.locator('.details dt:text("Written by") + dd .item'));
    expect(writers).toEqual([
      'POST /api/v1/trees',
      expect.stringMatching(/onClick$/),
      'POST /api/v1/pruning uncertain',
    ]);
  });

  test('Back undoes each choice, one at a time', async () => {
    const page = await openPage(url);
    const view = () =>
      texts(page.locator('.tabs [aria-pressed=true], .rows, .map:visible :is(h2, h3, .box[aria-current], .sheet)'));
    const choices = [
      () => pickRow(page, 'POST /api/v1/trees'),
      () => box(page, 'saveTree').click(),
      () => page.locator('.tabs').getByText('Outcomes').click(),
      () => box(page, 'trees').click(),
      () => page.locator('.chip', { hasText: 'Responses' }).click(),
      () => pickRow(page, 'letters').then(() => pickRow(page, 'letters')),
      () => page.getByLabel('Search').pressSequentially('weed'),
      () => page.getByLabel('Authentication').selectOption('unknown'),
    ];
    const views = [];
    for (const choose of choices) {
      views.push(await view());
      await choose();
    }
    expect(new Set(views.map(String)).size).toBe(choices.length);
    for (const before of views.toReversed()) {
      await page.goBack();
      await expect.poll(view, PATIENT).toEqual(before);
    }
  });

  test('a click leads through its request to the route and the table, and the route back to the click', async () => {
    const page = await openPage(url + PLANT, NARROW);
    await page.getByText('Requested by 1 entry point').click();
    await page.locator('.details a').click();
    expect(await texts(page.locator('.line.requests'))).toEqual(['Requests POST /api/v1/trees login']);
    expect([await boxes(page, 'request'), await boxes(page, 'target')]).toEqual([
      ['POST /api/v1/trees'],
      ['HTTP response', 'trees'],
    ]);
    expect(await outOfView(page, '.box')).toBe(0);
    await page.locator('.box.request').click();
    expect((await texts(page.locator('.details')))[0]).toMatch(/Login required .*Refuses at server\/checks.ts:4/);
  });
});

async function outOfView(page: Page, selector: string) {
  const [[view], all] = await Promise.all([frames(page, '.viewport'), frames(page, selector)]);
  if (!view) throw new Error('Nothing is drawn.');
  return all.filter(
    (it) => it.left < view.left || it.right > view.right || it.top < view.top || it.bottom > view.bottom,
  ).length;
}
