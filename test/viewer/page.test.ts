import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { editorLink } from '../../src/viewer/editors.ts';
import { makeProject } from '../support/project.ts';
import {
  box,
  boxes,
  contract,
  expectReadable,
  frames,
  hasBrowser,
  heading,
  openPage,
  panel,
  pickRow,
  rows,
  SHOP,
  writePage,
} from './support.ts';

const ORDERS = '#entry=http_route:POST /api/orders';
const dependencies = { express: '5', pg: '8' };
const PRELUDE = `import express from 'express';
import { Pool } from 'pg';
const db = new Pool();
const app = express();
app.listen(80);
`;

describe.skipIf(!hasBrowser)('the page of the example shop', () => {
  let shop = '';
  beforeAll(() => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'chain-map-test-'));
    shop = writePage(SHOP, folder, ['--editor', 'cursor']);
    return () => fs.rmSync(folder, { recursive: true });
  });

  test('draws the whole project: entry points left, outcomes right, fan-outs between, nothing overlapping', async () => {
    const page = await openPage(shop);
    await page.getByText('Draw them all').click();
    expect(await boxes(page, 'entry')).toEqual((await rows(page)).sort());
    expect(await boxes(page, 'fan-out')).toEqual(['invoices:issue', 'order.placed']);
    const [entries = [], fanOuts = [], targets = []] = await Promise.all(
      ['entry', 'fan-out', 'target'].map((kind) => frames(page, `.box.${kind}`)),
    );
    expect(Math.max(...entries.map(({ right }) => right))).toBeLessThan(Math.min(...fanOuts.map(({ left }) => left)));
    expect(Math.max(...fanOuts.map(({ right }) => right))).toBeLessThan(Math.min(...targets.map(({ left }) => left)));
    expect(await overlaps(page)).toBe(0);
  });

  test('an entry point shows its pathways, and a step its contract and a link into the chosen editor', async () => {
    const page = await openPage(shop);
    await pickRow(page, 'POST /api/orders');
    expect(await boxes(page, 'target')).toEqual([
      'HTTP response',
      'email',
      'invoices',
      'invoices',
      'orders',
      'products',
    ]);
    await box(page, 'reserveStock').click();
    expect(await page.locator('.box.function.on .title').allTextContents()).toEqual([
      'placeOrder',
      'inTransaction',
      '<inTransaction callback>',
      'reserveStock',
    ]);
    expect(await page.locator('.box.target.on .title').allTextContents()).toEqual(['products']);
    await box(page, 'placeOrder').click();
    expect(await contract(page)).toEqual([
      'customer: Customer\ncart: CartItem[]',
      'Takes the items out of stock, saves the order and announces it.\nfrom its doc comment',
      'Promise<Order>\nthrows HttpError',
    ]);
    const file = 'src/orders/orders.ts';
    const line =
      fs
        .readFileSync(path.join(SHOP, file), 'utf8')
        .split('\n')
        .findIndex((text) => text.includes('function placeOrder')) + 1;
    const link = page.locator('.details .place');
    expect(await link.getAttribute('href')).toBe(editorLink('cursor', fs.realpathSync(SHOP), file, line));

    await page.getByText('Settings').click();
    await page.getByLabel('Editor').selectOption('zed');
    await page.getByLabel('Project folder').fill('/elsewhere');
    await page.keyboard.press('Enter');
    expect(await link.getAttribute('href')).toBe(`zed://file/elsewhere/${file}:${line}`);
    await page.reload();
    expect(await link.getAttribute('href')).toBe(`zed://file/elsewhere/${file}:${line}`);
  });

  test('a table shows who writes it, and Back returns to the view before', async () => {
    const page = await openPage(shop + ORDERS);
    await page.locator('.tabs').getByText('Outcomes').click();
    await pickRow(page, 'sessions');
    expect(await boxes(page, 'entry')).toEqual(['POST /api/accounts/sessions', 'PUT /api/accounts/password']);
    expect(await page.locator('.box.target').innerText()).toBe('sessions\nDELETE, INSERT');
    await page.goBack();
    await expect.poll(() => boxes(page, 'entry'), { timeout: 30_000 }).toEqual(['POST /api/orders']);
  });

  test('search and categories narrow the list, and chips the drawing; a link restores them all', async () => {
    const page = await openPage(shop + ORDERS);
    await page.getByLabel('Search').fill('PASSWORD put');
    expect(await rows(page)).toEqual(['PUT /api/accounts/password']);
    await page.getByLabel('Search').fill('no such thing');
    expect(await page.locator('.rows').innerText()).toBe('Nothing matches.');
    await page.getByLabel('Search').fill('invoices');
    await page.getByLabel('Category').selectOption('message_consumer');
    await page.locator('.chip', { hasText: 'Data writes' }).click();
    await box(page, 'issueInvoice').click();

    const copy = await openPage(page.url());
    expect(await rows(copy)).toEqual(['queue invoices']);
    expect(await boxes(copy, 'target')).toEqual(['invoices', 'orders', 'products']);
    expect(await copy.locator('.details h3').innerText()).toBe('issueInvoice');
  });

  test('a link to something that has gone says so', async () => {
    const page = await openPage(`${shop}#entry=gone&more=x&open=y&step=z&list=w&category=constructor`);
    expect(await page.locator('.notice').innerText()).toBe('The link names something that is not in this map.');
    expect(await rows(page)).toContain('POST /api/orders');
  });

  test('it works by keyboard alone', async () => {
    const page = await openPage(shop);
    const focused = () => page.locator(':focus .title').innerText();
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press('/');
    await page.keyboard.type('api/orders');
    await press('ArrowDown', 'ArrowDown');
    expect(await focused()).toBe('GET /api/orders');
    await press('ArrowUp', 'Enter', 'Tab', 'Tab', 'Enter');
    expect(await heading(page)).toEqual(['POST /api/orders', '3 pathways']);
    await press('Shift+Tab', 'Shift+Tab', 'ArrowRight', 'ArrowRight', 'Enter');
    expect([await focused(), await page.locator('.details h3').innerText()]).toEqual(['placeOrder', 'placeOrder']);
    await press('Escape');
    expect(await page.locator('.details h3').innerText()).toBe('POST /api/orders');
    await press('ArrowRight');
    const before = await focused();
    await press('ArrowUp');
    const upper = await focused();
    await press('ArrowDown');
    expect([upper, await focused()]).toContain(before);
    expect(await focused()).not.toBe(upper);
  });

  test.each(['light', 'dark'] as const)('its text has a contrast of 4.5 or more in %s', async (colorScheme) => {
    const page = await openPage(shop + ORDERS, { colorScheme });
    await expectReadable(page, colorScheme);
    await page.locator('header').getByText('Overview').click();
    await expectReadable(page, colorScheme);
  });
});

describe.skipIf(!hasBrowser)('the page of other projects', () => {
  test('markup in names and comments stays text', async () => {
    const markup = '</script><!--<img src=x onerror=alert(1)>$&';
    const root = makeProject({
      'package.json': JSON.stringify({ name: `</title>${markup}`, dependencies }),
      'app.ts': `${PRELUDE}
        /** Says ${markup} */
        function save(kind: '${markup}' = '${markup}') { db.query('DELETE FROM notes'); }
        app.post('/</script><b>', () => save());`,
    });
    const page = await openPage(writePage(root));
    expect(await page.locator('.card .first').innerText()).toMatch(/^\/<\n1 open$/);
    expect(await panel(page, 'Open routes that write').innerText()).toContain('POST /</script><b>');
    await pickRow(page, 'POST /</script><b>');
    await box(page, 'save').click();
    expect((await contract(page)).slice(0, 2)).toEqual([
      `kind: '${markup}' = '…'`,
      `Says ${markup}\nfrom its doc comment`,
    ]);
    expect(await page.title()).toBe(`POST /</script><b> · </title>${markup}`);
    expect(await page.locator('img, b').count()).toBe(0);
  });

  test('a large one shows a selection, folds what is long or far, and lists its findings', async () => {
    const numbers = Array.from({ length: 60 }, (_, at) => at);
    const root = makeProject({
      'package.json': JSON.stringify({ dependencies }),
      'app.ts': `${PRELUDE}
        function audit() { db.query('DELETE FROM audit'); }
        function forgotten() { db.query('DELETE FROM lost'); }
        ${numbers.map((n) => `app.post('/r${n}', () => audit());`).join('\n')}
        app.post('/wide', () => { ${numbers
          .slice(0, 15)
          .map((n) => `db.query('DELETE FROM t${n}');`)
          .join(' ')} });
        ${numbers
          .slice(0, 12)
          .map((n) => `function s${n}() { ${n < 11 ? `s${n + 1}` : 'audit'}(); }`)
          .join('\n')}
        app.post('/deep', () => s0());`,
    });
    const page = await openPage(`${writePage(root)}#group=category:http_route`);
    expect(await heading(page)).toEqual(['HTTP routes', 'The nearest outcomes of 9 of 62 entry points']);
    await box(page, 'POST /wide').click();
    await page.getByText('All its outcomes').click();
    expect(await heading(page)).toEqual(['POST /wide', 'The nearest 9 of 15 pathways']);
    await box(page, '+ 6 more').click();
    expect(await boxes(page, 'target')).toEqual(
      numbers
        .slice(0, 15)
        .map((n) => `t${n}`)
        .sort(),
    );

    await page.getByLabel('Search').fill('deep');
    await page.keyboard.press('Enter');
    expect(await boxes(page, 'function')).toEqual([]);
    await box(page, '+ 13 functions').click();
    expect(await boxes(page, 'function')).toEqual(['audit', ...numbers.slice(0, 12).map((n) => `s${n}`)].sort());

    await box(page, 'audit').last().click();
    await page.getByText('Who writes it', { exact: true }).click();
    expect([await heading(page), await boxes(page, 'more')]).toEqual([
      ['audit', 'The nearest 9 of 61 pathways'],
      ['+ 52 more'],
    ]);
    await page.getByText('Show more').click();
    expect([await boxes(page, 'more'), await overlaps(page)]).toEqual([['+ 43 more'], 0]);

    await page.locator('.tabs').getByText('Entry points').click();
    await page.locator('.rows').getByText('22 more').click();
    expect(await rows(page)).toHaveLength(62);

    await page.locator('.tabs').getByText('Findings').click();
    await pickRow(page, 'DELETE lost');
    expect(await heading(page)).toEqual(['DELETE lost', 'Effects that nothing in sight runs']);
    expect(await page.locator('.details .heading > *').allTextContents()).toEqual(['forgotten', 'app.ts:8']);
  });

  test('a far branch is one box until it is opened, from either end', async () => {
    const levels = Array.from({ length: 9 }, (_, at) => at);
    const root = makeProject({
      'package.json': JSON.stringify({ dependencies }),
      'app.ts': `${PRELUDE}
      ${levels.map((n) => `function f${n}() { db.query('DELETE FROM t${n}'); ${n < 8 ? `f${n + 1}();` : ''} }`).join('\n')}
      ${levels.map((n) => `app.post('/r${n}', () => f${n}());`).join('\n')}`,
    });
    const url = writePage(root);
    const names = levels.map((n) => `f${n}`);
    for (const [link, near, ends] of [
      ['#entry=http_route:POST /r0', names.slice(0, 5), 'target'],
      ['#target=data_mutation:t8', names.slice(4), 'entry'],
    ] as const) {
      const page = await openPage(url + link);
      expect(await boxes(page, 'function')).toEqual(near);
      expect(await boxes(page, ends)).toHaveLength(9);
      await box(page, '+ 4 functions').click();
      expect(await boxes(page, 'function')).toEqual(names);
    }
  });

  test('one with no entry points says so', async () => {
    const page = await openPage(writePage(makeProject({ 'a.ts': 'const a = 1;' })));
    expect(await page.locator('.overview').innerText()).toContain('No entry points were found');
  });
});

async function overlaps(page: Page) {
  const all = await frames(page, '.box');
  return all.filter((a) =>
    all.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
  ).length;
}
